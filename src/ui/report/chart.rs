//! A chart, with its numbers and downloads folded under it.

use super::bars::BarList;
use super::table::{TableView, file_name};
use crate::chart::{self, Drawn};
use crate::report::{Chart, Choice, Drawing};
use crate::ui::browser::{address, download, size};
use crate::ui::controls::Fold;
use crate::ui::page::{Page, use_page};
use crate::views::share;
use leptos::ev::MouseEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::sync::Arc;

/// Narrower than this, an element has not been laid out yet.
const MIN_WIDTH: i32 = 120;

#[derive(Clone, Copy)]
pub enum Picture {
    Svg,
    Png,
}

#[component]
pub fn ChartView(
    #[prop(into)] chart: Signal<Arc<Chart>>,
    on_run: Callback<usize>,
) -> impl IntoView {
    let bars = move || match &chart.read().drawing {
        Drawing::Bars(bars) => Some(view! { <BarList bars=bars.clone() /> }),
        Drawing::Plot(_) => None,
    };
    view! {
        <div class="chart">
            {bars} <Show when=move || matches!(chart.read().drawing, Drawing::Plot(_))>
                <PlotView chart on_run />
            </Show> <ChartNumbers chart />
        </div>
    }
}

#[component]
pub fn ChartNumbers(chart: Signal<Arc<Chart>>) -> impl IntoView {
    let page = use_page();
    let table = Signal::derive(move || Arc::new(chart.read().table.clone()));
    let save = move |picture| move |_| save_chart(page, &chart.get(), picture);
    view! {
        <Fold title="Table and downloads" class="numbers">
            <TableView table>
                <button class="link" on:click=save(Picture::Svg)>
                    "Download SVG"
                </button>
                <button class="link" on:click=save(Picture::Png)>
                    "Download PNG"
                </button>
            </TableView>
        </Fold>
    }
}

#[component]
fn PlotView(chart: Signal<Arc<Chart>>, on_run: Callback<usize>) -> impl IntoView {
    let (page, node) = (use_page(), NodeRef::new());
    let width = size::use_width(node);
    let drawn = Memo::new(move |_| match (&chart.read().drawing, width.get()) {
        (Drawing::Plot(plot), width @ MIN_WIDTH..) => chart::for_page(plot, width.into()),
        _ => Drawn::default(),
    });
    let pick = move |event: MouseEvent| {
        let Some(frame) = node.get().map(|plot| plot.get_bounding_client_rect()) else { return };
        let (x, y) = (f64::from(event.client_x()), f64::from(event.client_y()));
        let choice = drawn.read().choice_at(x - frame.left(), y - frame.top()).cloned();
        match choice {
            Some(Choice::Change(change)) => page.follow(vec![change]),
            Some(Choice::Run(index)) => on_run.run(index),
            None => {}
        }
    };
    view! {
        <div
            class="plot"
            role="img"
            aria-label=move || format!("Chart: {}. Its table follows.", chart.read().table.title)
            inner_html=move || drawn.read().svg.clone()
            node_ref=node
            on:click=pick
        ></div>
    }
}

/// Downloads a chart that stands alone, with its assumptions and its link.
pub fn save_chart(page: Page, chart: &Chart, picture: Picture) {
    let svg = page.scenario.with_untracked(|scenario| {
        chart::for_file(chart, &share::assumptions(scenario), &(address::page() + &scenario.link()))
    });
    match picture {
        Picture::Svg => {
            page.notify_of(download::text(&file_name(&chart.table, "svg"), download::SVG, &svg));
        }
        Picture::Png => {
            let name = file_name(&chart.table, "png");
            spawn_local(async move { page.notify_of(download::png(&name, &svg).await) });
        }
    }
}

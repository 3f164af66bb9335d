//! A chart, with its numbers and downloads folded under it.

use super::control::button;
use super::table::{file_name, table};
use super::{Choose, bars, dynamic, fold};
use crate::chart::{self, Drawn};
use crate::report::{Block, Drawing, assumptions};
use crate::ui::app::App;
use crate::ui::browser::{download, observe};
use leptos::prelude::*;
use leptos::task::spawn_local;

pub fn chart(app: App, block: Memo<Block>, choose: Choose) -> AnyView {
    let is_plot = Memo::new(move |_| {
        matches!(block.read().as_chart().map(|chart| &chart.drawing), Some(Drawing::Plot(_)))
    });
    // No closure reads both `is_plot` and `block`: Leptos loses a memo's change for an effect
    // that first checks another memo derived from it.
    let stacked = move || match block.read().as_chart().map(|chart| &chart.drawing) {
        Some(Drawing::Bars(stacked)) => bars::bars(app, stacked),
        _ => ().into_any(),
    };
    let drawing = dynamic(Box::new(move || match is_plot.get() {
        true => untrack(|| plot(block, choose)),
        false => dynamic(Box::new(stacked)),
    }));
    view! { <div class="chart">{drawing} {numbers_fold(move || numbers(app, block))}</div> }
        .into_any()
}

pub fn numbers_fold(content: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    fold(Signal::stored("Table and downloads".to_owned()), "numbers", content)
}

pub fn numbers(app: App, block: Memo<Block>) -> AnyView {
    let svg = button("Download SVG", "link save", move || save(app, block, false));
    let png = button("Download PNG", "link save", move || save(app, block, true));
    vec![table(app, block), svg, png].into_any()
}

fn plot(block: Memo<Block>, choose: Choose) -> AnyView {
    let node = NodeRef::new();
    let width = observe::width(node);
    let drawn = Memo::new(move |_| {
        match (block.read().as_chart().map(|chart| &chart.drawing), width.get()) {
            (Some(Drawing::Plot(plot)), width @ 120..) => chart::for_page(plot, width.into()),
            _ => Drawn::default(),
        }
    });
    let pick = move |event: web_sys::MouseEvent| {
        let Some(frame) = node.get().map(|plot| plot.get_bounding_client_rect()) else { return };
        let (x, y) =
            (f64::from(event.client_x()) - frame.left(), f64::from(event.client_y()) - frame.top());
        let choice = drawn.read().choice_at(x, y).cloned();
        choice.into_iter().for_each(|choice| choose.run(choice));
    };
    let label = move || {
        block.read().as_table().map(|table| format!("Chart: {}. Its table follows.", table.title))
    };
    let svg = move || drawn.read().svg.clone();
    view! { <div class="plot" role="img" aria-label=label node_ref=node on:click=pick inner_html=svg></div> }
        .into_any()
}

fn save(app: App, block: Memo<Block>, as_png: bool) {
    let block = block.get_untracked();
    let Some(chart) = block.as_chart() else { return };
    let svg =
        chart::for_file(chart, &assumptions(&app.scenario.read_untracked()), &app.whole_link());
    if as_png {
        let name = file_name(&chart.table, "png");
        spawn_local(async move { app.notify_of(download::png(&name, &svg).await) });
    } else {
        app.notify_of(download::text(&file_name(&chart.table, "svg"), download::SVG, &svg));
    }
}

//! What follows the rows: their warnings, adding to them, their table, and the chart of the chips.

use super::Change;
use crate::scenario::Scenario;
use crate::ui::browser::scroll;
use crate::ui::controls::{Choice, Fold, Segmented};
use crate::ui::messages::{Announcement, Warnings};
use crate::ui::page::use_page;
use crate::ui::report::{ChartNumbers, Report, Spans};
use crate::ui::settings::AddMachine;
use crate::views::compare::rows::Comparison;
use crate::views::compare::{chip_chart, next_steps, request};
use crate::views::own::ui::{BringYourOwn, Diagnosis, Unkept};
use leptos::html::Section;
use leptos::prelude::*;
use std::sync::Arc;

#[component]
pub fn AfterRows(comparison: Memo<Comparison>) -> impl IntoView {
    let page = use_page();
    let opens = !expect_context::<Unkept>().is_empty();
    let next_steps = page.memo(next_steps::from_try_it);
    let chart = Signal::derive(move || {
        let scenario = page.scenario.read();
        Arc::new(request::chart(&scenario, &scenario.outcomes()))
    });
    view! {
        <Announcement text=Signal::derive(move || comparison.read().verdict.text()) />
        <Warnings texts=page.memo(request::all_warnings) />
        <Diagnosis />
        <div class="after-rows">
            <AddMachine />
            <Fold title="Bring your own" class="bring" opens attr:id="own" attr:tabindex="-1">
                <BringYourOwn />
            </Fold>
            <ChartNumbers chart />
        </div>
        <p class="note next-steps">{move || view! { <Spans line=next_steps.get() /> }}</p>
        <ChipChart />
    }
}

#[component]
fn ChipChart() -> impl IntoView {
    let page = use_page();
    // One bubble alone would show nothing.
    let whole_catalog = page.memo(|Scenario { compare, .. }| {
        compare.shows_catalog.unwrap_or(compare.setups.len() == 1)
    });
    let shown =
        page.memo(|Scenario { compare, .. }| (compare.setups.clone(), compare.open.clone()));
    let blocks = Memo::new(move |_| {
        let (setups, open) = &*shown.read();
        chip_chart::report(setups, open.as_ref(), whole_catalog.get())
    });
    // Selecting a chip opens its row, which lies above the chart.
    let section = NodeRef::<Section>::new();
    let hold_still =
        move |_| section.get().into_iter().for_each(|section| scroll::hold_still(section.into()));

    view! {
        <section id="chips" tabindex="-1" node_ref=section on:click:capture=hold_still>
            <h2>"Why they differ"</h2>
            <Segmented
                label="Show"
                choices=Choice::list([(false, "Those above"), (true, "Whole catalog")])
                value=whole_catalog
                on_change=move |whole| page.apply([Change::Catalog(Some(whole))])
            />
            <p>
                "A chip further right can " <b class="bandwidth">"write faster"</b>
                ", one higher up can " <b class="compute">"read faster"</b> ", and a larger bubble "
                <b class="capacity">"holds a larger model"</b>
                "; dashed lines join equal " <a href="#flops-per-byte">"FLOPs per byte"</a> ". "
                <a href="#three-numbers">"How it works"</a> " explains the three."
            </p>
            <Report blocks />
        </section>
    }
}

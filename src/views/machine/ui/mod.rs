//! My machine: every model on one machine, and the one to start with.

mod detect;
mod formats;
mod hardware;
mod job;
pub mod remembered;
mod rows;

use super::{Ranking, Task};
use crate::report::{Action, Line};
use crate::scenario::{Change, Pin};
use crate::search::Group;
use crate::ui::browser::scroll;
use crate::ui::controls::ActionButton;
use crate::ui::messages::{Announcement, Warnings};
use crate::ui::page::use_page;
use crate::ui::report::{Legend, Report, Spans, Track};
use crate::ui::verdict::Verdict;
use crate::views::machine;
use hardware::Hardware;
use job::Job;
use leptos::prelude::*;
use rows::GroupRows;
use strum::VariantArray;

#[component]
pub fn MyMachine() -> impl IntoView {
    let page = use_page();
    remembered::fill_in(page);
    let inputs = page.memo(machine::Inputs::of);
    let ranking = Memo::new_with_compare(move |_| inputs.read().rank(), |_, _| true);
    let pins = page.memo(|scenario| scenario.machine.pins.clone());

    let example = page.memo(machine::example);
    let verdict = Signal::derive(move || machine::verdict(&ranking.read()));
    let race = Memo::new(move |_| machine::race(&ranking.read(), &pins.read()));
    let can_race = Signal::derive(move || !race.read().lanes.is_empty());
    let alternatives = move || {
        let item = |line: Line| view! { <li><Spans line /></li> };
        let ranking = ranking.read();
        machine::reason(&ranking)
            .into_iter()
            .chain(machine::alternatives(&ranking))
            .map(item)
            .collect_view()
    };
    let advised = Memo::new(move |_| machine::advised_row(&ranking.read()));
    let show_command = move |_| {
        page.apply(advised.get().map(Change::from));
        scroll::reveal(".formats .steps");
    };
    let groups = Group::VARIANTS.iter().map(|&group| view! { <GroupRows ranking group /> });

    view! {
        <section id="machine" tabindex="-1">
            <h1 tabindex="-1">"What can my machine run?"</h1>
            <div class="settings">
                <Hardware />
                <Job />
            </div>
            <remembered::WhoseMachine />
            {move || example.get().map(|text| view! { <p class="example">{text}</p> })}
            <Verdict line=verdict can_race race>
                <button class="plain" hidden=move || advised.read().is_none() on:click=show_command>
                    "Set it up"
                </button>
            </Verdict>
            {move || Task::of(&ranking.read()).map(|task| view! { <TaskStrip task /> })}
            <ul class="alternatives">{alternatives}</ul>
            <Warnings texts=page.memo(machine::warnings) />
            <Show when=move || !pins.read().is_empty()>
                <Pinned pins />
            </Show>
            {groups.collect_view()}
            <p class="note credit">
                <Spans line=machine::credit() />
                {move || machine::coding_credit(&ranking.read()).map(|line| view! { <Spans line /> })}
            </p>
            <p class="note">
                "To add a model, or to ask whether your machine is as fast as it should be, "
                <a href="#own">"bring your own"</a> " address or benchmark. The "
                <button class="link" popovertarget="glossary">"glossary"</button>
                " explains the words here."
            </p>
            <Frontier ranking />
            <Announcement text=Signal::derive(move || verdict.read().text()) />
        </section>
    }
}

#[component]
fn TaskStrip(task: Task) -> impl IntoView {
    view! {
        <div class="task">
            <span class="compute">{task.start}</span>
            <b>{task.whole}</b>
            <Track stripes=task.strip />
            <Legend keys=task.keys.legend() has_range=false />
            {task.other_thinking.map(|action| view! { <ActionButton class="link" action /> })}
        </div>
    }
}

#[component]
fn Pinned(pins: Memo<Vec<Pin>>) -> impl IntoView {
    let blocks = use_page().memo(|scenario| Vec::from_iter(machine::pinned(scenario)));
    let tags = move || {
        let tag = |action: Action| {
            view! { <ActionButton class="pill tag" name=format!("Unpin: {}", action.text) action /> }
        };
        machine::unpinning(&pins.read()).into_iter().map(tag).collect_view()
    };
    view! {
        <section class="pinned" tabindex="-1">
            <h2>"Pinned"</h2>
            <div class="tags">{tags}</div>
            <Report blocks />
        </section>
    }
}

#[component]
fn Frontier(ranking: Memo<Ranking>) -> impl IntoView {
    let open = use_page().memo(|scenario| scenario.machine.open_model());
    let blocks = Memo::new(move |_| {
        Vec::from_iter(machine::frontier(&ranking.read(), open.read().as_deref()))
    });
    view! {
        <section class="frontier" hidden=move || blocks.read().is_empty()>
            <h2>"Rating against speed"</h2>
            <p>
                "Each dot is a rated model that runs here. The line joins those that no other beats \
                 on both counts."
            </p>
            <Report blocks />
        </section>
    }
}

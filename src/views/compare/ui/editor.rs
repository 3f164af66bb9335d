//! The open machine's memory size, how many are linked, the other cards and RAM of its PC, and
//! Remove.

use crate::catalog::{MAX_CARDS, MAX_CHIPS, Setup};
use crate::report::Action;
use crate::scenario::{Change, Scenario, ScenarioError, Typed};
use crate::text::figure;
use crate::ui::browser::scroll;
use crate::ui::controls::{ActionButton, Choice, Field, Select, is_repeat};
use crate::ui::page::{Page, use_page};
use crate::ui::problem::Problem;
use crate::ui::settings::{CardSearch, RamSize, RamSpeed};
use leptos::ev::MouseEvent;
use leptos::prelude::*;

#[component]
pub fn MachineEditor() -> impl IntoView {
    let page = use_page();
    let open = page.memo(|scenario| scenario.compare.open.clone());

    let sizes = page.memo(free_sizes);
    let size = Signal::derive(move || open.get().map_or(0.0, |setup| setup.memory_gib));
    let resize = move |memory_gib| page.notify_of(replace(page, |old| Setup { memory_gib, ..old }));

    let count = Signal::derive(move || {
        page.scenario
            .read()
            .compare
            .open
            .as_ref()
            .map_or(String::new(), |setup| figure::whole(setup.count))
    });
    let recount = move |text: String| -> Result<(), Problem> {
        let others = open.get_untracked().map_or(0, |setup| setup.chips() - setup.count);
        let most = if others > 0 { MAX_CARDS - others } else { MAX_CHIPS };
        let count = Typed { text: text.trim(), scenario: &page.scenario.read_untracked() }
            .count(1, most)?;
        Ok(replace(page, |old| Setup { count, ..old })?)
    };

    let remove = move |event: MouseEvent| {
        if !is_repeat(&event) {
            scroll::hand_on_focus(&event_target(&event));
            page.apply(open.get().map(Change::Remove));
        }
    };
    let has_several_sizes = move || sizes.read().len() > 1;
    let is_card =
        move || open.get().is_some_and(|setup| setup.chip.is_card() && setup.machines() == 1);
    let uses_ram = move || {
        let offloads = is_card() && page.scenario.read().compare.config.offload.is_on();
        offloads
            || open
                .get()
                .is_some_and(|setup| setup.chip.is_integrated() && setup.chip.uses_system_ram())
    };
    let has_company = move || page.scenario.read().compare.setups.len() > 1;

    view! {
        <div class="editor">
            <Show when=has_several_sizes>
                <Select label="Memory size" choices=sizes value=size on_change=resize />
            </Show>
            <Field label="How many" value=count on_commit=recount />
            <Show when=is_card>
                <RamSize label="Offload to RAM" />
                </Show>
            <Show when=uses_ram>
                <RamSpeed chip=Signal::derive(move || open.get().map(|setup| setup.chip)) />
            </Show>
            <Show when=is_card>
                <OtherCards open />
            </Show>
            <Show when=has_company>
                <button class="plain remove" on:click=remove>
                    "Remove machine"
                </button>
            </Show>
        </div>
    }
}

/// Unlike cards in the same PC.
#[component]
fn OtherCards(open: Memo<Option<Setup>>) -> impl IntoView {
    let page = use_page();
    let add = move |new: Setup| page.notify_of(replace(page, |_| new));
    let has_room = move || open.get().is_some_and(|setup| setup.chips() < MAX_CARDS);
    let tags = move || {
        let removals = open.get().iter().flat_map(removals).collect::<Vec<_>>();
        let tag = |action: Action| view! { <ActionButton class="pill tag" name=format!("Remove: {}", action.text) action /> };
        removals.into_iter().map(tag).collect_view()
    };
    view! {
        <Show when=has_room>
            <CardSearch beside=open on_pick=add />
        </Show>
        {tags}
    }
}

/// For each kind of card beside the first, the change that takes it out.
fn removals(setup: &Setup) -> Vec<Action> {
    let removal = |group: &Setup| {
        let mut new = setup.clone();
        new.beside.retain(|other| other != group);
        Action::new(group.full_name(), [Change::Replace { old: setup.clone(), new }])
    };
    setup.beside.iter().map(removal).collect()
}

fn replace(page: Page, edit: impl FnOnce(Setup) -> Setup) -> Result<(), ScenarioError> {
    let Some(old) = page.scenario.read_untracked().compare.open.clone() else { return Ok(()) };
    let new = edit(old.clone());
    if new != old && page.scenario.read_untracked().compare.setups.contains(&new) {
        return Err(ScenarioError::RepeatedSetup);
    }
    page.try_apply(vec![Change::Replace { old, new }])
}

/// The sizes that the open machine is sold in, but for those that another row or card has.
fn free_sizes(scenario: &Scenario) -> Vec<Choice<f64>> {
    let Some(open) = &scenario.compare.open else { return Vec::new() };
    let is_free = |&&memory_gib: &&f64| {
        let resized = Setup { memory_gib, ..open.clone() };
        let is_beside = open.beside.iter().any(|group| group.alone() == resized.alone());
        memory_gib == open.memory_gib || !(is_beside || scenario.compare.setups.contains(&resized))
    };
    let sizes = open.chip.memory_options.iter().filter(is_free);
    sizes.map(|&size| Choice::new(size, format!("{size} GB"))).collect()
}

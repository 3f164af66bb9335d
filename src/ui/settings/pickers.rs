//! Models and machines, found by typing. What is saved in this browser is found too.

use crate::catalog::Setup;
use crate::report::suggestions::{self, NamedModel, UnstatedSize};
use crate::scenario::{Change, OwnItems, Scenario, View};
use crate::ui::controls::Combobox;
use crate::ui::page::use_page;
use crate::ui::saved;
use leptos::prelude::*;

pub const NO_SUCH_MACHINE: &str =
    "No such machine is listed. Type a card like yours with your VRAM, such as “3070 16gb”.";

#[component]
pub fn ModelPicker() -> impl IntoView {
    let page = use_page();
    view! {
        <ModelSearch
            label="Model"
            chosen=page.memo(|scenario| scenario.config().model.name.clone())
            on_pick=move |NamedModel { model, format }| {
                let engine = model.origin().engine.map(|engine| Change::Engine(Some(engine)));
                let changes = [Some(Change::Model(model)), format.map(Change::Precision), engine];
                page.apply(changes.into_iter().flatten())
            }
        />

    }
}

#[component]
pub fn AddMachine() -> impl IntoView {
    let page = use_page();
    view! {
        <div class="add-machine">
            <MachineSearch
                label="Add a machine"
                placeholder="Add a machine, such as 4070 or MacBook"
                on_pick=move |setup| {
                    page.notify_of(page.edit(|scenario| scenario.compare.add_another(setup)))
                }
            />
        </div>
    }
}

#[component]
pub fn ModelSearch(
    label: &'static str,
    #[prop(into)] chosen: Signal<String>,
    #[prop(into)] on_pick: Callback<NamedModel>,
) -> impl IntoView {
    let scenario = use_page().scenario;
    let search = move |text: String| {
        let scenario = scenario.read_untracked();
        let any = suggestions::any_model(&text).filter(|_| scenario.view == View::Buy);
        let listed = suggestions::models(&text, &own_items(&scenario).models, scenario.config());
        any.into_iter().chain(listed).collect()
    };
    let nothing_found = "No such model is listed. “Bring your own”, in Try it, takes any model.";
    view! { <Combobox label chosen search on_pick nothing_found /> }
}

#[component]
pub fn MachineSearch(
    label: &'static str,
    placeholder: &'static str,
    #[prop(optional, into)] chosen: Signal<String>,
    #[prop(optional)] size: UnstatedSize,
    #[prop(into)] on_pick: Callback<Setup>,
) -> impl IntoView {
    let scenario = use_page().scenario;
    let search = move |text: String| {
        suggestions::machines(&text, &own_items(&scenario.read_untracked()).chips, size)
    };
    view! { <Combobox label placeholder chosen search on_pick nothing_found=NO_SUCH_MACHINE /> }
}

/// Finds the same PC with one more card in it.
#[component]
pub fn CardSearch(
    beside: Memo<Option<Setup>>,
    #[prop(into)] on_pick: Callback<Setup>,
) -> impl IntoView {
    let scenario = use_page().scenario;
    let search = move |text: String| {
        let own = own_items(&scenario.read_untracked()).chips;
        beside
            .get_untracked()
            .map(|setup| suggestions::cards_to_join(&setup, &text, &own))
            .unwrap_or_default()
    };
    let nothing_found = "No such card is listed.";
    view! { <Combobox label="Another card" placeholder="3060…" search on_pick nothing_found /> }
}

/// Where ids clash, the scenario's own item wins over a saved one.
pub fn own_items(scenario: &Scenario) -> OwnItems {
    let mut own = saved::load().models_and_chips();
    own.add_models_and_chips(&scenario.own_in_use());
    own
}

//! The card of controls that heads Try it and What to buy.

mod acceptance;
mod ladder;
mod lengths;
mod more;
mod pickers;
mod ram;

pub use lengths::{AnswerLength, PromptLength};
pub use more::{EngineSelect, KvSelect, MoreSettings, SettingSelect, formats, kv_formats};
pub use pickers::{
    AddMachine, CardSearch, MachineSearch, ModelPicker, ModelSearch, NO_SUCH_MACHINE, own_items,
};
pub use ram::{RamSize, RamSpeed, ram_kinds};

use super::browser::scroll;
use super::controls::{ActionButton, Choice, Presets, Segmented};
use super::lazy::{Lazy, Part};
use super::page::use_page;
use crate::catalog::Format;
use crate::report::{Action, words};
use crate::scenario::{Change, Scenario};
use ladder::ModelSlider;
use leptos::prelude::*;

#[component]
pub fn Settings(
    /// Shortcuts that set the view's own controls.
    #[prop(optional)]
    presets: Vec<Action>,
    /// The settings in force that the view has no control for.
    #[prop(default = words::modifiers)]
    tags: fn(&Scenario) -> Vec<Action>,
    /// The view's own controls.
    children: Children,
) -> impl IntoView {
    let page = use_page();
    let model_name = page.memo(|scenario| scenario.config().model.name.clone());
    let model_size = page.memo(|scenario| words::model_summary(scenario.config()));
    let waiting_model = move || {
        view! {
            <div class="field">
                <label for="model">"Model"</label>
                <input id="model" type="text" disabled value=model_name />
            </div>
        }
    };
    let reset = move |_| {
        page.notify_of(page.edit(|scenario| {
            *scenario = scenario
                .with_view_reset()
                .with([Change::DropRuns, Change::Plan(scenario.compare.question)]);
            Ok(())
        }));
    };
    let (shows_more, set_shows_more) = signal(false);
    let on_close = Callback::new(move |()| {
        set_shows_more.set(false);
        scroll::focus("#more-settings");
    });

    view! {
        <div class="settings">
            <div class="model">
                <Lazy part=Part::ModelPicker fallback=waiting_model />
                <ModelSlider />
                <span class="hint">{model_size}</span>
            </div>
            <Precision />
            {children()}
            <div class="shortcuts" tabindex="-1">
                {(!presets.is_empty()).then(|| view! { <Presets label="Try a job" presets /> })}
                <Tags of=tags />
                <div class="actions">
                    <button class="quiet" on:click=reset>
                        "Reset all"
                    </button>
                    <button
                        id="more-settings"
                        class="quiet opens"
                        aria-expanded=move || if shows_more.get() { "true" } else { "false" }
                        on:click=move |_| set_shows_more.update(|shows| *shows = !*shows)
                    >
                        "More settings"
                    </button>
                </div>
            </div>
            <Show when=move || shows_more.get()>
                <Lazy part=Part::MoreSettings { on_close } />
            </Show>
        </div>
    }
}

#[component]
fn Precision() -> impl IntoView {
    let page = use_page();
    let choices = [16, 8, 4].map(Format::usual).map(|format| Choice::new(format, &format.name));
    view! {
        <Segmented
            label="Precision"
            choices=choices.into()
            value=page.memo(|scenario| scenario.config().format)
            on_change=move |format| page.apply([Change::Precision(format)])
        />
    }
}

/// The settings in force that have no control on show. Pressing one takes it off.
#[component]
pub fn Tags(of: fn(&Scenario) -> Vec<Action>) -> impl IntoView {
    let tags = use_page().memo(of);
    view! {
        <For each=move || tags.get() key=|tag| tag.text.clone() let(tag)>
            <ActionButton class="pill tag" name=format!("Remove: {}", tag.text) action=tag />
        </For>
    }
}

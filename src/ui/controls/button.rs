//! Buttons that change the scenario.

use crate::report::Action;
use crate::scenario::Change;
use crate::ui::browser::scroll;
use crate::ui::page::use_page;
use leptos::ev::MouseEvent;
use leptos::prelude::*;

/// Whether this is the second click of a double click. When the first removes its button, the
/// second lands on whatever has moved into that place.
pub fn is_repeat(event: &MouseEvent) -> bool {
    event.detail() > 1
}

#[component]
pub fn ActionButton(
    action: Action,
    class: &'static str,
    /// For screen readers, where the text alone does not say what the button does.
    #[prop(optional)]
    name: Option<String>,
) -> impl IntoView {
    let page = use_page();
    let Action { text, changes } = action;
    let act = move |event: MouseEvent| {
        if is_repeat(&event) {
            return;
        }
        scroll::hand_on_focus(&event_target(&event));
        page.follow(changes.clone());
    };
    view! {
        <button class=class aria-label=name on:click=act>
            {text}
        </button>
    }
}

/// Shortcuts, each pressed while the scenario agrees with all that it sets.
#[component]
pub fn Presets(label: &'static str, presets: Vec<Action>) -> impl IntoView {
    let page = use_page();
    let preset = move |Action { text, changes }| {
        let wanted = changes.clone();
        let is_pressed = page.memo(move |scenario| {
            wanted
                .iter()
                .all(|change| matches!(change, Change::Reset(_)) || scenario.agrees_with(change))
                .to_string()
        });
        let apply = move |_| page.apply(changes.clone());
        view! {
            <button class="pill" aria-pressed=is_pressed on:click=apply>
                {text}
            </button>
        }
    };
    view! {
        <div class="presets" role="group" aria-label=label>
            <span aria-hidden="true">{label}</span>
            {presets.into_iter().map(preset).collect_view()}
        </div>
    }
}

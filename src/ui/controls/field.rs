//! Fields for typing.

use super::unique_id;
use crate::scenario::Setting;
use crate::text::{figure, squeezed};
use crate::ui::page::use_page;
use crate::ui::problem::Problem;
use leptos::html::Input;
use leptos::prelude::*;

/// Text that is read on Enter or when the field is left. Refused text stays beside its reason, to
/// be mended, until `value` is next notified.
#[component]
pub fn Field(
    label: &'static str,
    #[prop(optional)] placeholder: &'static str,
    value: Signal<String>,
    #[prop(into)] on_commit: Callback<String, Result<(), Problem>>,
) -> impl IntoView {
    let (id, input) = (squeezed(label), NodeRef::<Input>::new());
    let (problem, set_problem) = signal(String::new());
    Effect::new(move || {
        let text = value.get();
        input.get().inspect(|input| input.set_value(&text));
        set_problem.maybe_update(|problem| !std::mem::take(problem).is_empty());
    });
    let commit = move |event| {
        // Chromium also reports a change as a field is removed, by when the callback is gone.
        if let Some(Err(Problem(reason))) = on_commit.try_run(event_target_value(&event)) {
            set_problem.set(format!("{}.", reason.trim_end_matches('.')));
        }
    };
    let is_invalid = move || if problem.read().is_empty() { "false" } else { "true" };
    view! {
        <div class="field">
            <label for=id.clone()>{label}</label>
            <input
                id=id
                type="text"
                autocomplete="off"
                spellcheck="false"
                placeholder=placeholder
                value=value.get_untracked()
                aria-invalid=is_invalid
                node_ref=input
                on:change=commit
            />
            <span class="problem" role="alert">
                {problem}
            </span>
        </div>
    }
}

/// A setting's figure, typed as it would be in a link.
#[component]
pub fn SettingField(
    label: &'static str,
    setting: Setting,
    #[prop(optional)] placeholder: &'static str,
) -> impl IntoView {
    let page = use_page();
    let value = Signal::derive(move || {
        let text = setting.text(&page.scenario.read());
        text.parse::<u32>().map_or(text, figure::whole)
    });
    let on_commit = move |text: String| -> Result<(), Problem> {
        let change = setting.parse(&text, &page.scenario.read_untracked())?;
        Ok(page.try_apply(vec![change])?)
    };
    view! { <Field label placeholder value on_commit /> }
}

/// A field of a form, which is read when the form is submitted.
#[component]
pub fn TextInput(
    #[prop(into)] label: String,
    #[prop(optional)] placeholder: &'static str,
    text: RwSignal<String>,
) -> impl IntoView {
    let id = unique_id("input");
    view! {
        <div class="field">
            <label for=id.clone()>{label}</label>
            <input
                id=id
                type="text"
                autocomplete="off"
                spellcheck="false"
                placeholder=placeholder
                bind:value=text
            />
        </div>
    }
}

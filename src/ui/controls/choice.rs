//! One value out of a short list.

use super::unique_id;
use itertools::Itertools;
use leptos::either::Either;
use leptos::prelude::*;
use web_sys::HtmlSelectElement;

#[derive(Clone, PartialEq)]
pub struct Choice<T> {
    pub value: T,
    pub label: String,
    /// The heading that a [`Select`] lists it under, or nothing.
    pub group: &'static str,
}

impl<T> Choice<T> {
    pub fn new(value: T, label: impl Into<String>) -> Self {
        Self { value, label: label.into(), group: "" }
    }

    pub fn list(choices: impl IntoIterator<Item = (T, &'static str)>) -> Vec<Self> {
        choices.into_iter().map(|(value, label)| Self::new(value, label)).collect()
    }
}

/// Radio buttons, side by side.
#[component]
pub fn Segmented<T>(
    label: &'static str,
    choices: Vec<Choice<T>>,
    #[prop(into)] value: Signal<T>,
    #[prop(into)] on_change: Callback<T>,
) -> impl IntoView
where
    T: Copy + PartialEq + Send + Sync + 'static,
{
    let radio = move |choice: Choice<T>| {
        view! {
            <label>
                <input
                    type="radio"
                    name=label
                    autocomplete="off"
                    checked=value.get_untracked() == choice.value
                    prop:checked=move || value.get() == choice.value
                    on:change=move |_| on_change.run(choice.value)
                />
                <span>{choice.label}</span>
            </label>
        }
    };
    view! {
        <div class="segmented" role="radiogroup" aria-label=label>
            <span class="label" aria-hidden="true">
                {label}
            </span>
            <div>{choices.into_iter().map(radio).collect_view()}</div>
        </div>
    }
}

#[component]
pub fn Select<T>(
    label: &'static str,
    /// Those of one group must be next to each other.
    #[prop(into)]
    choices: Signal<Vec<Choice<T>>>,
    #[prop(into)] value: Signal<T>,
    #[prop(into)] on_change: Callback<T>,
) -> impl IntoView
where
    T: Clone + PartialEq + Send + Sync + 'static,
{
    let id = unique_id("select");
    let option = move |Choice { value: own, label, .. }: Choice<T>| {
        view! { <option prop:selected=move || *value.read() == own>{label}</option> }
    };
    let options = move || {
        let groups = choices.get().into_iter().chunk_by(|choice| choice.group);
        let group = |(heading, choices): (&'static str, _)| {
            let options = Iterator::map(choices, option).collect_view();
            match heading {
                "" => Either::Left(options),
                _ => Either::Right(view! { <optgroup label=heading>{options}</optgroup> }),
            }
        };
        groups.into_iter().map(group).collect_view()
    };
    let choose = move |event| {
        let index = event_target::<HtmlSelectElement>(&event).selected_index();
        let chosen = choices.read().get(index as usize).map(|choice| choice.value.clone());
        if let Some(chosen) = chosen {
            on_change.run(chosen);
        }
    };
    view! {
        <div class="field">
            <label for=id.clone()>{label}</label>
            <select id=id on:change=choose>
                {options}
            </select>
        </div>
    }
}

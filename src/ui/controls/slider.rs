//! A slider whose many changes are one step in the history.

use crate::scenario::Change;
use crate::ui::page::use_page;
use leptos::prelude::*;
use std::ops::RangeInclusive;

#[component]
pub fn Slider(
    #[prop(into)] label: String,
    range: RangeInclusive<usize>,
    position: Signal<usize>,
    /// What a screen reader says in the place of the position.
    spoken: Signal<String>,
    #[prop(into)] change: Callback<usize, Option<Change>>,
) -> impl IntoView {
    let page = use_page();
    let slide = move |event| {
        let position = event_target_value(&event).parse().ok();
        if let Some(change) = position.and_then(|position| change.run(position)) {
            page.slide(change);
        }
    };
    view! {
        <input
            type="range"
            autocomplete="off"
            min=range.start().to_string()
            max=range.end().to_string()
            value=position.get_untracked().to_string()
            aria-label=label
            aria-valuetext=spoken
            prop:value=move || position.get().to_string()
            on:input=slide
            on:keyup=move |_| page.history.save_slide()
            on:pointerdown=move |_| page.history.hold_slide()
            on:pointerup=move |_| page.history.release_slide()
            on:pointercancel=move |_| page.history.release_slide()
            on:blur=move |_| page.history.rest_slide()
        />
    }
}

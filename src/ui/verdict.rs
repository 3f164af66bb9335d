//! A view's headline, and the race that acts it out.

use super::browser::scroll;
use super::lazy::{Lazy, Part};
use super::messages::Loading;
use super::report::Spans;
use crate::report::Line;
use crate::report::race::Race;
use leptos::prelude::*;

#[component]
pub fn Verdict(
    line: Signal<Line>,
    can_race: Signal<bool>,
    /// Without one, the machines of Try it race.
    #[prop(optional)]
    race: Option<Memo<Race>>,
    /// Stands before Watch it.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    let (is_asked_for, set_is_asked_for) = signal(false);
    let is_racing = move || is_asked_for.get() && can_race.get();
    let on_close = Callback::new(move |()| {
        set_is_asked_for.set(false);
        scroll::focus("#watch");
    });
    view! {
        <div class="verdict">
            <p class="answer">{move || view! { <Spans line=line.get() /> }}</p>
            {children.map(|children| children())}
            <button
                id="watch"
                class="solid"
                disabled=move || !can_race.get()
                aria-expanded=move || if is_racing() { "true" } else { "false" }
                on:click=move |_| set_is_asked_for.update(|is_asked_for| *is_asked_for = !*is_asked_for)
            >
                "Watch it"
            </button>
        </div>
        <Show when=is_racing>
            <Lazy part=Part::Race { race, on_close } fallback=Loading />
        </Show>
    }
}

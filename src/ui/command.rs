//! The line that starts an engine, to copy.

use crate::report::detail::Start;
use crate::ui::copy::{CopyStatus, use_copier};
use leptos::prelude::*;

#[component]
pub fn StartCommand(start: Memo<Option<Start>>) -> impl IntoView {
    let copier = use_copier();
    Effect::watch(move || start.track(), move |(), _, _| copier.reset(), false);
    let text = move |of: fn(Start) -> String| start.get().map(of).unwrap_or_default();
    // A line breaks between words, and not at the hyphens of a flag.
    let words = move || {
        let word = |word: &str| {
            view! {
                <span>{word.to_owned()}</span>
                " "
            }
        };
        text(|start| start.line).split(' ').map(word).collect_view()
    };
    view! {
        <Show when=move || start.read().is_some()>
            <section class="command">
                <h3>{move || text(|start| start.title)}</h3>
                <CopyStatus copier />
                <code>{words}</code>
                <button class="plain" on:click=move |_| copier.copy(text(|start| start.line))>
                    "Copy"
                    <span class="unseen">" the command"</span>
                </button>
                <p class="note">{move || text(|start| start.note)}</p>
            </section>
        </Show>
    }
}

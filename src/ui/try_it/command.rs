//! The line that starts the open machine's engine, to copy.

use crate::report::detail::{self, Start};
use crate::ui::copy::{CopyStatus, use_copier};
use crate::ui::page::use_page;
use leptos::prelude::*;

#[component]
pub fn StartCommand() -> impl IntoView {
    let (start, copier) = (use_page().memo(detail::start), use_copier());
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

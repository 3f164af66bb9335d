//! The steps that start an engine, each to copy.

use crate::command::{Command, Step};
use crate::ui::copy::{CopyStatus, use_copier};
use leptos::prelude::*;

#[component]
pub fn StartCommand(command: Memo<Option<Command>>) -> impl IntoView {
    let copier = use_copier();
    Effect::watch(move || command.track(), move |(), _, _| copier.reset(), false);
    let text = move |of: fn(&Command) -> String| command.read().as_ref().map(of);
    let step = move |Step { purpose, line }| {
        // A line breaks between words, and not at the hyphens of a flag.
        let word = |word: &str| view! { <span>{word.to_owned()}</span> " " };
        let words = line.split(' ').map(word).collect_view();
        view! {
            <li>
                <p>{purpose}</p>
                <code>{words}</code>
                <button class="plain" on:click=move |_| copier.copy(line.clone())>
                    "Copy"
                    <span class="unseen">" the command"</span>
                </button>
            </li>
        }
    };
    let steps = move || command.get().map(|command| command.steps().map(step).collect_view());
    view! {
        <Show when=move || command.read().is_some()>
            <section class="command">
                <h3>{move || text(Command::title)}</h3>
                <CopyStatus copier />
                <ol>{steps}</ol>
                <p class="note">{move || text(Command::explanation)}</p>
            </section>
        </Show>
    }
}

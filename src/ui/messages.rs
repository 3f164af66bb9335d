//! What the page has to say beside its answers.

use super::page::use_page;
use leptos::prelude::*;
use std::time::Duration;

/// How long an answer has to hold still before it is read aloud.
const QUIET: Duration = Duration::from_millis(600);

/// What went wrong with a link or an action.
#[component]
pub fn Notices() -> impl IntoView {
    let notices = use_page().notices;
    view! {
        <div id="notices" role="alert" tabindex="-1">
            <Show when=move || !notices.read().is_empty()>
                <div class="notice">
                    <Paragraphs texts=notices />
                    <button class="link" on:click=move |_| notices.set(Vec::new())>
                        "Dismiss"
                    </button>
                </div>
            </Show>
        </div>
    }
}

/// The way back, after another view has replaced this one's inputs.
#[component]
pub fn UndoHandOver() -> impl IntoView {
    let page = use_page();
    let text = Memo::new(move |_| {
        let (now, earlier) = (page.scenario.read(), page.before_hand_over.read());
        let before = earlier[now.view].as_ref()?;
        let has_new_work = now.view.gives_advice() && before.workload != now.workload;
        let shared =
            if has_new_work { ", and the work that My machine and What to buy share" } else { "" };
        Some(format!(
            "This came from {}. It replaced what you had here{shared}.",
            before.view.name()
        ))
    });
    view! {
        <Show when=move || text.read().is_some()>
            <div class="hand-over" role="status">
                <p>{text}</p>
                <button class="link" on:click=move |_| page.undo_hand_over()>"Undo and go back"</button>
                <button class="link" on:click=move |_| drop(page.accept_hand_over())>"Keep"</button>
            </div>
        </Show>
    }
}

/// What an answer quietly assumes.
#[component]
pub fn Warnings(#[prop(into)] texts: Signal<Vec<String>>) -> impl IntoView {
    view! {
        <div class="warnings">
            <Paragraphs texts />
        </div>
    }
}

#[component]
fn Paragraphs(#[prop(into)] texts: Signal<Vec<String>>) -> impl IntoView {
    move || texts.get().into_iter().map(|text| view! { <p>{text}</p> }).collect_view()
}

/// Tells a screen reader of a change, once it has come to rest.
#[component]
pub fn Announcement(#[prop(into)] text: Signal<String>) -> impl IntoView {
    let (spoken, set_spoken) = signal(String::new());
    let mut speak = debounce(QUIET, move |text| drop(set_spoken.try_set(text)));
    Effect::new(move |previous: Option<()>| {
        let text = text.get();
        if previous.is_some() {
            speak(text);
        }
    });
    view! {
        <p class="unseen" role="status">
            {spoken}
        </p>
    }
}

#[component]
pub fn Loading() -> impl IntoView {
    view! { <p class="note loading">"Loading…"</p> }
}

/// Ends a sentence. The address holds the scenario, so reloading loses nothing.
#[component]
pub fn Reload() -> impl IntoView {
    view! {
        <button class="link" on:click=|_| drop(location().reload())>
            "reload the page"
        </button>
        ". Your settings are kept."
    }
}

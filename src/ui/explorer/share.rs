//! Taking the scenario away, or starting again.

use crate::report::json::{self, EstimateDocument};
use crate::report::prose;
use crate::ui::app::App;
use crate::ui::browser::{clipboard, download, history};
use crate::ui::view::control::button;
use crate::ui::view::dynamic;
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

const SHOWN_MS: u32 = 3000;

pub fn share(app: App) -> AnyView {
    let (status, uncopied) = (RwSignal::new(""), RwSignal::new(None::<String>));
    let copy = move |text: String| {
        spawn_local(async move {
            let copied = clipboard::copy(&text).await;
            uncopied.set((!copied).then_some(text));
            status.set(if copied { "Copied" } else { "" });
            TimeoutFuture::new(SHOWN_MS).await;
            status.set("");
        });
    };
    let by_hand = move || {
        let node = NodeRef::<leptos::html::Textarea>::new();
        node.on_load(|area| {
            area.focus().ok();
            area.select();
        });
        let text = uncopied.get()?;
        Some(view! {
            <label class="by-hand">
                <span>"The browser would not copy. Copy this by hand:"</span>
                <textarea readonly rows="2" node_ref=node prop:value=text></textarea>
            </label>
        })
    };
    let json = move || {
        let document =
            EstimateDocument::new(&app.scenario.read_untracked(), &app.notices.read_untracked());
        let text = json::text(&document);
        app.notify_of(download::text("tokenpace.json", download::JSON, &text));
    };
    let markdown = move || copy(prose::markdown(&app.scenario.read_untracked(), &history::page()));
    vec![
        view! { <span role="status">{dynamic(Box::new(move || status.get().into_any()))}</span> }
            .into_any(),
        button("Copy link", "link", move || copy(app.whole_link())),
        button("Reset", "link", move || drop(app.open(""))),
        button("Copy as Markdown", "link", markdown),
        button("Download JSON", "link", json),
        dynamic(Box::new(move || by_hand().into_any())),
    ]
    .into_any()
}

//! The Share menu. Everything in it gives the answer that is on screen.

use super::browser::{address, clipboard, download};
use super::page::use_page;
use super::published;
use super::report::{Picture, save_chart};
use crate::report::{Block, share};
use crate::scenario::View;
use leptos::html::Textarea;
use leptos::prelude::*;
use leptos::task::spawn_local;

#[derive(Clone, PartialEq)]
enum Copying {
    NotAsked,
    Done,
    /// Pages on plain HTTP have no clipboard.
    Refused(String),
}

#[component]
pub fn ShareMenu() -> impl IntoView {
    let page = use_page();
    let scenario = page.scenario;
    let has_figures = page.memo(|scenario| matches!(scenario.view, View::Try | View::Plan));

    let (copying, set_copying) = signal(Copying::NotAsked);
    Effect::watch(
        move || scenario.track(),
        move |(), _, _| set_copying.set(Copying::NotAsked),
        false,
    );
    let copy = move |text: String| {
        spawn_local(async move {
            let is_copied = clipboard::copy(&text).await;
            set_copying.set(if is_copied { Copying::Done } else { Copying::Refused(text) });
        });
    };
    let copy_link = move |_| copy(address::page() + &scenario.read().link());
    let copy_markdown =
        move |_| copy(share::markdown(&scenario.read(), published::if_fetched(), &address::page()));
    let save_picture = move |_| {
        let answer = share::answer(&scenario.read(), None);
        match answer.iter().find_map(Block::as_chart) {
            Some(chart) => save_chart(page, chart, Picture::Png),
            None => page.notify_of(Err("This answer has no chart to download.")),
        }
    };
    let save_json = move |_| {
        let document = share::json(&scenario.read(), &page.notices.read()).unwrap_or_default();
        page.notify_of(download::text("tokenpace.json", download::JSON, &document));
    };
    let status = move || match copying.get() {
        Copying::NotAsked => ().into_any(),
        Copying::Done => "Copied".into_any(),
        Copying::Refused(text) => view! { <CopyByHand text /> }.into_any(),
    };

    view! {
        <button class="plain" popovertarget="share-menu">
            "Share"
        </button>
        <div id="share-menu" popover="auto" on:toggle=move |_| set_copying.set(Copying::NotAsked)>
            <button on:click=copy_link>"Copy link"</button>
            <button on:click=copy_markdown>"Copy as Markdown"</button>
            <Show when=move || has_figures.get()>
                <button on:click=save_picture>"Download picture"</button>
                <button on:click=save_json>"Download JSON"</button>
            </Show>
            <div role="status">{status}</div>
        </div>
    }
}

#[component]
fn CopyByHand(text: String) -> impl IntoView {
    let area = NodeRef::<Textarea>::new();
    area.on_load(|area| {
        area.focus().ok();
        area.select();
    });
    view! {
        <label>
            "The browser would not copy. Copy this by hand:"
            <textarea readonly rows="3" node_ref=area prop:value=text></textarea>
        </label>
    }
}

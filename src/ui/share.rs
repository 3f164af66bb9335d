//! The Share menu. Everything in it gives the answer that is on screen.

use super::browser::{address, download};
use super::copy::{CopyStatus, use_copier};
use super::page::use_page;
use super::published;
use super::report::{Picture, save_chart};
use crate::report::Block;
use crate::scenario::View;
use crate::views::share;
use leptos::prelude::*;

#[component]
pub fn ShareMenu() -> impl IntoView {
    let page = use_page();
    let scenario = page.scenario;
    let has_figures = page.memo(|scenario| !matches!(scenario.view, View::How | View::Accuracy));

    let copier = use_copier();
    let copy_link = move |_| copier.copy(address::page() + &scenario.read().link());
    let copy_markdown = move |_| {
        copier.copy(share::markdown(&scenario.read(), published::if_fetched(), &address::page()))
    };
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

    view! {
        <button class="plain" popovertarget="share-menu">
            "Share"
        </button>
        <div id="share-menu" popover="auto" on:toggle=move |_| copier.reset()>
            <button on:click=copy_link>"Copy link"</button>
            <button on:click=copy_markdown>"Copy as Markdown"</button>
            <Show when=move || has_figures.get()>
                <button on:click=save_picture>"Download picture"</button>
                <button on:click=save_json>"Download JSON"</button>
            </Show>
            <CopyStatus copier />
        </div>
    }
}

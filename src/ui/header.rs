//! The name, the views and the Share menu.

use super::lazy::{Lazy, Part};
use super::navigation::is_plain_click;
use super::page::use_page;
use crate::scenario::View;
use leptos::ev::MouseEvent;
use leptos::prelude::*;
use strum::VariantArray;

#[component]
pub fn Header(current: Memo<View>) -> impl IntoView {
    view! {
        <header>
            <div>
                <a class="brand" href="#try">
                    "Tokenpace"
                </a>
                <nav aria-label="Views">
                    {View::VARIANTS.iter().map(|&view| view! { <Tab view current /> }).collect_view()}
                </nav>
                <div class="share">
                    <Lazy
                        part=Part::ShareMenu
                        fallback=|| {
                            view! {
                                <button class="plain" disabled>
                                    "Share"
                                </button>
                            }
                        }
                    />
                </div>
            </div>
        </header>
    }
}

/// A real link, so that it can be opened in a new tab with the scenario.
#[component]
fn Tab(view: View, current: Memo<View>) -> impl IntoView {
    let page = use_page();
    let href = page.memo(move |scenario| scenario.with(scenario.visit(view)).link());
    let go = move |event: MouseEvent| {
        if is_plain_click(&event) {
            event.prevent_default();
            let changes = page.scenario.read_untracked().visit(view);
            page.apply(changes);
        }
    };
    let is_current = move || if current.get() == view { "page" } else { "false" };
    view! {
        <a href=href aria-current=is_current on:click=go>
            {view.name()}
        </a>
    }
}

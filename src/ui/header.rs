//! The name, the views and the Share menu.

use super::lazy::{Lazy, Part};
use super::navigation::is_plain_click;
use super::page::use_page;
use crate::scenario::{Change, View};
use leptos::ev::MouseEvent;
use leptos::prelude::*;

#[component]
pub fn Header(current: Memo<View>) -> impl IntoView {
    view! {
        <header>
            <div>
                <a class="brand" href="#try">
                    "Tokenpace"
                </a>
                <nav aria-label="Views">
                    <Tab view=View::Try label="Try it" current />
                    <Tab view=View::Machine label="My machine" current />
                    <Tab view=View::Plan label="Plan" current />
                    <Tab view=View::How label="How it works" current />
                    <Tab view=View::Accuracy label="Accuracy" current />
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
fn Tab(view: View, label: &'static str, current: Memo<View>) -> impl IntoView {
    let page = use_page();
    let href = page.memo(move |scenario| page.link_to(&scenario.with([Change::View(view)])));
    let go = move |event: MouseEvent| {
        if is_plain_click(&event) {
            event.prevent_default();
            page.apply([Change::View(view)]);
        }
    };
    let is_current = move || if current.get() == view { "page" } else { "false" };
    view! {
        <a href=href aria-current=is_current on:click=go>
            {label}
        </a>
    }
}

//! The page, as Leptos components. They read the [`page::Page`] in their context, show what
//! `report` makes of it, and answer input with a `Change`.

mod accuracy;
mod app;
mod browser;
mod command;
mod controls;
mod copy;
mod guide;
mod header;
mod history;
mod keyed;
mod lazy;
mod machine;
mod messages;
mod navigation;
mod own;
mod page;
mod plan;
mod problem;
mod published;
mod race;
mod report;
mod row;
mod saved;
mod settings;
mod share;
mod try_it;
mod verdict;

use app::App;
use leptos::prelude::*;

/// Starts the page, in the place of what `index.html` shows while it loads.
pub fn start() {
    let guide = document().get_element_by_id("guide").map(|guide| guide.inner_html());
    document().get_element_by_id("placeholder").inspect(|placeholder| placeholder.remove());
    mount_to_body(|| view! { <App guide=guide.unwrap_or_default() /> });
}

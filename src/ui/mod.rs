//! The page's shell, its controls, and the components that the views share. A component reads the
//! [`page::Page`] in its context, and answers input with a `Change`.

pub mod app;
pub mod browser;

pub mod controls;
pub mod copy;
pub mod footer;
mod header;
mod history;
pub mod keyed;
pub mod lazy;
pub mod messages;
mod navigation;
pub mod page;
pub mod problem;
pub mod published;
mod race;
pub mod report;
pub mod rows;
pub mod saved;
pub mod settings;
mod share;
pub mod verdict;
pub mod work;

use crate::catalog::{Chip, Download, Model};
use crate::estimate::Calibration;
use crate::scenario::Scenario;
use crate::views::compare::rows::Comparison;
use app::App;
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;

/// Reads the largest data files, each in a task of its own, so that the first screen can still be
/// scrolled and used meanwhile.
pub async fn prepare() {
    let steps: [fn(); 5] = [
        || _ = Chip::all(),
        || _ = Model::all(),
        || _ = Download::all(),
        || _ = Calibration::shipped(),
        || _ = Comparison::of(&Scenario::default()),
    ];
    for step in steps {
        step();
        TimeoutFuture::new(0).await;
    }
}

/// Starts the page, in the place of what its HTML shows while it loads. Outside a browser it does
/// nothing, which keeps the later parts out of the program that writes the site.
pub fn start() {
    if cfg!(not(target_arch = "wasm32")) {
        return;
    }
    let guide = document().get_element_by_id("guide").map(|guide| guide.inner_html());
    document().get_element_by_id("placeholder").inspect(|placeholder| placeholder.remove());
    mount_to_body(|| view! { <App guide=guide.unwrap_or_default() /> });
}

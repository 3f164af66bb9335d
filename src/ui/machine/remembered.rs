//! The machine that this browser remembers, as the text of a link.

use crate::scenario::Scenario;
use crate::scenario::saved::Saved;
use crate::ui::page::Page;
use crate::ui::saved::is_allowed;
use gloo::storage::{LocalStorage, Storage};
use leptos::prelude::*;

const KEY: &str = "tokenpace-machine";

/// Fills in the remembered machine where the link names none, and remembers each one that is
/// chosen from then on. Opening someone else's link therefore leaves it as it is.
pub fn recall_and_keep(page: Page) {
    if !is_allowed() {
        return;
    }
    // A link that was not read whole stays in the address bar, to be mended.
    let is_free = page.scenario.read_untracked().choosing.machine.is_none()
        && page.notices.read_untracked().is_empty();
    if is_free && let Ok(link) = LocalStorage::get::<String>(KEY) {
        page.amend(Scenario::machine_in(&link));
    }
    let link = page.memo(Scenario::machine_link);
    Effect::watch(move || link.get(), |link, _, _| link.as_deref().map(keep), false);
}

/// Where storage is full, the machine is still in the link.
fn keep(link: &str) {
    LocalStorage::set(KEY, link).ok();
}

/// Corrects a saved chip in it, whether or not it is on screen.
pub fn follow(old: &Saved, new: &Saved) {
    if is_allowed()
        && let Ok(link) = LocalStorage::get::<String>(KEY)
        && let Some(corrected) = Scenario::machine_following(&link, old, new)
    {
        keep(&corrected);
    }
}

pub fn forget() {
    if is_allowed() {
        LocalStorage::delete(KEY);
    }
}

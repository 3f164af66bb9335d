//! The browser's local storage, as the [`Library`] that it holds.

use crate::scenario::saved::{Entry, Library, Revision};
use gloo_storage::{LocalStorage, Storage};
use leptos::ev;
use leptos::prelude::*;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

#[derive(Debug, thiserror::Error)]
pub enum StorageError {
    #[error("this browser's storage is blocked for this page")]
    Blocked,
    #[error("this browser's storage is full")]
    Full,
}

/// It follows what other tabs save too.
static LIBRARY: LazyLock<ArcRwSignal<Library>> = LazyLock::new(|| {
    window_event_listener(ev::storage, |_| reload_soon());
    ArcRwSignal::new(load())
});

/// An import in another tab sends an event for each of its items, so they share one reading.
fn reload_soon() {
    static IS_DUE: AtomicBool = AtomicBool::new(false);
    if !IS_DUE.swap(true, Relaxed) {
        let reload = || {
            IS_DUE.store(false, Relaxed);
            LIBRARY.set(load());
        };
        set_timeout(reload, Duration::from_millis(50));
    }
}

/// What is saved now. A closure that reads it runs again when that changes.
pub fn library() -> Library {
    LIBRARY.get()
}

/// gloo throws where a browser blocks storage, so this is asked first.
pub fn is_allowed() -> bool {
    matches!(window().local_storage(), Ok(Some(_)))
}

/// What is in storage at this instant, which is what a revision has to start from.
pub fn load() -> Library {
    let count = if is_allowed() { LocalStorage::length() } else { 0 };
    let keys = (0..count).filter_map(|index| LocalStorage::raw().key(index).ok()?);
    // Read as text, because the first version of an entry is not JSON.
    let with_text = |key: String| Some((key.clone(), LocalStorage::raw().get_item(&key).ok()??));
    Library::read(keys.filter_map(with_text))
}

/// Makes a revision whole, or not at all.
pub fn revise(Revision { added, removed }: &Revision) -> Result<(), StorageError> {
    if !is_allowed() {
        return Err(StorageError::Blocked);
    }
    let write = |Entry { key, text, .. }: &&Entry| LocalStorage::raw().set_item(key, text).is_ok();
    let written = added.iter().take_while(write).count();
    let is_whole = written == added.len();
    let unwanted = if is_whole { removed } else { &added[..written] };
    unwanted.iter().for_each(|entry| LocalStorage::delete(&entry.key));
    LIBRARY.set(load());
    if is_whole { Ok(()) } else { Err(StorageError::Full) }
}

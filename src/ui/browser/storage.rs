//! Local storage, which may be blocked or full.

use leptos::prelude::window;
use web_sys::Storage;

const PREFIX: &str = "tokenpace:";

fn storage() -> Option<Storage> {
    window().local_storage().ok().flatten()
}

/// This app's keys and their values.
pub fn all() -> Vec<(String, String)> {
    let Some(storage) = storage() else { return Vec::new() };
    let entry = |index| {
        let key = storage.key(index).ok()??;
        Some((key.strip_prefix(PREFIX)?.to_owned(), storage.get_item(&key).ok()??))
    };
    (0..storage.length().unwrap_or(0)).filter_map(entry).collect()
}

/// Whether the value was kept.
pub fn set(key: &str, value: &str) -> bool {
    storage().is_some_and(|storage| storage.set_item(&format!("{PREFIX}{key}"), value).is_ok())
}

pub fn remove(key: &str) {
    storage().map(|storage| storage.remove_item(&format!("{PREFIX}{key}")));
}

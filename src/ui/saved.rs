//! What the user has kept in this browser. Each item has a key of its own, so one that cannot be
//! read is left as it is and harms no other.

use crate::catalog::own_id;
use crate::scenario::OwnItems;
use gloo::storage::{LocalStorage, Storage};
use leptos::prelude::window;

const PREFIX: &str = "tokenpace:";

#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("It is in your link, but was not saved: a damaged item has its place.")]
    PlaceTaken,
    #[error("It is in your link, but was not saved: this browser's storage is blocked or full.")]
    Refused,
}

#[derive(Clone, Default, PartialEq)]
pub struct SavedItems {
    /// Each with its key.
    pub items: Vec<(String, OwnItems)>,
    /// The keys of items that are damaged, or from a newer release.
    pub unreadable: Vec<String>,
}

/// gloo throws where a browser blocks storage, so this is asked first.
pub fn is_allowed() -> bool {
    matches!(window().local_storage(), Ok(Some(_)))
}

impl SavedItems {
    pub fn load() -> Self {
        let mut saved = Self::default();
        let count = if is_allowed() { LocalStorage::length() } else { 0 };
        let keys = (0..count).filter_map(|index| LocalStorage::raw().key(index).ok()?);
        for key in keys.filter(|key| key.starts_with(PREFIX)) {
            // Read as text, because the first version of an item is not JSON.
            let text = LocalStorage::raw().get_item(&key).ok().flatten().unwrap_or_default();
            match OwnItems::from_saved(&text) {
                Some(item) => saved.items.push((key, item)),
                None => saved.unreadable.push(key),
            }
        }
        saved
    }

    /// Keeps a model, a chip, or a set of runs with what they name.
    pub fn keep(item: &OwnItems) -> Result<(), SaveError> {
        let key = format!("{PREFIX}{}", own_id("", &item.to_fragment()));
        if Self::load().unreadable.contains(&key) {
            return Err(SaveError::PlaceTaken);
        }
        let is_kept = is_allowed() && LocalStorage::set(key, item.to_saved()).is_ok();
        if is_kept { Ok(()) } else { Err(SaveError::Refused) }
    }

    pub fn delete(key: &str) {
        LocalStorage::delete(key);
    }

    pub fn models_and_chips(&self) -> OwnItems {
        let mut own = OwnItems::default();
        self.items.iter().for_each(|(_, item)| own.add_models_and_chips(item));
        own
    }
}

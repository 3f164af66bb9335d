//! What the user has kept in this browser. Each item has a key of its own, so one that cannot be
//! read is left as it is and harms no other.

use super::browser::storage;
use crate::catalog::own_id;
use crate::scenario::Library;

#[derive(Clone, Default, PartialEq)]
pub struct Shelf {
    pub items: Vec<(String, Library)>,
    /// The keys of items that are damaged, or from a newer release.
    pub unreadable: Vec<String>,
}

impl Shelf {
    pub fn load() -> Self {
        let mut shelf = Self::default();
        for (key, text) in storage::all() {
            match Library::from_text(&text) {
                (library, problems) if problems.is_empty() && library != Library::default() => {
                    shelf.items.push((key, library));
                }
                _ => shelf.unreadable.push(key),
            }
        }
        shelf
    }

    /// Keeps a model, a chip, or a set of runs with what they name.
    pub fn keep(library: &Library) -> Result<(), String> {
        let text = library.to_text();
        let key = own_id("", &text);
        if Self::load().unreadable.contains(&key) {
            Err("It is in your link, but was not saved: a damaged item has its place.".into())
        } else if storage::set(&key, &text) {
            Ok(())
        } else {
            Err("It is in your link, but was not saved: this browser's storage is blocked or full."
                .into())
        }
    }

    pub fn delete(key: &str) {
        storage::remove(key);
    }

    /// Lets the saved models and chips be chosen, beside those that a link brought.
    pub fn offer(&self, own: &mut Library) {
        let linked = own.clone();
        for library in self.items.iter().map(|item| &item.1).chain([&linked]) {
            own.add_own(&library.models, &library.chips);
        }
    }
}

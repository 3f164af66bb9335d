//! All that is saved, and the changes that can be made to it. Each thing has a key of its own, made
//! from its text, so no change writes over anything: not what another tab saved, nor what cannot be
//! read.

use super::Saved;
use crate::catalog::{RunError, own_id};
use crate::scenario::{OwnItems, Scenario};
use crate::search::Item;
use itertools::Itertools;
use std::collections::HashSet;

const PREFIX: &str = "tokenpace:";

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub key: String,
    pub text: String,
    /// `None` where the text is damaged, or from a newer release.
    pub saved: Option<Saved>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Library {
    pub entries: Vec<Entry>,
}

/// Entries to write, and then entries to remove.
#[derive(Clone, Debug, Default)]
pub struct Revision {
    pub added: Vec<Entry>,
    pub removed: Vec<Entry>,
}

impl Library {
    /// From the keys and texts of a browser's storage.
    pub fn read(stored: impl IntoIterator<Item = (String, String)>) -> Self {
        let ours = stored.into_iter().filter(|(key, _)| key.starts_with(PREFIX));
        let entries = ours.map(|(key, text)| Entry { saved: Saved::from_text(&text), key, text });
        Self { entries: entries.collect() }
    }

    pub fn saved(&self) -> impl Iterator<Item = &Saved> + Clone {
        self.entries.iter().filter_map(|entry| entry.saved.as_ref())
    }

    pub fn unreadable(&self) -> usize {
        self.entries.len() - self.saved().count()
    }

    pub fn models_and_chips(&self) -> OwnItems {
        let mut own = OwnItems::default();
        self.saved().for_each(|saved| own.add_models_and_chips(&saved.items()));
        own
    }

    /// The lowest saved price of each thing that has none of the user's in `scenario`.
    pub fn prices_to_offer(&self, scenario: &Scenario) -> Vec<Saved> {
        let prices = self.saved().filter_map(|saved| match saved {
            Saved::Price { item, usd, .. } if item.own_price(scenario).is_none() => {
                Some((item, *usd, saved))
            }
            _ => None,
        });
        let mut offered: Vec<(&Item, &Saved)> = Vec::new();
        for (item, _, saved) in prices.sorted_by(|a, b| a.1.total_cmp(&b.1)) {
            if offered.iter().all(|(other, _)| *other != item) {
                offered.push((item, saved));
            }
        }
        offered.into_iter().map(|(_, saved)| saved.clone()).collect()
    }

    /// Adds those that are not there yet.
    pub fn keep<'a>(&self, things: impl IntoIterator<Item = &'a Saved>) -> Revision {
        let mut texts: HashSet<String> = self.saved().map(Saved::to_text).collect();
        let mut keys: HashSet<String> = self.entries.iter().map(|it| it.key.clone()).collect();
        let mut added = Vec::new();
        for saved in things {
            let text = saved.to_text();
            if texts.insert(text.clone()) {
                let mut key = format!("{PREFIX}{}", own_id("", &text));
                while !keys.insert(key.clone()) {
                    key.push('+');
                }
                added.push(Entry { key, text, saved: Some(saved.clone()) });
            }
        }
        Revision { added, removed: Vec::new() }
    }

    /// Keeps a price in the place of the last one that was typed for the same thing. One that the
    /// user has named stays.
    pub fn keep_price(&self, price: &Saved) -> Revision {
        let is_outdated = |saved: &Saved| match (saved, price) {
            (Saved::Price { name, item, .. }, Saved::Price { item: priced, .. }) => {
                name.is_empty() && item == priced && saved != price
            }
            _ => false,
        };
        Revision { removed: self.holding(is_outdated), ..self.keep([price]) }
    }

    pub fn delete(&self, old: &Saved) -> Revision {
        Revision { added: Vec::new(), removed: self.holding(|saved| saved == old) }
    }

    /// Puts `new` in the place of `old`, also in the runs and prices that name it.
    pub fn correct(&self, old: &Saved, new: &Saved) -> Result<Revision, RunError> {
        let mut changes = vec![(old, new.clone())];
        for saved in self.saved().filter(|saved| *saved != old) {
            changes.push((saved, saved.following(old, new)?));
        }
        changes.retain(|(before, after)| *before != after);
        let removed = self.holding(|saved| changes.iter().any(|(before, _)| *before == saved));
        // `old` may have left storage since it was read, so `new` is kept even if it is the same.
        Ok(Revision { removed, ..self.keep(changes.iter().map(|(_, after)| after).chain([new])) })
    }

    fn holding(&self, is_wanted: impl Fn(&Saved) -> bool) -> Vec<Entry> {
        let entries = self.entries.iter();
        entries.filter(|entry| entry.saved.as_ref().is_some_and(&is_wanted)).cloned().collect()
    }
}

impl Revision {
    /// The one that undoes it.
    pub fn inverse(self) -> Self {
        Self { added: self.removed, removed: self.added }
    }
}

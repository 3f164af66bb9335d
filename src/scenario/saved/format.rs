//! The text that one saved thing is kept as. `docs/link.md` describes each version.

use super::Saved;
use crate::import::MAX_NAME_CHARS;
use crate::scenario::stored::StoredItem;
use crate::scenario::{Change, OwnItems, Scenario, Setting, Typed};
use crate::search::Item;
use crate::text::label;
use serde::{Deserialize, Serialize};

/// Version 1 was the text of a link's fragment. Version 2 had only `items`. Up to version 3, runs
/// had settings in their notes.
const VERSION: u32 = 4;

#[derive(Deserialize, Serialize)]
struct Stored {
    version: u32,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    name: String,
    /// A model, a chip, or runs, with the models and chips that they name.
    items: Vec<StoredItem>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    price: Option<StoredPrice>,
}

#[derive(Deserialize, Serialize)]
struct StoredPrice {
    /// A part or a chip, as a link names it.
    of: String,
    usd: String,
}

impl Saved {
    pub(super) fn to_text(&self) -> String {
        let (name, price) = match self {
            Self::Model(_) | Self::Chip(_) => ("", None),
            Self::Runs { name, .. } => (name.as_str(), None),
            Self::Price { name, item, usd } => {
                let of = match item {
                    Item::Chip(chip) => chip.entry(),
                    Item::Part(part) => part.to_string(),
                };
                (name.as_str(), Some(StoredPrice { of, usd: usd.to_string() }))
            }
        };
        let items = self.items().stored().collect();
        let stored = Stored { version: VERSION, name: name.into(), items, price };
        serde_json::to_string(&stored).unwrap_or_default()
    }

    /// Reads text of any version. `None` if any of it is damaged, or from a newer release.
    pub(super) fn from_text(text: &str) -> Option<Self> {
        let Ok(Stored { version, name, items, price }) = serde_json::from_str(text) else {
            let (own, errors) = OwnItems::from_fragment(text);
            return Self::holding(own, String::new()).filter(|_| errors.is_empty());
        };
        let (mut own, name) = (OwnItems::default(), label(&name, MAX_NAME_CHARS));
        (2..=VERSION).contains(&version).then_some(())?;
        let current = |item: StoredItem| if version <= 3 { item.migrated() } else { item };
        items.into_iter().map(current).try_for_each(|item| own.restore(item)).ok()?;
        match price {
            Some(price) => price.read(name, &Scenario { own, ..Scenario::default() }),
            None => Self::holding(own, name),
        }
    }

    fn holding(OwnItems { mut models, mut chips, runs }: OwnItems, name: String) -> Option<Self> {
        match (runs.len(), models.len(), chips.len()) {
            (1.., _, _) => Some(Self::Runs { name, runs }),
            (0, 1, 0) => models.pop().map(Self::Model),
            (0, 0, 1) => chips.pop().map(Self::Chip),
            _ => None,
        }
    }
}

impl StoredPrice {
    fn read(&self, name: String, scenario: &Scenario) -> Option<Saved> {
        let part = Typed { text: &self.of, scenario }.variant();
        let item = match (part, Setting::Machine.parse(&self.of, scenario)) {
            (Ok(part), _) => Item::Part(part),
            (_, Ok(Change::Machine(chip))) => Item::Chip(chip?.alone()),
            _ => return None,
        };
        Some(Saved::Price { name, usd: item.price_in(&self.usd, scenario).ok()?, item })
    }
}

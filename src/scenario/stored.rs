//! The user's own items in the form that is kept, in a link or in the browser. Figures are kept as
//! text, and come back through the same checks as those typed into a form.

use super::{OwnItems, OwnRun};
use crate::catalog::{Chip, Model, OWN_PREFIX, RunError, RunRow, ShapeError};
use crate::import::MAX_NAME_CHARS;
use crate::import::bench::MAX_RUNS;
use crate::import::by_hand::{self, FormError};
use crate::text::records::RecordError;
use crate::text::{figure, label, quoted};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The version of [`Saved`]. Version 1 was the text of a link's fragment.
const VERSION: u32 = 2;

/// One entry of local storage: a model, a chip, or a set of runs with what they name.
#[derive(Deserialize, Serialize)]
pub struct Saved {
    version: u32,
    items: Vec<StoredItem>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum StoredItem {
    Model(StoredModel),
    Chip(StoredChip),
    Run(Box<RunRow>),
}

/// Links hold the fields in this order.
#[derive(Deserialize, Serialize)]
pub struct StoredModel {
    pub id: String,
    pub shape: String,
    pub name: String,
}

/// Links hold the fields in this order.
#[derive(Deserialize, Serialize)]
pub struct StoredChip {
    pub id: String,
    pub family: String,
    pub memory_gb: String,
    pub bandwidth_gb_s: String,
    pub tflops: String,
    pub name: String,
}

#[derive(Debug, thiserror::Error)]
pub enum ItemError {
    #[error("it needs an id, a shape and a name")]
    ShortModel,
    #[error("it needs an id, a family, three figures and a name")]
    ShortChip,
    #[error("it is empty")]
    EmptyRun,
    #[error("there are too many")]
    TooManyRuns,
    #[error("{} is not an id such as my-name", quoted(.0))]
    BadId(String),
    #[error(transparent)]
    Shape(#[from] ShapeError),
    #[error(transparent)]
    Chip(#[from] FormError),
    #[error(transparent)]
    Record(#[from] RecordError),
    #[error(transparent)]
    Run(#[from] RunError),
}

impl OwnItems {
    pub fn to_saved(&self) -> Saved {
        Saved { version: VERSION, items: self.stored().collect() }
    }

    /// Reads an entry of any version. `None` if any of it is damaged, or from a newer release.
    pub fn from_saved(text: &str) -> Option<Self> {
        let mut own = Self::default();
        let is_whole = match serde_json::from_str(text) {
            Ok(Saved { version, items }) => {
                version == VERSION && items.into_iter().all(|item| own.restore(item).is_ok())
            }
            Err(_) => {
                let errors;
                (own, errors) = Self::from_fragment(text);
                errors.is_empty()
            }
        };
        (is_whole && own != Self::default()).then_some(own)
    }

    /// Models and chips come first, since runs may name them.
    pub(super) fn stored(&self) -> impl Iterator<Item = StoredItem> {
        let models = self.models.iter().map(|model| {
            let (id, name) = (model.id.clone(), model.name.clone());
            StoredItem::Model(StoredModel { id, shape: model.shape.to_string(), name })
        });
        let chips = self.chips.iter().map(|chip| {
            StoredItem::Chip(StoredChip {
                id: chip.id.clone(),
                family: chip.family.id.clone(),
                memory_gb: chip.default_memory.to_string(),
                bandwidth_gb_s: figure::rounded(chip.bandwidth.gb_per_s(), 12).to_string(),
                tflops: figure::rounded(chip.compute.tflops(), 12).to_string(),
                name: chip.name.clone(),
            })
        });
        let runs = self.runs.iter().map(|own| StoredItem::Run(Box::new(own.row.clone())));
        models.chain(chips).chain(runs)
    }

    pub(super) fn restore(&mut self, item: StoredItem) -> Result<(), ItemError> {
        match item {
            StoredItem::Model(StoredModel { id, shape, name }) => {
                let (id, name) = (checked_id(id)?, label(&name, MAX_NAME_CHARS));
                self.add_model(&Arc::new(Model::own_with_id(id, name, shape.parse()?)));
            }
            StoredItem::Chip(StoredChip {
                id,
                family,
                memory_gb,
                bandwidth_gb_s,
                tflops,
                name,
            }) => {
                let chip = by_hand::chip(&name, &memory_gb, &bandwidth_gb_s, &tflops, &family)?;
                self.add_chip(&Arc::new(Chip { id: checked_id(id)?, ..chip }));
            }
            StoredItem::Run(_) if self.runs.len() == MAX_RUNS => {
                return Err(ItemError::TooManyRuns);
            }
            StoredItem::Run(row) => self.add_run(&OwnRun::new(*row, self)?),
        }
        Ok(())
    }
}

fn checked_id(text: String) -> Result<String, ItemError> {
    let id = text.to_ascii_lowercase();
    let is_plain = id.len() <= 64 && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    if is_plain && id.starts_with(OWN_PREFIX) { Ok(id) } else { Err(ItemError::BadId(text)) }
}

//! The user's own items in the form that is kept, in a link or in the browser. Figures are kept as
//! text, and come back through the same checks as those typed into a form.

use super::{OwnItems, OwnRun};
use crate::catalog::{
    Chip, Engine, Model, NotAnAddress, OWN_PREFIX, Origin, RunError, RunRow, ShapeError,
};
use crate::import::MAX_NAME_CHARS;
use crate::import::bench::MAX_RUNS;
use crate::import::by_hand::{self, FormError};
use crate::text::records::RecordError;
use crate::text::{figure, label, quoted};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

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
    /// Links hold it as a pair of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<StoredOrigin>,
}

/// Either may be empty.
#[derive(Deserialize, Serialize)]
pub struct StoredOrigin {
    pub engine: String,
    pub address: String,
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
    #[error("{} is no engine", quoted(.0))]
    UnknownEngine(String),
    #[error(transparent)]
    Address(#[from] NotAnAddress),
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
    /// Models and chips come first, since runs may name them.
    pub(super) fn stored(&self) -> impl Iterator<Item = StoredItem> {
        let models = self.models.iter().map(|model| {
            let (id, name) = (model.id.clone(), model.name.clone());
            let origin = model.origin.as_ref().map(|origin| StoredOrigin {
                engine: origin.engine.map(|engine| engine.to_string()).unwrap_or_default(),
                address: origin.address.as_ref().map(ToString::to_string).unwrap_or_default(),
            });
            StoredItem::Model(StoredModel { id, shape: model.shape.to_string(), name, origin })
        });
        let chips = self.chips.iter().map(|chip| {
            StoredItem::Chip(StoredChip {
                id: chip.id.clone(),
                family: chip.relative.unwrap_or(&chip.family.id).into(),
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
            StoredItem::Model(StoredModel { id, shape, name, origin }) => {
                let (id, name) = (checked_id(id)?, label(&name, MAX_NAME_CHARS));
                let origin = origin.map(StoredOrigin::read).transpose()?.map(Arc::new);
                let model = Model::own_with_id(id, name, shape.parse()?);
                self.add_model(&Arc::new(Model { origin, ..model }));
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

impl StoredItem {
    /// The item as it is written now, from a version whose runs had settings in their notes.
    pub(super) fn migrated(mut self) -> Self {
        if let Self::Run(row) = &mut self {
            row.migrate();
        }
        self
    }
}

impl StoredOrigin {
    fn read(self) -> Result<Origin, ItemError> {
        let Self { engine, address } = self;
        let find = || Engine::find(&engine).ok_or_else(|| ItemError::UnknownEngine(engine.clone()));
        Ok(Origin {
            engine: (!engine.is_empty()).then(find).transpose()?,
            address: (!address.is_empty()).then(|| address.parse()).transpose()?,
        })
    }
}

fn checked_id(text: String) -> Result<String, ItemError> {
    let id = text.to_ascii_lowercase();
    let is_plain = id.len() <= 64 && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    if is_plain && id.starts_with(OWN_PREFIX) { Ok(id) } else { Err(ItemError::BadId(text)) }
}

//! The model that a command is given: a file on disk, or an address on Hugging Face.

use super::disk;
use super::hub::Hub;
use crate::catalog::{Model, Shape};
use crate::import::hub::{self, Found, Wanted};
use crate::import::{ImportError, Imported, by_hand};
use anyhow::{Result, bail};
use itertools::Itertools;
use std::path::Path;

/// The sizes from a model's card, which count before those that were read.
#[derive(clap::Args)]
pub struct Sizes {
    /// The model's total parameters, from its card, such as 7.7B
    #[arg(long, value_name = "SIZE")]
    total: Option<String>,
    /// The parameters that it uses for one token, from its card
    #[arg(long, value_name = "SIZE", requires = "total")]
    active: Option<String>,
}

impl Sizes {
    pub fn are_given(&self) -> bool {
        self.total.is_some()
    }

    pub fn applied_to(&self, imported: Imported) -> Result<Imported> {
        let Some(total) = &self.total else { return Ok(imported) };
        Ok(imported.sized(total, self.active.as_deref().unwrap_or_default())?)
    }
}

pub const ASK_FOR_SIZES: &str = "Give the sizes from its card with --total and --active.";

pub fn read(place: &Path, sizes: &Sizes) -> Result<Imported> {
    let read = match place.to_str().filter(|text| is_an_address(text)) {
        Some(address) => from_the_hub(address),
        None => disk::read_model(place),
    };
    let cause = match read {
        Ok(imported) => return sizes.applied_to(imported),
        Err(cause) => cause,
    };
    let Some(kind) = cause.downcast_ref().and_then(ImportError::foreign_type) else {
        return Err(cause);
    };
    let Some(total) = &sizes.total else { bail!("{cause} Use --total and --active.") };
    let typical = by_hand::model("", total, sizes.active.as_deref().unwrap_or_default(), "")?;
    let shape = Shape {
        architecture: kind.into(),
        unsure: Shape::FROM_ITS_CARD,
        ..typical.model.shape.clone()
    };
    Ok(Imported { model: Model::own(&typical.model.name, &shape)?, ..typical })
}

/// A mistyped path is not sent to the Hub: an id has no file's ending, and begins with no folder here.
fn is_an_address(text: &str) -> bool {
    let (path, lower) = (Path::new(text), text.to_ascii_lowercase());

    let is_an_id = text.split('/').count() == 2
        && !text.starts_with(['.', '/', '~'])
        && ![".json", ".gguf", ".safetensors"].iter().any(|ending| lower.ends_with(ending))
        && path.parent().is_none_or(|folder| !folder.exists());
    !path.exists() && (hub::names_the_hub(&lower) || is_an_id)
}

fn from_the_hub(address: &str) -> Result<Imported> {
    match pollster::block_on(hub::find(&Hub::from_the_environment(), &Wanted::read(address)?))? {
        Found::Model(imported) => Ok(*imported),
        Found::Files(listing) => {
            let formats = listing.choices.iter().map(|choice| &choice.label).join(", ");
            bail!("Name one of its formats, as in {}:FORMAT. It has {formats}.", listing.repository)
        }
    }
}

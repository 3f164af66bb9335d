//! The kinds of system RAM that people know their computers by.

use super::Chip;
use super::data::shipped;
use crate::text::squeezed;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct RamKind {
    pub id: String,
    /// "DDR5-5600, 2 channels".
    pub name: String,
    pub gb_s: f64,
    pub fits: Computer,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Computer {
    Any,
    Desktop,
    Laptop,
}

impl RamKind {
    /// The sizes that are offered, in GB.
    pub const SIZES: [f64; 12] =
        [8.0, 16.0, 32.0, 48.0, 64.0, 96.0, 128.0, 192.0, 256.0, 512.0, 768.0, 1024.0];

    pub fn all() -> &'static [Self] {
        shipped!(RamKind, "ram-kinds.csv")
    }

    /// By any spelling of its id.
    pub fn find(id: &str) -> Option<&'static Self> {
        Self::all().iter().find(|kind| squeezed(&kind.id) == squeezed(id))
    }

    /// Those that a chip's computer may have, one for each speed. Without a chip, a desktop's.
    pub fn beside(chip: Option<&Chip>) -> impl Iterator<Item = &'static Self> + use<> {
        let is_small = chip.is_some_and(|chip| !chip.is_linkable());
        let other = if is_small { Computer::Desktop } else { Computer::Laptop };
        Self::all().iter().filter(move |kind| kind.fits != other)
    }

    /// "DDR5-5600, 2 channels", or the speed of a kind that is not listed.
    pub fn name_of(gb_s: f64, chip: Option<&Chip>) -> String {
        let listed = Self::beside(chip).find(|kind| kind.gb_s == gb_s);
        listed.map_or_else(|| format!("{gb_s} GB/s"), |kind| kind.name.clone())
    }
}

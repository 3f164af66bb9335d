//! The kinds of system RAM that people know their computers by.

use super::data::shipped;
use crate::text::squeezed;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct RamKind {
    pub id: String,
    /// "DDR5-5600, 2 channels".
    pub name: String,
    pub gb_s: f64,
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

    pub fn with_speed(gb_s: f64) -> Option<&'static Self> {
        Self::all().iter().find(|kind| kind.gb_s == gb_s)
    }
}

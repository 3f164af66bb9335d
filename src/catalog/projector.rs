//! The part of a vision model that turns an image into tokens.

use super::Model;
use super::data::shipped;
use crate::units::Bytes;
use serde::Deserialize;

#[derive(Debug, Deserialize)]
pub struct Projector {
    pub model: String,
    /// At 16 bits, which is how quantized models ship it too.
    gb: f64,
}

impl Projector {
    pub fn all() -> &'static [Self] {
        shipped!(Projector, "projectors.csv")
    }

    /// `None` for a model that is not known to take images.
    pub fn size_of(model: &Model) -> Option<Bytes> {
        Self::all().iter().find(|it| it.model == model.id).map(|it| Bytes::from_gb(it.gb))
    }
}

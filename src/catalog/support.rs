//! The model types that each engine is known to implement.

use super::data::{self, shipped};
use super::{Engine, Shape};
use serde::Deserialize;

/// The rows are in the order of their types.
#[derive(Deserialize)]
pub(super) struct Support {
    pub model_type: String,
    #[serde(deserialize_with = "data::list")]
    engines: Vec<Engine>,
}

impl Support {
    pub fn all() -> &'static [Self] {
        shipped!(Support, "support.csv")
    }
}

impl Engine {
    /// A model that was typed in has no type to doubt. The makers' own engines have no list here.
    pub fn implements(self, shape: &Shape) -> bool {
        let found = Support::all().binary_search_by(|row| row.model_type.cmp(&shape.architecture));
        let has_it =
            |at: usize| !self.has_command() || Support::all()[at].engines.contains(&self.kernels());
        shape.architecture.is_empty() || found.is_ok_and(has_it)
    }
}

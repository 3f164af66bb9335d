//! What is known of a checkpoint beyond its shape.

use super::data::{self, shipped};
use super::{Model, Month, Parsers};
use serde::Deserialize;
use strum::{Display, EnumString, VariantArray};

/// The licences that set no terms on who may use a model, or for what.
const PERMISSIVE: [&str; 2] = ["Apache 2.0", "MIT"];

#[derive(Clone, Copy, Debug, PartialEq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Use {
    Chat,
    Code,
    Reasoning,
    Tools,
    Vision,
}

#[derive(Debug, Deserialize)]
pub struct Traits {
    pub model: String,
    pub released: Option<Month>,
    /// A use that is missing was not seen, which does not rule it out.
    #[serde(deserialize_with = "data::list")]
    pub uses: Vec<Use>,
    pub licence: Option<String>,
    /// The id of the later model of its line and size.
    pub successor: Option<String>,
}

impl Traits {
    pub fn all() -> &'static [Self] {
        shipped!(Traits, "traits.csv")
    }

    pub fn of(model: &Model) -> Option<&'static Self> {
        Self::all().iter().find(|traits| traits.model == model.id)
    }

    /// Whether the model is known to be made for it.
    pub fn has_use(model: &Model, wanted: Use) -> bool {
        Self::of(model).is_some_and(|traits| traits.uses.contains(&wanted))
    }

    /// Whether it is known to: by its maker, or by an engine that has a parser for its calls.
    pub fn calls_tools(model: &Model) -> bool {
        Self::has_use(model, Use::Tools)
            || Parsers::of(model)
                .is_some_and(|it| it.vllm_tools.is_some() || it.sglang_tools.is_some())
    }

    /// The ids of its successor, that one's, and so on.
    pub fn successors(model: &Model) -> impl Iterator<Item = &'static str> + use<> {
        let next =
            |id: &str| Self::all().iter().find(|traits| traits.model == id)?.successor.as_deref();
        std::iter::successors(next(&model.id), move |id| next(id))
    }

    pub fn is_permissive(&self) -> bool {
        self.licence.as_deref().is_some_and(|licence| PERMISSIVE.contains(&licence))
    }
}

//! Other people's ratings of models' answers. A score belongs to one checkpoint on one scale: it is
//! never lent to another of the same shape, and scales are never merged.

use super::data::{shipped, table};
use super::{Model, Month};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ScaleKind {
    General,
    Coding,
}

#[derive(Debug, PartialEq, Deserialize)]
pub struct RatingScale {
    pub id: String,
    pub name: String,
    pub kind: ScaleKind,
    pub owner: String,
    pub date: Month,
    pub address: String,
    pub licence: String,
}

table!(RatingScale, "rating-scales.csv");

impl RatingScale {
    /// The one that models are ranked by.
    pub fn main() -> &'static Self {
        &Self::all()[0]
    }

    pub fn score_of(&self, model: &Model) -> Option<f64> {
        Rating::of(model).find(|rating| rating.scale.id == self.id).map(|rating| rating.score)
    }
}

#[derive(Debug, PartialEq, Deserialize)]
pub struct Rating {
    pub model: String,
    pub scale: &'static RatingScale,
    pub score: f64,
}

impl Rating {
    /// Scores on the main scale that are at most this far apart are a tie.
    pub const TIE: f64 = 3.0;

    pub fn all() -> &'static [Self] {
        shipped!(Rating, "ratings.csv")
    }

    /// One for each scale that has the model.
    pub fn of(model: &Model) -> impl Iterator<Item = &'static Self> {
        Self::all().iter().filter(|rating| rating.model == model.id)
    }

    /// The model's score on the main scale.
    pub fn main_score(model: &Model) -> Option<f64> {
        RatingScale::main().score_of(model)
    }
}

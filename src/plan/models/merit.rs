//! Which of two models is preferred, whatever the machine. Because the order is fixed, more memory
//! can only move the pick up it.

use crate::catalog::{Model, Rating, RatingScale, Traits, Use};

/// Every model that is rated under this was over a year old when the ratings were read, and few of
/// its successors have a rating at all.
pub const DATED_BELOW: f64 = 130.0;

/// A greater one is preferred.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Merit {
    /// Unrated, and old or of unknown age. It holds the weights that its layers use for a token.
    Unrated(f64),
    /// It holds a score under [`DATED_BELOW`].
    Dated(f64),
    /// Unrated, made for chat, and at most a year older than the ratings. It holds the same size
    /// as `Unrated`, which only orders such models, and is no guess at their quality.
    Recent(f64),
    Rated(f64),
}

impl Merit {
    pub fn of(model: &Model) -> Self {
        let is_recent = |traits: &Traits| {
            traits.uses.contains(&Use::Chat)
                && traits.released >= Some(RatingScale::main().date.a_year_before())
        };
        let size = || {
            let weights = model.shape.parameters();
            weights.streamed(model.shape.experts.active_share()) - weights.output
        };
        match Rating::main_score(model) {
            Some(score @ DATED_BELOW..) => Self::Rated(score),
            Some(score) => Self::Dated(score),
            None if Traits::of(model).is_some_and(is_recent) => Self::Recent(size()),
            None => Self::Unrated(size()),
        }
    }

    pub fn score(self) -> Option<f64> {
        match self {
            Self::Rated(score) | Self::Dated(score) => Some(score),
            Self::Recent(_) | Self::Unrated(_) => None,
        }
    }

    /// Whether the ratings put it ahead of `other` by more than a tie. A well-rated model counts
    /// as ahead of one that has no rating.
    pub fn is_clearly_above(self, other: Self) -> bool {
        let lead = self.score().zip(other.score()).map(|(own, other)| own - other);
        lead.map_or(matches!(self, Self::Rated(_)), |lead| lead > Rating::TIE)
    }
}

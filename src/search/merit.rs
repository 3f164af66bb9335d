//! Which of two models is preferred, whatever the machine. Because the order is fixed, more memory
//! can only move the pick up it, or to a tie.

use super::sort_by_partial_key;
use crate::catalog::{Model, Rating, RatingScale, Traits, Use};
use std::cmp::Reverse;
use std::sync::Arc;

/// Every model that is rated under this was over a year old when the ratings were read, and few of
/// its successors have a rating at all.
pub(super) const DATED_BELOW: f64 = 130.0;
const MUCH_LARGER: f64 = 1.5;
/// The most new models that are named beside a pick.
pub(super) const MOST_NEWCOMERS: usize = 2;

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

    pub fn ties_with(self, other: Self) -> bool {
        self.score()
            .zip(other.score())
            .is_some_and(|(own, other)| (own - other).abs() <= Rating::TIE)
    }

    /// Whether the ratings put it ahead of `other` by more than a tie. Where they cannot, whether
    /// it is of a better kind, or is as recent and much larger.
    pub fn is_clearly_above(self, other: Self) -> bool {
        match (self, other) {
            (Self::Rated(own) | Self::Dated(own), Self::Rated(other) | Self::Dated(other)) => {
                own - other > Rating::TIE
            }
            (Self::Recent(own), Self::Recent(other)) => own > other * MUCH_LARGER,
            _ => matches!(self, Self::Rated(_) | Self::Recent(_)) && self > other,
        }
    }
}

/// The models that came too late for the ratings, and are not much smaller than `pick`. Those with
/// weights of full width come first, and then the newest and the largest.
pub(super) fn newcomers_beside(pick: &Model) -> Vec<&'static Arc<Model>> {
    let released = |model: &Model| Traits::of(model).and_then(|traits| traits.released);
    let is_new_and_strong = |model: &&Arc<Model>| {
        model.shape.total_parameters() * MUCH_LARGER >= pick.shape.total_parameters()
            && released(model) >= Some(RatingScale::main().date)
            && matches!(Merit::of(model), Merit::Recent(_))
            && model.id != pick.id
    };
    let mut models: Vec<_> = Model::all().iter().filter(is_new_and_strong).collect();
    sort_by_partial_key(&mut models, |it| {
        (it.shape.ternary_file().is_some(), Reverse((released(it), it.shape.total_parameters())))
    });
    models
}

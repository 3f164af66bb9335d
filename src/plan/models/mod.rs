//! Every model on one machine, and the one to start with.

mod best_file;
mod files;
mod merit;
mod owner;
mod trial;
mod upgrade;

pub use files::Width;
pub use merit::Merit;
pub use owner::Owner;
pub use trial::{Group, Rule, Trial};

use crate::catalog::{Model, Traits};
use crate::estimate::{Fit, Timing};
use crate::scenario::{Choosing, Licence, Scenario, Setting};
use std::cmp::Ordering;

/// The faster choice takes at most this share of the pick's time.
const FASTER: f64 = 0.75;
/// Misses of the rule that are within this many times of each other count as alike.
const ABOUT_AS_NEAR: f64 = 1.67;
/// A slow model is still usable if it misses the rule by at most this many times.
const STILL_USABLE: f64 = 3.0;

/// A model in its best format.
pub struct Ranked {
    pub trial: Trial,
    pub merit: Merit,
    /// A model without one is listed, but is never advised.
    pub has_download: bool,
}

pub struct Ranking {
    pub owner: Owner,
    /// By group, and then by merit, but with the pick ahead of its ties. Slow ones that are still usable come before the other slow
    /// ones, and those that need more memory go by how much.
    pub models: Vec<Ranked>,
}

impl Ranking {
    /// The scenario without what a ranking ignores, so that opening a row ranks nothing again.
    pub fn inputs(scenario: &Scenario) -> Scenario {
        let ignored = [Setting::Open, Setting::Pins, Setting::View];
        let mut inputs = scenario.with(ignored.map(Setting::reset));
        inputs.own = scenario.own_in_use();
        inputs
    }

    /// Of the catalog's models and those of the user's that are in use, as far as the filters allow.
    pub fn of(scenario: &Scenario) -> Self {
        let owner = Owner::of(scenario);
        let (engines, own) = (owner.ranking_engines(), &scenario.own.models);
        let wanted = Model::all().iter().filter(|model| passes(model, &scenario.choosing));
        let rank = |model| {
            let (trial, merit) = (owner.best_file(model, &engines)?, Merit::of(model));
            Some(Ranked { trial, merit, has_download: owner.has_download(model, &engines) })
        };
        let mut models: Vec<Ranked> = wanted.chain(own).filter_map(rank).collect();
        let place = |ranked: &Ranked| match ranked.trial.group {
            Group::NeedsMemory => {
                (Group::NeedsMemory, ranked.trial.estimate.memory.fit.shortfall().0)
            }
            Group::RunsSlowly if owner.strain(&ranked.trial) > STILL_USABLE => {
                (Group::RunsSlowly, 1.0)
            }
            group => (group, 0.0),
        };
        models.sort_by(|a, b| {
            (place(a), b.merit).partial_cmp(&(place(b), a.merit)).unwrap_or(Ordering::Equal)
        });
        put_the_easiest_tie_first(&mut models);
        Self { owner, models }
    }

    pub fn in_group(&self, group: Group) -> impl Iterator<Item = &Ranked> + Clone {
        self.models.iter().filter(move |ranked| ranked.trial.group == group)
    }

    /// Those of a group that a person can be sent to.
    pub fn advisable(&self, group: Group) -> impl Iterator<Item = &Ranked> + Clone {
        self.in_group(group).filter(|ranked| ranked.has_download)
    }

    pub fn find(&self, model: &Model) -> Option<&Ranked> {
        self.models.iter().find(|ranked| ranked.trial.model().id == model.id)
    }

    pub fn pick(&self) -> Option<&Ranked> {
        self.advisable(Group::RunsWell).next()
    }

    /// The best model that finishes clearly sooner than the pick, and writes faster too.
    pub fn faster(&self) -> Option<&Ranked> {
        let pick = self.pick()?.trial.timing()?;
        let is_quick = |timing: Timing| {
            timing.total() <= pick.total() * FASTER && timing.writing_rate() > pick.writing_rate()
        };
        self.advisable(Group::RunsWell).find(|ranked| ranked.trial.timing().is_some_and(is_quick))
    }

    /// The best model that is clearly above the pick, and is slow but still usable.
    pub fn stronger(&self) -> Option<&Ranked> {
        let pick = self.pick()?;
        self.advisable(Group::RunsSlowly).find(|ranked| {
            ranked.merit.is_clearly_above(pick.merit)
                && self.owner.strain(&ranked.trial) <= STILL_USABLE
        })
    }

    /// Where there is no pick: the best of those that miss the rule by about as little as any, or
    /// else the one that lacks the least memory.
    pub fn nearest(&self) -> Option<&Ranked> {
        let strain = |ranked: &Ranked| self.owner.strain(&ranked.trial);
        let mut slow = self.advisable(Group::RunsSlowly);
        let least = slow.clone().map(strain).fold(f64::INFINITY, f64::min);
        slow.find(|ranked| strain(ranked) <= least * ABOUT_AS_NEAR)
            .or_else(|| self.advisable(Group::NeedsMemory).next())
    }
}

/// A tie is not worth a 3-bit file or a raised GPU limit.
fn put_the_easiest_tie_first(models: &mut [Ranked]) {
    let is_advisable =
        |ranked: &Ranked| ranked.has_download && ranked.trial.group == Group::RunsWell;
    let Some(best) = models.iter().position(is_advisable) else { return };
    let is_easy_tie = |other: &Ranked| {
        let Trial { config, estimate, .. } = &other.trial;
        is_advisable(other)
            && other.merit.ties_with(models[best].merit)
            && estimate.memory.fit != Fit::RaiseLimit
            && config.format.layer_bits.0 >= 4.0
    };
    if let Some(easy) = models.iter().position(is_easy_tie) {
        models[best..=easy].rotate_right(1);
    }
}

/// A model passes a filter only if its trait is known.
fn passes(model: &Model, Choosing { wanted_use, licence, since, .. }: &Choosing) -> bool {
    let has = |test: &dyn Fn(&Traits) -> bool| Traits::of(model).is_some_and(test);
    wanted_use.is_none_or(|wanted| Traits::has_use(model, wanted))
        && (*licence == Licence::Any || has(&Traits::is_permissive))
        && since.is_none_or(|year| has(&|it| it.released.is_some_and(|month| month.year >= year)))
}

#[cfg(test)]
mod tests;

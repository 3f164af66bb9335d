//! Every model on one machine, and the one to start with.

use super::merit::{MOST_NEWCOMERS, newcomers_beside};
use super::{Assessment, Group, Machine, Merit, Space, sort_by_partial_key};
use crate::catalog::{Advice, Model, Traits, Use};
use crate::estimate::Fit;
use itertools::Itertools;
use std::sync::Arc;

/// The faster choice takes at most this share of the pick's time.
const FASTER: f64 = 0.75;
/// It also writes this many times as fast, so that it does not win by thinking less alone.
const VISIBLY_FASTER: f64 = 1.1;
/// A model that is this many times smaller is no alternative, however fast.
const FAR_SMALLER: f64 = 12.0;
/// Misses of the rule that are within this many times of each other count as alike.
const ABOUT_AS_NEAR: f64 = 1.67;
/// A later version that takes at most this many times as long counts as no slower.
const NO_SLOWER: f64 = 1.25;
/// A slow model is still usable if it misses the rule by at most this many times.
const STILL_USABLE: f64 = 3.0;

/// A model passes a filter only if its trait is known.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Filters {
    pub made_for: Option<Use>,
    pub licence: Licence,
    /// The earliest year of release.
    pub since: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Licence {
    #[default]
    Any,
    /// Apache 2.0 or MIT.
    Permissive,
}

impl Filters {
    pub fn admits(self, model: &Model) -> bool {
        let has = |test: &dyn Fn(&Traits) -> bool| Traits::of(model).is_some_and(test);
        // The best models for code are general ones.
        let is_for = |wanted| {
            Traits::has_use(model, wanted)
                || (matches!(wanted, Use::Code | Use::Tools) && Traits::calls_tools(model))
        };
        self.made_for.is_none_or(is_for)
            && (self.licence == Licence::Any || has(&Traits::is_permissive))
            && self
                .since
                .is_none_or(|year| has(&|it| it.released.is_some_and(|month| month.year >= year)))
    }
}

/// A model in its best format.
pub struct Ranked {
    pub way: Assessment,
    pub group: Group,
    pub merit: Merit,
    /// Whether it has a download that its engine loads, and leaves the computer usable. Others are only listed,
    /// as are ternary models, whose speed no run backs.
    pub is_sound: bool,
    /// The latest later version that runs at least as well here, and is rated no worse.
    pub superseded_by: Option<Arc<Model>>,
}

pub struct Ranking {
    pub space: Space,
    pub machine: Machine,
    /// By group, and then by merit, but with the pick ahead of its ties. Slow ones that are still
    /// usable come before the other slow ones, and those that need more memory go by how much.
    pub models: Vec<Ranked>,
}

impl Ranking {
    pub fn of<'a>(
        space: Space,
        machine: Machine,
        models: impl IntoIterator<Item = &'a Arc<Model>>,
    ) -> Self {
        let rank = |model| {
            let way = space.best(&machine, model)?;
            Some(Ranked {
                group: way.group(),
                merit: Merit::of(model),
                is_sound: way.has_download()
                    && way.deployment().is_supported()
                    && model.shape.ternary_file().is_none()
                    && !way.crowds_the_computer(),
                superseded_by: None,
                way,
            })
        };
        let mut models: Vec<Ranked> = models.into_iter().filter_map(rank).collect();
        sort_by_partial_key(&mut models, |Ranked { way, group, merit, .. }| {
            let is_too_slow = *group == Group::RunsSlowly && way.slowness() > STILL_USABLE;
            let lacking = if *group == Group::NeedsMemory { way.fit().shortfall().0 } else { 0.0 };
            (*group, is_too_slow, lacking, std::cmp::Reverse(*merit))
        });
        for index in 0..models.len() {
            models[index].superseded_by = successor_among(&models, &models[index]);
        }
        put_the_easiest_tie_first(&mut models);
        Self { space, machine, models }
    }

    pub fn in_group(&self, group: Group) -> impl Iterator<Item = &Ranked> + Clone {
        self.models.iter().filter(move |ranked| ranked.group == group)
    }

    /// Those of a group that a person can be sent to.
    pub fn advisable(&self, group: Group) -> impl Iterator<Item = &Ranked> + Clone {
        self.in_group(group).filter(|ranked| ranked.is_sound && ranked.superseded_by.is_none())
    }

    pub fn find(&self, model: &Model) -> Option<&Ranked> {
        self.models.iter().find(|ranked| ranked.way.model().id == model.id)
    }

    pub fn pick(&self) -> Option<&Ranked> {
        self.advisable(Group::RunsWell).next()
    }

    /// The best model that finishes clearly sooner than the pick, and writes faster too.
    pub fn faster(&self) -> Option<&Ranked> {
        let (pick, rate) =
            (&self.pick()?.way, |way: &Assessment| way.timing().map(|it| it.writing_rate()));
        let least = rate(pick).map(|rate| rate * VISIBLY_FASTER);
        self.advisable(Group::RunsWell)
            .filter(|it| {
                it.way.model().shape.total_parameters() * FAR_SMALLER
                    >= pick.model().shape.total_parameters()
            })
            .find(|Ranked { way, .. }| rate(way) > least && way.time() <= pick.time() * FASTER)
    }

    /// The best model that is clearly above the pick, and is slow but still usable.
    pub fn stronger(&self) -> Option<&Ranked> {
        let pick = self.pick()?;
        self.advisable(Group::RunsSlowly)
            .find(|it| it.merit.is_clearly_above(pick.merit) && it.way.slowness() <= STILL_USABLE)
    }

    /// The strong models that are too new for a rating, and run well too.
    pub fn newcomers(&self) -> Vec<&Ranked> {
        let models = self.pick().map(|pick| newcomers_beside(pick.way.model())).unwrap_or_default();
        let here = models.into_iter().filter_map(|model| self.find(model));
        let here =
            here.filter(|it| it.group == Group::RunsWell && it.way.deployment().is_supported());
        here.sorted_by_key(|it| !it.way.has_download()).take(MOST_NEWCOMERS).collect()
    }

    /// Where there is no pick: the best of those that miss the rule by about as little as any, or
    /// else the one that lacks the least memory.
    pub fn nearest(&self) -> Option<&Ranked> {
        let mut slow = self.advisable(Group::RunsSlowly);
        let least = slow.clone().map(|it| it.way.slowness()).fold(f64::INFINITY, f64::min);
        slow.find(|it| it.way.slowness() <= least * ABOUT_AS_NEAR)
            .or_else(|| self.advisable(Group::NeedsMemory).next())
    }
}

fn successor_among(models: &[Ranked], earlier: &Ranked) -> Option<Arc<Model>> {
    let will_do = |later: &&Ranked| {
        let is_no_slower = later.group == Group::RunsWell
            || later.way.slowness() <= earlier.way.slowness() * NO_SLOWER;
        let is_no_worse = later.merit >= earlier.merit || later.merit.ties_with(earlier.merit);
        earlier.way.runs()
            && later.group <= earlier.group
            && later.is_sound
            && is_no_slower
            && is_no_worse
            && (later.is_easy() || !earlier.is_easy())
    };
    let later = Traits::successors(earlier.way.model())
        .filter_map(|id| models.iter().find(|it| it.way.model().id == id));
    later.filter(will_do).last().map(|later| later.way.model().clone())
}

impl Ranked {
    /// Whether it needs neither a 3-bit file nor a raised GPU limit.
    fn is_easy(&self) -> bool {
        self.way.fit() != Fit::RaiseLimit && self.way.format().advice != Some(Advice::Narrow)
    }
}

/// A tie goes to a model that is easy to run, best of all without offload, and to the later version.
fn put_the_easiest_tie_first(models: &mut [Ranked]) {
    let is_advisable = |ranked: &Ranked| ranked.is_sound && ranked.group == Group::RunsWell;
    let Some(best) = models.iter().position(is_advisable) else { return };
    let is_current = |other: &Ranked| is_advisable(other) && other.superseded_by.is_none();
    let is_easy_tie = |other: &Ranked| {
        is_current(other) && other.merit.ties_with(models[best].merit) && other.is_easy()
    };
    let on_the_chip = models.iter().position(|it| is_easy_tie(it) && !it.way.is_offloaded());
    let easy = on_the_chip.or(models.iter().position(is_easy_tie));
    if let Some(easy) = easy.or(models.iter().position(is_current)) {
        models[..=easy].rotate_right(1);
    }
}

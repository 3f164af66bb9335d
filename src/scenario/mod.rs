//! Everything that the user chose, as one value, and its link.

mod change;
mod choosing;
mod entries;
mod job;
pub mod link;
mod notation;
mod own;
mod pins;
mod plan;
mod priced;
pub mod saved;
mod stored;
mod view;

pub use change::{Change, Setting};
pub use choosing::{Choosing, Licence, MAX_PINS, OpenRow, Pin};
pub use job::Job;
pub use notation::{Typed, ValueError};
pub use own::{OwnItems, OwnRun};
pub use plan::{Conversation, Cost, Costs, Needs, Order, Overrides, Question, Reread};
pub use priced::Item;
pub use view::{Anchor, View};

use crate::catalog::{Chip, DEFAULT_CHIPS, DEFAULT_MODEL, Format, Model, RunError, Setup};
use crate::estimate::{EngineConfig, Estimator, OwnRatio, Request};
use crate::import::bench::MAX_RUNS;

/// The most set-ups in one comparison.
pub const MAX_SETUPS: usize = 24;

/// Why a change was refused.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ScenarioError {
    #[error("At most {MAX_SETUPS} machines can be compared. Remove one.")]
    TooManySetups,
    #[error("That machine is in the list already.")]
    RepeatedSetup,
    #[error("At most {MAX_RUNS} of your runs can be in force at once.")]
    TooManyRuns,
    #[error("That would make the link longer than 16 KB. Remove something first.")]
    LinkTooLong,
    #[error("Your runs that name it could then not be used: {0}.")]
    BrokenRuns(#[from] RunError),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    pub view: View,
    pub config: EngineConfig,
    pub request: Request,
    pub setups: Vec<Setup>,
    /// The entry whose detail is open.
    pub open: Option<Setup>,
    pub choosing: Choosing,
    pub question: Question,
    pub conversation: Conversation,
    pub needs: Needs,
    pub costs: Costs,
    /// The machine that the buyer asks about, whose row is open.
    pub why: Option<Setup>,
    /// The user's own models and chips that can be chosen, and the runs that are in force.
    pub own: OwnItems,
}

impl Default for Scenario {
    fn default() -> Self {
        let model = Model::find(DEFAULT_MODEL, &[]).unwrap_or_else(|| Model::all()[0].clone());
        let chips = DEFAULT_CHIPS.iter().filter_map(|id| Chip::find(id, &[]));
        Self {
            view: View::Try,
            config: EngineConfig::plain(model, Format::usual(4)),
            request: Request::single(4096, 512),
            setups: chips.map(Setup::single).collect(),
            open: None,
            choosing: Choosing::default(),
            question: Question::Conversation,
            conversation: Conversation::DEFAULT,
            needs: Needs::DEFAULT,
            costs: Costs::default(),
            why: None,
            own: OwnItems::default(),
        }
    }
}

impl Scenario {
    /// The user's runs, as they correct an estimate.
    pub fn own_ratios(&self) -> Vec<OwnRatio> {
        self.own.runs.iter().filter_map(|own| own.ratio.clone()).collect()
    }

    /// An estimator for each entry, in order.
    pub fn estimators(&self) -> Vec<Estimator<'_>> {
        self.estimators_for(self.request)
    }

    /// The same, with the splits chosen for another request than the scenario's.
    pub fn estimators_for(&self, request: Request) -> Vec<Estimator<'_>> {
        let own = self.own_ratios();
        self.setups.iter().map(|setup| Estimator::new(&self.config, setup, request, &own)).collect()
    }

    pub fn estimator<'a>(&'a self, setup: &'a Setup) -> Estimator<'a> {
        Estimator::new(&self.config, setup, self.request, &self.own_ratios())
    }

    /// Adds an entry to the comparison, unless it is there.
    pub fn compare(&mut self, setup: Setup) -> Result<(), ScenarioError> {
        if !self.setups.contains(&setup) {
            if self.setups.len() == MAX_SETUPS {
                return Err(ScenarioError::TooManySetups);
            }
            self.setups.push(setup);
        }
        Ok(())
    }

    /// Adds an entry: in another size, or linked, if it is there already.
    pub fn compare_another(&mut self, usual: Setup) -> Result<(), ScenarioError> {
        let sizes = usual.chip.memory_options.iter().rev().filter(|_| !usual.is_mixed());
        let resized = sizes.map(|&memory_gib| Setup { memory_gib, ..usual.clone() });
        let counts = (1..=12).map(|power| 1 << power).filter(|_| !usual.is_mixed());
        let linked = counts.map(|count| Setup { count, ..usual.clone() });
        let mut choices = [usual.clone()].into_iter().chain(resized).chain(linked);
        self.compare(choices.find(|setup| !self.setups.contains(setup)).unwrap_or(usual.clone()))
    }

    /// Puts `new` in the place of `old`, or takes `old` out.
    pub fn replace(&mut self, old: &Setup, new: Option<Setup>) {
        let place = self.setups.iter().position(|setup| setup == old);
        self.setups.retain(|setup| setup != old);
        if let Some(new) = new.clone().filter(|new| !self.setups.contains(new)) {
            self.setups.insert(place.unwrap_or(self.setups.len()), new);
        }
        if self.open.as_ref() == Some(old) {
            self.open = new;
        }
    }
}

#[cfg(test)]
mod tests;

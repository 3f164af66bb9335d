//! Everything that the user chose, as one value, and its link. Each view has inputs of its own, and
//! nothing here estimates.

mod buy;
mod change;
mod compare;
mod entries;
pub mod link;
mod machine;
mod notation;
mod own;
mod pins;
mod priced;
mod reading;
pub mod saved;
mod stored;
mod view;

pub use buy::Buy;
pub use change::{Change, Setting};
pub use compare::{Compare, MAX_SETUPS, Question};
pub use machine::{MAX_PINS, MyMachine, OpenRow, Pin};
pub use notation::{Typed, ValueError};
pub use own::{OwnItems, OwnRun};
pub use reading::{FigurePlaces, RunFilter};
pub use view::{Anchor, View};

use crate::catalog::{DEFAULT_MODEL, Format, Model, RunError};
use crate::estimate::{EngineConfig, OwnRatio};
use crate::import::bench::MAX_RUNS;
use crate::workload::{Work, Workload};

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
    pub compare: Compare,
    /// My machine and What to buy share it.
    pub workload: Workload,
    pub machine: MyMachine,
    pub buy: Buy,
    pub guide: FigurePlaces,
    pub accuracy: RunFilter,
    /// The user's own models and chips that can be chosen, and the runs that are in force.
    pub own: OwnItems,
}

impl Default for Scenario {
    fn default() -> Self {
        let model = Model::find(DEFAULT_MODEL, &[]).unwrap_or_else(|| Model::all()[0].clone());
        let config = EngineConfig::plain(model, Format::usual(4));
        Self {
            view: View::Try,
            compare: Compare::new(config.clone()),
            workload: Workload::of(Work::Chat),
            machine: MyMachine::new(config.clone()),
            buy: Buy::new(config),
            guide: FigurePlaces::default(),
            accuracy: RunFilter::default(),
            own: OwnItems::default(),
        }
    }
}

impl Scenario {
    /// The user's runs, as they correct an estimate.
    pub fn own_ratios(&self) -> Vec<OwnRatio> {
        self.own.runs.iter().filter_map(|own| own.ratio.clone()).collect()
    }
}

#[cfg(test)]
mod tests;

//! What the user tells Try it.

use super::ScenarioError;
use crate::catalog::{Chip, Setup};
use crate::estimate::{EngineConfig, Request};
use crate::workload::{Conversation, Work, Workload};

/// What a link means where it names no chips, which never changes.
const DEFAULT_CHIPS: [&str; 7] = [
    "m4-pro-20c",
    "m3-ultra-80c",
    "m5-ultra-80c",
    "ryzen-ai-max-395",
    "dgx-spark",
    "rtx-5090",
    "h100-sxm",
];

/// The most set-ups in one comparison.
pub const MAX_SETUPS: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub struct Compare {
    pub config: EngineConfig,
    pub request: Request,
    pub setups: Vec<Setup>,
    /// The entry whose detail is open.
    pub open: Option<Setup>,
    /// `None` asks about the one request.
    pub question: Option<Question>,
    pub conversation: Conversation,
    /// Whether the chart of chips has the whole catalog. `None` shows it beside a lone machine.
    pub shows_catalog: Option<bool>,
}

/// What else can be asked of the same machines.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Question {
    Conversation,
    Crossover,
}

impl Compare {
    pub(super) fn new(config: EngineConfig) -> Self {
        Self {
            config,
            request: Workload::of(Work::Request).request,
            setups: DEFAULT_CHIPS
                .iter()
                .filter_map(|id| Chip::find(id, &[]))
                .map(Setup::single)
                .collect(),
            open: None,
            question: None,
            conversation: Conversation::of(Work::Request),
            shows_catalog: None,
        }
    }

    /// Adds an entry, unless it is there.
    pub fn add(&mut self, setup: Setup) -> Result<(), ScenarioError> {
        if !self.setups.contains(&setup) {
            if self.setups.len() == MAX_SETUPS {
                return Err(ScenarioError::TooManySetups);
            }
            self.setups.push(setup);
        }
        Ok(())
    }

    /// Adds an entry: in another size, or linked, if it is there already.
    pub fn add_another(&mut self, usual: Setup) -> Result<(), ScenarioError> {
        let sizes = usual.chip.memory_options.iter().rev().filter(|_| !usual.is_mixed());
        let resized = sizes.map(|&memory_gib| Setup { memory_gib, ..usual.clone() });
        let counts = (1..=12).map(|power| 1 << power).filter(|_| !usual.is_mixed());
        let linked = counts.map(|count| Setup { count, ..usual.clone() });
        let mut choices = [usual.clone()].into_iter().chain(resized).chain(linked);
        self.add(choices.find(|setup| !self.setups.contains(setup)).unwrap_or(usual.clone()))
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

    /// In a full comparison, the last entry makes way.
    pub(super) fn show(&mut self, setup: Setup) {
        if !self.setups.contains(&setup) {
            self.setups.truncate(MAX_SETUPS - 1);
            self.setups.push(setup.clone());
        }
        self.open = Some(setup);
    }
}

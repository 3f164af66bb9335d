//! Everything that the user chose, as one value, and its link.

mod bring;
mod link;
mod own;
mod plan;
mod settings;

pub use link::Opened;
pub use own::{Item, Library, OwnRun};
pub use plan::{Conversation, Costs, Needs, Order, Question};

use crate::catalog::{Chip, Format, Model, Setup};
use crate::estimate::{Calibration, Estimator, Ratios, Replay, Request, Workload};
use std::sync::Arc;

pub const MOST_SETUPS: usize = 24;

/// The defaults of a link, which never change.
const DEFAULT_MODEL: &str = "llama-3.3-70b";
const DEFAULT_CHIPS: [&str; 7] = [
    "m4-pro-20c",
    "m3-ultra-80c",
    "m5-ultra-80c",
    "ryzen-ai-max-395",
    "dgx-spark",
    "rtx-5090",
    "h100-sxm",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    pub workload: Workload,
    pub request: Request,
    pub setups: Vec<Setup>,
    /// The entry whose detail is open.
    pub open: Option<Setup>,
    pub question: Question,
    pub conversation: Conversation,
    pub needs: Needs,
    pub costs: Costs,
    /// The user's own models and chips that can be chosen, and the runs that are in force.
    pub own: Library,
}

impl Default for Scenario {
    fn default() -> Self {
        let model = Model::find(DEFAULT_MODEL, &[]).unwrap_or_else(|| Model::all()[0].clone());
        let chips = DEFAULT_CHIPS.iter().filter_map(|id| Chip::find(id, &[]));
        Self {
            workload: Workload::plain(model, Format::four_bit()),
            request: Request::single(4096, 512),
            setups: chips.map(Setup::single).collect(),
            open: None,
            question: Question::Conversation,
            conversation: Conversation::DEFAULT,
            needs: Needs::DEFAULT,
            costs: Costs::default(),
            own: Library::default(),
        }
    }
}

impl Scenario {
    /// The user's runs, as they bear on the level.
    pub fn own_ratios(&self) -> Vec<Ratios> {
        let ratios = |own: &OwnRun| Replay::new(own.run.clone()).ratios(Calibration::shipped());
        self.own.runs.iter().filter_map(ratios).collect()
    }

    /// An estimator for each entry, in order.
    pub fn estimators(&self) -> Vec<Estimator<'_>> {
        let own = self.own_ratios();
        self.setups.iter().map(|setup| Estimator::new(&self.workload, setup, &own)).collect()
    }

    /// Adds an entry to the comparison, unless it is there.
    pub fn compare(&mut self, setup: Setup) -> Result<(), String> {
        if !self.setups.contains(&setup) {
            if self.setups.len() == MOST_SETUPS {
                return Err(format!("At most {MOST_SETUPS} chips can be compared. Remove one."));
            }
            self.setups.push(setup);
        }
        Ok(())
    }

    /// Adds a chip: in a smaller size, or linked, if it is there already.
    pub fn compare_another(&mut self, chip: Arc<Chip>) -> Result<(), String> {
        let usual = Setup::single(chip.clone());
        let sizes = chip
            .memory_options
            .iter()
            .rev()
            .map(|&memory_gib| Setup { memory_gib, ..usual.clone() });
        let linked = (1..=12).map(|power| Setup { count: 1 << power, ..usual.clone() });
        let new = [usual.clone()]
            .into_iter()
            .chain(sizes)
            .chain(linked)
            .find(|it| !self.setups.contains(it));
        self.compare(new.unwrap_or(usual))
    }

    /// The query that puts `new` in the place of `old`.
    pub fn replacing(&self, old: &Setup, new: Setup) -> String {
        let mut changed = self.clone();
        changed.replace(old, Some(new));
        format!("chips={}&chip={}", changed.get("chips"), changed.get("chip"))
    }

    /// The query that opens a set-up's detail, adding it to the comparison if need be.
    pub fn showing(&self, setup: &Setup) -> String {
        let others =
            self.setups.iter().take(MOST_SETUPS - usize::from(!self.setups.contains(setup)));
        let entries: Vec<_> = others.chain([setup]).map(Setup::entry).collect();
        format!("chips={}&chip={}", entries.join(","), setup.entry())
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

//! What the user tells My machine.

use super::link::Entrance;
use super::{Change, Scenario, View};
use crate::catalog::{Chip, Engine, Format, Model, Setup};
use crate::estimate::{EngineConfig, Offload};
use crate::search::{Filters, Machine};
use std::sync::Arc;

/// The most pairs that can be pinned.
pub const MAX_PINS: usize = 6;
/// The machine that is shown until the user names theirs.
const EXAMPLE_CHIP: &str = "rtx-3060";
/// The most of the user's own models in its list. The oldest makes way.
const MAX_OWN_MODELS: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub struct MyMachine {
    pub setup: Option<Setup>,
    /// Whether that only stands in for one that the user has not named.
    pub is_example: bool,
    /// It has the host's RAM. Its model and format are not used.
    pub config: EngineConfig,
    pub users: u32,
    pub filters: Filters,
    /// Those of the user's that are listed with the catalog's.
    pub own_models: Vec<Arc<Model>>,
    pub open: Option<OpenRow>,
    pub pins: Vec<Pin>,
}

/// The model whose row is open, and what the user has chosen in it.
#[derive(Clone, Debug, PartialEq)]
pub struct OpenRow {
    pub model: Arc<Model>,
    /// `None` leaves this, or the engine, to the ranking.
    pub format: Option<&'static Format>,
    pub engine: Option<Engine>,
}

impl OpenRow {
    pub fn of(model: &Arc<Model>) -> Self {
        Self { model: model.clone(), format: None, engine: None }
    }
}

impl From<OpenRow> for Change {
    fn from(row: OpenRow) -> Self {
        Self::Open(Some(row))
    }
}

/// A model in one format, kept for comparison.
#[derive(Clone, Debug, PartialEq)]
pub struct Pin {
    pub model: Arc<Model>,
    pub format: &'static Format,
    /// `None` leaves the choice to the format.
    pub engine: Option<Engine>,
}

impl Pin {
    /// The change that adds it to `pins`, or takes it out if it is among them.
    pub fn toggled_in(self, pins: &[Self]) -> Change {
        let others = pins.iter().filter(|other| **other != self).cloned();
        Change::Pins(others.chain((!pins.contains(&self)).then(|| self.clone())).collect())
    }
}

impl MyMachine {
    pub(super) fn new(config: EngineConfig) -> Self {
        let (setup, is_example, filters, own_models, open, pins) = Default::default();
        Self { setup, is_example, config, users: 1, filters, own_models, open, pins }
    }

    pub fn open_model(&self) -> Option<Arc<Model>> {
        self.open.as_ref().map(|row| row.model.clone())
    }

    /// `None` until a machine is named, or the example is shown.
    pub fn hardware(&self) -> Option<Machine> {
        Some(Machine::new(self.setup.clone()?, self.config.offload, self.config.os))
    }

    /// `None` for the example too.
    pub fn named(&self) -> Option<Machine> {
        self.hardware().filter(|_| !self.is_example)
    }

    /// The machine with other chips. A card's PC gets some RAM, if it has none.
    pub fn with_chips(&self, setup: Setup) -> Machine {
        let (had_card, ram) =
            (self.setup.as_ref().is_some_and(|old| old.chip.is_card()), self.config.offload);
        let ram_gib = if had_card || ram.is_on() { ram.ram_gib } else { Machine::USUAL_RAM };
        // Another card may go into the same PC, but another laptop has RAM of its own.
        let keeps_ram = |old: &Setup| {
            old.chip == setup.chip || (old.chip.is_linkable() && setup.chip.is_linkable())
        };
        let ram_gb_per_s = ram.ram_gb_per_s.filter(|_| self.setup.as_ref().is_none_or(keeps_ram));
        Machine::new(setup, Offload { ram_gib, ram_gb_per_s }, self.config.os)
    }

    pub(super) fn set(&mut self, Machine { setup, ram, os }: Machine) {
        self.config.os = os;
        (self.setup, self.config.offload, self.is_example) = (Some(setup), ram, false);
    }

    /// The changes that show the example, unless there is a machine.
    pub fn example(&self) -> Vec<Change> {
        let example = Chip::find(EXAMPLE_CHIP, &[]).filter(|_| self.setup.is_none());
        let machine = example.map(|chip| self.with_chips(Setup::single(chip)));
        machine
            .into_iter()
            .flat_map(|machine| [Change::Hardware(machine), Change::Example(true)])
            .collect()
    }

    /// Passes over a model of the catalog.
    pub fn list(&mut self, model: &Arc<Model>) {
        if model.is_own() && !self.own_models.contains(model) {
            self.own_models.insert(0, model.clone());
            self.own_models.truncate(MAX_OWN_MODELS);
        }
    }
}

impl Scenario {
    /// The same scenario, with an example in the place of a machine that is not named.
    pub fn or_example_machine(&self) -> Self {
        self.with(self.machine.example())
    }

    /// A link to a machine and its RAM alone, which is how a browser remembers them.
    pub fn machine_link(machine: Machine) -> String {
        Self::default().with([Change::View(View::Machine), Change::Hardware(machine)]).link()
    }

    /// The machine of such a link. A damaged link gives none.
    pub fn machine_in(link: &str) -> Option<Machine> {
        let opened = Self::open_in(link, Entrance::View(View::Machine)).ok()?;
        opened.scenario.machine.hardware().filter(|_| opened.notices.is_empty())
    }
}

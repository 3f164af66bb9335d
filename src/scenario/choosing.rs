//! What the user tells My machine.

use super::{Change, Scenario};
use crate::catalog::{Chip, Engine, Format, Model, Setup, Use};
use crate::units::Seconds;
use std::sync::Arc;
use strum::{Display, VariantArray};

/// The most pairs that can be pinned.
pub const MAX_PINS: usize = 6;
/// The machine that is shown until the user names theirs.
const EXAMPLE_CHIP: &str = "rtx-3060";
/// The system RAM, in GiB, that a card's PC is given until the user says otherwise.
pub(super) const USUAL_RAM: f64 = 32.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choosing {
    pub machine: Option<Setup>,
    pub wanted_use: Option<Use>,
    pub licence: Licence,
    /// The earliest year of release.
    pub since: Option<u32>,
    pub open: Option<OpenRow>,
    pub pins: Vec<Pin>,
}

impl Choosing {
    pub fn open_model(&self) -> Option<Arc<Model>> {
        self.open.as_ref().map(|row| row.model.clone())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Licence {
    #[default]
    Any,
    /// Apache 2.0 or MIT.
    Permissive,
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

impl Scenario {
    /// The changes that make `machine` the user's. A card's PC gets some RAM, if it has none.
    pub fn choose_machine(&self, machine: Setup) -> Vec<Change> {
        let had_card = self.choosing.machine.as_ref().is_some_and(|old| old.chip.is_card());
        let lacks_ram = machine.chip.is_card() && !had_card && !self.config.offload.is_on();
        let ram = lacks_ram.then_some(Change::Offload(USUAL_RAM));
        [Change::Machine(Some(machine))].into_iter().chain(ram).collect()
    }

    /// A link to the user's machine and its RAM alone, which is how a browser remembers them.
    pub fn machine_link(&self) -> Option<String> {
        self.choosing.machine.as_ref().map(|_| Self::default().with(self.machine_changes()).link())
    }

    /// The changes that set the machine of such a link. A damaged link gives none.
    pub fn machine_in(link: &str) -> Vec<Change> {
        let opened = Self::open(link).ok().filter(|opened| opened.notices.is_empty());
        opened.map(|opened| opened.scenario.machine_changes()).unwrap_or_default()
    }

    fn machine_changes(&self) -> Vec<Change> {
        let (machine, ram) = (self.choosing.machine.clone(), self.config.offload);
        match &machine {
            Some(setup) if setup.chip.is_card() => vec![
                Change::Machine(machine),
                Change::Offload(ram.ram_gib),
                Change::RamSpeed(ram.ram_gb_per_s),
            ],
            _ => vec![Change::Machine(machine)],
        }
    }

    /// The same scenario, with an example in the place of a machine that is not named.
    pub fn or_example_machine(&self) -> Self {
        let example = Chip::find(EXAMPLE_CHIP, &[]).filter(|_| self.choosing.machine.is_none());
        self.with(example.into_iter().flat_map(|chip| self.choose_machine(Setup::single(chip))))
    }

    /// The user's longest wait for a first word, or else one that suits the job.
    pub fn wait_for_the_job(&self) -> Seconds {
        let usual = match self.request.fresh() {
            ..=12_288.0 => 30.0,
            ..=40_960.0 => 90.0,
            ..=65_536.0 => 180.0,
            ..=131_072.0 => 360.0,
            _ => 900.0,
        };
        self.needs.wait.unwrap_or(Seconds(usual))
    }
}

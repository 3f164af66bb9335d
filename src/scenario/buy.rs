//! What the user tells What to buy, beside the work.

use super::{Change, Scenario, View};
use crate::catalog::{Chip, Model, Setup};
use crate::estimate::{EngineConfig, Offload};
use crate::search::{Asked, Costs, Machine, Needs};
use crate::units::Seconds;
use crate::workload::{Demand, Usage};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct Buy {
    /// Its model may be [any](Model::any). With `have`, its RAM is that machine's.
    pub config: EngineConfig,
    pub people: u32,
    /// `None` leaves it to the work.
    pub usage: Option<Usage>,
    /// One person's requests a day, in the place of the usage's.
    pub requests: Option<f64>,
    /// Between the end of one person's request and their next. It comes before those two.
    pub pause: Option<Seconds>,
    pub have: Option<Setup>,
    pub needs: Needs,
    pub costs: Costs,
    /// The machine that the buyer asks about, whose row is open.
    pub why: Option<Asked>,
}

impl Buy {
    pub(super) fn new(config: EngineConfig) -> Self {
        let (usage, requests, pause, have, costs, why) = Default::default();
        let config = EngineConfig { model: Model::any(), ..config };
        Self { config, people: 1, needs: Needs::DEFAULT, usage, requests, pause, have, costs, why }
    }

    /// The machine that they own, with the usual RAM unless they name theirs.
    pub fn machine(&self) -> Option<Machine> {
        let ram = self.config.offload;
        let ram_gib = if ram.is_on() { ram.ram_gib } else { Machine::USUAL_RAM };
        Some(Machine::new(self.have.clone()?, Offload { ram_gib, ..ram }, self.config.os))
    }

    /// The chips that it has a price or a power for, owns, or asks about.
    pub fn named_chips(&self) -> impl Iterator<Item = &Arc<Chip>> {
        let priced = self.costs.prices.0.iter().chain(&self.costs.watts.0).map(|(setup, _)| setup);
        let setups = priced.chain(&self.have).chain(self.why.iter().map(|asked| &asked.setup));
        setups.flat_map(Setup::groups).map(|group| &group.chip)
    }
}

impl Machine {
    /// The changes that open What to buy for its owner.
    pub fn as_owned(&self) -> Vec<Change> {
        vec![
            Change::View(View::Buy),
            Change::Have(Some(self.setup.clone())),
            Change::Offload(self.ram.ram_gib),
            Change::RamSpeed(self.ram.ram_gb_per_s),
            Change::Os(self.os),
        ]
    }
}

impl Scenario {
    /// The changes that turn to a view. What to buy takes the machine from My machine, if it has none.
    pub fn visit(&self, view: View) -> Vec<Change> {
        let brings_it = (self.view, view) == (View::Machine, View::Buy) && self.buy.have.is_none();
        let own = self.machine.named().filter(|_| brings_it);
        own.map_or(vec![Change::View(view)], |own| own.as_owned())
    }

    /// Several people with one and the same request are a test of load, and have no pause.
    pub fn usage(&self) -> Usage {
        let is_a_test = self.workload.is_one_request() && self.buy.people > 1;
        self.buy.usage.unwrap_or(if is_a_test { Usage::Constant } else { Usage::Typical })
    }

    pub fn has_typed_demand(&self) -> bool {
        self.buy.pause.is_some() || self.buy.requests.is_some()
    }

    pub fn demand(&self) -> Demand {
        let typed = self.buy.pause.map(Demand::Steady).or(self.buy.requests.map(Demand::Daily));
        typed.unwrap_or_else(|| Demand::of(self.usage(), self.workload.conversation.work))
    }
}

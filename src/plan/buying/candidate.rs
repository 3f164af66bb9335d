//! One machine, run in one way, and held against the buyer's needs.

use super::{Bill, Load};
use crate::catalog::{Engine, Math, Setup, Split};
use crate::command::Command;
use crate::estimate::{EngineConfig, Estimator, Fit, Memory, Request, Speed};
use crate::plan::conversation::Turns;
use crate::scenario::{Change, Needs, Order, Scenario, Setting, View};
use crate::units::Seconds;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Need {
    Wait,
    Speed,
    Budget,
    Memory,
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub setup: Setup,
    /// It names its engine and split. Its RAM is off unless the model spills into it.
    pub config: EngineConfig,
    pub engine: Engine,
    /// `None` for one chip.
    pub split: Option<Split>,
    pub math: Math,
    pub load: Load,
    /// At the peak of the load.
    pub speed: Speed,
    pub memory: Memory,
    /// What machines are compared by: the conversation where the order is `fastest`, and else one
    /// request.
    pub time: Seconds,
    pub bill: Bill,
    pub needs: Needs,
}

impl Candidate {
    /// How much of an allowance it uses. More than 1 is a miss.
    pub fn strain(&self, need: Need) -> f64 {
        let (needs, timing) = (self.needs, self.speed.timing);
        match need {
            Need::Wait => timing.ttft() / needs.longest_wait(),
            Need::Speed => needs.speed / timing.writing_rate(),
            Need::Budget => needs.budget.map_or(0.0, |budget| self.bill.known_part() / budget),
            Need::Memory => (self.memory.needed() / self.memory.raised).min(1.0),
        }
    }

    pub fn misses(&self, need: Need) -> bool {
        self.strain(need) > 1.0
    }

    /// The need with the least room to spare.
    pub fn tightest(&self) -> Need {
        let tighter = |a, b| if self.strain(b) > self.strain(a) { b } else { a };
        [Need::Speed, Need::Budget, Need::Memory].into_iter().fold(Need::Wait, tighter)
    }

    /// How many times over it misses the wait or the speed. It is 1 where it meets both.
    pub fn slowness(&self) -> f64 {
        self.strain(Need::Wait).max(self.strain(Need::Speed)).max(1.0)
    }

    pub fn is_fast_enough(&self) -> bool {
        self.slowness() == 1.0
    }

    /// Whether nothing that is known of it misses a need. Its price may be unknown.
    pub fn qualifies(&self) -> bool {
        self.is_fast_enough() && !self.misses(Need::Budget)
    }

    /// Whether its estimate meets a need, but the slow end of its range does not.
    pub fn only_just_meets(&self, need: Need) -> bool {
        let is_at_risk = match need {
            Need::Wait => self.speed.ttft().high > self.needs.longest_wait(),
            Need::Speed => self.speed.writing_rate().low < self.needs.speed,
            Need::Budget | Need::Memory => false,
        };
        is_at_risk && !self.misses(need)
    }

    pub fn is_borderline(&self) -> bool {
        self.only_just_meets(Need::Wait) || self.only_just_meets(Need::Speed)
    }

    pub fn is_untested(&self) -> bool {
        !self.speed.untested.is_empty()
    }

    /// Measured runs back it, its whole range meets the needs, and we can say how to start it.
    pub fn is_safe(&self) -> bool {
        !self.is_untested() && !self.is_borderline() && self.engine.has_command()
    }

    pub fn is_offloaded(&self) -> bool {
        matches!(self.memory.fit, Fit::Offload { .. })
    }

    /// The whole machine's current price.
    pub fn price(&self) -> Option<f64> {
        self.bill.total()
    }

    /// Lower is better, in the order that the buyer asked for. Machines without a current price
    /// are ranked only among themselves.
    pub fn rank(&self) -> [f64; 4] {
        let Setup { memory_gib, chip, .. } = &self.setup;
        let (chips, size) = (f64::from(self.setup.chips()), *memory_gib);
        let old_price = self.bill.chips_usd().unwrap_or(f64::INFINITY);
        match (self.price(), self.needs.order) {
            (Some(usd), Order::Cheapest) => [usd, self.time.0, 0.0, 0.0],
            (Some(usd), Order::Fastest) => [self.time.0, usd, 0.0, 0.0],
            (Some(usd), Order::Smallest) => [chips, size, chip.bandwidth.0, usd],
            (None, _) => [chips, old_price, size, chip.bandwidth.0],
        }
    }

    /// The scenario's request, with the users of the peak.
    pub fn request(&self, scenario: &Scenario) -> Request {
        Request { users: self.load.peak, ..scenario.request }
    }

    pub fn estimator(&self, scenario: &Scenario) -> Estimator<'_> {
        Estimator::new(&self.config, &self.setup, self.request(scenario), &scenario.own_ratios())
    }

    /// The tokens that each request can have, as it is started.
    pub fn context(&self, scenario: &Scenario) -> u32 {
        let job = scenario.longest_request(self.load.peak);
        self.estimator(scenario).deployment.allowance(job).context
    }

    pub fn command(&self, scenario: &Scenario) -> Option<Command> {
        Command::of(&self.estimator(scenario).deployment, scenario.longest_request(self.load.peak))
    }

    /// The scenario's whole conversation.
    pub fn turns(&self, scenario: &Scenario) -> Turns {
        scenario.conversation.on(&self.estimator(scenario), self.request(scenario))
    }

    /// The changes that open it in Try it with the same figures. They name the engine and the split
    /// only where `auto` would take others.
    pub fn open_in_try_it(&self, scenario: &Scenario) -> Vec<Change> {
        let mut changes = vec![
            Change::Show(self.setup.clone()),
            Change::Precision(self.config.format),
            Change::MicroBatch(self.config.micro_batch),
            Change::Users(self.load.peak),
            Setting::Pause.reset(),
            Setting::Why.reset(),
            Change::View(View::Try),
        ];
        let ram = self.config.offload;
        changes.extend(ram.is_on().then_some(Change::Offload(ram.ram_gib)));
        let (engine, split) = (Change::Engine(Some(self.engine)), Change::Split(self.split));
        let leads_here = |named: &&[Change]| {
            let opened = scenario.with([&changes[..], named].concat());
            let (own, last) =
                (opened.own_ratios(), opened.conversation.last_request(opened.request));
            [opened.request, last].into_iter().all(|request| {
                let taken = Estimator::new(&opened.config, &self.setup, request, &own).deployment;
                (taken.engine, taken.split()) == (self.engine, self.split)
            })
        };
        let both = [engine, split];
        let fewest = [&[], &both[..1], &both[1..]].into_iter().find(leads_here).unwrap_or(&both);
        [&changes[..], fewest].concat()
    }
}

/// The first of those with the lowest key.
pub fn lowest<T, const N: usize>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> [f64; N],
) -> Option<T> {
    items.into_iter().reduce(|best, next| if key(&next) < key(&best) { next } else { best })
}

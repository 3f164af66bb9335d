//! The set-ups in the whole catalog that meet the user's needs.

use super::MAX_SUGGESTED;
use super::cost::ChipPrice;
use crate::catalog::{Chip, Engine, Setup, Split};
use crate::estimate::{Estimator, Limit, Memory, RunRatio, Speed, Workload};
use crate::scenario::{Change, Needs, Order, Scenario, View};
use std::cmp::Ordering;

const NEAREST_MISSES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Need {
    Wait,
    Speed,
    Budget,
    Memory,
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub setup: Setup,
    pub engine: Engine,
    /// `None` for one chip.
    pub split: Option<Split>,
    /// Whether the split has to be asked for, because `auto` takes the other.
    pub is_split_forced: bool,
    pub speed: Speed,
    pub memory: Memory,
    pub chip_price: Option<ChipPrice>,
    /// The price of all the chips.
    pub dollars: Option<f64>,
    pub dollars_per_million_tokens: Option<f64>,
    /// How much of each allowance it uses; above 1 is a miss.
    pub strains: [(Need, f64); 4],
}

impl Candidate {
    /// The need with the least room to spare.
    pub fn tightest(&self) -> (Need, f64) {
        self.strains.into_iter().fold(self.strains[0], |a, b| if b.1 > a.1 { b } else { a })
    }

    /// The spec-sheet number behind a need.
    pub fn limit(&self, need: Need) -> Option<Limit> {
        let timing = self.speed.timing;
        match need {
            Need::Wait => Some(timing.reading_limit()),
            Need::Speed => Some(timing.writing_limit()),
            Need::Memory => Some(Limit::Capacity),
            Need::Budget => None,
        }
    }

    /// The changes that open it in the explorer.
    pub fn changes(&self) -> Vec<Change> {
        let split = self.split.filter(|_| self.is_split_forced).map(Some).map(Change::Split);
        [Change::Show(self.setup.clone()), Change::View(View::Try)]
            .into_iter()
            .chain(split)
            .collect()
    }

    /// The strains from the worst down, so that a tie on one is settled by the next.
    fn distance(&self) -> [f64; 4] {
        let mut strains = self.strains.map(|(_, strain)| strain);
        strains.sort_unstable_by(|a, b| b.total_cmp(a));
        strains
    }

    /// Whether it can be judged against the needs: with a budget, that takes a price.
    pub fn can_be_judged(&self, needs: Needs) -> bool {
        needs.budget.is_none() || self.dollars.is_some()
    }

    pub fn qualifies(&self) -> bool {
        self.tightest().1 <= 1.0
    }
}

pub struct Search {
    /// The best set-up of each chip that has one, in the order asked for.
    pub found: Vec<Candidate>,
    /// The nearest misses, where nothing is known to qualify.
    pub misses: Vec<Candidate>,
}

pub fn search(scenario: &Scenario) -> Search {
    let (own, needs) = (scenario.own_ratios(), scenario.needs);
    let order = |a: &Candidate, b: &Candidate| compare(a, b, needs.order, needs.budget.is_some());
    let by_strain = |a: &Candidate, b: &Candidate| {
        a.distance().partial_cmp(&b.distance()).unwrap_or(Ordering::Equal)
    };
    let (mut found, mut misses) = (Vec::new(), Vec::new());
    // A saved chip takes part only while it is in the comparison, and so in the link.
    let compared = |chip: &&_| scenario.setups.iter().any(|setup| setup.chip == **chip);
    for chip in Chip::all().iter().chain(scenario.own.chips.iter().filter(compared)) {
        let (mut good, mut bad) = (Vec::new(), Vec::new());
        for &memory_gib in &chip.memory_options {
            let most = if chip.is_linkable() { MAX_SUGGESTED } else { 1 };
            let setups =
                (1..=most).map(|count| Setup { memory_gib, count, ..Setup::single(chip.clone()) });
            for candidate in setups.flat_map(|setup| assess_splits(scenario, setup, &own)) {
                if candidate.qualifies() {
                    good.push(candidate);
                    break;
                }
                bad.push(candidate);
            }
        }
        found.extend(good.into_iter().min_by(order));
        misses.extend(bad.into_iter().filter(|miss| miss.can_be_judged(needs)).min_by(by_strain));
    }
    found.sort_by(order);
    misses.sort_by(by_strain);
    let certain = found.iter().any(|candidate| candidate.can_be_judged(needs));
    misses.truncate(if certain { 0 } else { NEAREST_MISSES });
    Search { found, misses }
}

/// A set-up as the scenario would run it, and with the other split unless the user chose one.
fn assess_splits(
    scenario: &Scenario,
    setup: Setup,
    own: &[RunRatio],
) -> impl Iterator<Item = Candidate> + use<> {
    let plain = assess(scenario, setup.clone(), None, own);
    let is_open = scenario.workload.split.is_none();
    let other = plain.as_ref().and_then(|plain| plain.split).filter(|_| is_open).map(Split::other);
    let changed = other.and_then(|split| assess(scenario, setup, Some(split), own));
    plain.into_iter().chain(changed)
}

fn assess(
    scenario: &Scenario,
    setup: Setup,
    split: Option<Split>,
    own: &[RunRatio],
) -> Option<Candidate> {
    let workload =
        Workload { split: split.or(scenario.workload.split), ..scenario.workload.clone() };
    let estimator = Estimator::new(&workload, &setup, scenario.request, own);
    if split.is_some() && estimator.deployment.launch.is_last_resort {
        return None;
    }
    let (estimate, Scenario { needs, costs, .. }) =
        (estimator.estimate(scenario.request), scenario);
    let (speed, memory, dollars) = (estimate.speed?, estimate.memory, costs.dollars(&setup));
    let strains = [
        (Need::Wait, speed.timing.ttft() / needs.longest_wait()),
        (Need::Speed, needs.speed / speed.timing.writing_rate()),
        (Need::Budget, dollars.zip(needs.budget).map_or(0.0, |(price, budget)| price / budget)),
        (Need::Memory, (memory.needed() / memory.raised).min(1.0)),
    ];
    Some(Candidate {
        chip_price: costs.price(&setup),
        dollars_per_million_tokens: costs.per_million_tokens(&setup, speed.timing.served_rate()),
        engine: estimator.deployment.engine,
        split: estimator.deployment.split(),
        is_split_forced: split.is_some(),
        setup,
        speed,
        memory,
        dollars,
        strains,
    })
}

/// An unknown price sorts last wherever price matters.
fn compare(a: &Candidate, b: &Candidate, order: Order, has_budget: bool) -> Ordering {
    let key = |Candidate { dollars, setup, .. }: &Candidate| {
        let unknown = f64::from(dollars.is_none() && (has_budget || order == Order::Cheapest));
        let price = dollars.filter(|_| order == Order::Cheapest).unwrap_or(0.0);
        [unknown, price, setup.count.into(), setup.memory_gib, setup.chip.bandwidth.0]
    };
    key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal)
}

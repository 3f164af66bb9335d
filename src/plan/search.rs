//! The set-ups in the whole catalog that meet the user's needs.

use super::MOST_SUGGESTED;
use crate::catalog::{Chip, Engine, Setup, Split};
use crate::estimate::{Estimator, Limit, Memory, Ratios, Speed, Workload};
use crate::scenario::{Needs, Order, Scenario};
use std::cmp::Ordering;

const NEAREST_MISSES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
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
    /// Set where the engine's usual split would not do.
    pub split: Option<Split>,
    pub speed: Speed,
    pub memory: Memory,
    pub dollars: Option<f64>,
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

    /// The query that opens it in the explorer.
    pub fn query(&self, scenario: &Scenario) -> String {
        let split = self.split.map(|split| format!("&split={}", split.id()));
        scenario.showing(&self.setup) + &split.unwrap_or_default()
    }

    /// The strains from the worst down, so that a tie on one is settled by the next.
    fn distance(&self) -> [f64; 4] {
        let mut strains = self.strains.map(|it| it.1);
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
            let setups =
                (1..=MOST_SUGGESTED).map(|count| Setup { chip: chip.clone(), memory_gib, count });
            for candidate in setups.flat_map(|setup| ways(scenario, setup, &own)) {
                if candidate.qualifies() {
                    good.push(candidate);
                    break;
                }
                bad.push(candidate);
            }
        }
        found.extend(good.into_iter().min_by(order));
        misses.extend(bad.into_iter().filter(|it| it.can_be_judged(needs)).min_by(by_strain));
    }
    found.sort_by(order);
    misses.sort_by(by_strain);
    let certain = found.iter().any(|it| it.can_be_judged(needs));
    misses.truncate(if certain { 0 } else { NEAREST_MISSES });
    Search { found, misses }
}

/// A set-up as the scenario would run it, and with the other split unless the user chose one.
fn ways(
    scenario: &Scenario,
    setup: Setup,
    own: &[Ratios],
) -> impl Iterator<Item = Candidate> + use<> {
    let workload = &scenario.workload;
    let usual = Split::usual(Engine::choose(workload.engine, &setup.chip, workload.format));
    let is_open = setup.count > 1 && workload.split.is_none();
    let other = Split::ALL.into_iter().find(|&split| is_open && split != usual);
    let plain = assess(scenario, setup.clone(), None, own);
    let changed = other.and_then(|split| assess(scenario, setup, Some(split), own));
    plain.into_iter().chain(changed)
}

fn assess(
    scenario: &Scenario,
    setup: Setup,
    split: Option<Split>,
    own: &[Ratios],
) -> Option<Candidate> {
    let workload =
        Workload { split: split.or(scenario.workload.split), ..scenario.workload.clone() };
    let estimator = Estimator::new(&workload, &setup, own);
    if !estimator.deployment.splits_evenly() {
        return None;
    }
    let (estimate, needs) = (estimator.estimate(scenario.request), scenario.needs);
    let (speed, memory, dollars) =
        (estimate.speed?, estimate.memory, scenario.costs.dollars(&setup));
    let strains = [
        (Need::Wait, speed.timing.first_token().0 / needs.wait),
        (Need::Speed, needs.speed / speed.timing.writing_rate()),
        (Need::Budget, dollars.zip(needs.budget).map_or(0.0, |(price, budget)| price / budget)),
        (Need::Memory, (memory.needed() / memory.raised).min(1.0)),
    ];
    let engine = estimator.deployment.engine;
    Some(Candidate { setup, engine, split, speed, memory, dollars, strains })
}

/// An unknown price sorts last wherever price matters.
fn compare(a: &Candidate, b: &Candidate, order: Order, has_budget: bool) -> Ordering {
    let key = |it: &Candidate| {
        let unknown = f64::from(it.dollars.is_none() && (has_budget || order == Order::Cheapest));
        let price = it.dollars.filter(|_| order == Order::Cheapest).unwrap_or(0.0);
        [unknown, price, it.setup.count.into(), it.setup.memory_gib, it.setup.chip.bandwidth.0]
    };
    key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal)
}

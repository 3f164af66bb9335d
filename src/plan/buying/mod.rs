//! What to buy: whole machines at current prices, held against the buyer's needs.

mod bill;
mod buyer;
mod candidate;
mod load;
mod machines;
mod monthly;
mod other_format;
mod shortlist;
mod ways;

pub use bill::{Bill, BillLine, HOST_WATTS, Quote, SOCKET_WATTS, chip_watts, is_fanless};
pub use buyer::Buyer;
pub use candidate::{Candidate, Need};
pub use load::Load;
pub use monthly::{ApiBill, Buying, Monthly, Payoff, Renting, usd_per_million_tokens};
pub use other_format::OtherFormat;
pub use shortlist::Role;

use crate::catalog::{ChipKind, Setup};
use crate::scenario::{Order, Scenario, Setting};
use crate::units::Seconds;
use candidate::lowest;
use itertools::Itertools;
use std::cmp::Ordering;
use std::sync::OnceLock;

const NEAREST_MISSES: usize = 3;
/// A machine is worth a word if it costs at most this many budgets, and takes at most this share of
/// the best time within the budget.
const JUST_OVER: f64 = 1.2;
const CLEARLY_FASTER: f64 = 0.9;

/// The machines that cannot win are worked out only when they are first asked for.
pub struct Search {
    pub buyer: Buyer,
    /// Every machine with a current price that is fast enough, each run in its best way.
    pub able: Vec<Candidate>,
    /// The best of each chip among those that are within the budget, by [`Candidate::rank`].
    pub found: Vec<Candidate>,
    unpriced: OnceLock<Vec<Candidate>>,
    too_slow: OnceLock<Vec<Candidate>>,
    within_budget: OnceLock<Option<Candidate>>,
}

impl Search {
    /// The scenario without what a search ignores, so that opening a row searches nothing again.
    pub fn inputs(scenario: &Scenario) -> Scenario {
        scenario.with([Setting::Why, Setting::View].map(Setting::reset))
    }

    pub fn of(scenario: &Scenario) -> Self {
        let buyer = Buyer::of(scenario);
        let assessed = buyer.priced().filter_map(|setup| buyer.assess_if_fast_enough(&setup));
        let able: Vec<_> = assessed.filter(|candidate| candidate.price().is_some()).collect();
        let mut found = best_of_each_chip(&able);
        if scenario.needs.order == Order::Fastest {
            for candidate in &mut found {
                let total = candidate.turns(scenario).total();
                candidate.time = total.map_or(candidate.time, |total| total.value);
            }
        }
        sort_by_rank(&mut found);
        let (unpriced, too_slow, within_budget) = Default::default();
        Self { buyer, able, found, unpriced, too_slow, within_budget }
    }

    pub fn scenario(&self) -> &Scenario {
        &self.buyer.scenario
    }

    /// The machine to buy.
    pub fn pick(&self) -> Option<&Candidate> {
        self.found.first()
    }

    pub fn is_the_pick(&self, setup: &Setup) -> bool {
        self.pick().is_some_and(|pick| pick.setup == *setup)
    }

    /// The cheapest machine that costs a little more than the budget, and is clearly faster than any
    /// within it; and the best time within it.
    pub fn just_over_budget(&self) -> Option<(&Candidate, Seconds)> {
        let (budget, time) = (self.scenario().needs.budget?, |it: &Candidate| it.time);
        let within =
            self.able.iter().chain(&self.found).filter(|it| it.bill.known_part() <= budget);
        let fastest = within.map(time).reduce(Seconds::min)?;
        let is_worth_it = |it: &&Candidate| {
            it.bill.known_part() <= budget * JUST_OVER
                && time(it) < fastest * CLEARLY_FASTER
                && !it.is_untested()
        };
        self.able
            .iter()
            .filter(is_worth_it)
            .min_by(|a, b| a.bill.known_part().total_cmp(&b.bill.known_part()))
            .map(|machine| (machine, fastest))
    }

    /// Of those that are fast enough, whatever the budget.
    fn cheapest(&self) -> Option<&Candidate> {
        lowest(&self.able, |candidate| [candidate.bill.known_part()])
    }

    /// Any machine, whether or not it was tried. `None` if the job does not start on it.
    pub fn assessed(&self, setup: &Setup) -> Option<Candidate> {
        let known = self.found.iter().chain(&self.able).find(|it| it.setup == *setup);
        known.cloned().or_else(|| self.buyer.assess(setup))
    }

    /// For each chip that is not among `found`, the least of it that qualifies without a current price.
    pub fn unpriced(&self) -> &[Candidate] {
        self.unpriced.get_or_init(|| {
            let chips = self
                .buyer
                .chips()
                .filter(|&chip| self.found.iter().all(|found| found.setup.chip != *chip));
            let least = |ladder: Vec<Setup>| {
                ladder.into_iter().find_map(|setup| {
                    let is_known = self.able.iter().any(|able| able.setup == setup);
                    (!is_known).then(|| self.buyer.assess_if_fast_enough(&setup)).flatten()
                })
            };
            let ladders = chips.flat_map(|chip| self.buyer.ladders(chip));
            let able: Vec<_> = ladders.filter_map(least).collect();
            let mut unpriced = best_of_each_chip(&able);
            // With a budget, a server of wholly unknown price is no answer to what a priced machine can do.
            let is_beside_the_point = |it: &Candidate| {
                let is_unknown =
                    it.setup.chip.kind == ChipKind::Datacenter && it.bill.chips_usd().is_none();
                is_unknown && it.needs.budget.is_some() && !self.able.is_empty()
            };
            unpriced.retain(|it| !is_beside_the_point(it));
            sort_by_rank(&mut unpriced);
            unpriced
        })
    }

    /// The machines with a current price that start, but are too slow. Where nothing at all is fast
    /// enough, the largest of each other chip is among them.
    fn too_slow(&self) -> &[Candidate] {
        self.too_slow.get_or_init(|| {
            let mut setups: Vec<_> = self.buyer.priced().collect();
            if self.able.is_empty() && self.unpriced().is_empty() {
                let largest =
                    self.buyer.chips().filter_map(|chip| self.buyer.ladders(chip).last()?.pop());
                setups
                    .extend(largest.filter(|setup| self.buyer.plain_bill(setup).total().is_none()));
            }
            setups.retain(|setup| self.able.iter().all(|able| able.setup != *setup));
            let assessed = setups.iter().filter_map(|setup| self.buyer.assess(setup));
            assessed.filter(|candidate| !candidate.is_fast_enough()).collect()
        })
    }

    /// The machines that miss by the least, of different chips. Those with a current price come first.
    pub fn nearest_misses(&self) -> Vec<&Candidate> {
        let distance = |miss: &Candidate| {
            let (slowness, cost) = (miss.slowness(), miss.strain(Need::Budget));
            (miss.price().is_none(), slowness.max(cost), slowness.min(cost))
        };
        let misses = self.able.iter().filter(|it| !it.qualifies()).chain(self.too_slow());
        let misses = misses
            .sorted_by(|a, b| distance(a).partial_cmp(&distance(b)).unwrap_or(Ordering::Equal));
        misses.unique_by(|miss| &miss.setup.chip.id).take(NEAREST_MISSES).collect()
    }
}

/// Of those that qualify. The machines of one chip are next to each other.
fn best_of_each_chip(candidates: &[Candidate]) -> Vec<Candidate> {
    let chips = candidates.chunk_by(|a, b| a.setup.chip.id == b.setup.chip.id);
    let best = |of_chip: &[Candidate]| {
        lowest(of_chip.iter().filter(|it| it.qualifies()), |it| it.rank()).cloned()
    };
    chips.filter_map(best).collect()
}

fn sort_by_rank(candidates: &mut [Candidate]) {
    candidates.sort_by(|a, b| a.rank().partial_cmp(&b.rank()).unwrap_or(Ordering::Equal));
}

#[cfg(test)]
mod tests;

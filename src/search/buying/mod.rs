//! What to buy: whole machines at current prices, held against the buyer's needs.

mod bill;
mod buyer;
mod machines;
mod monthly;
mod needs;
mod offer;
mod other_format;
mod shortlist;

pub use bill::{Bill, BillLine, HOST_WATTS, Quote, SOCKET_WATTS, chip_watts};
pub use buyer::Buyer;
pub use monthly::{ApiBill, Buying, Monthly, Payoff, Renting};
pub use needs::{Cost, Costs, Item, Needs, Order, Overrides};
pub use offer::Offer;
pub use other_format::OtherFormat;
pub use shortlist::Role;

use super::{Need, lowest, sort_by_partial_key};
use crate::catalog::{ChipKind, Setup};
use crate::units::Seconds;
use itertools::Itertools;
use std::cmp::Ordering;
use std::sync::OnceLock;

const NEAREST_MISSES: usize = 3;
/// A machine is worth a word if it costs at most this many budgets, and takes at most this share of
/// the best time within the budget.
const JUST_OVER: f64 = 1.2;
const CLEARLY_FASTER: f64 = 0.9;

/// The machines that cannot win are worked out only when they are first asked for.
pub struct BuySearch {
    pub buyer: Buyer,
    /// Every machine with a current price that is fast enough, each run in its best way.
    pub fast_enough: Vec<Offer>,
    /// The best of each chip among those that are within the budget, by [`Offer::rank`].
    pub qualified: Vec<Offer>,
    unpriced: OnceLock<Vec<Offer>>,
    too_slow: OnceLock<Vec<Offer>>,
    within_budget: OnceLock<Option<Offer>>,
}

impl BuySearch {
    pub fn of(buyer: Buyer) -> Self {
        let assessed = buyer.priced().filter_map(|setup| buyer.assess_if_fast_enough(&setup));
        let fast_enough: Vec<_> = assessed.filter(|offer| offer.price().is_some()).collect();
        let (unpriced, too_slow, within_budget) = Default::default();
        Self {
            qualified: best_of_each_chip(&fast_enough),
            buyer,
            fast_enough,
            unpriced,
            too_slow,
            within_budget,
        }
    }

    /// The machine to buy.
    pub fn pick(&self) -> Option<&Offer> {
        self.qualified.first()
    }

    pub fn is_the_pick(&self, setup: &Setup) -> bool {
        self.pick().is_some_and(|pick| pick.setup() == setup)
    }

    /// The cheapest machine that costs a little more than the budget, and is clearly faster than any
    /// within it; and the best time within it.
    pub fn just_over_budget(&self) -> Option<(&Offer, Seconds)> {
        let (budget, time) = (self.buyer.needs.budget?, |it: &Offer| it.time());
        let within = self.fast_enough.iter().filter(|it| it.bill.known_part() <= budget);
        let fastest = within.map(time).reduce(Seconds::min)?;
        let is_worth_it = |it: &&Offer| {
            it.bill.known_part() <= budget * JUST_OVER
                && time(it) < fastest * CLEARLY_FASTER
                && !it.is_untested()
        };
        self.fast_enough
            .iter()
            .filter(is_worth_it)
            .min_by(|a, b| a.bill.known_part().total_cmp(&b.bill.known_part()))
            .map(|machine| (machine, fastest))
    }

    /// Of those that are fast enough, whatever the budget.
    fn cheapest(&self) -> Option<&Offer> {
        lowest(&self.fast_enough, |offer| offer.bill.known_part())
    }

    /// Any machine, whether or not it was tried. `None` if the job does not start on it.
    pub fn assessed(&self, setup: &Setup) -> Option<Offer> {
        let known = self.qualified.iter().chain(&self.fast_enough).find(|it| it.setup() == setup);
        known.cloned().or_else(|| self.buyer.assess(setup))
    }

    /// For each chip that is not among `qualified`, the least of it that qualifies without a current price.
    pub fn unpriced(&self) -> &[Offer] {
        self.unpriced.get_or_init(|| {
            let chips = self
                .buyer
                .chips()
                .filter(|&chip| self.qualified.iter().all(|found| found.setup().chip != *chip));
            let least = |ladder: Vec<Setup>| {
                ladder.into_iter().find_map(|setup| {
                    let is_known = self.fast_enough.iter().any(|it| *it.setup() == setup);
                    (!is_known).then(|| self.buyer.assess_if_fast_enough(&setup)).flatten()
                })
            };
            let ladders = chips.flat_map(|chip| self.buyer.ladders(chip));
            let offers: Vec<_> = ladders.filter_map(least).collect();
            let mut unpriced = best_of_each_chip(&offers);
            // With a budget, a server of wholly unknown price is no answer to what a priced machine can do.
            let is_beside_the_point = |it: &Offer| {
                let is_unknown =
                    it.setup().chip.kind == ChipKind::Datacenter && it.bill.chips_usd().is_none();
                is_unknown && it.needs.budget.is_some() && !self.fast_enough.is_empty()
            };
            unpriced.retain(|it| !is_beside_the_point(it));

            unpriced
        })
    }

    /// The machines with a current price that start, but are too slow. Where nothing at all is fast
    /// enough, the largest of each other chip is among them.
    fn too_slow(&self) -> &[Offer] {
        self.too_slow.get_or_init(|| {
            let mut setups: Vec<_> = self.buyer.priced().collect();
            if self.fast_enough.is_empty() && self.unpriced().is_empty() {
                let largest =
                    self.buyer.chips().filter_map(|chip| self.buyer.ladders(chip).last()?.pop());
                setups
                    .extend(largest.filter(|setup| self.buyer.plain_bill(setup).total().is_none()));
            }
            setups.retain(|setup| self.fast_enough.iter().all(|it| it.setup() != setup));
            let assessed = setups.iter().filter_map(|setup| self.buyer.assess(setup));
            assessed.filter(|offer| !offer.runs_well()).collect()
        })
    }

    /// The machines that miss by the least, of different chips. Those with a current price come first.
    pub fn nearest_misses(&self) -> Vec<&Offer> {
        let distance = |miss: &Offer| {
            let (slowness, cost) = (miss.slowness(), miss.share_used(Need::Budget));
            (miss.price().is_none(), slowness.max(cost), slowness.min(cost))
        };
        let misses = self.fast_enough.iter().filter(|it| !it.qualifies()).chain(self.too_slow());
        let misses = misses
            .sorted_by(|a, b| distance(a).partial_cmp(&distance(b)).unwrap_or(Ordering::Equal));
        misses.unique_by(|miss| &miss.setup().chip.id).take(NEAREST_MISSES).collect()
    }
}

/// Of those that qualify, by rank. The machines of one chip are next to each other.
fn best_of_each_chip(offers: &[Offer]) -> Vec<Offer> {
    let chips = offers.chunk_by(|a, b| a.setup().chip.id == b.setup().chip.id);
    let best = |of_chip: &[Offer]| {
        lowest(of_chip.iter().filter(|it| it.qualifies()), |it| it.rank()).cloned()
    };
    let mut best: Vec<_> = chips.filter_map(best).collect();
    sort_by_partial_key(&mut best, Offer::rank);
    best
}

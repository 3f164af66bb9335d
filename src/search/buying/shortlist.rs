//! The answer, and a few machines that really differ from it.

use super::{Bill, BuySearch, Offer, Step};
use crate::estimate::Offload;
use crate::search::{Buyer, Needs, Order, lowest, sort_by_partial_key};
use itertools::Itertools;

/// A faster machine takes at most this share of the time of the one before, and a cheaper one of
/// the pick's price.
const CLEARLY: f64 = 0.75;
/// The share of the price, where the pick is not the fastest but a bargain.
const CHEAPER: f64 = 0.9;
/// An upgrade that keeps the model takes at most this share of the owner's time.
const WORTH_AN_UPGRADE: f64 = 0.8;
/// A rung is shown if it costs at most this many times the budget, the pick or a small sum.
const IN_REACH: f64 = 4.0;
const SMALL_SUM: f64 = 1000.0;
/// The most rungs under the pick, and the most that are only faster than it.
const LOWER_RUNGS: usize = 2;
const FASTER_RUNGS: usize = 2;

/// Why a machine is on the shortlist.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Pick,
    /// The best way to do this with what the buyer owns.
    Own(Step),
    /// One whole machine, where the pick has to be built or linked.
    ReadyMade,
    /// A PC with cards, where the pick is a whole machine.
    Pc,
    AllNew,
    Faster,
    Cheaper,
    /// Where the model is open: less money for a lesser one, and more for a better one.
    LesserModel,
    BetterModel,
    /// Where nothing qualifies: the cheapest that misses only the budget.
    OverBudget,
    /// Where nothing qualifies: the nearest within the budget.
    WithinBudget,
    /// Where nothing with a current price is sound: the smallest that is.
    Unpriced,
    Nearest,
}

impl BuySearch {
    /// Each machine is there once, in the first role that it fills. Where the model is open they go
    /// by price, and else the answer is first.
    pub fn shortlist(&self) -> Vec<(Role, &Offer)> {
        let mut list = self.pick().map_or_else(|| self.instead(), |pick| self.beside(pick));
        if self.picks_model && self.pick().is_some() {
            sort_by_partial_key(&mut list, |(_, it)| it.bill.known_part());
        }
        list.into_iter().unique_by(|(_, it)| (it.setup().entry(), &it.model().id)).collect()
    }

    /// The machine that the answer is about.
    pub fn lead(&self) -> Option<(Role, &Offer)> {
        self.pick().map(|pick| (Role::Pick, pick)).or_else(|| self.instead().first().copied())
    }

    /// The next rung, whose model is clearly better than the pick's.
    pub fn better_model(&self) -> Option<&Offer> {
        let pick = self.pick()?;
        self.ladder.iter().find(|rung| rung.merit().is_clearly_above(pick.merit()))
    }

    fn beside<'a>(&'a self, pick: &'a Offer) -> Vec<(Role, &'a Offer)> {
        let is_built = |it: &Offer| it.setup().chip.is_card();
        let is_fastest = pick.needs.order == Order::Fastest;
        let kept = self.sound.iter().find(|it| it.bill.step == Step::Keep);
        let gains = |it: &Offer| {
            kept.is_none_or(|now| it.rough_time() <= now.rough_time() * WORTH_AN_UPGRADE)
        };
        let fills = |role, it: &Offer| match role {
            Role::Own(step) => it.bill.step == step && (step == Step::Keep || gains(it)),
            Role::ReadyMade => !is_built(it) && it.setup().count == 1,
            Role::Pc => is_built(it),
            Role::AllNew if it.setup() == pick.setup() => self.price_when_new(it).is_some(),
            Role::AllNew => !it.bill.has_used_parts(),
            _ => {
                it.price()
                    < pick.price().map(|usd| usd * if is_fastest { CLEARLY } else { CHEAPER })
            }
        };
        let steps = [Step::MoreRam, Step::AddCard, Step::Swap, Step::New].map(Role::Own);
        let roles = match (self.buyer.have.is_some(), self.picks_model) {
            (true, _) => [&[Role::Own(Step::Keep)], &steps[..]].concat(),
            (false, true) => vec![Role::ReadyMade, Role::Cheaper],
            (false, false) => vec![Role::ReadyMade, Role::Pc, Role::AllNew, Role::Cheaper],
        };
        let within = self.sound.iter().filter(|it| it.is_affordable());
        let mut list = vec![(Role::Pick, pick)];
        for role in roles {
            if !list.iter().any(|(_, listed)| fills(role, listed)) {
                let best = lowest(within.clone().filter(|it| fills(role, it)), |it| it.rank());
                list.extend(best.map(|best| (role, best)));
            }
        }
        let reach = pick.needs.budget.unwrap_or(pick.bill.known_part()).max(SMALL_SUM) * IN_REACH;
        let is_in_reach = |it: &&Offer| it.bill.known_part() <= reach;
        let is_worth_its_price =
            |it: &Offer| self.better_model().is_none_or(|better| it.price() < better.price());
        let quicker = |than: &&Offer| {
            let is_quicker = |it: &&Offer| it.rough_time() <= than.rough_time() * CLEARLY;
            lowest(
                within
                    .clone()
                    .filter(is_quicker)
                    .filter(|it| !self.picks_model || is_in_reach(it) && is_worth_its_price(it)),
                |it| it.weighted_price(),
            )
        };
        let faster = std::iter::successors(Some(pick), quicker).skip(1);
        list.extend(
            faster
                .take(if self.picks_model { FASTER_RUNGS } else { 1 })
                .map(|it| (Role::Faster, it)),
        );

        let lower = self
            .ladder
            .iter()
            .rev()
            .filter(|it| it.price() < pick.price() && it.merit() < pick.merit());
        let is_shown =
            |(place, rung): &(usize, &Offer)| *place < LOWER_RUNGS || rung.bill.step == Step::Keep;
        list.extend(lower.enumerate().filter(is_shown).map(|(_, rung)| (Role::LesserModel, rung)));
        list.extend(self.better_model().filter(is_in_reach).map(|rung| (Role::BetterModel, rung)));
        list
    }

    fn instead(&self) -> Vec<(Role, &Offer)> {
        let nearest = self.nearest_misses.first();
        let within = nearest.filter(|it| it.needs.budget.is_some() && it.is_affordable());
        let over = lowest(&self.sound, |it| it.weighted_price());
        let unpriced = self.unpriced.first().filter(|_| over.is_none());
        let roles =
            [(Role::WithinBudget, within), (Role::OverBudget, over), (Role::Unpriced, unpriced)];
        let list = roles.into_iter().filter_map(|(role, it)| Some((role, it?))).collect_vec();
        if list.is_empty() {
            self.nearest_misses.iter().map(|miss| (Role::Nearest, miss)).collect()
        } else {
            list
        }
    }

    /// What a machine would cost with no used part, if it can be had so within the budget.
    pub fn price_when_new(&self, offer: &Offer) -> Option<f64> {
        let all_new =
            Buyer { needs: Needs { used: false, ..self.buyer.needs }, ..self.buyer.clone() };
        let ram = Offload { ram_gib: offer.offload_gib(), ..offer.config().offload };
        let total = Bill::of(offer.setup(), ram, &all_new).total();
        total.filter(|&usd| offer.needs.budget.is_none_or(|budget| usd <= budget))
    }
}

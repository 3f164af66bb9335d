//! The answer, and a few machines that really differ from it.

use super::{Bill, BuySearch, Offer};
use crate::estimate::Offload;
use crate::search::{Buyer, Needs, Order, lowest};

/// A faster machine takes at most this share of the pick's time, and a cheaper one of its price.
const CLEARLY: f64 = 0.67;

/// Why a machine is on the shortlist.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Pick,
    /// It [is safe](Offer::is_safe), and the one before it is not.
    Safer,
    /// One whole machine, where the pick has to be built or linked.
    ReadyMade,
    /// A PC with cards, where the pick is a whole machine.
    Pc,
    AllNew,
    Faster,
    Cheaper,
    /// Where nothing qualifies: the cheapest that misses only the budget.
    OverBudget,
    /// Where nothing qualifies: the nearest within the budget.
    WithinBudget,
    /// Where nothing with a current price is fast enough: the smallest that is.
    Unpriced,
    Nearest,
}

impl BuySearch {
    /// Each machine is there once, in the first role that it fills.
    pub fn shortlist(&self) -> Vec<(Role, &Offer)> {
        let roles = match self.pick() {
            Some(pick) => self.beside(pick),
            None => self.instead(),
        };
        let mut list: Vec<(Role, &Offer)> = Vec::new();
        for (role, offer) in roles {
            if list.iter().all(|(_, listed)| listed.setup() != offer.setup()) {
                list.push((role, offer));
            }
        }
        list
    }

    fn beside<'a>(&'a self, pick: &'a Offer) -> Vec<(Role, &'a Offer)> {
        let is_built = |it: &Offer| it.bill.host.is_some();
        let is_fastest = pick.needs.order == Order::Fastest;
        let fills = |role, it: &Offer| match role {
            Role::Safer => it.is_safe(),
            Role::ReadyMade => !is_built(it) && it.setup().count == 1,
            Role::Pc => is_built(it),
            Role::AllNew if it.setup() == pick.setup() => self.price_when_new(it).is_some(),
            Role::AllNew => !it.bill.has_used_parts(),
            Role::Faster => !is_fastest && it.time() <= pick.time() * CLEARLY,
            _ => is_fastest && it.price() <= pick.price().map(|usd| usd * CLEARLY),
        };
        let mut list = vec![(Role::Pick, pick)];
        for role in
            [Role::Safer, Role::ReadyMade, Role::Pc, Role::AllNew, Role::Faster, Role::Cheaper]
        {
            if !list.iter().any(|(_, listed)| fills(role, listed)) {
                // An untested alternative is offered only if all that fill its role are.
                let rank = |it: &&Offer| (it.is_untested(), it.rank());
                let best = lowest(
                    self.fast_enough.iter().filter(|it| it.qualifies() && fills(role, it)),
                    rank,
                );
                list.extend(best.map(|best| (role, best)));
            }
        }
        list
    }

    fn instead(&self) -> Vec<(Role, &Offer)> {
        let over = self.cheapest();
        let safe = self.fast_enough.iter().filter(|offer| offer.is_safe());
        let safer = lowest(safe, |offer| [offer.bill.known_part()]);
        let within = self.buyer.needs.budget.and_then(|budget| {
            let nearest = || self.nearest_within(budget);
            self.within_budget.get_or_init(nearest).as_ref()
        });
        let unpriced = over.is_none().then(|| self.unpriced().first()).flatten();
        let roles = [
            (Role::OverBudget, over),
            (Role::Safer, safer),
            (Role::Unpriced, unpriced),
            (Role::WithinBudget, within),
        ];
        let list: Vec<_> = roles.into_iter().filter_map(|(role, it)| Some((role, it?))).collect();
        if !list.is_empty() {
            return list;
        }
        self.nearest_misses().into_iter().map(|miss| (Role::Nearest, miss)).collect()
    }

    fn nearest_within(&self, budget: f64) -> Option<Offer> {
        let is_affordable = |bill: &Bill| bill.total().is_some_and(|usd| usd <= budget);
        let setups =
            self.buyer.priced().filter(|setup| is_affordable(&self.buyer.plain_bill(setup)));
        let assessed = setups.filter_map(|setup| self.buyer.assess(&setup));
        lowest(assessed.filter(|it| is_affordable(&it.bill)), |it| {
            [it.slowness(), it.bill.known_part()]
        })
    }

    /// What a machine would cost with no used part, if it can be had so within the budget.
    pub fn price_when_new(&self, offer: &Offer) -> Option<f64> {
        let all_new =
            Buyer { needs: Needs { used: false, ..self.buyer.needs }, ..self.buyer.clone() };
        let total = Bill::of(
            offer.setup(),
            Offload { ram_gib: offer.offload_gib(), ..offer.config().offload },
            &all_new,
        )
        .total();
        total.filter(|&usd| offer.needs.budget.is_none_or(|budget| usd <= budget))
    }
}

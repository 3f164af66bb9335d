//! The same work on a machine that is bought, on one that is rented, and through an API.

use super::{BuySearch, Offer};
use crate::catalog::{ApiPrice, Rental, Setup};
use crate::search::Costs;
use crate::units::Seconds;
use crate::workload::Demand;
use itertools::Itertools;

const DAYS_A_MONTH: f64 = 365.0 / 12.0;

/// Every sum is in dollars a month.
pub struct Monthly {
    pub requests_a_day: f64,
    /// `None` where no machine with a current price does the job.
    pub buying: Option<Buying>,
    pub renting: Option<Renting>,
    pub api: Option<ApiBill>,
}

pub struct Buying {
    pub machine: Offer,
    /// The price, spread over the machine's life.
    pub wear: f64,
    /// `None` where the power is unknown.
    pub electricity: Option<f64>,
    /// What the machine would get through, flat out and round the clock.
    most_requests_a_day: f64,
}

pub struct Renting {
    /// The cheapest that meets the needs, and its listed price. `None` for the user's own price.
    pub listed: Option<(Setup, &'static Rental)>,
    pub usd_per_hour: f64,
    /// In a day.
    pub hours: f64,
}

pub struct ApiBill {
    /// `None` unless one of its rates is used.
    pub listed: Option<&'static ApiPrice>,
    pub is_partly_typed: bool,
    /// For input, cached input and output: dollars for a million tokens, which may be unknown.
    pub rates: [Option<f64>; 3],
    /// What each of those comes to.
    pub sums: [f64; 3],
}

/// When buying becomes the cheaper.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Payoff {
    /// From this much use a day: hours against renting, and requests against an API.
    From(f64),
    /// Not even round the clock.
    Never,
}

impl Buying {
    pub fn usd(&self) -> f64 {
        self.wear + self.electricity.unwrap_or(0.0)
    }

    /// `other` is the other way's bill for `use_now`, and `most` the use that a day has room for.
    fn payoff(&self, other: f64, use_now: f64, most: f64) -> Payoff {
        let saved = other - self.electricity.unwrap_or(0.0);
        let needed = use_now * self.wear / saved;
        if saved > 0.0 && needed <= most { Payoff::From(needed) } else { Payoff::Never }
    }
}

impl Renting {
    pub fn usd(&self) -> f64 {
        self.usd_per_hour * self.hours * DAYS_A_MONTH
    }
}

impl ApiBill {
    pub fn usd(&self) -> f64 {
        self.sums.iter().sum()
    }
}

impl Monthly {
    pub fn against_renting(&self, costs: &Costs) -> Option<Payoff> {
        Some(self.buying.as_ref()?.payoff(self.renting.as_ref()?.usd(), costs.hours, 24.0))
    }

    pub fn against_the_api(&self) -> Option<Payoff> {
        let (buying, api) = (self.buying.as_ref()?, self.api.as_ref()?);
        Some(buying.payoff(api.usd(), self.requests_a_day, buying.most_requests_a_day))
    }
}

impl BuySearch {
    /// On the machine that the answer is about, or else on one that is sound. `None` if there is none.
    pub(super) async fn find_monthly(&self) -> Option<Monthly> {
        let (job, costs) = (self.buyer.job(), &self.buyer.costs);
        let machine = self.pick().or(self.sound.first()).or(self.unpriced.first())?;
        let turn = mean_turn(machine);
        let requests_a_day = f64::from(job.people)
            * match self.buyer.demand {
                Demand::Daily(requests) => requests,
                Demand::Steady(pause) => costs.hours * 3600.0 / (turn + pause).0,
            };
        let busy_hours = (requests_a_day * turn.0 / 3600.0 / machine.load.mean).min(24.0);
        let kilowatt_hours = machine.bill.watts.map(|watts| watts / 1000.0 * busy_hours);
        let buying = machine.price().map(|usd| Buying {
            machine: machine.clone(),
            wear: usd / (costs.years * 12.0),
            electricity: kilowatt_hours.map(|a_day| a_day * DAYS_A_MONTH * costs.electricity),
            most_requests_a_day: f64::from(machine.load.peak) * 86_400.0 / turn.0,
        });
        let api = api_bill(machine, costs, requests_a_day * DAYS_A_MONTH);
        Some(Monthly { requests_a_day, buying, renting: self.renting(machine).await, api })
    }

    /// The cheapest for the requests that `machine` gets through. A slower one takes more hours.
    async fn renting(&self, machine: &Offer) -> Option<Renting> {
        let (buyer, costs) = (&self.buyer, &self.buyer.costs);
        if let Some(usd_per_hour) = costs.rent {
            return Some(Renting { listed: None, usd_per_hour, hours: costs.hours });
        }
        let round = |on: &Offer| mean_turn(on) + buyer.job().pause;
        let rate =
            |(setup, rental): &(Setup, &Rental)| rental.usd_per_hour * f64::from(setup.count);
        let offers = buyer.machines().filter(|setup| !setup.is_mixed());
        let offers =
            offers.filter_map(|setup| Rental::of(&setup.chip).map(|rental| (setup, rental)));
        let mut best: Option<Renting> = None;
        for offer in offers.sorted_by(|a, b| rate(a).total_cmp(&rate(b))) {
            let (usd_per_hour, to_beat) =
                (rate(&offer), best.as_ref().map_or(f64::MAX, Renting::usd));
            if usd_per_hour * costs.hours * DAYS_A_MONTH >= to_beat {
                break;
            }
            let way = buyer.sound(&offer.0).await.filter(|way| !way.is_offloaded());
            let hours = way.map(|way| match buyer.demand {
                Demand::Daily(_) => costs.hours,
                Demand::Steady(_) => costs.hours * (round(&way) / round(machine)).max(1.0),
            });
            let renting = hours.map(|hours| Renting { listed: Some(offer), usd_per_hour, hours });
            best = renting.filter(|it| it.hours <= 24.0 && it.usd() < to_beat).or(best);
        }
        best
    }
}

fn mean_turn(machine: &Offer) -> Seconds {
    machine.time() / f64::from(machine.job.workload.task().turns)
}

/// Thinking is billed as output. A price that the user typed for input keeps the listed discount.
fn api_bill(machine: &Offer, costs: &Costs, requests: f64) -> Option<ApiBill> {
    let (listed, session) = (ApiPrice::of(machine.model()), machine.session());
    let input = costs.api_input.or(listed.map(|price| price.usd_per_million_input));
    let output = costs.api.or(listed.map(|price| price.usd_per_million_output));
    let discount =
        listed.and_then(|it| Some(it.usd_per_million_cached? / it.usd_per_million_input));
    let rates = [input, input.map(|usd| usd * discount.unwrap_or(1.0)), output];
    let (turns, miss) = (session.conversation.turns, session.conversation.miss);
    let mut sums = [0.0; 3];
    for (index, turn) in (0..turns).map(|index| (index, session.turn(index))) {
        let cached = f64::from(turn.prompt) - turn.fresh();
        let cached = if index == 0 { cached } else { cached * (1.0 - miss) };
        let tokens = [f64::from(turn.prompt) - cached, cached, turn.answer.into()];
        for (sum, (tokens, rate)) in sums.iter_mut().zip(tokens.into_iter().zip(rates)) {
            *sum += rate.unwrap_or(0.0) * tokens / 1e6 * requests / f64::from(turns);
        }
    }
    input.or(output).map(|_| ApiBill {
        listed: listed.filter(|_| costs.api.is_none() || costs.api_input.is_none()),
        is_partly_typed: costs.api.or(costs.api_input).is_some(),
        rates,
        sums,
    })
}

//! The same work on a machine that is bought, on one that is rented, and through an API.

use super::{BuySearch, Offer};
use crate::catalog::{ApiPrice, Rental, Setup};
use crate::search::Costs;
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
    /// Dollars for a million input tokens, and for a million output tokens. One may be unknown.
    pub rates: [Option<f64>; 2],
    pub input: f64,
    pub output: f64,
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
        self.input + self.output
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
    /// The work is what the people get through in their hours on the best machine, or else on the
    /// cheapest that misses only the budget. `None` if no machine does the job.
    pub fn monthly(&self) -> Option<Monthly> {
        let (job, costs) = (self.buyer.job(), &self.buyer.costs);
        let machine =
            self.pick().or_else(|| self.cheapest()).or_else(|| self.unpriced().first())?;
        let (time, people) = (machine.speed.timing.total(), f64::from(job.people));
        let requests_a_day = people * costs.hours * 3600.0 / (time + job.pause).0;
        let busy_hours = costs.hours * (people * (time / (time + job.pause))).min(1.0);
        let kilowatt_hours = machine.bill.watts.map(|watts| watts / 1000.0 * busy_hours);
        let buying = machine.price().map(|usd| Buying {
            machine: machine.clone(),
            wear: usd / (costs.years * 12.0),
            electricity: kilowatt_hours.map(|a_day| a_day * DAYS_A_MONTH * costs.electricity),
            most_requests_a_day: f64::from(machine.load.peak) * 86_400.0 / time.0,
        });
        let api = api_bill(machine, costs, requests_a_day * DAYS_A_MONTH);
        Some(Monthly { requests_a_day, buying, renting: self.renting(machine), api })
    }

    /// The cheapest for the requests that `machine` gets through. A slower one takes more hours.
    fn renting(&self, machine: &Offer) -> Option<Renting> {
        let (job, costs) = (self.buyer.job(), &self.buyer.costs);
        if let Some(usd_per_hour) = costs.rent {
            return Some(Renting { listed: None, usd_per_hour, hours: costs.hours });
        }
        let round = |on: &Offer| on.speed.timing.total() + job.pause;
        let rate =
            |(setup, rental): &(Setup, &Rental)| rental.usd_per_hour * f64::from(setup.count);
        let offers = self
            .buyer
            .machines()
            .filter_map(|setup| Rental::of(&setup.chip).map(|rental| (setup, rental)));
        let mut best: Option<Renting> = None;
        for offer in offers.sorted_by(|a, b| rate(a).total_cmp(&rate(b))) {
            let (usd_per_hour, to_beat) =
                (rate(&offer), best.as_ref().map_or(f64::MAX, Renting::usd));
            if usd_per_hour * costs.hours * DAYS_A_MONTH >= to_beat {
                break;
            }
            let way = self.buyer.assess_if_fast_enough(&offer.0).filter(|way| !way.is_offloaded());
            let hours = way.map(|way| costs.hours * (round(&way) / round(machine)).max(1.0));
            let renting = hours.map(|hours| Renting { listed: Some(offer), usd_per_hour, hours });
            best = renting.filter(|it| it.hours <= 24.0 && it.usd() < to_beat).or(best);
        }
        best
    }
}

fn api_bill(machine: &Offer, costs: &Costs, requests: f64) -> Option<ApiBill> {
    let listed = ApiPrice::of(machine.model());
    let request = machine.request;
    let input = costs.api_input.or(listed.map(|price| price.usd_per_million_input));
    let output = costs.api.or(listed.map(|price| price.usd_per_million_output));
    let cost =
        |rate: Option<f64>, tokens: u32| rate.unwrap_or(0.0) * f64::from(tokens) / 1e6 * requests;
    input.or(output).map(|_| ApiBill {
        listed: listed.filter(|_| costs.api.is_none() || costs.api_input.is_none()),
        is_partly_typed: costs.api.or(costs.api_input).is_some(),
        rates: [input, output],
        input: cost(input, request.prompt),
        output: cost(output, request.answer),
    })
}

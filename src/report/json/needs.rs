//! The answer to "What to buy".

use super::start::StartFields;
use crate::catalog::{Engine, Split};
use crate::estimate::Effect;
use crate::plan::buying::{
    BillLine, Candidate, Monthly, Need, Payoff, Search, usd_per_million_tokens,
};
use crate::report::plan::needs::{self, Detail};
use crate::scenario::Scenario;
use crate::units::Seconds;
use serde::Serialize;

#[derive(Serialize)]
pub struct NeedsAnswer {
    pick: Option<String>,
    shortlist: Vec<String>,
    results: Vec<Recommendation>,
    unpriced: Vec<Recommendation>,
    nearest_misses: Vec<Recommendation>,
    why: Option<String>,
    monthly: Option<MonthlyCosts>,
    api_usd_per_million_tokens: Option<f64>,
}

#[derive(Serialize)]
struct Recommendation {
    chip: String,
    name: String,
    count: u32,
    engine: Engine,
    split: Option<Split>,
    offload_gb: f64,
    link: String,
    #[serde(flatten)]
    start: StartFields,
    mean_load: f64,
    peak_load: u32,
    first_token_s: Seconds,
    tokens_per_s: f64,
    conversation_s: Option<Seconds>,
    binds: Need,
    borderline: bool,
    untested: Vec<Effect>,
    system_usd: Option<f64>,
    parts: Vec<PartCost>,
    watts: Option<f64>,
    usd: Option<f64>,
    price_kind: Option<String>,
    usd_per_million_tokens: Option<f64>,
}

#[derive(Serialize)]
struct PartCost {
    name: String,
    count: u32,
    usd_each: Option<f64>,
    kind: Option<String>,
    date: Option<String>,
}

#[derive(Serialize)]
struct MonthlyCosts {
    requests_a_day: f64,
    buy_usd: Option<f64>,
    rent_usd: Option<f64>,
    api_usd: Option<f64>,
    pays_off_at_hours_a_day: Option<f64>,
    pays_off_at_requests_a_day: Option<f64>,
}

impl NeedsAnswer {
    pub fn new(search: &Search) -> Self {
        let scenario = search.scenario();
        let describe = |candidate| Recommendation::new(candidate, scenario);
        // Only a price can show that a machine is within a budget.
        let unpriced = search.unpriced().iter().filter(|_| scenario.needs.budget.is_none());
        let results: Vec<_> = search.found.iter().chain(unpriced).map(describe).collect();
        let misses = if results.is_empty() { search.nearest_misses() } else { Vec::new() };
        Self {
            pick: search.pick().map(|pick| pick.setup.entry()),
            shortlist: search.shortlist().iter().map(|(_, it)| it.setup.entry()).collect(),
            unpriced: search.unpriced().iter().map(describe).collect(),
            nearest_misses: misses.into_iter().map(describe).collect(),
            results,
            why: scenario.why.as_ref().map(|setup| Detail::of(search, setup).standing.text()),
            monthly: search.monthly().map(|monthly| MonthlyCosts::new(&monthly, scenario)),
            api_usd_per_million_tokens: scenario.costs.api,
        }
    }
}

impl Recommendation {
    fn new(candidate: &Candidate, scenario: &Scenario) -> Self {
        let Candidate { setup, speed, bill, load, .. } = candidate;
        let part = |BillLine { item, count, quote }: &BillLine| PartCost {
            name: needs::item_name(item),
            count: *count,
            usd_each: quote.map(|quote| quote.usd),
            kind: quote.map(|quote| quote.kind.to_string()),
            date: quote.and_then(|quote| Some(quote.date?.to_string())),
        };
        Self {
            chip: setup.entry(),
            name: needs::machine_name(candidate),
            count: setup.chips(),
            engine: candidate.engine,
            split: candidate.split,
            offload_gb: candidate.config.offload.ram_gib,
            link: scenario.with(candidate.open_in_try_it(scenario)).link(),
            start: candidate.command(scenario).into(),
            mean_load: load.mean,
            peak_load: load.peak,
            first_token_s: speed.timing.ttft(),
            tokens_per_s: speed.timing.writing_rate(),
            conversation_s: candidate.turns(scenario).total().map(|total| total.value),
            binds: candidate.tightest(),
            borderline: candidate.is_borderline(),
            untested: speed.untested.clone(),
            system_usd: candidate.price(),
            parts: bill.lines.iter().map(part).collect(),
            watts: bill.watts,
            usd: bill.chips_usd(),
            price_kind: needs::chip_price(candidate),
            usd_per_million_tokens: usd_per_million_tokens(candidate, scenario),
        }
    }
}

impl MonthlyCosts {
    fn new(monthly: &Monthly, scenario: &Scenario) -> Self {
        let threshold = |payoff| if let Payoff::From(a_day) = payoff { Some(a_day) } else { None };
        Self {
            requests_a_day: monthly.requests_a_day,
            buy_usd: monthly.buying.as_ref().map(|buying| buying.usd()),
            rent_usd: monthly.renting.as_ref().map(|renting| renting.usd()),
            api_usd: monthly.api.as_ref().map(|api| api.usd()),
            pays_off_at_hours_a_day: monthly.against_renting(scenario).and_then(threshold),
            pays_off_at_requests_a_day: monthly.against_the_api().and_then(threshold),
        }
    }
}

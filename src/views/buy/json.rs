//! The answer to "What to buy".

use super::{BuySearch, buyer, names, open_in_my_machine, reasons};
use crate::catalog::{Engine, Setup, Split};
use crate::estimate::{Effect, Request};
use crate::report::Block;
use crate::report::json::{StartFields, WorkFields};
use crate::scenario::{Change, Scenario, View};
use crate::search::{BillLine, Costs, Doubt, Job, Monthly, Need, Offer, Payoff, Step};
use crate::units::Seconds;
use crate::views::compare::{EstimateDocument, PlanDocument, open_in_try_it};
use crate::workload::Workload;
use serde::Serialize;
use std::sync::Arc;

#[derive(Serialize)]
pub struct NeedsAnswer {
    question: &'static str,
    pick: Option<String>,
    shortlist: Vec<String>,
    results: Vec<Recommendation>,
    unpriced: Vec<Recommendation>,
    nearest_misses: Vec<Recommendation>,
    ladder: Vec<Recommendation>,
    gambles: Vec<Recommendation>,
    boxes: Vec<WellKnown>,
    why: Option<String>,
    monthly: Option<MonthlyCosts>,
}

#[derive(Serialize)]
struct Recommendation {
    chip: String,
    name: String,
    count: u32,
    model: String,
    format: &'static str,
    engine: Engine,
    split: Option<Split>,
    offload_gb: f64,
    link: String,
    machine_link: String,
    #[serde(flatten)]
    start: StartFields,
    work: WorkFields,
    mean_load: f64,
    peak_load: u32,
    first_token_s: Seconds,
    tokens_per_s: f64,
    conversation_s: Option<Seconds>,
    binds: Need,
    borderline: bool,
    untested: Vec<Effect>,
    doubts: Vec<Doubt>,
    upgrade: Step,
    rating: Option<f64>,
    wait_p95_s: Option<Seconds>,
    wait_p95_range_s: Option<[Seconds; 2]>,
    burst_wait_s: Option<Seconds>,
    system_usd: Option<f64>,
    parts: Vec<PartCost>,
    watts: Option<f64>,
}

#[derive(Serialize)]
struct WellKnown {
    chip: String,
    name: String,
    why: String,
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

/// Its estimate is of the buyer's model and one request, on Try it's machines. `notices` are those of
/// reading the input.
pub fn document(scenario: &Scenario, notices: &[String]) -> PlanDocument<NeedsAnswer> {
    let (search, Scenario { buy, workload, .. }) = (BuySearch::of(buyer(scenario)), scenario);
    let mut one_request = scenario
        .with([Change::View(View::Try), Change::Config(search.buyer.space.fixed.clone().into())]);
    one_request.compare.request = Request { users: buy.people, ..workload.request };
    let mut estimate = EstimateDocument::new(&one_request, notices);
    (estimate.link, estimate.verdict) =
        (scenario.link(), Block::headline(&super::verdict(&search)));
    estimate.notices = [notices, &super::warnings(scenario)].concat();

    let describe = |offer| Recommendation::new(offer, scenario);
    let shortlist = search.shortlist();
    let ladder = shortlist.iter().filter(|_| search.picks_model).map(|&(_, rung)| rung);
    let well_known = |(setup, _): &(Setup, _)| {
        let asked = setup.clone().into();
        WellKnown {
            chip: setup.entry(),
            name: names::asked(&search, &asked),
            why: reasons::why_or_why_not(&search, &asked).text(),
        }
    };
    let plan = NeedsAnswer {
        question: "needs",
        pick: search.pick().map(|pick| pick.setup().entry()),
        shortlist: shortlist.iter().map(|(_, it)| it.setup().entry()).collect(),
        results: search.qualified.iter().map(describe).collect(),
        unpriced: search.unpriced.iter().map(describe).collect(),
        nearest_misses: search.nearest_misses.iter().map(describe).collect(),
        ladder: ladder.map(describe).collect(),
        gambles: search.gambles.iter().map(describe).collect(),
        boxes: search.boxes.iter().map(well_known).collect(),
        why: buy.why.as_ref().map(|asked| reasons::why_or_why_not(&search, asked).text()),
        monthly: search.monthly.as_ref().map(|monthly| MonthlyCosts::new(monthly, &buy.costs)),
    };
    PlanDocument { estimate, plan }
}

impl Recommendation {
    fn new(offer: &Offer, scenario: &Scenario) -> Self {
        let (setup, Offer { speed, bill, .. }) = (offer.setup(), offer);
        let part = |BillLine { item, count, quote }: &BillLine| PartCost {
            name: names::item(item, bill),
            count: *count,
            usd_each: quote.map(|quote| quote.usd),
            kind: quote.map(|quote| quote.kind.to_string()),
            date: quote.and_then(|quote| Some(quote.date?.to_string())),
        };
        Self {
            chip: setup.entry(),
            name: names::of(offer),
            count: setup.chips(),
            model: offer.model().id.clone(),
            format: &offer.format().id,
            engine: offer.engine,
            split: offer.split,
            offload_gb: offer.offload_gib(),
            link: scenario.with(open_in_try_it(offer)).link(),
            machine_link: scenario.with(open_in_my_machine(scenario, offer)).link(),
            start: offer.command().into(),
            work: (&offer.way).into(),
            mean_load: offer.load.mean,
            peak_load: offer.load.peak,
            first_token_s: speed.timing.ttft(),
            tokens_per_s: speed.timing.writing_rate(),
            conversation_s: conversation_time(offer),
            binds: offer.tightest(),
            borderline: offer.is_borderline(),
            untested: speed.untested.clone(),
            doubts: offer.doubts.clone(),
            upgrade: bill.step,
            rating: offer.merit().score(),
            wait_p95_s: offer.long_wait().map(|wait| wait.value),
            wait_p95_range_s: offer.long_wait().map(|wait| wait.ends()),
            burst_wait_s: offer.burst_wait(),
            system_usd: offer.price(),
            parts: bill.lines.iter().map(part).collect(),
            watts: bill.watts,
        }
    }
}

/// Beside one request, the link's conversation is timed for this field alone.
fn conversation_time(offer: &Offer) -> Option<Seconds> {
    let workload = Workload { times_conversation: true, ..offer.job.workload };
    let job = Arc::new(Job { workload, ..Job::clone(&offer.job) });
    job.assess(&offer.candidate).timeline().total().map(|total| total.value)
}

impl MonthlyCosts {
    fn new(monthly: &Monthly, costs: &Costs) -> Self {
        let threshold = |payoff| if let Payoff::From(a_day) = payoff { Some(a_day) } else { None };
        Self {
            requests_a_day: monthly.requests_a_day,
            buy_usd: monthly.buying.as_ref().map(|buying| buying.usd()),
            rent_usd: monthly.renting.as_ref().map(|renting| renting.usd()),
            api_usd: monthly.api.as_ref().map(|api| api.usd()),
            pays_off_at_hours_a_day: monthly.against_renting(costs).and_then(threshold),
            pays_off_at_requests_a_day: monthly.against_the_api().and_then(threshold),
        }
    }
}

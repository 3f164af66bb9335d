//! Buy, rent or API: what the same work costs a month, and when buying pays off.

use super::{BuySearch, names, team};
use crate::report::{Bar, Bars, Block, Cell, Hue, Line, Segment, Table, cells, sentence};

use crate::search::{ApiBill, Buyer, Buying, Monthly, Payoff, Renting, Step};
use crate::text::figure;

use crate::workload::Demand;
use itertools::{Itertools, izip};

const NOTE: &str = "Each sum is for a month of such days. An API bills thinking as output, and sees all that you send it.";
const ABOUT_THE_SAME: f64 = 1.05;

/// One way to get the work done.
struct Way {
    name: &'static str,
    /// Its name within a sentence.
    doing: &'static str,
    usd: f64,
    /// What it is, and its price's date.
    what: String,
    /// What the sum is made of.
    working: String,
}

/// Empty where no machine does the job.
pub fn monthly(search: &BuySearch) -> Vec<Block> {
    let Some(monthly) = &search.monthly else { return Vec::new() };
    let buyer = &search.buyer;
    let ways = [
        monthly.buying.as_ref().map(|buying| buy(buying, buyer)),
        monthly.renting.as_ref().map(rent),
        monthly.api.as_ref().map(api),
    ];
    let ways: Vec<Way> = ways.into_iter().flatten().collect();
    let bar = |way: &Way| Bar {
        name: way.name.into(),
        aside: way.what.clone(),
        segments: vec![Segment::solid(Hue::Muted, way.usd)],
        figure: sum(way.usd),
        caption: way.working.clone().into(),
        ..Bar::default()
    };
    let row = |way: &Way| {
        let usd = Cell::number(way.usd, sum(way.usd));
        cells![way.name, usd, way.what.clone(), way.working.clone()]
    };
    let table =
        Table::new("Buy, rent or API", "Way|A month [USD]|What|Working", ways.iter().map(row));
    let bars = Bars { bars: ways.iter().map(bar).collect(), legend: Vec::new() };
    let chart = (!ways.is_empty()).then(|| Block::chart(bars, table));
    let verdict = Block::Paragraph(verdict(monthly, &ways, buyer));
    [verdict].into_iter().chain(chart).chain([Block::note(NOTE)]).collect()
}

fn verdict(monthly: &Monthly, ways: &[Way], buyer: &Buyer) -> Line {
    let mut line = work(monthly, buyer);
    let by_cost: Vec<&Way> = ways.iter().sorted_by(|a, b| a.usd.total_cmp(&b.usd)).collect();
    if let [cheapest, next, ..] = by_cost[..] {
        let (name, usd) = (Hue::Ink.on(cheapest.doing), sum(cheapest.usd));
        line.add_sentence(match next.usd <= cheapest.usd * ABOUT_THE_SAME {
            true => sentence!(
                "for that, {} and {} are about even, at {usd} and {} a month",
                name,
                Hue::Ink.on(next.doing),
                sum(next.usd)
            ),
            false => sentence!("for that, {} is the cheapest, at {usd} a month", name),
        });
    }
    let payoffs = [
        (monthly.against_the_api(), "the API", "request"),
        (monthly.against_renting(&buyer.costs), "renting", "hour"),
    ];
    let is_bought = monthly.buying.as_ref().is_some_and(|buying| buying.wear > 0.0);
    for (payoff, other, unit) in payoffs.into_iter().filter(|_| is_bought) {
        match payoff {
            Some(Payoff::From(a_day)) => line.add_sentence(sentence!(
                "against {other}, buying pays off from {} a day",
                about(a_day, unit)
            )),
            Some(Payoff::Never) => line.add_sentence(sentence!(
                "against {other}, {}, even with the machine busy round the clock",
                Hue::Ink.on("buying never pays")
            )),
            None => {}
        }
    }
    let gaps = [
        (monthly.buying.is_none(), "no machine that does this has a current price"),
        (monthly.renting.is_none(), "we know no rent for a machine that does this"),
        (monthly.api.is_none(), "we know no API price for this model"),
    ];
    gaps.iter().filter(|gap| gap.0).for_each(|gap| line.add_sentence(gap.1.into()));
    line
}

/// Cents matter only in small sums.
fn sum(usd: f64) -> String {
    if usd >= 10.0 { names::usd(usd) } else { figure::dollars(usd) }
}

/// "about 1,200 requests", or "about 2.5 hours".
fn about(count: f64, unit: &str) -> String {
    let rounded = figure::rounded(count, 2);
    format!("about {} {unit}{}", figure::exact(rounded), if rounded == 1.0 { "" } else { "s" })
}

fn work(monthly: &Monthly, buyer: &Buyer) -> Line {
    let (people, requests) = (buyer.job().people, about(monthly.requests_a_day, "request"));
    let asking = team::asking(people, buyer.demand);
    match buyer.demand {
        Demand::Daily(_) if people == 1 => sentence!("Take {asking}."),
        Demand::Daily(_) => sentence!("Take {asking}, or {requests} in all."),
        Demand::Steady(_) => sentence!(
            "Take {asking} for {} hours, which makes {requests} a day.",
            figure::exact(buyer.costs.hours)
        ),
    }
}

/// For the verdict, where something is to be bought and the model has an API.
pub fn against_the_api(search: &BuySearch) -> Option<Line> {
    let monthly = search.monthly.as_ref()?;
    let (buying, api) =
        (monthly.buying.as_ref().filter(|it| it.wear > 0.0)?, monthly.api.as_ref()?);
    let [own, theirs] = [buying.usd(), api.usd()].map(sum);
    let asking = team::asking(search.buyer.job().people, search.buyer.demand);
    let mut line = sentence!(
        "For {asking}, the same model costs about {theirs} a month through an API, and the machine {own}."
    );
    if api.usd() * ABOUT_THE_SAME < buying.usd() {
        line.append(sentence!(
            " {}, so buy only for privacy, control or much more use.",
            Hue::Ink.on("The API is cheaper")
        ));
    }
    api.rates.iter().all(Option::is_some).then_some(line)
}

fn buy(buying: &Buying, Buyer { costs, .. }: &Buyer) -> Way {
    let electricity = buying
        .electricity
        .map_or("electricity unknown".into(), |usd| format!("{} of electricity", sum(usd)));
    let is_kept = buying.machine.bill.step == Step::Keep;
    let years = if costs.years == 1.0 { "a year".into() } else { format!("{} years", costs.years) };
    Way {
        name: if is_kept { "Keep" } else { "Buy" },
        doing: if is_kept { "your own machine" } else { "buying" },
        usd: buying.usd(),
        what: names::of(&buying.machine),
        working: format!("{} to pay it off over {years} · {electricity}", sum(buying.wear)),
    }
}

fn rent(renting: &Renting) -> Way {
    let (what, basis) = match &renting.listed {
        Some((setup, rental)) => (setup.name(), format!("{}, {}", rental.provider, rental.date)),
        None => ("A machine of your choice".into(), "your price".into()),
    };
    let rate = figure::dollars(renting.usd_per_hour);
    let working =
        format!("{rate} an hour for {} hours a day · {basis}", figure::rounded(renting.hours, 2));
    Way { name: "Rent", doing: "renting", usd: renting.usd(), what, working }
}

fn api(bill: &ApiBill) -> Way {
    let part = |usd, rate: Option<f64>, name| match rate {
        Some(rate) => {
            format!("{} for {name} at {} a million", sum(usd), figure::dollars(rate))
        }
        None => format!("{name} left out, for want of a price"),
    };
    let what = match bill.listed {
        Some(price) if bill.is_partly_typed => {
            format!("Your price, and {}'s of {}", price.provider, price.year)
        }
        Some(price) => format!("{}, {}, unverified", price.provider, price.year),
        None => "Your prices".into(),
    };
    let parts = izip!(bill.sums, bill.rates, ["input", "cached input", "output"]);
    let parts = parts.filter(|&(usd, _, name)| usd > 0.0 || name != "cached input");
    let working = parts.map(|(usd, rate, name)| part(usd, rate, name)).join(" · ");
    Way { name: "API", doing: "an API", usd: bill.usd(), what, working }
}

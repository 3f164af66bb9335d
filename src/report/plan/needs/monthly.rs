//! Buy, rent or API: what the same work costs a month, and when buying pays off.

use super::names;
use crate::plan::buying::{ApiBill, Buying, Monthly, Payoff, Renting, Search};
use crate::report::{Bar, Bars, Block, Cell, Hue, Line, Segment, Table, cells, sentence};
use crate::scenario::Scenario;
use crate::text::figure;

/// One way to get the work done.
struct Way {
    name: &'static str,
    usd: f64,
    /// What it is, and its price's date.
    what: String,
    /// What the sum is made of.
    working: String,
}

/// Empty where no machine does the job.
pub fn monthly(search: &Search) -> Vec<Block> {
    let Some(monthly) = search.monthly() else { return Vec::new() };
    let scenario = search.scenario();
    let ways = [
        monthly.buying.as_ref().map(|buying| buy(buying, scenario)),
        monthly.renting.as_ref().map(|renting| rent(renting, scenario)),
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
    let chart = (!ways.is_empty())
        .then(|| Block::chart(bars, table).assuming(super::assumptions(scenario)));
    let verdict = Block::Paragraph(verdict(&monthly, &ways, scenario));
    [verdict].into_iter().chain(chart).chain([Block::note(work(&monthly, scenario))]).collect()
}

fn verdict(monthly: &Monthly, ways: &[Way], scenario: &Scenario) -> Line {
    let mut line = Line::default();
    if let [_, _, ..] = ways
        && let Some(cheapest) = ways.iter().min_by(|a, b| a.usd.total_cmp(&b.usd))
    {
        let name = match cheapest.name {
            "Buy" => "buying",
            "Rent" => "renting",
            _ => "an API",
        };
        let requests = about(monthly.requests_a_day, "request");
        line.add_sentence(sentence!(
            "for {requests} a day, {} is the cheapest, at {} a month",
            Hue::Ink.on(name),
            sum(cheapest.usd)
        ));
    }
    let payoffs = [
        (monthly.against_the_api(), "the API", "request"),
        (monthly.against_renting(scenario), "renting", "hour"),
    ];
    for (payoff, other, unit) in payoffs {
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

fn work(monthly: &Monthly, Scenario { costs, needs, request, .. }: &Scenario) -> String {
    let who = if request.users == 1 {
        "one person".into()
    } else {
        figure::whole(request.users) + " people"
    };
    let pace = match needs.pause.0 {
        0.0 => "without a break".into(),
        _ => format!("with a pause of {} after each answer", figure::time(needs.pause)),
    };
    let cache = if monthly.api.is_some() {
        " Some APIs charge less for input that they have cached."
    } else {
        ""
    };
    format!(
        "Each sum is for a month. The work is that of {who} asking {pace}, for {} hours of every day.{cache}",
        costs.hours
    )
}

fn buy(buying: &Buying, Scenario { costs, .. }: &Scenario) -> Way {
    let electricity = buying
        .electricity
        .map_or("electricity unknown".into(), |usd| format!("{} of electricity", sum(usd)));
    let years = if costs.years == 1.0 { "a year".into() } else { format!("{} years", costs.years) };
    Way {
        name: "Buy",
        usd: buying.usd(),
        what: names::of(&buying.machine),
        working: format!("{} to pay it off over {years} · {electricity}", sum(buying.wear)),
    }
}

fn rent(renting: &Renting, Scenario { costs, .. }: &Scenario) -> Way {
    let (what, basis) = match &renting.listed {
        Some((setup, rental)) => (setup.name(), format!("{}, {}", rental.provider, rental.date)),
        None => ("A machine of your choice".into(), "your price".into()),
    };
    let rate = figure::dollars(renting.usd_per_hour);
    let working = format!("{rate} an hour for {} hours a day · {basis}", costs.hours);
    Way { name: "Rent", usd: renting.usd, what, working }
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
    let [input, output] = bill.rates;
    let working =
        format!("{} · {}", part(bill.input, input, "input"), part(bill.output, output, "output"));
    Way { name: "API", usd: bill.usd(), what, working }
}

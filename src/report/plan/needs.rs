//! What meets my needs.

use crate::catalog::{Price, PriceKind, Setup, Split, Status};
use crate::estimate::{Fit, Limit};
use crate::plan::search::{Candidate, Need, Search, search};
use crate::report::block::spans;
use crate::report::document::object;
use crate::report::words::{self, rate_cell, time_cell};
use crate::report::{Bar, Bars, Block, Cell, Hue, Line, Segment, Span, Table, explorer};
use crate::scenario::{Order, Scenario};
use crate::text::figure;
use crate::units::Seconds;
use serde_json::Value;
use std::sync::Arc;

/// The chart shows this many; its table has them all.
const MOST_BARS: usize = 6;

pub fn assumptions(scenario: &Scenario) -> String {
    let needs = scenario.needs;
    let budget = needs.budget.map(|it| format!(", for at most {}", figure::dollars(it)));
    format!(
        "{}; a wait of at most {} and at least {}{}",
        words::assumptions(scenario),
        figure::time(Seconds(needs.wait)),
        figure::speed(needs.speed),
        budget.unwrap_or_default()
    )
}

pub fn report(scenario: &Scenario) -> Vec<Block> {
    let search = search(scenario);
    let mut blocks = vec![Block::Answer(answer(scenario, &search))];
    let listed: Vec<&Candidate> = search.misses.iter().chain(&search.found).collect();
    if listed.is_empty() {
        return blocks;
    }
    let bars = listed.iter().take(MOST_BARS).map(|it| bar(scenario, it)).collect();
    blocks.push(
        Block::chart(Bars { bars, legend: Vec::new() }, table(scenario, &listed))
            .assuming(assumptions(scenario)),
    );
    blocks.push(Block::Note(cost_note(scenario, &listed)));
    let title =
        format!("Prices and power of all {}", figure::counted(listed.len() as u32, "set-up"));
    blocks.push(Block::Fold(title, Arc::new(vec![Block::table(prices(scenario, &listed))])));
    blocks
}

fn answer(scenario: &Scenario, search: &Search) -> Line {
    let certain = || search.found.iter().filter(|it| it.can_be_judged(scenario.needs));
    let Some(best) = certain().next() else {
        let mut line = match search.found.len() as u32 {
            0 => spans!["Nothing in the catalog meets these needs"],
            count => spans![format!(
                "Nothing with a known price meets these needs ({} might: type in a price below)",
                figure::counted(count, "set-up")
            )],
        };
        line.append(match search.misses.first() {
            Some(miss) => spans!["; the nearest is ", Hue::Ink.on(miss.setup.full_name()), "."],
            None if search.found.is_empty() => spans![
                ": eight chips lack the ",
                Limit::Capacity,
                ". Try fewer bits, fewer users or a shorter prompt."
            ],
            None => spans!["."],
        });
        return line;
    };
    let kind = match (scenario.needs.order, best.dollars) {
        (Order::Cheapest, Some(_)) => "cheapest with a known price",
        _ if scenario.needs.budget.is_some() => "smallest with a known price",
        _ => "smallest",
    };
    let start = match certain().count() {
        1 => "1 set-up qualifies: ".into(),
        count => format!("{count} set-ups can do it; the {kind} is "),
    };
    let mut line = spans![start, Hue::Ink.on(best.setup.full_name())];
    line.0.extend(conditions(scenario, best).map(|it| Span::Text(format!(", {it}"))));
    if let Some((dollars, price)) = best.dollars.zip(scenario.costs.price(&best.setup)) {
        line.append(spans![
            ", at ",
            Hue::Ink.on(figure::dollars(dollars)),
            format!(" ({})", price_words(&price))
        ]);
    }
    line.push(match (is_borderline(scenario, best), !best.speed.untested.is_empty()) {
        (true, true) => ". It is borderline, and its speed is untested.",
        (true, false) => ". It is borderline: part of its 80% range misses.",
        (false, true) => ". Its speed is untested.",
        (false, false) => ".",
    });
    line
}

fn price_words(price: &Price) -> String {
    let kind = match price.kind {
        PriceKind::Yours => return "your price".into(),
        PriceKind::Current => format!("price of {}", price.date),
        PriceKind::Launch => "old launch price".into(),
        PriceKind::Estimate => "undated estimate".into(),
    };
    let buys = if price.buys == "card only" { "without the host computer" } else { &price.buys };
    let doubt = if price.status == Status::Unverified { ", unverified" } else { "" };
    format!("{kind}{doubt}, {buys}")
}

fn need_id(need: Need) -> &'static str {
    match need {
        Need::Wait => "wait",
        Need::Speed => "speed",
        Need::Budget => "budget",
        Need::Memory => "memory",
    }
}

/// The need that binds, or for a miss the needs to relax.
fn binding(it: &Candidate) -> Line {
    let ((need, strain), timing) = (it.tightest(), it.speed.timing);
    if strain <= 1.0 {
        let mut line = spans![format!("tightest on {}", need_id(need))];
        if let Some(limit) = it.limit(need) {
            line.append(spans![" (", limit, ")"]);
        }
        return line;
    }
    // Rounded away from the estimate, so that the relaxed need is met.
    let relax = |&(need, _): &(Need, f64)| match need {
        Need::Wait => {
            let wait = figure::rounded(timing.first_token().0 * 1.06, 2);
            (format!("a wait of {}", figure::time(Seconds(wait))), format!("wait={wait}"))
        }
        Need::Speed => {
            let speed = figure::rounded(timing.writing_rate() * 0.94, 2);
            (figure::speed(speed), format!("speed={speed}"))
        }
        Need::Budget | Need::Memory => {
            let budget = it.dollars.unwrap_or(0.0).ceil();
            (format!("a budget of {}", figure::dollars(budget)), format!("budget={budget}"))
        }
    };
    let (texts, queries): (Vec<_>, Vec<_>) =
        it.strains.iter().filter(|it| it.1 > 1.0).map(relax).unzip();
    spans!["misses; relax to ", Span::action(texts.join(" and "), queries.join("&"))]
}

/// Whether it qualifies by its estimate, but not by its whole range.
fn is_borderline(scenario: &Scenario, it: &Candidate) -> bool {
    let (needs, speed) = (scenario.needs, &it.speed);
    it.qualifies()
        && (speed.first_token().high.0 > needs.wait || speed.writing_rate().low < needs.speed)
}

/// What has to be done for it to deliver.
fn conditions(scenario: &Scenario, it: &Candidate) -> impl Iterator<Item = &'static str> + use<> {
    held([
        (it.split == Some(Split::Layer), "split by layers"),
        (it.split == Some(Split::Tensor), "split by tensors"),
        (it.memory.fit == Fit::RaiseLimit, "with the GPU limit raised"),
        (matches!(it.memory.fit, Fit::Offload { .. }), "with offload"),
        (!it.engine.loads(scenario.workload.format), "in another format of this size"),
    ])
}

fn held<const N: usize>(cases: [(bool, &str); N]) -> impl Iterator<Item = &str> {
    cases.into_iter().filter(|case| case.0).map(|case| case.1)
}

/// The need that binds, and what could keep the set-up from delivering.
fn standing(scenario: &Scenario, it: &Candidate) -> Line {
    let untested = !it.speed.untested.is_empty();
    let doubts = held([(is_borderline(scenario, it), "borderline"), (untested, "untested")]);
    let mut line = binding(it);
    line.push(
        doubts.chain(conditions(scenario, it)).flat_map(|it| [" · ", it]).collect::<String>(),
    );
    line
}

fn per_million(scenario: &Scenario, it: &Candidate) -> Option<f64> {
    scenario.costs.per_million_tokens(&it.setup, it.speed.timing.served_rate())
}

fn open(scenario: &Scenario, it: &Candidate, text: String) -> Span {
    Span::Action { text, query: it.query(scenario), reveal: true }
}

fn bar(scenario: &Scenario, it: &Candidate) -> Bar {
    let timing = it.speed.timing;
    let (wait, rate) = (figure::time(timing.first_token()), figure::speed(timing.writing_rate()));
    let basis = words::basis(it.speed.decode.level.basis);
    let mut caption = spans![format!("first token {wait} · {rate} {basis} · ")];
    caption.append(standing(scenario, it));
    let cost =
        per_million(scenario, it).map(|it| format!("{} a million tokens · ", figure::dollars(it)));
    let price = scenario.costs.price(&it.setup).map(|it| format!("{} · ", price_words(&it)));
    let money = ["\n".into(), cost.unwrap_or_default(), price.unwrap_or_default()];
    caption.append(spans![money.concat(), open(scenario, it, "Open".into())]);
    let paint = if it.qualifies() { Segment::solid } else { Segment::pale };
    Bar {
        name: it.setup.name(),
        aside: explorer::aside(&it.setup, it.engine),
        segments: it.dollars.map(|dollars| paint(Hue::Muted, dollars)).into_iter().collect(),
        figure: it.dollars.map_or("Price unknown".into(), figure::dollars),
        caption,
        ..Bar::default()
    }
}

fn cost_note(scenario: &Scenario, listed: &[&Candidate]) -> Line {
    let costs = &scenario.costs;
    let mut line = spans![format!(
        "Bars show the price. The cost of a million output tokens assumes working flat out for {} \
         hours a day over {} years at {} a kWh. Borderline: its 80% range crosses your limit. Untested: no run backs it.",
        costs.hours,
        costs.years,
        figure::dollars(costs.electricity)
    )];
    let able = listed.iter().filter(|it| it.qualifies());
    let cheapest = able.filter_map(|it| Some((it, per_million(scenario, it)?)));
    if let Some(((it, cost), api)) = cheapest.min_by(|a, b| a.1.total_cmp(&b.1)).zip(costs.api) {
        let text = format!(
            " The lowest is {} on {}, against your API price of {}.",
            figure::dollars(cost),
            it.setup.full_name(),
            figure::dollars(api)
        );
        line.push(Hue::Ink.on(text));
    }
    line
}

fn table(scenario: &Scenario, listed: &[&Candidate]) -> Table {
    let row = |it: &&Candidate| {
        let price = scenario.costs.price(&it.setup);
        vec![
            Cell::text(open(scenario, it, it.setup.full_name())),
            time_cell(it.speed.timing.first_token()),
            rate_cell(it.speed.timing.writing_rate()),
            Cell { line: standing(scenario, it), value: None },
            Cell::maybe(it.dollars, figure::dollars),
            Cell::text(price.map_or("unknown".into(), |price| price_words(&price))),
            Cell::maybe(per_million(scenario, it), figure::dollars),
            Cell::maybe(scenario.costs.api, figure::dollars),
        ]
    };
    let columns = "Set-up|First token [s]|Tokens/s each []|Limit|Price [USD]|Kind of price|\
                   A million tokens [USD]|Your API price [USD]";
    Table::new("Set-ups for these needs", columns, listed.iter().map(row).collect())
}

fn prices(scenario: &Scenario, listed: &[&Candidate]) -> Table {
    let row = |it: &&Candidate| {
        let setup = &it.setup;
        let entry = |key, what: &str, value: Option<f64>| {
            let one = Setup { count: 1, ..setup.clone() };
            let label = format!("{what} of one {}", one.full_name());
            let entry = format!("{}:{}", setup.chip.id, setup.memory_gib);
            let shown = value.map_or(String::new(), figure::exact);
            Cell { value, ..Cell::text(Span::Entry { label, key, entry, value: shown }) }
        };
        let (price, watts) = (scenario.costs.price(setup), scenario.costs.watts(setup));
        vec![
            Cell::text(open(scenario, it, setup.full_name())),
            entry("prices", "Price", price.as_ref().map(|price| price.dollars)),
            Cell::text(price.map_or("unknown".into(), |price| price_words(&price))),
            entry("watts", "Power", watts.map(|watts| watts.0)),
            Cell::text(watts.map_or("unknown", |watts| watts.1.name())),
        ]
    };
    let columns = "Set-up|Dollars for one []|Kind of price|Watts for one []|Status of power";
    // Not by rank, or a row would move away while its price is typed.
    let mut listed = listed.to_vec();
    listed.sort_by_key(|it| it.setup.chip.short_name.clone());
    Table::new("Prices and power", columns, listed.iter().map(row).collect())
}

pub fn document(scenario: &Scenario) -> Value {
    let search = search(scenario);
    let result = |it: &Candidate| {
        let price = scenario.costs.price(&it.setup);
        object([
            ("chip", it.setup.entry().into()),
            ("link", scenario.with(&it.query(scenario)).link().into()),
            ("first_token_s", it.speed.timing.first_token().0.into()),
            ("tokens_per_s", it.speed.timing.writing_rate().into()),
            ("binds", need_id(it.tightest().0).into()),
            ("usd", it.dollars.into()),
            ("price_kind", price.map(|price| price_words(&price)).into()),
            ("usd_per_million_tokens", per_million(scenario, it).into()),
        ])
    };
    object([
        ("results", search.found.iter().map(result).collect()),
        ("nearest_misses", search.misses.iter().map(result).collect()),
        ("api_usd_per_million_tokens", scenario.costs.api.into()),
    ])
}

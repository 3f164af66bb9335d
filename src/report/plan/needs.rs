//! What meets my needs.

use crate::catalog::Split;
use crate::estimate::{Fit, Limit};
use crate::plan::search::{Candidate, Need, Search, search};
use crate::report::words;
use crate::report::{Bar, Bars, Block, Cell, Hue, Line, Segment, Span, Table, cells, sentence};
use crate::scenario::{Change, Cost, Costs, Order, Scenario};
use crate::text::figure;
use crate::units::Seconds;

/// The chart shows this many; its table has them all.
const MAX_BARS: usize = 6;

pub fn assumptions(scenario: &Scenario) -> String {
    let needs = scenario.needs;
    let budget = needs.budget.map(|budget| format!(", for at most {}", figure::dollars(budget)));
    format!(
        "{}; a wait of at most {} and at least {}{}",
        words::assumptions(scenario),
        figure::time(needs.longest_wait()),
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
    let bars = listed.iter().take(MAX_BARS).map(|candidate| bar(scenario, candidate)).collect();
    blocks.push(
        Block::chart(Bars { bars, legend: Vec::new() }, table(scenario, &listed))
            .assuming(assumptions(scenario)),
    );
    blocks.push(Block::Note(cost_note(scenario, &listed)));
    let title =
        format!("Prices and power of all {}", figure::counted(listed.len() as u32, "set-up"));
    blocks.push(Block::fold(title, Block::table(prices(scenario, &listed))));
    blocks
}

fn answer(scenario: &Scenario, search: &Search) -> Line {
    let certain =
        || search.found.iter().filter(|candidate| candidate.can_be_judged(scenario.needs));
    let Some(best) = certain().next() else {
        let mut line = match search.found.len() as u32 {
            0 => sentence!("Nothing in the catalog meets these needs"),
            count => sentence!(
                "Nothing with a known price meets these needs ({} might: type in a price below)",
                figure::counted(count, "set-up")
            ),
        };
        line.append(match search.misses.first() {
            Some(miss) => sentence!("; the nearest is {}.", Hue::Ink.on(miss.setup.full_name())),
            None if search.found.is_empty() => sentence!(
                ": eight chips lack the {}, or no engine starts these settings. Try fewer bits, fewer users or a shorter prompt.",
                Limit::Capacity
            ),
            None => sentence!("."),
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
    let mut line = sentence!("{start}{}", Hue::Ink.on(best.setup.full_name()));
    line.0.extend(conditions(best).map(|text| Span::Text(format!(", {text}"))));
    if let Some((dollars, price)) = best.dollars.zip(best.chip_price) {
        line.append(sentence!(
            ", at {} ({})",
            Hue::Ink.on(figure::dollars(dollars)),
            words::price(price)
        ));
    }
    line.push(match (is_borderline(scenario, best), !best.speed.untested.is_empty()) {
        (true, true) => ". It is borderline, and its speed is untested.",
        (true, false) => ". It is borderline: part of its 80% range misses.",
        (false, true) => ". Its speed is untested.",
        (false, false) => ".",
    });
    line
}

/// The need that binds, or for a miss the needs to relax.
fn binding(candidate: &Candidate) -> Line {
    let ((need, strain), timing) = (candidate.tightest(), candidate.speed.timing);
    if strain <= 1.0 {
        let mut line = sentence!("tightest on {need}");
        if let Some(limit) = candidate.limit(need) {
            line.append(sentence!(" ({})", limit));
        }
        return line;
    }
    // Rounded away from the estimate, so that the relaxed need is met.
    let relax = |&(need, _): &(Need, f64)| match need {
        Need::Wait => {
            let wait = Seconds(figure::rounded(timing.ttft().0 * 1.06, 2));
            (format!("a wait of {}", figure::time(wait)), Change::Wait(Some(wait)))
        }
        Need::Speed => {
            let speed = figure::rounded(timing.writing_rate() * 0.94, 2);
            (figure::speed(speed), Change::Speed(speed))
        }
        Need::Budget | Need::Memory => {
            let budget = candidate.dollars.unwrap_or(0.0).ceil();
            (format!("a budget of {}", figure::dollars(budget)), Change::Budget(Some(budget)))
        }
    };
    let missed = candidate.strains.iter().filter(|(_, strain)| *strain > 1.0);
    let (texts, changes): (Vec<_>, Vec<_>) = missed.map(relax).unzip();
    sentence!("misses; relax to {}", Span::action(texts.join(" and "), changes))
}

/// Whether it qualifies by its estimate, but not by its whole range.
fn is_borderline(scenario: &Scenario, candidate: &Candidate) -> bool {
    let (needs, speed) = (scenario.needs, &candidate.speed);
    candidate.qualifies()
        && (speed.ttft().high > needs.longest_wait() || speed.writing_rate().low < needs.speed)
}

/// What has to be done for it to deliver.
fn conditions(candidate: &Candidate) -> impl Iterator<Item = &'static str> + use<> {
    that_hold([
        (candidate.split == Some(Split::Layer), "split by layers"),
        (candidate.split == Some(Split::Tensor), "split by tensors"),
        (candidate.memory.fit == Fit::RaiseLimit, "with the GPU limit raised"),
        (matches!(candidate.memory.fit, Fit::Offload { .. }), "with offload"),
        (candidate.speed.timing.queued > 0, "with a queue"),
    ])
}

fn that_hold<const N: usize>(cases: [(bool, &str); N]) -> impl Iterator<Item = &str> {
    cases.into_iter().filter(|case| case.0).map(|case| case.1)
}

/// The need that binds, and what could keep the set-up from delivering.
fn standing(scenario: &Scenario, candidate: &Candidate) -> Line {
    let untested = !candidate.speed.untested.is_empty();
    let doubts =
        that_hold([(is_borderline(scenario, candidate), "borderline"), (untested, "untested")]);
    let mut line = binding(candidate);
    doubts.chain(conditions(candidate)).for_each(|text| line.push(format!(" · {text}")));
    line
}

fn open(candidate: &Candidate, text: String) -> Span {
    Span::action(text, candidate.changes())
}

fn bar(scenario: &Scenario, candidate: &Candidate) -> Bar {
    let timing = candidate.speed.timing;
    let (wait, rate) = (figure::time(timing.ttft()), figure::speed(timing.writing_rate()));
    let basis = words::basis(candidate.speed.decode.basis);
    let mut caption = sentence!("first token {wait} · {rate} {basis} · ");
    caption.append(standing(scenario, candidate));
    let cost = candidate
        .dollars_per_million_tokens
        .map(|cost| figure::dollars(cost) + " a million tokens · ");
    let price = candidate.chip_price.map(|price| words::price(price) + " · ");
    let money = ["\n".into(), cost.unwrap_or_default(), price.unwrap_or_default()];
    caption.append(sentence!("{}{}", money.concat(), open(candidate, "Open".into())));
    let paint = if candidate.qualifies() { Segment::solid } else { Segment::pale };
    Bar {
        name: candidate.setup.name(),
        aside: words::about(&candidate.setup, candidate.engine, None),
        segments: candidate.dollars.map(|dollars| paint(Hue::Muted, dollars)).into_iter().collect(),
        figure: candidate.dollars.map_or("Price unknown".into(), figure::dollars),
        caption,
        ..Bar::default()
    }
}

fn cost_note(scenario: &Scenario, listed: &[&Candidate]) -> Line {
    let costs @ Costs { hours, years, .. } = &scenario.costs;
    let mut line = sentence!(
        "Bars show the price. The cost of a million output tokens assumes working flat out for {hours} \
         hours a day over {years} years at {} a kWh. Borderline: its 80% range crosses your limit. Untested: no run backs it.",
        figure::dollars(costs.electricity)
    );
    let able = listed.iter().filter(|candidate| candidate.qualifies());
    let cheapest =
        able.filter_map(|candidate| Some((candidate, candidate.dollars_per_million_tokens?)));
    if let Some(((candidate, cost), api)) =
        cheapest.min_by(|a, b| a.1.total_cmp(&b.1)).zip(costs.api)
    {
        let text = format!(
            " The lowest is {} on {}, against your API price of {}.",
            figure::dollars(cost),
            candidate.setup.full_name(),
            figure::dollars(api)
        );
        line.push(Hue::Ink.on(text));
    }
    line
}

fn table(scenario: &Scenario, listed: &[&Candidate]) -> Table {
    let row = |candidate: &&Candidate| {
        cells![
            open(candidate, candidate.setup.full_name()),
            candidate.speed.timing.ttft(),
            Cell::rate(candidate.speed.timing.writing_rate()),
            standing(scenario, candidate),
            Cell::maybe(candidate.dollars, figure::dollars),
            candidate.chip_price.map_or("unknown".into(), words::price),
            Cell::maybe(candidate.dollars_per_million_tokens, figure::dollars),
            Cell::maybe(scenario.costs.api, figure::dollars)
        ]
    };
    let columns = "Set-up|First token [s]|Tokens/s each []|Limit|Price [USD]|Kind of price|\
                   A million tokens [USD]|Your API price [USD]";
    Table::new("Set-ups for these needs", columns, listed.iter().map(row))
}

fn prices(scenario: &Scenario, listed: &[&Candidate]) -> Table {
    let row = |candidate: &&Candidate| {
        let setup = &candidate.setup;
        let input = |cost, value: Option<f64>| {
            let shown = value.map_or(String::new(), figure::exact);
            Cell { value, ..Cell::from(Span::Input { cost, chip: setup.alone(), value: shown }) }
        };
        let watts = scenario.costs.watts(setup);
        cells![
            open(candidate, setup.full_name()),
            input(Cost::Price, candidate.chip_price.map(|price| price.dollars())),
            candidate.chip_price.map_or("unknown".into(), words::price),
            input(Cost::Power, watts.map(|watts| watts.0)),
            watts.map_or("unknown".into(), |(_, status)| status.to_string())
        ]
    };
    let columns = "Set-up|Dollars for one []|Kind of price|Watts for one []|Status of power";
    // Not by rank, or a row would move away while its price is typed.
    let mut listed = listed.to_vec();
    listed.sort_by_key(|candidate| candidate.setup.chip.short_name.clone());
    Table::new("Prices and power", columns, listed.iter().map(row))
}

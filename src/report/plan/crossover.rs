//! Where the winner changes.

use crate::catalog::Setup;
use crate::estimate::Limit;
use crate::plan::crossover::{Crossover, Lead, Sweep, sweep};
use crate::report::block::spans;
use crate::report::document::object;
use crate::report::verdict::with_sram;
use crate::report::words::{self, count_cell, time_cell};
use crate::report::{Axis, Block, Cell, Hue, Line, Mark, Plot, Series, Table, Zone};
use crate::scenario::Scenario;
use crate::text::figure;
use crate::units::Seconds;
use serde_json::Value;
use std::sync::Arc;

/// The sentence tells of this many changes of lead.
const MOST_LEADS: usize = 4;

fn swept(scenario: &Scenario) -> Sweep {
    sweep(&scenario.estimators(), scenario.request, scenario.workload.model.shape.context)
}

fn tokens(prompt: u32) -> String {
    figure::whole(figure::rounded(prompt.into(), 2))
}

pub fn assumptions(scenario: &Scenario) -> String {
    let answer = figure::whole(scenario.request.answer.into());
    format!("{}; a {answer}-token answer", words::workload_assumptions(scenario))
}

pub fn report(scenario: &Scenario) -> Vec<Block> {
    let (sweep, assumptions) = (swept(scenario), assumptions(scenario));
    let ranked = (!sweep.leads.is_empty()).then(|| sentence(scenario, &sweep));
    let answer = Block::Answer(with_sram(ranked, sweep.has_untimed).unwrap_or_else(|| {
        spans!["None of these chips holds even a short prompt: ", Limit::Capacity, " is the limit."]
    }));
    if sweep.leads.is_empty() {
        return vec![answer];
    }
    let mut blocks = vec![
        answer,
        Block::chart(plot(scenario, &sweep), times(scenario, &sweep)).assuming(assumptions),
        Block::Note(spans![
            Hue::Compute.on("Dots"),
            " mark where one chip overtakes another, and ",
            Hue::Capacity.on("a line ends"),
            " where memory does. Lower is quicker. All times are estimates.",
        ]),
    ];
    if !sweep.crossovers.is_empty() {
        let title = format!("The {}", figure::counted(sweep.crossovers.len() as u32, "crossover"));
        blocks.push(Block::Fold(title, Arc::new(vec![Block::table(crossovers(scenario, &sweep))])));
    }
    blocks
}

fn sentence(scenario: &Scenario, sweep: &Sweep) -> Line {
    let name =
        |index: usize| Hue::Ink.on(words::name_among(&scenario.setups[index], &scenario.setups));
    let mut line = Line::default();
    for (index, lead) in sweep.leads.iter().take(MOST_LEADS).enumerate() {
        let from = tokens(lead.from);
        line.append(match (index, lead.by_memory) {
            (0, _) if sweep.leads.len() > 1 => {
                spans![name(lead.setup), " is quickest for short prompts"]
            }
            (0, _) if sweep.ends[lead.setup].is_some() => {
                spans![name(lead.setup), " is quickest wherever it fits"]
            }
            (0, _) => spans![name(lead.setup), " leads at every prompt length"],
            (_, true) => spans![
                format!("; its memory ends at about {from} tokens, and "),
                name(lead.setup),
                " takes over"
            ],
            (_, false) => {
                spans!["; ", name(lead.setup), format!(" overtakes it at about {from} tokens")]
            }
        });
    }
    let (first, last) = (sweep.prompts.first(), sweep.prompts.last());
    line.push(match sweep.too_close[..] {
        [] => ".".to_owned(),
        [(from, to)] if (Some(&from), Some(&to)) == (first, last) => {
            ", but it is too close to call against the runner-up.".into()
        }
        [(from, to)] => format!(
            ". The top two are too close to call from {} to {} tokens.",
            tokens(from),
            tokens(to)
        ),
        _ => ". The top two are too close to call in the shaded stretches.".into(),
    });
    if let ([_], Some(it)) = (&sweep.leads[..], sweep.crossovers.first()) {
        let at = format!(" at about {} tokens.", tokens(it.prompt));
        line.append(spans![" Further back, ", name(it.after), " overtakes ", name(it.before), at]);
    }
    line
}

fn points(sweep: &Sweep, setup: usize) -> impl Iterator<Item = (u32, Seconds)> {
    let totals = sweep.totals[setup].iter().map(|total| total.value);
    sweep.prompts.iter().copied().zip(totals).chain(sweep.ends[setup])
}

fn plot(scenario: &Scenario, sweep: &Sweep) -> Plot {
    let place = |(prompt, total): (u32, Seconds)| (f64::from(prompt), total.0);
    let line = |(index, setup): (usize, &Setup)| {
        let leads = sweep.leads.iter().any(|lead| lead.setup == index);
        Series {
            label: words::name_among(setup, &scenario.setups),
            hue: if leads || scenario.open.as_ref() == Some(setup) { Hue::Ink } else { Hue::Muted },
            dashed: index % 2 == 1,
            points: points(sweep, index).map(place).collect(),
        }
    };
    let series: Vec<Series> =
        scenario.setups.iter().enumerate().map(line).filter(|it| !it.points.is_empty()).collect();
    let crossing = |it: &Crossover| {
        let leads = sweep.leads.iter().any(|lead| lead.from == it.prompt + 1);
        Mark::dot(
            place((it.prompt, it.total)),
            Hue::Compute,
            if leads { tokens(it.prompt) } else { String::new() },
        )
    };
    let ends =
        sweep.ends.iter().flatten().map(|&end| Mark::dot(place(end), Hue::Capacity, String::new()));
    let zone = |&(from, to): &(u32, u32)| Zone {
        from: from.into(),
        to: to.into(),
        hue: Hue::Muted,
        label: "too close to call",
        short: "too close",
    };
    let x = Axis::around("Prompt, tokens", sweep.prompts.iter().map(|&it| it.into()), 1.0);
    let totals = series.iter().flat_map(|it| &it.points).map(|point| point.1);
    let y = Axis { is_time: true, ..Axis::around("Total time", totals, 1.5) };
    Plot {
        marks: sweep.crossovers.iter().map(crossing).chain(ends).collect(),
        zones: sweep.too_close.iter().map(zone).collect(),
        series,
        ..Plot::new(x, y, 440)
    }
}

fn times(scenario: &Scenario, sweep: &Sweep) -> Table {
    let mut rows = Vec::new();
    for (index, setup) in scenario.setups.iter().enumerate() {
        let last = points(sweep, index).count();
        let listed =
            points(sweep, index).enumerate().filter(|(at, _)| at % 6 == 0 || at + 1 == last);
        rows.extend(listed.map(|(_, (prompt, total))| {
            vec![Cell::text(setup.full_name()), count_cell(prompt), time_cell(total)]
        }));
    }
    Table::new("Total time against prompt length", "Chip|Prompt [tokens]|Total [s]", rows)
}

fn crossovers(scenario: &Scenario, sweep: &Sweep) -> Table {
    let name = |index: usize| Cell::text(scenario.setups[index].full_name());
    let row = |it: &Crossover| {
        vec![name(it.before), name(it.after), count_cell(it.prompt), time_cell(it.total)]
    };
    let columns = "Quicker before|Quicker after|Prompt [tokens]|Total [s]";
    Table::new("Crossovers", columns, sweep.crossovers.iter().map(row).collect())
}

pub fn document(scenario: &Scenario) -> Value {
    let sweep = swept(scenario);
    let entry = |index: usize| Value::from(scenario.setups[index].entry());
    let crossover = |it: &Crossover| {
        let (before, after) = (entry(it.before), entry(it.after));
        object([
            ("prompt", it.prompt.into()),
            ("total_s", it.total.0.into()),
            ("before", before),
            ("after", after),
        ])
    };
    let lead = |it: &Lead| object([("chip", entry(it.setup)), ("from_prompt", it.from.into())]);
    let line = |index: usize| {
        object([
            ("chip", entry(index)),
            ("prompts", points(&sweep, index).map(|point| point.0).collect()),
            ("totals_s", points(&sweep, index).map(|point| point.1.0).collect()),
            ("memory_ends_at", sweep.ends[index].map(|end| end.0).into()),
        ])
    };
    object([
        ("results", (0..scenario.setups.len()).map(line).collect()),
        ("crossovers", sweep.crossovers.iter().map(crossover).collect()),
        ("leads", sweep.leads.iter().map(lead).collect()),
        ("too_close", sweep.too_close.iter().map(|&(from, to)| vec![from, to]).collect()),
    ])
}

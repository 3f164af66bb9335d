//! A whole conversation on each set-up.

use crate::catalog::{Engine, Setup};
use crate::estimate::{Limit, Request};
use crate::plan::conversation::{Talk, talk, turn};
use crate::report::block::spans;
use crate::report::document::{object, seconds, time_range, whole};
use crate::report::verdict::{quickest, with_sram};
use crate::report::words::{self, count_cell, time_cell};
use crate::report::{Axis, Bar, Bars, Block, Cell, Hue, Line, Plot, Series, Table, explorer};
use crate::scenario::Scenario;
use crate::text::figure;
use serde_json::Value;
use std::sync::Arc;

/// The most turns that the chart of waits draws and lists.
const MOST_POINTS: usize = 20;

struct Row<'a> {
    setup: &'a Setup,
    engine: Engine,
    talk: Talk,
}

fn rows(scenario: &Scenario) -> Vec<Row<'_>> {
    let mut rows = Vec::new();
    for estimator in scenario.estimators() {
        let talk = talk(&estimator, scenario.conversation, scenario.request);
        rows.push(Row {
            setup: estimator.deployment.setup,
            engine: estimator.deployment.engine,
            talk,
        });
    }
    rows
}

pub fn last_turn(scenario: &Scenario) -> Request {
    turn(scenario.conversation, scenario.conversation.turns - 1, scenario.request)
}

pub fn assumptions(scenario: &Scenario) -> String {
    let it = scenario.conversation;
    format!(
        "{}; {} starting from {} tokens, each adding {} and writing {}; {} miss the cache",
        words::workload_assumptions(scenario),
        figure::counted(it.turns, "turn"),
        figure::whole(it.start.into()),
        figure::whole(it.added.into()),
        figure::whole(it.written.into()),
        figure::percent(it.miss),
    )
}

pub fn report(scenario: &Scenario) -> Vec<Block> {
    let (rows, assumptions) = (rows(scenario), assumptions(scenario));
    let context = last_turn(scenario).context();
    let shape = &scenario.workload.model.shape;
    let beyond = match shape.is_exceeded_by(context) {
        true => format!(", past the {} that the model was built for", figure::whole(shape.context)),
        false => String::new(),
    };
    let bars = Bars { bars: rows.iter().map(bar).collect(), legend: explorer::time_legend() };
    vec![
        Block::Answer(answer(scenario, &rows)),
        Block::chart(bars, table(&rows)).assuming(&assumptions),
        Block::note(format!(
            "The context ends at {} tokens{beyond}. Waits are for turns that find their cache; a \
             miss reads everything again. All times are estimates.",
            figure::whole(context)
        )),
        Block::Fold(
            "The wait at each turn".into(),
            Arc::new(vec![waits(scenario, &rows).assuming(assumptions)]),
        ),
    ]
}

fn answer(scenario: &Scenario, rows: &[Row]) -> Line {
    let is_untimed = |row: &Row| row.talk.out_of_memory.is_none() && row.talk.last.is_none();
    with_sram(ranked(scenario, rows), rows.iter().any(is_untimed)).unwrap_or_else(|| {
        spans!["None of these chips reaches the last turn: ", Limit::Capacity, " is the limit."]
    })
}

fn ranked(scenario: &Scenario, rows: &[Row]) -> Option<Line> {
    let times = rows.iter().filter_map(|row| Some((row.setup, row.talk.total()?))).collect();
    let finished = rows.iter().filter(|row| row.talk.total().is_some()).map(|row| &row.talk);
    let best =
        finished.min_by(|a, b| (a.reading + a.writing).0.total_cmp(&(b.reading + b.writing).0));
    let task = format!(" over {}", figure::counted(scenario.conversation.turns, "turn"));
    let (mut line, best) = quickest(&scenario.setups, times, &task).zip(best)?;
    let share = figure::percent(best.reading / (best.reading + best.writing));
    line.append(spans![format!("; {share} of that is "), Hue::Compute.on("reading"), "."]);
    Some(line)
}

fn outcome(talk: &Talk) -> String {
    match (talk.out_of_memory, &talk.last) {
        (Some(1), _) => "Does not fit".into(),
        (Some(turn), _) => format!("Out of memory at turn {turn}"),
        (None, None) => "Ceilings only".into(),
        (None, Some(_)) => "Finishes".into(),
    }
}

fn bar(Row { setup, engine, talk }: &Row) -> Bar {
    let mut bar = Bar {
        name: setup.name(),
        aside: explorer::aside(setup, *engine),
        figure: outcome(talk),
        ..Bar::default()
    };
    if let Some(total) = talk.total() {
        bar.segments = explorer::time_segments(talk.reading, talk.writing);
        bar.range = Some((total.low.0, total.high.0));
        bar.figure = figure::time(total.value);
    }
    let waits = match talk.waits[..] {
        [] => String::new(),
        [first] => format!("first wait {}", figure::time(first)),
        [first, .., last] => {
            let [first, last, miss] = [first, last, talk.miss].map(figure::time);
            format!("first wait {first} · last wait {last} · a late miss adds {miss}")
        }
    };
    Bar { caption: with_conditions(waits, talk), ..bar }
}

fn with_conditions(text: String, talk: &Talk) -> Line {
    match &talk.last {
        Some((speed, fit)) => explorer::with_conditions(text, speed, *fit),
        None => spans![text],
    }
}

fn table(rows: &[Row]) -> Table {
    let row = |Row { setup, talk, .. }: &Row| {
        let total = talk.total().map(|total| total.value);
        let times = [
            total,
            total.and(Some(talk.reading)),
            total.and(Some(talk.writing)),
            talk.waits.first().copied(),
            talk.waits.last().copied(),
            talk.waits.get(1).and(Some(talk.miss)),
        ];
        let names = [
            Cell::text(setup.full_name()),
            Cell { line: with_conditions(outcome(talk), talk), value: None },
        ];
        names
            .into_iter()
            .chain(times.map(|time| time.map_or_else(Cell::blank, time_cell)))
            .collect()
    };
    let columns =
        "Chip|Outcome|Total [s]|Reading [s]|Writing [s]|First wait [s]|Last wait [s]|One miss [s]";
    Table::new("Time for a whole conversation", columns, rows.iter().map(row).collect())
}

fn waits(scenario: &Scenario, rows: &[Row]) -> Block {
    let turns = scenario.conversation.turns;
    let stride = (turns as usize).div_ceil(MOST_POINTS);
    let (mut series, mut cells) = (Vec::new(), Vec::new());
    for Row { setup, talk, .. } in rows.iter().filter(|row| !row.talk.waits.is_empty()) {
        let kept = |&(index, _): &(usize, _)| {
            index < 2 || index % stride == 0 || index + 1 == talk.waits.len()
        };
        let waits = talk.waits.iter().copied().enumerate().filter(kept);
        let points = waits.clone().map(|(index, wait)| ((index + 1) as f64, wait.0)).collect();
        series.push(Series {
            label: words::name_among(setup, &scenario.setups),
            hue: Hue::Ink,
            dashed: series.len() % 2 == 1,
            points,
        });
        cells.extend(waits.map(|(index, wait)| {
            vec![Cell::text(setup.full_name()), count_cell(index as u32 + 1), time_cell(wait)]
        }));
    }
    let times = series.iter().flat_map(|it| &it.points).map(|point| point.1);
    let y = Axis { is_time: true, ..Axis::around("Wait for the first token", times, 1.5) };
    let x =
        Axis { logarithmic: false, ..Axis::around("Turn", [1.0, turns.into()].into_iter(), 1.0) };
    Block::chart(
        Plot { series, ..Plot::new(x, y, 380) },
        Table::new("The wait at each turn", "Chip|Turn []|Wait [s]", cells),
    )
}

pub fn document(scenario: &Scenario) -> Value {
    let result = |Row { setup, talk, .. }: &Row| {
        let total = talk.total();
        object([
            ("chip", setup.entry().into()),
            ("total_s", seconds(total.map(|total| total.value))),
            ("total_range_s", total.map_or(Value::Null, time_range)),
            ("reading_s", seconds(total.and(Some(talk.reading)))),
            ("writing_s", seconds(total.and(Some(talk.writing)))),
            ("tokens_read", whole(talk.tokens_read)),
            ("waits_s", talk.waits.iter().map(|wait| wait.0).collect()),
            ("miss_s", seconds(talk.waits.first().and(Some(talk.miss)))),
            ("out_of_memory_at_turn", talk.out_of_memory.into()),
        ])
    };
    object([("results", rows(scenario).iter().map(result).collect())])
}

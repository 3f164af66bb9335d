//! A conversation's bars and table, and the wait at each turn.

use super::ConversationOn;
use crate::report::{Axis, Bar, Block, Cell, Hue, Line, Plot, Series, Table, bars, cells, words};
use crate::scenario::Scenario;
use crate::text::figure;
use crate::workload::{Stop, Timeline};

/// The most turns that the chart of waits draws and lists.
const MAX_POINTS: usize = 20;

pub fn outcome(timeline: &Timeline) -> String {
    match (timeline.stop, &timeline.last) {
        (Some(Stop::Refused), _) => "Won't start".into(),
        (Some(Stop::OutOfContext(turn)), _) => format!("Outgrows the model at turn {turn}"),
        (Some(Stop::OutOfMemory(1)), _) => "Doesn't fit".into(),
        (Some(Stop::OutOfMemory(turn)), _) => format!("Out of memory at turn {turn}"),
        (None, None) => "Ceilings only".into(),
        (None, Some(_)) => "Finishes".into(),
    }
}

pub fn bar(ConversationOn { setup, engine, split, timeline }: &ConversationOn) -> Bar {
    let bar = Bar {
        name: setup.name(),
        aside: words::about(setup, *engine, *split),
        figure: timeline
            .total()
            .map_or_else(|| outcome(timeline), |total| figure::time(total.value)),
        ..bars::timeline_shape(timeline)
    };
    let waits = match timeline.waits()[..] {
        [] => String::new(),
        [first] => format!("first wait {}", figure::time(first)),
        [first, .., last] => {
            let [first, last, miss] =
                [first, last, timeline.late_miss.unwrap_or_default()].map(figure::time);
            format!("first wait {first} · last wait {last} · a late miss adds {miss}")
        }
    };
    Bar { caption: with_conditions(waits, timeline), ..bar }
}

fn with_conditions(text: String, timeline: &Timeline) -> Line {
    match &timeline.last {
        Some((speed, fit)) => bars::with_conditions(text, speed, *fit),
        None => Line::from(text),
    }
}

pub fn table(rows: &[ConversationOn]) -> Table {
    let row = |ConversationOn { setup, timeline, .. }: &ConversationOn| {
        let total = timeline.total().map(|total| total.value);
        let times = [
            total,
            total.and(Some(timeline.reading())),
            total.and(Some(timeline.writing())),
            timeline.waits().first().copied(),
            timeline.waits().last().copied(),
            timeline.waits().get(1).and(timeline.late_miss),
        ];
        let names = [
            Cell::from(setup.full_name()),
            Cell::from(with_conditions(outcome(timeline), timeline)),
        ];
        names
            .into_iter()
            .chain(times.map(|time| time.map_or_else(Cell::blank, Cell::from)))
            .collect()
    };
    let columns =
        "Chip|Outcome|Total [s]|Reading [s]|Writing [s]|First wait [s]|Last wait [s]|One miss [s]";
    Table::new("Time for a whole conversation", columns, rows.iter().map(row))
}

pub fn waits(scenario: &Scenario, rows: &[ConversationOn]) -> Block {
    let count = scenario.compare.conversation.turns;
    let stride = (count as usize).div_ceil(MAX_POINTS);
    let (mut series, mut cells) = (Vec::new(), Vec::new());
    for ConversationOn { setup, timeline, .. } in
        rows.iter().filter(|row| !row.timeline.waits().is_empty())
    {
        let kept = |&(index, _): &(usize, _)| {
            index < 2 || index % stride == 0 || index + 1 == timeline.waits().len()
        };
        let waits = timeline.waits().into_iter().enumerate().filter(kept);
        let points = waits.clone().map(|(index, wait)| ((index + 1) as f64, wait.0)).collect();
        series.push(Series {
            label: words::name_among(setup, &scenario.compare.setups),
            hue: Hue::Ink,
            dashed: series.len() % 2 == 1,
            points,
        });
        cells.extend(waits.map(|(index, wait)| cells![setup.full_name(), index as u32 + 1, wait]));
    }
    let times = series.iter().flat_map(|line| &line.points).map(|point| point.1);
    let y = Axis { is_time: true, ..Axis::around("Wait for the first word", times, 1.5) };
    let x =
        Axis { logarithmic: false, ..Axis::around("Turn", [1.0, count.into()].into_iter(), 1.0) };
    Block::chart(
        Plot { series, ..Plot::new(x, y, 380) },
        Table::new("The wait at each turn", "Chip|Turn []|Wait [s]", cells),
    )
}

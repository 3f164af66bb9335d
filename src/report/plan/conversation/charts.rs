//! A conversation's bars and table, and the wait at each turn.

use crate::plan::conversation::{ConversationOn, Turns};
use crate::report::{
    Axis, Bar, Block, Cell, Hue, Line, Plot, Series, Table, cells, explorer, words,
};
use crate::scenario::Scenario;
use crate::text::figure;

/// The most turns that the chart of waits draws and lists.
const MAX_POINTS: usize = 20;

pub fn outcome(turns: &Turns) -> String {
    match (turns.stops_at(), &turns.last) {
        _ if turns.is_refused => "Won't start".into(),
        (Some(turn), _) if turns.out_of_context.is_some() => {
            format!("Outgrows the model at turn {turn}")
        }
        (Some(1), _) => "Doesn't fit".into(),
        (Some(turn), _) => format!("Out of memory at turn {turn}"),
        (None, None) => "Ceilings only".into(),
        (None, Some(_)) => "Finishes".into(),
    }
}

pub fn bar(ConversationOn { setup, engine, split, turns }: &ConversationOn) -> Bar {
    let mut bar = Bar {
        name: setup.name(),
        aside: words::about(setup, *engine, *split),
        figure: outcome(turns),
        ..Bar::default()
    };
    if let Some(total) = turns.total() {
        bar.segments = explorer::time_segments(turns.reading, turns.writing);
        bar.range = Some((total.low.0, total.high.0));
        bar.figure = figure::time(total.value);
    }
    let waits = match turns.waits[..] {
        [] => String::new(),
        [first] => format!("first wait {}", figure::time(first)),
        [first, .., last] => {
            let [first, last, miss] =
                [first, last, turns.miss.unwrap_or_default()].map(figure::time);
            format!("first wait {first} · last wait {last} · a late miss adds {miss}")
        }
    };
    Bar { caption: with_conditions(waits, turns), ..bar }
}

fn with_conditions(text: String, turns: &Turns) -> Line {
    match &turns.last {
        Some((speed, fit)) => explorer::with_conditions(text, speed, *fit),
        None => Line::from(text),
    }
}

pub fn table(rows: &[ConversationOn]) -> Table {
    let row = |ConversationOn { setup, turns, .. }: &ConversationOn| {
        let total = turns.total().map(|total| total.value);
        let times = [
            total,
            total.and(Some(turns.reading)),
            total.and(Some(turns.writing)),
            turns.waits.first().copied(),
            turns.waits.last().copied(),
            turns.waits.get(1).and(turns.miss),
        ];
        let names =
            [Cell::from(setup.full_name()), Cell::from(with_conditions(outcome(turns), turns))];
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
    let count = scenario.conversation.turns;
    let stride = (count as usize).div_ceil(MAX_POINTS);
    let (mut series, mut cells) = (Vec::new(), Vec::new());
    for ConversationOn { setup, turns, .. } in rows.iter().filter(|row| !row.turns.waits.is_empty())
    {
        let kept = |&(index, _): &(usize, _)| {
            index < 2 || index % stride == 0 || index + 1 == turns.waits.len()
        };
        let waits = turns.waits.iter().copied().enumerate().filter(kept);
        let points = waits.clone().map(|(index, wait)| ((index + 1) as f64, wait.0)).collect();
        series.push(Series {
            label: words::name_among(setup, &scenario.setups),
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

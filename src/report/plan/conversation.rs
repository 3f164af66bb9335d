//! A whole conversation on each set-up.

use crate::estimate::{Limit, Request};
use crate::plan::conversation::{ConversationOn, Turns, conversations, turn};
use crate::report::verdict::{Entrant, announce, with_sram};
use crate::report::words;
use crate::report::{
    Axis, Bar, Bars, Block, Cell, Hue, Line, Plot, Series, Table, cells, explorer, sentence,
};
use crate::scenario::{Conversation, Scenario};
use crate::text::figure;

/// The most turns that the chart of waits draws and lists.
const MAX_POINTS: usize = 20;

pub fn last_turn(scenario: &Scenario) -> Request {
    turn(scenario, scenario.conversation.turns - 1)
}

pub fn assumptions(scenario: &Scenario) -> String {
    let Conversation { start, turns, added, written, miss } = scenario.conversation;
    let [start, added, written] = [start, added, written].map(figure::whole);
    format!(
        "{}; {} starting from {start} tokens, each adding {added} and writing {written}; {} miss the cache",
        words::workload_assumptions(scenario),
        figure::counted(turns, "turn"),
        figure::percent(miss),
    )
}

pub fn report(scenario: &Scenario) -> Vec<Block> {
    let (rows, assumptions) = (conversations(scenario), assumptions(scenario));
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
        Block::fold("The wait at each turn", waits(scenario, &rows).assuming(assumptions)),
    ]
}

fn answer(scenario: &Scenario, rows: &[ConversationOn]) -> Line {
    let is_untimed =
        |row: &ConversationOn| row.setup.chip.is_sram() && row.turns.out_of_memory.is_none();
    with_sram(ranked(scenario, rows), rows.iter().any(is_untimed)).unwrap_or_else(|| {
        if rows.iter().all(|row| row.turns.is_refused) {
            return sentence!(
                "None of these machines starts with these settings. Try it says why."
            );
        }
        sentence!("None of these machines reaches the last turn: {} is the limit.", Limit::Capacity)
    })
}

fn ranked(scenario: &Scenario, rows: &[ConversationOn]) -> Option<Line> {
    let entrants = rows.iter().filter_map(|ConversationOn { setup, turns, .. }| {
        let (speed, fit) = turns.last.as_ref()?;
        Some(Entrant {
            setup,
            time: turns.total()?,
            fit: *fit,
            is_untested: !speed.untested.is_empty(),
        })
    });
    let task = format!(" over {}", figure::counted(scenario.conversation.turns, "turn"));
    let mut line = Line::default();
    let leader = announce(&mut line, &scenario.setups, entrants.collect(), &task);
    if let Some(ConversationOn { turns, .. }) = rows.iter().find(|row| Some(row.setup) == leader) {
        let share = figure::percent(turns.reading / (turns.reading + turns.writing));
        line.add_sentence(sentence!("{} takes {share} of that", Hue::Compute.on("Reading")));
    }
    Some(line).filter(|line| !line.0.is_empty())
}

fn outcome(turns: &Turns) -> String {
    match (turns.out_of_memory, &turns.last) {
        _ if turns.is_refused => "Won't start".into(),
        (Some(1), _) => "Does not fit".into(),
        (Some(turn), _) => format!("Out of memory at turn {turn}"),
        (None, None) => "Ceilings only".into(),
        (None, Some(_)) => "Finishes".into(),
    }
}

fn bar(ConversationOn { setup, engine, split, turns }: &ConversationOn) -> Bar {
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

fn table(rows: &[ConversationOn]) -> Table {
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

fn waits(scenario: &Scenario, rows: &[ConversationOn]) -> Block {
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
    let y = Axis { is_time: true, ..Axis::around("Wait for the first token", times, 1.5) };
    let x =
        Axis { logarithmic: false, ..Axis::around("Turn", [1.0, count.into()].into_iter(), 1.0) };
    Block::chart(
        Plot { series, ..Plot::new(x, y, 380) },
        Table::new("The wait at each turn", "Chip|Turn []|Wait [s]", cells),
    )
}

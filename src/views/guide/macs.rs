//! Apple's tiers across generations, on a model that they all hold.

use crate::catalog::{Chip, Model, Setup};
use crate::report::{Block, Cell, Hue, Line, Span, Table, sentence};
use crate::scenario::{Change, Scenario};
use crate::search::Assessment;
use crate::text::figure;
use crate::views::compare;

/// Each generation's base, Pro, Max and Ultra chip with the most GPU cores. There is no M4 Ultra.
const GRID: [(&str, [&str; 4]); 5] = [
    ("M1", ["m1-8c", "m1-pro-16c", "m1-max-32c", "m1-ultra-64c"]),
    ("M2", ["m2-10c", "m2-pro-19c", "m2-max-38c", "m2-ultra-76c"]),
    ("M3", ["m3-10c", "m3-pro-18c", "m3-max-40c", "m3-ultra-80c"]),
    ("M4", ["m4-10c", "m4-pro-20c", "m4-max-40c", ""]),
    ("M5", ["m5-10c", "m5-pro-20c", "m5-max-40c", "m5-ultra-80c"]),
];

pub fn table() -> Vec<Block> {
    let scenario = &Scenario::default().with(Model::find("llama-3.1-8b", &[]).map(Change::Model));
    let row = |(generation, ids): (&str, [&str; 4])| {
        let setups = ids.iter().filter_map(|id| Chip::find(id, &[])).map(Setup::single);
        let compared = scenario.with([Change::Chips(setups.collect())]);
        let outcomes = compared.outcomes();
        let mut row = vec![Cell::from(Span::link(generation, compared.link()))];
        row.extend(outcomes.iter().map(speeds).map(Cell::from));
        row.resize(1 + ids.len(), Cell::blank());
        row
    };
    let (title, columns) = ("Macs by tier and generation", "Chip|Base []|Pro []|Max []|Ultra []");
    vec![
        Block::Note(sentence!(
            "Estimated tokens/s {} / {}, with the most cores and memory of each tier: {}. Select a generation to compare its chips.",
            Hue::Bandwidth.on("writing"),
            Hue::Compute.on("reading"),
            compare::assumptions(scenario)
        )),
        Block::table(Table::new(title, columns, GRID.map(row))),
    ]
}

fn speeds(outcome: &Assessment) -> Line {
    let Some(speed) = &outcome.estimate.speed else {
        return Line::from(Hue::Muted.on("too small"));
    };
    let (writing, reading) = (speed.timing.writing_rate(), speed.timing.prefill_rate());
    sentence!(
        "{} / {}",
        Hue::Bandwidth.on(figure::rough(writing)),
        Hue::Compute.on(figure::rough(reading))
    )
}

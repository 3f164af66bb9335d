//! Apple's tiers across generations, on the reader's model.

use crate::catalog::{Chip, Setup};
use crate::report::explorer::{Outcome, outcomes};
use crate::report::{Block, Cell, Hue, Line, Span, Table, block::spans, words};
use crate::scenario::Scenario;
use crate::text::figure;

const GENERATIONS: [&str; 5] = ["m1", "m2", "m3", "m4", "m5"];
const TIERS: [&str; 4] = ["", "pro-", "max-", "ultra-"];

/// The version of a tier with the most GPU cores, which the catalog lists last.
fn fullest(generation: &str, tier: &str) -> Option<Setup> {
    let prefix = format!("{generation}-{tier}");
    let of_tier = |id: &str| id.strip_prefix(&prefix).is_some_and(|cores| !cores.contains('-'));
    Chip::all().iter().rfind(|chip| of_tier(&chip.id)).cloned().map(Setup::single)
}

pub fn figure(scenario: &Scenario) -> Vec<Block> {
    let grid = GENERATIONS.map(|generation| TIERS.map(|tier| fullest(generation, tier)));
    let macs = Scenario {
        setups: grid.iter().flatten().flatten().cloned().collect(),
        open: None,
        ..scenario.clone()
    };
    let outcomes = outcomes(&macs);
    let cell = |setup: &Option<Setup>| {
        let outcome = outcomes.iter().find(|outcome| Some(&outcome.setup) == setup.as_ref());
        outcome.map_or_else(Cell::blank, |outcome| Cell { line: speeds(outcome), value: None })
    };
    let row = |(generation, tiers): (&&str, &[Option<Setup>; 4])| {
        let entries: Vec<String> = tiers.iter().flatten().map(Setup::entry).collect();
        let query = format!("chips={}", entries.join(","));
        let name = Span::Action { text: generation.to_ascii_uppercase(), query, reveal: true };
        [Cell::text(name)].into_iter().chain(tiers.iter().map(cell)).collect()
    };
    let rows = GENERATIONS.iter().zip(&grid).map(row).collect();
    vec![
        Block::Note(spans![
            "Estimated tokens/s ",
            Hue::Bandwidth.on("writing"),
            " / ",
            Hue::Compute.on("reading"),
            format!(
                ", with the most cores and memory of each tier: {}. Select a generation to open it in the explorer.",
                words::assumptions(scenario)
            ),
        ]),
        Block::table(Table::new(
            "Macs by tier and generation",
            "Chip|Base []|Pro []|Max []|Ultra []",
            rows,
        )),
    ]
}

fn speeds(outcome: &Outcome) -> Line {
    let Some(speed) = &outcome.estimate.speed else { return spans![Hue::Muted.on("too small")] };
    let (writing, reading) = (speed.timing.writing_rate(), speed.timing.prefill_rate());
    spans![
        Hue::Bandwidth.on(figure::rough(writing)),
        " / ",
        Hue::Compute.on(figure::rough(reading))
    ]
}

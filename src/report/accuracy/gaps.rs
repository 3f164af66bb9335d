//! Where the estimates are weakest, and which new run would help most.

use super::scored;
use crate::catalog::{Chip, ChipKind, Engine, Family};
use crate::estimate::{ErrorSummary, quantile};
use crate::report::runs::{Entry, Published};
use crate::report::words::class_name;
use crate::report::{Block, Cell, Hue, Span, Table, cells, sentence};
use crate::text::{figure, listed};
use itertools::Itertools;
use std::cmp::Reverse;

/// Fewer runs than this say more about one source than about the estimates.
const FEWEST_RUNS: usize = 10;
const WEAK_SPOTS: usize = 5;
const CHIPS_NAMED: usize = 3;

pub fn gaps(published: &Published) -> Vec<Block> {
    let mut blocks = vec![Block::table(weak_spots(published))];
    blocks.extend(wanted(published).into_iter().flatten());
    blocks
}

/// The kinds of figure, chip families and engines with the largest median error.
fn weak_spots(published: &Published) -> Table {
    let spot = |entry: &&Entry| {
        let run = &entry.replay.run;
        (run.setup.chip.family.name.as_str(), run.engine.name(), class_name(entry.replay.class))
    };
    let row = |((family, engine, kind), entries): ((&str, &str, &str), Vec<&Entry>)| {
        let median = ErrorSummary::of(entries.iter().map(|entry| entry.rate))?.median;
        let ratios = entries.iter().map(|entry| entry.rate.predicted.value / entry.rate.measured);
        let lean =
            if quantile(&ratios.collect_vec(), 0.5)? > 1.0 { "too fast" } else { "too slow" };
        let error = Cell::number(median * 100.0, figure::percent(median));
        let row = cells![format!("{family}, {engine}"), kind, error, lean, entries.len() as u32];
        (entries.len() >= FEWEST_RUNS).then_some((median, row))
    };
    let rows = scored(published).into_group_map_by(spot).into_iter().filter_map(row);
    let worst = rows.sorted_by(|a, b| b.0.total_cmp(&a.0)).take(WEAK_SPOTS).map(|(_, row)| row);
    Table::new("Largest errors", "Chips and engine|Figure|Median error [%]|Mostly|Runs []", worst)
}

/// Of the families that people have at home, the one with the fewest origins of recent runs, and
/// then the most chips.
fn wanted(published: &Published) -> Option<[Block; 2]> {
    let at_home = |family: &Family| {
        let is_at_home = |chip: &Chip| {
            !matches!(chip.kind, ChipKind::Datacenter | ChipKind::Sram)
                && Engine::LlamaCpp.runs_on(chip)
        };
        Chip::all()
            .iter()
            .filter(|chip| chip.family.id == family.id && is_at_home(chip))
            .collect_vec()
    };
    let origins = |family: &Family| {
        let recent = scored(published).filter(|entry| !entry.replay.run.settings.old_build);
        let alike =
            recent.filter(|entry| entry.replay.run.setup.chip.family.design == family.design);
        alike.map(|entry| &entry.source.origin).unique().count() as u32
    };
    let families = Family::all().iter().map(|family| (origins(family), at_home(family)));
    let (origins, chips) = families
        .filter(|(_, chips)| !chips.is_empty())
        .min_by_key(|(origins, chips)| (*origins, Reverse(chips.len())))?;
    let names = listed(chips.iter().take(CHIPS_NAMED).map(|chip| &chip.short_name), "or");
    let known = match origins {
        0 => "no recent run has such a chip".into(),
        _ => format!("such chips rest on {}", figure::counted(origins, "source")),
    };
    Some([
        Block::Paragraph(sentence!(
            "The run that would help most is one on the {}: {known}.",
            Hue::Ink.on(names)
        )),
        Block::Paragraph(sentence!(
            "Run {} and paste the result into “Bring your own”, in Try it. That corrects your own figures at once, and gives rows to send to the project.",
            Span::Code("llama-bench -m MODEL.gguf -fa 1 -d 0,16384".into())
        )),
    ])
}

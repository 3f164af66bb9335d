//! Where the estimates are weakest, and which new run would help most.

use super::published::Published;
use super::scored;
use crate::catalog::{Chip, ChipKind, Engine, Family};
use crate::estimate::{Class, ErrorSummary, Trial, quantile};
use crate::report::words::class_name;
use crate::report::{Block, Cell, Hue, Span, Table, cells, sentence};
use crate::text::{figure, listed};
use itertools::Itertools;
use std::cmp::Reverse;

/// Fewer runs than this say more about one source than about the estimates.
const FEWEST_RUNS: usize = 10;
const WEAK_SPOTS: usize = 7;
const CHIPS_NAMED: usize = 3;

pub fn gaps(published: &Published) -> Vec<Block> {
    let mut blocks = vec![Block::table(weak_spots(published))];
    blocks.extend(wanted(published).into_iter().flatten());
    blocks
}

/// The kinds of figure, chip families and engines with the largest median error.
fn weak_spots(published: &Published) -> Table {
    let figures = scored(published).flat_map(|entry| {
        let run = &entry.replay.run;
        let spot =
            |class| (run.setup.chip.family.name.as_str(), run.engine.name(), class_name(class));
        let wait = entry.ttft_ms.map(|trial| (spot(Class::Ttft), trial));
        [(spot(entry.replay.class), entry.rate)].into_iter().chain(wait)
    });
    let row = |((family, engine, kind), trials): ((&str, &str, &str), Vec<Trial>)| {
        let median = ErrorSummary::of(trials.iter().copied())?.median;
        let ratios = trials.iter().map(|trial| trial.predicted.value / trial.measured);
        let is_high = quantile(&ratios.collect_vec(), 0.5)? > 1.0;
        let lean = if is_high == (kind == class_name(Class::Ttft)) { "slow" } else { "fast" };
        let error = Cell::number(median * 100.0, figure::percent(median));
        let runs = trials.len() as u32;
        let row = cells![format!("{family}, {engine}"), kind, error, format!("too {lean}"), runs];
        (trials.len() >= FEWEST_RUNS).then_some((median, row))
    };
    let rows = figures.into_group_map().into_iter().filter_map(row);
    let worst = rows.sorted_by(|a, b| b.0.total_cmp(&a.0)).take(WEAK_SPOTS).map(|(_, row)| row);
    let columns = "Chips and engine|Figure|Median error [%]|Estimates are|Runs []";
    Table::new("Largest errors", columns, worst)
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
            "The run that would help most is one on the {}, where we cannot yet tell how wrong we are: {known}.",
            Hue::Ink.on(names)
        )),
        Block::Paragraph(sentence!(
            "Run {} and paste the result into {}, in Try it. That corrects your own figures at once, and gives rows to send to the project.",
            Span::Code("llama-bench -m MODEL.gguf -fa 1 -d 0,16384".into()),
            Span::link("Bring your own", "#own")
        )),
    ])
}

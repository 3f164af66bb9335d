//! The names of what is saved, and of what could be.

use super::checkup::pastes;
use crate::catalog::Run;
use crate::report::{Block, words};
use crate::scenario::saved::{Backup, Library, Saved};
use crate::scenario::{OwnItems, OwnRun};
use crate::search::Item;
use crate::text::{figure, listed};
use itertools::Itertools;

/// The name that it is listed under.
pub fn describe(saved: &Saved) -> String {
    match saved {
        Saved::Model(model) => format!("{} ({})", model.name, words::model_size(model)),
        Saved::Chip(chip) => format!("{} ({} GB)", chip.name, chip.default_memory),
        Saved::Runs { name, .. } | Saved::Price { name, .. } if !name.is_empty() => name.clone(),
        Saved::Runs { .. } | Saved::Price { .. } => contents(saved),
    }
}

/// "2 runs of Llama 3.1 8B Q4_K_M on RTX 5080". `runs` is not empty.
pub(super) fn runs(runs: &[OwnRun]) -> String {
    let Run { model, format, setup, .. } = &runs[0].run;
    let count = figure::counted(runs.len() as u32, "run");
    format!("{count} of {} {} on {}", model.name, format.name, setup.name())
}

fn contents(saved: &Saved) -> String {
    match saved {
        Saved::Runs { runs: kept, .. } => runs(kept),
        Saved::Price { item, usd, .. } => {
            let name = match item {
                Item::Chip(chip) => chip.full_name(),
                Item::Part(part) => part.facts().name.clone(),
            };
            format!("{name} at {}", figure::dollars(*usd))
        }
        Saved::Model(_) | Saved::Chip(_) => describe(saved),
    }
}

/// Its kind, and what its name leaves out.
pub fn details(saved: &Saved) -> String {
    let unless_named = Some(contents(saved)).filter(|contents| *contents != describe(saved));
    let parts = match saved {
        Saved::Model(model) => [
            Some("Model".into()),
            model.own_format().map(|format| format.name.clone()),
            model.origin().address.map(|address| address.repository().into()),
        ],
        Saved::Chip(chip) => [
            Some("Chip".into()),
            Some(figure::bandwidth(chip.bandwidth)),
            Some(figure::compute(chip.compute)),
        ],
        Saved::Runs { runs, .. } => {
            let first_of_each = runs.iter().unique_by(|own| own.run.phase);
            let mut speeds =
                first_of_each.filter_map(|own| own.run.tokens_per_s.map(figure::precise));
            let speeds = format!("{} tokens/s", speeds.join(" and "));
            [Some(runs[0].run.engine.name().into()), unless_named, Some(speeds)]
        }
        Saved::Price { .. } => [Some("Price".into()), unless_named, None],
    };
    parts.iter().flatten().join(" · ")
}

/// The chips, models and runs that are `in_use` but not in `library`, as a shared link's are.
pub fn unsaved(in_use: &OwnItems, library: &Library) -> Vec<Saved> {
    let known = library.models_and_chips();
    let chips = in_use.chips.iter().filter(|chip| !known.chips.contains(chip));
    let models = in_use.models.iter().filter(|model| !known.models.contains(model));
    let is_saved = |run: &OwnRun| {
        library.saved().any(|saved| matches!(saved, Saved::Runs { runs, .. } if runs.contains(run)))
    };
    let runs = pastes(&in_use.runs).into_iter().filter(|runs| !runs.iter().all(is_saved));
    let runs = runs.map(|runs| Saved::Runs { name: String::new(), runs });
    chips.cloned().map(Saved::Chip).chain(models.cloned().map(Saved::Model)).chain(runs).collect()
}

/// What a file of saved items would add to `library`.
pub fn in_backup(backup: &Backup, library: &Library) -> Vec<Block> {
    const MOST_NAMED: usize = 12;
    let added = library.keep(&backup.saved).added;
    let names =
        added.iter().filter_map(|entry| entry.saved.as_ref()).map(describe).take(MOST_NAMED);
    let more = added.len().checked_sub(MOST_NAMED).filter(|&more| more > 0);
    let names = listed(names.chain(more.map(|more| format!("{more} more"))), "and");
    let items = |count: usize| figure::counted(count as u32, "item");
    let mut blocks = vec![Block::Paragraph(match added.len() {
        0 => "This file of saved items has nothing that is not saved here already.".into(),
        new => format!("This file of saved items has {} to add: {names}.", items(new)).into(),
    })];
    let known = backup.saved.len() - added.len();
    if known > 0 && !added.is_empty() {
        blocks.push(Block::note(format!("Left out, as saved here already: {}.", items(known))));
    }
    if backup.unreadable > 0 {
        let count = items(backup.unreadable);
        blocks
            .push(Block::note(format!("Left out, as damaged or from a newer Tokenpace: {count}.")));
    }
    blocks
}

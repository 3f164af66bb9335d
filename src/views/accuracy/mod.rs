//! Predicted against measured, on origins that the fit did not see.

mod gaps;
pub mod published;
mod scatter;
#[cfg(feature = "web")]
pub mod ui;

use crate::catalog::{Exclusion, Platform, Source};
use crate::estimate::{Class, ErrorSummary, Ranged, Trial};
use crate::report::words::class_name;
use crate::report::{Block, Cell, Hue, Table, cells, sentence};
use crate::text::{figure, listed};
use itertools::Itertools;
use published::{Entry, Published, credit};

pub use gaps::gaps;
pub use scatter::{FACETS, Facet, scatter};

const SPEEDS: [Class; 5] =
    [Class::Decode, Class::Prefill, Class::Many, Class::Speculation, Class::Offload];
/// A chip is common if at least this percent of the owners in a survey have it.
const COMMON: f64 = 0.1;

fn scored(published: &Published) -> impl Iterator<Item = &Entry> {
    published.entries.iter().filter(|entry| entry.replay.run.exclusion.is_none())
}

/// Over all rows that no rule leaves out.
pub fn errors(published: &Published, class: Option<Class>) -> Option<ErrorSummary> {
    ErrorSummary::of(scored(published).filter_map(|entry| entry.trial(class)))
}

/// "Neither fitted nor scored: …". `None` where all were scored.
pub fn exclusions(all: &[Exclusion]) -> Option<String> {
    let counted = |(rows, rule): (usize, &Exclusion)| {
        format!("{} {}", figure::counted(rows as u32, "run"), exclusion_words(*rule))
    };
    let counts = listed(all.iter().sorted().dedup_with_count().map(counted), "and");
    (!all.is_empty()).then(|| format!("Neither fitted nor scored: {counts}."))
}

/// Completes "a run…".
fn exclusion_words(rule: Exclusion) -> &'static str {
    match rule {
        Exclusion::NotInCatalog => "of a model that is not listed",
        Exclusion::OtherEngine => "on another engine",
        Exclusion::DataParallel => "with data-parallel attention",
        Exclusion::LengthsUnknown => "with no lengths",
        Exclusion::DraftsUnknown => "with drafts of unknown length",
    }
}

fn share_cell(share: Option<f64>) -> Cell {
    let shown = |percent: f64| {
        format!("{}%", figure::exact(figure::rounded(percent, if percent < 10.0 { 2 } else { 3 })))
    };
    Cell::maybe(share.map(|share| share * 100.0), shown)
}

pub fn error_table(published: &Published) -> Table {
    let row = |class: Option<Class>| {
        let errors = errors(published, class)?;
        let by_rule = |entry: &Entry| {
            let value = entry.rule_of_thumb.filter(|_| class == Some(entry.replay.class))?;
            Some(Trial { predicted: Ranged { value, low: value, high: value }, ..entry.rate })
        };
        let rule = ErrorSummary::of(scored(published).filter_map(by_rule));
        let shares = [errors.median, errors.ninetieth, errors.coverage].map(Some);
        let shares = shares
            .into_iter()
            .chain([rule.map(|rule| rule.median), rule.map(|rule| rule.ninetieth)]);
        let names = [Cell::from(class.map_or("All speeds", class_name)), Cell::from(errors.runs)];
        Some(names.into_iter().chain(shares.map(share_cell)).collect())
    };
    let classes = SPEEDS.map(Some).into_iter().chain([None, Some(Class::Ttft)]);
    let columns = "Figure|Runs []|Median error [%]|90th percentile [%]|In the 80% range [%]|\
                   Rule of thumb, median [%]|Rule of thumb, 90th [%]";
    Table::new("Error on sources left out of the fit", columns, classes.filter_map(row))
}

/// The median error and the share in range, for each maker and for the chips that many people own.
pub fn maker_table(published: &Published) -> Table {
    let makers = [
        ("NVIDIA", Some(Platform::Cuda)),
        ("Apple", Some(Platform::Metal)),
        ("AMD", Some(Platform::Rocm)),
        ("Intel", Some(Platform::Xpu)),
        ("A CPU alone", Some(Platform::Cpu)),
        ("Chips that many own", None),
    ];
    let row = |(name, platform): (&str, Option<Platform>)| {
        let is_theirs = |entry: &&Entry| {
            let chip = &entry.replay.run.setup.chip;
            platform.map_or(chip.owners_percent >= COMMON, |it| it == chip.family.platform)
        };
        let cell = |class| {
            let trials = scored(published).filter(is_theirs).filter_map(|it| it.trial(Some(class)));
            ErrorSummary::of(trials).map_or_else(
                Cell::blank,
                |ErrorSummary { runs, median, coverage, .. }| {
                    let [median, held] = [median, coverage].map(figure::percent);
                    Cell::from(format!("{median} off; {held} of {runs} in range"))
                },
            )
        };
        [Cell::from(name)].into_iter().chain(SPEEDS.map(cell)).collect()
    };
    let columns = "Chips|Writing|Reading|Many users or chips|Speculation|Offload or a CPU";
    Table::new("Median error, and the share of runs in range", columns, makers.map(row))
}

pub fn answer(published: &Published) -> Block {
    let median = |class| {
        errors(published, Some(class))
            .map_or(String::new(), |errors| figure::percent(errors.median))
    };
    let held = |class| {
        errors(published, Some(class)).map_or(String::new(), |it| figure::percent(it.coverage))
    };
    Block::Answer(sentence!(
        "On runs left out of its fit, Tokenpace typically misses one user's writing speed by {} and reading speed by {}. Its 80% ranges, set without those runs, hold {} and {} of them.",
        Hue::Bandwidth.on(median(Class::Decode)),
        Hue::Compute.on(median(Class::Prefill)),
        held(Class::Decode),
        held(Class::Prefill)
    ))
}

/// The errors of each kind of figure, and what was left out of them.
pub fn by_kind(published: &Published) -> Vec<Block> {
    let mut blocks = vec![
        Block::table(error_table(published)),
        Block::note(
            "The rule of thumb takes 65% of bandwidth and 50% of compute. The formulas were chosen \
             with all these sources in view, so expect a new source to do somewhat worse.",
        ),
    ];
    blocks.push(Block::fold("By maker", Block::table(maker_table(published))));
    blocks.extend(exclusions(&published.exclusions).map(Block::note));
    blocks
}

/// What is shared of the view.
pub fn summary(published: &Published) -> Vec<Block> {
    [answer(published)].into_iter().chain(by_kind(published)).collect()
}

pub fn credits(published: &Published) -> Block {
    Block::fold("Sources and credits", Block::table(sources(published)))
}

fn sources(published: &Published) -> Table {
    let row = |source: &Source| {
        let runs = published.entries.iter().filter(|entry| entry.source.id == source.id).count();
        let licence = source.licence.as_deref().map_or_else(Cell::blank, Cell::from);
        let credit = Cell::from(credit(source));
        cells![&*source.id, credit, runs as u32, licence, &*source.notes]
    };
    Table::new("Sources", "Source|Credit|Runs []|Licence|Notes", published.sources.iter().map(row))
}

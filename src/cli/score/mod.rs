//! `tokenpace score`: the page's predictions for a file of measured runs.

mod dates;
mod numbers;
mod sheet;

use super::{Output, REFUSED, disk};
use crate::catalog::{Exclusion, RunError, RunRow};
use crate::estimate::{Calibration, Class, ErrorSummary, Replay, Trial};
use crate::report::words::class_name;
use crate::text::records::{self, Record, RecordError, Records};
use crate::text::{figure, listed, quoted, squeezed};
use crate::views::accuracy;
use anyhow::{Result, bail};
use itertools::Itertools;
use sheet::{RowError, Sheet};
use std::path::Path;
use strum::VariantArray;

const NEEDED: [&str; 5] = ["chip", "model", "quant", "engine", "phase"];
const ADDED: [&str; 6] =
    ["predicted", "low", "high", "predicted_ttft_ms", "ttft_low_ms", "ttft_high_ms"];

/// A row that cannot be read is printed without a prediction, and makes the exit code 2.
pub fn run(path: &Path) -> Result<Output> {
    let refused = disk::about(path);
    let mut table = Records::read(&disk::read_text(path)?, NEEDED[0]).map_err(&refused)?;
    let mut unread = table.name_columns(RunRow::COLUMNS);
    unread.retain(|name| !name.is_empty() && !ADDED.contains(&name.as_str()));
    if let Some((name, meant)) = misspelt_column(&unread, &table) {
        let (file, name) = (path.display(), quoted(name));
        bail!(
            "{file}: the column {name} would not be read. Name it {meant} if it is that, or else rename it."
        );
    }
    if let Some(missing) = NEEDED.into_iter().find(|column| !table.has(column)) {
        return Err(refused(RecordError::NoColumn(missing)));
    }
    // Scoring a scored file replaces its predictions.
    let has_text = |index| {
        table.iter().any(|row| row.cells.get(index).is_some_and(|it: &String| !it.is_empty()))
    };
    let is_kept = |(index, name): (usize, &String)| {
        !ADDED.contains(&name.as_str()) && (!name.is_empty() || has_text(index))
    };
    let kept = table.header.iter().enumerate().positions(is_kept).collect_vec();
    let line = |cells: &[String], added: [String; 6]| {
        let given = kept.iter().map(|&index| cells.get(index).cloned().unwrap_or_default());
        records::line(given.chain(added))
    };
    let mut output = Output::from(line(&table.header, ADDED.map(String::from)));
    if !unread.is_empty() {
        let names = listed(unread.iter().map(|name| quoted(name)), "and");
        output.notices.push(format!("Copied, but not read: {names}."));
    }
    let (sheet, mut trials, mut exclusions) = (Sheet::of(&table), Vec::new(), Vec::new());
    for row in table.iter() {
        let added = match predict(&sheet, row, &mut trials, &mut exclusions) {
            Ok(figures) => figures.map(|figure| figure::rounded(figure, 6).to_string()),
            Err(RowError::Run(RunError::UnlistedModel)) => {
                exclusions.push(Exclusion::NotInCatalog);
                Default::default()
            }
            Err(cause) => {
                let (file, line) = (path.display(), row.line);
                output.notices.push(format!("tokenpace: {file}: line {line}: {cause}"));
                output.exit_code = REFUSED;
                Default::default()
            }
        };
        output.text += &line(row.cells, added);
    }
    output.notices.extend(Class::VARIANTS.iter().filter_map(|&class| summary(class, &trials)));
    output.notices.extend(accuracy::exclusions(&exclusions));
    if trials.is_empty() {
        output.notices.push("No row has a measured speed and known lengths to score.".into());
    }
    Ok(output)
}

/// A heading that is one slip from a column that the table lacks, and that column.
fn misspelt_column<'a>(
    unread: &'a [String],
    table: &Records,
) -> Option<(&'a String, &'static str)> {
    let lacking = RunRow::COLUMNS.iter().copied().filter(|column| !table.has(column));
    let mut pairs = unread.iter().cartesian_product(lacking);
    pairs.find(|(name, column)| strsim::osa_distance(&squeezed(name), &squeezed(column)) == 1)
}

/// The cells of [`ADDED`]. What the row measured is added to `trials`, unless a rule leaves it out.
fn predict(
    sheet: &Sheet,
    row: Record,
    trials: &mut Vec<(Class, Trial)>,
    exclusions: &mut Vec<Exclusion>,
) -> Result<[f64; 6], RowError> {
    let replay = Replay::new(sheet.read(row)?.to_run(&[], &[])?);
    let prediction = replay.predict(Calibration::shipped());
    let (rate, ttft) = (prediction.rate, prediction.ttft.map(|time| time.millis()));
    exclusions.extend(replay.run.exclusion);
    if replay.run.exclusion.is_none() {
        trials.extend(
            replay
                .run
                .tokens_per_s
                .map(|measured| (replay.class, Trial { measured, predicted: rate })),
        );
        trials.extend(prediction.loaded_ttft.map(|trial| (Class::Ttft, trial)));
    }
    Ok([rate.value, rate.low, rate.high, ttft.value, ttft.low, ttft.high])
}

fn summary(class: Class, trials: &[(Class, Trial)]) -> Option<String> {
    let of_class = trials.iter().filter(|(other, _)| *other == class).map(|(_, trial)| *trial);
    let ErrorSummary { runs, median, ninetieth, coverage } = ErrorSummary::of(of_class)?;
    let [median, ninetieth, coverage] = [median, ninetieth, coverage].map(figure::percent);
    let (name, runs) = (class_name(class), figure::counted(runs, "run"));
    Some(format!(
        "{name}: {runs}, median error {median}, 90th percentile {ninetieth}, {coverage} in range"
    ))
}

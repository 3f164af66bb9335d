//! `tokenpace score`: the page's predictions for a file of measured runs.

use super::{Output, REFUSED, disk};
use crate::catalog::{RunError, RunRow};
use crate::estimate::{Calibration, Class, ErrorSummary, Ranged, Replay, Trial};
use crate::report::class_name;
use crate::text::figure;
use crate::text::records::{self, Record, RecordError, Records};
use anyhow::Result;
use itertools::Itertools;
use std::path::Path;
use strum::VariantArray;

const NEEDED: [&str; 5] = ["chip", "model", "quant", "engine", "phase"];
const ADDED: [&str; 3] = ["predicted", "low", "high"];

/// A row that cannot be read is printed without a prediction, and makes the exit code 2.
pub fn run(path: &Path) -> Result<Output> {
    let refused = disk::about(path);
    let table = Records::read(&disk::read_text(path)?, NEEDED[0]).map_err(&refused)?;
    if let Some(missing) = NEEDED.into_iter().find(|column| !table.has(column)) {
        return Err(refused(RecordError::NoColumn(missing)));
    }
    // Scoring a scored file replaces its predictions.
    let is_kept = |name: &String| !name.is_empty() && !ADDED.contains(&name.as_str());
    let kept = table.header.iter().positions(is_kept).collect_vec();
    let line = |cells: &[String], added: [String; 3]| {
        let given = kept.iter().map(|&index| cells.get(index).cloned().unwrap_or_default());
        records::line(given.chain(added))
    };
    let mut output = Output::from(line(&table.header, ADDED.map(String::from)));
    let mut trials = Vec::new();
    for row in table.iter() {
        let added = match predict(row, &mut trials) {
            Ok(rate) => {
                [rate.value, rate.low, rate.high].map(|rate| figure::rounded(rate, 6).to_string())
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
    if trials.is_empty() {
        output.notices.push("No row has a measured speed and known lengths to score.".into());
    }
    Ok(output)
}

/// A row's predicted rate. What the row measured is added to `trials`.
fn predict(row: Record, trials: &mut Vec<(Class, Trial)>) -> Result<Ranged<f64>, RunError> {
    let replay = Replay::new(row.deserialize::<RunRow>()?.to_run(&[], &[])?);
    let prediction = replay.predict(Calibration::shipped());
    if let Some(measured) = replay.run.tokens_per_s.filter(|_| !replay.run.lengths_unknown) {
        trials.push((replay.class(), Trial { measured, predicted: prediction.rate }));
    }
    trials.extend(replay.ttft_ms(&prediction).map(|trial| (Class::Ttft, trial)));
    Ok(prediction.rate)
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

//! `tokenpace score`: the page's predictions for a file of measured runs.

use super::{Output, disk};
use crate::catalog::Run;
use crate::estimate::{Calibration, Class, Errors, Replay, Trial};
use crate::text::figure;
use crate::text::records::{self, Records};
use std::path::Path;

const NEEDED: [&str; 5] = ["chip", "model", "quant", "engine", "phase"];
const ADDED: [&str; 3] = ["predicted", "low", "high"];

/// A row that cannot be read is printed without a prediction, and makes the exit code 2.
pub fn run(path: &Path) -> Result<Output, String> {
    let about = |cause| format!("{}: {cause}", path.display());
    let table = Records::read(&disk::read_text(path).map_err(|error| error.to_string())?, "chip")
        .map_err(about)?;
    if let Some(missing) = NEEDED.iter().find(|column| !table.has(column)) {
        return Err(about(format!("the header has no column named “{missing}”")));
    }
    // Scoring a scored file replaces its predictions.
    let is_kept = |&index: &usize| {
        !ADDED.contains(&table.header[index].as_str()) && !table.header[index].is_empty()
    };
    let kept: Vec<usize> = (0..table.header.len()).filter(is_kept).collect();
    let line = |cells: &[String], added: [String; 3]| {
        let given = kept.iter().map(|&index| cells.get(index).cloned().unwrap_or_default());
        records::line(&given.chain(added).collect::<Vec<_>>())
    };
    let mut output =
        Output { text: line(&table.header, ADDED.map(String::from)), ..Output::default() };
    let mut trials = Vec::new();
    for row in table.iter() {
        let added = match Run::read(row, &[], &[]).map(Replay::new) {
            Ok(replay) => {
                let prediction = replay.predict(Calibration::shipped());
                let (run, predicted) = (&replay.run, prediction.rate);
                let measured = run.tokens_per_s.filter(|_| !run.lengths_unknown);
                trials.extend(
                    measured.map(|measured| (replay.class(), Trial { measured, predicted })),
                );
                trials.extend(
                    replay.first_token(&prediction).map(|trial| (Class::FirstToken, trial)),
                );
                [predicted.value, predicted.low, predicted.high]
                    .map(|it| figure::rounded(it, 6).to_string())
            }
            Err(cause) => {
                output
                    .notices
                    .push(format!("tokenpace: {}", about(format!("line {}: {cause}", row.line))));
                output.exit_code = 2;
                Default::default()
            }
        };
        output.text += &line(row.cells, added);
    }
    output.notices.extend(Class::ALL.into_iter().filter_map(|class| summary(class, &trials)));
    if trials.is_empty() {
        output.notices.push("No row has a measured speed and known lengths to score.".into());
    }
    Ok(output)
}

fn summary(class: Class, trials: &[(Class, Trial)]) -> Option<String> {
    let trials: Vec<Trial> = trials.iter().filter(|it| it.0 == class).map(|it| it.1).collect();
    let Errors { runs, median, ninetieth, held } = Errors::of(&trials)?;
    let [median, ninetieth, held] = [median, ninetieth, held].map(figure::percent);
    let (name, runs) = (class.name(), figure::counted(runs as u32, "run"));
    Some(format!(
        "{name}: {runs}, median error {median}, 90th percentile {ninetieth}, {held} in range"
    ))
}

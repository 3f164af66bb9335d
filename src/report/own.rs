//! What was understood of the user's files, and their runs against the estimate.

use super::runs::test_words;
use super::words;
use super::{Block, Cell, Hue, Span, Table, cells, sentence};
use crate::catalog::{KnownFile, KvFormat, RunRow, Shape};
use crate::estimate::{Calibration, Replay};
use crate::import::Imported;
use crate::scenario::{OwnItems, OwnRun, Scenario};
use crate::text::{figure, listed, records};

pub fn understood(imported: &Imported) -> Vec<Block> {
    let (model, shape) = (&imported.model, &imported.model.shape);
    let mut facts = vec![
        format!("{} parameters", figure::parameters(shape.total_parameters())),
        format!("{} active", figure::parameters(shape.active_parameters())),
        cache(shape),
    ];
    let windows = shape.attention.iter().filter(|group| group.window > 0.0);
    let windowed: f64 = windows.map(|group| group.layers).sum();
    if windowed > 0.0 {
        facts.push(format!("a window in {}", figure::counted(windowed, "layer")));
    }
    if shape.recurrent.layers > 0.0 {
        facts.push(format!("{} of fixed state", figure::memory(shape.recurrent.state_bytes())));
    }
    let file = |file: &KnownFile| {
        format!("{} of weights in {}", figure::file_size(shape.size(file.bits)), file.format.name)
    };
    facts.extend(shape.files.first().map(file));
    let read = sentence!("Read {}: {}.", Hue::Ink.on(&model.name), listed(&facts, "and"));
    let warning = |text: &String| {
        Block::Paragraph(sentence!("{}{}", Hue::Ink.on("Warning: "), text.as_str()))
    };
    let mut blocks = vec![Block::Paragraph(read)];
    blocks.extend(imported.warnings.iter().map(warning));
    blocks.extend(assumed(imported).map(Block::note));
    blocks
}

fn cache(shape: &Shape) -> String {
    let growing = shape.cache_per_token(KvFormat::F16).0;
    let first: f64 =
        shape.attention.iter().map(|group| group.cache(1.0, KvFormat::F16, 0.0).0).sum();
    match (growing, first) {
        (_, 0.0) => "no KV cache".into(),
        (0.0, _) => {
            format!("{} bytes of KV cache a token (none past its window)", figure::whole(first))
        }
        _ => format!("{} bytes of KV cache a token", figure::whole(growing)),
    }
}

pub fn assumed(imported: &Imported) -> Option<String> {
    (!imported.assumed.is_empty()).then(|| format!("Assumed: {}.", imported.assumed.join("; ")))
}

/// The user's runs beside what Tokenpace would have said without them.
pub fn compared(runs: &[OwnRun]) -> Table {
    let row = |OwnRun { run, .. }: &OwnRun| {
        let predicted = Replay::new(run.clone()).predict(Calibration::shipped()).rate;
        let place = match run.tokens_per_s? {
            yours if yours < predicted.low => "below the range",
            yours if yours > predicted.high => "above the range",
            _ => "in the range",
        };
        Some(cells![
            test_words(run),
            Cell::maybe(run.tokens_per_s, figure::precise),
            Cell::rate(predicted.value),
            words::rate_range(predicted),
            place
        ])
    };
    let columns = "Test|Yours [tokens/s]|Estimate [tokens/s]|80% range|Result";
    Table::new("Your runs against the estimate", columns, runs.iter().filter_map(row))
}

/// The user's runs as rows for the measurements file.
pub fn measurements(runs: &[OwnRun]) -> String {
    let rows = runs.iter().map(|own| own.row.cells());
    [RunRow::COLUMNS.into()].into_iter().chain(rows).map(records::line).collect()
}

/// A saved item's name.
pub fn describe(saved: &OwnItems) -> String {
    match (saved.runs.first(), saved.models.first(), saved.chips.first()) {
        (Some(OwnRun { run, .. }), ..) => {
            let count = figure::counted(saved.runs.len() as u32, "run");
            format!("{count} of {} {} on {}", run.model.name, run.format.name, run.setup.name())
        }
        (None, Some(model), _) => format!("{} ({})", model.name, words::model_size(model)),
        (None, None, chip) => chip
            .map(|chip| format!("{} ({} GB)", chip.name, chip.default_memory))
            .unwrap_or_default(),
    }
}

/// The commands that test the scenario: the prompt, then the answer on top of it.
pub fn how_to_test(scenario: &Scenario) -> Vec<Block> {
    let request = scenario.request;
    let cache = match scenario.workload.kv {
        KvFormat::F16 => String::new(),
        KvFormat::Q4 => " -ctk q4_0 -ctv q4_0".into(),
        KvFormat::Q8 | KvFormat::Fp8 => " -ctk q8_0 -ctv q8_0".into(),
    };
    let base = format!("llama-bench -m model.gguf -fa 1{cache}");
    let depth = match f64::from(request.prompt) - request.fresh() {
        0.0 => String::new(),
        cached => format!(" -d {cached}"),
    };
    let (fresh, answer, prompt) = (request.fresh(), request.answer, request.prompt);
    let command = format!("{base} -p {fresh} -n 0{depth} && {base} -p 0 -n {answer} -d {prompt}");
    vec![Block::Note(sentence!("To test the current scenario, run {}", Span::Code(command)))]
}

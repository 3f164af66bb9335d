//! llama.cpp's `llama-bench`: its table, CSV, JSON or JSONL, among log lines.

use super::context::Context;
use super::error::{Damage, Place, Reading};
use super::fields::{Row, amount, in_object, optional_count, or_else};
use super::model_names::ModelNames;
use super::{Bench, BenchError, LeftOut, Test, Tool, benchy, table};
use crate::catalog::{Engine, MAX_ANSWER, MAX_PROMPT, Phase};
use crate::import::json;
use crate::text::records::Records;
use crate::text::squeezed;

pub(super) const TOOL: Tool = Tool {
    name: "llama-bench",
    engine: Engine::LlamaCpp,
    times_requests: false,
    states_settings: true,
    read,
};

/// The table's headings for the columns of the CSV that it shortens.
const HEADINGS: [(&str, &str); 15] = [
    ("model_type", "model"),
    ("model_size", "size"),
    ("model_n_params", "params"),
    ("backends", "backend"),
    ("n_gpu_layers", "ngl"),
    ("split_mode", "sm"),
    ("no_kv_offload", "nkvo"),
    ("flash_attn", "fa"),
    ("embeddings", "embd"),
    ("no_op_offload", "nopo"),
    ("devices", "dev"),
    ("tensor_split", "ts"),
    ("tensor_buft_overrides", "ot"),
    ("fit_target", "fitt"),
    ("fit_min_ctx", "fitc"),
];
/// What a table may leave to the command or the log. A build with BLAS prints no `ngl`.
const FROM_CONTEXT: [&str; 4] = ["listed_devices", "build_number", "n_gpu_layers", "rpc"];

fn read(text: &str, bench: &mut Bench) -> Result<(), BenchError> {
    let mut add = |place, row: Row| bench.add(place, row, test(row));
    if text.lines().any(|line| line.contains("avg_ts") && line.contains(':')) {
        for (number, object) in (1..).zip(json::objects(text)?) {
            add(Place::Object(number), &|key| in_object(&object, key))?;
        }
    } else if let Ok(table) = Records::read(text, "avg_ts") {
        let width = table.header.iter().rposition(|name| !name.is_empty()).unwrap_or(0) + 1;
        // Logs on the same terminal end up among the rows.
        for row in table.iter().filter(|row| row.cells.len() > width / 2) {
            if row.overflows() || row.cells.len() < width {
                return Err(Damage::Misaligned.at_line(row.line));
            }
            add(Place::Line(row.line), &|key| row.text(key).to_owned())?;
        }
    } else if !benchy::has_written(text) {
        let mut names = ModelNames::default();
        table::each_row(text, &["t/s", "test"], |place, cell, context| {
            let name = names.of(squeezed(&(cell("model") + &cell("size"))), context);
            add(place, &|key| match key {
                "model_filename" => or_else(cell(key), || name.clone()),
                _ => column(cell, context, key),
            })
        })?;
    }
    Ok(())
}

/// What a row of the table has for a column of the CSV.
fn column(cell: Row, context: &Context, key: &str) -> String {
    let heading = HEADINGS.iter().find(|(column, _)| *column == key).map(|(_, heading)| *heading);
    let own = or_else(cell(key), || heading.map(cell).unwrap_or_default());
    match key {
        "n_prompt" => in_test(cell, "pp"),
        "n_gen" => in_test(cell, "tg"),
        "n_depth" => in_test(cell, "d"),
        "avg_ts" => mean(&cell("t/s")),
        _ if FROM_CONTEXT.contains(&key) => or_else(own, || context.value(key)),
        _ => own,
    }
}

/// What follows `mark` in a test's name: `pp 512`, `tg32 @ d32768`, `pp512+tg128` or `tg32 (c4)`.
pub(super) fn in_test(cell: Row, mark: &str) -> String {
    let test = cell("test").to_ascii_lowercase().replace(char::is_whitespace, "");
    let part = test.split(['+', '@', '(', ')']).find_map(|part| part.strip_prefix(mark));
    part.unwrap_or_default().to_owned()
}

/// The spread follows a "±", which consoles mangle in many ways.
pub(super) fn mean(speed: &str) -> String {
    let is_plus_minus = |c: char| !c.is_ascii() || matches!(c, '+' | '?');
    let mean = speed.split(is_plus_minus).next().and_then(|mean| mean.split("  ").next());
    mean.unwrap_or(speed).trim().to_owned()
}

fn test(row: Row) -> Reading<Test> {
    let count = |key, max| optional_count(row, key, max).map(Option::unwrap_or_default);
    let (phase, tokens) = match (count("n_prompt", MAX_PROMPT)?, count("n_gen", MAX_ANSWER)?) {
        (0, 0) => return Err(Damage::NoTest.into()),
        (prompt, 0) => (Phase::Prefill, prompt),
        (0, answer) => (Phase::Decode, answer),
        _ => return Err(LeftOut::BothPhases.into()),
    };
    Ok(Test::new(phase, tokens, count("n_depth", MAX_PROMPT)?, amount("t/s", &row("avg_ts"))?))
}

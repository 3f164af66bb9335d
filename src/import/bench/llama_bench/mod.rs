//! llama.cpp's `llama-bench`: its markdown table, CSV, JSON or JSONL, among log lines.

mod markdown;

use super::{Bench, BenchError, LeftOut, Reader, RowError, Test};
use crate::catalog::{Engine, KvFormat, MAX_ANSWER, MAX_PROMPT, Phase};
use crate::import::{MAX_NAME_CHARS, json};
use crate::text::records::Records;
use crate::text::{label, number};
use crate::units::Bytes;

pub(super) const READER: Reader = Reader {
    engine: Engine::LlamaCpp,
    expects: "llama-bench's table with its header row, or its CSV or JSON output",
    read,
};

/// One row in any of the output formats, read by the names of llama-bench's CSV columns.
type Row<'a> = &'a dyn Fn(&str) -> String;

fn read(text: &str, bench: &mut Bench) -> Result<(), BenchError> {
    if text.lines().any(|line| line.contains("avg_ts") && line.contains(':')) {
        for (number, result) in (1..).zip(json::objects(text)?) {
            let cell = |key: &str| {
                if result[key].is_null() { String::new() } else { json::shown(&result[key]) }
            };
            add_row(bench, &cell).map_err(|cause| BenchError::JsonResult(number, cause))?;
        }
    } else if let Ok(table) = Records::read(text, "avg_ts") {
        // Logs on the same terminal end up among the rows.
        for row in table.iter().filter(|row| row.cells.len() > table.header.len() / 2) {
            if row.overflows() {
                return Err(BenchError::ExtraCells(row.line));
            }
            let cell = |key: &str| row.text(key).to_owned();
            add_row(bench, &cell).map_err(|cause| BenchError::Line(row.line, cause))?;
        }
    } else {
        markdown::read(text, bench)?;
    }
    Ok(())
}

fn add_row(bench: &mut Bench, row: Row) -> Result<(), RowError> {
    let layers = |key: &str| number::decimal(&row(key));
    let is_offloaded = layers("n_gpu_layers") == Some(0.0) || layers("n_cpu_moe") > Some(0.0);
    let on_cpu = row("backends") == "CPU";
    match read_test(row)? {
        None => bench.leave_out(LeftOut::BothPhases),
        Some(_) if is_offloaded && !on_cpu => bench.leave_out(LeftOut::Offloaded),
        Some(test) => {
            let details = &mut bench.details;
            fill(&mut details.device, &row(if on_cpu { "cpu_info" } else { "gpu_info" }));
            fill(&mut details.file_name, &row("model_filename"));
            fill(&mut details.engine_version, &version(&row("build_number")));
            fill(&mut details.date, &row("test_time").chars().take(10).collect::<String>());
            bench.add(test);
        }
    }
    Ok(())
}

/// The first mention of a detail stands.
fn fill(detail: &mut String, value: &str) {
    if detail.is_empty() {
        *detail = label(value, 200);
    }
}

/// llama.cpp's releases are named after their build number, as in `b7000`.
fn version(build: &str) -> String {
    if build.trim().is_empty() { String::new() } else { format!("b{}", label(build, 12)) }
}

/// `None` for a test of both phases together.
fn read_test(row: Row) -> Result<Option<Test>, RowError> {
    let count = |key, max: u32| match row(key) {
        text if text.is_empty() => Ok(0),
        text => match number::count(&text) {
            Some(count) if count <= f64::from(max) => Ok(count as u32),
            _ => Err(RowError::Count { key, text, max }),
        },
    };
    let lengths = (count("n_prompt", MAX_PROMPT)?, count("n_gen", MAX_ANSWER)?);
    let (phase, tokens) = match lengths {
        (0, 0) => return Err(RowError::NoTest),
        (prompt, 0) => (Phase::Prefill, prompt),
        (0, answer) => (Phase::Decode, answer),
        _ => return Ok(None),
    };
    let (kv, rate) = (row("type_k"), row("avg_ts"));
    let tokens_per_s = number::decimal(&rate).filter(|rate| (1e-3..=1e7).contains(rate));
    let positive = |key: &str| number::decimal(&row(key)).filter(|&value| value > 0.0);
    Ok(Some(Test {
        model: label(&row("model_type"), MAX_NAME_CHARS),
        size: positive("model_size").map(Bytes),
        parameters: positive("model_n_params"),
        backend: label(&row("backends"), 24).to_ascii_lowercase(),
        kv: KvFormat::find(if kv.is_empty() { "f16" } else { &kv })
            .ok_or(RowError::KvFormat(kv))?,
        phase,
        tokens,
        depth: count("n_depth", MAX_PROMPT)?,
        tokens_per_s: tokens_per_s.ok_or(RowError::Speed(rate))?,
    }))
}

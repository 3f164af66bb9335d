//! Runs from `llama-bench` output: its markdown table among log lines, CSV, JSON or JSONL.

mod guess;
mod markdown;

use super::json;
use crate::catalog::{KvFormat, Phase, Run};
use crate::text::records::Records;
use crate::text::{figure, label, number, quoted, squeezed};
use crate::units::Bytes;
use serde_json::Value;

/// The most runs in one paste, and in one link.
pub const MOST_RUNS: usize = 48;

/// One result row.
#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    /// llama.cpp's description, such as `llama 8B Q4_K - Medium`.
    pub model: String,
    pub size: Option<Bytes>,
    pub parameters: Option<f64>,
    pub backend: String,
    pub kv: KvFormat,
    pub phase: Phase,
    pub tokens: u32,
    pub depth: u32,
    pub tokens_per_s: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bench {
    /// The tests of one model file: the first in the output.
    pub tests: Vec<Test>,
    /// The GPU or CPU, where the output names it.
    pub device: String,
    pub file_name: String,
    pub build: String,
    pub date: String,
    /// Rows that were left out, and why.
    pub notes: Vec<&'static str>,
}

/// One row in any of the output formats, read by the names of llama-bench's CSV columns.
type Row<'a> = &'a dyn Fn(&str) -> String;

pub fn read(text: &str) -> Result<Bench, String> {
    json::recognise_wrong_file(text)?;
    let text = &without_colours(text);
    let mut bench = Bench::default();
    if text.lines().any(|line| line.contains("avg_ts") && line.contains(':')) {
        for value in json::values(text, &['{', '['])? {
            let rows = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice);
            for (index, row) in rows.iter().enumerate() {
                bench.add(&format!("Result {}", bench.tests.len().max(index) + 1), &|key| {
                    match &row[key] {
                        Value::Null => String::new(),
                        Value::String(text) => text.clone(),
                        other => other.to_string(),
                    }
                })?;
            }
        }
    } else if let Ok(table) = Records::read(text, "avg_ts") {
        // Logs on the same terminal end up among the rows.
        for row in table.iter().filter(|row| row.cells.len() > table.header.len() / 2) {
            if row.overflows() {
                return Err(format!("Line {} has more cells than the header.", row.line));
            }
            bench.add(&format!("Line {}", row.line), &|key| row.text(key).to_owned())?;
        }
    } else {
        markdown::read(text, &mut bench)?;
    }
    if bench.tests.is_empty() {
        let why = "Paste llama-bench's table with its header row, or its CSV or JSON output.";
        return Err(format!("No runs were found. {}", bench.notes.first().unwrap_or(&why)));
    }
    Ok(bench)
}

/// Drops the escape codes, such as `ESC[1;32m`, that a terminal's log keeps.
fn without_colours(text: &str) -> String {
    let mut parts = text.split("\u{1b}[");
    let first = parts.next();
    let rest = parts.map(|part| {
        let code = part.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        code.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(code)
    });
    first.into_iter().chain(rest).collect()
}

impl Bench {
    fn add(&mut self, place: &str, row: Row) -> Result<(), String> {
        let test = read_test(row).map_err(|problem| format!("{place}: {problem}."))?;
        let differs = |first: &Test, test: &Test| {
            squeezed(&first.model) != squeezed(&test.model) || first.size != test.size
        };
        let layers = |key: &str| number::decimal(&row(key));
        let is_offloaded = layers("n_gpu_layers") == Some(0.0)
            || layers("n_cpu_moe").is_some_and(|layers| layers > 0.0);
        let on_cpu = row("backends") == "CPU";
        let left_out = match test {
            None => "Tests that read and write at once (pp+tg) were left out.",
            Some(_) if !on_cpu && is_offloaded => {
                "Tests that keep layers on the CPU were left out."
            }
            Some(test) if self.tests.first().is_some_and(|first| differs(first, &test)) => {
                "Only the first model's runs were read. Paste each model on its own."
            }
            Some(_) if self.tests.len() == MOST_RUNS => {
                return Err(format!("That is more than {MOST_RUNS} runs, which is the limit."));
            }
            Some(test) => {
                self.tests.push(test);
                let device = if on_cpu { row("cpu_info") } else { row("gpu_info") };
                for (place, value) in [
                    (&mut self.device, device),
                    (&mut self.file_name, row("model_filename")),
                    (&mut self.build, row("build_number")),
                    (&mut self.date, row("test_time").chars().take(10).collect()),
                ] {
                    if place.is_empty() {
                        *place = label(&value, 200);
                    }
                }
                return Ok(());
            }
        };
        if !self.notes.contains(&left_out) {
            self.notes.push(left_out);
        }
        Ok(())
    }
}

/// `None` for a test of both phases together.
fn read_test(row: Row) -> Result<Option<Test>, String> {
    let tokens = |key: &str, most: u32| match row(key).as_str() {
        "" => Ok(0),
        text => number::count(text)
            .filter(|&count| count <= f64::from(most))
            .map(|count| count as u32)
            .ok_or(format!(
                "{key} is {}, not a count up to {}",
                quoted(text),
                figure::whole(most.into())
            )),
    };
    let (phase, count) =
        match (tokens("n_prompt", Run::MOST_PROMPT)?, tokens("n_gen", Run::MOST_ANSWER)?) {
            (0, 0) => return Err("it names no test, such as pp512 or tg128".into()),
            (prompt, 0) => (Phase::Prefill, prompt),
            (0, answer) => (Phase::Decode, answer),
            _ => return Ok(None),
        };
    let rate = row("avg_ts");
    let tokens_per_s = number::decimal(&rate).filter(|rate| (1e-3..=1e7).contains(rate));
    let kv = row("type_k");
    let kv = KvFormat::find(if kv.is_empty() { "f16" } else { &kv })
        .ok_or(format!("the KV format {} is not f16, q8_0 or q4_0", quoted(&kv)))?;
    let positive = |key: &str| number::decimal(&row(key)).filter(|&value| value > 0.0);
    Ok(Some(Test {
        model: label(&row("model_type"), super::NAME_LIMIT),
        size: positive("model_size").map(Bytes),
        parameters: positive("model_n_params"),
        backend: label(&row("backends"), 24).to_ascii_lowercase(),
        kv,
        phase,
        tokens: count,
        depth: tokens("n_depth", Run::MOST_PROMPT)?,
        tokens_per_s: tokens_per_s.ok_or(format!("the speed {} is not a number", quoted(&rate)))?,
    }))
}

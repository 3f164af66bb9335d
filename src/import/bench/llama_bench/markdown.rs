//! llama-bench's default output: tables among log lines.

use super::{add_row, fill, version};
use crate::import::bench::{Bench, BenchError, Details};
use crate::text::number;

pub fn read(text: &str, bench: &mut Bench) -> Result<(), BenchError> {
    let mut header: Vec<String> = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.trim().trim_start_matches(['>', ' ']);
        let row = line.trim_matches('|').split(['|', '\t']).take(64);
        let cells: Vec<String> = row.map(|cell| cell.trim().replace(['*', '`'], "")).collect();
        let names = |name: &str| cells.iter().any(|cell| cell.eq_ignore_ascii_case(name));
        let is_rule = line.chars().all(|c| matches!(c, '|' | '-' | ':' | ' '));
        if names("test") && names("t/s") {
            // The speed is the last column. What follows it is a log line that ran into the row.
            let count = cells.iter().rposition(|cell| cell.eq_ignore_ascii_case("t/s"));
            let is_overrun = line.starts_with('|') && !line.ends_with('|');
            let count = count.filter(|_| is_overrun).map_or(cells.len(), |last| last + 1);
            header = cells[..count].iter().map(|cell| cell.to_ascii_lowercase()).collect();
        } else if header.is_empty()
            || is_rule
            || !(line.starts_with('|') || is_row(&header, &cells))
        {
            read_log(line, &mut bench.details);
        } else if cells.len() == header.len() {
            let cell = |key: &str| column(&header, &cells, key);
            add_row(bench, &cell).map_err(|cause| BenchError::Line(number, cause))?;
        } else {
            return Err(BenchError::Misaligned(number));
        }
    }
    Ok(())
}

/// Tables copied from a rendered page have tabs and no outer bars.
fn is_row(header: &[String], cells: &[String]) -> bool {
    let is_test = |cell: &String| cell.starts_with("pp") || cell.starts_with("tg");
    cells.len() == header.len() && cells.iter().any(is_test)
}

/// A cell under the name and in the units of llama-bench's CSV.
fn column(header: &[String], cells: &[String], key: &str) -> String {
    let cell = |name: &str| {
        header.iter().position(|heading| heading == name).map_or("", |index| cells[index].as_str())
    };
    // `pp 512`, `tg32 @ d32768`, `pp512+tg128`.
    let after = |mark: &str| {
        let test = cell("test").to_ascii_lowercase().replace(char::is_whitespace, "");
        let part = test.split(['+', '@']).find_map(|part| part.strip_prefix(mark));
        part.unwrap_or("").to_owned()
    };
    let scaled = |name: &str, units: &[(&str, f64)]| {
        let value = |&(unit, factor): &(&str, f64)| {
            Some(number::decimal(cell(name).strip_suffix(unit)?)? * factor)
        };
        units.iter().find_map(value).map_or(String::new(), |value| value.round().to_string())
    };
    match key {
        "n_prompt" => after("pp"),
        "n_gen" => after("tg"),
        "n_depth" => after("d"),
        "avg_ts" => {
            // The spread follows a "±", which consoles mangle in many ways.
            let in_number = |c: char| c.is_ascii_digit() || matches!(c, '.' | ',' | ' ');
            let mean = cell("t/s").split(|c| !in_number(c)).next().unwrap_or("");
            let mean = mean.split("  ").next().filter(|mean| !mean.is_empty());
            mean.unwrap_or(cell("t/s")).to_owned()
        }
        "model_size" => scaled("size", &[("GiB", 1_073_741_824.0), ("MiB", 1_048_576.0)]),
        "model_n_params" => scaled("params", &[("B", 1e9), ("M", 1e6)]),
        "model_type" => cell("model").to_owned(),
        "backends" => cell("backend").to_owned(),
        "n_gpu_layers" => cell("ngl").to_owned(),
        _ => cell(key).to_owned(),
    }
}

/// Takes the device, build and file name from the lines that CUDA, ROCm, Vulkan and Metal log.
fn read_log(line: &str, details: &mut Details) {
    let between = |start: &str, end: char| line.split_once(start)?.1.split(end).next();
    let device = [("Device 0: ", ','), ("ggml_vulkan: 0 = ", '|'), ("GPU name: ", '\n')]
        .into_iter()
        .find_map(|(start, end)| between(start, end));
    let build = between("(", ')').filter(|_| line.starts_with("build:"));
    let file = line.split(' ').find(|word| word.ends_with(".gguf"));
    fill(&mut details.device, device.unwrap_or(""));
    fill(&mut details.engine_version, &version(build.unwrap_or("")));
    fill(&mut details.file_name, file.unwrap_or(""));
}

//! What was understood of a benchmark's output, and what was not.

use super::checkup::{Draft, Gap, Runs};
use crate::catalog::{KvFormat, RunRow};
use crate::report::{Block, Span, sentence};
use crate::scenario::{OwnRun, Scenario};
use crate::text::{figure, listed, quoted, records};
use itertools::Itertools;

/// "Read 2 runs from llama-bench, of “llama 8B Q4_K - Medium” on “NVIDIA GeForce RTX 3090”."
pub fn read_as(Draft { bench, .. }: &Draft) -> String {
    let subject = &bench.subject;
    let mut text = format!(
        "Read {} from {}",
        figure::counted(bench.tests.len() as u32, "run"),
        bench.tool.name
    );
    if let Some(name) = [&subject.name, &subject.description].into_iter().find(|it| !it.is_empty())
    {
        text += &format!(", of {}", quoted(name));
    }
    let devices = subject.devices.iter().map(|device| &device.name).filter(|name| !name.is_empty());
    let counted = |(count, name): (usize, &String)| match count {
        1 => format!("“{name}”"),
        _ => format!("{count} × “{name}”"),
    };
    text += &match listed(devices.dedup_with_count().map(counted), "and").as_str() {
        _ if subject.cpu.is_some() => ", on a CPU alone.".into(),
        "" => ".".into(),
        devices => format!(" on {devices}."),
    };
    match bench.later_models.len() {
        0 => text,
        1 => text + " One more model follows.",
        later => format!("{text} {later} more models follow."),
    }
}

/// Completes "The output does not say …".
pub fn gap(gap: Gap) -> &'static str {
    match gap {
        Gap::Machine => "the machine",
        Gap::Cores => "the number of GPU cores",
        Gap::Processor | Gap::Ram => "the kind of RAM",
        Gap::Model => "the model",
        Gap::Format => "the weight format",
        Gap::Engine => "the engine",
        Gap::Kv => "the KV cache format",
        Gap::Split => "the split",
        Gap::Depth => "how long the conversation already was",
        Gap::Length => "how long the answer was",
    }
}

/// What was left out, what was estimated, and what will correct nothing.
pub fn reservations(runs: &Runs) -> Vec<String> {
    let mut texts: Vec<String> = runs
        .left_out
        .iter()
        .map(|why| format!("Left out: {}", uncapitalised(&why.to_string())))
        .collect();
    if runs.has_estimated_offload {
        texts.push("The model does not fit in the VRAM, so the engine kept some of it in system RAM. The output does not say how much, so that is our estimate.".into());
    }
    if runs.runs.iter().any(|own| own.run.drafts.is_some()) {
        texts.push("Runs with drafts are compared, but correct no estimate, since their gain depends on the text.".into());
    }
    texts
}

/// What runs do once they are kept. `runs` is not empty.
pub fn in_force(runs: &[OwnRun]) -> String {
    let (run, count) = (&runs[0].run, figure::counted(runs.len() as u32, "run"));
    let (machine, engine) = (run.setup.name(), run.engine.name());
    let correcting = || runs.iter().filter(|own| own.ratio.is_some());
    let them = match runs.iter().any(OwnRun::is_questioned) {
        true => "those that are not questioned",
        false => "them",
    };
    let effect = match correcting().next() {
        None => "No estimate changes.".into(),
        Some(_) if correcting().all(|own| own.run.in_ram.is_some()) => format!(
            "The estimates for {} on {machine} follow {them} where it offloads. Those of models that fit stay as they were.",
            run.model.name
        ),
        Some(_) => format!("The estimates for {machine} with {engine} now follow {them}."),
    };
    format!("Kept {count}, and turned to {} in {}. {effect}", run.model.name, run.format.name)
}

fn uncapitalised(text: &str) -> String {
    let mut text = text.to_owned();
    text.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
    text
}

/// The user's runs as rows for the measurements file.
pub fn measurements(runs: &[OwnRun]) -> String {
    let rows = runs.iter().map(|own| own.row.cells());
    [RunRow::COLUMNS.into()].into_iter().chain(rows).map(records::line).collect()
}

/// The commands that test the scenario: the prompt, then the answer on top of it.
pub fn how_to_test(scenario: &Scenario) -> Vec<Block> {
    let request = scenario.compare.request;
    let cache = match scenario.compare.config.kv {
        KvFormat::F16 => String::new(),
        KvFormat::Fp8 => " -ctk q8_0 -ctv q8_0".into(),
        other => format!(" -ctk {other} -ctv {other}"),
    };
    let base = format!("llama-bench -m model.gguf -fa 1{cache}");
    let depth = match f64::from(request.prompt) - request.fresh() {
        0.0 => String::new(),
        cached => format!(" -d {cached}"),
    };
    let (fresh, answer, prompt) = (request.fresh(), request.answer, request.prompt);
    let commands = [
        (
            "llama.cpp",
            format!("{base} -p {fresh} -n 0{depth} && {base} -p 0 -n {answer} -d {prompt}"),
        ),
        ("Ollama", "ollama run MODEL --verbose".into()),
        ("MLX", format!("mlx_lm.benchmark --model MODEL -p {prompt} -g {answer}")),
        (
            "vLLM",
            format!(
                "vllm bench serve --model MODEL --dataset-name random --random-input-len {prompt} \
                 --random-output-len {answer} --ignore-eos --max-concurrency {} --num-prompts {}",
                request.users,
                4 * request.users
            ),
        ),
    ];
    let advice = Block::note(
        "Run one of these, and paste the command with all that it prints. In Ollama, begin with a \
         prompt of a page or more.",
    );
    let line = |(engine, command)| Block::Note(sentence!("{engine}: {}", Span::Code(command)));
    [advice].into_iter().chain(commands.map(line)).collect()
}

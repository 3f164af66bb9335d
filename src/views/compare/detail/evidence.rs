//! The ranges of an estimate, and the runs that it rests on.

use crate::catalog::{Phase, Platform};
use crate::estimate::{Basis, Deployment, Effect, Estimate, Evidence, Speed};
use crate::report::{Block, Cell, Span, Table, sentence, words};
use crate::scenario::Scenario;
use crate::text::{figure, listed};
use crate::views::accuracy::published::Published;

pub fn report(
    scenario: &Scenario,
    deployment: &Deployment,
    estimate: &Estimate,
    published: Option<&Published>,
) -> Vec<Block> {
    let Some(speed) = &estimate.speed else { return Vec::new() };
    let mut blocks = vec![Block::Heading("How sure it is".into()), Block::table(ranges(speed))];
    blocks.push(Block::note(settings(deployment)));
    if scenario.compare.request.users > 1 {
        blocks.push(Block::note(
            "Users are taken to send at different moments, each again once answered. Benchmarks \
             whose users all send together see a much later first word.",
        ));
    }
    let phases = [("reading", speed.prefill), ("writing", speed.decode)].into_iter();
    let thin = phases.filter(|(_, confidence)| confidence.evidence == Evidence::Thin);
    let thin = listed(thin.map(|(phase, _)| phase), "or");
    if !thin.is_empty() {
        let (family, engine) = (&deployment.chip.family.name, deployment.engine.name());
        blocks.push(Block::note(format!(
            "Few or no current sources cover {thin} on {family} with {engine}, so the range is wider."
        )));
    }
    let others = speed.untested.iter().filter(|&&effect| effect != Effect::NewPair);
    let effects = listed(others.copied().map(words::effect), "or");
    if !effects.is_empty() {
        blocks.push(Block::note(format!(
            "Too few measurements back {effects}, so the range is wider."
        )));
    }
    blocks.push(Block::Note(sentence!(
        "{} has every run that we are judged on.",
        Span::link("Accuracy", "#accuracy")
    )));
    let measured = measured_phases(speed);
    if let Some(published) = published.filter(|_| !measured.is_empty()) {
        let table = published.matching(deployment, scenario.compare.request.users > 1, &measured);
        blocks.push(Block::fold(
            format!("The {}", figure::counted(table.rows.len() as u32, "measured run")),
            Block::table(table),
        ));
    }
    blocks
}

/// What the estimate takes for the things that the page does not ask.
fn settings(deployment: &Deployment) -> String {
    let backend = match deployment.chip.family.platform {
        _ if deployment.target().vulkan => "Vulkan",
        Platform::Metal => "Metal",
        Platform::Cuda => "CUDA",
        Platform::Rocm => "ROCm",
        Platform::Xpu => "SYCL",
        Platform::Cpu | Platform::Sram => "the CPU",
    };
    let (engine, pass) = (deployment.engine.name(), figure::whole(deployment.micro_batch()));
    format!(
        "It assumes a current build of {engine} on {backend}, with flash attention, a micro-batch of {pass} tokens and no power cap. \
         The range allows for how much other people's machines differ."
    )
}

fn measured_phases(speed: &Speed) -> Vec<Phase> {
    let phases = [(Phase::Prefill, speed.prefill), (Phase::Decode, speed.decode)].into_iter();
    let measured = phases.filter(|(_, confidence)| matches!(confidence.basis, Basis::Measured(_)));
    measured.map(|(phase, _)| phase).collect()
}

fn ranges(speed: &Speed) -> Table {
    let (read, write) = (words::basis(speed.prefill.basis), words::basis(speed.decode.basis));
    let row = |name: &str, value: String, range: String, basis: &str| {
        [name, &value, &range, basis].map(Cell::from).into()
    };
    let (first, total) = (speed.ttft(), speed.total());
    let (reading, writing) = (speed.prefill_rate(), speed.writing_rate());
    let rows = vec![
        row("Reading", figure::speed(reading.value), words::rate_range(reading), &read),
        row("Writing", figure::speed(writing.value), words::rate_range(writing), &write),
        row("First word", figure::time(first.value), words::time_range(first), ""),
        row("Total", figure::time(total.value), words::time_range(total), ""),
    ];
    Table::new("Estimates and their ranges", "Figure|Estimate|80% range|Basis", rows)
}

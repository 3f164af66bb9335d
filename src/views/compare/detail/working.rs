//! From the spec sheet's ceilings to the estimate.

use crate::catalog::Format;
use crate::estimate::{Deployment, Estimate, Kernel, Speed};
use crate::report::{Block, Cell, Hue, Table, cells, sentence, words};
use crate::text::figure;
use crate::units::Seconds;

/// The two speed ceilings with their numbers filled in.
fn formulas(estimate: &Estimate) -> [Block; 2] {
    let ceilings = estimate.ceilings;
    let drafted = estimate.speed.as_ref().is_some_and(|speed| speed.timing.step.tokens > 1.0);
    let active = figure::parameters(ceilings.per_token.0 / 2.0);
    [
        Block::Formula(sentence!(
            "Reading: at most {} of {} math ÷ (2 × {active} active parameters) = {}",
            Hue::Compute.on(figure::compute(ceilings.compute)),
            words::math(ceilings.math),
            Hue::Ink.on(figure::speed(ceilings.prefill()))
        )),
        Block::Formula(sentence!(
            "Writing: at most {} ÷ {} of active weights = {}{}",
            Hue::Bandwidth.on(figure::bandwidth(ceilings.bandwidth)),
            figure::file_size(ceilings.streamed),
            Hue::Ink.on(figure::speed(ceilings.decode())),
            if drafted { ", before accepted drafts multiply it" } else { "" }
        )),
    ]
}

pub fn report(deployment: &Deployment, estimate: &Estimate) -> Vec<Block> {
    if !estimate.starts {
        return Vec::new();
    }
    let mut blocks = vec![Block::Heading("From ceiling to estimate".into())];
    blocks.extend(formulas(estimate));
    let Some(speed) = &estimate.speed else {
        blocks.push(Block::note(
            "Ceilings only: no measured run of an SRAM chip is known here, and the links between \
             chips keep real systems far below these figures.",
        ));
        return blocks;
    };
    let split = match deployment.setup.chips() {
        1 => String::new(),
        _ => format!(", in a {} split over {}", deployment.linking.split, deployment.link().id),
    };
    let is_past_ceiling = speed.timing.writing_rate() > estimate.ceilings.decode();
    let contrast = match is_past_ceiling {
        true => "Accepted drafts take the writing past its ceiling",
        false => "Real software gets less",
    };
    blocks.push(Block::Paragraph(sentence!(
        "{contrast}. This is {}{split}.{} The lines below add up to the estimate.",
        words::kernel(deployment),
        faster_when_wider(deployment).unwrap_or_default()
    )));
    blocks.push(Block::table(breakdown(estimate, speed)));
    blocks
}

/// Why a wider format can read prompts faster, and so serve more users.
fn faster_when_wider(deployment: &Deployment) -> Option<String> {
    let wider = Some(Format::usual(8))
        .filter(|wider| deployment.config.format.layer_bits < wider.layer_bits)?;
    let kernel = Kernel::choose(wider, deployment.shape, deployment.runtime, deployment.chip);
    let gain = kernel.peak / deployment.kernel.peak;
    (gain > 1.0).then(|| {
        let (math, gain) = (words::math(kernel.math), figure::precise(gain));
        format!(
            " At 8-bit it would compute in {math}, whose peak for reading is {gain} times as high."
        )
    })
}

fn breakdown(estimate: &Estimate, speed: &Speed) -> Table {
    let (timing, ceilings) = (speed.timing, estimate.ceilings);
    let (prefill, step) = (timing.prefill, timing.step);
    let read_ceiling = Seconds(timing.request.fresh() / ceilings.prefill());
    let write_ceiling = Seconds(1.0 / ceilings.decode());
    let (zero, answer) = (Seconds(0.0), f64::from(timing.request.answer));
    let pass = step.per_token() * step.tokens;
    let (read_on_chip, write_on_chip) =
        (prefill.weights - prefill.offloaded, step.weights.time - step.offloaded);
    let short_of_peak = match timing.request.users > 1 || step.tokens > 1.0 {
        true => "Short of the peak, and more tokens a pass",
        false => "Falling short of the peak",
    };
    let lines = [
        ("At the ceiling", read_ceiling, write_ceiling),
        (short_of_peak, read_on_chip - read_ceiling, write_on_chip - write_ceiling),
        ("Weights in system RAM", prefill.offloaded, step.offloaded),
        ("Attention to the context", prefill.attention, step.attention.time),
        ("Work between the matrices", prefill.overhead, step.overhead),
        ("Exchanges between chips", prefill.link, step.link),
        ("Drafting", zero, step.drafting),
        ("Accepted drafts", zero, step.per_token() - pass),
        (
            "Correction by measured runs",
            timing.reading - prefill.time(),
            timing.per_token - step.per_token(),
        ),
        ("Other users' prompts", timing.queueing, timing.stalls / answer),
        ("Waiting in the queue", timing.waiting(), zero),
        ("Starting the request", timing.overhead, zero),
        ("Estimate", timing.ttft(), timing.writing() / answer),
    ];
    let matters = |time: Seconds| time.0.abs() > 1e-7;
    let cell = |time: Seconds| match time {
        _ if !matters(time) => Cell::blank(),
        Seconds(value) if value < 0.0 => {
            Cell::number(value, format!("−{}", figure::time(Seconds(-value))))
        }
        _ => Cell::from(time),
    };
    let row = |(name, read, write): (&str, _, _)| cells![name, cell(read), cell(write)];
    let shown = lines.into_iter().filter(|&(_, read, write)| matters(read) || matters(write));
    let rows: Vec<_> = shown.map(row).collect();
    Table {
        selected: Some(rows.len() - 1),
        ..Table::new("Where the time goes", "Step|First word [s]|Each further token [s]", rows)
    }
}

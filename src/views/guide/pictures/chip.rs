//! The one drawing of a chip: its memory, its bus and its math units, at rest and at work.

use crate::catalog::Chip;
use crate::chart::Align;
use crate::report::Hue;
use crate::text::figure;
use crate::units::{Bandwidth, Compute};
use crate::views::guide::diagram::{Diagram, Fill, WIDTH, scattered};

/// What one lane of the bus stands for, and one square of the math units.
pub const LANE: Bandwidth = Bandwidth::from_gb_per_s(275.0);
pub const SQUARE: Compute = Compute::from_tflops(5.0);

/// The bus runs between these two, along the middle.
const MEMORY_END: f64 = 74.0;
const MATH_START: f64 = 180.0;
const MIDDLE: f64 = 68.0;
const TALLEST: f64 = 96.0;
/// The height of the chip with its labels.
const HEIGHT: f64 = 152.0;

/// The weights are drawn as this many slices, which a pass fetches in turn.
pub const SLICES: u32 = 4;
const PACKETS_A_LANE: u32 = 8;

const PROMPT: [&str; 7] = ["Why", "is", "a", "long", "prompt", "slow", "?"];
const ANSWER: [&str; 6] = ["It", "takes", "a", "lot", "of", "math"];

/// The shares of a pass during which the bus and the math units are at work. One of them is 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Busy {
    pub bus: f64,
    pub math: f64,
}

impl Busy {
    pub fn limit(self) -> Hue {
        if self.math > self.bus { Hue::Compute } else { Hue::Bandwidth }
    }

    fn description(self) -> String {
        format!("The bus is {} and the math units are {}.", gauge(self.bus), gauge(self.math))
    }
}

fn gauge(share: f64) -> String {
    match share {
        1.0.. => "full".into(),
        0.01.. => format!("{:.0}% busy", share * 100.0),
        _ => "<1% busy".into(),
    }
}

/// At rest.
pub fn chip(chip: &Chip) -> Diagram {
    let description = format!(
        "{}: a memory of {} GB, joined by a bus of {} to math units of {}.",
        chip.short_name,
        chip.default_memory,
        figure::bandwidth(chip.bandwidth),
        figure::compute(chip.compute)
    );
    let mut diagram = Diagram::new(HEIGHT, description);
    draw(&mut diagram, chip, None, 0.0);
    under_each_part(
        &mut diagram,
        144.0,
        ["capacity", "bandwidth", "compute"].map(|name| (Hue::Muted, name.into())),
    );
    diagram
}

/// A pass that reads `tokens` of a prompt.
pub fn prefill(chip: &Chip, busy: Busy, tokens: u32, time: f64) -> Diagram {
    let description =
        format!("{tokens} tokens of the prompt share one pass. {}", busy.description());
    let mut diagram = at_work(chip, busy, time, (90.0, description));
    diagram.words(HEIGHT + 6.0, PROMPT.map(|word| (word, Hue::Compute, Fill::Lit)));
    diagram.say(HEIGHT + 64.0, Hue::Ink, format!("Tokens that share this pass: {tokens}"));
    diagram.say(HEIGHT + 81.0, Hue::Muted, format!("These few words stand for all {tokens}."));
    diagram
}

/// The passes that write an answer, one for each token.
pub fn decode(chip: &Chip, busy: Busy, time: f64) -> Diagram {
    let description = format!(
        "Each token of the answer has a pass of its own, and earlier ones go into the KV cache. {}",
        busy.description()
    );
    let mut diagram = at_work(chip, busy, time, (90.0, description));
    let (written, newest) =
        (&ANSWER[..time as usize % ANSWER.len()], ANSWER[time as usize % ANSWER.len()]);
    let cached = PROMPT.iter().chain(written).map(|&word| (word, Hue::Muted, Fill::Faint));
    diagram.words(HEIGHT + 6.0, cached.chain([(newest, Hue::Bandwidth, Fill::Lit)]));
    diagram.say(HEIGHT + 64.0, Hue::Ink, "Tokens that share this pass: 1");
    diagram.say(HEIGHT + 81.0, Hue::Muted, "Grey tokens are in the KV cache.");
    diagram
}

/// One pass, with a square for each of the `tokens` that share it, up to `most`.
pub fn shared_pass(chip: &Chip, busy: Busy, (tokens, most): (u32, u32), whose: &str) -> Diagram {
    let columns = if most > 128 { 64 } else { 32 };
    let pitch = WIDTH / f64::from(columns);
    let height = 24.0 + pitch * f64::from(most.div_ceil(columns));
    let text = format!("{} a pass: {whose}", figure::counted(tokens, "token"));
    let mut diagram = at_work(chip, busy, 0.0, (height, format!("{text}. {}", busy.description())));
    diagram.say(HEIGHT + 12.0, Hue::Ink, text);
    diagram.squares(
        (0.0, HEIGHT + 23.0),
        columns,
        pitch,
        (0..tokens).map(|_| (Hue::Ink, Fill::Lit)),
    );
    diagram
}

/// With room for `below` under it.
fn at_work(chip: &Chip, busy: Busy, time: f64, (below, description): (f64, String)) -> Diagram {
    let mut diagram = Diagram::new(HEIGHT + below, description);
    draw(&mut diagram, chip, Some(busy), time);
    let status = |share: f64| (if share >= 1.0 { Hue::Ink } else { Hue::Muted }, gauge(share));
    under_each_part(
        &mut diagram,
        144.0,
        [(Hue::Muted, String::new()), status(busy.bus), status(busy.math)],
    );
    diagram
}

fn draw(diagram: &mut Diagram, chip: &Chip, busy: Option<Busy>, time: f64) {
    let hued = |texts: [String; 3]| {
        let [capacity, bandwidth, compute] = texts;
        [(Hue::Capacity, capacity), (Hue::Bandwidth, bandwidth), (Hue::Compute, compute)]
    };
    let slice = (time * f64::from(SLICES)) as u32;
    under_each_part(diagram, 8.0, hued(["Memory", "Bus", "Math units"].map(String::from)));
    memory(diagram, chip.default_memory, busy.map(|_| slice % SLICES));
    bus(diagram, chip.bandwidth, busy.map_or(1.0, |busy| busy.bus), time);
    math_units(diagram, chip.compute, busy.map_or(1.0, |busy| busy.math), slice);
    let capacity = format!("{} GB", chip.default_memory);
    under_each_part(
        diagram,
        128.0,
        hued([capacity, figure::bandwidth(chip.bandwidth), figure::compute(chip.compute)]),
    );
}

fn under_each_part(diagram: &mut Diagram, y: f64, labels: [(Hue, String); 3]) {
    let middles = [MEMORY_END / 2.0, (MEMORY_END + MATH_START) / 2.0, (MATH_START + WIDTH) / 2.0];
    for (x, (hue, text)) in middles.into_iter().zip(labels) {
        diagram.label((x, y), Align::Centre, hue, text);
    }
}

/// Each doubling of the memory adds the same height. The weights lie at its bottom.
fn memory(diagram: &mut Diagram, gb: f64, fetched: Option<u32>) {
    let height = (36.0 + 15.0 * (gb / 32.0).log2()).clamp(36.0, TALLEST);
    diagram.block(
        (1.0, MIDDLE - height / 2.0),
        (MEMORY_END - 1.0, height),
        Hue::Capacity,
        Fill::Outlined,
    );
    if height > 50.0 {
        diagram.label(
            (MEMORY_END / 2.0, MIDDLE + height / 2.0 - 41.0),
            Align::Centre,
            Hue::Capacity,
            "weights",
        );
    }
    for slice in 0..SLICES {
        let y = MIDDLE + height / 2.0 - 3.0 - 7.0 * f64::from(SLICES - slice);
        diagram.block(
            (6.0, y),
            (MEMORY_END - 11.0, 5.0),
            Hue::Capacity,
            Fill::lit_if(fetched == Some(slice)),
        );
    }
}

fn bus(diagram: &mut Diagram, bandwidth: Bandwidth, busy: f64, time: f64) {
    let lanes = (bandwidth / LANE).round().clamp(1.0, 14.0) as u32;
    let (lane_height, length) = (6.0, MATH_START - MEMORY_END - 2.0);
    let (top, pitch) =
        (MIDDLE - f64::from(lanes) * lane_height / 2.0, length / f64::from(PACKETS_A_LANE));
    let size = (length + 2.0, f64::from(lanes) * lane_height + 2.0);
    diagram.block((MEMORY_END, top - 1.0), size, Hue::Bandwidth, Fill::Faint);
    for (place, fill) in (0..).zip(scattered(lanes * PACKETS_A_LANE, busy, 0)) {
        let along = (f64::from(place % PACKETS_A_LANE) * pitch + time * length) % length;
        let at =
            (MEMORY_END + 1.0 + along, top + 1.0 + f64::from(place / PACKETS_A_LANE) * lane_height);
        if fill == Fill::Lit {
            diagram.block(
                at,
                ((length - along).min(pitch - 3.0), lane_height - 2.0),
                Hue::Bandwidth,
                fill,
            );
        }
    }
}

fn math_units(diagram: &mut Diagram, compute: Compute, busy: f64, turn: u32) {
    let count = (compute / SQUARE).round().max(1.0) as u32;
    let columns = f64::from(count).sqrt().ceil();
    let pitch = ((WIDTH - MATH_START - 2.0) / columns).min(13.0);
    let rows = (f64::from(count) / columns).ceil();
    let squares = scattered(count, busy, turn).map(|fill| (Hue::Compute, fill));
    diagram.squares(
        (MATH_START + 2.0, MIDDLE - (rows - 0.18) * pitch / 2.0),
        columns as u32,
        pitch,
        squares,
    );
}

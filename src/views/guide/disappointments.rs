//! Three ways in which a chip disappoints: one for each of its numbers.

use super::case::Case;
use crate::catalog::Format;
use crate::estimate::Limit;
use crate::report::{Bar, Hue, Line, Segment, Stripe, sentence};
use crate::scenario::Change::{Precision, Prompt};
use crate::text::figure;

const MODEL: &str = "llama-3.3-70b";

pub struct Disappointment {
    pub title: &'static str,
    pub machine: &'static str,
    pub numbers: [Number; 3],
    pub case: Line,
    pub link: String,
}

/// One of a chip's three numbers, on a logarithmic bar.
pub struct Number {
    pub limit: Limit,
    pub is_weak: bool,
    pub stripes: Vec<Stripe>,
    pub figure: String,
}

pub fn disappointments() -> Option<[Disappointment; 3]> {
    let spark = Case::new(MODEL, "dgx-spark", [Precision(Format::usual(8))])?;
    let mac = Case::new(MODEL, "m3-ultra-80c", [Prompt(32_768)])?;
    let card = Case::new(MODEL, "rtx-5090", [])?;
    let speed = Hue::Bandwidth.on(figure::speed(spark.timing()?.writing_rate()));
    let wait = Hue::Compute.on(figure::time(mac.timing()?.ttft()));
    let lack = Hue::Capacity.on(figure::memory(card.estimate.memory.fit.shortfall()));
    Some([
        of(
            &spark,
            Limit::Bandwidth,
            ["Fits, but writes slowly", "DGX Spark, like the Ryzen AI Max+"],
            sentence!("A 70B model at 8 bits writes {}.", speed),
        ),
        of(
            &mac,
            Limit::Compute,
            ["Writes well, but reads slowly", "Mac Studio with an M3 Ultra"],
            sentence!("A 70B model takes {} to read 50 pages.", wait),
        ),
        of(
            &card,
            Limit::Capacity,
            ["Fast, but too small", "RTX 5090"],
            sentence!("A 70B model at 4 bits is {} short of fitting.", lack),
        ),
    ])
}

fn of(
    case: &Case,
    weak: Limit,
    [title, machine]: [&'static str; 2],
    sentence: Line,
) -> Disappointment {
    let chip = &case.setup().chip;
    // Each bar spans the five doublings that end at `most`.
    let number = |limit: Limit, value: f64, most: f64, figure| {
        let paint = if limit == weak { Segment::solid } else { Segment::pale };
        let bar = Bar {
            segments: vec![paint(limit.into(), (value / most).log2() + 5.0)],
            ..Bar::default()
        };
        Number { limit, is_weak: limit == weak, stripes: bar.stripes(5.0), figure }
    };
    let numbers = [
        number(Limit::Capacity, chip.default_memory, 512.0, format!("{} GB", chip.default_memory)),
        number(
            Limit::Bandwidth,
            chip.bandwidth.gb_per_s(),
            4000.0,
            figure::bandwidth(chip.bandwidth),
        ),
        number(Limit::Compute, chip.compute.tflops(), 450.0, figure::compute(chip.compute)),
    ];
    Disappointment { title, machine, numbers, case: sentence, link: case.scenario.link() }
}

//! The figures about the three numbers and the two phases.

use super::case::Case;
use super::figure::{Figure, Measure, Meter, Panel, gigabytes};
use crate::report::{Hue, Segment, sentence};
use crate::scenario::Change::{Answer, Prompt};
use crate::text::figure;
use crate::units::Seconds;

/// The share of the ceiling that the writing rule expects.
const NAPKIN_SHARE: [f64; 2] = [0.5, 0.8];

pub fn three_numbers() -> Option<Figure> {
    let machines = [
        ("Mac mini (M4 Pro)", "m4-pro-20c"),
        ("Strix Halo", "ryzen-ai-max-395"),
        ("DGX Spark", "dgx-spark"),
        ("Mac Studio (M3 Ultra)", "m3-ultra-80c"),
        ("RTX 5090", "rtx-5090"),
    ];
    let stop = |(name, chip): (&str, &str)| {
        let case = Case::new("qwen3-32b", chip, [])?;
        let (setup, timing) = (case.setup(), case.timing()?);
        let (bandwidth, compute) = (setup.chip.bandwidth, setup.chip.compute);
        let capacity = format!("{} GB", setup.memory_gib);
        let meters = [
            Meter::plain("Capacity", Measure::Memory, Hue::Capacity, setup.memory_gib, capacity),
            Meter::plain(
                "Bandwidth",
                Measure::Bandwidth,
                Hue::Bandwidth,
                bandwidth.0,
                figure::bandwidth(bandwidth),
            ),
            Meter::plain(
                "Compute",
                Measure::Compute,
                Hue::Compute,
                compute.0,
                figure::compute(compute),
            ),
        ];
        let caption = sentence!(
            "{} at 4 bits takes {} of its memory. It writes {}, after a wait of {} to read six pages.",
            case.model_name(),
            Hue::Capacity.on(figure::percent(case.estimate.memory.needed() / setup.capacity())),
            Hue::Bandwidth.on(figure::speed(timing.writing_rate())),
            Hue::Compute.on(figure::time(timing.ttft()))
        );
        case.stop(name, Panel::alone(meters), caption)
    };
    Figure::new("Five machines. Move the slider to compare them.", "Machine", 3, machines.map(stop))
}

pub fn writing() -> Option<Figure> {
    let stop = |model| {
        let case = Case::new(model, "m3-ultra-80c", [Prompt(128)])?;
        let (fetched, bandwidth) = (case.active_bytes(), case.setup().chip.bandwidth);
        let (limit, rate) = ((fetched / bandwidth).0.recip(), case.timing()?.writing_rate());
        let meters = [
            Meter::fetched("Each token fetches", fetched),
            Meter::writing("Writing", rate).marked(limit),
        ];
        let caption = sentence!(
            "{} ÷ {} allows {} tokens a second, which is the mark. Real software gets about {} of that.",
            Hue::Bandwidth.on(figure::bandwidth(bandwidth)),
            Hue::Capacity.on(gigabytes(fetched)),
            figure::rough(limit),
            figure::percent(rate / limit)
        );
        case.stop(case.model_name(), Panel::alone(meters), caption)
    };
    let models = ["llama-3.1-8b", "qwen3-14b", "qwen3-32b", "llama-3.3-70b", "llama-3.1-405b"];
    Figure::new("Models at 4 bits on a Mac Studio (M3 Ultra)", "Model", 3, models.map(stop))
}

pub fn reading() -> Option<Figure> {
    let stop = |tokens: u32| {
        let case = Case::new("llama-3.3-70b", "m3-ultra-80c", [Prompt(tokens), Answer(tokens)])?;
        let (timing, ceilings, count) = (case.timing()?, case.estimate.ceilings, f64::from(tokens));
        let (one_fetch, all_math) =
            (ceilings.streamed / ceilings.bandwidth, Seconds(count / ceilings.prefill()));
        let panel = |title: &str, hue, fetches: u32, time: Seconds| {
            // A stripe for each fetch of the weights.
            let paint =
                |index: u32| if index.is_multiple_of(2) { Segment::solid } else { Segment::pale };
            let stripes = (0..fetches).map(|index| paint(index)(hue, time.0 / f64::from(fetches)));
            let name = if fetches == 1 { "1 fetch".into() } else { format!("{fetches} fetches") };
            let taken = Meter::new(&name, Measure::Time, stripes.collect(), figure::time(time));
            let [memory, math] =
                Meter::busy(one_fetch * f64::from(fetches) / time, all_math / time);
            Panel::titled(title, [taken, memory, math])
        };
        let (read, written) = (timing.reading, timing.per_token * count);
        let panels = vec![
            panel("Reading", Hue::Compute, 1, read),
            panel("Writing", Hue::Bandwidth, tokens, written),
        ];
        let caption = format!(
            "The same {tokens} tokens take {} times as long to write as to read.",
            figure::rough(written / read)
        );
        case.stop(format!("{tokens} read, {tokens} written"), panels, caption)
    };
    Figure::new(
        "Llama 3.3 70B at 4 bits on a Mac Studio (M3 Ultra)",
        "Tokens",
        4,
        [4, 8, 16, 32, 64, 128].map(stop),
    )
}

pub fn flops_per_byte() -> Option<Figure> {
    let stop = |tokens: u32| {
        let cases = [
            Case::new("llama-3.3-70b", "m3-ultra-80c", [])?,
            Case::new("llama-3.3-70b", "dgx-spark", [])?,
        ];
        let asked = |case: &Case| {
            let ceilings = case.estimate.ceilings;
            f64::from(tokens) * ceilings.per_token.0 / ceilings.streamed.0
        };
        let load = |case: &Case| asked(case) / case.setup().chip.flops_per_byte();
        let panel = |(name, case): (&str, &Case)| {
            let title = format!(
                "{name} ({} a byte)",
                figure::rounded(case.setup().chip.flops_per_byte(), 2)
            );
            Panel::titled(title, Meter::busy(load(case).recip(), load(case)))
        };
        let verdict = match cases.each_ref().map(|case| load(case) > 1.0) {
            [false, false] => "Both chips wait for their memory.",
            [true, true] => "Both chips wait for their arithmetic.",
            _ => {
                "The M3 Ultra has run out of arithmetic, while the Spark still waits for its memory."
            }
        };
        let caption = format!(
            "This work asks for {} FLOPs a byte. {verdict}",
            figure::rough(asked(&cases[0]))
        );
        let panels = ["M3 Ultra", "DGX Spark"].into_iter().zip(&cases).map(panel).collect();
        cases[0].stop(tokens.to_string(), panels, caption)
    };
    let title = "A 4-bit model on two chips, if software wasted nothing";
    Figure::new(title, "Tokens that share a fetch", 3, [1, 2, 4, 16, 32, 64, 256].map(stop))
}

pub fn napkin() -> Option<Figure> {
    let stop = |(model, machine, chip, remark): (&str, &str, &str, &str)| {
        let case = Case::new(model, chip, [])?;
        let (timing, chip) = (case.timing()?, &case.setup().chip);
        let active = case.active_bytes();
        let [low, high] = NAPKIN_SHARE.map(|share| share / (active / chip.bandwidth).0);
        let operations = 2.0
            * case.shape().active_parameters()
            * f64::from(case.scenario.compare.request.prompt);
        let (wait, rate) = (Seconds(2.0 * operations / chip.compute.0), timing.writing_rate());
        let (fastest, longest) = (high.max(rate), wait.max(timing.ttft()));
        let relative =
            |name, hue, share, figure| Meter::plain(name, Measure::Relative, hue, share, figure);
        let range = vec![
            Segment::solid(Hue::Bandwidth, low / fastest),
            Segment::pale(Hue::Bandwidth, (high - low) / fastest),
        ];
        let writing = [
            Meter::new(
                "Napkin",
                Measure::Relative,
                range,
                format!("{} to {}", figure::rough(low), figure::rough(high)),
            ),
            relative("Estimate", Hue::Bandwidth, rate / fastest, figure::rough(rate)),
        ];
        let reading = [("Napkin", wait), ("Estimate", timing.ttft())]
            .map(|(name, time)| relative(name, Hue::Compute, time / longest, figure::time(time)));
        let caption = sentence!(
            "From {} active parameters in {}, {} and {}. {remark}",
            figure::parameters(case.shape().active_parameters()),
            Hue::Capacity.on(gigabytes(active)),
            Hue::Bandwidth.on(figure::bandwidth(chip.bandwidth)),
            Hue::Compute.on(figure::compute(chip.compute))
        );
        let panels = vec![Panel::titled("Tokens/s", writing), Panel::titled("First word", reading)];
        case.stop(format!("{} on {machine}", case.model_name()), panels, caption)
    };
    let cases = [
        ("llama-3.3-70b", "an H100", "h100-sxm", "Both rules hold."),
        ("qwen3-32b", "an RTX 3090", "rtx-3090", "This card reads with faster, 8-bit math."),
        ("llama-3.3-70b", "an M3 Ultra", "m3-ultra-80c", "This Mac reads near its peak."),
        (
            "llama-3.3-70b",
            "Strix Halo",
            "ryzen-ai-max-395",
            "Its software reads far below its peak.",
        ),
        (
            "qwen3-30b-a3b",
            "an M3 Ultra",
            "m3-ultra-80c",
            "With so little to fetch, other costs take over.",
        ),
        (
            "llama-3.2-1b",
            "an H100",
            "h100-sxm",
            "Launching each layer takes longer than fetching it.",
        ),
    ];
    Figure::new(
        "The napkin against our estimate, at 4 bits and 4,096 tokens",
        "Case",
        0,
        cases.map(stop),
    )
}

//! The figures about what moves the three numbers.

use super::case::Case;
use super::figure::{Figure, Measure, Meter, Panel, gigabytes};
use crate::catalog::{Format, Split};
use crate::estimate::Timing;
use crate::report::{Hue, Segment, sentence};
use crate::scenario::Change::{self, Accept, Cached, Draft, Offload, Precision, Prompt, Users};
use crate::search::chips_needed;
use crate::text::figure;

const K: u32 = 1024;
const LLAMA_70B: &str = "llama-3.3-70b";

pub fn quantization() -> Option<Figure> {
    let case = |id| Case::new("qwen3-32b", "rtx-pro-6000", [Precision(Format::with_id(id)?)]);
    let widest = case("bf16")?;
    let stop = |(bits, id): (u32, &'static str)| {
        let case = case(id)?;
        let (weights, timing) = (case.scenario.compare.config.weights(), case.timing()?);
        let meters = [
            Meter::memory("Weights", Hue::Capacity, weights),
            Meter::writing("Writing", timing.writing_rate()),
            Meter::reading(timing.prefill_rate()),
        ];
        let loss = if bits < 4 { " Its answers are clearly worse." } else { "" };
        let times = |ratio| figure::rounded(ratio, 2);
        let caption = match bits {
            16 => "This is the model as it was released.".into(),
            _ => format!(
                "It is {} times smaller than at 16 bits, and writes {} times as fast.{loss}",
                times(widest.scenario.compare.config.weights() / weights),
                times(timing.writing_rate() / widest.timing()?.writing_rate())
            ),
        };
        case.stop(
            format!("{bits} ({})", case.scenario.compare.config.format.name),
            Panel::alone(meters),
            caption,
        )
    };
    let formats = [(16, "bf16"), (8, "q8_0"), (6, "q6_k"), (4, "q4_0"), (2, "q2_k")];
    Figure::new("Qwen3 32B on an RTX PRO 6000", "Bits a weight", 3, formats.map(stop))
}

pub fn experts() -> Option<Figure> {
    let case = |model| Case::new(model, "m3-ultra-80c", [Prompt(128)]);
    let panel = |case: &Case| {
        let meters = [
            Meter::memory("Held", Hue::Capacity, case.scenario.compare.config.weights()),
            Meter::fetched("Fetched", case.active_bytes()),
            Meter::writing("Writing", case.timing()?.writing_rate()),
        ];
        Some(Panel::titled(case.model_name(), meters))
    };
    let stop = |(size, dense, routed): (&str, &'static str, &'static str)| {
        let (dense, routed) = (case(dense)?, case(routed)?);
        let caption = format!(
            "For a token, the dense model uses all of its parameters. The MoE uses {} of {}.",
            figure::parameters(routed.shape().active_parameters()),
            figure::parameters(routed.shape().total_parameters())
        );
        routed.stop(size, vec![panel(&dense)?, panel(&routed)?], caption)
    };
    let pairs = [
        ("Medium", "qwen3-32b", "qwen3-30b-a3b"),
        ("Large", LLAMA_70B, "gpt-oss-120b"),
        ("Huge", "llama-3.1-405b", "deepseek-v3"),
    ];
    Figure::new("A dense model beside an MoE, at 4 bits on an M3 Ultra", "Size", 2, pairs.map(stop))
}

pub fn kv_cache() -> Option<Figure> {
    let case = |tokens: u32| Case::new(LLAMA_70B, "m3-ultra-80c", [Prompt(tokens - 512)]);
    let shortest = case(K)?.timing()?.writing_rate();
    let stop = |tokens| {
        let case = case(tokens)?;
        let (memory, rate) = (case.estimate.memory, case.timing()?.writing_rate());
        let meters = [
            Meter::memory("Weights", Hue::Capacity, memory.weights),
            Meter::memory("KV cache", Hue::Capacity, memory.caches),
            Meter::writing("Writing", rate),
        ];
        let caption = format!(
            "Each token fetches both, so the model writes at {} of its speed in a new chat.",
            figure::percent(rate / shortest)
        );
        case.stop(figure::counted(tokens, "token"), Panel::alone(meters), caption)
    };
    let contexts = [1, 8, 16, 32, 64, 96, 128].map(|thousands| thousands * K);
    Figure::new("Llama 3.3 70B at 4 bits on an M3 Ultra", "Context", 3, contexts.map(stop))
}

pub fn many_users() -> Option<Figure> {
    let case = |users| {
        Case::new("qwen3-32b", "h100-sxm", [Precision(Format::usual(8)), Prompt(512), Users(users)])
    };
    let together = |timing: &Timing| timing.writing_rate() * f64::from(timing.request.users);
    let alone = together(&case(1)?.timing()?);
    let stop = |users: u32| {
        let case = case(users)?;
        let (timing, memory) = (case.timing()?, case.estimate.memory);
        let each = Meter {
            measure: Measure::Count,
            ..Meter::writing("Each user gets", timing.writing_rate())
        };
        let meters = [
            each,
            Meter::writing("All together", together(&timing)),
            Meter::memory("Their KV caches", Hue::Capacity, memory.caches),
        ];
        let caption = match users {
            1 => "Most of the chip's arithmetic stands idle.".into(),
            _ => format!(
                "The chip does {} times the work that it does for one.",
                figure::rough(together(&timing) / alone)
            ),
        };
        case.stop(users.to_string(), Panel::alone(meters), caption)
    };
    Figure::new(
        "Qwen3 32B at 8 bits on an H100",
        "Users at once",
        3,
        [1, 2, 4, 16, 32, 64, 128].map(stop),
    )
}

pub fn speculation() -> Option<Figure> {
    let plain = Case::new(LLAMA_70B, "dgx-spark", [])?;
    let stop = |chance| {
        let case = Case::new(LLAMA_70B, "dgx-spark", [Draft(4), Accept(chance)])?;
        let (timing, ceiling) = (case.timing()?, case.estimate.ceilings.decode());
        let is_slower = timing.writing_rate() < plain.timing()?.writing_rate();
        let worth = if is_slower { ", too few to pay for the guessing" } else { "" };
        let meters = [
            Meter::writing("Without guesses", plain.timing()?.writing_rate()).marked(ceiling),
            Meter::writing("With them", timing.writing_rate()).marked(ceiling),
        ];
        let caption = format!(
            "A fetch gives {} tokens on average{worth}. The mark is the limit for one token a fetch.",
            figure::rounded(timing.step.tokens, 2)
        );
        case.stop(figure::percent(chance), Panel::alone(meters), caption)
    };
    let title = "Llama 3.3 70B at 4 bits on a DGX Spark, with four guesses a pass";
    Figure::new(title, "Chance that a guess is right", 4, [0.05, 0.2, 0.4, 0.6, 0.8, 0.9].map(stop))
}

pub fn several_chips() -> Option<Figure> {
    let stop = |(label, cards, change, caption): (&str, u32, Change, &str)| {
        let case = Case::linked(LLAMA_70B, (cards, "rtx-5090"), [change])?;
        let (weights, in_ram) = (case.estimate.memory.weights, case.estimate.memory.fit.spilled());
        let meters = [
            Meter::memory("Weights in VRAM", Hue::Capacity, weights - in_ram),
            Meter::new(
                "In system RAM",
                Measure::Memory,
                vec![Segment::pale(Hue::Capacity, in_ram.0)],
                gigabytes(in_ram),
            ),
            Meter::writing("Writing", case.timing()?.writing_rate()),
        ];
        case.stop(label, Panel::alone(meters), caption)
    };
    let [layer, tensor] = [Split::Layer, Split::Tensor].map(|split| Change::Split(Some(split)));
    let ways = [
        (
            "One, with offload",
            1,
            Offload(64.0),
            "The card waits while the CPU works through the part in RAM.",
        ),
        (
            "Two, by layers",
            2,
            layer.clone(),
            "It all fits in VRAM. One card works while the other waits.",
        ),
        (
            "Four, by layers",
            4,
            layer,
            "There is more room, but still only one card works at a time.",
        ),
        (
            "Two, by tensors",
            2,
            tensor.clone(),
            "Both cards fetch at once, and lose some time comparing notes.",
        ),
        (
            "Four, by tensors",
            4,
            tensor,
            "All four fetch at once, and lose more time comparing notes.",
        ),
    ];
    Figure::new("Llama 3.3 70B at 4 bits on RTX 5090s", "Cards", 0, ways.map(stop))
}

pub fn prompt_caching() -> Option<Figure> {
    const PROMPT: u32 = 32 * K;
    let stop = |cached: u32| {
        let case = Case::new("gpt-oss-120b", "m3-ultra-80c", [Prompt(PROMPT), Cached(cached)])?;
        let (timing, fresh) = (case.timing()?, case.scenario.compare.request.fresh());
        let prompt =
            vec![Segment::pale(Hue::Muted, cached.into()), Segment::solid(Hue::Compute, fresh)];
        let meters = [
            Meter::new("Left to read", Measure::Count, prompt, figure::counted(fresh, "token")),
            Meter::time("First word", Hue::Compute, timing.ttft()),
        ];
        let caption = sentence!(
            "It writes {} whatever was cached, since the context is as long.",
            Hue::Bandwidth.on(figure::speed(timing.writing_rate()))
        );
        case.stop(
            figure::percent(f64::from(cached) / f64::from(PROMPT)),
            Panel::alone(meters),
            caption,
        )
    };
    let title = "A prompt of 32,768 tokens to gpt-oss-120b on an M3 Ultra";
    Figure::new(
        title,
        "Already cached",
        2,
        [0, 8, 16, 24, 28, 31].map(|thousands| stop(thousands * K)),
    )
}

pub fn sram() -> Option<Figure> {
    let stop = |chip| {
        let case = Case::new(LLAMA_70B, chip, [Precision(Format::usual(8))])?;
        let (setup, scenario) = (case.setup(), &case.scenario);
        let needed = chips_needed(&scenario.candidate(setup), scenario.compare.request)?.chips();
        let (gb, bandwidth) = (setup.memory_gib, setup.chip.bandwidth);
        let meters = [
            Meter::plain("A chip holds", Measure::Memory, Hue::Capacity, gb, format!("{gb} GB")),
            Meter::plain(
                "It fetches",
                Measure::Bandwidth,
                Hue::Bandwidth,
                bandwidth.0,
                format!("{} TB/s", figure::precise(bandwidth.0 / 1e12)),
            ),
            Meter::plain(
                "Chips needed",
                Measure::Count,
                Hue::Muted,
                needed.into(),
                figure::whole(needed),
            ),
        ];
        let caption = match setup.chip.is_sram() {
            true => {
                "These are the maker's figures. We have no measured run, and so estimate no speed."
            }
            false => "Its memory stands beside the processor, as on every other machine here.",
        };
        case.stop(setup.name(), Panel::alone(meters), caption)
    };
    Figure::new("Llama 3.3 70B at 8 bits", "Chip", 2, ["h100-sxm", "b200", "groq-lpu"].map(stop))
}

//! The figures about what moves the three numbers.

use super::case::Case;
use super::figure::{Control, Figure, Meter, Panel};
use super::pictures::{self, Cards, EngineRow};
use crate::catalog::{Engine, Format, Split};
use crate::report::{Hue, sentence};
use crate::scenario::Change::{self, Accept, Cached, Draft, Offload, Precision, Prompt, Users};
use crate::search::chips_needed;
use crate::text::figure;

const K: u32 = 1024;
const LLAMA_70B: &str = "llama-3.3-70b";

/// Published tokens a second of gpt-oss-20b on a DGX Spark, with who measured each and when. A test
/// holds them to `measurements.csv`, which the page fetches only for Accuracy.
pub const MEASURED_ENGINES: [(Engine, f64, &str); 3] = [
    (Engine::LlamaCpp, 83.43, "Georgi Gerganov in February 2026."),
    (
        Engine::Ollama,
        49.7,
        "LMSYS in October 2025. Ollama has since moved to llama.cpp's server, so we expect more today.",
    ),
    (
        Engine::Vllm,
        46.47,
        "Django de Vreng in August 2026. Its file keeps more weights at 16 bits, so its ceiling is lower.",
    ),
];

pub fn quantization() -> Option<Figure> {
    let case = |id| Case::new("qwen3-32b", "rtx-pro-6000", [Precision(Format::with_id(id)?)]);
    let widest = case("bf16")?.timing()?.writing_rate();
    let stop = |(bits, id): (u32, &'static str)| {
        let case = case(id)?;
        let meters = [Meter::fetched(&case), Meter::writing(&case)?, Meter::reading(&case)?];
        let gain = figure::rounded(case.timing()?.writing_rate() / widest, 2);
        let real_bits = figure::rounded(
            case.scenario.compare.config.weights().per_weight(case.shape().total_parameters()).0,
            2,
        );
        let gains = format!(
            "With its scales and its wider layers, the file has {real_bits} bits a weight. It writes {gain} times as fast"
        );
        let caption = match bits {
            16 => "This is the model as it was released.".into(),
            4.. => format!("{gains}."),
            _ => format!("{gains}, and its answers are clearly worse."),
        };
        let label = format!("{bits} ({})", case.scenario.compare.config.format.name);
        case.stop(label, Panel::still(pictures::rounded_weights(bits), meters), caption)
    };
    let formats = [(16, "bf16"), (8, "q8_0"), (6, "q6_k"), (4, "q4_0"), (2, "q2_k")];
    Figure::new(
        "Qwen3 32B on an RTX PRO 6000",
        Control::Slider("Bits a weight"),
        3,
        formats.map(stop),
    )
}

pub fn experts() -> Option<Figure> {
    let case = |model| Case::new(model, "m3-ultra-80c", [Prompt(128)]);
    let stop = |(size, dense, routed): (&str, &'static str, &'static str)| {
        let (dense, routed) = (case(dense)?, case(routed)?);
        let largest = dense.shape().total_parameters().max(routed.shape().total_parameters());
        let panel = |kind: &str, case: &Case, mark: fn(Meter) -> Meter| {
            let (total, active) =
                (case.shape().total_parameters(), case.shape().active_parameters());
            let meters = [Meter::fetched(case), Meter::writing(case)?].map(mark);
            let picture = move |time| pictures::experts(total, active, largest, time);
            Some(Panel::moving(format!("{kind}: {}", case.model_name()), picture, meters))
        };
        let panels =
            vec![panel("Dense", &dense, Meter::for_comparison)?, panel("MoE", &routed, |it| it)?];
        let gain =
            figure::rounded(routed.timing()?.writing_rate() / dense.timing()?.writing_rate(), 2);
        routed.stop(
            size,
            panels,
            format!("The MoE fetches far less for a token, and so writes {gain} times as fast. Costs other than fetching keep it from gaining more."),
        )
    };
    let pairs = [
        ("Medium", "qwen3-32b", "qwen3-30b-a3b"),
        ("Large", LLAMA_70B, "gpt-oss-120b"),
        ("Huge", "llama-3.1-405b", "deepseek-v3"),
    ];
    let figure = Figure::new(
        "Two models at 4 bits on an M3 Ultra",
        Control::Buttons("Size"),
        0,
        pairs.map(stop),
    )?;
    Some(Figure { is_animated: true, ..figure })
}

pub fn kv_cache() -> Option<Figure> {
    let case = |tokens: u32| Case::new(LLAMA_70B, "m3-ultra-80c", [Prompt(tokens - 512)]);
    let shortest = case(K)?.timing()?.writing_rate();
    let stop = |tokens: u32| {
        let case = case(tokens)?;
        let (memory, share) = (case.estimate.memory, f64::from(tokens) / case.shape().context);
        let meters = [Meter::memory("KV cache", memory.caches), Meter::writing(&case)?];
        let picture = pictures::kv_cache(share, case.estimate.ceilings.streamed, memory.caches);
        let kept = figure::percent(case.timing()?.writing_rate() / shortest);
        let caption = format!("The model writes at {kept} of its speed in a new chat.");
        case.stop(figure::counted(tokens, "token"), Panel::still(picture, meters), caption)
    };
    let contexts = [1, 8, 16, 32, 64, 96, 128].map(|thousands| thousands * K);
    Figure::new(
        "Llama 3.3 70B at 4 bits on an M3 Ultra",
        Control::Slider("Context"),
        3,
        contexts.map(stop),
    )
}

pub fn many_users() -> Option<Figure> {
    const MOST: u32 = 128;
    let case = |users| {
        Case::new("qwen3-32b", "h100-sxm", [Precision(Format::usual(8)), Prompt(512), Users(users)])
    };
    let alone = case(1)?.timing()?.writing_rate();
    let stop = |users: u32| {
        let case = case(users)?;
        let meters = [
            Meter::writing(&case)?.named("Each user gets"),
            Meter::memory("Their KV caches", case.estimate.memory.caches),
        ];
        let picture = pictures::shared_pass(
            &case.setup().chip,
            case.busy(users),
            (users, MOST),
            "one for each user",
        );
        let together = case.timing()?.writing_rate() * f64::from(users) / alone;
        let caption = match users {
            1 => "Most of the chip's arithmetic stands idle.".into(),
            _ => format!(
                "Together they get {} times the tokens that one would.",
                figure::rough(together)
            ),
        };
        case.stop(users.to_string(), Panel::still(picture, meters), caption)
    };
    Figure::new(
        "Qwen3 32B at 8 bits on an H100",
        Control::Slider("Users at once"),
        4,
        [1, 2, 4, 16, 32, 64, MOST].map(stop),
    )
}

pub fn speculation() -> Option<Figure> {
    let plain = Case::new(LLAMA_70B, "dgx-spark", [])?;
    let stop = |chance| {
        let case = Case::new(LLAMA_70B, "dgx-spark", [Draft(4), Accept(chance)])?;
        let timing = case.timing()?;
        let (step, is_slower) =
            (timing.step, timing.writing_rate() < plain.timing()?.writing_rate());
        let meters = [
            Meter::writing(&plain)?.named("Without guesses").for_comparison(),
            Meter::writing(&case)?.named("With them"),
        ];
        let picture = pictures::guesses(
            step.tokens,
            step.drafting,
            step.per_token() * step.tokens - step.drafting,
        );
        let worth = if is_slower { ", too few to pay for the guessing" } else { "" };
        let caption =
            format!("A pass gives {} tokens on average{worth}.", figure::rounded(step.tokens, 2));
        case.stop(figure::percent(chance), Panel::still(picture, meters), caption)
    };
    let control = Control::Slider("Chance that a guess is right");
    Figure::new(
        "Llama 3.3 70B at 4 bits on a DGX Spark",
        control,
        4,
        [0.05, 0.2, 0.4, 0.6, 0.8, 0.9].map(stop),
    )
}

pub fn several_chips() -> Option<Figure> {
    let case = |count, split: Option<Split>| {
        Case::linked(
            LLAMA_70B,
            (count, "rtx-5090"),
            [split.map_or(Offload(64.0), |_| Change::Split(split))],
        )
    };
    let scale = case(4, Some(Split::Layer))?.timing()?.per_token;
    let stop = |(label, count, split, caption): (&str, u32, Option<Split>, &str)| {
        let case = case(count, split)?;
        let (total, step) = case.timing().map(|timing| (timing.per_token, timing.step))?;
        let [in_ram, comparing] =
            [step.offloaded, step.link].map(|part| total * (part / step.per_token()));
        let picture =
            pictures::linked_cards(Cards { count, split, in_ram, comparing, total }, scale);
        case.stop(label, Panel::still(picture, [Meter::writing(&case)?]), caption)
    };
    let [layer, tensor] = [Split::Layer, Split::Tensor].map(Some);
    let ways = [
        (
            "One, with RAM",
            1,
            None,
            "A small part of the model is in RAM, and takes most of the time.",
        ),
        (
            "Two by layers",
            2,
            layer,
            "It all fits in VRAM, but one card works while the other waits.",
        ),
        ("Four by layers", 4, layer, "There is more room, but no more speed."),
        ("Two by tensors", 2, tensor, "Both fetch at once. The grey time goes to comparing notes."),
        (
            "Four by tensors",
            4,
            tensor,
            "All four fetch at once, and comparing notes takes a larger share.",
        ),
    ];
    Figure::new(
        "Llama 3.3 70B at 4 bits on RTX 5090s",
        Control::Buttons("Cards"),
        1,
        ways.map(stop),
    )
}

pub fn prompt_caching() -> Option<Figure> {
    const LENGTH: u32 = 32;
    let stop = |same: u32| {
        let case =
            Case::new("gpt-oss-120b", "m3-ultra-80c", [Prompt(LENGTH * K), Cached(same * K)])?;
        let caption = sentence!(
            "It reads {}, and writes {} whatever was cached.",
            Hue::Compute.on(figure::counted(case.scenario.compare.request.fresh(), "token")),
            Hue::Bandwidth.on(figure::speed(case.timing()?.writing_rate()))
        );
        let panels =
            Panel::still(pictures::cached_prompt(same, LENGTH), [Meter::first_word(&case)?]);
        case.stop(figure::percent(f64::from(same) / f64::from(LENGTH)), panels, caption)
    };
    let title = "A prompt of 32,768 tokens to gpt-oss-120b on an M3 Ultra";
    Figure::new(
        title,
        Control::Slider("The same as last time"),
        3,
        [0, 8, 16, 24, 28, 31].map(stop),
    )
}

pub fn sram() -> Option<Figure> {
    let stop = |chip| {
        let case = Case::new(LLAMA_70B, chip, [Precision(Format::usual(8))])?;
        let (setup, scenario) = (case.setup(), &case.scenario);
        let needed = chips_needed(&scenario.candidate(setup), scenario.compare.request)?.chips();
        let caption = sentence!(
            "One chip holds {} and fetches {}.",
            Hue::Capacity.on(format!("{} GB", setup.memory_gib)),
            Hue::Bandwidth.on(figure::bandwidth(setup.chip.bandwidth))
        );
        let panels = Panel::still(pictures::chips_for_a_model(setup.chip.is_sram(), needed), []);
        Case::linked(LLAMA_70B, (needed, chip), [Precision(Format::usual(8))])?.stop(
            setup.name(),
            panels,
            caption,
        )
    };
    Figure::new(
        "Llama 3.3 70B at 8 bits",
        Control::Buttons("Chip"),
        2,
        ["h100-sxm", "b200", "groq-lpu"].map(stop),
    )
}

pub fn software() -> Option<Figure> {
    let case = |engine| {
        let changes =
            [Precision(Format::with_id("mxfp4")?), Prompt(128), Change::Engine(Some(engine))];
        Case::new("gpt-oss-20b", "dgx-spark", changes)
    };
    let row = |&(engine, measured, _): &(Engine, f64, &str)| {
        Some(EngineRow {
            name: engine.name(),
            measured,
            ceiling: case(engine)?.estimate.ceilings.decode(),
        })
    };
    let rows = MEASURED_ENGINES.iter().map(row).collect::<Option<Vec<_>>>()?;
    let stop = |(index, (engine, measured, credit)): (usize, (Engine, f64, &str))| {
        let case = case(engine)?;
        let meters = [
            Meter::speed("The ceiling", rows[index].ceiling),
            Meter::speed("Measured", measured).for_comparison(),
            Meter::writing(&case)?.named("Our estimate today"),
        ];
        let panels = Panel::still(pictures::software_gaps(&rows, index), meters);
        case.stop(engine.name(), panels, format!("Measured by {credit}"))
    };
    let stops = MEASURED_ENGINES.into_iter().enumerate().map(stop);
    Figure::new("gpt-oss-20b writing on a DGX Spark", Control::Buttons("Engine"), 0, stops)
}

//! Phrases and cells that several reports share.

use super::Action;
use crate::catalog::{
    ChipKind, Engine, FormatKind, Math, Model, Month, Platform, Product, Runtime, Setup, Split,
};
use crate::estimate::{
    Basis, Class, Deployment, Drafter, Effect, EngineConfig, Ranged, Request, Way,
};
use crate::scenario::{Change, Scenario, Setting};
use crate::text::{figure, listed};
use crate::units::Seconds;
use crate::workload::{Conversation, Reread, Work, Workload};
use itertools::Itertools;

/// Rules of thumb for English text.
pub const WORDS_PER_TOKEN: f64 = 0.75;
const WORDS_PER_PAGE: f64 = 500.0;

/// "70.6B", or "117B, 5.13B active".
pub fn model_size(model: &Model) -> String {
    let total = figure::parameters(model.shape.total_parameters());
    if model.shape.has_experts() {
        format!("{total}, {} active", figure::parameters(model.shape.active_parameters()))
    } else {
        total
    }
}

/// "70.6B · 39.6 GiB", or "117B MoE · 59 GiB": the parameters, and the memory that they take.
pub fn model_summary(config: &EngineConfig) -> String {
    if config.model.is_any() {
        return "The best that the money runs".into();
    }
    let shape = &config.model.shape;
    let kind = if shape.has_experts() { " MoE" } else { "" };
    let size = figure::memory(config.weights());
    format!("{}{kind} · {size}", figure::parameters(shape.total_parameters()))
}

pub fn prompt_length(tokens: u32) -> String {
    match (f64::from(tokens) * WORDS_PER_TOKEN / WORDS_PER_PAGE).round() {
        pages @ 1.0.. => format!("about {}", figure::counted(figure::rounded(pages, 2), "page")),
        _ => answer_length(tokens),
    }
}

pub fn answer_length(tokens: u32) -> String {
    let words = figure::rounded((f64::from(tokens) * WORDS_PER_TOKEN).round(), 2);
    format!("about {}", figure::counted(words, "word"))
}

/// What sort of machine it is, as people say it: "Mac Studio", "Strix Halo" or "Graphics card".
pub fn known_as(setup: &Setup) -> String {
    let Setup { chip, memory_gib, .. } = setup;
    let in_this_size = |product: &&Product| product.memory_gb.contains(memory_gib);
    let products = Product::with_chip(chip).filter(in_this_size);
    let names = products.map(|product| &product.known_as).dedup().take(2).join(", ");
    match chip.kind {
        _ if setup.is_mixed() => "Cards in one PC",
        _ if chip.is_own() => "Your chip",
        _ if chip.is_integrated() => "Integrated GPU",
        ChipKind::Machine if names.is_empty() => "Unified memory",
        ChipKind::Machine => &names,
        ChipKind::Card => "Graphics card",
        ChipKind::LaptopCard => "Laptop GPU",
        ChipKind::Cpu => "No GPU",
        ChipKind::Datacenter => "Datacenter GPU",
        ChipKind::Sram => "Datacenter chip",
    }
    .into()
}

/// What several of such a chip are counted in.
pub fn unit(kind: ChipKind) -> &'static str {
    match kind {
        ChipKind::Machine | ChipKind::Cpu => "machine",
        ChipKind::Card => "card",
        ChipKind::Datacenter | ChipKind::LaptopCard => "GPU",
        ChipKind::Sram => "chip",
    }
}

/// The line under a row's name: "Mac Studio · 512 GB · MLX". Linked chips give their split in
/// place of their sort.
pub fn about(setup: &Setup, engine: Engine, split: Option<Split>) -> String {
    match split.filter(|_| engine != Engine::Vendor) {
        Some(split) => format!("{}, {split} split", memory_and_engine(setup, engine)),
        None => format!("{} · {}", known_as(setup), memory_and_engine(setup, engine)),
    }
}

/// "32 GB each · llama.cpp", or "24 + 12 GB · llama.cpp".
pub fn memory_and_engine(setup: &Setup, engine: Engine) -> String {
    let engine = if engine == Engine::Vendor { "SRAM" } else { engine.name() };
    let each = if setup.count > 1 && !setup.is_mixed() { " each" } else { "" };
    let size = |group: &Setup| (group.memory_gib * f64::from(group.count)).to_string();
    let sizes =
        if setup.is_mixed() { setup.each_group(size, " + ") } else { setup.memory_gib.to_string() };
    format!("{sizes} GB{each} · {engine}")
}

/// A set-up's name, with its memory if another of `all` has the same name.
pub fn name_among(setup: &Setup, all: &[Setup]) -> String {
    let has_namesake = all.iter().any(|other| other != setup && other.name() == setup.name());
    if has_namesake { setup.full_name() } else { setup.name() }
}

/// The folded settings that are in force, each with the change that takes it off.
pub fn modifiers(scenario: &Scenario) -> Vec<Action> {
    use Setting::{
        Cached, Context, Draft, Engine, GpuShare, Images, Kv, MicroBatch, Offload, Precision,
        RamSpeed, Split, Users,
    };
    let in_force = [
        Precision, Users, Cached, Kv, Engine, Split, Draft, Offload, RamSpeed, GpuShare,
        MicroBatch, Images, Context,
    ]
    .into_iter()
    .filter(|&setting| setting.is_shown_in(scenario.view) && !scenario.is_default(setting))
    .filter_map(|setting| Some(Action::new(modifier(scenario, setting)?, [setting.reset()])));
    let runs = scenario.own.runs.len() as u32;
    let yours = (runs > 0).then(|| format!("your {}", figure::counted(runs, "run")));
    in_force.chain(yours.map(|text| Action::new(text, [Change::DropRuns]))).collect()
}

fn modifier(scenario: &Scenario, setting: Setting) -> Option<String> {
    let (config, count) = (scenario.config(), || setting.text(scenario).parse::<u32>().ok());
    let (speculation, ram) = (config.speculation, config.offload);
    Some(match setting {
        Setting::Precision if config.format.kind != FormatKind::Width => config.format.name.clone(),
        Setting::Users => figure::counted(count()?, "user"),
        Setting::Cached => format!("{} cached", figure::counted(count()?, "token")),
        Setting::Kv => format!("{} KV cache", config.kv),
        Setting::Engine => config.engine?.name().into(),
        Setting::Split => format!("{} split", config.split?),
        Setting::Draft => {
            let by =
                if speculation.drafter == Drafter::Head { " from a built-in head" } else { "" };
            let drafts = figure::counted(speculation.draft, "draft");
            format!("{drafts}{by}, {} chance each", figure::percent(speculation.accept))
        }
        Setting::Offload => format!("offload to {} GB of RAM", ram.ram_gib),
        Setting::RamSpeed => format!("RAM at {} GB/s", ram.ram_gb_per_s?),
        Setting::GpuShare => format!("{} of each GPU", figure::percent(config.gpu_share?)),
        Setting::MicroBatch => format!("micro-batch of {}", figure::whole(config.micro_batch?)),
        Setting::Images => "images".into(),
        Setting::Context => format!("room for {}", figure::counted(count()?, "token")),
        _ => return None,
    })
}

/// The model and its modifiers, for a figure that has lengths of its own.
pub fn config_assumptions(scenario: &Scenario) -> String {
    let model = &scenario.config().model;
    let format = &model.shape.own_format_for(scenario.config().format).name;

    let model = if model.is_any() { "Any model" } else { &model.name };
    let others = modifiers(scenario).into_iter().map(|tag| tag.text).filter(|text| text != format);
    [format!("{model} at {format}")].into_iter().chain(others).join("; ")
}

/// "a prompt of 4,096 tokens and an answer of 512".
pub fn lengths(request: Request) -> String {
    let [prompt, answer] = [request.prompt, request.answer].map(figure::whole);
    format!("a prompt of {prompt} tokens and an answer of {answer}")
}

/// "27 turns starting from 15,000 tokens, each adding 1,200 tokens and writing 250".
pub fn conversation(conversation: Conversation) -> String {
    let Conversation { start, turns, added, written, miss, reread, .. } = conversation;
    let from = if start > 0 {
        format!(" starting from {} tokens", figure::whole(start))
    } else {
        String::new()
    };
    let [added, written] = [added, written].map(figure::whole);
    let mut text = format!(
        "{}{from}, each adding {added} tokens and writing {written}",
        figure::counted(turns, "turn")
    );
    match conversation.thinking.unwrap_or(conversation.work.preset().thinking) {
        0 if conversation.asks_for_least_thinking() => text += ", with the least thinking",
        0 => {}
        tokens => {
            text += &format!(", after {} of thinking if the model thinks", figure::whole(tokens))
        }
    }
    if miss > 0.0 {
        let what = if reread == Reread::All { "everything" } else { "all after the start" };
        text += &format!("; {} miss the cache and reread {what}", figure::percent(miss));
    }
    text
}

/// The work of My machine and What to buy.
pub fn work(workload: &Workload) -> String {
    let turns = conversation(workload.conversation);
    match workload.conversation.work {
        Work::Request if workload.times_conversation => {
            format!("{}; timed over {turns}", lengths(workload.request))
        }
        Work::Request => lengths(workload.request),
        work => format!("{}: {turns}", work.preset().name.to_lowercase()),
    }
}

/// What the whole of the work is called: "the task".
pub fn task(workload: &Workload) -> &'static str {
    match workload.conversation.work {
        Work::Request if !workload.times_conversation => "the request",
        Work::Request | Work::Chat => "the conversation",
        Work::Agent | Work::Documents => "the task",
    }
}

pub fn basis(basis: Basis) -> String {
    match basis {
        Basis::Estimated => "est.".into(),
        Basis::Measured(runs) => format!("from {}", figure::counted(runs, "measured run")),
        Basis::Yours(runs) => format!("from your {}", figure::counted(runs, "run")),
        Basis::YourChip(runs) => format!("est., scaled by your {}", figure::counted(runs, "run")),
    }
}

pub fn class_name(class: Class) -> &'static str {
    match class {
        Class::Decode => "Writing (decode), one user",
        Class::Prefill => "Reading (prefill)",
        Class::Many => "Many users or chips",
        Class::Speculation => "Speculation",
        Class::Offload => "Offload or a CPU",
        Class::Ttft => "First token on a busy server",
    }
}

/// "llama.cpp with a tensor split and offload on AMD's desktop chips".
fn way(way: Way) -> String {
    let parts = [
        way.split.map(|split| format!("a {split} split")),
        way.is_offloaded.then(|| "offload".into()),
        Some(if way.many_users { "many users" } else { "one user" }.into()),
    ];
    let hardware = match way.platform {
        Platform::Metal => "Macs".into(),
        Platform::Cuda => format!("NVIDIA's {} chips", way.market),
        Platform::Rocm => format!("AMD's {} chips", way.market),
        Platform::Xpu => "Intel's GPUs".into(),
        Platform::Cpu | Platform::Sram => "a CPU".into(),
    };
    format!(
        "{} with {} on {hardware}",
        way.engine.name(),
        listed(parts.into_iter().flatten(), "and")
    )
}

/// Completes "too few measurements back…".
pub fn effect(effect: Effect) -> String {
    match effect {
        Effect::Combination(whole) => return way(whole),
        Effect::Speculation => "speculative decoding",
        Effect::Offload => "offload to system RAM",
        Effect::Fp8Kv => "an FP8 KV cache",
        Effect::BlockKv => "this KV format",
        Effect::Fabric => "a tensor split over this link",
        Effect::Pcie => "a tensor split over PCIe",
        Effect::Ethernet => "a tensor split over Ethernet",
        Effect::Thunderbolt => "a tensor split over Thunderbolt 5",
        Effect::OldThunderbolt => "a tensor split over Thunderbolt 3 or 4",
        Effect::GgmlTensor => "a tensor split in this engine",
        Effect::Layer => "a layer split",
        Effect::FarLayer => "a layer split of this kind",
        Effect::Cluster => "more than eight chips",
        Effect::Ollama => "Ollama, taken to run as fast as llama.cpp",
        Effect::MlxBatch => "many users in MLX",
        Effect::ForeignFormat => "this format in this engine",
        Effect::Compressed => "compressed attention",
        Effect::FarContext => "a context this long",
        Effect::OwnChip => "a chip of your own",
        Effect::UnlikeCards => "unlike cards together",
        Effect::NewPair => "such an engine on such a chip",
        Effect::Looped => "looped layers",
        Effect::Ternary => "ternary weights",
        Effect::UnknownDesign => "a design that could not be followed",
        Effect::Unsupported => "a model that its engine is not known to load",
        Effect::Cpu => "a CPU alone",
        Effect::IntelArc => "Intel's cards",
        Effect::ManyMacs => "a tensor split over more than four Macs",
        Effect::SglangOnMac => "SGLang on a Mac, taken to run as fast as MLX",
    }
    .into()
}

pub fn math(math: Math) -> &'static str {
    match math {
        Math::Half => "16-bit",
        Math::Int8 => "INT8",
        Math::Fp8 => "FP8",
        Math::Fp4 => "FP4",
    }
}

/// The engine, the format that it loads, and the math that it gets.
pub fn kernel(deployment: &Deployment) -> String {
    let (engine, format, kernel) = (deployment.engine, deployment.config.format, deployment.kernel);
    let name = match (format.layer_bits.0 as u8, deployment.runtime, kernel.math) {
        _ if format.kind != FormatKind::Width => &format.name,
        (16, Runtime::Ggml, _) => "F16",
        (16, ..) => "BF16",
        _ if deployment.shape.native_experts().is_some() => "the released 4-bit experts",
        (bits, Runtime::Ggml, _) => &format!("Q{bits}_0"),
        (bits, Runtime::Mlx, _) => &format!("its own {bits}-bit format"),
        (_, _, Math::Fp8) => "FP8",
        (_, _, Math::Fp4) => "NVFP4",
        (bits, ..) => &format!("a weight-only {bits}-bit format"),
    };
    let in_experts = kernel.for_experts().math;
    let only = if in_experts == kernel.math { "" } else { "the experts " };
    format!("{} with {name}, computing {only}in {}", engine.name(), math(in_experts))
}

pub fn time_range(time: Ranged<Seconds>) -> String {
    format!("{} to {}", figure::time(time.low), figure::time(time.high))
}

pub fn rate_range(rate: Ranged<f64>) -> String {
    format!("{} to {}", figure::rough(rate.low), figure::rough(rate.high))
}

/// Rounded down, in the units that contexts are quoted in: "128k" is 131,072.
pub fn in_k(tokens: u32) -> String {
    match tokens >> 10 {
        0 => tokens.to_string(),
        k @ 1..1024 => format!("{k}k"),
        k => format!("{}M", k >> 10),
    }
}

pub fn age_of_the_data() -> String {
    let name = |month: &str| month.parse().map_or(month.into(), |month: Month| month.to_string());
    let [models, prices, runs] =
        [env!("NEWEST_MODEL"), env!("NEWEST_PRICE"), env!("NEWEST_RUN")].map(name);
    format!(
        "The newest model here is from {models}, the newest price from {prices}, and the newest measured run from {runs}."
    )
}

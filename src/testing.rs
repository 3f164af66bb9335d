//! What the native tests share.

use crate::catalog::{Chip, Engine, Format, MAX_ANSWER, MAX_CHIPS, MAX_PROMPT, Model, Setup};
use crate::estimate::{Estimate, Timing};
use crate::import::{bench, by_hand};
use crate::scenario::{Change, OwnItems, Scenario, Setting};
use crate::text::records::{Record, Records};
use crate::views::own::checkup::Draft;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use std::path::PathBuf;
use strum::VariantArray;

/// A link that must open without a notice.
pub fn open(link: &str) -> Scenario {
    let opened = Scenario::open(link).unwrap();
    assert!(opened.notices.is_empty(), "{link}: {:?}", opened.notices);
    opened.scenario
}

/// The same, read for My machine.
pub fn open_machine(link: &str) -> Scenario {
    open(&format!("{link}&view=machine"))
}

/// The same, read for What to buy.
pub fn open_buy(link: &str) -> Scenario {
    open(&format!("{link}&plan=needs"))
}

/// An H200 beside a chip of the user's, by that name.
pub fn with_own_chip(name: &str) -> Scenario {
    let mut scenario = open("chips=h200");
    scenario
        .use_chip(&by_hand::chip(name, "96", "1234.5", "77.7", "geforce").unwrap().into())
        .unwrap();
    scenario
}

pub fn estimates(link: &str) -> Vec<Estimate> {
    let scenario = open(link);
    scenario
        .estimators()
        .iter()
        .map(|estimator| estimator.estimate(scenario.compare.request))
        .collect()
}

/// Of the link's first chip.
pub fn estimate(link: &str) -> Estimate {
    estimates(link).remove(0)
}

pub fn timing(link: &str) -> Timing {
    estimate(link).speed.unwrap_or_else(|| panic!("no speed for {link}")).timing
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, share: f64, what: &str) {
    let near = (found - expected).abs() <= share * expected.abs();
    assert!(near, "{what}: {found} is not within {share} of {expected}");
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(1), None);
    ProptestConfig { cases, rng_seed, failure_persistence, ..ProptestConfig::default() }
}

/// Spread evenly over the orders of magnitude.
pub fn any_count(max: u32) -> impl Strategy<Value = u32> {
    (0.0..1.05).prop_map(move |power| (f64::from(max).powf(power) as u32).clamp(1, max))
}

prop_compose! {
    /// One chip and no modifiers.
    pub fn any_plain_scenario()(
        model in select(Model::all()),
        format in select(Vec::from_iter(Format::all())),
        (prompt, answer) in (any_count(MAX_PROMPT), any_count(MAX_ANSWER)),
        chip in select(Chip::all()),
    ) -> Scenario {
        use Change::{Answer, Chips, Model, Precision, Prompt};
        let chips = Chips(vec![Setup::single(chip)]);
        Scenario::default().with([Model(model), Precision(format), Prompt(prompt), Answer(answer), chips])
    }
}

prop_compose! {
    fn any_setup()(chip in select(Chip::all()), size: usize, count in any_count(MAX_CHIPS), other in select(Chip::all())) -> Setup {
        let memory_gib = chip.memory_options[size % chip.memory_options.len()];
        let setup = Setup { memory_gib, count, ..Setup::single(chip) };
        setup.clone().joined(&Setup::single(other)).unwrap_or(setup)
    }
}

prop_compose! {
    /// One set-up that someone might own, with any engine, format, cache, split and load.
    pub fn any_launch()(
        model in select(Model::all()),
        (chip, other) in (select(Chip::all()), select(Chip::all())),
        count in select(&[0, 1, 1, 1, 2, 2, 3, 4, 6, 8][..]),
        prompt in any_count(200_000),
        settings in (
            select(&["4", "4", "4", "8", "16", "q4_k_m", "iq2_xxs", "mlx-4bit", "fp8", "nvfp4", "awq-4bit", "mxfp4"][..]),
            select(&["auto", "auto", "auto", "llama.cpp", "ollama", "mlx", "vllm", "sglang", "tensorrt-llm"][..]),
            select(&["", "", "", "kv=fp8", "kv=q8_0", "split=layer", "split=tensor"][..]),
            select(&["", "", "users=12", "users=300", "draft=3", "draft=2&drafter=head", "offload=64", "gpu-share=0.5"][..]),
        ),
    ) -> Scenario {
        let one = Setup::single(chip);
        let setup = match count {
            0 => one.clone().joined(&Setup::single(other)).unwrap_or(one),
            _ => Setup { count, ..one },
        };
        let (format, engine, first, second) = settings;
        let link = format!("precision={format}&engine={engine}&{first}&{second}");
        open(&link).with([Change::Model(model), Change::Prompt(prompt), Change::Chips(vec![setup.clone()]), Change::Show(setup)])
    }
}

/// Texts in any order, among which every setting finds one that it takes.
fn any_texts() -> impl Strategy<Value = Vec<String>> {
    let words = "f16 fp8 q8_0 q4_0 layer tensor head crossover agent documents request offload moe:2 smallest fastest no yes after-start desktop:0,ram64:99.5 buy how accuracy h200:141:1234.5 \
        machine m4-10c:24 2x-rtx-3090+rtx-3060 code permissive 2025 qwen3-8b qwen3-8b::vllm phi-4:q6_k phi-4:q8_0,qwen3-8b:4:ollama";
    let texts = (vec(any_count(MAX_PROMPT), 3), 0..=20).prop_map(move |(counts, twentieths)| {
        let numbers = counts.into_iter().map(f64::from).chain([f64::from(twentieths) / 20.0, 8.0]);
        let names = words.split(' ').chain(Engine::CHOICES.map(Engine::name)).map(String::from);
        numbers.map(|number| number.to_string()).chain(names).collect::<Vec<_>>()
    });
    texts.prop_shuffle()
}

prop_compose! {
    /// Anything that a link's query can say.
    pub fn any_scenario()(
        plain in any_plain_scenario(),
        setups in vec(any_setup(), 0..6),
        settings in vec((select(&Setting::VARIANTS[5..]), any_texts()), 0..20),
    ) -> Scenario {
        let change = |(setting, texts): &(Setting, Vec<String>)| {
            texts.iter().find_map(|text| setting.parse(text, &plain).ok())
        };
        plain.with(setups.into_iter().map(Change::Show).chain(settings.iter().filter_map(change)))
    }
}

prop_compose! {
    /// What people compare: a few machines, one of them open, on a request of ordinary size.
    pub fn any_comparison()(
        model in select(Model::all()),
        chips in vec((select(Chip::all()), select(&[1, 1, 1, 2, 4][..])), 1..7),
        (prompt, answer) in (any_count(100_000), any_count(8000)),
        others in select(&["", "", "precision=8", "users=12", "draft=4", "offload=128", "cached=900"][..]),
    ) -> Scenario {
        let shown = chips.into_iter().map(|(chip, count)| Setup { count, ..Setup::single(chip) });
        let shown: Vec<Setup> = shown.collect();
        let request = [Change::Model(model), Change::Prompt(prompt), Change::Answer(answer)];
        let alone = Change::Chips(shown[..1].into());
        open(others).with(request).with([alone]).with(shown.into_iter().map(Change::Show))
    }
}

/// A CSV file of the project's, by its path from the root and one of its columns.
pub fn table(path: &str, column: &'static str) -> Records {
    let text = std::fs::read_to_string(PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(path));
    let table = Records::read(&text.unwrap(), column).unwrap();
    assert!(table.iter().next().is_some(), "{path} has no rows");
    table
}

pub fn number(row: Record, column: &str) -> Option<f64> {
    row.text(column).parse().ok()
}

/// Other people's files, which are not in the repository.
pub fn sample(path: &str) -> String {
    let folder = PathBuf::from(std::env::var("TOKENPACE_SAMPLES").unwrap());
    std::fs::read_to_string(folder.join(path)).unwrap()
}

/// A made-up output of each benchmark tool, with the machine that it does not name.
pub const BENCHMARKS: [(&str, &str); 17] = [
    ("llama-bench.txt", ""),
    ("batched-bench.txt", ""),
    ("llama-server.txt", ""),
    ("ollama.txt", "machine=rtx-3060"),
    ("mlx-generate.txt", "machine=m4-max-40c"),
    ("mlx-benchmark.txt", "machine=m4-max-40c"),
    ("vllm.txt", "machine=h100-sxm"),
    ("vllm.json", "machine=h100-sxm"),
    ("sglang.txt", "machine=h100-sxm"),
    ("sweep-bench.txt", "machine=rtx-3090"),
    ("benchy.txt", "machine=rtx-3090"),
    ("several-models.txt", "machine=rtx-3090"),
    ("ollama-api.json", "machine=rtx-3060"),
    ("koboldcpp.txt", "machine=rtx-3060"),
    ("server-page.txt", "machine=rtx-3060"),
    ("llama-cli.txt", "machine=rtx-3060"),
    ("lm-studio.txt", "machine=rtx-3060"),
];

pub fn benchmark(name: &str) -> String {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/data/benchmarks");
    std::fs::read_to_string(folder.join(name)).unwrap()
}

/// llama-bench's table for these cards, with further columns as `name=value`, and a speed for
/// reading and one for writing.
pub fn llama_bench(cards: &[&str], model: &str, columns: &[&str], [pp, tg]: [f64; 2]) -> String {
    let card = |(index, name)| {
        format!("  Device {index}: NVIDIA GeForce {name}, compute capability 8.6\n")
    };
    let columns = columns.iter().map(|column| column.split_once('=').unwrap());
    let (names, values): (String, String) =
        columns.map(|(name, value)| (format!(" {name} |"), format!(" {value} |"))).unzip();
    format!(
        "{}| model | size | params | backend |{names} test | t/s |\n\
         | {model} | CUDA |{values} pp512 | {pp} ± 1.00 |\n| {model} | CUDA |{values} tg128 | {tg} ± 0.10 |\n",
        cards.iter().enumerate().map(card).collect::<String>()
    )
}

/// The first three cells of llama-bench's rows.
pub const LLAMA_8B: &str = "llama 8B Q4_K - Medium | 4.58 GiB | 8.03 B";

/// An output as the page takes it when it is at `link`.
pub fn draft(output: &str, link: &str) -> Draft {
    Draft::new(bench::read(output).unwrap(), &OwnItems::default(), &open(link))
}

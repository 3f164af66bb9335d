//! The weights against the files that the commands download.

use crate::catalog::{Download, DownloadKind, Format, KnownFile, Model, Runtime, Shape};
use crate::estimate::{Fit, quantile};
use crate::testing::{assert_near, estimate, open};
use crate::units::Bytes;
use itertools::Itertools;

fn by_formula(shape: &Shape, format: &str) -> Bytes {
    shape.size(shape.usual_bits(Format::with_id(format).unwrap(), Runtime::Ggml))
}

#[test]
fn memory_goes_by_the_file_that_is_downloaded() {
    for (link, gb) in [
        ("model=nemotron-3-nano-30b-a3b&precision=q4_k_m&chips=rtx-3090", 24.59),
        ("model=qwen3.6-27b&precision=q4_k_m&chips=rtx-3090", 17.984_872_96),
        ("model=qwen3.6-27b&precision=q4_k_m&chips=rtx-3090&engine=ollama", 17.0),
        ("model=qwen3.6-27b&precision=4&chips=rtx-3090", 16.11),
        ("model=qwen3.6-27b&precision=4&chips=m4-pro-20c", 16.05),
        ("model=qwen3.8-27b&precision=8&chips=h100-sxm", 30.87),
        ("model=gpt-oss-20b&precision=16&chips=rtx-3090&engine=ollama", 14.0),
    ] {
        assert_near(estimate(link).memory.weights.gb(), gb, 1e-4, link);
    }
    let nemotron = "model=nemotron-3-nano-30b-a3b&precision=q4_k_m&chips=rx-7900-xt";
    assert_near(open(nemotron).compare.config.weights().gib(), 22.9, 0.001, "its size as shown");
    assert!(!estimate(nemotron).starts);
    let qwen = estimate("model=qwen3.6-27b&precision=q4_k_m&chips=rtx-5060-ti:16&offload=32");
    assert!(matches!(qwen.memory.fit, Fit::Offload { .. }));
}

#[test]
fn a_runs_own_file_goes_before_the_download() {
    let mut scenario = open("model=qwen3.6-27b&precision=q4_k_m&chips=rtx-3090");
    let config = &mut scenario.compare.config;
    config.file = KnownFile::of_size(&config.model.shape, config.format, Bytes::from_gb(16.8)).ok();
    assert_near(config.weights().gb(), 16.8, 1e-4, "as shown");
    assert_near(scenario.estimators()[0].deployment.stored.sum().gb(), 16.8, 1e-4, "in memory");
}

#[test]
fn rows_that_fill_no_blocks_fall_back_to_wider_types() {
    let smollm2_135m = "type:llama body:blocks=30:hidden=576:output=28311552 \
        attention:layers=30:weights=884736:heads=9:kv=3:key=64:value=64 \
        dense:layers=30:weights=2654208";
    assert_near(by_formula(&smollm2_135m.parse().unwrap(), "q4_k_m").0, 104e6, 0.01, "SmolLM2");
    // Both of its matrices fall back, and of Gemma's three only the last.
    for (id, gb) in [("nemotron-3-nano-30b-a3b", 24.59), ("gemma-4-26b-a4b", 17.07)] {
        assert_near(by_formula(&Model::find(id, &[]).unwrap().shape, "q4_k_m").gb(), gb, 0.02, id);
    }
}

#[test]
fn almost_nothing_to_spare_is_only_just_on_a_mac_too() {
    let is_tight = |chip: &str| {
        let case = "model=gpt-oss-20b&engine=llama.cpp&precision=mxfp4&prompt=4000&answer=96";
        estimate(&format!("{case}&chips={chip}")).memory.is_tight
    };
    assert_eq!(["m4-10c:16", "m4-10c:24"].map(is_tight), [true, false]);
}

#[test]
fn a_ryzen_needs_its_limit_raised_beyond_half_of_its_ram() {
    let link = "model=qwen3.5-122b-a10b&precision=q4_k_m&chips=ryzen-ai-max-395";
    assert_eq!(estimate(link).memory.fit, Fit::RaiseLimit);
}

/// For each file of known size in a download of `kind`, that size ÷ the formula's.
fn misses(kind: DownloadKind) -> Vec<f64> {
    let mut misses = Vec::new();
    for download in Download::all().iter().filter(|download| download.kind == kind) {
        let shape = &Model::find(&download.model, &[]).unwrap().shape;
        for file in &download.files {
            let Some(size) = file.size() else { continue };
            let format = Format::with_id(&file.format).unwrap_or(Format::usual(4));
            assert!(KnownFile::of_size(shape, format, size).is_ok(), "{file:?}");
            misses.push(size / by_formula(shape, &format.id));
        }
    }
    misses
}

#[test]
fn the_docs_have_the_formulas_error_on_real_files() {
    use DownloadKind::{Gguf, Hub, Mlx, Ollama};
    let row = |(name, kinds): (&str, &[DownloadKind])| {
        let misses = kinds.iter().flat_map(|&kind| misses(kind)).collect_vec();
        let errors = misses.iter().map(|miss| (1.0 / miss - 1.0).abs()).collect_vec();
        let [median, far] = [0.5, 0.9].map(|share| quantile(&errors, share).unwrap() * 100.0);
        let (files, over) = (misses.len(), misses.iter().filter(|&&miss| miss > 1.03).count());
        let share = over as f64 / files as f64 * 100.0;
        format!("| {name} | {files} | {median:.1}% | {far:.1}% | {over} ({share:.0}%) |")
    };
    let groups: [(_, &[_]); 4] = [
        ("GGUF", &[Gguf]),
        ("Ollama's library", &[Ollama]),
        ("MLX and servers", &[Mlx, Hub]),
        ("All", &[Gguf, Ollama, Mlx, Hub]),
    ];
    let table = groups.map(row).join("\n");
    assert!(include_str!("../../../docs/engines.md").contains(&table), "\n{table}");
}

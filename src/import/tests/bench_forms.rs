//! The other forms that tools' outputs take, and the names in them.

use super::bench::summary;
use super::{BENCH, assert_refused};
use crate::catalog::{Engine, KvFormat};
use crate::import::bench::{Bench, LeftOut, read};
use crate::testing::{LLAMA_8B, benchmark, llama_bench};
use itertools::Itertools;
use std::iter::successors;

fn each_model(text: &str) -> Vec<String> {
    successors(read(text).ok(), Bench::next_model).map(|bench| summary(&bench)).collect()
}

#[test]
fn each_model_of_a_table_has_its_own_name_format_and_runs() {
    let expected = [
        "?, Qwen3 4B, q8_0: decode128@0=150",
        "?, Qwen3 8B, ud-q4_k_xl: decode128@0=130",
        "?, Qwen3 14B, q4_k_m: decode128@0=80",
    ];
    assert_eq!(each_model(&benchmark("several-models.txt")), expected);
    let in_turns = format!("{BENCH}{}", BENCH.replace("4.58 GiB", "4.70 GiB")).repeat(2);
    let bench = read(&in_turns).unwrap();
    assert_eq!((bench.tests.len(), bench.later_models.len(), bench.all_tests().count()), (4, 1, 8));
    let many: String = (10..35).map(|it| BENCH.replace("4.58", &format!("4.{it}"))).collect();
    assert_refused(read(&many), "48 runs");
}

#[test]
fn every_cache_type_of_llama_cpp_is_read_at_the_size_of_its_blocks() {
    // The bytes of 32 elements, from ggml's block layouts.
    let types = [
        ("f32", 128.0),
        ("f16", 64.0),
        ("bf16", 64.0),
        ("q8_0", 34.0),
        ("q5_1", 24.0),
        ("q5_0", 22.0),
        ("q4_1", 20.0),
        ("q4_0", 18.0),
        ("iq4_nl", 18.0),
    ];
    for (name, bytes) in types {
        let (keys, values) = (format!("type_k={name}"), format!("type_v={name}"));
        let table = llama_bench(&[], LLAMA_8B, &[&keys, &values], [900.0, 90.0]);
        let kv = read(&table).unwrap().tests[0].settings.kv;
        assert_eq!(kv.map(KvFormat::bytes_per_element), Some(bytes / 32.0), "{name}");
    }
}

#[test]
fn a_format_is_found_however_it_is_spelled() {
    let format = |file, from, name| {
        let bench = read(&benchmark(file).replace(from, name)).unwrap();
        bench.format().map_or("?", |format| format.id.as_str())
    };
    let files = [
        ("IQ2XXS-w2Q2K-OutQ8", "iq2_xxs"),
        ("q4-k-s", "q4_k_s"),
        ("Q4_K_XL", "ud-q4_k_xl"),
        ("NVFP4", "gguf-nvfp4"),
        ("fp16", "f16"),
        ("myq4km", "?"),
    ];
    for (name, id) in files {
        assert_eq!(format("llama-cli.txt", "Q4KM", name), id);
    }
    for (tag, id) in
        [("coding-nvfp4", "nvfp4"), ("mxfp8", "fp8"), ("q4_K_M", "q4_k_m"), ("mlx", "?")]
    {
        assert_eq!(format("ollama-api.json", "q8_0", tag), id);
    }
}

#[test]
fn a_count_that_includes_a_draft_layer_finds_its_model() {
    // The layer adds 36.7M weights of attention, 70.8M of feed-forward and 13.1M that join its inputs.
    let table = |model| read(&llama_bench(&[], model, &[], [900.0, 90.0])).unwrap();
    let bench = table("qwen35 4B Q8_0 | 4.28 GiB | 4.33 B");
    assert_eq!(bench.model(&[]).unwrap().id, "qwen3.5-4b");
    assert!(table("other 4B Q8_0 | 4.28 GiB | 4.33 B").model(&[]).unwrap().is_own());
    // Several releases have this shape, so the size alone leaves the choice open.
    assert!(table("qwen35 27B Q8_0 | 27.04 GiB | 27.32 B").has_open_model());
}

#[test]
fn a_long_sweep_keeps_its_ends_and_depths_evenly_between() {
    let line = |step: u32| {
        let figures = r#""t_pp": 0.5, "speed_pp": 1024.0, "t_tg": 2.0, "speed_tg": 64.0"#;
        format!(r#"{{"pp": 512, "tg": 128, "n_kv": {}, {figures}}}"#, step * 512)
    };
    let bench = read(&(0..111).map(line).join("\n")).unwrap();
    let depths = bench.tests.iter().map(|test| test.depth).dedup().collect_vec();
    assert_eq!(depths, (0..12).map(|step| step * 5120).collect_vec());
    assert_eq!(bench.left_out, [LeftOut::CloseDepths]);
}

#[test]
fn benchy_gives_its_users_a_cached_depth_and_the_engine_of_its_server() {
    let table = "| model | test | t/s (total) | t/s (req) | ttfr (ms) | est_ppt (ms) |
        | Qwen/Qwen3-8B | ctx_pp @ d4000 (c2) | 8000 ± 1 | 4000 ± 1 | 1002 ± 1 | 1000 ± 1 |
        | Qwen/Qwen3-8B | pp1000 @ d4000 (c2) | 5000 ± 1 | 2500 ± 1 | 402 ± 1 | 400 ± 1 |
        | Qwen/Qwen3-8B | tg32 @ d4000 (c2) | 180 ± 1 | 90 ± 1 | | |";
    let bench = read(table).unwrap();
    assert_eq!(summary(&bench), "?, Qwen3 8B, ?: prefill1000@4000x2=5000 decode32@5000x2=180");
    assert!(bench.has_open_engine && bench.left_out == [LeftOut::ContextLoad]);
    let served = read(&format!("vllm serve Qwen/Qwen3-8B-AWQ\n{table}")).unwrap();
    assert_eq!((served.engine, served.has_open_engine), (Engine::Vllm, false));
    assert_eq!(served.format().unwrap().id, "awq-4bit");
}

#[test]
fn lm_studios_figures_may_be_on_lines_of_their_own() {
    let line = benchmark("lm-studio.txt");
    for text in
        [line.replace(" • ", "\n\n•\n\n"), line.replace(" • ", "\n"), line.replace('.', ",")]
    {
        assert_eq!(read(&text).unwrap().tests, read(&line).unwrap().tests, "{text}");
    }
    assert_refused(read(&format!("{line}Accepted 300/500 draft tokens")), "with drafts");
}

#[test]
fn ollamas_stream_gives_its_last_line_and_a_later_prompt_may_be_cached() {
    let last = benchmark("ollama-api.json");
    let piece = r#"{"model":"qwen3:8b-q8_0","response":"Ye","done":false}"#;
    let bench = read(&format!("{piece}\n{piece}\n{last}{last}")).unwrap();
    assert_eq!((bench.tests.len(), bench.left_out), (3, vec![LeftOut::CachedPrompt]));
    assert_refused(read(&last.replace("6000000000", "0")), "Result 1: eval_duration is “0”");
}

#[test]
fn sglangs_results_that_cannot_give_a_speed_say_why() {
    let table = benchmark("sglang.txt");
    assert_eq!(read(&table).unwrap().engine, Engine::Sglang);
    assert_refused(read(&table.replace("1800.00", "100.00")), "less time than their first");
    assert_refused(read(&format!("{table}Accept length: 2.50")), "with drafts");
}

#[test]
fn figures_that_are_cut_off_are_refused_with_their_line() {
    for (name, end, line) in [
        ("llama-cli.txt", "55.4", 8),
        ("koboldcpp.txt", "39.06", 4),
        ("server-page.txt", "52.8", 2),
    ] {
        let text = benchmark(name);
        assert_refused(
            read(text.split(end).next().unwrap()),
            &format!("Line {line}: it is cut off"),
        );
    }
}

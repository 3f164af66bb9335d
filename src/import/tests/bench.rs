use super::BENCH;
use crate::import::bench::{Bench, read};
use crate::testing::sample;

/// The chip, model and format guessed, and each test.
fn summary(bench: &Bench) -> String {
    let chip = bench.chip().map_or("?".into(), |chip| chip.id.clone());
    let model = bench.model(&[]).map_or("?".into(), |model| model.name.clone());
    let tests = bench
        .tests
        .iter()
        .map(|it| format!(" {}{}@{}={}", it.phase.id(), it.tokens, it.depth, it.tokens_per_s));
    format!("{chip}, {model}, {}:{}", bench.format().id, tests.collect::<String>())
}

#[test]
fn every_output_format_gives_the_same_runs() {
    let columns = "gpu_info,model_type,model_size,model_n_params,n_prompt,n_gen,n_depth,avg_ts";
    let model = r#""NVIDIA GeForce RTX 5080","llama 8B Q4_K - Medium","4912898304","8030261312""#;
    let rows = [format!("{model},512,0,0,6000.000"), format!("{model},0,128,4096,100.000")];
    let objects = rows.clone().map(|row| {
        let pairs = columns
            .split(',')
            .zip(row.split(','))
            .map(|(key, value)| format!("\"{key}\": {value}"));
        format!("{{{}}}", pairs.collect::<Vec<_>>().join(", "))
    });
    let outputs = [
        BENCH.to_owned(),
        BENCH.replace("pp512", "pp 512").replace('±', "┬▒"),
        format!("```\n{BENCH}```"),
        BENCH.replacen("K - Medium", "K – Medium", 1),
        BENCH.lines().map(|line| format!("\u{1b}[1;32m{line}\u{1b}[0m\n")).collect(),
        BENCH.replace("t/s |", "t/s | a log line"),
        format!("{columns},n_cpu_moe\n{},0.0\n", rows.join(",0.0\n")),
        format!("a log line\n{columns}\n{}\n", rows.join("\n")),
        format!("{columns}\n{}\n", rows.join("\n")).replace(',', ";"),
        format!("load [0]: done\n[\n{}\n]", objects.join(",\n")),
        objects.join("\na log line\n"),
    ];
    for text in outputs {
        let expected = "rtx-5080, Llama 3.1 8B, q4_k_m: prefill512@0=6000 decode128@4096=100";
        assert_eq!(summary(&read(&text).unwrap()), expected, "{text}");
    }
}

#[test]
fn what_cannot_be_used_is_said() {
    assert!(read("hello").unwrap_err().contains("No runs"));
    assert!(read(&BENCH.replace("100.00 ± 0.50", "fast")).unwrap_err().contains("Line 7"));
    assert!(read(&BENCH.repeat(25)).unwrap_err().contains("limit"));
    let mixed = read(&BENCH.replace("pp512", "pp512+tg128")).unwrap();
    assert!(mixed.tests.len() == 1 && mixed.notes[0].contains("pp+tg"));
}

#[test]
fn a_format_is_found_by_whole_words() {
    for (described, id) in
        [("20B F16", "f16"), ("20B BF16", "bf16"), ("8B IQ4_XS - 4.25 bpw", "iq4_xs")]
    {
        assert_eq!(read(&BENCH.replace("8B Q4_K - Medium", described)).unwrap().format().id, id);
    }
}

#[test]
fn a_device_is_not_taken_for_its_namesake() {
    let chip = |device: &str| {
        Bench { device: device.into(), ..Bench::default() }.chip().map(|it| it.id.clone())
    };
    assert_eq!(chip("Apple M4 Pro").as_deref(), Some("m4-pro-20c"));
    assert_eq!(chip("Apple M4").as_deref(), Some("m4-10c"));
    assert_eq!(chip("NVIDIA GeForce RTX 5060 Ti").as_deref(), Some("rtx-5060-ti"));
    assert_eq!(chip("NVIDIA GeForce RTX 3090 Ti"), None);
    assert_eq!(chip("NVIDIA GeForce RTX 4090 Laptop GPU"), None);
}

#[test]
#[ignore = "needs TOKENPACE_SAMPLES"]
fn the_six_sample_outputs_read_right() {
    let cases = [
        (
            "1-cuda-rtx3090-two-runs.txt",
            4,
            "rtx-3090, Qwen3 32B, q4_k_m: prefill512@0=1294.03 decode128@0=37.71 prefill512@0=1335.7 decode128@0=38.34",
        ),
        (
            "2-vulkan-strix-halo-depth.txt",
            2,
            "ryzen-ai-max-395, gpt-oss-120b, mxfp4: prefill2048@32768=278.37 decode32@32768=42.78",
        ),
        (
            "3-metal-m3max-2024-format.txt",
            10,
            "?, Llama 3.1 8B, q4_k_m: prefill512@0=693.32 prefill1024@0=678.04",
        ),
        (
            "4-strix-halo.csv",
            2,
            "ryzen-ai-max-395, Qwen3 30B-A3B, ud-q4_k_xl: prefill512@0=1350.679089 decode128@0=97.336351",
        ),
        (
            "5-epyc-cpu.json",
            2,
            "?, Llama 2 7B, q4_0: prefill512@0=190.571656 decode128@0=38.210778",
        ),
        (
            "6-strix-halo-depth.jsonl",
            10,
            "ryzen-ai-max-395, gpt-oss-20b, f16: prefill512@0=1472.012844 decode128@0=49.924186 prefill512@1024=",
        ),
    ];
    for (file, tests, start) in cases {
        let bench = read(&sample(&format!("llama-bench/{file}"))).unwrap();
        assert!(
            summary(&bench).starts_with(start) && bench.tests.len() == tests,
            "{}",
            summary(&bench)
        );
    }
}

use super::{BENCH, assert_refused};
use crate::import::bench::{Bench, LeftOut, Test, read};
use crate::testing::sample;
use itertools::Itertools;

/// The chip, model and format guessed, and each test.
fn summary(bench: &Bench) -> String {
    let chip = bench.chip().map_or("?".into(), |chip| chip.id.clone());
    let model = bench.model(&[]).map_or("?".into(), |model| model.name.clone());
    let tests = bench.tests.iter().map(|Test { phase, tokens, depth, tokens_per_s, .. }| {
        format!(" {}{tokens}@{depth}={tokens_per_s}", phase)
    });
    format!("{chip}, {model}, {}:{}", bench.format().id, tests.collect::<String>())
}

#[test]
fn every_output_format_gives_the_same_runs() {
    let columns = "gpu_info,model_type,model_size,model_n_params,n_prompt,n_gen,n_depth,avg_ts";
    let model = r#""NVIDIA GeForce RTX 5080","llama 8B Q4_K - Medium","4912898304","8030261312""#;
    let rows = [format!("{model},512,0,0,6000.000"), format!("{model},0,128,4096,100.000")];
    let objects = rows.clone().map(|row| {
        let pairs = columns.split(',').zip(row.split(','));
        format!("{{{}}}", pairs.map(|(key, value)| format!("\"{key}\": {value}")).join(", "))
    });
    let outputs = [
        BENCH.to_owned(),
        BENCH.replace("pp512", "pp 512").replace('±', "┬▒"),
        BENCH.replace('±', "\u{fffd}").replace('\n', "\r\n"),
        BENCH.replace('|', "\t"),
        format!("```\n{BENCH}```"),
        BENCH.replacen("K - Medium", "K – Medium", 1),
        BENCH.lines().map(|line| format!("\u{1b}[1;32m{line}\u{1b}[0m\n")).collect(),
        BENCH.replace("t/s |", "t/s | a log line"),
        format!("{columns},n_cpu_moe\n{},0.0\n", rows.join(",0.0\n")),
        format!("a log line\n{columns}\n{}\n", rows.join("\n")),
        format!("{columns}\n{}\n", rows.join("\n")).replace(',', ";"),
        format!("load [0]: done\n[\n{}\n]", objects.join(",\n")),
        objects.join("\r\na log line\r\n"),
    ];
    for text in outputs {
        let expected = "rtx-5080, Llama 3.1 8B, q4_k_m: prefill512@0=6000 decode128@4096=100";
        assert_eq!(summary(&read(&text).unwrap()), expected, "{text}");
    }
}

#[test]
fn rows_that_cannot_be_used_are_refused_or_left_out_with_the_cause() {
    assert_refused(read("hello"), "No runs");
    assert_refused(read(&BENCH.replace("100.00 ± 0.50", "fast")), "Line 7");
    assert_refused(read(&BENCH.repeat(25)), "limit");
    assert_refused(read(&BENCH.replace(" 99 ", " 0 ")), "layers on the CPU");
    let mixed = read(&BENCH.replace("pp512", "pp512+tg128")).unwrap();
    assert!(mixed.tests.len() == 1 && mixed.left_out == [LeftOut::BothPhases]);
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
        let bench = read(&BENCH.replace("NVIDIA GeForce RTX 5080", device)).unwrap();
        bench.chip().map(|chip| chip.id.clone())
    };
    assert_eq!(chip("Apple M4 Pro").as_deref(), Some("m4-pro-20c"));
    assert_eq!(chip("Apple M4").as_deref(), Some("m4-10c"));
    assert_eq!(chip("NVIDIA GeForce RTX 5060 Ti").as_deref(), Some("rtx-5060-ti"));
    assert_eq!(chip("NVIDIA GeForce RTX 3090 Ti").as_deref(), Some("rtx-3090-ti"));
    assert_eq!(chip("NVIDIA GeForce RTX 3080 Ti"), None);
    assert_eq!(chip("Radeon RX 7900 XTX").as_deref(), Some("rx-7900-xtx"));
    assert_eq!(chip("NVIDIA L40"), None);
    assert_eq!(chip("NVIDIA GeForce RTX 4090 Laptop GPU"), None);
}

#[test]
#[ignore = "needs TOKENPACE_SAMPLES"]
fn real_outputs_give_their_chip_model_format_and_runs() {
    // The file, its number of tests, and how its summary begins.
    let cases = [
        "1-cuda-rtx3090-two-runs.txt 4 rtx-3090, Qwen3 32B, q4_k_m: prefill512@0=1294.03 decode128@0=37.71 prefill512@0=1335.7 decode128@0=38.34",
        "2-vulkan-strix-halo-depth.txt 2 ryzen-ai-max-395, gpt-oss-120b, mxfp4: prefill2048@32768=278.37 decode32@32768=42.78",
        "3-metal-m3max-2024-format.txt 10 ?, Llama 3.1 8B, q4_k_m: prefill512@0=693.32 prefill1024@0=678.04",
        "4-strix-halo.csv 2 ryzen-ai-max-395, Qwen3 30B-A3B, ud-q4_k_xl: prefill512@0=1350.679089 decode128@0=97.336351",
        "5-epyc-cpu.json 2 ?, Llama 2 7B, q4_0: prefill512@0=190.571656 decode128@0=38.210778",
        "6-strix-halo-depth.jsonl 10 ryzen-ai-max-395, gpt-oss-20b, f16: prefill512@0=1472.012844 decode128@0=49.924186 prefill512@1024=",
    ];
    for (file, expected) in cases.map(|case| case.split_once(' ').unwrap()) {
        let bench = read(&sample(&format!("llama-bench/{file}"))).unwrap();
        let found = format!("{} {}", bench.tests.len(), summary(&bench));
        assert!(found.starts_with(expected), "{file}: {found}");
    }
}

use super::{BENCH, assert_refused};
use crate::catalog::{KvFormat, Split};
use crate::import::bench::{Bench, LeftOut, Test, read};
use crate::testing::{BENCHMARKS, LLAMA_8B, benchmark, llama_bench, sample};
use itertools::Itertools;

/// The machine, model and format guessed, and each test.
pub(super) fn summary(bench: &Bench) -> String {
    let machine = bench.subject.machine().map_or("?".into(), |machine| machine.entry());
    let model = bench.model(&[]).map_or("?".into(), |model| model.name.clone());
    let tests: String = bench.tests.iter().map(|test| format!(" {}", figures(test))).collect();
    format!("{machine}, {model}, {}:{tests}", bench.format().map_or("?", |format| &format.id))
}

fn figures(Test { phase, prompt, answer, depth, users, tokens_per_s, .. }: &Test) -> String {
    let (tokens, users) =
        (if *answer > 0 { answer } else { prompt }, (*users > 1).then(|| format!("x{users}")));
    format!("{phase}{tokens}@{depth}{}={tokens_per_s}", users.unwrap_or_default())
}

fn with_columns(columns: &[&str]) -> String {
    llama_bench(&["RTX 5090", "RTX 3060"], LLAMA_8B, columns, [5000.0, 100.0])
}

#[test]
fn each_tool_gives_its_runs() {
    let expected = [
        "rtx-5080, Llama 3.1 8B, q4_k_m: prefill512@0=6000 decode128@4096=100",
        "rtx-3090, Llama 3.1 8B, q4_k_m: prefill512@0=5000 decode128@512=140 prefill512@0x4=5120 decode128@512x4=400",
        "rtx-4090, Qwen3 8B, q4_k_m: prefill2000@0=10000 decode280@2000=140 decode138@2300=138",
        "?, Qwen3 8B, ?: prefill1500@0=2000 decode3500@1500=56 decode100@5020=50",
        "?, Qwen3 8B, mlx-4bit: prefill1024@0=800.125 decode100@1024=85.25",
        "?, Qwen3 8B, mlx-8bit: prefill2048@0x2=800 decode128@2048x2=90",
        "?, Qwen3 8B, fp8: decode256@1024x16=2500",
        "?, Qwen3 8B, ?: prefill1024@0=25600 decode256@1024=156.25",
        "?, Qwen3 8B, fp8: decode201@500x8=1000",
        "?, Qwen3 8B, iq4_xs: prefill1024@0=4000 decode256@0=128 prefill1024@1024=3200 decode256@1024=125",
        "?, Qwen3 8B, q6_k: prefill1000@0=5000 decode64@1000=105 prefill9000@0=4500 decode64@9000=90",
        "?, Qwen3 4B, q8_0: decode128@0=150",
        "?, Qwen3 8B, q8_0: prefill600@0=1500 decode200@600=33.33",
        "?, Qwen3 8B, q5_k_m: prefill3000@0=1400.56 decode200@3000=40 prefill400@3200=1250 decode100@3600=39.06 prefill300@3700=1200 decode50@4000=38.46",
        "?, ?, ?: prefill900@0=1500 decode330@900=52.8",
        "?, Qwen3 8B, q4_k_m: decode0@0=55.4",
        "?, ?, ?: decode640@0=48.25",
    ];
    for ((name, _), expected) in BENCHMARKS.into_iter().zip_eq(expected) {
        assert_eq!(summary(&read(&benchmark(name)).unwrap()), expected, "{name}");
    }
}

#[test]
fn what_terminals_logs_and_forums_add_makes_no_difference() {
    let before = [
        "> ",
        ">> > ",
        "&gt; ",
        "    ",
        "[12:00:01] ",
        "2026-12-01T09:30:00.123456Z ",
        "2026-12-01 09:30:00,123 INFO ",
        "Dec  1 09:30:00 box llama-server[4242]: ",
        "llama-1  | ",
        "[51234] ",
        "(APIServer pid=77) ",
        "\u{1b}[1;32m",
    ];
    for (name, _) in BENCHMARKS {
        let text = benchmark(name);
        let each_line = |mark| text.lines().map(|line| format!("{mark}{line}\n")).collect();
        let around = [
            format!("Here is mine:\n\n```text\n{text}```\nIs that slow?"),
            format!("[quote=Ada][code]{text}[/code][/quote]"),
            format!("<details><summary>Log</summary>\n\n{text}\n</details>"),
            format!("{text}me@box:~/models$ \n"),
            text.replace("$ ", "PS C:\\Users\\me> .\\").replace("% ", "(venv) me@mac ~ % "),
            text.replace('\n', "\r\n"),
            text.replace('\n', "\n\n"),
            text.replace("  ", "\u{a0} "),
            text.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "),
        ];
        let clean = read(&text).unwrap();
        for changed in before.map(each_line).into_iter().chain(around) {
            let bench = read(&changed).unwrap_or_else(|cause| unreachable!("{cause}\n{changed}"));
            assert_eq!(
                (summary(&bench), &bench.tests),
                (summary(&clean), &clean.tests),
                "{changed}"
            );
        }
    }
}

#[test]
fn every_output_format_of_llama_bench_gives_the_same_runs() {
    let columns = "gpu_info,model_type,model_size,model_n_params,n_prompt,n_gen,n_depth,avg_ts";
    let model = r#""NVIDIA GeForce RTX 5080","llama 8B Q4_K - Medium","4912898304","8030261312""#;
    let rows = [format!("{model},512,0,0,6000.000"), format!("{model},0,128,4096,100.000")];
    let objects = rows.clone().map(|row| {
        let pairs = columns.split(',').zip(row.split(','));
        format!("{{{}}}", pairs.map(|(key, value)| format!("\"{key}\": {value}")).join(", "))
    });
    let outputs = [
        BENCH.replace("pp512", "pp 512").replace('±', "┬▒"),
        BENCH.replace('±', "\u{fffd}"),
        BENCH.replace('|', "\t"),
        BENCH.replacen("K - Medium", "K – Medium", 1),
        BENCH.replace("t/s |", "t/s | a log line"),
        format!("{columns},n_cpu_moe\n{},0.0\n", rows.join(",0.0\n")),
        format!("a log line\n{columns}\n{}\n", rows.join("\n")),
        format!("{columns}\n{}\n", rows.join("\n")).replace(',', ";"),
        format!("load [0]: done\n[\n{}\n]", objects.join(",\n")),
        objects.join("\r\na log line\r\n"),
    ];
    for text in outputs {
        assert_eq!(summary(&read(&text).unwrap()), summary(&read(BENCH).unwrap()), "{text}");
    }
}

#[test]
fn the_jsonl_of_batched_bench_gives_what_its_table_does() {
    let line = r#"{"n_ubatch": 256, "flash_attn": 0, "is_pp_shared": 0, "n_gpu_layers": 20, "pp": 512, "tg": 128, "pl": 4, "t_pp": 0.4, "speed_pp": 5120.0, "t_tg": 1.28, "speed_tg": 400.0}"#;
    let bench = read(line).unwrap();
    assert_eq!(summary(&bench), "?, ?, ?: prefill512@0x4=5120 decode128@512x4=400");
    let settings = &bench.tests[0].settings;
    assert_eq!(
        (settings.micro_batch, settings.flash_attention, settings.gpu_layers),
        (Some(256), Some(false), Some(20))
    );
}

#[test]
fn a_test_keeps_the_devices_that_it_used() {
    let cases = [
        (&["ngl=99"][..], "rtx-5090+rtx-3060"),
        (&["dev=CUDA1"], "rtx-3060"),
        (&["dev=CUDA1/CUDA0"], "rtx-3060+rtx-5090"),
        (&["sm=none"], "rtx-5090"),
        (&["sm=none", "main_gpu=1"], "rtx-3060"),
        (&["ts=0.00/1.00"], "rtx-3060"),
        (&["ts=1.00"], "rtx-5090"),
        (&["dev=none"], "cpu-ddr5-2ch"),
    ];
    for (columns, entry) in cases {
        assert_eq!(read(&with_columns(columns)).unwrap().subject.machine().unwrap().entry(), entry);
    }
    let vulkan = "ggml_vulkan: 0 = Intel(R) Graphics (ANV) | uma: 1\nggml_vulkan: 1 = AMD Radeon RX 7900 XTX (RADV NAVI31) | uma: 0\n";
    let bench = read(&(vulkan.to_owned() + &llama_bench(&[], LLAMA_8B, &[], [1.0; 2]))).unwrap();
    assert_eq!(bench.subject.machine().unwrap().entry(), "rx-7900-xtx");
}

#[test]
fn settings_are_kept_and_what_is_not_modelled_is_left_out_by_name() {
    let columns =
        ["sm=tensor", "type_k=f8_e4m3", "type_v=f8_e4m3", "n_batch=256", "n_ubatch=1024", "fa=0"];
    let settings = read(&with_columns(&columns)).unwrap().tests.remove(0).settings;
    assert_eq!((settings.split, settings.kv), (Some(Split::Tensor), Some(KvFormat::Fp8)));
    assert_eq!((settings.micro_batch, settings.flash_attention), (Some(256), Some(false)));
    let unmodelled = [
        ("nkvo=1", "-nkvo"),
        ("sm=row", "by rows"),
        ("type_k=turbo3", "“turbo3” KV cache"),
        ("type_k=q8_0", "“q8_0/f16” KV cache"),
        ("ot=ffn_.*=CPU", "more than experts"),
        ("ot=(=CPU", "cannot be followed"),
        ("nopo=1", "--no-op-offload"),
    ];
    for (column, cause) in unmodelled {
        assert_refused(read(&with_columns(&[column])), cause);
        let beside_a_good_one = read(&(with_columns(&[column]) + &with_columns(&[]))).unwrap();
        assert_eq!((beside_a_good_one.tests.len(), beside_a_good_one.left_out.len()), (2, 1));
    }
}

#[test]
fn one_paste_is_on_one_machine_from_one_tool() {
    let others = [
        (BENCH.replace("5080", "5090"), LeftOut::OtherDevices),
        (
            BENCH.replace("pp512", "pp512+tg128").replace("tg128 @", "pp64+tg128 @"),
            LeftOut::BothPhases,
        ),
        (benchmark("ollama.txt"), LeftOut::OtherTool("ollama run --verbose")),
    ];
    for (other, why) in others {
        let bench = read(&format!("{BENCH}{other}")).unwrap();
        assert_eq!((bench.tests.len(), bench.left_out), (2, vec![why]));
    }
}

#[test]
fn a_prompt_that_is_tiny_or_may_be_cached_gives_no_reading_speed() {
    let chat = benchmark("ollama.txt");
    // An older Ollama counts the cached tokens, and does not say so.
    let older =
        chat.replace("prompt eval cached:   5000 token(s)\n", "").replace("400.00", "100400.00");
    assert_eq!(summary(&read(&older).unwrap()), summary(&read(&chat).unwrap()));
    let short = read(&benchmark("mlx-generate.txt").replace("1024", "12")).unwrap();
    assert_eq!((short.tests.len(), short.left_out), (1, vec![LeftOut::TinyPrompt]));
}

/// The log is that of llama.cpp's server on a processor, which was sent a prompt, the same again,
/// the same with as much more, and then two others at once.
#[test]
fn a_real_log_gives_each_request_that_ran_alone_at_its_depth() {
    let bench = read(&benchmark("llama-server-real.txt")).unwrap();
    let expected = "cpu-ddr5-12ch, ?, ?: prefill602@0=3290.95 decode64@602=107.76 decode64@601=121.87 \
        prefill600@601=1709.49 decode64@1201=112.23";
    assert_eq!(summary(&bench), expected);
    assert_eq!(bench.left_out, [LeftOut::CachedPrompt, LeftOut::SharedServer]);
}

#[test]
fn a_long_log_gives_its_last_requests() {
    let log = benchmark("llama-server.txt");
    let (head, requests) = log.split_at(log.find("slot launch").unwrap());
    let bench = read(&format!("{head}{}", requests.repeat(500))).unwrap();
    assert!(bench.tests.len() == 18 && bench.left_out.contains(&LeftOut::EarlierRequests));
}

#[test]
fn drafts_are_counted_for_each_pass_or_else_the_answer_is_left_out() {
    let log = benchmark("llama-server.txt").replace("-ub 1024", "--spec-type draft-mtp");
    let counted = "280 tokens\ndraft acceptance rate = 0.60 (  180 accepted /   300 generated)\n";
    let bench = read(&log.replace("2280 tokens\n", counted)).unwrap();
    let drafts = bench.tests[1].drafts.unwrap();
    assert_eq!((drafts.drafted, drafts.accepted), (3.0, 1.8));
    assert!(bench.tests.len() == 2 && bench.left_out.contains(&LeftOut::UnknownDrafts));
}

#[test]
fn a_servers_users_are_worked_out_where_no_limit_held() {
    let table = benchmark("vllm.txt");
    // 64 requests of 1.792 s each in 7.2 s.
    let unlimited = table.replace("Maximum request concurrency", "-");
    let paced = table
        .replace("rate: inf", "rate: 9.0")
        .replace(":             16", ": 500")
        .replace("y: 16", "y: 500");
    for text in [unlimited, paced] {
        let test = read(&text).unwrap().tests.remove(0);
        assert!(test.users == 16 && test.load.unwrap().has_derived_users);
    }
    assert_refused(
        read(&table.replace("requests:                         0", "requests: 9")),
        "requests failed",
    );
    assert_eq!(read(&table.repeat(2)).unwrap().tests.len(), 2);
}

#[test]
fn a_test_of_prompts_alone_and_averages_under_their_command_are_read() {
    let one_token =
        benchmark("vllm.json").replace("2048", "8").replace("153.11", "0.6").replace("6.4", "0.0");
    assert_eq!(summary(&read(&one_token).unwrap()), "?, Qwen3 8B, ?: prefill1024@0=25600");
    let whole = benchmark("mlx-benchmark.txt");
    let ends: String =
        whole.split_inclusive('\n').filter(|line| line.starts_with(['%', 'A'])).collect();
    assert_eq!(read(&ends).unwrap().tests, read(&whole).unwrap().tests);
}

#[test]
fn a_name_gives_its_model_only_at_that_size() {
    let model = |name: &str| {
        let bench = read(&benchmark("ollama.txt").replace("qwen3:8b", name)).unwrap();
        bench.model(&[]).map(|model| model.id.clone())
    };
    assert_eq!(model("llama3.1:8b-instruct-q8_0").as_deref(), Some("llama-3.1-8b"));
    assert_eq!(model("gpt-oss:20b").as_deref(), Some("gpt-oss-20b"));
    assert_eq!(model("hf.co/unsloth/Qwen3-30B-A3B-GGUF:Q4_K_M").as_deref(), Some("qwen3-30b-a3b"));
    assert_ne!(model("deepseek-r1:1.5b").as_deref(), Some("deepseek-r1"));
    assert_eq!([model("something-else:7b"), model("deepseek-r1")], [None, None]);
}

#[test]
fn a_format_is_found_by_whole_words() {
    for (described, id) in
        [("20B F16", "f16"), ("20B BF16", "bf16"), ("8B IQ4_XS - 4.25 bpw", "iq4_xs")]
    {
        let bench = read(&BENCH.replace("8B Q4_K - Medium", described)).unwrap();
        assert_eq!(bench.format().unwrap().id, id);
    }
}

#[test]
fn a_device_is_not_taken_for_its_namesake() {
    let cases = [
        ("Apple M4 Pro", "m4-pro-20c"),
        ("Apple M4", "m4-10c"),
        ("NVIDIA GeForce RTX 5060 Ti", "rtx-5060-ti"),
        ("NVIDIA GeForce RTX 3090 Ti", "rtx-3090-ti"),
        ("Radeon RX 7900 XTX", "rx-7900-xtx"),
        ("NVIDIA A100-PCIE-40GB", "a100-40gb"),
        ("NVIDIA A100 80GB PCIe", "a100-pcie"),
        ("NVIDIA RTX PRO 6000 Blackwell Max-Q Workstation Edition", "rtx-pro-6000-max-q"),
        ("NVIDIA GH200 480GB", "gh200"),
        ("NVIDIA GeForce RTX 4060 Ti, compute capability 8.9, VRAM: 7807 MiB", "rtx-4060-ti:8"),
        ("NVIDIA GH200 144G HBM3e", "?"),
        ("NVIDIA H200 NVL", "?"),
        ("NVIDIA GeForce RTX 3080 Ti", "rtx-3080-ti"),
        ("NVIDIA L40", "?"),
        ("NVIDIA GeForce RTX 4070 Ti", "rtx-4070-ti"),
        ("NVIDIA GeForce RTX 5090 D v2", "?"),
        ("NVIDIA RTX PRO 5000 Blackwell Generation Laptop GPU", "?"),
        ("Apple M6 Pro", "?"),
        ("NVIDIA GeForce RTX 3060, compute capability 8.6, VRAM: 7966 MiB", "rtx-3060-8gb"),
        ("NVIDIA GeForce RTX 4090, compute capability 8.9, VRAM: 48639 MiB", "?"),
        ("Tesla T4, compute capability 7.5, VRAM: 14912 MiB", "t4"),
        ("NVIDIA A100-SXM4-80GB", "a100-sxm"),
        ("NVIDIA GeForce RTX 4090 Laptop GPU", "rtx-4090-laptop"),
    ];
    for (device, entry) in cases {
        let bench = read(&BENCH.replace("NVIDIA GeForce RTX 5080", device)).unwrap();
        assert_eq!(summary(&bench).split(',').next(), Some(entry), "{device}");
    }
}

#[test]
#[ignore = "needs TOKENPACE_SAMPLES"]
fn real_outputs_give_their_chip_model_format_and_runs() {
    // The file, its number of tests, and how its summary begins.
    let cases = [
        "1-cuda-rtx3090-two-runs.txt 4 rtx-3090, Qwen2.5 Coder 32B, q4_k_m: prefill512@0=1294.03 decode128@0=37.71 prefill512@0=1335.7 decode128@0=38.34",
        "2-vulkan-strix-halo-depth.txt 2 ryzen-ai-max-395, gpt-oss-120b, mxfp4: prefill2048@32768=278.37 decode32@32768=42.78",
        "3-metal-m3max-2024-format.txt 10 ?, Llama 3.1 8B, q4_k_m: prefill512@0=693.32 prefill1024@0=678.04",
        "4-strix-halo.csv 2 ryzen-ai-max-395, Qwen3 Coder 30B-A3B, ud-q4_k_xl: prefill512@0=1350.679089 decode128@0=97.336351",
        "5-epyc-cpu.json 2 cpu-ddr5-12ch, Llama 2 7B, q4_0: prefill512@0=190.571656 decode128@0=38.210778",
        "6-strix-halo-depth.jsonl 10 ryzen-ai-max-395, gpt-oss-20b, f16: prefill512@0=1472.012844 decode128@0=49.924186 prefill512@1024=",
    ];
    for (file, expected) in cases.map(|case| case.split_once(' ').unwrap()) {
        let bench = read(&sample(&format!("llama-bench/{file}"))).unwrap();
        let found = format!("{} {}", bench.tests.len(), summary(&bench));
        assert!(found.starts_with(expected), "{file}: {found}");
    }
}

//! The command line, as a script would use it.
#![cfg(not(target_arch = "wasm32"))]
#![allow(clippy::unwrap_used)]

mod common;

use common::{json, run};
use serde_json::Value;

#[test]
fn speeds_are_null_exactly_where_the_model_does_not_fit() {
    let document = json(&["estimate", "chips=rtx-5090,h100-sxm"]);
    let (small, large) = (&document["results"][0], &document["results"][1]);
    assert_eq!([&small["fit"], &large["fit"], &large["engine"]], ["no", "yes", "vllm"]);
    assert_eq!([&small["kv_bytes"], &small["chips_needed"]], [327_680 * 4608, 2]);
    let speeds = ["prefill", "decode", "total", "served", "decode_ceiling", "prefill_ceiling"];
    let speeds = speeds.map(|name| format!("{name}_tokens_per_s"));
    for field in speeds.iter().map(String::as_str).chain(["first_token_s", "total_s"]) {
        assert_eq!(small.get(field), Some(&Value::Null), "{field}");
        assert!(large[field].as_f64() > Some(0.0), "{field}");
    }
    assert!(large["ranges"]["total_s"][1].as_f64() > large["total_s"].as_f64());
}

#[test]
fn models_picks_one_whose_link_opens_in_estimate() {
    let document = json(&["models", "machine=rtx-3090&offload=64"]);
    let pick = &document["models"][0];
    assert_eq!(document["pick"], pick["model"]);
    assert!(pick["quality"].is_number() && pick["format"].is_string());
    let opened = &json(&["estimate", pick["link"].as_str().unwrap()])["results"][0];
    assert_eq!([&opened["total_s"], &opened["command"]], [&pick["total_s"], &pick["command"]]);

    let (code, out, error) = run(&["models", "machine=rtx-3090&offload=64"], "");
    assert!(code == 0 && error.is_empty() && out.contains(pick["command"].as_str().unwrap()));
}

#[test]
fn a_wrong_name_exits_2_with_the_nearest_and_no_answer() {
    let cases = [
        ("model=llama-70b", "llama-3.3-70b"),
        ("chips=h200,rtx-4070-ti-supr", "rtx-4070-ti-super"),
        ("chip=h100", "h100-sxm"),
        ("chip=b200", "not one of the chips"),
        ("machine=m4-pro", "m4-pro-20c"),
        ("machine=rtx-4090:48", "(24 GB)"),
        ("machine=0x-rtx-4090", "1 to 4,096"),
        ("why=3090", "rtx-3090"),
        ("open=qwen-8b", "qwen3-8b"),
        ("pins=phi4:4", "phi-4"),
        ("prices=h20:141:9000", "h200"),
        ("watts=rtx-3090:12:300", "(24 GB)"),
        ("chips=", "no chip"),
        ("rtx-4090", "machine=rtx-4090"),
    ];
    let output = "tests/data/benchmarks/llama-bench.txt";
    let commands: [&[&str]; 5] =
        [&["estimate"], &["estimate", "--json"], &["models"], &["plan"], &["runs", output]];
    for (link, offer) in cases {
        for command in commands {
            let (code, out, error) = run(&[command, &[link]].concat(), "");
            assert!(code == 2 && out.is_empty() && error.contains(offer), "{link}: {error}");
            assert!(!error.contains("Using") && !error.contains("is used"), "{error}");
        }
    }
}

#[test]
fn each_command_has_help_of_its_own() {
    for (command, words) in
        [("estimate", "--model-file"), ("score", "CSV"), ("calibrate", "--check")]
    {
        let (code, out, _) = run(&[command, "--help"], "");
        assert!(code == 0 && out.contains(words), "{out}");
    }
    assert_eq!(run(&["version"], ""), run(&["--version"], ""));
}

#[test]
fn a_misspelt_key_gets_a_notice() {
    let notices = &json(&["estimate", "modle=phi-4&utm_source=forum"])["notices"];
    assert_eq!(notices.as_array().unwrap().len(), 1);
    assert!(notices[0].as_str().unwrap().contains("“modle”"));
}

#[test]
fn a_table_goes_to_standard_output_and_notices_to_standard_error() {
    let (code, out, error) =
        run(&["estimate", "https://example.com/?prompt=lots&chips=rtx-5090"], "");
    assert!(code == 0 && out.contains("Too small by") && error.contains("“lots”"));
    assert_eq!(json(&["estimate", "prompt=lots"])["notices"][0], error.trim());
}

#[test]
fn a_model_file_of_either_kind_travels_in_the_link() {
    for file in ["tests/data/config.json", "tests/data/tiny-experts.gguf"] {
        let read = json(&["estimate", "--model-file", file]);
        let reopened = json(&["estimate", read["link"].as_str().unwrap()]);
        assert_eq!((&read["model"], &read["results"]), (&reopened["model"], &reopened["results"]));
    }
    let size = |link| {
        json(&["estimate", "--model-file", "tests/data/tiny-experts.gguf", link])["model"]["weights_bytes"].clone()
    };
    assert_eq!([size(""), size("precision=16")], [83_968, 2 * 107_200]);
}

#[test]
fn each_result_has_the_size_of_its_own_engines_file() {
    let results =
        &json(&["estimate", "model=gpt-oss-120b&precision=mxfp4&chips=dgx-spark,h200"])["results"];
    let gb = [0, 1].map(|index| (results[index]["weights_bytes"].as_f64().unwrap() / 1e9).round());
    assert_eq!(gb, [63.0, 65.0]);
}

#[test]
fn what_cannot_be_read_exits_2_with_the_cause() {
    let too_long = format!("model=phi-4&x={}", "a".repeat(17_000));
    let cases: [(&[&str], &str); 7] = [
        (&["estimate", "--model-file", "no-such-file"], "no-such-file"),
        (&["estimate", "--model-file", "index.html"], "HTML page"),
        (&["estimate", "--fast"], "--fast"),
        (&["score", "Cargo.toml"], "no header row"),
        (&["guess"], "'guess'"),
        (&["estimate", "--json", &too_long], "16 KB"),
        (&["plan", &too_long], "16 KB"),
    ];
    for (arguments, cause) in cases {
        let (code, out, error) = run(arguments, "");
        assert!(code == 2 && out.is_empty() && error.contains(cause), "{error}");
    }
}

#[test]
fn score_says_what_the_page_says_and_learns_nothing_from_the_file() {
    let header = "chip,model,quant,engine,phase,prompt,answer,depth,tokens_per_s";
    let row = "rtx-3060,llama-3.3-70b,q4_0,llama.cpp,decode,0,128,2048";
    let fits = "dgx-spark,qwen3-30b-a3b,q8_0,llama.cpp,decode,0,32,4096";
    let (code, out, error) =
        run(&["score", "-"], &format!("{header}\n{row},1\n{row},900\n{fits},50\n"));
    let predicted: Vec<f64> =
        out.lines().skip(1).map(|line| line.split(',').nth(9).unwrap().parse().unwrap()).collect();
    assert!(
        code == 0
            && out.starts_with(&format!(
                "{header},predicted,low,high,predicted_ttft_ms,ttft_low_ms,ttft_high_ms\n"
            ))
            && error.contains("3 runs")
    );
    assert_eq!(predicted[0], predicted[1]);
    let page = json(&["estimate", "model=qwen3-30b-a3b&precision=q8_0&chips=dgx-spark&answer=32"]);
    assert!(
        (page["results"][0]["decode_tokens_per_s"].as_f64().unwrap() / predicted[2] - 1.0).abs()
            < 1e-5
    );
}

#[test]
fn score_names_the_line_and_cause_and_scores_the_rest() {
    let rows = "chip;model;quant;engine;phase;prompt\nabacus;qwen3-8b;4;vllm;prefill;512\nh200;qwen3-8b;4;vllm;prefill;512\n";
    let (code, out, error) = run(&["score", "-"], rows);
    assert!(code == 2 && error.contains("line 2: chip “abacus”"), "{error}");
    assert_eq!(
        out.lines().map(|line| line.ends_with(",,,")).collect::<Vec<_>>(),
        [false, true, false]
    );
}

#[test]
fn score_reads_every_shipped_run() {
    let (code, out, error) = run(&["score", "assets/data/measurements.csv"], "");
    let shipped = include_str!("../assets/data/measurements.csv");
    assert_eq!((code, out.lines().count()), (0, shipped.lines().count()), "{error}");
    assert_eq!(out.lines().filter(|line| line.ends_with(",,,,,,")).count(), 2);
    assert!(error.contains("2 runs of a model that is not listed"), "{error}");
}

#[test]
fn score_follows_each_setting_of_a_run() {
    // The rate and the median first token, with some more columns.
    let score = |case: &str, columns: &str, cells: &str| {
        let rows = format!(
            "chip,model,quant,engine,phase,prompt,answer,users,{columns}\n{case},{cells}\n"
        );
        let (code, out, error) = run(&["score", "-"], &rows);
        assert_eq!(code, 0, "{error}");
        let cells: Vec<_> =
            out.trim_end().rsplit(',').take(6).map(|cell| cell.parse::<f64>().unwrap()).collect();
        (cells[5], cells[2])
    };
    let reading = "rtx-3090,qwen3-30b-a3b,q4_k_m,llama.cpp,prefill,8192,1,1";
    let writing = "rtx-3090,qwen3.5-27b,q4_k_m,llama.cpp,decode,512,128,1";
    let slower = [
        (reading, "micro_batch", "2048", "128"),
        (reading, "power_cap_w", "350", "200"),
        (reading, "notes", "fa=1", "fa=0"),
        (reading, "date", "2026-12", "2025-06"),
        (reading, "chips,split,link", "2,tensor,pcie4x16", "2,tensor,pcie3x8"),
        (writing, "offload_layers,offload_kind,ram_gbs", "20,layers,90", "20,layers,40"),
        (writing, "draft,drafter,accept,accept_kind", "2,head,0.8,drafted", "2,head,1.8,length"),
    ];
    for (case, columns, fast, slow) in slower {
        assert!(score(case, columns, slow).0 < 0.98 * score(case, columns, fast).0, "{columns}");
    }
    let serving = "h200,qwen3-32b,fp8,vllm,decode,2000,500,64";
    let wait = |cells| score(serving, "arrival,max_seqs", cells).1;
    assert!(wait("closed,") < wait("burst,") && wait("burst,") < wait("burst,8"));
}

#[test]
fn plan_answers_each_question() {
    assert_eq!(
        json(&["plan", "turns=3"])["plan"]["results"][0]["waits_s"].as_array().unwrap().len(),
        3
    );
    assert_eq!(json(&["plan", "plan=crossover"])["plan"]["leads"][0]["chip"], "h100-sxm");
    let best = &json(&["plan", "plan=needs&users=50&speed=20"])["plan"]["results"][0];
    assert!(best["tokens_per_s"].as_f64() >= Some(20.0) && best["system_usd"].is_f64());
    assert!(run(&["plan", "plan=needs&speed=5000"], "").1.contains("Accept"));
    let plan = &json(&[
        "plan",
        "plan=needs&model=llama-3.3-70b&budget=6000&order=fastest&why=rtx-3060",
    ])["plan"];
    let results = plan["results"].as_array().unwrap();
    let mine = json(&["models", results[0]["machine_link"].as_str().unwrap()]);
    let row = mine["models"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["model"] == results[0]["model"])
        .unwrap();
    assert_eq!(row["group"], "runs-well");
    for field in ["format", "command", "first_token_s", "work"] {
        assert_eq!(row[field], results[0][field]);
    }
    assert!(results.iter().all(|it| it["system_usd"].as_f64().unwrap() <= 6000.0));
    // A near tie goes to the simpler machine.
    let times = results.iter().map(|it| it["conversation_s"].as_f64().unwrap());
    assert!(times.is_sorted_by(|first, next| *first <= next * 1.15));
    assert!(
        plan["pick"] == results[0]["chip"] && plan["why"].as_str().unwrap().contains("short of")
    );
}

#[test]
fn runs_prints_rows_that_score_reads() {
    let (code, rows, notes) = run(&["runs", "tests/data/benchmarks/batched-bench.txt"], "");
    assert!(code == 0 && notes.contains("Is my machine slow?"), "{notes}");
    assert!(rows.starts_with("source,chip,chips,") && rows.lines().count() == 5);
    let (code, scored, summary) = run(&["score", "-"], &rows);
    assert!(code == 0 && scored.lines().count() == 5 && summary.contains("median error"));
}

#[test]
fn runs_takes_from_the_link_only_what_the_output_does_not_say() {
    let chat = include_str!("data/benchmarks/ollama.txt");
    let (code, rows, error) = run(&["runs", "-"], chat);
    assert!(code == 2 && rows.is_empty() && error.contains("which machine"), "{error}");
    let (_, rows, notes) = run(&["runs", "-", "chips=2x-rtx-3060&precision=q8_0&kv=q4_0"], chat);
    assert!(rows.contains("yours,rtx-3060,2,layer,qwen3-8b,qwen3:8b,q8_0,,q4_0,ollama,"), "{rows}");
    assert!(
        notes.contains("Questioned: Writing at 56") && notes.contains("Left out: prompts"),
        "{notes}"
    );

    let table = include_str!("data/benchmarks/llama-bench.txt");
    let (_, rows, notes) = run(&["runs", "-", "chips=h200&precision=q8_0"], table);
    assert_eq!(rows, run(&["runs", "-"], table).1);
    for overruled in ["H200 SXM", "Q8_0"] {
        assert!(notes.contains(&format!("link's {overruled} is not used")), "{notes}");
    }
}

#[test]
fn runs_gives_rows_for_every_model_of_a_table() {
    let table = include_str!("data/benchmarks/several-models.txt");
    let (code, rows, notes) = run(&["runs", "-", "machine=rtx-3090"], table);
    assert!(code == 0 && rows.lines().count() == 4, "{notes}");
    for model in [",qwen3-4b,", ",qwen3-8b,", ",qwen3-14b,"] {
        assert!(rows.contains(model), "{rows}");
    }
}

#[test]
fn runs_names_each_guess_until_the_link_answers_it() {
    let summary = include_str!("data/benchmarks/llama-cli.txt");
    let guess = "does not say how long the answer was";
    assert!(run(&["runs", "-", "machine=rtx-3060"], summary).2.contains(guess));
    let (_, rows, notes) = run(&["runs", "-", "machine=rtx-3060&answer=777"], summary);
    assert!(rows.contains(",777,") && !notes.contains(guess), "{notes}");
}

#[test]
fn runs_says_that_settings_do_not_fit_and_expects_no_speed_of_them() {
    let table = include_str!("data/benchmarks/slow-offload.txt");
    assert!(
        run(&["runs", "-", "ram-speed=ddr5-2ch"], table)
            .2
            .contains("Yes, at writing. It writes 12 tokens/s")
    );
    let (code, _, notes) = run(&["runs", "-"], &table.replace("| 26 |", "| 10 |"));
    assert!(code == 0 && notes.contains("These settings do not fit."), "{notes}");
    assert!(!notes.contains("our estimate of") && !notes.contains("we expect"), "{notes}");
}

#[test]
fn a_name_in_an_output_stays_text_in_its_rows() {
    let table = include_str!("data/benchmarks/llama-bench.txt").replace("llama 8B", "=cmd(1,2) 8B");
    assert!(run(&["runs", "-"], &table).1.contains(",\"'=cmd(1,2) 8B Q4_K - Medium\","));
}

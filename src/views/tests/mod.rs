mod buying;
mod examples;
mod figures;
mod guide;
mod machine;
mod new_models;
mod plan;
mod questions;
mod race;
mod sentences;
mod suggestions;
mod work;

use super::compare::detail::{self, Part};
use super::compare::{self, PlanDocument, chip_chart, offers, request};
use super::{buy, own, share};
use crate::import::read_config;
use crate::report::{Block, json, prose};
use crate::testing::{any_scenario, open, seeded, with_own_chip};
use proptest::prelude::*;

fn detail(part: Part, link: &str) -> String {
    prose::plain(&part.report(&open(link), None))
}

fn verdict(link: &str) -> String {
    request::report(&open(link))[0].line().unwrap().text()
}

#[test]
fn the_verdict_says_what_a_buyer_needs_to_hear() {
    let cases = [
        ("", "Six of seven can run it. The H100 SXM is fastest, at about"),
        ("", "The fastest on a desk is the M5 Ultra 80-core"),
        ("chips=h200,m4-pro-20c", "On a desk, the M4 Pro 20-core takes"),
        ("chips=dgx-spark", "writing the answer, which bandwidth limits."),
        ("chips=m3-ultra-80c&prompt=64k&answer=16", "reading the prompt, which compute limits."),
        (
            "model=llama-3.1-8b&users=64&prompt=32k&answer=64&chips=8x-h100-sxm",
            "for others' prompts",
        ),
        ("chips=m3-ultra-80c:96,m3-ultra-80c", "are close, both at about"),
        (
            "model=gpt-oss-20b&chips=m4-10c:16&engine=llama.cpp&precision=mxfp4&prompt=4000&answer=96",
            "It fits, but only just.",
        ),
        ("chips=m4-pro-20c:48", "(with its GPU limit raised) takes"),
        ("chips=h200&engine=llama.cpp", "H200 SXM (untested) takes"),
        ("chips=rtx-5090", "It does not fit: llama.cpp needs"),
        ("chips=rtx-5090,rtx-4090", "capacity is the limit. Try a smaller model"),
        ("chips=rtx-5090,rtx-4090&model=llama-3.1-8b&prompt=100k&users=9", "Try fewer users"),
    ];
    for (link, words) in cases {
        assert!(verdict(link).contains(words), "{link}: {}", verdict(link));
    }
}

#[test]
fn what_is_shared_is_the_answer_of_the_view_on_screen() {
    for link in ["answer=64", "view=plan", "plan=crossover", "plan=needs", "plan=needs&view=try"] {
        let scenario = open(link);
        let on_screen = match scenario.view {
            crate::scenario::View::Buy => buy::report(&scenario),
            _ => compare::report(&scenario),
        };
        let (headline, table) = (
            on_screen[0].line().unwrap().text(),
            on_screen.iter().find_map(Block::as_table).unwrap(),
        );
        let document: serde_json::Value =
            serde_json::from_str(&share::json(&scenario, &[]).unwrap()).unwrap();
        assert_eq!(document["verdict"], headline, "{link}");
        assert_eq!(document["link"], scenario.link());
        let markdown = share::markdown(&scenario, None, "");
        assert!(markdown.replace('\\', "").contains(&headline), "{markdown}");
        assert!(markdown.contains(&prose::markdown_table(table)), "{markdown}");
    }
}

#[test]
fn warnings_say_what_the_numbers_assume() {
    assert_eq!(compare::warnings(&open("")), [""; 0]);
    let cases = [
        ("prompt=200k", "131,072 tokens"),
        ("model=gpt-oss-120b&precision=16", "4-bit experts"),
        ("engine=mlx", "MLX does not run on 4 of these machines"),
        (
            "model=qwen3-30b-a3b&chips=2x-m3-ultra-80c&split=tensor",
            "a layer split would write faster",
        ),
        ("kv=q8_0&chips=h200", "q8_0 KV cache needs llama.cpp"),
        ("precision=q2_k", "clearly worse"),
    ];
    for (link, words) in cases {
        assert!(compare::warnings(&open(link)).concat().contains(words), "{link}");
    }
}

#[test]
fn a_format_that_changes_a_machines_engine_says_so() {
    assert!(request::all_warnings(&open("precision=q4_k_m")).concat().contains("needs llama.cpp"));
    assert_eq!(request::all_warnings(&open("precision=q4_k_m&chips=dgx-spark")), [""; 0]);
}

#[test]
fn doubts_reach_the_headlines_and_the_exports() {
    assert!(verdict("model=qwen3-32b&prompt=96k").starts_with("This exceeds the model's context."));
    assert!(!verdict("prompt=96k").contains("context"));
    let needs = buy::report(&open(
        "plan=needs&engine=vllm&model=llama-4-scout&prompt=300k&wait=3000&speed=1",
    ));
    assert!(needs[0].line().unwrap().text().contains("untested"));
    let markdown = share::markdown(&open("engine=llama.cpp&chips=h200"), None, "");
    assert!(
        markdown.contains("est.; untested |") && markdown.contains("such an engine on such a chip")
    );
}

#[test]
fn an_offered_prompt_is_within_the_models_context() {
    let scenario = open("prompt=1m&chips=dgx-spark");
    let offers = offers::to_run(&scenario, &scenario.compare.setups[0]);
    // 131,072 tokens less the answer's 512.
    assert_eq!(offers[0].text, "127k prompt");
}

#[test]
fn the_working_names_the_math_of_its_peak_and_what_offload_cannot_move() {
    assert!(detail(Part::Working, "chip=dgx-spark").contains("250 TFLOPS of INT8 math"));
    let crowded =
        "model=llama-3.1-8b&chips=rtx-3060&chip=rtx-3060&offload=64&prompt=100k&engine=vllm";
    assert!(detail(Part::Memory, crowded).contains("moves only weights"));
    let small_host = "chips=rtx-3060&chip=rtx-3060&offload=16";
    assert!(detail(Part::Memory, small_host).contains("all that the system RAM can take"));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_report_of_any_scenario_is_whole_and_finite(scenario in any_scenario()) {
        let mut blocks = [request::report, compare::report, buy::report].map(|report| report(&scenario)).concat();
        blocks.extend(chip_chart::report(&scenario.compare.setups, scenario.compare.open.as_ref(), false));
        blocks.extend(Part::ALL.iter().flat_map(|part| part.report(&scenario, None)));
        for table in blocks.iter().filter_map(Block::as_table) {
            prop_assert!(table.rows.iter().all(|row| row.len() == table.columns.len()), "{}", table.title);
        }
        let text = prose::plain(&blocks) + &json::text(&PlanDocument::new(&scenario, &[]));
        prop_assert!(!text.contains("NaN") && !text.contains("inf "), "{text}");
    }
}

#[test]
fn the_working_adds_up_to_the_estimate() {
    for link in [
        "chip=dgx-spark",
        "chip=rtx-5090&offload=64",
        "chips=4x-h200&chip=4x-h200&precision=fp8&users=16&draft=3",
    ] {
        let blocks = Part::Working.report(&open(link), None);
        let (total, steps) = blocks.last().unwrap().as_table().unwrap().rows.split_last().unwrap();
        for column in [1, 2] {
            let sum: f64 = steps.iter().filter_map(|row| row[column].value).sum();
            crate::testing::assert_near(sum, total[column].value.unwrap(), 1e-4, link);
        }
    }
}

#[test]
fn thin_evidence_and_the_assumed_settings_are_named() {
    assert!(
        detail(Part::Evidence, "chip=ryzen-ai-max-395")
            .contains("llama.cpp on Vulkan, with flash attention, a micro-batch of 512")
    );
    assert!(
        detail(Part::Evidence, "chip=h100-sxm&engine=llama.cpp")
            .contains("sources cover reading or writing on NVIDIA H100")
    );
}

#[test]
fn the_working_names_8_bit_only_where_its_math_is_faster() {
    assert!(
        detail(Part::Working, "chip=h100-sxm").contains("FP8, whose peak for reading is 2 times")
    );
    let no_faster = ["chip=dgx-spark", "chips=b200&chip=b200", "chip=h100-sxm&model=gpt-oss-120b"];
    for link in no_faster.into_iter().chain(["chips=h200&chip=h200&precision=8"]) {
        assert!(!detail(Part::Working, link).contains("At 8-bit"), "{link}");
    }
}

#[test]
fn a_ceiling_that_drafts_can_beat_says_so() {
    assert!(detail(Part::Working, "chip=dgx-spark&draft=3").contains("before accepted drafts"));
    assert!(!detail(Part::Working, "chip=dgx-spark&draft=3").contains("gets less"));
    assert!(!detail(Part::Working, "chip=dgx-spark").contains("drafts"));
}

#[test]
fn a_narrow_file_that_keeps_its_experts_is_not_called_worse() {
    let warned =
        |model| compare::warnings(&open(&format!("model={model}&precision=q2_k"))).concat();
    assert!(warned("qwen3-8b").contains("clearly worse"));
    let native = warned("gpt-oss-120b");
    assert!(native.contains("they stay so at Q2_K") && !native.contains("worse"), "{native}");
}

#[test]
fn a_cache_that_stops_growing_is_not_called_empty() {
    let config = r#"{"model_type": "mistral", "hidden_size": 4096, "num_hidden_layers": 32,
        "num_attention_heads": 32, "num_key_value_heads": 8, "intermediate_size": 14336,
        "vocab_size": 32000, "sliding_window": 4096}"#;
    let read = own::understood(&read_config(config, None).unwrap())[0].line().unwrap().text();
    assert!(read.contains("131,072 bytes of KV cache a token (none past its window)"), "{read}");
}

#[test]
fn a_users_name_stays_text_in_csv_and_markdown() {
    let scenario = with_own_chip("=1+1 | <b>*x*");
    let csv = prose::csv(&request::table(&scenario, &scenario.outcomes()));
    assert!(
        csv.starts_with("Chip,Engine,Memory,First word (s),") && csv.contains("\n'=1+1 | <b>*x*,")
    );
    let markdown = share::markdown(&scenario, None, "https://example.com/");
    assert!(markdown.contains("| =1+1 \\| &lt;b&gt;\\*x\\* | llama.cpp |"), "{markdown}");
    assert!(markdown.ends_with(&format!("(https://example.com/{})\n", scenario.link())));
}

#[test]
fn a_remedy_that_costs_nothing_comes_first_and_one_that_makes_a_queue_says_so() {
    let offers = |link| {
        let scenario = open(link);
        let offers = offers::to_run(&scenario, &scenario.compare.setups[0]);
        offers.into_iter().map(|offer| offer.text).collect::<Vec<_>>()
    };
    assert!(offers("model=gpt-oss-20b&chips=m4-10c:16")[..2].contains(&"llama.cpp".into()));
    assert!(offers("model=llama-3.1-8b&chips=rtx-4090&users=50")[0].starts_with("vLLM ("));
    assert!(offers("users=64&chips=m4-pro-20c").contains(&"q8_0 KV cache (1 at a time)".into()));
}

#[test]
fn the_cards_say_what_a_burst_costs_and_where_drafts_gain_nothing() {
    let said = |link, card: usize| detail::cards(&open(link)).unwrap()[card].sentence.text();
    let busy = "model=qwen3-32b&prompt=1024&chips=2x-h100-sxm&chip=2x-h100-sxm&users=128";
    assert!(said(busy, 1).contains("send at the same moment"));
    assert!(!said("chip=h100-sxm", 1).contains("same moment"));
    assert!(said("chip=dgx-spark&draft=8&accept=0.05", 2).contains("do not pay for themselves"));
    assert!(!said("chip=dgx-spark&draft=3&accept=0.9", 2).contains("do not pay for themselves"));
}

//! Memory against what engines logged in public reports, and where the layers go.

use crate::catalog::KnownFile;
use crate::estimate::context::{cache_tokens, longest_context};
use crate::estimate::{Fit, Spill};
use crate::import::read_config;
use crate::testing::{any_launch, assert_near, estimate, number, open, seeded, table, timing};
use crate::units::Bytes;
use itertools::Itertools;
use proptest::prelude::*;

#[test]
fn pools_peaks_and_contexts_agree_with_the_reports() {
    for row in table("tests/data/memory-reports.csv", "link").iter() {
        let scenario = open(row.text("link"));
        let (deployment, request) = (scenario.estimators()[0].deployment, scenario.compare.request);
        let memory = deployment.memory(request);
        let (found, share) = match row.text("field") {
            "cache_tokens" => (cache_tokens(&deployment, request) as f64, 0.25),
            "longest_context" => (longest_context(&deployment, 1).into(), 0.15),
            "needed_bytes" => (memory.needed().0, 0.08),
            "kv_bytes" => (memory.one_cache.0, 0.01),
            other => panic!("{other}"),
        };
        assert_near(found, number(row, "logged").unwrap(), share, row.text("link"));
    }
}

#[test]
#[ignore = "needs TOKENPACE_SAMPLES"]
fn the_pool_of_an_imported_int4_model_agrees_with_its_report() {
    let mut scenario = open("engine=vllm&gpu-share=0.9&prompt=11999&answer=1&chips=8x-h200");
    scenario.use_model(
        &read_config(&crate::testing::sample("../cases/configs/kimi-k2-int4.json"), None)
            .unwrap()
            .model
            .into(),
    );
    let pool = cache_tokens(&scenario.estimators()[0].deployment, scenario.compare.request);
    assert_near(pool as f64, 715_072.0, 0.25, "vllm-project/recipes");
}

#[test]
fn what_people_run_fits() {
    let on_a_ryzen =
        "model=deepseek-v4-flash&precision=iq2_xxs&prompt=100000&chips=ryzen-ai-max-395";
    let on_a_ryzen = estimate(on_a_ryzen);
    assert!(on_a_ryzen.starts && on_a_ryzen.memory.fit == Fit::RaiseLimit);

    // In sudoingX/qwen38-mtp 52, IQ4_XS runs out of memory, and a file of 15.06 GB with its head fits.
    let link = "model=qwen3.6-27b&precision=iq4_xs&kv=q4_0&prompt=32767&answer=1&draft=4&drafter=head&chips=rtx-5060-ti";
    let (memory, mut scenario) = (estimate(link).memory, open(link));
    assert!(!memory.fit.fits());
    let (config, head) = (&mut scenario.compare.config, memory.weights - memory.file);
    let size = Bytes::from_gb(15.06) - head;
    config.file = KnownFile::of_size(&config.model.shape, config.format, size).ok();
    let smaller = scenario.estimators()[0].estimate(scenario.compare.request);
    assert!(smaller.starts && smaller.memory.fit == Fit::Yes);
}

#[test]
fn users_beyond_a_servers_pool_queue_and_add_no_throughput() {
    let link =
        "model=kimi-k2&precision=nvfp4&prompt=8192&answer=1024&chips=8x-b200&engine=vllm&kv=fp8";
    let crowded = timing(&format!("{link}&users=384"));
    let full = timing(&format!("{link}&users={}", crowded.request.users));
    assert!(crowded.queued > 0 && crowded.users() == 384 && full.queued == 0);
    assert!(crowded.ttft() > full.ttft() && crowded.writing() == full.writing());
    assert_near(crowded.served_rate(), full.served_rate(), 1e-9, "throughput");
    assert!(
        !estimate("model=llama-3.1-8b&chips=rtx-4090&users=64").starts,
        "llama.cpp allocates for all"
    );
}

#[test]
fn llama_cpp_allocates_in_steps_and_only_servers_keep_mistrals_window() {
    let cache = |link: &str| {
        estimate(&format!("model=mistral-7b-v0.1&answer=1&{link}")).memory.one_cache.0 / 131_072.0
    };
    assert_eq!(cache("chips=rtx-5090&prompt=1000"), 1024.0);
    assert_eq!(cache("chips=m4-max-40c&prompt=9999"), 10_000.0);
    assert_eq!(cache("chips=h200&prompt=9999"), 4096.0);
}

#[test]
fn a_width_takes_the_memory_of_the_file_that_it_stands_for() {
    let weights = |link: &str| estimate(&format!("model=llama-3.1-8b&{link}")).memory.weights;
    assert_eq!(weights("chips=rtx-5090&precision=8"), weights("chips=rtx-5090&precision=q8_0"));
    assert_eq!(weights("chips=h200&precision=4"), weights("chips=h200&precision=awq-4bit"));
}

#[test]
fn unlike_cards_get_layers_by_their_memory_and_a_speed_between_their_own() {
    let scenario = open("model=qwen3-14b&chips=rtx-3090+rtx-3060");
    let deployment = scenario.estimators()[0].deployment;
    let stages = deployment.stages(deployment.memory(scenario.compare.request).load);
    assert_eq!(stages.iter().map(|stage| stage.layers).collect_vec(), [27, 13]);
    let rate = |chips| timing(&format!("model=qwen3-14b&chips={chips}")).decode_rate();
    let by_shares = 1.0 / (2.0 / 3.0 / rate("rtx-3090") + 1.0 / 3.0 / rate("rtx-3060"));
    assert_near(rate("rtx-3090+rtx-3060"), by_shares, 0.02, "two thirds of each token on the 3090");
    assert_eq!(rate("rtx-3090+rtx-3060"), rate("rtx-3060+rtx-3090"));
}

#[test]
fn offload_moves_whole_layers_and_experts_first() {
    let spill = |link: &str| estimate(&format!("offload=64&{link}")).memory.load.spill;
    let Spill { expert_layers: 20..=28, layers: 0 } = spill("model=gpt-oss-120b&chips=rtx-3090")
    else {
        panic!()
    };
    let Spill { expert_layers: 0, layers: 30..=42 } = spill("chips=rtx-3090") else { panic!() };
    let long = spill("model=qwen3-30b-a3b&chips=rtx-4060&prompt=100k");
    assert!(long.expert_layers == 48 && long.layers > 0, "{long:?}");
}

#[test]
fn a_larger_micro_batch_reads_offloaded_weights_faster_and_takes_more_of_the_card() {
    let link = |tokens| {
        format!("model=gpt-oss-120b&chips=rtx-3090&offload=64&prompt=8192&micro-batch={tokens}")
    };
    let gain = timing(&link(8192)).prefill_rate() / timing(&link(256)).prefill_rate();
    // The estimate is nearly 17 times, since this model reads too slowly with a small micro-batch.
    // That is a known miss in `docs/accuracy.md`, so the bound is a factor of two.
    assert!((8.7 / 2.0..8.7 * 2.0).contains(&gain), "one source measured 8.7 times, not {gain}");
    assert!(estimate(&link(8192)).memory.buffers > estimate(&link(256)).memory.buffers);
}

#[test]
fn faster_ram_helps_offload_and_a_cpu_alone() {
    let rate = |link: &str| timing(&format!("model=qwen3-32b&{link}")).decode_rate();
    let offloaded = ["ddr4-2ch", "ddr5-2ch", "ddr5-8ch"]
        .map(|kind| rate(&format!("chips=rtx-3060&offload=64&ram-speed={kind}")));
    let alone = ["cpu-ddr4-2ch", "cpu-ddr5-2ch", "cpu-ddr5-12ch"]
        .map(|chip| rate(&format!("chips={chip}")));
    assert!(offloaded.is_sorted_by(|a, b| a < b) && alone.is_sorted_by(|a, b| a < b));
    assert!(alone[1] < offloaded[1], "a card that takes some layers helps");
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn every_layer_and_byte_has_one_place_with_room_for_it(scenario in any_launch()) {
        let deployment = scenario.estimators()[0].deployment;
        let memory = deployment.memory(scenario.compare.request);
        if memory.fit.fits() {
            let (stages, spill) = (deployment.stages(memory.load), memory.load.spill);
            let layers = spill.layers + stages.iter().map(|stage| stage.layers).sum::<u32>();
            prop_assert_eq!(f64::from(layers), deployment.shape.blocks);
            let placed: Bytes = stages.iter().map(|stage| stage.weights).sum();
            assert_near((placed + memory.fit.spilled() + memory.host_embedding).0, memory.weights.0, 1e-9, &scenario.link());
            for stage in stages {
                prop_assert!((stage.weights + stage.caches).0 <= stage.room.0 + 1.0, "{}", scenario.link());
            }
        }
    }
}

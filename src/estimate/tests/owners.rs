//! Laptops, integrated GPUs and RAM that was not named.

use crate::estimate::{Estimate, Fit, Ranged};
use crate::testing::{assert_near, open};

fn estimate(link: &str) -> Estimate {
    let scenario = open(link);
    scenario.estimators()[0].estimate(scenario.compare.request)
}

fn writes(link: &str) -> Ranged<f64> {
    estimate(link).speed.unwrap().decode_rate()
}

#[test]
fn an_integrated_gpu_writes_as_fast_as_its_ram() {
    let link = "model=llama-3.1-8b&chips=radeon-780m&precision=q4_k_m&prompt=64&answer=300";
    // Reported to brand-o/normiebench, issue 10.
    assert_near(writes(link).value, 16.3, 0.25, link);
    let one_module = writes(&format!("{link}&ram-speed=ddr5-1ch")).value;
    assert_near(one_module / writes(link).value, 0.5, 0.15, "one module");
}

#[test]
fn the_range_covers_the_ram_that_was_not_named() {
    for (chip, other) in [("rtx-4070", "ddr4-2ch"), ("rtx-3060", "ddr5-2ch")] {
        let link = format!("model=qwen3-32b&chips={chip}&precision=q4_k_m&offload=32");
        let (unnamed, named) = (writes(&link), writes(&format!("{link}&ram-speed={other}")));
        assert!((unnamed.low..unnamed.high).contains(&named.value), "{chip}");
        assert!(named.high / named.low < unnamed.high / unnamed.low, "{chip}");
    }
}

#[test]
fn a_laptops_range_covers_its_power_limits() {
    let slow_end = |chip| {
        let link = format!("model=qwen3-4b&chips={chip}&precision=q4_k_m&prompt=2000");
        let rate = estimate(&link).speed.unwrap().prefill_rate();
        rate.low / rate.value
    };
    assert!(slow_end("rtx-4060-laptop") < 0.85 * slow_end("rtx-4060"));
}

#[test]
fn a_mac_runs_experts_on_its_cpu_where_only_that_fits() {
    let link = "model=gpt-oss-20b&chips=m4-10c:16&engine=llama.cpp&precision=mxfp4&answer=768";
    let long = estimate(&format!("{link}&prompt=32000"));
    assert!(long.starts && matches!(long.memory.fit, Fit::Offload { .. }));
    assert!(!estimate(&format!("{link}&prompt=128000")).starts);
}

#[test]
fn windows_leaves_less_ram() {
    let link = "model=gpt-oss-20b&chips=cpu-ddr5-2ch:16&precision=mxfp4&prompt=1000";
    assert!(estimate(link).starts && !estimate(&format!("{link}&os=windows")).starts);
}

#[test]
fn ollamas_file_of_gpt_oss_is_slower_than_llama_cpps() {
    // Reported to AlexsJones/llmfit, pull request 1026.
    let link = "model=gpt-oss-20b&chips=m4-10c:24&precision=mxfp4&prompt=64&answer=300&engine=";
    assert_near(writes(&format!("{link}ollama")).value, 24.5, 0.25, link);
    assert!(
        writes(&format!("{link}llama.cpp")).value > 1.2 * writes(&format!("{link}ollama")).value
    );
}

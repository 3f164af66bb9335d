//! What each engine starts, and what `auto` chooses.

use crate::catalog::{Engine, Split};
use crate::estimate::{Deployment, Estimator};
use crate::scenario::{Change, Scenario};
use crate::testing::{any_launch, open, seeded, timing};
use proptest::prelude::*;

fn is_allowed(link: &str) -> bool {
    open(link).estimators()[0].deployment.is_allowed()
}

fn chosen(link: &str) -> String {
    let scenario = open(link);
    let deployment = scenario.estimators()[0].deployment;
    deployment
        .split()
        .map_or(deployment.engine.to_string(), |split| format!("{} {split}", deployment.engine))
}

#[test]
fn each_refusal_has_a_neighbour_that_starts() {
    // What both share, then what is refused and what is not.
    let cases = [
        ("engine=vllm&split=tensor", "chips=3x-h200", "chips=4x-h200"),
        ("engine=vllm&split=tensor&model=minimax-m2", "chips=6x-h200", "chips=8x-h200"),
        ("engine=sglang&split=tensor&model=phi-4", "chips=4x-l4", "chips=2x-l4"),
        (
            "split=tensor&model=qwen3-235b-a22b",
            "engine=mlx&chips=8x-m3-ultra-80c",
            "engine=vllm&chips=8x-h200",
        ),
        ("engine=vllm&chips=h200", "kv=q8_0", "kv=fp8"),
        ("engine=vllm&chips=h200", "precision=q4_k_m", "precision=awq-4bit"),
        ("engine=vllm", "chips=tesla-p40", "chips=t4"),
        ("engine=vllm&split=layer", "chips=rtx-3090+rx-7900-xtx", "chips=rtx-3090+rtx-4090"),
        (
            "engine=llama.cpp&chips=2x-rtx-5090&split=tensor",
            "model=glm-4.7-flash",
            "model=qwen3-32b",
        ),
        ("engine=llama.cpp&chips=rtx-5090&kv=fp8", "model=glm-4.7-flash", "model=qwen3-32b"),
        ("engine=ollama&chips=2x-rtx-5090", "split=tensor", "split=layer"),
        ("engine=mlx&chips=m3-ultra-80c&draft=3", "model=gpt-oss-20b", "model=qwen3-32b"),
        ("engine=sglang&chips=h200&precision=q4_k_m", "model=qwen3.6-27b", "model=qwen3-32b"),
        ("engine=vllm&chips=h200&draft=3&drafter=head", "model=gemma-3-27b", "model=qwen3-32b"),
        ("engine=ollama", "chips=2x-dgx-spark", "chips=2x-rtx-5090"),
        ("engine=mlx&chips=2x-m4-max-40c&split=tensor", "model=gemma-4-31b", "model=qwen3-32b"),
        ("engine=mlx&chips=2x-m4-max-40c&split=layer", "model=qwen3-32b", "model=qwen3-30b-a3b"),
        ("engine=mlx&chips=m3-ultra-80c", "model=deepseek-v4-flash", "model=deepseek-v3"),
        ("engine=mlx&chips=m3-ultra-80c&kv=q8_0", "model=gpt-oss-20b", "model=qwen3-32b"),
        ("engine=mlx&chips=m3-ultra-80c", "kv=fp8", "kv=q4_0"),
        ("engine=mlx&chips=m3-ultra-80c", "precision=q4_k_m", "precision=nvfp4"),
        ("engine=mlx&draft=3", "chips=2x-m3-ultra-80c", "chips=m3-ultra-80c"),
        ("engine=sglang", "chips=2x-m3-ultra-80c", "chips=m3-ultra-80c"),
    ];
    for (shared, refused, allowed) in cases {
        assert!(!is_allowed(&format!("{shared}&{refused}")), "{shared}&{refused}");
        assert!(is_allowed(&format!("{shared}&{allowed}")), "{shared}&{allowed}");
    }
}

#[test]
fn auto_takes_the_usual_engine_unless_only_another_starts() {
    let cases = [
        ("chips=m4-pro-20c", "mlx"),
        ("chips=m4-pro-20c&precision=q4_k_m", "llama.cpp"),
        ("chips=m4-pro-20c&precision=awq-4bit", "mlx"),
        ("chips=m3-ultra-80c&model=deepseek-v4-flash", "llama.cpp"),
        ("chips=dgx-spark", "llama.cpp"),
        ("chips=h100-sxm", "vllm"),
        ("chips=h100-sxm&kv=q8_0", "llama.cpp"),
        ("chips=rtx-5090&precision=fp8", "vllm"),
        ("chips=rtx-5090&engine=mlx", "llama.cpp"),
        ("chips=mi300x&engine=tensorrt-llm", "vllm"),
        ("chips=m4-pro-20c&engine=sglang", "sglang"),
        ("chips=cpu-ddr5-2ch", "llama.cpp"),
        ("chips=3x-h200", "vllm layer"),
        ("chips=4x-h200", "vllm tensor"),
        ("chips=2x-rtx-5090", "llama.cpp layer"),
        ("chips=rtx-3090+rtx-4090", "llama.cpp layer"),
        ("chips=2x-m3-ultra-80c&model=gemma-4-31b", "llama.cpp layer"),
        ("chips=4x-m3-ultra-80c&model=llama-3.1-405b", "mlx tensor"),
    ];
    for (link, way) in cases {
        assert_eq!(chosen(link), way, "{link}");
    }
}

#[test]
fn two_linked_macs_are_not_far_slower_than_one() {
    for model in
        ["qwen3-8b", "qwen3-30b-a3b", "gpt-oss-120b", "qwen3.6-27b", "llama-3.3-70b", "deepseek-v3"]
    {
        for chip in ["m3-ultra-80c", "m5-ultra-80c"] {
            let total = |count| timing(&format!("model={model}&chips={count}x-{chip}")).total();
            assert!(total(2) < total(1) * 1.5, "{model} on {chip}: {}", total(2) / total(1));
        }
    }
}

#[test]
fn requests_past_an_engines_limit_queue() {
    let running =
        |link: &str| timing(&format!("prompt=64&answer=64&users=2000&{link}")).request.users;
    assert_eq!(running("model=qwen3-0.6b&chips=rtx-5090"), 256);
    assert_eq!(running("model=qwen3-0.6b&chips=rtx-5090&engine=vllm"), 256);
    assert_eq!(running("model=qwen3-0.6b&chips=h200"), 1024);
    assert_eq!(running("model=qwen3.5-4b&chips=rtx-5090&engine=ollama"), 1);
    assert_eq!(running("model=qwen3-4b&chips=m4-max-40c&kv=q8_0"), 1);
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn auto_is_allowed_wherever_llama_cpp_is(scenario in any_launch()) {
        let is_allowed = |engine| {
            let changed = scenario.with([Change::Engine(engine)]);
            Deployment::options(&changed.compare.config, &changed.compare.setups[0])[0].is_allowed()
        };
        prop_assert!(is_allowed(None) || !is_allowed(Some(Engine::LlamaCpp)), "{}", scenario.link());
    }

    #[test]
    fn auto_is_never_much_slower_than_a_split_that_it_may_take(scenario in any_launch()) {
        let total = |scenario: &Scenario, is_wanted: fn(&Estimator) -> bool| {
            let estimator = scenario.estimators().into_iter().next().filter(is_wanted)?;
            Some(estimator.timing(scenario.compare.request)?.total())
        };
        let auto = total(&scenario.with([Change::Split(None)]), |_| true);
        let is_proven = |estimator: &Estimator| {
            let deployment = estimator.deployment;
            !deployment.launch.is_last_resort && !deployment.setup.is_mixed() && !deployment.config.offload.is_on()
        };
        for split in [Split::Layer, Split::Tensor] {
            if let Some(forced) = total(&scenario.with([Change::Split(Some(split))]), is_proven) {
                prop_assert!(auto.is_some_and(|auto| auto <= forced * 1.5), "{split}: {}", scenario.link());
            }
        }
    }
}

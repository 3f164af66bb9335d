use crate::catalog::Math;
use crate::estimate::Fit;
use crate::search::chips_needed;
use crate::testing::{assert_near, estimate, estimates, open, timing};

fn decode(link: &str) -> f64 {
    timing(link).decode_rate()
}

#[test]
fn a_layer_split_adds_no_speed_and_a_tensor_split_does() {
    assert_near(
        decode("chips=4x-rtx-4090&split=layer"),
        decode("chips=2x-rtx-4090&split=layer"),
        0.05,
        "layer split",
    );
    let llama = "model=llama-3.1-405b&split=tensor";
    let gain = decode(&format!("{llama}&chips=4x-m3-ultra-80c"))
        / decode(&format!("{llama}&chips=m3-ultra-80c"));
    assert!((1.8..=2.6).contains(&gain), "{gain}");
}

#[test]
fn a_tensor_split_copies_latent_caches_and_whole_heads() {
    let copies = |link: &str| {
        let memory = estimate(link).memory;
        memory.caches / memory.one_cache
    };
    assert_eq!(copies("model=deepseek-v3&chips=8x-h200"), 8.0);
    assert_eq!(copies("model=deepseek-v3&chips=8x-h200&split=layer"), 1.0);
    assert_eq!(copies("model=qwen3-235b-a22b&chips=8x-h200"), 2.0);
    assert_eq!(copies("chips=8x-h200"), 1.0);
}

#[test]
fn native_experts_get_the_math_of_their_own_format_at_every_width() {
    for (chip, math) in [("h200", Math::Half), ("b200", Math::Fp8)] {
        let link = |format| format!("model=gpt-oss-120b&chips={chip}&precision={format}");
        for format in ["16", "8", "4", "fp8", "mxfp4"] {
            assert_eq!(estimate(&link(format)).ceilings.math, math, "{chip} {format}");
        }
        assert_eq!(timing(&link("8")).total(), timing(&link("4")).total(), "the same weights");
    }
    let reading = |format| {
        timing(&format!("model=gpt-oss-120b&chips=m2-ultra-76c&precision={format}")).prefill_rate()
    };
    assert_near(reading("q4_k_m"), reading("q8_0"), 0.02, "the same experts");
}

#[test]
fn more_system_ram_never_holds_less() {
    let short = |gib: u32| {
        let link = format!("model=llama-3.1-405b&chips=rtx-5080&offload={gib}");
        let Fit::No { shortfall } = estimate(&link).memory.fit else { panic!("{link} fits") };
        shortfall
    };
    assert!((4..128).all(|gib| short(gib + 1) <= short(gib)) && short(16) < short(8));
}

#[test]
fn a_cached_prefix_shortens_the_wait_and_leaves_memory_and_decode_alone() {
    let (cold, warm) = ("chips=dgx-spark&prompt=32k", "chips=dgx-spark&prompt=32k&cached=31k");
    assert!(timing(warm).ttft() < timing(cold).ttft() / 10.0);
    assert_eq!(estimate(warm).memory.needed(), estimate(cold).memory.needed());
    assert_eq!(decode(warm), decode(cold));
    assert_eq!(timing("chips=dgx-spark&cached=1m").request.fresh(), 1.0);
}

#[test]
fn speculation_gains_with_good_drafts_and_loses_with_bad() {
    for chip in
        ["m4-pro-20c", "m3-ultra-80c", "m5-ultra-80c", "ryzen-ai-max-395", "dgx-spark", "h100-sxm"]
    {
        for drafter in ["model", "head"] {
            let with =
                |accept| decode(&format!("chips={chip}&draft=4&drafter={drafter}&accept={accept}"));
            let plain = decode(&format!("chips={chip}"));
            assert!(with(0.8) > plain && with(0.05) < plain, "{chip} {} {plain}", with(0.8));
        }
    }
    assert_near(timing("chips=h100-sxm&draft=4&accept=0.8").step.tokens, 3.3616, 1e-9, "tokens");
    assert_eq!(timing("chips=h100-sxm&draft=4&accept=1").step.tokens, 5.0);
    assert!(estimate("draft=4").memory.weights > estimate("").memory.weights);
}

#[test]
fn offload_is_slower_than_fitting_and_kinder_to_experts() {
    // The same card, with and without room for the whole model.
    let slowdown = |model: &str| {
        let link =
            format!("model={model}&offload=64&chips=rtx-5060-ti:8,rtx-5060-ti&precision=q2_k");
        let [small, large] = &estimates(&link)[..] else { panic!() };
        assert!(matches!(small.memory.fit, Fit::Offload { .. }) && large.memory.fit == Fit::Yes);
        let (small, large) =
            (small.speed.clone().unwrap().timing, large.speed.clone().unwrap().timing);
        assert!(small.ttft() > large.ttft());
        small.per_token / large.per_token
    };
    let (experts, dense) = (slowdown("qwen3-30b-a3b"), slowdown("qwen3-32b"));
    assert!(1.0 < experts && experts < dense, "{experts} {dense}");
    assert!(!estimate("offload=8&chips=rtx-5090").memory.fit.fits());
    assert!(!estimate("offload=512&chips=m4-10c").memory.fit.fits());
}

#[test]
fn users_share_the_weights_until_their_caches_fill_the_memory() {
    let (one, many) = (timing("chips=h100-sxm"), timing("chips=h100-sxm&users=16"));
    assert!(many.decode_rate() < one.decode_rate() && many.total_rate() > 8.0 * one.total_rate());
    assert!(many.served_rate() < many.total_rate() && many.ttft() > one.ttft());
    assert!(timing("chips=h100-sxm&users=32").queued > 0);
    assert_eq!(timing("chips=h100-sxm&users=32&kv=fp8").queued, 0);
}

#[test]
fn sram_chips_get_a_count_and_ceilings_only() {
    let scenario = open("precision=8&chips=groq-lpu");
    let needed =
        chips_needed(&scenario.candidate(&scenario.compare.setups[0]), scenario.compare.request)
            .unwrap();
    // 70.55 GB of weights, 2% of headroom and 1.51 GB of cache, at 230 MB a chip.
    assert_eq!(needed.count, 320);
    let linked = estimate("precision=8&chips=320x-groq-lpu");
    assert!(linked.memory.fit == Fit::Yes && linked.speed.is_none());
}

#[test]
fn a_neutral_setting_changes_nothing() {
    let numbers = |link: &str| format!("{:?}", estimates(&format!("model=qwen3-8b&{link}")));
    let neutral = [
        "users=1",
        "cached=0",
        "kv=f16",
        "engine=auto",
        "split=layer",
        "split=tensor",
        "draft=0&accept=0.9&drafter=head&draft-size=20",
        "offload=256&ram-speed=400",
        "gpu-share=auto&micro-batch=",
    ];
    for link in neutral {
        assert_eq!(numbers(link), numbers(""), "{link}");
    }
    assert_eq!(numbers("chips=1x-h200"), numbers("chips=h200"));
}

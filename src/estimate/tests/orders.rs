//! Orders among estimates that have to hold across the catalog, whatever the fit comes to.

use crate::catalog::{
    Chip, ChipKind, Engine, Format, FormatKind, Model, Platform, RunSettings, Runtime, Setup,
};
use crate::estimate::scope::Target;
use crate::estimate::{Calibration, Class, Deployment, Effect, Evidence, Limit, Speed, Timing};
use crate::scenario::{Change, Scenario};
use crate::testing::{any_count, assert_near, estimate, seeded, timing};
use proptest::prelude::*;
use proptest::sample::select;
use std::sync::Arc;

prop_compose! {
    /// One user on one chip, whose memory is made large enough for anything.
    fn any_case()(
        model in select(Model::all()),
        chip in select(Chip::all()).prop_filter("timed", |chip| !chip.is_sram()),
        bits in select(&[4, 8, 16][..]),
        prompt in any_count(100_000),
    ) -> Scenario {
        let changes = [Change::Model(model), Change::Precision(Format::usual(bits)), Change::Prompt(prompt)];
        on(&Scenario::default().with(changes), &chip)
    }
}

fn on(case: &Scenario, chip: &Arc<Chip>) -> Scenario {
    case.with([Change::Chips(vec![Setup { memory_gib: 1e5, ..Setup::single(chip.clone()) }])])
}

fn deployment(case: &Scenario) -> Deployment<'_> {
    case.estimator(&case.compare.setups[0]).deployment
}

/// The case is drawn again where the engine refuses it.
fn speed(case: &Scenario) -> Result<Speed, TestCaseError> {
    case.estimator(&case.compare.setups[0])
        .estimate(case.compare.request)
        .speed
        .ok_or(TestCaseError::reject("refused"))
}

/// The other chips of the same design and dies that run it the same way, with their timings.
fn siblings(case: &Scenario) -> Vec<(&'static Chip, Timing)> {
    let own = deployment(case);
    let sibling = |chip: &'static Arc<Chip>| {
        let other = on(case, chip);
        let kind = |run: Deployment| {
            (
                run.chip.family.design.clone(),
                run.chip.family.dies,
                run.engine,
                run.kernel.math,
                run.chip.kind == ChipKind::Cpu,
            )
        };
        (kind(deployment(&other)) == kind(own)).then_some(())?;
        Some((&**chip, speed(&other).ok()?.timing))
    };
    Chip::all()
        .iter()
        .filter(|chip| {
            Target::of(chip, own.engine, RunSettings::TODAY).scopes() == own.target().scopes()
        })
        .filter_map(sibling)
        .collect()
}

fn vector_compute(chip: &Chip) -> f64 {
    chip.compute.0 * chip.family.vector_share
}

fn with_chip(case: &Scenario, change: impl Fn(&mut Chip)) -> Scenario {
    let mut changed = case.clone();
    change(Arc::make_mut(&mut changed.compare.setups[0].chip));
    changed
}

proptest! {
    #![proptest_config(ProptestConfig { max_global_rejects: 20_000, ..seeded(600) })]

    #[test]
    fn in_one_family_more_bandwidth_writes_faster(case in any_case()) {
        let (chip, rate) = (&case.compare.setups[0].chip, speed(&case)?.timing.decode_rate());
        for (other, timing) in siblings(&case) {
            // Less compute may cost more than the bandwidth gains, and the page then names compute.
            if other.bandwidth > chip.bandwidth && other.compute >= chip.compute && vector_compute(other) >= vector_compute(chip) {
                prop_assert!(timing.decode_rate() > rate, "{} and {}", case.link(), other.id);
            }
        }
    }

    #[test]
    fn equal_bandwidth_and_design_write_alike(case in any_case()) {
        let case = case.with([Change::Prompt(case.compare.request.prompt.min(4096))]);
        let (chip, own) = (&case.compare.setups[0].chip, speed(&case)?.timing);
        for (other, timing) in siblings(&case) {
            let is_on_bandwidth = [own, timing].iter().all(|timing| timing.writing_limit() == Limit::Bandwidth);
            let has_like_compute = (vector_compute(other) / vector_compute(chip)).ln().abs() < 0.25;
            if other.bandwidth == chip.bandwidth && is_on_bandwidth && has_like_compute {
                assert_near(timing.decode_rate(), own.decode_rate(), 0.12, &format!("{} and {}", case.link(), other.id));
            }
        }
    }

    #[test]
    fn two_names_for_one_width_agree(case in any_case()) {

        let (own, timing) = (deployment(&case), speed(&case)?.timing);
        prop_assume!(own.shape.native_experts().is_none());
        let named = case.with([Change::Precision(own.file_format()), Change::Engine(Some(own.engine))]);
        // A real file may keep its vocabulary tables wider, which is more to read.
        let more_bytes = deployment(&named).streamed_bytes() / own.streamed_bytes();
        let other = speed(&named)?.timing;
        assert_near(other.ttft().0, timing.ttft().0, 0.05 + (more_bytes - 1.0).abs(), &case.link());
        assert_near(other.per_token.0, timing.per_token.0, 0.05 + (more_bytes - 1.0).abs(), &case.link());
    }

    #[test]
    fn fewer_bits_are_not_much_slower(case in any_case(), formats in [select(gguf_formats()), select(gguf_formats())]) {
        let [a, b] = formats.map(|format| case.with([Change::Precision(format), Change::Engine(Some(Engine::LlamaCpp))]));
        let (narrow, wide) = if deployment(&a).streamed_bytes() < deployment(&b).streamed_bytes() { (a, b) } else { (b, a) };
        let (timing, other) = (speed(&narrow)?.timing, speed(&wide)?.timing);
        let mut least = other.decode_rate();
        if timing.writing_limit() == Limit::Compute {
            // Runs on the M1 and M2 Max show Q4_K_M held back by its unpacking, which the page names.
            // That format leaves 4-bit experts as they are, so it says nothing of such models.
            prop_assume!(narrow.compare.config.model.shape.native_experts().is_none());
            let measured = narrow.with([Change::Precision(Format::with_id("q4_k_m").unwrap())]);
            least = least.min(speed(&measured)?.timing.decode_rate());
        }
        prop_assert!(timing.decode_rate() > 0.88 * least, "{} against {}", narrow.link(), wide.compare.config.format.id);
    }

    #[test]
    fn no_source_makes_one_server_engine_far_faster_than_another(case in any_case()) {
        let [vllm, sglang] = [Engine::Vllm, Engine::Sglang].map(|engine| case.with([Change::Engine(Some(engine)), Change::MicroBatch(Some(8192))]));
        let [a, b] = [&vllm, &sglang].map(deployment);
        prop_assume!(a.runtime == Runtime::Server && b.runtime == Runtime::Server && a.launch.keeps_windows == b.launch.keeps_windows);
        let (a, b) = (speed(&vllm)?.timing, speed(&sglang)?.timing);
        assert_near(a.reading.0, b.reading.0, 0.25, &vllm.link());
        assert_near(a.per_token.0, b.per_token.0, 0.25, &vllm.link());
    }

    #[test]
    fn a_pair_with_no_runs_is_marked_and_has_a_wide_range(case in any_case(), engine in select(&Engine::CHOICES[..])) {
        let case = case.with([Change::Engine(Some(engine))]);
        let (own, speed) = (deployment(&case), speed(&case)?);
        let covered = Calibration::shipped().coverage(&own.chip.family.design, own.runtime);
        let is_new = covered.is_none_or(|covered| covered.runs < 5);
        prop_assert_eq!(speed.untested.contains(&Effect::NewPair), is_new);
        prop_assert_eq!(speed.decode.evidence == Evidence::Thin, is_new || covered.is_some_and(|it| it.origins < 3));
        prop_assert!(!is_new || speed.decode.band.low < 0.8);
        // Reading has no fixed bound: its fitted width puts the low end at 0.652, just over 0.65.
        for (class, band) in [(Class::Decode, speed.decode.band), (Class::Prefill, speed.prefill.band)] {
            prop_assert!(!is_new || -band.low.ln() > 2.0 * Calibration::shipped().width(class, Platform::Cuda, Evidence::Nearby));
        }
    }

    #[test]
    fn the_named_limit_is_the_one_that_gains_more(case in any_case(), users in select(&[1, 1, 16][..])) {
        let case = case.with([Change::Users(users)]);
        let now = speed(&case)?.timing;
        let wider = speed(&with_chip(&case, |chip| chip.bandwidth.0 *= 1.1))?.timing;
        let stronger = speed(&with_chip(&case, |Chip { compute, fp8, fp4, int8, .. }| {
            [compute].into_iter().chain(fp8).chain(fp4).chain(int8).for_each(|rate| rate.0 *= 1.1);
        }))?.timing;
        for (limit, time) in [(now.reading_limit(), (|timing| timing.reading.0) as fn(Timing) -> f64), (now.writing_limit(), |timing| timing.writing().0)] {
            let (named, other) = if limit == Limit::Compute { (stronger, wider) } else { (wider, stronger) };
            prop_assert!(time(named) <= time(other) * 1.015, "{limit:?}: {}", case.link());
        }
    }

    #[test]
    fn an_estimate_is_under_its_ceiling_with_room_to_spare(case in any_case()) {
        let (timing, ceilings) = (speed(&case)?.timing, deployment(&case).ceilings());
        prop_assert!(timing.prefill_rate() < 0.98 * ceilings.prefill(), "reading: {}", case.link());
        prop_assert!(timing.decode_rate() < 0.98 * ceilings.decode(), "writing: {}", case.link());
    }
}

fn gguf_formats() -> Vec<&'static Format> {
    Format::all().iter().filter(|format| format.kind == FormatKind::Gguf).collect()
}

#[test]
fn the_orders_hold_where_they_were_once_found_broken() {
    let rate = |link: &str| timing(link).decode_rate();
    assert!(
        rate("model=gpt-oss-120b&chips=h200") > rate("model=gpt-oss-120b&chips=h100-sxm") * 1.03
    );
    assert_near(
        rate("model=qwen3.6-35b-a3b&chips=rtx-pro-6000&engine=llama.cpp"),
        rate("model=qwen3.6-35b-a3b&chips=rtx-5090"),
        0.05,
        "RTX",
    );
    let wait = |link: &str| timing(link).ttft().0;
    assert_near(
        wait("precision=8&chips=ryzen-ai-max-395"),
        wait("precision=q8_0&chips=ryzen-ai-max-395"),
        0.03,
        "Ryzen",
    );
    assert!(
        rate("model=mixtral-8x7b&precision=q6_k&chips=m1-max-32c")
            > 0.95 * rate("model=mixtral-8x7b&precision=q8_0&chips=m1-max-32c")
    );
    let spark = "model=gemma-4-31b&precision=8&chips=dgx-spark&engine=";
    assert_near(wait(&format!("{spark}vllm")), wait(&format!("{spark}sglang")), 0.2, "Spark");
    let speed = estimate("model=llama-3.1-8b&chips=h100-sxm&engine=llama.cpp").speed.unwrap();
    assert!(speed.untested.contains(&Effect::NewPair));
    let mac = estimate("model=qwen3.5-9b&precision=8&chips=m2-ultra-76c");
    assert!(mac.speed.unwrap().timing.prefill_rate() < 0.95 * mac.ceilings.prefill());
}

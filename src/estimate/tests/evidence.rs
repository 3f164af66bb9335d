//! Corrections, ranges and the published error.

use crate::catalog::Chip;
use crate::estimate::{
    Basis, Calibration, Class, Constant, Effect, Evidence, Ranged, Scope, Speed,
};
use crate::report::accuracy::errors;
use crate::report::runs::Published;
use crate::testing::{assert_near, estimate};
use enum_map::Enum;

fn speed(link: &str) -> Speed {
    estimate(link).speed.unwrap()
}

fn spread(range: Ranged<f64>) -> f64 {
    range.high / range.low
}

fn published() -> Published {
    Published::read([
        include_str!("../../../assets/data/measurements.csv"),
        include_str!("../../../assets/data/sources.csv"),
        include_str!("../../../assets/data/fitted/left-out.csv"),
    ])
    .unwrap()
}

#[test]
fn every_constant_has_a_global_value_and_every_scope_survives_its_text() {
    let factors = &Calibration::shipped().factors;
    assert_eq!(
        factors.iter().filter(|factor| factor.scope == Scope::All).count(),
        Constant::LENGTH
    );
    assert!(factors.iter().all(|factor| factor.scope.to_string().parse() == Ok(factor.scope)));
}

#[test]
fn every_shipped_ratio_is_found_under_its_chip() {
    let calibration = Calibration::shipped();
    let found = Chip::all().iter().map(|chip| calibration.ratios_on(chip).len());
    assert_eq!(found.sum::<usize>(), calibration.ratios.len());
}

#[test]
fn only_matching_current_runs_correct_an_estimate() {
    let basis = |link: &str| speed(link).decode.basis;
    let spark = "model=qwen3-30b-a3b&chips=dgx-spark";
    assert_eq!(basis(&format!("{spark}&precision=q8_0")), Basis::Measured(3));
    assert_eq!(basis(&format!("{spark}&precision=8")), Basis::Measured(3));
    assert_eq!(basis(&format!("{spark}&precision=8&users=4")), Basis::Measured(5));
    for other in [
        "precision=q6_k",
        "precision=8&engine=vllm",
        "precision=8&draft=2",
        "precision=8&prompt=300k",
    ] {
        assert_eq!(basis(&format!("{spark}&{other}")), Basis::Estimated, "{other}");
    }
    // Its only runs are on a build of 2023.
    assert_eq!(basis("model=llama-2-7b&precision=q4_0&chips=m2-max-38c"), Basis::Estimated);
    assert_eq!(basis("model=qwen3.6-27b&chips=m5-ultra-80c"), Basis::Measured(3));
}

#[test]
fn ollama_and_a_layer_split_keep_the_pace_of_the_runs_that_they_lack() {
    let case = "model=gpt-oss-20b&chips=rtx-3090";
    let measured = speed(case);
    assert!(
        measured.timing.step.per_token() / measured.timing.per_token < 0.85,
        "a case that its runs move"
    );
    for other in ["engine=ollama", "chips=2x-rtx-3090", "engine=ollama&chips=2x-rtx-3090"] {
        let similar = speed(&format!("{case}&{other}"));
        assert_near(similar.timing.decode_rate(), measured.timing.decode_rate(), 0.03, other);
        assert_eq!(similar.decode.basis, Basis::Estimated);
    }
}

#[test]
fn every_measured_file_has_about_the_size_that_the_page_gives_it() {
    for entry in published().entries {
        let (run, shape) = (&entry.replay.run, &entry.replay.run.model.shape);
        let Some(file) = run.file else { continue };
        let shown = shape.size(shape.bits(run.format, run.engine.runtime()));
        assert_near(shown.0, shape.size(file.bits).0, 0.06, &run.model.id);
    }
}

#[test]
fn the_range_shows_backends_that_disagree() {
    let link =
        "model=gpt-oss-120b&precision=mxfp4&chips=ryzen-ai-max-395&prompt=67584&cached=65536";
    let range = speed(link).prefill_rate();
    assert!(range.low <= 146.0 && range.high >= 371.0, "{range:?}");
}

#[test]
fn thin_evidence_and_untested_effects_widen_the_range() {
    let (known, thin) = (speed("chips=8x-h200&users=32"), speed("chips=8x-mi300x&users=32"));
    assert_eq!((known.decode.evidence, thin.decode.evidence), (Evidence::Nearby, Evidence::Thin));
    assert!(spread(thin.decode_rate()) > spread(known.decode_rate()));
    assert!((0.4..1.5).contains(&(thin.timing.decode_rate() / known.timing.decode_rate())));
    let small_mac = speed("model=qwen3-4b&chips=m1-8c");
    assert_eq!(small_mac.decode.evidence, Evidence::Thin);
    let (plain, drafted) = (speed("chips=h100-sxm"), speed("chips=h100-sxm&draft=3"));
    assert!(plain.untested.is_empty() && drafted.untested == [Effect::Speculation]);
    assert!(spread(drafted.decode_rate()) > spread(plain.decode_rate()));
}

#[test]
fn left_out_runs_meet_the_decode_target_and_the_range_holds_its_share() {
    let published = published();
    assert!(errors(&published, Some(Class::Decode)).unwrap().median <= 0.11);
    assert!((0.75..=0.85).contains(&errors(&published, None).unwrap().coverage));
}

#[test]
fn the_readme_repeats_the_current_medians() {
    let (readme, published) = (include_str!("../../../README.md"), published());
    for class in [Class::Decode, Class::Prefill, Class::Many] {
        let median = crate::text::figure::percent(errors(&published, Some(class)).unwrap().median);
        assert!(readme.contains(&format!("**{median}**")), "{class:?} is {median}");
    }
}

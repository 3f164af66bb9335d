//! Corrections, ranges and the published error.

use crate::catalog::{Engine, Format, Model, Phase, RunRow, data};
use crate::estimate::{
    Basis, Calibration, Class, Constant, Effect, EngineConfig, Evidence, LeftOut, Ranged, Replay,
    RunRatio, Scope, Speed, quantile,
};
use crate::testing::{assert_near, estimate, number, open, table};
use crate::text::records::Record;
use crate::views::accuracy::errors;
use crate::views::accuracy::published::Published;
use enum_map::Enum;
use itertools::Itertools;
use strum::VariantArray;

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
fn every_shipped_ratio_is_found_under_its_architecture() {
    let calibration = Calibration::shipped();
    let architectures = Model::all().iter().map(|model| &model.shape.architecture).unique();
    assert_eq!(
        architectures.map(|name| calibration.ratios_of(name).len()).sum::<usize>(),
        calibration.ratios.len()
    );
}

#[test]
fn the_shipped_fit_still_gives_its_stored_predictions() {
    let stored: Vec<LeftOut> =
        data::read("left-out.csv", include_str!("../../../assets/data/fitted/left-out.csv"))
            .unwrap();
    let entries = published().entries;
    assert_eq!(entries.len(), stored.len());
    for (entry, stored) in entries.iter().zip(stored) {
        let rate = entry.replay.predict(Calibration::shipped()).rate.value;
        assert_near(
            rate,
            stored.shipped,
            0.002,
            &format!("Run tokenpace calibrate. {}", entry.description()),
        );
    }
}

#[test]
fn an_origin_has_one_fold() {
    let sources = published().sources;
    let folds = sources.iter().map(|source| (&source.origin, source.fold)).unique();
    assert!(folds.map(|(origin, _)| origin).all_unique());
}

#[test]
fn every_run_of_a_listed_chip_opens_in_try_it() {
    let entries = published().entries;
    let links = entries.iter().filter_map(|entry| Some((entry, entry.link()?))).collect_vec();
    assert!(links.len() > entries.len() * 95 / 100);
    for (entry, link) in links {
        let (scenario, run) = (open(&link), &entry.replay.run);
        assert_eq!(
            (&scenario.compare.config.model, scenario.compare.request.users),
            (&run.model, run.users)
        );
        assert_eq!(scenario.compare.open.unwrap().entry(), run.setup.entry());
    }
}

#[test]
fn one_odd_origin_moves_an_estimate_only_part_of_the_way() {
    let scenario = open("model=llama-3.1-8b&chips=rtx-4090");
    let deployment = scenario.estimators()[0].deployment;
    let row = RunRow {
        chip: "rtx-4090".into(),
        model: "llama-3.1-8b".into(),
        quant: "4".into(),
        engine: "llama.cpp".into(),
        phase: "decode".into(),
        answer: "128".into(),
        tokens_per_s: "1".into(),
        ..RunRow::default()
    };
    let run = Replay::new(row.to_run(&[], &[]).unwrap()).ratio(Calibration::shipped()).unwrap();
    let factor = |origins: &[u32]| {
        let mut calibration = Calibration::default();
        calibration.ratios =
            origins.iter().map(|&origin| RunRatio { origin, ratio: 0.25, ..run.clone() }).collect();
        deployment.corrections(Phase::Decode, &calibration, &[]).one_user.factor
    };
    assert_near(factor(&[1]), 0.5, 0.01, "one origin");
    assert_near(factor(&[1, 1, 1, 1]), 0.5, 0.01, "one origin with many runs");
    assert!((0.25..0.3).contains(&factor(&[1, 2, 3])), "three origins outvote the fit");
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
fn ollama_and_a_layer_split_keep_the_correction_of_the_runs_that_they_lack() {
    let case = "model=gemma-4-26b-a4b&chips=rtx-3090";
    let correction = |speed: &Speed| speed.timing.step.per_token() / speed.timing.per_token;
    let measured = correction(&speed(case));
    assert!(measured < 0.98, "a case that its runs move");
    for other in ["engine=ollama", "chips=2x-rtx-3090", "engine=ollama&chips=2x-rtx-3090"] {
        let similar = speed(&format!("{case}&split=layer&{other}"));
        assert_near(correction(&similar), measured, 0.01, other);
        assert_eq!(similar.decode.basis, Basis::Estimated);
    }
}

#[test]
fn a_format_that_was_measured_has_about_the_size_of_its_files() {
    let rows = table("assets/data/measurements.csv", "chip");
    let file = |row: Record| {
        let (model, format) =
            (Model::find(row.text("model"), &[])?, Format::with_id(row.text("quant"))?);
        let (engine, measured) =
            (Engine::find(row.text("engine"))?, number(row, "weights_gb")? * 1e9);
        // The run may be of the download that is listed, or of another maker's file.
        let listed = EngineConfig::plain(model.clone(), format).weights_in(engine);
        let shares = [listed, model.shape.size(model.shape.bits(format, engine.runtime()))]
            .map(|size| size.0 / measured);
        Some((
            (model.id.clone(), &format.id),
            shares.into_iter().min_by(|a, b| a.ln().abs().total_cmp(&b.ln().abs()))?,
        ))
    };
    // Makers' files of one name differ, so the middle one counts.
    for (case, shares) in rows.iter().filter_map(file).into_group_map() {
        assert_near(quantile(&shares, 0.5).unwrap(), 1.0, 0.06, &format!("{case:?}"));
    }
}

/// At 64k, one source read 146 tokens/s through Vulkan and 371 through ROCm. The range is for the one
/// backend that the page names, and holds neither, so only its widening is checked.
#[test]
fn the_range_widens_where_attention_takes_over() {
    let range = |prompt| {
        spread(
            speed(&format!("model=gpt-oss-120b&chips=ryzen-ai-max-395&prompt={prompt}"))
                .prefill_rate(),
        )
    };
    assert!(range("64k") > 1.15 * range("2k"));
}

#[test]
fn thin_evidence_and_untested_effects_widen_the_range() {
    let (known, thin) = (
        speed("model=qwen3-8b&chips=rtx-3090"),
        speed("model=qwen3-8b&chips=a100-sxm&engine=llama.cpp"),
    );
    assert!(known.decode.evidence != Evidence::Thin && thin.decode.evidence == Evidence::Thin);
    assert!(spread(thin.decode_rate()) > spread(known.decode_rate()));
    assert_eq!(speed("model=qwen3-4b&chips=m1-8c").decode.evidence, Evidence::Thin);
    let (near, far) = (
        speed("model=qwen3.5-9b&chips=h200&prompt=200k"),
        speed("model=qwen3.5-9b&chips=h200&prompt=300k"),
    );
    assert!(near.untested.is_empty() && far.untested == [Effect::FarContext]);
    assert!(spread(far.decode_rate()) > spread(near.decode_rate()));
}

#[test]
fn amds_servers_are_in_reach_of_nvidias() {
    let rate = |chip| speed(&format!("chips=8x-{chip}&users=32")).timing.decode_rate();
    assert!((0.4..1.5).contains(&(rate("mi300x") / rate("h200"))));
}

#[test]
fn each_range_holds_its_share_of_the_left_out_runs() {
    let published = published();
    for &class in Class::VARIANTS {
        let errors = errors(&published, Some(class)).unwrap();
        assert!((0.72..=0.9).contains(&errors.coverage), "{class:?}");
    }
    assert!((0.75..=0.85).contains(&errors(&published, None).unwrap().coverage));
    assert!(errors(&published, Some(Class::Decode)).unwrap().median <= 0.11);
}

#[test]
fn the_readme_repeats_the_current_medians_and_coverage() {
    let (readme, published) = (include_str!("../../../README.md"), published());
    for (class, name) in [
        (Class::Decode, "decode"),
        (Class::Prefill, "Prefill"),
        (Class::Many, "chips"),
        (Class::Speculation, "Speculation"),
    ] {
        let errors = errors(&published, Some(class)).unwrap();
        let [median, held] = [errors.median, errors.coverage].map(crate::text::figure::percent);
        let row = format!("{name} | {median} | {held} |");
        assert!(readme.contains(&row), "{row}");
    }
}

//! Damaged input is read or refused, and what is read gives finite figures.

use super::{CONFIG, GGUF, import, with};
use crate::catalog::RunRow;
use crate::estimate::{Calibration, Replay};
use crate::import::bench;
use crate::import::hub::Wanted;
use crate::scenario::Scenario;
use crate::testing::{BENCHMARKS, benchmark, open, seeded, table};
use crate::text::records::Records;
use crate::views::own;
use crate::views::own::checkup::{Checkup, Draft};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::string::bytes_regex;
use proptest::test_runner::TestRunner;
use std::cell::Cell;

const CASES: u32 = 1000;
/// What an edit inserts: nothing, any one byte, an awkward value or a piece of syntax.
const INSERTED: &str = r#"|(?s-u:.)|0|-1|1e308|99999999999|null|/\*|["{\],|\né%:\u{feff}]"#;

/// Calls `is_read` on copies of `original` with a few edits each. Some must be read and some
/// refused, or the edits are not testing the reader.
fn mutate(original: &[u8], is_read: impl Fn(&[u8]) -> bool) {
    let edits = vec((any::<Index>(), 0..6usize, bytes_regex(INSERTED).unwrap()), 1..4);
    let accepted = Cell::new(0);
    let outcome = TestRunner::new(seeded(CASES)).run(&edits, |edits| {
        let mut bytes = original.to_vec();
        for (place, removed, inserted) in edits {
            let start = place.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + removed), inserted);
        }
        accepted.set(accepted.get() + u32::from(is_read(&bytes)));
        Ok(())
    });
    outcome.unwrap();
    assert!((5..CASES - 5).contains(&accepted.get()), "{} were read", accepted.get());
}

fn assert_finite(scenario: &Scenario) {
    for estimator in scenario.estimators() {
        let estimate = estimator.estimate(scenario.compare.request);
        let total = estimate.speed.map_or(1.0, |speed| speed.total().high.0);
        let sum = total + estimate.memory.needed().0 + estimate.ceilings.decode();
        assert!(sum.is_finite(), "{}", scenario.link());
    }
}

fn read_model(bytes: &[u8]) -> bool {
    let mut scenario = Scenario::default();
    let read =
        import(bytes).map(|imported| scenario.use_model(&imported.model.clone().into())).is_ok();
    assert_finite(&scenario);
    read
}

#[test]
fn a_damaged_config_is_refused_or_gives_finite_estimates() {
    mutate(CONFIG.as_bytes(), read_model);
}

#[test]
fn damaged_quantization_settings_are_refused_or_give_finite_estimates() {
    let settings = r#""quantization_config": {"quant_method": "gptq", "bits": 4, "group_size": 128,
        "dynamic": {"-:.*(attn|shared_expert).*": {}, "+:.*layers\\.[0-3]\\..*": {"bits": 8}},
        "modules_to_not_convert": ["lm_head", "model.layers.1.mlp.experts.0.w2", "*.self_attn*"]}"#;
    mutate(with(settings).as_bytes(), read_model);
}

#[test]
fn a_damaged_gguf_header_is_refused_or_gives_finite_estimates() {
    mutate(&GGUF[..4096], read_model);
}

#[test]
fn damaged_benchmark_output_is_refused_or_gives_usable_runs() {
    let json = r#"[{"model_type": "llama 7B Q4_0", "model_n_params": 6738415616, "n_gen": 128, "avg_ts": 38.2}]"#;
    let csv = "model_type,model_n_params,n_prompt,avg_ts\n\"llama 7B F16\",6738415616,512,190.5\n";
    let model = open("model=qwen3-8b").compare.config.model;
    let others = [json, csv].map(|text| (text.to_owned(), "machine=rtx-3090"));
    for (original, link) in
        BENCHMARKS.map(|(name, link)| (benchmark(name), link)).iter().chain(&others)
    {
        let scenario = open(link);
        mutate(original.as_bytes(), |bytes| {
            let Ok(bench) = bench::read(&String::from_utf8_lossy(bytes)) else { return false };
            let mut draft = Draft::new(bench, &scenario.own, &scenario);
            draft.answers.model.get_or_insert_with(|| model.clone());
            let Ok(found) = draft.runs() else { return false };
            let checkups: Vec<_> = found.runs.iter().map(|own| Checkup::of(own).unwrap()).collect();
            assert!(
                checkups.iter().all(|it| it.measured.is_normal() && it.estimate.high.is_normal())
            );
            !own::is_it_slow(&checkups).is_empty()
        });
    }
}

#[test]
fn a_damaged_measurement_is_refused_or_gives_a_finite_prediction() {
    let measurements = include_str!("../../../assets/data/measurements.csv");
    let text: String = measurements.split_inclusive('\n').take(2).collect();
    mutate(text.as_bytes(), |bytes| {
        let Ok(table) = Records::read(&String::from_utf8_lossy(bytes), "chip") else {
            return false;
        };
        let runs =
            table.iter().filter_map(|row| row.deserialize::<RunRow>().ok()?.to_run(&[], &[]).ok());
        let rates: Vec<f64> =
            runs.map(|run| Replay::new(run).predict(Calibration::shipped()).rate.value).collect();
        assert!(rates.iter().all(|rate| rate.is_finite()));
        !rates.is_empty()
    });
}

#[test]
fn a_damaged_link_gives_finite_estimates() {
    let links = table("tests/data/links.csv", "link");
    for link in links.iter().map(|row| row.text("link")).filter(|link| link.len() > 100) {
        mutate(link.as_bytes(), |bytes| {
            let opened = Scenario::open(&String::from_utf8_lossy(bytes)).unwrap();
            assert_finite(&opened.scenario);
            opened.notices.is_empty()
        });
    }
}

#[test]
fn a_damaged_address_is_refused_or_stays_on_the_hub() {
    mutate(b"https://huggingface.co/Qwen/Qwen3-8B/blob/v1/Q4/a%20b.gguf", |bytes| {
        let Ok(wanted) = Wanted::read(&String::from_utf8_lossy(bytes)) else { return false };
        let url = wanted.address.download_url();
        assert!(url.starts_with("https://huggingface.co/") && !url.contains("/../"), "{url}");
        assert!(url.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:%".contains(c)), "{url}");
        assert_eq!(wanted.address.to_string().parse().ok(), Some(wanted.address));
        true
    });
}

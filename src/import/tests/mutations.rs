//! Damaged input is read or refused, and what is read gives finite figures.

use super::{BENCH, CONFIG, GGUF, import, with};
use crate::catalog::Run;
use crate::estimate::{Calibration, Replay};
use crate::import::bench;
use crate::import::hub::Repository;
use crate::scenario::Scenario;
use crate::text::records::Records;
use fastrand::Rng;

const PIECES: [&str; 16] = [
    "0",
    "-1",
    "1e308",
    "99999999999",
    "null",
    "\"",
    "{",
    "]",
    ",",
    "|",
    "\n",
    "é",
    "/*",
    "%",
    ":",
    "\u{feff}",
];

/// Runs `read` on 3,000 mutations, and checks that some were read and some refused.
fn mutate(seed: u64, original: &[u8], reach: usize, read: impl Fn(&[u8]) -> bool) {
    let mut rng = Rng::with_seed(seed);
    let mut mutation = |_| {
        let mut bytes = original.to_vec();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..bytes.len().min(reach));
            let end = (at + rng.usize(..6)).min(bytes.len() - 1).max(at);
            match rng.u8(..3) {
                0 => bytes[at] = rng.u8(..),
                1 => drop(bytes.drain(at..end)),
                _ => drop(bytes.splice(at..end, rng.choice(PIECES).unwrap().bytes())),
            }
        }
        read(&bytes)
    };
    let accepted = (0..3000).map(&mut mutation).filter(|&it| it).count();
    assert!((10..2990).contains(&accepted), "{accepted}");
}

fn assert_finite(scenario: &Scenario) {
    for estimate in scenario.estimators().iter().map(|it| it.estimate(scenario.request)) {
        let total = estimate.speed.map_or(1.0, |speed| speed.total().high.0);
        assert!(
            (total + estimate.memory.needed().0 + estimate.ceilings.decode()).is_finite(),
            "{}",
            scenario.link()
        );
    }
}

fn read_model(bytes: &[u8]) -> bool {
    let mut scenario = Scenario::default();
    let read = import(bytes).map(|imported| scenario.adopt(&imported)).is_ok();
    assert_finite(&scenario);
    read
}

#[test]
fn configs() {
    mutate(1, CONFIG.as_bytes(), usize::MAX, read_model);
}

#[test]
fn quantized_configs() {
    let settings = r#""quantization_config": {"quant_method": "gptq", "bits": 4, "group_size": 128,
        "dynamic": {"-:.*(attn|shared_expert).*": {}, "+:.*layers\\.[0-3]\\..*": {"bits": 8}},
        "modules_to_not_convert": ["lm_head", "model.layers.1.mlp.experts.0.w2", "*.self_attn*"]}"#;
    mutate(6, with(settings).as_bytes(), usize::MAX, read_model);
}

#[test]
fn gguf_headers() {
    mutate(2, &GGUF[..4096], 3200, read_model);
}

#[test]
fn bench_outputs() {
    let json = r#"[{"model_type": "llama 7B Q4_0", "model_n_params": 6738415616, "n_gen": 128, "avg_ts": 38.2}]"#;
    for original in [
        BENCH,
        json,
        "model_type,model_n_params,n_prompt,avg_ts\n\"llama 7B F16\",6738415616,512,190.5\n",
    ] {
        mutate(3, original.as_bytes(), usize::MAX, |bytes| {
            let read = bench::read(&String::from_utf8_lossy(bytes));
            read.is_ok_and(|bench| {
                bench.format().layer_bits > 0.0
                    && (bench.chip().is_some() | bench.model(&[]).is_some())
            })
        });
    }
}

#[test]
fn measurement_rows() {
    let text: String = include_str!("../../../assets/data/measurements.csv")
        .split_inclusive('\n')
        .take(2)
        .collect();
    mutate(4, text.as_bytes(), usize::MAX, |bytes| {
        let Ok(table) = Records::read(&String::from_utf8_lossy(bytes), "chip") else {
            return false;
        };
        let runs = table.iter().filter_map(|row| Run::read(row, &[], &[]).ok());
        let rates: Vec<f64> =
            runs.map(|run| Replay::new(run).predict(Calibration::shipped()).rate.value).collect();
        assert!(rates.iter().all(|rate| rate.is_finite()));
        !rates.is_empty()
    });
}

#[test]
fn links_and_addresses() {
    let links = Records::shipped(include_str!("../../../tests/data/links.csv"));
    for link in links.iter().map(|row| row.text("link")).filter(|link| link.len() > 100) {
        mutate(5, link.as_bytes(), usize::MAX, |bytes| {
            let opened = Scenario::open(&String::from_utf8_lossy(bytes));
            assert_finite(&opened.scenario);
            opened.notices.is_empty()
        });
    }
    let address = b"https://huggingface.co/Qwen/Qwen3-8B/tree/main";
    mutate(6, address, usize::MAX, |bytes| {
        Repository::read(&String::from_utf8_lossy(bytes)).is_ok()
    });
}

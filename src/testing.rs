//! What the native tests share.

use crate::catalog::{Chip, Engine, Format, KvFormat, Model, Setup};
use crate::estimate::{Estimate, Timing};
use crate::scenario::Scenario;
use fastrand::Rng;
use std::path::PathBuf;

/// A link that must open without a notice.
pub fn open(link: &str) -> Scenario {
    let opened = Scenario::open(link);
    assert_eq!(opened.notices, [""; 0], "{link}");
    opened.scenario
}

pub fn estimates(link: &str) -> Vec<Estimate> {
    let scenario = open(link);
    scenario.estimators().iter().map(|it| it.estimate(scenario.request)).collect()
}

/// Of the link's first chip.
pub fn estimate(link: &str) -> Estimate {
    estimates(link).remove(0)
}

pub fn timing(link: &str) -> Timing {
    estimate(link).speed.unwrap_or_else(|| panic!("no speed for {link}")).timing
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, share: f64, what: &str) {
    let near = (found - expected).abs() <= share * expected.abs();
    assert!(near, "{what}: {found} is not within {share} of {expected}");
}

/// Spread evenly over the orders of magnitude.
pub fn any_count(rng: &mut Rng, most: u32) -> u32 {
    (f64::from(most).powf(rng.f64() * 1.05) as u32).clamp(1, most)
}

/// One chip and no modifiers.
pub fn any_plain_scenario(rng: &mut Rng) -> Scenario {
    let mut scenario = Scenario::default();
    scenario.workload.model = rng.choice(Model::all()).unwrap().clone();
    scenario.workload.format = rng.choice(Format::all()).unwrap();
    scenario.request.prompt = any_count(rng, 10_485_760);
    scenario.request.answer = any_count(rng, 1_048_576);
    scenario.setups = vec![Setup::single(rng.choice(Chip::all()).unwrap().clone())];
    scenario
}

/// Anything that a link can say.
pub fn any_scenario(rng: &mut Rng) -> Scenario {
    let mut scenario = any_plain_scenario(rng);
    for _ in 0..rng.usize(..6) {
        let chip = rng.choice(Chip::all()).unwrap().clone();
        let memory_gib = *rng.choice(&chip.memory_options).unwrap();
        scenario.compare(Setup { chip, memory_gib, count: any_count(rng, 4096) }).unwrap();
    }
    let entry = rng.choice(&scenario.setups).unwrap().clone();
    let share = |rng: &mut Rng| (f64::from(rng.u32(..=20)) / 20.0).to_string();
    let settings = [
        ("chip", entry.entry()),
        ("users", any_count(rng, 4096).to_string()),
        ("cached", any_count(rng, 10_485_760).to_string()),
        ("kv", rng.choice(KvFormat::ALL).unwrap().id().into()),
        ("engine", rng.choice(Engine::CHOICES).unwrap().id().into()),
        ("split", rng.choice(["layer", "tensor"]).unwrap().into()),
        ("draft", any_count(rng, 32).to_string()),
        ("accept", share(rng)),
        ("drafter", "head".into()),
        ("draft-size", any_count(rng, 50).to_string()),
        ("offload", any_count(rng, 16_384).to_string()),
        ("ram-speed", any_count(rng, 2000).max(5).to_string()),
        ("plan", rng.choice(["crossover", "needs"]).unwrap().into()),
        ("start", any_count(rng, 5_242_880).to_string()),
        ("turns", any_count(rng, 500).to_string()),
        ("added", any_count(rng, 1_048_576).to_string()),
        ("written", any_count(rng, 1_048_576).to_string()),
        ("miss", share(rng)),
        ("wait", any_count(rng, 86_400).to_string()),
        ("speed", any_count(rng, 10_000).to_string()),
        ("budget", any_count(rng, 1_000_000).to_string()),
        ("order", "smallest".into()),
        ("api", share(rng)),
        ("prices", format!("{}:{}:1234.5", entry.chip.id, entry.memory_gib)),
    ];
    for (key, value) in settings {
        if rng.u8(..3) == 0 {
            scenario.set(key, &value).unwrap();
        }
    }
    scenario
}

/// Other people's files, which are not in the repository.
pub fn sample(path: &str) -> String {
    let folder = PathBuf::from(std::env::var("TOKENPACE_SAMPLES").unwrap());
    std::fs::read_to_string(folder.join(path)).unwrap()
}

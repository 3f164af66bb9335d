//! The nearest changes with which a set-up would start and hold the model.

use super::MAX_SUGGESTED;
use crate::catalog::{Engine, Format, KvFormat, MAX_CHIPS, RamKind, Runtime, Setup};
use crate::estimate::{Deployment, EngineConfig, Request, largest};
use crate::scenario::{Change, Scenario};
use itertools::Itertools;

/// Narrower formats in the order offered. Below Q2_K, answers suffer too much to suggest.
const NARROWER: [&str; 5] = ["8", "4", "q3_k_m", "mlx-3bit", "q2_k"];
/// A pass this short needs little memory, and still reads at a fair speed.
const SHORT_PASS: u32 = 512;

/// Changes that are made together. Most remedies are one change.
pub type Remedy = Vec<Change>;

/// Whether some way of running it that the config leaves open starts and fits. If one does,
/// `auto` takes such a way.
fn runs(config: &EngineConfig, setup: &Setup, request: Request) -> bool {
    Deployment::options(config, setup).iter().any(|option| option.runs(request))
}

/// The likeliest come first. Where the engine refuses and the model would not fit either, each
/// remedy mends both.
pub fn remedies(scenario: &Scenario, setup: &Setup) -> Vec<Remedy> {
    let case = scenario.with([Change::Chips(vec![setup.clone()])]);
    let deployment = case.estimator(setup).deployment;
    if deployment.is_allowed() {
        return for_memory(&case).into_iter().map(|change| vec![change]).collect();
    }
    let allowed = for_rules(&case, &deployment);
    let enough = allowed.iter().filter(|remedy| works(&case, remedy)).cloned().collect_vec();
    match allowed.first() {
        Some(first) if enough.is_empty() => {
            let more = for_memory(&case.with(first.clone())).into_iter();
            more.map(|change| first.iter().cloned().chain([change]).collect()).collect()
        }
        _ => enough,
    }
}

/// `case` has one set-up.
fn works(case: &Scenario, changes: &[Change]) -> bool {
    let changed = case.with(changes.iter().cloned());
    runs(&changed.config, &changed.setups[0], changed.request)
}

/// The changes after which no rule refuses it, whether it then fits or not.
fn for_rules(case: &Scenario, deployment: &Deployment) -> Vec<Remedy> {
    let (config, setup) = (deployment.config, deployment.setup);
    let is_allowed = |changes: &[Change]| {
        let changed = case.with(changes.iter().cloned());
        Deployment::options(&changed.config, &changed.setups[0])[0].is_allowed()
    };
    let helps = |change: &Change| is_allowed(std::slice::from_ref(change));
    let split = deployment.split().map(|split| Change::Split(Some(split.other())));
    let runs_here = |engine: &Engine| engine.runs_on_all_of(setup);
    let engines =
        [Engine::usual(deployment.chip)].into_iter().chain(Engine::CHOICES).filter(runs_here);
    let bits = config.format.layer_bits.0;
    let usual = Change::Precision(Format::usual(bits as u8));
    let by_distance =
        (1..=MAX_SUGGESTED).sorted_by_key(|&count| (count.abs_diff(setup.count), count));
    let counts = by_distance.filter(|_| deployment.split().is_some() && !setup.is_mixed());
    let recounted = counts.map(|count| replaced(setup, Setup { count, ..setup.clone() }));
    let single = [
        split.filter(helps),
        [KvFormat::Fp8, KvFormat::Q8, KvFormat::F16].into_iter().map(Change::Kv).find(helps),
        Some(usual.clone()).filter(helps),
        engines.map(|engine| Change::Engine(Some(engine))).find(helps),
        recounted.into_iter().find(|change| works(case, std::slice::from_ref(change))),
        Some(Change::Draft(0)).filter(helps),
    ];
    let mut remedies = single.into_iter().flatten().map(|change| vec![change]).collect_vec();
    let mut plain = vec![
        Change::Engine(None),
        Change::Split(None),
        Change::Kv(KvFormat::F16),
        usual,
        Change::Draft(0),
    ];
    plain.retain(|change| !case.agrees_with(change));
    if remedies.is_empty() && is_allowed(&plain) {
        remedies.push(plain);
    }
    remedies
}

/// The changes with which an allowed set-up fits.
fn for_memory(case: &Scenario) -> Vec<Change> {
    let (config, setup, request) = (&case.config, &case.setups[0], case.request);
    let works = |change: &Change| works(case, std::slice::from_ref(change));
    let options = Deployment::options(config, setup);
    let runs = |request| options.iter().any(|option| option.runs(request));
    let Deployment { runtime, shape, .. } = options[0];

    let sizes = setup
        .chip
        .memory_options
        .iter()
        .filter(|&&size| size > setup.memory_gib && !setup.is_mixed());
    let mut larger =
        sizes.map(|&memory_gib| replaced(setup, Setup { memory_gib, ..setup.clone() }));
    let users = largest(request.users, |users| runs(Request { users, ..request }));
    let prompt = 1024
        * largest(request.prompt / 1024, |thousands| {
            let shorter = Request { prompt: thousands * 1024, ..request };
            !shape.is_exceeded_by(shorter.context()) && runs(shorter)
        });
    let narrower = NARROWER.into_iter().filter_map(Format::find);
    let narrower = narrower.filter(|format| format.layer_bits < config.format.layer_bits);
    let kv = if runtime == Runtime::Server { KvFormat::Fp8 } else { KvFormat::Q8 };
    let more_ram =
        RamKind::SIZES.into_iter().filter(|&size| size > config.offload.ram_gib && size >= 16.0);
    let other_split =
        config.split.filter(|_| setup.chips() > 1).map(|split| Change::Split(Some(split.other())));
    let offload = more_ram.filter(|_| setup.chip.is_card()).map(Change::Offload).find(works);
    let is_at_home = setup.suits_a_desk();
    let other_engines =
        [Engine::LlamaCpp, Engine::Vllm].into_iter().filter(|engine| engine.runtime() != runtime);
    // What costs nothing comes first, then a smaller job, and then hardware.
    let remedies = [
        (runtime == Runtime::Server).then_some(Change::GpuShare(Some(0.95))).filter(works),
        Some(Change::MicroBatch(Some(SHORT_PASS))).filter(works),
        other_split.filter(works),
        other_engines.map(|engine| Change::Engine(Some(engine))).find(works),
        (users > 0).then_some(Change::Users(users)),
        (prompt > 0).then_some(Change::Prompt(prompt)),
        Some(Change::Kv(kv)).filter(works),
        larger.find(works),
        offload.clone().filter(|_| is_at_home),
        chips_needed(config, setup, request)
            .filter(|new| new != setup)
            .map(|new| replaced(setup, new)),
        narrower.map(Change::Precision).find(works),
        offload.filter(|_| !is_at_home),
    ];
    remedies.into_iter().flatten().collect()
}

fn replaced(old: &Setup, new: Setup) -> Change {
    Change::Replace { old: old.clone(), new }
}

/// The fewest linked chips that start and hold the model: up to eight, or thousands of SRAM chips.
/// Of unlike cards, there are more or fewer of the first.
pub fn chips_needed(config: &EngineConfig, setup: &Setup, request: Request) -> Option<Setup> {
    let linked = |count| Setup { count, ..setup.clone() };
    let runs = |count| runs(config, &linked(count), request);
    let count = if setup.chip.is_sram() {
        Some(largest(MAX_CHIPS, |count| !runs(count)) + 1).filter(|&count| count <= MAX_CHIPS)
    } else {
        let most = if setup.chip.is_linkable() { MAX_SUGGESTED } else { 1 };
        (1..=most.saturating_sub(setup.chips() - setup.count)).find(|&count| runs(count))
    };
    count.map(linked)
}

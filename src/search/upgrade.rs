//! Hardware that would do better with a model than the owner's machine as it is.

use super::{Assessment, Candidate, Variation, lowest};
use crate::catalog::{Chip, ChipKind, Setup};
use crate::estimate::{EngineConfig, Fit};

/// An upgrade takes at most this share of the owner's time.
const WORTH_IT: f64 = 0.8;
/// Reading is what an integrated GPU is better at, and a smaller lead than this is hardly felt.
const ABOUT_AS_SOON: f64 = 1.5;
const MAX_UPGRADES: usize = 6;

/// The same machine grown, and then well-known ones, where each is clearly quicker with `config`.
pub fn upgrades(now: &Assessment, config: &EngineConfig) -> Vec<Setup> {
    let (machine, setup) = (now.candidate.machine(), now.setup());
    let is_better = |setup: &Setup| {
        let after = now.job.assess(&Candidate { setup: setup.clone(), config: config.clone() });
        after.rough_time() < now.rough_time() * WORTH_IT
    };
    let another = setup.clone().joined(&setup.alone()).filter(|_| setup.chip.is_linkable());
    let grown = machine.larger_sizes().chain(another).find(is_better);
    let is_a_server = |chip: &Chip| chip.kind == ChipKind::Datacenter;
    let alike = Chip::all()
        .iter()
        .filter(|chip| chip.is_well_known && is_a_server(chip) == is_a_server(&setup.chip));
    let others = alike
        .cloned()
        .map(Setup::single)
        .filter(|other| Some(other) != grown.as_ref() && is_better(other));
    grown.clone().into_iter().chain(others).take(MAX_UPGRADES).collect()
}

/// The same file on the machine's largest card alone, if it fits there and does clearly better.
pub fn quicker_on_one_card(now: &Assessment) -> Option<Assessment> {
    let card = Variation::Setup(now.setup().largest_group().alone());
    let alone = now.job.assess(&now.candidate.varied(now.request, &[card]).0);
    (alone.fit() == Fit::Yes && alone.rough_time() < now.rough_time() * WORTH_IT).then_some(alone)
}

/// The same file on the CPU beside an integrated GPU, if that is about as quick. The first is the
/// listed CPU that is nearest to that one.
pub fn quick_on_the_cpu(now: &Assessment) -> Option<(Setup, Assessment)> {
    let (ram, gib) = (now.deployment().ram_bandwidth(), now.setup().memory_gib);
    let cpus = Chip::all().iter().filter(|it| it.is_any_cpu() && now.setup().chip.is_integrated());
    let cpu = lowest(cpus, |cpu| (cpu.bandwidth / ram).ln().abs())?;
    let size = lowest(&cpu.memory_options, |&&size| (size > gib, (size - gib).abs()))?;
    let listed = Setup { memory_gib: *size, ..Setup::single(cpu.clone()) };
    let chip = Chip { bandwidth: ram, ..Chip::clone(cpu) };
    let same_ram = Variation::Setup(Setup { memory_gib: gib, ..Setup::single(chip.into()) });
    let alone = now.job.assess(&now.candidate.varied(now.request, &[same_ram]).0);
    let starts_as_soon = alone.cold_wait?.value < now.cold_wait?.value * ABOUT_AS_SOON;
    (starts_as_soon && alone.rough_time() * WORTH_IT < now.rough_time()).then_some((listed, alone))
}

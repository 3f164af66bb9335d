//! The part of an owner's machine that would do as well alone.

use super::{Assessment, Variation, lowest};
use crate::catalog::{Chip, Setup};
use crate::estimate::Fit;

/// A time is clearly shorter at this share of another.
const WORTH_IT: f64 = 0.8;
/// Reading is what an integrated GPU is better at, and a smaller lead than this is hardly felt.
const ABOUT_AS_SOON: f64 = 1.5;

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
    let is_in_a_usual_pc = now.setup().chip.is_integrated() && now.setup().chip.uses_system_ram();
    let cpus = Chip::all().iter().filter(|it| it.is_any_cpu() && is_in_a_usual_pc);
    let cpu = lowest(cpus, |cpu| (cpu.bandwidth / ram).ln().abs())?;
    let size = lowest(&cpu.memory_options, |&&size| (size > gib, (size - gib).abs()))?;
    let listed = Setup { memory_gib: *size, ..Setup::single(cpu.clone()) };
    let chip = Chip { bandwidth: ram, ..Chip::clone(cpu) };
    let same_ram = Variation::Setup(Setup { memory_gib: gib, ..Setup::single(chip.into()) });
    let alone = now.job.assess(&now.candidate.varied(now.request, &[same_ram]).0);
    let starts_as_soon = alone.cold_wait?.value < now.cold_wait?.value * ABOUT_AS_SOON;
    (starts_as_soon && alone.rough_time() * WORTH_IT < now.rough_time()).then_some((listed, alone))
}

//! What in a run's own settings holds it back, and what the machine would do without that.

use super::rows::needed_in_ram;
use super::{Checkup, Doubt, Finding};
use crate::catalog::{Engine, InRam, KvFormat, Phase, Platform, Run, Runtime, Split};
use crate::estimate::{Calibration, Replay, largest};

/// A fix is worth naming if it gives this many times the speed.
const WORTHWHILE: f64 = 1.1;
/// Assumed: weights of this share of the VRAM can be pushed out by a context or another program.
const CROWDED: f64 = 0.4;
/// The micro-batch that is advised where weights are copied to the card for each pass.
const OFFLOAD_MICRO_BATCH: u32 = 2048;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fix {
    /// Keep only this in system RAM, or nothing.
    Offload(Option<InRam>),
    FlashAttention,
    MicroBatch(u32),
    /// CUDA in the place of Vulkan.
    Cuda,
    PlainCache,
    Split(Split),
    OneCard,
    /// The output shows no offload, but this many layers in system RAM would explain the speed.
    HiddenOffload(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cause {
    pub fix: Fix,
    /// The run's speed once it is fixed.
    pub tokens_per_s: f64,
}

impl Checkup {
    /// With the largest gain first. A gain is the calculation's, put on the measured speed.
    pub fn causes(&self) -> Vec<Cause> {
        if matches!(self.doubt, Some(Doubt::DoesNotFit | Doubt::AboveCeiling)) {
            return Vec::new();
        }
        let cause = |(fix, fixed): (Fix, Run)| {
            let gain = predicted(&fixed) / self.estimate.value;
            // What made it slower or faster than expected may have been in the part that is fixed.
            let from =
                if matches!(fix, Fix::Offload(_)) { self.estimate.value } else { self.measured };
            let tokens_per_s = (from * gain).min(self.ceiling);
            let is_worthwhile = gain >= WORTHWHILE && tokens_per_s >= self.measured * WORTHWHILE;
            is_worthwhile.then_some(Cause { fix, tokens_per_s })
        };
        let mut causes: Vec<Cause> = fixes(&self.run).into_iter().filter_map(cause).collect();
        causes.extend(self.hidden_offload());
        causes.sort_by(|a, b| b.tokens_per_s.total_cmp(&a.tokens_per_s));
        causes
    }

    /// Engines offload without a word where memory is short, and so do Windows' drivers.
    fn hidden_offload(&self) -> Option<Cause> {
        let run = &self.run;
        let weights = Replay::new(run.clone()).config.weights();
        // Ollama also falls back on the CPU where it finds no driver.
        let may_be_short = run.engine == Engine::Ollama || weights > run.setup.capacity() * CROWDED;
        let may_offload =
            may_be_short && run.setup.chip.is_card() && run.engine.runtime() == Runtime::Ggml;
        if !may_offload || run.in_ram.is_some() || run.phase != Phase::Decode {
            return None;
        }
        let experts_only = run.model.shape.has_experts();
        let is_still_faster = |layers| {
            let in_ram = Some(InRam { layers, experts_only });
            predicted(&Run { in_ram, ..run.clone() }) >= self.measured
        };
        let layers = largest(run.model.shape.blocks as u32, is_still_faster);
        (self.standing() == Finding::Below && layers > 0)
            .then_some(Cause { fix: Fix::HiddenOffload(layers), tokens_per_s: self.estimate.value })
    }
}

/// A run's speed on a typical machine.
pub fn predicted(run: &Run) -> f64 {
    Replay::new(run.clone()).predict(Calibration::shipped()).rate.value
}

/// Each change that could be made, with the run as it would then be.
fn fixes(run: &Run) -> Vec<(Fix, Run)> {
    let mut fixes = Vec::new();
    let mut consider = |applies: bool, fix: Fix, change: &dyn Fn(&mut Run)| {
        let mut fixed = run.clone();
        change(&mut fixed);
        if applies && starts(&fixed) {
            fixes.push((fix, fixed));
        }
    };
    let (is_llama_cpp, is_linked) = (run.engine == Engine::LlamaCpp, run.setup.chips() > 1);
    let needed = needed_in_ram(run);
    consider(run.in_ram.is_some(), Fix::Offload(needed), &|run| run.in_ram = needed);
    consider(!run.settings.flash_attention, Fix::FlashAttention, &|run| {
        run.settings.flash_attention = true;
    });
    let usual = run.engine.facts().micro_batch;
    let advised = if run.in_ram.and(needed).is_some() { OFFLOAD_MICRO_BATCH } else { usual };
    let is_small = run.phase == Phase::Prefill && run.micro_batch.unwrap_or(usual) < advised;
    consider(is_small && is_llama_cpp, Fix::MicroBatch(advised), &|run| {
        run.micro_batch = Some(advised);
    });
    let has_cuda = run.setup.groups().all(|group| group.chip.family.platform == Platform::Cuda);
    consider(has_cuda && run.settings.vulkan == Some(true), Fix::Cuda, &|run| {
        run.settings.vulkan = None;
    });
    consider(run.kv != KvFormat::F16, Fix::PlainCache, &|run| run.kv = KvFormat::F16);
    let other = run.split.other();
    consider(is_linked && run.in_ram.is_none(), Fix::Split(other), &|run| run.split = other);
    consider(is_linked && run.in_ram.is_none(), Fix::OneCard, &|run| run.setup = run.setup.alone());
    fixes
}

/// Whether the engine allows it, and it has room where it keeps nothing in system RAM.
fn starts(run: &Run) -> bool {
    let replay = Replay::new(run.clone());
    let deployment = replay.deployment(Calibration::shipped());
    deployment.is_allowed() && (run.in_ram.is_some() || deployment.holds(replay.request))
}

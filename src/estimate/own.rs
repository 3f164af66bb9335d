//! A user's own runs, which set the level on the machine that they were made on.

use super::{Basis, Calibration, Correction, Deployment, Replay, RunRatio, quantile};
use crate::catalog::{Phase, Setup};

/// One of the user's runs against the physics.
#[derive(Clone, Debug, PartialEq)]
pub struct OwnRatio {
    run: RunRatio,
    machine: Setup,
    /// The bandwidth of the system RAM, in GB/s, if the run kept layers there.
    ram_gb_per_s: Option<f64>,
}

/// The kinds of run that say little about each other.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    pub phase: Phase,
    pub many_users: bool,
    pub is_offloaded: bool,
}

impl Replay {
    /// `None` for a run that can correct no estimate, such as one with drafts.
    pub fn own_ratio(&self) -> Option<OwnRatio> {
        let run = &self.run;
        if run.settings.old_build || run.exclusion.is_some() || run.drafts.is_some() {
            return None;
        }
        let ram_gb_per_s = match run.in_ram {
            Some(in_ram) => Some(in_ram.gb_per_s?),
            None => None,
        };
        let ratio = self.against_physics(Calibration::shipped())?;
        Some(OwnRatio { run: ratio, machine: run.setup.clone(), ram_gb_per_s })
    }
}

impl Deployment<'_> {
    /// The median of the user's runs of this case, or else of any model on this machine. How much
    /// RAM holds a model back depends on the model, so an offloaded run speaks only for its own.
    pub(super) fn own_level(&self, own: &[OwnRatio], kind: Kind) -> Option<Correction> {
        let ram = kind.is_offloaded.then_some(self.config.offload.ram_gb_per_s);
        let is_alike = |own: &&OwnRatio| {
            let run = &own.run;
            (run.phase, run.many_users, own.ram_gb_per_s) == (kind.phase, kind.many_users, ram)
                && (run.engine, run.split) == (self.engine, self.split())
                && self.setup.has_chips_of(&own.machine)
        };
        let level = |needs_same_model: bool, basis: fn(u32) -> Basis| {
            let runs = own.iter().filter(is_alike).map(|own| &own.run);
            let runs = runs.filter(|run| !needs_same_model || run.has_model_of(self));
            let ratios: Vec<f64> = runs.map(|run| run.ratio).collect();
            let factor = quantile(&ratios, 0.5)?;
            Some(Correction { factor, support: 0.0, basis: basis(ratios.len() as u32) })
        };
        level(true, Basis::Yours).or_else(|| level(kind.is_offloaded, Basis::YourChip))
    }
}

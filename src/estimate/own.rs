//! A user's own runs, which set the level on the machine that they were made on.

use super::{Basis, Calibration, Correction, Deployment, Replay, RunRatio, quantile};
use crate::catalog::{Phase, Setup};
use crate::units::Bandwidth;

/// One of the user's runs against the physics.
#[derive(Clone, Debug, PartialEq)]
pub struct OwnRatio {
    run: RunRatio,
    machine: Setup,
    is_offloaded: bool,
    ram: Bandwidth,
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

        let ratio = self.against_physics(Calibration::shipped())?;
        let ram = self.deployment(Calibration::shipped()).ram_bandwidth();
        Some(OwnRatio {
            run: ratio,
            machine: run.setup.clone(),
            is_offloaded: run.in_ram.is_some(),
            ram,
        })
    }
}

impl Deployment<'_> {
    /// The median of the user's runs of this case, or else of any model on this machine. How much
    /// RAM holds a model back depends on the model, so an offloaded run speaks only for its own.
    pub(super) fn own_level(&self, own: &[OwnRatio], kind: Kind) -> Option<Correction> {
        let ram_counts = kind.is_offloaded || self.chip.is_integrated();
        let is_alike = |own: &&OwnRatio| {
            let run = &own.run;
            (run.phase, run.many_users, own.is_offloaded)
                == (kind.phase, kind.many_users, kind.is_offloaded)
                && (!ram_counts || own.ram == self.ram_bandwidth())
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

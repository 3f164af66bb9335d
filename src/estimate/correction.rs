//! What measured runs near a scenario say about its speed. Published runs are pooled partially,
//! so that no one source becomes everyone's answer.

use super::deployment::Deployment;
use super::own::Kind;
use super::{Calibration, OwnRatio};
use crate::catalog::{Engine, Family, Phase, Split};
use crate::units::Bits;
use serde::{Deserialize, Serialize};

/// Runs are counted as of this very case within this many bits a weight.
const WIDTH_TOLERANCE: f64 = 1.0;

/// The fit counts as this many origins that found nothing to correct.
const FIT_WEIGHT: f64 = 1.0;
/// An origin that is off the others by this logarithm counts half: it may have a fault of its own.
const ODD: f64 = 0.15;
/// What a run is worth that differs in one way. The left-out error hardly moves with these.
const OTHER_DESIGN: f64 = 0.35;
const OTHER_ENGINE: f64 = 0.6;
const OTHER_SPLIT: f64 = 0.3;
const OTHER_LOAD: f64 = 0.3;
/// The logarithms of the ratios of model sizes, and of weight widths, at which it is worth 1 ÷ e.
const SIZE_REACH: f64 = 2.0;
const WIDTH_REACH: f64 = 0.7;

/// All that a run must share with a scenario to be of its case, but for the weight width.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RunKey<'a> {
    pub chips: u32,
    /// `None` for one chip.
    pub split: Option<Split>,
    pub engine: Engine,
    pub chip: &'a str,
    /// A [`Model::shape_id`](crate::catalog::Model::shape_id).
    pub model: &'a str,
}

/// The measured over the estimated speed, of one origin's runs of one case.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct RunRatio {
    pub architecture: String,
    /// The same for the runs of one origin.
    pub origin: u32,
    pub model: String,
    /// The model's active parameters, in billions.
    pub size: f64,
    pub family: &'static Family,
    /// Empty for unlike cards.
    pub chip: String,
    pub chips: u32,
    pub split: Option<Split>,
    pub engine: Engine,
    pub phase: Phase,
    pub many_users: bool,
    pub bits: Bits,
    pub runs: u32,
    pub ratio: f64,
}

impl RunRatio {
    fn key(&self) -> RunKey<'_> {
        let Self { chips, split, engine, ref chip, ref model, .. } = *self;
        RunKey { chips, split, engine, chip, model }
    }

    /// Whether it is of the very case of `deployment`, the phase and the users apart.
    pub fn matches(&self, deployment: &Deployment) -> bool {
        self.key() == deployment.run_key()
            && self.has_model_of(deployment)
            && !deployment.setup.is_mixed()
    }

    /// Whether it is of the same model, at about the same width.
    pub fn has_model_of(&self, deployment: &Deployment) -> bool {
        let is_near = (self.bits.0 - deployment.layer_bits().0).abs() <= WIDTH_TOLERANCE + 1e-9;
        is_near && self.model == deployment.config.model.shape_id
    }
}

/// What a speed rests on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Basis {
    Estimated,
    /// This many published runs.
    Measured(u32),
    /// This many of the user's runs.
    Yours(u32),
    /// This many of the user's runs on the same chip, of another model or format.
    YourChip(u32),
}

impl Basis {
    /// How many runs of this very case there are.
    pub fn runs(self) -> u32 {
        match self {
            Self::Measured(runs) | Self::Yours(runs) => runs,
            Self::Estimated | Self::YourChip(_) => 0,
        }
    }
}

/// The factor that runs put on a phase's speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Correction {
    pub factor: f64,
    /// How many independent sources of this very case the runs behind it are worth.
    pub support: f64,
    pub basis: Basis,
}

impl Correction {
    /// The same factor for a nearby case that the runs did not measure, so that a control which
    /// leaves the measured case does not make the speed jump.
    pub fn borrowed(self) -> Self {
        Self { basis: Basis::Estimated, ..self }
    }
}

/// The corrections of one phase.
#[derive(Clone, Copy)]
pub(super) struct Corrections {
    pub one_user: Correction,
    pub many_users: Correction,
    /// From the user's runs with layers in system RAM.
    pub offloaded: Option<Correction>,
}

impl<'a> Deployment<'a> {
    pub fn run_key(&self) -> RunKey<'a> {
        let (chips, split) = (self.setup.chips(), self.split());
        let chip = if self.setup.is_mixed() { "" } else { &self.chip.id };
        RunKey { chips, split, engine: self.engine, chip, model: &self.config.model.shape_id }
    }

    /// The user's `own` runs come before published ones. Old software gets no correction.
    pub(super) fn corrections(
        &self,
        phase: Phase,
        calibration: &Calibration,
        own: &[OwnRatio],
    ) -> Corrections {
        let is_old = self.config.settings.old_build;
        let published = if is_old { &[] } else { calibration.ratios_of(&self.shape.architecture) };
        let yours = |many_users, is_offloaded| {
            self.own_level(own, Kind { phase, many_users, is_offloaded })
        };
        let alone = yours(false, false);
        let in_company = yours(true, false).or(alone.map(Correction::borrowed));
        Corrections {
            one_user: alone.unwrap_or_else(|| self.pooled(published, phase, false)),
            many_users: in_company.unwrap_or_else(|| self.pooled(published, phase, true)),
            offloaded: yours(false, true),
        }
    }

    /// Each origin counts once, as much as its nearest run is like this case. The fit itself counts
    /// as [`FIT_WEIGHT`] origins that found nothing to correct.
    fn pooled(&self, published: &[RunRatio], phase: Phase, many_users: bool) -> Correction {
        let (size, bits) = (self.shape.active_parameters() / 1e9, self.layer_bits());
        let (mut findings, mut runs) = (vec![(FIT_WEIGHT, 0.0)], 0);
        for of_origin in published.chunk_by(|a, b| a.origin == b.origin) {
            let (mut logs, mut weights, mut nearest) = (0.0, 0.0, 0.0);
            for run in of_origin.iter().filter(|run| run.phase == phase) {
                let likeness = self.hardware_likeness(run);
                if likeness == 0.0 {
                    continue;
                }
                let distance = (run.size / size).ln().abs() / SIZE_REACH
                    + ((run.bits / bits).ln() / WIDTH_REACH).powi(2);
                let is_same_load = run.many_users == many_users;
                let load = if is_same_load || phase == Phase::Prefill { 1.0 } else { OTHER_LOAD };
                let likeness = likeness * load * (-distance).exp();
                logs += likeness * likeness * run.ratio.ln();
                weights += likeness * likeness;
                nearest = likeness.max(nearest);
                runs += if is_same_load && run.matches(self) { run.runs } else { 0 };
            }
            findings.extend((nearest > 0.0).then_some((nearest, logs / weights)));
        }
        let basis = if runs > 0 { Basis::Measured(runs) } else { Basis::Estimated };
        let support = findings[1..].iter().map(|(worth, _)| worth).sum();
        Correction { factor: robust_mean(&findings).exp(), support, basis }
    }

    /// From 0 to 1. It goes by a chip's design and not by the chip, so that no run can put a chip
    /// behind a lesser one of its family.
    fn hardware_likeness(&self, run: &RunRatio) -> f64 {
        let (family, engine) = (self.chip.family, self.engine.backend(self.chip));
        if (run.family.platform, run.engine.runtime()) != (family.platform, self.runtime) {
            return 0.0;
        }
        let unless = |is_same: bool, likeness: f64| if is_same { 1.0 } else { likeness };
        let by_tensors = |split| split == Some(Split::Tensor);
        unless(run.family.design == family.design, OTHER_DESIGN)
            * unless(run.engine.kernels() == engine.kernels(), OTHER_ENGINE)
            * unless(by_tensors(run.split) == by_tensors(self.split()), OTHER_SPLIT)
    }
}

/// Of logarithms with their weights. Those far from the plain mean count for less.
fn robust_mean(findings: &[(f64, f64)]) -> f64 {
    let mean = |trust: &dyn Fn(f64) -> f64| {
        let weighted = findings.iter().map(|&(worth, log)| (worth * trust(log), log));
        let sum: f64 = weighted.clone().map(|(weight, log)| weight * log).sum();
        sum / weighted.map(|(weight, _)| weight).sum::<f64>()
    };
    let plain = mean(&|_| 1.0);
    mean(&|log| (1.0 + ((log - plain) / ODD).powi(2)).recip())
}

//! Measured runs come first: where they match a scenario, they correct its speed.

use super::deployment::Deployment;
use super::{Calibration, quantile};
use crate::catalog::{Engine, Phase, Split};
use crate::units::Bits;
use serde::{Deserialize, Serialize};

/// Runs match within this many bits a weight.
const WIDTH_TOLERANCE: f64 = 1.0;

/// All that a run must share with a scenario, but for the weight width and the users.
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

/// One run's measured speed over its estimated speed.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct RunRatio {
    pub chip: String,
    pub chips: u32,
    pub split: Option<Split>,
    pub engine: Engine,
    pub model: String,
    pub phase: Phase,
    pub many_users: bool,
    pub bits: Bits,
    pub ratio: f64,
}

impl RunRatio {
    fn key(&self) -> RunKey<'_> {
        let Self { chips, split, engine, ref chip, ref model, .. } = *self;
        RunKey { chips, split, engine, chip, model }
    }

    pub fn matches(&self, key: RunKey, bits: Bits) -> bool {
        self.key() == key && (self.bits.0 - bits.0).abs() <= WIDTH_TOLERANCE + 1e-9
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

/// The factor that runs put on a phase's speed, and how far they disagree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Correction {
    pub factor: f64,
    /// The slowest and fastest run, against `factor`.
    pub slowest: f64,
    pub fastest: f64,
    pub basis: Basis,
}

impl Correction {
    pub const NONE: Self =
        Self { factor: 1.0, slowest: 1.0, fastest: 1.0, basis: Basis::Estimated };

    fn of<'a>(runs: impl Iterator<Item = &'a RunRatio>, basis: fn(u32) -> Basis) -> Option<Self> {
        let ratios: Vec<f64> = runs.map(|run| run.ratio).collect();
        let factor = quantile(&ratios, 0.5)?;
        Some(Self {
            factor,
            slowest: quantile(&ratios, 0.0)? / factor,
            fastest: quantile(&ratios, 1.0)? / factor,
            basis: basis(ratios.len() as u32),
        })
    }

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
}

impl<'a> Deployment<'a> {
    pub fn run_key(&self) -> RunKey<'a> {
        let (chips, split) = (self.setup.chips(), self.split());
        let model = &self.workload.model.shape_id;
        RunKey { chips, split, engine: self.engine, chip: &self.chip.id, model }
    }

    /// The cases that run the same code at the same pace, nearest first: llama.cpp for Ollama, and
    /// one chip for a layer split.
    fn similar_keys(&self) -> impl Iterator<Item = RunKey<'a>> {
        let in_llama_cpp = |key: RunKey<'a>| {
            (key.engine == Engine::Ollama).then_some(RunKey { engine: Engine::LlamaCpp, ..key })
        };
        let key = self.run_key();
        let alone =
            (key.split == Some(Split::Layer)).then_some(RunKey { chips: 1, split: None, ..key });
        [in_llama_cpp(key), alone, alone.and_then(in_llama_cpp)].into_iter().flatten()
    }

    /// The user's `own` runs come before published ones. Old software gets no correction.
    pub(super) fn corrections(
        &self,
        phase: Phase,
        calibration: &Calibration,
        own: &[RunRatio],
    ) -> Corrections {
        let (key, bits) = (self.run_key(), self.layer_bits());
        let published = if self.old_build { &[] } else { calibration.ratios_on(self.chip) };
        let measured = |key: RunKey, many_users: bool| {
            let matches = |run: &&RunRatio| {
                (run.phase, run.many_users) == (phase, many_users) && run.matches(key, bits)
            };
            let yours = Correction::of(own.iter().filter(matches), Basis::Yours);
            let theirs = || Correction::of(published.iter().filter(matches), Basis::Measured);
            yours.filter(|_| !many_users).or_else(theirs)
        };
        let on_this_hardware =
            |run: &&RunRatio| run.phase == phase && RunKey { model: key.model, ..run.key() } == key;
        // A key does not tell unlike cards from like ones, so they only borrow.
        let is_named = |_: &Correction| !self.setup.is_mixed();
        let one = measured(key, false)
            .or_else(|| Correction::of(own.iter().filter(on_this_hardware), Basis::YourChip))
            .filter(is_named);
        let many = measured(key, true).filter(is_named);
        let similar = |many_users| self.similar_keys().find_map(|key| measured(key, many_users));
        let borrowed = |other: Option<Correction>, many_users: bool| {
            let nearest = other.or_else(|| similar(many_users)).or_else(|| similar(!many_users));
            nearest.map_or(Correction::NONE, Correction::borrowed)
        };
        Corrections {
            one_user: one.unwrap_or_else(|| borrowed(many, false)),
            many_users: many.unwrap_or_else(|| borrowed(one, true)),
        }
    }
}

//! Measured runs come first: where they match a scenario, they set its level.

use super::Calibration;
use super::deployment::Deployment;
use crate::catalog::{Engine, Phase, Split};

/// Runs match within this many bits a weight.
const WIDTH_TOLERANCE: f64 = 1.0;

/// Runs of one kind, as ratios of measured to estimated speed.
#[derive(Clone, Debug)]
pub struct Ratios {
    /// The chips, split, model shape and engine: see [`Deployment::signature`].
    pub signature: String,
    pub many_users: bool,
    pub phase: Phase,
    pub bits: f64,
    pub ratios: Vec<f64>,
}

impl Ratios {
    pub fn matches(&self, signature: &str, bits: f64) -> bool {
        self.signature == signature && (self.bits - bits).abs() <= WIDTH_TOLERANCE + 1e-9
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
    /// How many runs of this very case set the level.
    pub fn runs(self) -> u32 {
        match self {
            Self::Measured(runs) | Self::Yours(runs) => runs,
            Self::Estimated | Self::YourChip(_) => 0,
        }
    }
}

/// The factor that runs put on a phase's speed, and how far they disagree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Level {
    pub scale: f64,
    /// The slowest and fastest run, against `scale`.
    pub slowest: f64,
    pub fastest: f64,
    pub basis: Basis,
}

impl Level {
    pub const NONE: Self = Self { scale: 1.0, slowest: 1.0, fastest: 1.0, basis: Basis::Estimated };

    pub fn of<'a>(
        groups: impl Iterator<Item = &'a Ratios>,
        basis: fn(u32) -> Basis,
    ) -> Option<Self> {
        let ratios = sorted(groups.flat_map(|group| &group.ratios).copied().collect());
        let scale = quantile(&ratios, 0.5)?;
        Some(Self {
            scale,
            slowest: ratios.first()? / scale,
            fastest: ratios.last()? / scale,
            basis: basis(ratios.len() as u32),
        })
    }

    /// The same factor for a nearby case that the runs did not measure, so that a control which
    /// leaves the measured case does not make the speed jump.
    pub fn borrowed(self) -> Self {
        Self { basis: Basis::Estimated, ..self }
    }
}

pub fn sorted(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// The value that `share` of the sorted `values` lie under.
pub fn quantile(values: &[f64], share: f64) -> Option<f64> {
    let place = share * values.len().checked_sub(1)? as f64;
    let (below, above) = (values[place.floor() as usize], values[place.ceil() as usize]);
    Some(below + (above - below) * place.fract())
}

impl Deployment<'_> {
    /// By phase, then for one user and for many. The user's `own` runs come before published ones.
    pub(super) fn levels(&self, calibration: &Calibration, own: &[Ratios]) -> [[Level; 2]; 2] {
        let (signatures, bits) = (self.signatures(), self.layer_bits());
        let hardware = || self.hardware(self.setup.count, self.engine);
        let cases: Vec<_> = signatures.iter().map(|it| (it, calibration.levels_of(it))).collect();
        let level = |(signature, published): (&String, _), phase, many: bool| {
            let of = |groups: &[Ratios], basis| {
                let alike = |it: &&Ratios| it.phase == phase && it.many_users == many;
                let matching = groups.iter().filter(alike).filter(|it| it.matches(signature, bits));
                Level::of(matching, basis).filter(|_| !self.old_build)
            };
            let yours = of(own, Basis::Yours).filter(|_| !many);
            yours.or_else(|| of(published, Basis::Measured))
        };
        [Phase::Prefill, Phase::Decode].map(|phase| {
            let same_chip =
                |it: &&Ratios| it.phase == phase && it.signature.starts_with(&hardware());
            let [one, many] = [false, true].map(|many| level(cases[0], phase, many));
            let one = one.or_else(|| Level::of(own.iter().filter(same_chip), Basis::YourChip));
            let kin = |many| cases[1..].iter().find_map(|&it| level(it, phase, many));
            [(one, many, false), (many, one, true)].map(|(exact, other, many)| {
                let borrowed = || other.or_else(|| kin(many)).or_else(|| kin(!many));
                exact.or_else(|| borrowed().map(Level::borrowed)).unwrap_or(Level::NONE)
            })
        })
    }

    /// All that runs must share with a scenario, but for the weight width and the users.
    pub fn signature(&self) -> String {
        self.hardware(self.setup.count, self.engine) + &self.model.twin
    }

    /// Its own signature, then those of cases that run the same code at the same pace: llama.cpp
    /// for Ollama, and one chip for a layer split.
    fn signatures(&self) -> Vec<String> {
        let count = self.setup.count;
        let alone = (count > 1 && self.linking.split == Split::Layer).then_some(1);
        let inner = (self.engine == Engine::Ollama).then_some(Engine::LlamaCpp);
        let mut signatures = Vec::new();
        for count in [count].into_iter().chain(alone) {
            for engine in [self.engine].into_iter().chain(inner) {
                signatures.push(self.hardware(count, engine) + &self.model.twin);
            }
        }
        signatures
    }

    fn hardware(&self, count: u32, engine: Engine) -> String {
        let split = if count > 1 { self.linking.split.id() } else { "alone" };
        [&self.chip.id, &count.to_string(), split, engine.id(), ""].join(" ")
    }
}

//! What a fit looks for, and how strongly each is pulled toward no effect.

use super::Case;
use super::solver::Residual;
use crate::catalog::{Phase, Runtime};
use crate::estimate::{Class, Constant, Scope};

pub const STEP: f64 = 1e-6;

/// The root of the soft-L1 loss. It serves for the factors too, so that one odd family does not
/// drag the global value with it.
pub fn robust(error: f64) -> f64 {
    error * (2.0 / (1.0 + error.hypot(1.0))).sqrt()
}

/// The root of the Cauchy loss, whose pull fades with distance. An origin that is far off the others
/// most likely has a fault of its own, and should not move the constants.
fn tolerant(error: f64) -> f64 {
    const TAIL: f64 = 3.0;
    (TAIL * (error * error / TAIL).ln_1p()).sqrt().copysign(error)
}

/// What a logarithm that the fit looks for stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning<'a> {
    Factor(Constant, Scope),
    /// How one origin's runs of a kind differ from the rest, by its cooling, drivers or method.
    /// These keep such habits out of the constants, and are not shipped.
    Offset(Cluster<'a>),
}

/// Runs that are likely to err together.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cluster<'a> {
    origin: u32,
    design: &'a str,
    runtime: Runtime,
    phase: Phase,
    /// Whether a CPU does some of the work. Few sources say which, or how it is set up.
    on_a_cpu: bool,
}

pub struct Unknown<'a> {
    pub meaning: Meaning<'a>,
    /// How far it is expected to stray from zero.
    spread: f64,
}

impl Unknown<'_> {
    pub fn shrinkage(&self, place: usize, log: f64) -> Residual {
        let at = |log: f64| match self.meaning {
            Meaning::Factor(_, Scope::All) => log / self.spread,
            Meaning::Offset(_) => tolerant(log / self.spread),
            Meaning::Factor(..) => robust(log / self.spread),
        };
        Residual { value: at(log), slopes: vec![(place, (at(log + STEP) - at(log)) / STEP)] }
    }
}

/// The place of an unknown, which is added if it is new.
fn place_of<'a>(unknowns: &mut Vec<Unknown<'a>>, meaning: Meaning<'a>, spread: f64) -> usize {
    unknowns.iter().position(|known| known.meaning == meaning).unwrap_or_else(|| {
        unknowns.push(Unknown { meaning, spread });
        unknowns.len() - 1
    })
}

/// The places of the factors of one constant in some scopes.
pub fn register(unknowns: &mut Vec<Unknown>, constant: Constant, scopes: &[Scope]) -> Vec<usize> {
    let place = |&scope: &Scope| {
        Some(place_of(
            unknowns,
            Meaning::Factor(constant, scope),
            constant.definition().spread_in(scope)?,
        ))
    };
    scopes.iter().filter_map(place).collect()
}

impl<'a> Cluster<'a> {
    pub fn of(case: &'a Case) -> Self {
        let run = &case.replay.run;
        let chip = &run.setup.chip;
        Self {
            origin: case.origin,
            design: &chip.family.design,
            runtime: run.engine.backend(chip).runtime(),
            phase: run.phase,
            on_a_cpu: case.replay.class == Class::Offload,
        }
    }

    /// The same origin's reading, which its first tokens go by.
    pub fn reading(self) -> Self {
        Self { phase: Phase::Prefill, ..self }
    }

    /// Origins agree best on a desktop's decode, which has the fewest settings.
    pub fn offset(self, unknowns: &mut Vec<Unknown<'a>>) -> usize {
        let spread = match (self.phase, self.runtime) {
            _ if self.on_a_cpu => 0.2,
            (Phase::Prefill, _) => 0.12,
            (Phase::Decode, Runtime::Server) => 0.15,
            (Phase::Decode, _) => 0.06,
        };
        place_of(unknowns, Meaning::Offset(self), spread)
    }
}

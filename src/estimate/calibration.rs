//! All that `tokenpace calibrate` learns from the measured runs. Each list is a file in
//! `assets/data/fitted/`.

use super::constants::{Constant, Constants};
use super::scope::{Scope, Target};
use super::{Class, Effect, Evidence, RunRatio};
use crate::catalog::data::shipped;
use crate::catalog::{Chip, Phase, Runtime};
use serde::{Deserialize, Serialize};
use std::sync::{LazyLock, Mutex};

/// A constant's global value, or its factor in a narrower scope.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Factor {
    pub constant: Constant,
    pub scope: Scope,
    pub value: f64,
}

/// Half the width of an 80% range, as a logarithm.
#[derive(Clone, Deserialize, Serialize)]
pub struct RangeWidth {
    pub class: Class,
    pub evidence: Evidence,
    pub width: f64,
}

/// How far the current runs of one design lie from the fit, as a logarithm.
#[derive(Clone, Deserialize, Serialize)]
pub struct Scatter {
    pub design: String,
    pub runtime: Runtime,
    pub phase: Phase,
    pub width: f64,
}

/// An effect that some run has.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct Tested {
    pub effect: Effect,
}

#[derive(Default)]
pub struct Calibration {
    pub factors: Vec<Factor>,
    /// Sorted by chip.
    pub ratios: Vec<RunRatio>,
    pub widths: Vec<RangeWidth>,
    pub scatter: Vec<Scatter>,
    pub tested: Vec<Tested>,
    /// A cache, since a search asks for the same few targets thousands of times.
    resolved: Mutex<Vec<(Target, Constants)>>,
}

impl Calibration {
    pub fn shipped() -> &'static Self {
        static SHIPPED: LazyLock<Calibration> = LazyLock::new(|| Calibration {
            factors: shipped!(Factor, "fitted/factors.csv").into(),
            ratios: shipped!(RunRatio, "fitted/ratios.csv").into(),
            widths: shipped!(RangeWidth, "fitted/widths.csv").into(),
            scatter: shipped!(Scatter, "fitted/scatter.csv").into(),
            tested: shipped!(Tested, "fitted/tested.csv").into(),
            resolved: Mutex::default(),
        });
        &SHIPPED
    }

    pub fn with_factors(factors: Vec<Factor>) -> Self {
        Self { factors, ..Self::default() }
    }

    pub fn constants(&self, target: Target) -> Constants {
        let Ok(mut resolved) = self.resolved.lock() else { return self.resolve(target) };
        if let Some((_, constants)) = resolved.iter().find(|(known, _)| *known == target) {
            return *constants;
        }
        let constants = self.resolve(target);
        resolved.push((target, constants));
        constants
    }

    fn resolve(&self, target: Target) -> Constants {
        let (scopes, mut products) = (target.scopes(), Constants::from_fn(|_| 1.0));
        for factor in self.factors.iter().filter(|factor| scopes.contains(&factor.scope)) {
            products[factor.constant] *= factor.value;
        }
        products.map(|constant, product| constant.definition().bounded(product))
    }

    pub fn ratios_on(&self, chip: &Chip) -> &[RunRatio] {
        let start = self.ratios.partition_point(|run| run.chip < chip.id);
        &self.ratios[start..self.ratios.partition_point(|run| run.chip <= chip.id)]
    }

    pub fn width(&self, class: Class, evidence: Evidence) -> f64 {
        let row = self.widths.iter().find(|row| (row.class, row.evidence) == (class, evidence));
        row.map_or(0.0, |row| row.width)
    }

    /// `None` where the design has no current runs with that kind of engine.
    pub fn scatter(&self, design: &str, runtime: Runtime, phase: Phase) -> Option<f64> {
        let mut rows = self.scatter.iter();
        let row =
            rows.find(|row| (row.runtime, row.phase, &*row.design) == (runtime, phase, design));
        row.map(|row| row.width)
    }
}

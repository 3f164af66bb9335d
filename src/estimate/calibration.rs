//! All that `tokenpace calibrate` learns from the measured runs. Each list is a file in
//! `assets/data/fitted/`.

use super::constants::{Constant, Constants};
use super::scope::{Scope, Target};
use super::{Class, Effect, Evidence, RunRatio, Way};
use crate::catalog::data::read_shipped;
use crate::catalog::{Platform, Runtime};
use serde::{Deserialize, Serialize};
use std::sync::{Mutex, OnceLock};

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
    pub platform: Platform,
    pub evidence: Evidence,
    pub width: f64,
}

/// A design that has recent runs with a kind of engine.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct Covered {
    pub design: String,
    pub runtime: Runtime,
    pub runs: u32,
    pub origins: u32,
}

/// An effect that some run has.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct Tested {
    pub effect: Effect,
}

#[derive(Default)]
pub struct Calibration {
    pub factors: Vec<Factor>,
    /// Sorted by architecture, then origin.
    pub ratios: Vec<RunRatio>,
    pub widths: Vec<RangeWidth>,
    pub covered: Vec<Covered>,
    pub tested: Vec<Tested>,
    /// Those that have recent runs enough to be trusted.
    pub ways: Vec<Way>,
    /// A cache, since a search asks for the same few targets thousands of times.
    resolved: Mutex<Vec<(Target, Constants)>>,
}

impl Calibration {
    pub fn shipped() -> &'static Self {
        static SHIPPED: OnceLock<Calibration> = OnceLock::new();
        SHIPPED.get_or_init(|| Self {
            factors: read_shipped!(Factor, "fitted/factors.csv"),
            ratios: read_shipped!(RunRatio, "fitted/ratios.csv"),
            widths: read_shipped!(RangeWidth, "fitted/widths.csv"),
            covered: read_shipped!(Covered, "fitted/covered.csv"),
            tested: read_shipped!(Tested, "fitted/tested.csv"),
            ways: read_shipped!(Way, "fitted/ways.csv"),
            resolved: Mutex::default(),
        })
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

    pub fn ratios_of(&self, architecture: &str) -> &[RunRatio] {
        let start = self.ratios.partition_point(|run| *run.architecture < *architecture);
        &self.ratios[start..self.ratios.partition_point(|run| *run.architecture <= *architecture)]
    }

    pub fn width(&self, class: Class, platform: Platform, evidence: Evidence) -> f64 {
        let wanted = (class, platform, evidence);
        let row = self.widths.iter().find(|row| (row.class, row.platform, row.evidence) == wanted);
        row.map_or(0.0, |row| row.width)
    }

    pub fn coverage(&self, design: &str, runtime: Runtime) -> Option<&Covered> {
        self.covered.iter().find(|row| row.runtime == runtime && row.design == design)
    }
}

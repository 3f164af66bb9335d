//! Errors of predictions against measurements, summed up.

use super::{Ranged, quantile, sorted};

/// A prediction beside what was measured.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    pub measured: f64,
    pub predicted: Ranged<f64>,
}

impl Trial {
    /// Above zero where the prediction is too high.
    pub fn error(&self) -> f64 {
        self.predicted.value / self.measured - 1.0
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Errors {
    pub runs: usize,
    /// Of the absolute error, as shares of the measured figure.
    pub median: f64,
    pub ninetieth: f64,
    /// The share of the runs that lie in their 80% range.
    pub held: f64,
}

impl Errors {
    pub fn of(trials: &[Trial]) -> Option<Self> {
        let errors = sorted(trials.iter().map(|trial| trial.error().abs()).collect());
        let holds =
            |trial: &&Trial| (trial.predicted.low..=trial.predicted.high).contains(&trial.measured);
        Some(Self {
            runs: trials.len(),
            median: quantile(&errors, 0.5)?,
            ninetieth: quantile(&errors, 0.9)?,
            held: trials.iter().filter(holds).count() as f64 / trials.len() as f64,
        })
    }
}

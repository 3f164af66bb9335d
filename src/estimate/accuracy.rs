//! Errors of predictions against measurements, summed up.

use super::Ranged;
use itertools::Itertools;

/// A prediction beside what was measured, in the same unit.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    pub measured: f64,
    pub predicted: Ranged<f64>,
}

#[derive(Clone, Copy, Debug)]
pub struct ErrorSummary {
    pub runs: u32,
    /// Of the absolute error, as shares of the measured figure.
    pub median: f64,
    pub ninetieth: f64,
    /// The share of the runs that lie in their 80% range.
    pub coverage: f64,
}

impl ErrorSummary {
    /// `None` if there are no trials.
    pub fn of(trials: impl IntoIterator<Item = Trial>) -> Option<Self> {
        let (mut errors, mut in_range) = (Vec::new(), 0.0);
        for Trial { measured, predicted } in trials {
            errors.push((predicted.value / measured - 1.0).abs());
            in_range += f64::from((predicted.low..=predicted.high).contains(&measured));
        }
        Some(Self {
            runs: errors.len() as u32,
            median: quantile(&errors, 0.5)?,
            ninetieth: quantile(&errors, 0.9)?,
            coverage: in_range / errors.len() as f64,
        })
    }
}

/// The value that `share` of the `values` lie under, interpolated.
pub fn quantile(values: &[f64], share: f64) -> Option<f64> {
    let place = share * values.len().checked_sub(1)? as f64;
    let sorted = values.iter().copied().sorted_unstable_by(f64::total_cmp).collect_vec();
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    Some(below + (above - below) * place.fract())
}

//! The widths of the 80% ranges, from errors on sources that the fit did not see.

use crate::estimate::{Class, Evidence, quantile, sorted};

/// Fewer left-out runs than this say too little, and the whole class stands in for them.
const ENOUGH_RUNS: usize = 30;
/// A range on thin evidence is at least this much wider than one with runs nearby.
const THIN_FACTOR: f64 = 1.25;

/// One left-out prediction's miss.
pub struct Miss<'a> {
    pub source: &'a str,
    pub class: Class,
    pub evidence: Evidence,
    /// The absolute logarithm of predicted over measured.
    pub size: f64,
}

/// By class, then by evidence. Less evidence never gives a narrower range.
pub fn widths(misses: &[&Miss]) -> [[f64; 3]; 4] {
    Class::ALL.map(|class| {
        let width = |keep: &dyn Fn(&Miss) -> bool| {
            let sizes = sorted(misses.iter().filter(|miss| keep(miss)).map(|it| it.size).collect());
            quantile(&sizes, super::HELD).filter(|_| sizes.len() >= ENOUGH_RUNS)
        };
        let whole = width(&|miss| miss.class == class).or(width(&|_| true)).unwrap_or(1.0);
        let [measured, nearby, thin] = Evidence::ALL
            .map(|evidence| width(&|miss| miss.class == class && miss.evidence == evidence));
        let nearby = nearby.unwrap_or(whole).min(whole);
        // Few sources repeat another's case, so those misses are pooled over the classes.
        let measured = measured.or(width(&|miss| miss.evidence == Evidence::Measured));
        [
            measured.unwrap_or(nearby).min(nearby),
            nearby,
            thin.unwrap_or(whole).max(nearby * THIN_FACTOR),
        ]
    })
}

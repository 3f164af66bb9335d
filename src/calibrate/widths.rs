//! The widths of the 80% ranges, from errors on sources that the fit did not see.

use crate::estimate::{Class, Evidence, RangeWidth, quantile};
use crate::text::figure::rounded;
use strum::VariantArray;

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

/// Less evidence never gives a narrower range.
pub fn widths<'a>(misses: impl Iterator<Item = &'a Miss<'a>> + Clone) -> Vec<RangeWidth> {
    let width = |keep: &dyn Fn(&&Miss) -> bool| {
        let sizes: Vec<f64> = misses.clone().filter(keep).map(|miss| miss.size).collect();
        quantile(&sizes, super::COVERAGE).filter(|_| sizes.len() >= ENOUGH_RUNS)
    };
    let of_class = |&class: &Class| {
        let with = |evidence| width(&|miss| miss.class == class && miss.evidence == evidence);
        let whole = width(&|miss| miss.class == class).or(width(&|_| true)).unwrap_or(1.0);
        let nearby = with(Evidence::Nearby).unwrap_or(whole).min(whole);
        // Few sources repeat another's case, so those misses are pooled over the classes.
        let pooled = width(&|miss| miss.evidence == Evidence::Measured);
        let measured = with(Evidence::Measured).or(pooled).unwrap_or(nearby).min(nearby);
        let thin = with(Evidence::Thin).unwrap_or(whole).max(nearby * THIN_FACTOR);
        [(Evidence::Measured, measured), (Evidence::Nearby, nearby), (Evidence::Thin, thin)]
            .map(|(evidence, width)| RangeWidth { class, evidence, width: rounded(width, 3) })
    };
    Class::VARIANTS.iter().flat_map(of_class).collect()
}

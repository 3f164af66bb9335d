//! The widths of the 80% ranges, from errors on origins that the fit did not see.

use crate::estimate::{Class, Evidence, RangeWidth, quantile};
use crate::text::figure::rounded;
use itertools::Itertools;
use strum::VariantArray;

/// The share of runs that a range is meant to hold.
const COVERAGE: f64 = 0.8;
/// A range on thin evidence is at least this much wider than one with runs nearby.
const THIN_FACTOR: f64 = 1.5;

/// One left-out prediction's miss.
pub struct Miss {
    pub class: Class,
    pub evidence: Evidence,
    /// The absolute logarithm of predicted over measured, over its range's stretch.
    pub size: f64,
}

/// Each class has its own width. The evidence scales it, by factors that the classes share, since
/// most have too few origins to tell. Less evidence never gives a narrower range.
pub fn widths(misses: &[Miss]) -> Vec<RangeWidth> {
    let holding = |size: &dyn Fn(&Miss) -> Option<f64>| {
        quantile(&misses.iter().filter_map(size).collect_vec(), COVERAGE)
    };
    let of_class = |class: Class, scale: &dyn Fn(Evidence) -> f64| {
        holding(&|miss| (miss.class == class).then(|| miss.size / scale(miss.evidence)))
            .unwrap_or(1.0)
    };
    let plain = Class::VARIANTS.iter().map(|&class| of_class(class, &|_| 1.0)).collect_vec();
    let relative = |evidence| {
        holding(&|miss| (miss.evidence == evidence).then(|| miss.size / plain[miss.class as usize]))
    };
    let nearby = relative(Evidence::Nearby).unwrap_or(1.0);
    let measured = relative(Evidence::Measured).unwrap_or(nearby).min(nearby);
    let thin = relative(Evidence::Thin).unwrap_or(nearby).max(nearby * THIN_FACTOR);
    let scale = |evidence| match evidence {
        Evidence::Measured => measured,
        Evidence::Nearby => nearby,
        Evidence::Thin => thin,
    };
    let rows = |&class: &Class| {
        let width = of_class(class, &scale);
        Evidence::VARIANTS.iter().map(move |&evidence| RangeWidth {
            class,
            evidence,
            width: rounded(width * scale(evidence), 3),
        })
    };
    Class::VARIANTS.iter().flat_map(rows).collect()
}

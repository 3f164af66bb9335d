//! The widths of the 80% ranges, from errors on origins that the fit did not see.

use crate::catalog::Platform;
use crate::estimate::{Class, Evidence, RangeWidth};
use crate::text::figure::rounded;
use itertools::{Itertools, iproduct};
use strum::VariantArray;

/// The share of runs that a range is meant to hold.
const COVERAGE: f64 = 0.8;
/// A range on thin evidence is at least this much wider than one with runs nearby.
const THIN_FACTOR: f64 = 1.5;
/// A maker's own misses count half once they come from this many origins.
const DOUBTED_ORIGINS: f64 = 2.0;
/// A few lucky origins do not show that a range can be under this share of the usual one.
const NARROWEST: f64 = 0.9;

/// One left-out prediction's miss.
#[derive(Clone, Copy)]
pub struct Miss {
    pub origin: u32,
    pub class: Class,
    pub platform: Platform,
    pub evidence: Evidence,
    /// The absolute logarithm of predicted over measured, less its range's doubt, over its stretch.
    pub size: f64,
}

/// Each class has its own width. The evidence scales it, by factors that the classes share, since
/// most have too few origins to tell. Less evidence never gives a narrower range. The platform
/// scales it too, as far as it has origins to go by.
pub fn widths(misses: &[Miss]) -> Vec<RangeWidth> {
    let by_class = |misses: &[Miss]| -> Vec<f64> {
        let of_class = |&class| holding(misses.iter().filter(|miss| miss.class == class));
        Class::VARIANTS.iter().map(|class| of_class(class).unwrap_or(1.0)).collect()
    };
    let over = |width: &dyn Fn(&Miss) -> f64| -> Vec<Miss> {
        misses.iter().map(|miss| Miss { size: miss.size / width(miss), ..*miss }).collect()
    };
    let plain = by_class(misses);
    let relative = over(&|miss| plain[miss.class as usize]);
    let with = |evidence| holding(relative.iter().filter(|miss| miss.evidence == evidence));
    let nearby = with(Evidence::Nearby).unwrap_or(1.0);
    let measured = with(Evidence::Measured).unwrap_or(nearby).min(nearby);
    let thin = with(Evidence::Thin).unwrap_or(nearby).max(nearby * THIN_FACTOR);
    let scale = |evidence| [measured, nearby, thin][evidence as usize];
    let of_class = by_class(&over(&|miss| scale(miss.evidence)));
    let usual = |class: Class, evidence| of_class[class as usize] * scale(evidence);

    let relative = over(&|miss| usual(miss.class, miss.evidence));
    let row = |(&class, &platform, &evidence)| {
        let of_platform = relative.iter().filter(|miss| miss.platform == platform);
        let in_general = toward(1.0, of_platform.clone());
        let factor = toward(in_general, of_platform.filter(|miss| miss.class == class));
        RangeWidth { class, platform, evidence, width: rounded(usual(class, evidence) * factor, 3) }
    };
    iproduct!(Class::VARIANTS, Platform::VARIANTS, Evidence::VARIANTS).map(row).collect()
}

/// The width that holds `misses`, drawn toward `usual` where they have few origins.
fn toward<'a>(usual: f64, misses: impl Iterator<Item = &'a Miss> + Clone) -> f64 {
    let origins = misses.clone().map(|miss| miss.origin).unique().count() as f64;
    let own = holding(misses).unwrap_or(usual).max(usual * NARROWEST);
    usual * (own / usual).powf(origins / (origins + DOUBTED_ORIGINS))
}

/// The size that [`COVERAGE`] of the misses lie within. An origin's runs err together, so they weigh
/// only as the root of their number.
fn holding<'a>(misses: impl Iterator<Item = &'a Miss>) -> Option<f64> {
    let misses = misses.sorted_by(|a, b| a.size.total_cmp(&b.size)).collect_vec();
    let runs = misses.iter().counts_by(|miss| miss.origin);
    let weight = |miss: &Miss| (runs[&miss.origin] as f64).sqrt().recip();
    let mut left = COVERAGE * misses.iter().map(|miss| weight(miss)).sum::<f64>();
    let reaches = |miss: &&Miss| {
        left -= weight(miss);
        left <= 0.0
    };
    misses.iter().copied().find(reaches).map(|miss| miss.size)
}

//! Single changes that would make a candidate read or write clearly faster.

use super::space::LONG_MICRO_BATCH;
use super::{Assessment, Candidate, Job, Variation, engines, lowest};
use crate::catalog::{Format, Phase};
use crate::estimate::{Evidence, Fit, Speed, Timing};
use std::sync::Arc;

/// A smaller gain is within the estimates' own error.
const WORTHWHILE: f64 = 1.25;
/// The most of its time that the whole request may keep.
const TOTAL_KEPT: f64 = 0.9;

pub struct Speedup {
    pub variation: Variation,
    /// The phase's tokens a second after it.
    pub rate: f64,
}

/// The best of unlike cards alone, other engine and other precision, where each helps in this phase
/// and over the whole request. None rests on thin or untested evidence.
pub fn speedups(job: &Arc<Job>, candidate: &Candidate, phase: Phase) -> Vec<Speedup> {
    let (Some(now), setup) = (job.assess(candidate).timing(), &candidate.setup) else {
        return Vec::new();
    };
    let rate = |timing: Timing| match phase {
        Phase::Prefill => timing.prefill_rate(),
        Phase::Decode => timing.writing_rate(),
    };
    let best = |variations: Vec<Variation>, will_do: &dyn Fn(&Assessment) -> bool| {
        let tried = |variation: Variation| {
            let after =
                job.assess(&candidate.varied(now.request, std::slice::from_ref(&variation)).0);
            let rate_after = rate(after.timing()?);
            (rate_after >= rate(now) * WORTHWHILE && will_do(&after))
                .then_some(Speedup { variation, rate: rate_after })
        };
        lowest(variations.into_iter().filter_map(tried), |speedup| -speedup.rate)
    };
    let keeps = |after: &Assessment, share: f64| {
        after.timing().is_some_and(|it| it.total() < now.total() * share)
    };
    if phase == Phase::Prefill && now.prefill.offloaded.0 > 0.0 {
        // Offloaded weights are copied to the card once a pass, so the gain is plain arithmetic.
        let passes = [LONG_MICRO_BATCH, 2 * LONG_MICRO_BATCH].map(Variation::MicroBatch);
        return Vec::from_iter(best(passes.into(), &|after| keeps(after, 1.0)));
    }
    let kinds = [
        setup
            .groups()
            .filter(|_| setup.is_mixed())
            .map(|group| Variation::Setup(group.alone()))
            .collect(),
        engines(setup).map(|engine| Variation::Engine(Some(engine))).collect(),
        [8, 4].map(|bits| Variation::Format(Format::usual(bits))).into(),
    ];
    kinds
        .into_iter()
        .filter_map(|kind| best(kind, &|after| keeps(after, TOTAL_KEPT) && is_dependable(after)))
        .collect()
}

/// Whether it runs as the machine comes, and measured runs stand behind the estimate.
fn is_dependable(way: &Assessment) -> bool {
    let is_thin =
        |speed: &Speed| [speed.prefill.evidence, speed.decode.evidence].contains(&Evidence::Thin);
    way.fit() == Fit::Yes && !way.is_untested() && !way.speed().is_some_and(is_thin)
}

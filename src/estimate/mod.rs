//! The one calculation behind every bar, table, sentence, export and the CLI.

mod accuracy;
mod allowance;
mod attention;
mod buffers;
mod calibration;
mod cards;
mod ceiling;
mod choice;
mod concurrency;
mod config;
mod constants;
mod context;
mod correction;
mod decode;
mod deployment;
mod effect;
mod estimator;
mod fetch;
mod kernel;
mod launch;
mod linking;
mod memory;
mod offload;
mod own;
mod pass;
mod placement;
mod prefill;
mod range;
mod replay;
mod scope;
mod serving;
mod speculation;
mod way;

pub use accuracy::{ErrorSummary, Trial, quantile};
pub use allowance::{Allowance, PromptCache};
pub use calibration::{Calibration, Covered, Factor, RangeWidth, Tested};
pub use ceiling::Ceilings;
pub use choice::Options;
pub use concurrency::Concurrency;
pub use config::{EngineConfig, Request};
pub use constants::Constant;
pub use context::{cache_tokens, longest_context};
pub use correction::{Basis, Correction, RunRatio};
pub use decode::{Limit, Step};
pub use deployment::Deployment;
pub use effect::Effect;
pub use estimator::{Confidence, Estimate, Estimator, FEWEST_RUNS, Speed};
pub use kernel::Kernel;
pub use memory::{Fit, Memory};
pub use offload::{Offload, Spill};
pub use own::OwnRatio;
pub use placement::Stage;
pub use prefill::Prefill;
pub use range::{Class, Evidence, Margin, Ranged};
pub use replay::{LeftOut, Replay};
pub use scope::Scope;
pub use serving::Timing;
pub use speculation::{Drafter, Speculation};
pub use way::Way;

/// The largest number up to `max` for which `holds` is true, where it is true up to a point. It is
/// not asked about 0.
pub fn largest(max: u32, holds: impl Fn(u32) -> bool) -> u32 {
    let (mut good, mut bad) = (0, max + 1);
    while bad - good > 1 {
        let middle = good + (bad - good) / 2;
        *(if holds(middle) { &mut good } else { &mut bad }) = middle;
    }
    good
}

#[cfg(test)]
mod tests;

//! The one calculation behind every bar, table, sentence, export and the CLI.

mod accuracy;
mod attention;
mod calibration;
mod ceiling;
mod constants;
mod correction;
mod decode;
mod deployment;
mod effect;
mod estimator;
mod kernel;
mod linking;
mod memory;
mod offload;
mod pass;
mod prefill;
mod range;
mod replay;
mod scope;
mod serving;
mod speculation;
mod workload;

pub use accuracy::{ErrorSummary, Trial, quantile};
pub use calibration::{Calibration, Factor, RangeWidth, Scatter, Tested};
pub use ceiling::Ceilings;
pub use constants::Constant;
pub use correction::{Basis, Correction, RunRatio};
pub use decode::{Limit, Step};
pub use deployment::Deployment;
pub use effect::Effect;
pub use estimator::{Estimate, Estimator, Speed};
pub use kernel::Kernel;
pub use memory::{Fit, Memory};
pub use offload::Offload;
pub use prefill::Prefill;
pub use range::{Class, Evidence, Margin, Ranged};
pub use replay::{LeftOut, Replay};
pub use scope::Scope;
pub use serving::Timing;
pub use speculation::{Drafter, Speculation};
pub use workload::{Request, Workload};

#[cfg(test)]
mod tests;

//! The one calculation behind every bar, table, sentence, export and the CLI.

mod accuracy;
mod attention;
mod calibration;
mod ceiling;
pub mod constants;
mod decode;
mod deployment;
mod estimator;
mod kernel;
mod level;
mod linking;
mod memory;
mod offload;
mod pass;
mod prefill;
mod range;
mod replay;
mod serving;
mod speculation;
mod workload;

pub use accuracy::{Errors, Trial};
pub use calibration::Calibration;
pub use ceiling::Ceilings;
pub use decode::{Limit, Step};
pub use deployment::Deployment;
pub use estimator::{Estimate, Estimator, Speed};
pub use kernel::{Kernel, Math};
pub use level::{Basis, Level, Ratios, quantile, sorted};
pub use memory::{Fit, Memory, largest};
pub use offload::Offload;
pub use prefill::Prefill;
pub use range::{Class, Effect, Evidence, Ranged};
pub use replay::Replay;
pub use serving::Timing;
pub use speculation::{Drafter, Speculation};
pub use workload::{Request, Workload};

#[cfg(test)]
mod tests;

//! One file of one model on the machine, and the rule that it is held to.

use crate::catalog::{Engine, Model};
use crate::estimate::{EngineConfig, Estimate, Timing};
use crate::units::{Bytes, Seconds};
use std::sync::Arc;

/// What a model has to do to run well.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    /// The slowest tokens a second.
    pub speed: f64,
    /// The longest wait for the first word.
    pub wait: Seconds,
}

impl Rule {
    /// How many times over it misses the rule's harder limit. At most 1 meets it.
    pub fn strain(self, timing: Timing) -> f64 {
        (self.speed / timing.writing_rate()).max(timing.ttft() / self.wait)
    }
}

/// From the best to the worst. It converts into its name in the JSON document.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Group {
    RunsWell,
    RunsSlowly,
    NeedsMemory,
    /// No engine starts it, its own context is too short, or the chip has no estimates.
    RuledOut,
}

/// One file of one model, on the machine.
#[derive(Clone)]
pub struct Trial {
    /// It names its engine.
    pub config: EngineConfig,
    pub engine: Engine,
    pub estimate: Estimate,
    pub group: Group,
}

impl Trial {
    pub fn model(&self) -> &Arc<Model> {
        &self.config.model
    }

    pub fn timing(&self) -> Option<Timing> {
        self.estimate.speed.as_ref().map(|speed| speed.timing)
    }

    /// Whether it does the job, however slowly.
    pub fn runs(&self) -> bool {
        matches!(self.group, Group::RunsWell | Group::RunsSlowly)
    }

    pub fn size(&self) -> Bytes {
        self.estimate.memory.file
    }
}

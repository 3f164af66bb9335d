//! What keeps a way of running from being one that a careful expert would buy a machine for.

use super::Assessment;
use crate::catalog::{Platform, Runtime, Split};
use crate::estimate::Fit;
use crate::units::Seconds;

/// The share of its memory that a machine should have left, for a larger file or a longer context.
const SPARE_MEMORY: f64 = 0.04;
/// A server's pool should hold this many times the requests of a peak.
const HEADROOM: f64 = 1.2;
/// Assumed: the time that a person takes to read an answer and write again.
const TIME_TO_REPLY: Seconds = Seconds(120.0);

/// The serialized names are in the JSON document.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, strum::VariantArray)]
#[serde(rename_all = "kebab-case")]
pub enum Doubt {
    Untested,
    /// llama.cpp's tensor split, as its makers say.
    Experimental,
    /// It has no command, no known download, or steps that the user has to complete.
    NoRecipe,
    /// A desktop's engine would have more than a few requests at once.
    NoServer,
    /// The slow end of its range misses a need.
    OnlyJust,
    /// It has no memory to spare.
    Tight,
}

impl Doubt {
    /// llama.cpp and MLX serve up to this many requests at once well enough.
    pub const FEW_REQUESTS: u32 = 4;
    /// Those that count even where the user has chosen the engine or the split.
    pub const OF_MARGIN: &[Self] = &[Self::OnlyJust, Self::Tight];
}

impl Assessment {
    pub fn has(&self, doubt: Doubt) -> bool {
        let runtime = self.engine.backend(&self.setup().chip).runtime();
        match doubt {
            Doubt::Untested => self.is_untested(),
            Doubt::Experimental => runtime == Runtime::Ggml && self.split == Some(Split::Tensor),
            Doubt::NoRecipe => {
                !self.engine.has_command() || self.setup().machines() > 1 || !self.has_download()
            }
            Doubt::NoServer => runtime != Runtime::Server && self.load.peak > Doubt::FEW_REQUESTS,
            Doubt::OnlyJust => self.is_borderline(),
            Doubt::Tight => self.is_tight() || self.crowds_the_computer(),
        }
    }

    /// How many times the requests of a peak a server's pool should hold. The times take it that a
    /// conversation is still cached when its person writes again.
    fn headroom(&self) -> f64 {
        let (job, peak) = (&self.job, f64::from(self.load.peak));
        let conversation = job.workload.task();
        if conversation.turns == 1 || job.pause.0 == 0.0 {
            return HEADROOM;
        }
        let between_messages = job.pause * f64::from(conversation.work.preset().calls_per_message);
        let idle = f64::from(job.people) * (TIME_TO_REPLY / between_messages);
        ((peak + idle).min(job.people.into()) / peak).max(HEADROOM)
    }

    fn is_tight(&self) -> bool {
        let memory = self.estimate.memory;
        match (memory.pool, memory.fit) {
            (Some(pool), _) => self.has_queue() || pool < memory.caches * self.headroom(),
            // A Mac's memory cannot be added to.
            (None, Fit::RaiseLimit) if self.setup().chip.family.platform == Platform::Metal => true,

            (None, Fit::Offload { .. }) => false,
            (None, _) => memory.is_tight || memory.needed() > memory.room() * (1.0 - SPARE_MEMORY),
        }
    }
}

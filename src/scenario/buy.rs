//! What the user tells What to buy, beside the work.

use crate::catalog::{Chip, Setup};
use crate::estimate::EngineConfig;
use crate::search::{Costs, Needs};
use crate::units::Seconds;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct Buy {
    pub config: EngineConfig,
    pub people: u32,
    /// Between the end of one person's request and their next.
    pub pause: Seconds,
    pub needs: Needs,
    pub costs: Costs,
    /// The machine that the buyer asks about, whose row is open.
    pub why: Option<Setup>,
}

impl Buy {
    pub(super) fn new(config: EngineConfig) -> Self {
        Self {
            config,
            people: 1,
            pause: Seconds(0.0),
            needs: Needs::DEFAULT,
            costs: Costs::default(),
            why: None,
        }
    }

    /// The chips that it has a price or a power for, or asks about.
    pub fn named_chips(&self) -> impl Iterator<Item = &Arc<Chip>> {
        let priced = self.costs.prices.0.iter().chain(&self.costs.watts.0).map(|(setup, _)| setup);
        priced.chain(&self.why).flat_map(Setup::groups).map(|group| &group.chip)
    }
}

//! A machine that runs the job, with its bill, held against the buyer's needs.

use crate::estimate::Speed;
use crate::search::{Assessment, Bill, Need, Needs, Order, lowest};
use crate::units::{Bandwidth, Seconds};

#[derive(Clone, Debug, derive_more::Deref)]
pub struct Offer {
    #[deref]
    pub way: Assessment,
    /// That of `way`, which always has one.
    pub speed: Speed,
    pub bill: Bill,
    pub needs: Needs,
}

/// The lesser is the better, in the order that the buyer asked for. Machines without a current price
/// are ranked only among themselves.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Rank {
    Cheapest { usd: f64, time: Seconds },
    Fastest { time: Seconds, usd: f64 },
    Smallest { chips: u32, gib: f64, bandwidth: Bandwidth, usd: f64 },
    Unpriced { chips: u32, old_usd: f64, gib: f64, bandwidth: Bandwidth },
}

impl Offer {
    /// How much of an allowance it uses. More than 1 is a miss.
    pub fn share_used(&self, need: Need) -> f64 {
        let memory = self.estimate.memory;
        match need {
            Need::Budget => self.needs.budget.map_or(0.0, |budget| self.bill.known_part() / budget),
            Need::Memory => (memory.needed() / memory.raised).min(1.0),
            _ => self.usage(need).map_or(0.0, |usage| usage.value),
        }
    }

    pub fn misses(&self, need: Need) -> bool {
        self.share_used(need) > 1.0
    }

    /// The need with the least room to spare. A cold start counts as a wait.
    pub fn tightest(&self) -> Need {
        let needs = Need::OF_PACE.into_iter().chain([Need::Budget, Need::Memory]);
        lowest(needs, |&need| -self.share_used(need))
            .filter(|&need| need != Need::ColdWait)
            .unwrap_or(Need::Wait)
    }

    /// Whether nothing that is known of it misses a need. Its price may be unknown.
    pub fn qualifies(&self) -> bool {
        self.runs_well() && !self.misses(Need::Budget)
    }

    /// Measured runs back it, its whole range meets the needs, and we can say how to start it.
    pub fn is_safe(&self) -> bool {
        !self.is_untested() && !self.is_borderline() && self.engine.has_command()
    }

    /// The whole machine's current price.
    pub fn price(&self) -> Option<f64> {
        self.bill.total()
    }

    /// The RAM that the model spills into, in GiB, or zero.
    pub fn offload_gib(&self) -> f64 {
        if self.is_offloaded() { self.config().offload.ram_gib } else { 0.0 }
    }

    pub fn rank(&self) -> Rank {
        let setup = self.setup();
        let (chips, gib, bandwidth) = (setup.chips(), setup.memory_gib, setup.chip.bandwidth);
        match (self.price(), self.needs.order) {
            (Some(usd), Order::Cheapest) => Rank::Cheapest { usd, time: self.rough_time() },
            (Some(usd), Order::Fastest) => Rank::Fastest { time: self.time(), usd },
            (Some(usd), Order::Smallest) => Rank::Smallest { chips, gib, bandwidth, usd },
            (None, _) => Rank::Unpriced {
                chips,
                old_usd: self.bill.chips_usd().unwrap_or(f64::INFINITY),
                gib,
                bandwidth,
            },
        }
    }
}

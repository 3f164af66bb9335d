//! A machine that runs the job, with its bill, held against the buyer's needs.

use crate::estimate::Speed;
use crate::search::{Assessment, Bill, Doubt, Need, Needs, Order, lowest};
use crate::units::{Bandwidth, Seconds};

/// What each further chip, having to build it, and each 100 W count for, as shares of a machine's
/// price or time. They settle near ties in favour of the simpler machine.
const A_FURTHER_CHIP: f64 = 0.03;
const BUILDING_IT: f64 = 0.04;
const A_HUNDRED_WATTS: f64 = 0.004;
/// No machine counts for more than this share above its price.
const MOST_BOTHER: f64 = 0.15;

#[derive(Clone, Debug, derive_more::Deref)]
pub struct Offer {
    #[deref]
    pub way: Assessment,
    /// That of `way`, which always has one.
    pub speed: Speed,
    pub bill: Bill,
    pub needs: Needs,
    /// Those that count for this buyer.
    pub doubts: Vec<Doubt>,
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

    /// Whether it meets the needs beyond doubt, whatever it costs.
    pub fn is_sound(&self) -> bool {
        self.runs_well() && self.doubts.is_empty()
    }

    /// Whether it has a current price within the budget.
    pub fn is_affordable(&self) -> bool {
        self.price().is_some() && !self.misses(Need::Budget)
    }

    /// Its price, with what its bother counts for.
    pub(super) fn weighted_price(&self) -> f64 {
        self.bill.known_part() * self.bother()
    }

    fn bother(&self) -> f64 {
        let building = if self.bill.host.is_some() { BUILDING_IT } else { 0.0 };
        let power = self.bill.watts.unwrap_or(0.0) / 100.0 * A_HUNDRED_WATTS;
        1.0 + (f64::from(self.setup().chips() - 1) * A_FURTHER_CHIP + building + power)
            .min(MOST_BOTHER)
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
            (Some(_), Order::Cheapest) => {
                Rank::Cheapest { usd: self.weighted_price(), time: self.rough_time() }
            }
            (Some(usd), Order::Fastest) => Rank::Fastest { time: self.time() * self.bother(), usd },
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

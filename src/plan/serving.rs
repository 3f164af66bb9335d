//! Speed against the number of users.

use super::largest;
use crate::catalog::MAX_USERS;
use crate::estimate::{Estimator, Request, Timing};

pub struct Serving {
    /// For 1, 2, 3, 4, 6, 8… users while their caches fit, and for the most that do.
    pub timings: Vec<Timing>,
    /// The most users with room for their caches, if memory ends before the limit of a link.
    pub room_for: Option<u32>,
}

pub fn serving(estimator: &Estimator, request: Request) -> Serving {
    let with = |users| Request { users, ..request };
    let most = largest(MAX_USERS, |users| estimator.deployment.holds(with(users)));
    let counts = (0..=12).flat_map(|power| [1 << power, (3 << power) / 2]);
    let mut counts: Vec<u32> = counts.filter(|&users| users < most).chain([most.max(1)]).collect();
    counts.dedup();
    Serving {
        timings: counts.into_iter().filter_map(|users| estimator.timing(with(users))).collect(),
        room_for: (most < MAX_USERS).then_some(most),
    }
}

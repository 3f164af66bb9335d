//! Speed against the number of users.

use super::{Estimator, Request, Timing, largest};
use crate::catalog::MAX_USERS;

pub struct Concurrency {
    /// For 1, 2, 3, 4, 6, 8… users while their caches fit, and for the most that do.
    pub timings: Vec<Timing>,
    /// The most users who run at once, if that is under the limit of a link.
    pub room_for: Option<u32>,
    /// Whether that is the engine's own limit, and not the memory's.
    pub is_engine_limit: bool,
    /// Whether any more would wait their turn, and not keep the engine from starting.
    pub has_queue: bool,
}

impl Concurrency {
    pub fn of(estimator: &Estimator, request: Request) -> Concurrency {
        let with = |users| Request { users, ..request };
        let run_at_once = |users| {
            let memory = estimator.deployment.memory(with(users));
            memory.fit.fits() && memory.running == users
        };
        let most = largest(MAX_USERS, run_at_once);
        let counts = (0..=12).flat_map(|power| [1 << power, (3 << power) / 2]);
        let mut counts: Vec<u32> =
            counts.filter(|&users| users < most).chain([most.max(1)]).collect();
        counts.dedup();
        Concurrency {
            timings: counts.into_iter().filter_map(|users| estimator.timing(with(users))).collect(),
            room_for: (most < MAX_USERS).then_some(most),
            is_engine_limit: most == estimator.deployment.launch.max_running,
            has_queue: estimator.deployment.holds(with(most + 1)),
        }
    }
}

//! The long waits of a team: those that one request in twenty passes, and that of a burst.

use super::Assessment;
use crate::estimate::{Ranged, Request, Timing};
use crate::units::Seconds;

/// The share of requests that may wait longer.
const TAIL: f64 = 0.05;

/// The time behind other people's prompts that nineteen requests in twenty stay under. With the
/// machine reading for a share `busy` of the time, `n` prompts are ahead with the chance `busyⁿ`.
pub(super) fn queue_for_reading(
    typical: Timing,
    cold: Timing,
    turns: u32,
    mean_load: f64,
) -> Seconds {
    let cold_share = f64::from(turns).recip();
    let mean = |of: fn(f64) -> f64| {
        of(cold.reading.0) * cold_share + of(typical.reading.0) * (1.0 - cold_share)
    };
    let (reading, squared) = (mean(|time| time), mean(|time| time * time));
    let busy =
        (mean_load * reading / (typical.total().0 - typical.reading.0 + reading)).min(1.0 - TAIL);
    let ahead = (TAIL.ln() / busy.ln()).floor().min(f64::from(typical.users() - 1));
    // A request is more likely to arrive during a long prompt than during a short one.
    Seconds(ahead * squared / reading)
}

impl Assessment {
    /// A turn's wait, with the queue that one request in twenty finds. `wait` is the middle one's.
    pub(super) fn at_the_tail(&self, wait: Ranged<Seconds>) -> Ranged<Seconds> {
        let usual_queue = self.timing().map_or(Seconds(0.0), |timing| timing.queueing);
        let longer = (self.tail_queue - usual_queue).max(Seconds(0.0));
        wait.map(|end| end * ((wait.value + longer) / wait.value))
    }

    /// The wait that nineteen requests in twenty stay under. First turns count, unless they are rarer.
    pub fn long_wait(&self) -> Option<Ranged<Seconds>> {
        let has_many_first_turns = f64::from(self.job.workload.judged().turns) * TAIL <= 1.0;
        let (typical, cold) = (self.speed()?.ttft(), self.cold_wait?);
        let is_cold = has_many_first_turns && cold.value > typical.value;
        Some(self.at_the_tail(if is_cold { cold } else { typical }))
    }

    /// The last first word, if all the people begin at the same moment. It waits for every prompt,
    /// and for the answers of those who held the engine's places before it.
    pub fn burst_wait(&self) -> Option<Seconds> {
        let (people, first) = (self.job.people, self.session().turn(0));
        let timing = self.estimator().timing(Request { users: self.load.peak, ..first })?;
        let rounds_before = people.div_ceil(timing.request.users) - 1;
        let answers = timing.per_token * f64::from(first.answer) * f64::from(rounds_before);
        Some(timing.overhead + timing.reading * f64::from(people) + answers)
    }
}

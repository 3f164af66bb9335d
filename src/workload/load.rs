//! How many requests run at once, when each person pauses between theirs.

use crate::units::Seconds;

/// The share of requests that meet no more than the peak.
const PEAK_SHARE: f64 = 0.95;
/// Loads that are this much less likely than all the lower ones are left out.
const NEGLIGIBLE: f64 = 1e-9;

/// The requests that are under way as one arrives, with itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Load {
    pub mean: f64,
    /// Nineteen requests in twenty meet no more than this.
    pub peak: u32,
}

impl Load {
    /// A closed queue, in which others arrive at the rate of their pauses and leave at the
    /// machine's. `time_among(n)` is one request's time among `n`, or `None` if so many do not fit.
    pub fn of(people: u32, pause: Seconds, time_among: impl Fn(u32) -> Option<Seconds>) -> Self {
        if pause.0 == 0.0 || people == 1 {
            return Self { mean: people.into(), peak: people };
        }
        let Some(alone) = time_among(1) else { return Self { mean: 1.0, peak: 1 } };
        let mut times = Times { known: vec![alone], time_among };
        // How many times as likely it is to find this many others as one fewer.
        let mut odds = |others: u32| {
            f64::from(people - others) * times.among(others).0 / (pause.0 * f64::from(others))
        };
        // Erlang's recurrence: `chance` is that of the highest load so far, among those up to it.
        let (mut peak, mut chance, mut mean) = (1, 1.0, 1.0);
        while peak < people && chance > NEGLIGIBLE {
            let weight = chance * odds(peak);
            (peak, chance) = (peak + 1, weight / (1.0 + weight));
            mean += (f64::from(peak) - mean) * chance;
        }
        // Any two people will sometimes ask at once.
        let mut at_or_above = chance;
        while peak > 2 && at_or_above <= 1.0 - PEAK_SHARE {
            peak -= 1;
            chance /= odds(peak);
            at_or_above += chance;
        }
        Self { mean, peak }
    }
}

/// A request's time among 1, 2, 4… requests, worked out only as far as it is asked for.
struct Times<F> {
    known: Vec<Seconds>,
    time_among: F,
}

impl<F: Fn(u32) -> Option<Seconds>> Times<F> {
    /// On a straight line between two powers of two. Requests that do not fit take turns.
    fn among(&mut self, requests: u32) -> Seconds {
        let power = requests.ilog2() as usize;
        while self.known.len() <= power + 1 {
            let in_turns = self.known[self.known.len() - 1] * 2.0;
            self.known.push((self.time_among)(1 << self.known.len()).unwrap_or(in_turns));
        }
        let (below, above) = (self.known[power], self.known[power + 1]);
        below + (above - below) * (f64::from(requests) / f64::from(1 << power) - 1.0)
    }
}

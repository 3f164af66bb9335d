//! A whole conversation, turn by turn.

use crate::catalog::{Engine, Setup, Split};
use crate::estimate::{Deployment, Estimator, Fit, Ranged, Request, Speed};
use crate::scenario::{Conversation, Order, Reread, Scenario};
use crate::units::Seconds;

/// The turns that one set-up gets through. Cache misses count by their chance.
#[derive(Clone, Debug, Default)]
pub struct Turns {
    /// For each turn that fits: the wait for the first token when the cache holds.
    pub waits: Vec<Seconds>,
    pub reading: Seconds,
    pub writing: Seconds,
    pub tokens_read: f64,
    /// What a miss adds to the last turn that fits.
    pub miss: Option<Seconds>,
    /// The first turn, from 1, that does not fit.
    pub out_of_memory: Option<u32>,
    /// The first turn, from 1, that is longer than the model's context, if the memory lasts until then.
    pub out_of_context: Option<u32>,
    /// Whether the engine's rules keep it from starting at all.
    pub is_refused: bool,
    /// Of the last turn that fits. An SRAM chip has none.
    pub last: Option<(Speed, Fit)>,
}

impl Turns {
    /// The first turn, from 1, that cannot be had.
    pub fn stops_at(&self) -> Option<u32> {
        self.out_of_memory.or(self.out_of_context)
    }

    /// `None` unless every turn fits and is timed.
    pub fn total(&self) -> Option<Ranged<Seconds>> {
        let (last, _) = self.last.as_ref().filter(|_| self.stops_at().is_none())?;
        let (ttft, writing) = (last.ttft(), last.decode.band.around_time(self.writing));
        Some(Ranged {
            value: self.reading + self.writing,
            low: self.reading * (ttft.low / ttft.value) + writing.low,
            high: self.reading * (ttft.high / ttft.value) + writing.high,
        })
    }
}

/// One turn. A miss counts by its chance.
struct Turn {
    /// For the first token, when the cache holds.
    wait: Seconds,
    /// What a miss adds to that.
    miss: Seconds,
    reading: Seconds,
    writing: Seconds,
    tokens_read: f64,
}

/// `asked` gives each method the users, and what is cached before the first turn.
impl Conversation {
    /// The request of a turn, from 0. What the model wrote is in the cache already.
    pub fn request(self, asked: Request, index: u32) -> Request {
        let before = self.start + index * (self.added + self.written);
        let cached = if index == 0 { asked.cached } else { before };
        Request { prompt: before + self.added, answer: self.written, cached, ..asked }
    }

    pub fn last_request(self, asked: Request) -> Request {
        self.request(asked, self.turns - 1)
    }

    pub fn on(self, estimator: &Estimator, asked: Request) -> Turns {
        let mut turns =
            Turns { is_refused: !estimator.deployment.is_allowed(), ..Turns::default() };
        for index in 0..self.turns {
            if estimator.deployment.shape.is_exceeded_by(self.request(asked, index).context()) {
                turns.out_of_context = Some(index + 1);
                break;
            }
            let Some(turn) = self.turn(estimator, asked, index) else {
                // Without times, as on an SRAM chip, the memory still ends.
                if estimator.deployment.holds(self.request(asked, index)) {
                    continue;
                }
                turns.out_of_memory = Some(index + 1);
                break;
            };
            turns.waits.push(turn.wait);
            turns.reading += turn.reading;
            turns.writing += turn.writing;
            turns.tokens_read += turn.tokens_read;
            turns.miss = Some(turn.miss);
        }
        let last = (turns.waits.len() as u32).checked_sub(1);
        let last = last.map(|index| estimator.estimate(self.request(asked, index)));
        turns.last = last.and_then(|estimate| Some((estimate.speed?, estimate.memory.fit)));
        turns
    }

    /// Nearly the total of [`Self::on`], from four turns: the first, and the rest by Simpson's rule.
    pub fn rough_total(self, estimator: &Estimator, asked: Request) -> Option<Seconds> {
        let time =
            |index| self.turn(estimator, asked, index).map(|turn| turn.reading + turn.writing);
        let rest = self.turns - 1;
        if rest <= 3 {
            return (0..self.turns).map(time).sum();
        }
        let (second, last) = (time(1)?, time(rest)?);
        // An even number of turns has none in the middle, so the one before it is moved on by half a step.
        let half_step = (last - second) * (f64::from((1 + rest) % 2) / f64::from(2 * (rest - 1)));
        let middle = time(rest.div_ceil(2))? + half_step;
        Some(time(0)? + (second + middle * 4.0 + last) * (f64::from(rest) / 6.0))
    }

    fn turn(self, estimator: &Estimator, asked: Request, index: u32) -> Option<Turn> {
        let request = self.request(asked, index);
        let kept = if self.reread == Reread::AfterStart { self.start } else { 0 };
        let afresh = Request { cached: kept.min(request.cached), ..request };
        let (hit, missed) = (estimator.timing(request)?, estimator.timing(afresh)?);
        let chance = if index == 0 { 0.0 } else { self.miss };
        let mixed = |hit: Seconds, missed: Seconds| hit + (missed - hit) * chance;
        Some(Turn {
            wait: hit.ttft(),
            miss: missed.ttft() - hit.ttft(),
            reading: mixed(hit.ttft(), missed.ttft()),
            writing: mixed(hit.writing(), missed.writing()),
            tokens_read: request.fresh() + (afresh.fresh() - request.fresh()) * chance,
        })
    }
}

pub struct ConversationOn<'a> {
    pub setup: &'a Setup,
    pub engine: Engine,
    pub split: Option<Split>,
    pub turns: Turns,
}

/// The scenario's conversation on each of its set-ups.
pub fn conversations(scenario: &Scenario) -> Vec<ConversationOn<'_>> {
    let (Scenario { conversation, request, .. }, mut all) = (scenario, Vec::new());
    for estimator in scenario.estimators_for(conversation.last_request(*request)) {
        let Deployment { setup, engine, .. } = estimator.deployment;
        all.push(ConversationOn {
            setup,
            engine,
            split: estimator.deployment.split(),
            turns: conversation.on(&estimator, *request),
        });
    }
    all
}

impl Scenario {
    /// The longest request that a machine to buy has to hold for `users`. The conversation counts
    /// only where it is timed.
    pub fn longest_request(&self, users: u32) -> Request {
        let asked = Request { users, ..self.request };
        let last = self.conversation.last_request(asked);
        if self.needs.order == Order::Fastest && last.context() > asked.context() {
            last
        } else {
            asked
        }
    }
}

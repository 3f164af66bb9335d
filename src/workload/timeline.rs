//! A whole session on one set-up, timed turn by turn.

use super::{Conversation, Reread, Session};
use crate::estimate::{Estimator, Fit, Ranged, Request, Speed};
use crate::units::Seconds;

/// One turn. A miss of the cache counts by its chance.
#[derive(Clone, Copy, Debug)]
pub struct TurnTime {
    /// For the first token, when the cache holds.
    pub wait: Seconds,
    pub reading: Seconds,
    pub thinking: Seconds,
    pub writing: Seconds,
    pub tokens_read: f64,
}

/// Why a session ends early, and at which turn, from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    /// The engine's rules keep it from starting.
    Refused,
    OutOfMemory(u32),
    /// The turn is longer than the model's context.
    OutOfContext(u32),
}

#[derive(Clone, Debug, Default)]
pub struct Timeline {
    /// Those that can be had. An SRAM chip has none, since it has no estimates.
    pub turns: Vec<TurnTime>,
    pub stop: Option<Stop>,
    /// Of the last of `turns`.
    pub last: Option<(Speed, Fit)>,
    /// What a miss adds to the last of `turns`.
    pub late_miss: Option<Seconds>,
}

impl Stop {
    pub fn turn(self) -> u32 {
        match self {
            Self::Refused => 1,
            Self::OutOfMemory(turn) | Self::OutOfContext(turn) => turn,
        }
    }
}

impl Timeline {
    pub fn of(session: Session, estimator: &Estimator) -> Self {
        let (mut timeline, deployment) = (Self::default(), estimator.deployment);
        for index in 0..session.conversation.turns {
            let turn = session.time(estimator, index);
            timeline.stop = match turn {
                _ if !deployment.is_allowed() => Some(Stop::Refused),
                _ if deployment.shape.is_exceeded_by(session.turn(index).context()) => {
                    Some(Stop::OutOfContext(index + 1))
                }
                None if !deployment.holds(session.turn(index)) => {
                    Some(Stop::OutOfMemory(index + 1))
                }
                _ => None,
            };
            if timeline.stop.is_some() {
                break;
            }
            timeline.turns.extend(turn);
        }
        if let (Some(index), Some(turn)) =
            ((timeline.turns.len() as u32).checked_sub(1), timeline.turns.last())
        {
            let estimate = estimator.estimate(session.turn(index));
            timeline.late_miss =
                estimator.timing(session.missed(index)).map(|missed| missed.ttft() - turn.wait);
            timeline.last = estimate.speed.map(|speed| (speed, estimate.memory.fit));
        }
        timeline
    }

    pub fn sum(&self, part: fn(&TurnTime) -> Seconds) -> Seconds {
        self.turns.iter().map(part).sum()
    }

    pub fn reading(&self) -> Seconds {
        self.sum(|turn| turn.reading)
    }

    /// Thinking included.
    pub fn writing(&self) -> Seconds {
        self.sum(|turn| turn.thinking + turn.writing)
    }

    pub fn waits(&self) -> Vec<Seconds> {
        self.turns.iter().map(|turn| turn.wait).collect()
    }

    pub fn tokens_read(&self) -> f64 {
        self.turns.iter().map(|turn| turn.tokens_read).sum()
    }

    /// `None` unless every turn can be had and is timed.
    pub fn total(&self) -> Option<Ranged<Seconds>> {
        let (last, _) = self.last.as_ref().filter(|_| self.stop.is_none())?;
        let (ttft, writing) = (last.ttft(), last.decode.band.around_time(self.writing()));
        Some(Ranged {
            value: self.reading() + writing.value,
            low: self.reading() * (ttft.low / ttft.value) + writing.low,
            high: self.reading() * (ttft.high / ttft.value) + writing.high,
        })
    }
}

impl Session {
    /// A turn as it is when it misses the cache.
    fn missed(self, index: u32) -> Request {
        let (request, Conversation { start, reread, .. }) = (self.turn(index), self.conversation);
        let kept = if reread == Reread::AfterStart { start } else { 0 };
        Request { cached: kept.min(request.cached), ..request }
    }

    fn time(self, estimator: &Estimator, index: u32) -> Option<TurnTime> {
        let (request, afresh) = (self.turn(index), self.missed(index));
        let chance = if index == 0 { 0.0 } else { self.conversation.miss };
        let hit = estimator.timing(request)?;
        let missed = if chance > 0.0 { estimator.timing(afresh)? } else { hit };
        let mixed = |hit: Seconds, missed: Seconds| hit + (missed - hit) * chance;
        let output = mixed(hit.writing(), missed.writing());
        let thinking = output * (f64::from(self.thinking) / f64::from(request.answer));
        Some(TurnTime {
            wait: hit.ttft(),
            reading: mixed(hit.ttft(), missed.ttft()),
            thinking,
            writing: output - thinking,
            tokens_read: request.fresh() + (afresh.fresh() - request.fresh()) * chance,
        })
    }
}

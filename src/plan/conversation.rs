//! A whole conversation, turn by turn.

use crate::estimate::{Estimator, Fit, Ranged, Request, Speed};
use crate::scenario::Conversation;
use crate::units::Seconds;

/// The turns that one set-up gets through. Misses count by their chance.
#[derive(Clone, Debug)]
pub struct Talk {
    /// For each turn that fits: the wait for the first token when the cache holds.
    pub waits: Vec<Seconds>,
    pub reading: Seconds,
    pub writing: Seconds,
    pub tokens_read: f64,
    /// What a miss adds to the last turn that fits.
    pub miss: Seconds,
    /// The first turn, from 1, that does not fit.
    pub out_of_memory: Option<u32>,
    /// Of the last turn that fits. An SRAM chip has none.
    pub last: Option<(Speed, Fit)>,
}

impl Talk {
    pub fn total(&self) -> Option<Ranged<Seconds>> {
        let (last, _) = self.last.as_ref().filter(|_| self.out_of_memory.is_none())?;
        let (first, band) = (last.first_token(), last.decode.band.around_time(self.writing));
        Some(Ranged {
            value: self.reading + self.writing,
            low: self.reading * (first.low / first.value) + band.low,
            high: self.reading * (first.high / first.value) + band.high,
        })
    }
}

/// The request of a turn, from 0. What the model wrote is in the cache already; the first turn
/// has what `base` says is cached.
pub fn turn(conversation: Conversation, index: u32, base: Request) -> Request {
    let before = conversation.start + index * (conversation.added + conversation.written);
    let cached = if index == 0 { base.cached } else { before };
    Request { prompt: before + conversation.added, answer: conversation.written, cached, ..base }
}

pub fn talk(estimator: &Estimator, conversation: Conversation, base: Request) -> Talk {
    let zero = Seconds(0.0);
    let mut talk = Talk {
        waits: Vec::new(),
        reading: zero,
        writing: zero,
        tokens_read: 0.0,
        miss: zero,
        out_of_memory: None,
        last: None,
    };
    for index in 0..conversation.turns {
        let request = turn(conversation, index, base);
        let afresh = Request { cached: 0, ..request };
        let Some((hit, missed)) = estimator.timing(request).zip(estimator.timing(afresh)) else {
            // An SRAM chip has no times, but its memory still ends.
            if estimator.deployment.memory(request).fit.runs() {
                continue;
            }
            talk.out_of_memory = Some(index + 1);
            break;
        };
        let chance = if index == 0 { 0.0 } else { conversation.miss };
        let mixed = |hit: Seconds, missed: Seconds| hit + (missed - hit) * chance;
        talk.waits.push(hit.first_token());
        talk.reading = talk.reading + mixed(hit.first_token(), missed.first_token());
        talk.writing = talk.writing + mixed(hit.writing(), missed.writing());
        talk.tokens_read += request.fresh() + (afresh.fresh() - request.fresh()) * chance;
        talk.miss = missed.first_token() - hit.first_token();
    }
    let last = (talk.waits.len() as u32).checked_sub(1);
    let last = last.map(|index| estimator.estimate(turn(conversation, index, base)));
    talk.last = last.and_then(|it| Some((it.speed?, it.memory.fit)));
    talk
}

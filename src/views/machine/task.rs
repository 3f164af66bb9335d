//! The pick's whole task as one strip of reading, thinking and writing.

use super::Ranking;
use crate::report::bars::{self, Keys};
use crate::report::{Action, Stripe, words};
use crate::scenario::{Change, OpenRow};
use crate::search::{Assessment, Job};
use crate::text::figure;
use std::sync::Arc;

#[derive(Clone, PartialEq)]
pub struct Task {
    /// Stands over the strip's start.
    pub start: String,
    /// Stands over its end.
    pub whole: String,
    pub strip: Vec<Stripe>,
    pub keys: Keys,
    /// The same file with less thinking, or with its usual thinking again.
    pub other_thinking: Option<Action>,
}

impl Task {
    /// Of the pick, or else the nearest model that runs. `None` for one request, whose row shows it.
    pub fn of(ranking: &Ranking) -> Option<Self> {
        let way = &ranking.pick().or(ranking.nearest())?.way;
        let (timeline, workload) = (way.timeline(), way.workload());
        let [first, _, ..] = timeline.turns[..] else { return None };
        Some(Self {
            start: format!("Cold start: {}", figure::time(first.wait)),
            whole: format!(
                "{}, to {} tokens: {}",
                figure::counted(workload.task().turns, "turn"),
                words::in_k(workload.peak_tokens(way.model())),
                figure::time(timeline.total()?.value)
            ),
            strip: bars::strip(timeline),
            keys: Keys::of([way]),
            other_thinking: other_thinking(way),
        })
    }
}

/// It opens the model's row, where the command has the flag for that.
pub fn other_thinking(way: &Assessment) -> Option<Action> {
    let mut job = Job::clone(&way.job);
    let thinking = (!job.workload.conversation.asks_for_least_thinking()).then_some(0);
    job.workload.conversation.thinking = thinking;
    let other = Arc::new(job).assess(&way.candidate);
    let kind = match (way.thinking_tokens(), other.thinking_tokens()) {
        (now, then) if now == then => return None,
        (_, 0) => "Without thinking",
        (now, then) if then < now => "At low effort",
        _ => "With its usual thinking",
    };
    let row = OpenRow { format: Some(way.format()), ..OpenRow::of(way.model()) };
    let text = format!("{kind}: {} a turn", figure::time(other.timing()?.total()));
    Some(Action::new(text, [Change::Thinking(thinking), row.into()]))
}

//! The document of `tokenpace plan`: one request on each machine, and the answer to the question.

use super::EstimateDocument;
use super::conversation::{ConversationOn, conversations};
use super::crossover::sweep::{Crossover, Lead, sweep};
use crate::estimate::Ranged;
use crate::report::Block;
use crate::scenario::{Question, Scenario};
use crate::units::Seconds;
use crate::workload::Stop;
use serde::Serialize;

#[derive(Serialize)]
pub struct PlanDocument<Answer> {
    #[serde(flatten)]
    pub estimate: EstimateDocument,
    pub plan: Answer,
}

#[derive(Serialize)]
#[serde(tag = "question", rename_all = "lowercase")]
pub enum Answer {
    Conversation {
        results: Vec<ConversationResult>,
    },
    Crossover {
        results: Vec<Curve>,
        crossovers: Vec<Crossing>,
        leads: Vec<Leader>,
        too_close: Vec<(u32, u32)>,
        uncertain: Vec<(u32, u32)>,
    },
}

#[derive(Serialize)]
pub struct ConversationResult {
    chip: String,
    total_s: Option<Seconds>,
    total_range_s: Option<[Seconds; 2]>,
    reading_s: Option<Seconds>,
    writing_s: Option<Seconds>,
    tokens_read: u64,
    waits_s: Vec<Seconds>,
    miss_s: Option<Seconds>,
    out_of_memory_at_turn: Option<u32>,
    out_of_context_at_turn: Option<u32>,
}

#[derive(Serialize)]
pub struct Curve {
    chip: String,
    prompts: Vec<u32>,
    totals_s: Vec<Seconds>,
    memory_ends_at: Option<u32>,
}

#[derive(Serialize)]
pub struct Crossing {
    prompt: u32,
    total_s: Seconds,
    before: String,
    after: String,
}

#[derive(Serialize)]
pub struct Leader {
    chip: String,
    from_prompt: u32,
}

impl PlanDocument<Answer> {
    /// `notices` are those of reading the input.
    pub fn new(scenario: &Scenario, notices: &[String]) -> Self {
        let mut estimate = EstimateDocument::new(scenario, notices);
        estimate.verdict = Block::headline(&super::report(scenario));
        let plan = match scenario.compare.question {
            Some(Question::Crossover) => crossover(scenario),
            Some(Question::Conversation) | None => conversation(scenario),
        };
        Self { estimate, plan }
    }
}

fn conversation(scenario: &Scenario) -> Answer {
    let result = |ConversationOn { setup, timeline, .. }| {
        let total = timeline.total();
        ConversationResult {
            chip: setup.entry(),
            total_s: total.map(|total| total.value),
            total_range_s: total.map(Ranged::ends),
            reading_s: total.and(Some(timeline.reading())),
            writing_s: total.and(Some(timeline.writing())),
            tokens_read: timeline.tokens_read().round() as u64,
            waits_s: timeline.waits(),
            miss_s: timeline.late_miss,
            out_of_memory_at_turn: timeline
                .stop
                .filter(|stop| !matches!(stop, Stop::OutOfContext(_)))
                .map(Stop::turn),
            out_of_context_at_turn: timeline
                .stop
                .filter(|stop| matches!(stop, Stop::OutOfContext(_)))
                .map(Stop::turn),
        }
    };
    Answer::Conversation { results: conversations(scenario).into_iter().map(result).collect() }
}

fn crossover(scenario: &Scenario) -> Answer {
    let (sweep, entry) = (sweep(scenario), |index: usize| scenario.compare.setups[index].entry());
    let curve = |index| {
        let (prompts, totals_s) = sweep.points(index).unzip();
        let memory_ends_at = sweep.ends[index].map(|(prompt, _)| prompt);
        Curve { chip: entry(index), prompts, totals_s, memory_ends_at }
    };
    let crossing = |&Crossover { prompt, total, before, after }| Crossing {
        prompt,
        total_s: total,
        before: entry(before),
        after: entry(after),
    };
    let leader = |lead: &Lead| Leader { chip: entry(lead.setup), from_prompt: lead.from };
    Answer::Crossover {
        results: (0..scenario.compare.setups.len()).map(curve).collect(),
        crossovers: sweep.crossovers.iter().map(crossing).collect(),
        leads: sweep.leads.iter().map(leader).collect(),
        too_close: sweep.too_close,
        uncertain: sweep.uncertain,
    }
}

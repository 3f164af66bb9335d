//! The answer to a Plan question.

use super::EstimateDocument;
use super::needs::NeedsAnswer;
use crate::estimate::Ranged;
use crate::plan::buying::Search;
use crate::plan::conversation::{ConversationOn, conversations};
use crate::plan::crossover::{Crossover, Lead, sweep};
use crate::report::{self, Block};
use crate::scenario::{Question, Scenario};
use crate::units::Seconds;
use serde::Serialize;

#[derive(Serialize)]
pub struct PlanDocument {
    #[serde(flatten)]
    estimate: EstimateDocument,
    plan: Answer,
}

#[derive(Serialize)]
#[serde(tag = "question", rename_all = "lowercase")]
enum Answer {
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
    Needs(NeedsAnswer),
}

#[derive(Serialize)]
struct ConversationResult {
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
struct Curve {
    chip: String,
    prompts: Vec<u32>,
    totals_s: Vec<Seconds>,
    memory_ends_at: Option<u32>,
}

#[derive(Serialize)]
struct Crossing {
    prompt: u32,
    total_s: Seconds,
    before: String,
    after: String,
}

#[derive(Serialize)]
struct Leader {
    chip: String,
    from_prompt: u32,
}

impl PlanDocument {
    /// `notices` are those of reading the input.
    pub fn new(scenario: &Scenario, notices: &[String]) -> Self {
        let mut estimate = EstimateDocument::new(scenario, notices);
        // The question's own warnings go between the notices and those of the estimate.
        let mut warnings = report::plan::warnings(scenario);
        warnings.retain(|warning| !estimate.notices.contains(warning));
        estimate.notices.splice(notices.len()..notices.len(), warnings);
        let (blocks, plan) = match scenario.question {
            Question::Conversation => (report::plan::report(scenario), conversation(scenario)),
            Question::Crossover => (report::plan::report(scenario), crossover(scenario)),
            Question::Needs => {
                let search = Search::of(scenario);
                (report::plan::needs::verdict(&search), Answer::Needs(NeedsAnswer::new(&search)))
            }
        };
        estimate.verdict = Block::headline(&blocks);
        Self { estimate, plan }
    }
}

fn conversation(scenario: &Scenario) -> Answer {
    let result = |ConversationOn { setup, turns, .. }| {
        let total = turns.total();
        ConversationResult {
            chip: setup.entry(),
            total_s: total.map(|total| total.value),
            total_range_s: total.map(Ranged::ends),
            reading_s: total.and(Some(turns.reading)),
            writing_s: total.and(Some(turns.writing)),
            tokens_read: turns.tokens_read.round() as u64,
            waits_s: turns.waits,
            miss_s: turns.miss,
            out_of_memory_at_turn: turns.out_of_memory,
            out_of_context_at_turn: turns.out_of_context,
        }
    };
    Answer::Conversation { results: conversations(scenario).into_iter().map(result).collect() }
}

fn crossover(scenario: &Scenario) -> Answer {
    let (sweep, entry) = (sweep(scenario), |index: usize| scenario.setups[index].entry());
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
        results: (0..scenario.setups.len()).map(curve).collect(),
        crossovers: sweep.crossovers.iter().map(crossing).collect(),
        leads: sweep.leads.iter().map(leader).collect(),
        too_close: sweep.too_close,
        uncertain: sweep.uncertain,
    }
}

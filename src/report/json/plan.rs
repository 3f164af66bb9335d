//! The answer to a Plan question.

use super::EstimateDocument;
use crate::catalog::{Engine, Split};
use crate::estimate::Ranged;
use crate::plan::conversation::{ConversationOn, conversations};
use crate::plan::crossover::{Crossover, Lead, sweep};
use crate::plan::search::{Candidate, Need, search};
use crate::report::{self, Block, Line, words};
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
    Needs {
        results: Vec<Recommendation>,
        nearest_misses: Vec<Recommendation>,
        api_usd_per_million_tokens: Option<f64>,
    },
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

#[derive(Serialize)]
struct Recommendation {
    chip: String,
    engine: Engine,
    split: Option<Split>,
    link: String,
    first_token_s: Seconds,
    tokens_per_s: f64,
    binds: Need,
    usd: Option<f64>,
    price_kind: Option<String>,
    usd_per_million_tokens: Option<f64>,
}

impl PlanDocument {
    /// `notices` are those of reading the input.
    pub fn new(scenario: &Scenario, notices: &[String]) -> Self {
        let mut estimate = EstimateDocument::new(scenario, notices);
        // The question's own warnings go between the notices and those of the estimate.
        let mut warnings = report::plan::warnings(scenario);
        warnings.retain(|warning| !estimate.notices.contains(warning));
        estimate.notices.splice(notices.len()..notices.len(), warnings);
        let blocks = report::plan::report(scenario);
        estimate.verdict = blocks.iter().find_map(Block::line).map(Line::text).unwrap_or_default();
        let plan = match scenario.question {
            Question::Conversation => conversation(scenario),
            Question::Crossover => crossover(scenario),
            Question::Needs => needs(scenario),
        };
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

fn needs(scenario: &Scenario) -> Answer {
    let search = search(scenario);
    let recommendation = |candidate: &Candidate| Recommendation {
        chip: candidate.setup.entry(),
        engine: candidate.engine,
        split: candidate.split,
        link: scenario.with(candidate.changes()).link(),
        first_token_s: candidate.speed.timing.ttft(),
        tokens_per_s: candidate.speed.timing.writing_rate(),
        binds: candidate.tightest().0,
        usd: candidate.dollars,
        price_kind: candidate.chip_price.map(words::price),
        usd_per_million_tokens: candidate.dollars_per_million_tokens,
    };
    Answer::Needs {
        results: search.found.iter().map(recommendation).collect(),
        nearest_misses: search.misses.iter().map(recommendation).collect(),
        api_usd_per_million_tokens: scenario.costs.api,
    }
}

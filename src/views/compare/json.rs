//! One request on each chip.

use super::{offers, verdict};
use crate::catalog::{Engine, Split};
use crate::estimate::{Effect, cache_tokens, longest_context};
use crate::report::json::StartFields;
use crate::report::problems::problems;
use crate::report::{Action, Block, Line};
use crate::scenario::Scenario;
use crate::search::{Assessment, chips_needed};
use crate::units::{Bytes, Seconds};
use crate::views::own;
use serde::Serialize;

#[derive(Serialize)]
pub struct EstimateDocument {
    pub link: String,
    pub verdict: String,
    pub notices: Vec<String>,
    diagnosis: Vec<String>,
    model: ModelSummary,
    results: Vec<ChipResult>,
}

#[derive(Serialize)]
struct ModelSummary {
    name: String,
    total_parameters: u64,
    active_parameters: u64,
    weights_bytes: Bytes,
}

#[derive(Serialize)]
struct ChipResult {
    chip: String,
    engine: Engine,
    split: Option<Split>,
    starts: bool,
    problems: Vec<String>,
    remedies: Vec<Remedy>,
    #[serde(flatten)]
    start: StartFields,
    fit: &'static str,
    only_just: bool,
    weights_bytes: Bytes,
    kv_bytes: Bytes,
    needed_bytes: Bytes,
    shortfall_bytes: Bytes,
    offloaded_bytes: Bytes,
    offloaded_layers: u32,
    offloaded_expert_layers: u32,
    longest_context: u32,
    cache_tokens: u64,
    running_users: Option<u32>,
    chips_needed: Option<u32>,
    ceilings_only: bool,
    first_token_s: Option<Seconds>,
    total_s: Option<Seconds>,
    prefill_tokens_per_s: Option<f64>,
    decode_tokens_per_s: Option<f64>,
    writing_tokens_per_s: Option<f64>,
    total_tokens_per_s: Option<f64>,
    served_tokens_per_s: Option<f64>,
    decode_ceiling_tokens_per_s: Option<f64>,
    prefill_ceiling_tokens_per_s: Option<f64>,
    measured_runs: MeasuredRuns,
    ranges: Option<Ranges>,
    untested: Option<Vec<Effect>>,
}

#[derive(Serialize)]
struct Remedy {
    text: String,
    link: String,
}

#[derive(Serialize)]
struct MeasuredRuns {
    prefill: u32,
    decode: u32,
}

#[derive(Serialize)]
struct Ranges {
    first_token_s: [Seconds; 2],
    total_s: [Seconds; 2],
    prefill_tokens_per_s: [f64; 2],
    decode_tokens_per_s: [f64; 2],
}

impl EstimateDocument {
    /// `notices` are those of reading the input; the scenario's warnings follow them.
    pub fn new(scenario: &Scenario, notices: &[String]) -> Self {
        let (model, outcomes) = (&scenario.compare.config.model, scenario.outcomes());
        let diagnosis = own::diagnosis(&scenario.own.runs);
        Self {
            link: scenario.link(),
            verdict: verdict::verdict(scenario, &outcomes).text(),
            notices: [notices, &super::warnings(scenario)].concat(),
            diagnosis: diagnosis.iter().filter_map(Block::line).map(Line::text).collect(),
            model: ModelSummary {
                name: model.name.clone(),
                total_parameters: model.shape.total_parameters().round() as u64,
                active_parameters: model.shape.active_parameters().round() as u64,
                weights_bytes: scenario.compare.config.weights(),
            },
            results: outcomes.iter().map(|outcome| result(scenario, outcome)).collect(),
        }
    }
}

fn result(scenario: &Scenario, outcome: &Assessment) -> ChipResult {
    let (deployment, request) = (&outcome.deployment(), outcome.request);
    let (setup, estimate) = (outcome.setup(), &outcome.estimate);
    let (memory, speed) = (estimate.memory, estimate.speed.as_ref());
    let offers = if estimate.starts { Vec::new() } else { offers::to_run(scenario, setup) };
    let remedy = |Action { text, changes }| Remedy { text, link: scenario.with(changes).link() };
    let timing = speed.map(|speed| speed.timing);
    let ceilings = memory.fit.fits().then_some(estimate.ceilings);
    let needed = chips_needed(&scenario.candidate(setup), request);
    ChipResult {
        chip: setup.entry(),
        engine: deployment.engine,
        split: deployment.split(),
        starts: estimate.starts,
        problems: problems(deployment, memory.fit),
        remedies: offers.into_iter().map(remedy).collect(),
        start: scenario.command_for(outcome).into(),
        fit: memory.fit.into(),
        only_just: memory.is_tight,
        weights_bytes: memory.weights,
        kv_bytes: memory.one_cache,
        needed_bytes: memory.needed(),
        shortfall_bytes: memory.fit.shortfall(),
        offloaded_bytes: memory.fit.spilled(),
        offloaded_layers: memory.load.spill.layers,
        offloaded_expert_layers: memory.load.spill.expert_layers,
        longest_context: longest_context(deployment, request.users),
        cache_tokens: cache_tokens(deployment, request),
        running_users: estimate.starts.then_some(memory.running),
        chips_needed: needed.map(|linked| linked.chips()),
        ceilings_only: setup.chip.is_sram(),
        first_token_s: timing.map(|timing| timing.ttft()),
        total_s: timing.map(|timing| timing.total()),
        prefill_tokens_per_s: timing.map(|timing| timing.prefill_rate()),
        decode_tokens_per_s: timing.map(|timing| timing.decode_rate()),
        writing_tokens_per_s: timing.map(|timing| timing.writing_rate()),
        total_tokens_per_s: timing.map(|timing| timing.total_rate()),
        served_tokens_per_s: timing.map(|timing| timing.served_rate()),
        decode_ceiling_tokens_per_s: ceilings.map(|ceilings| ceilings.decode()),
        prefill_ceiling_tokens_per_s: ceilings.map(|ceilings| ceilings.prefill()),
        measured_runs: MeasuredRuns {
            prefill: speed.map_or(0, |speed| speed.prefill.basis.runs()),
            decode: speed.map_or(0, |speed| speed.decode.basis.runs()),
        },
        ranges: speed.map(|speed| Ranges {
            first_token_s: speed.ttft().ends(),
            total_s: speed.total().ends(),
            prefill_tokens_per_s: speed.prefill_rate().ends(),
            decode_tokens_per_s: speed.decode_rate().ends(),
        }),
        untested: speed.map(|speed| speed.untested.clone()),
    }
}

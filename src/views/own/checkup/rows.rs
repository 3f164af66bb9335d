//! A benchmark's tests as rows of `measurements.csv`.

use super::{Checkup, Doubt, Draft, DraftError};
use crate::catalog::{
    ChipKind, Engine, InRam, Metric, Model, Phase, Run, RunRow, Runtime, Setup, Shape,
};
use crate::estimate::{Calibration, Deployment, EngineConfig, Offload, Replay, Spill};
use crate::import::bench::{Drafts, LeftOut, Settings, Test};
use crate::scenario::{OwnItems, OwnRun};
use crate::text::figure::rounded;
use itertools::Itertools;

/// More system RAM than any model needs, in GiB.
const AMPLE_RAM: f64 = 16_384.0;

/// Why a test that was read gives no run on this machine.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SetAside {
    #[error(transparent)]
    Reading(#[from] LeftOut),

    #[error("Tests that keep both whole layers and further experts in RAM, which is not modelled.")]
    TwoKindsOfOffload,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Runs {
    pub runs: Vec<OwnRun>,
    pub left_out: Vec<SetAside>,
    /// Whether the engine chose what to keep in system RAM, so that it had to be estimated.
    pub has_estimated_offload: bool,
}

impl Draft {
    pub fn runs(&self) -> Result<Runs, DraftError> {
        let (machine, model) = self.checked()?;
        let mut own = OwnItems::default();
        own.add_model(model);
        machine.groups().for_each(|group| own.add_chip(&group.chip));
        let left_out = self.bench.left_out.iter().cloned().map_into().collect();
        let mut found = Runs { left_out, ..Runs::default() };
        for test in &self.bench.tests {
            let mut row = self.row(test, machine, model);
            let mut in_ram = stated_in_ram(&test.settings, &model.shape, machine);
            if in_ram == Ok(None) && self.offloads_by_itself(&test.settings) {
                in_ram = Ok(needed_in_ram(&OwnRun::new(row.clone(), &own)?.run));
                if in_ram != Ok(None) {
                    found.has_estimated_offload = true;
                    add_note(&mut row, "offload_layers is estimated");
                }
            }
            let run = match in_ram {
                Ok(in_ram) => Ok(OwnRun::new(self.with_offload(row, in_ram), &own)?),
                Err(why) => Err(why),
            };
            match run.and_then(|run| self.unless_cached(run)) {
                Ok(run) => found.runs.push(run),
                Err(why) if found.left_out.contains(&why) => {}
                Err(why) => found.left_out.push(why),
            }
        }
        Ok(found)
    }

    fn row(&self, test: &Test, machine: &Setup, model: &Model) -> RunRow {
        let (subject, settings, answers) = (&self.bench.subject, &test.settings, &self.answers);
        let figure = |value: Option<f64>, digits| shown(value.map(|value| rounded(value, digits)));
        let split = (machine.chips() > 1).then(|| settings.split.unwrap_or(answers.split));
        let as_run =
            if subject.description.is_empty() { &subject.name } else { &subject.description };
        let earlier = if test.has_open_depth { answers.earlier_tokens } else { 0 };
        let answer = if test.has_open_length() { answers.answer_tokens } else { test.answer };
        let load = test.load.filter(|load| !load.has_derived_users);
        let is_burst =
            |requests| if requests == test.users && requests > 1 { "burst" } else { "closed" };
        let mut row = RunRow {
            source: "yours".into(),
            split: shown(split),
            model: model.id.clone(),
            model_as_run: as_run.clone(),
            quant: answers.format.id.clone(),
            weights_gb: figure(subject.size.map(|size| size.gb()), 4),
            kv: settings.kv.unwrap_or(answers.kv).to_string(),
            engine: answers.engine.to_string(),
            engine_version: settings.engine_version.clone(),
            date: settings.date.clone(),
            phase: test.phase.to_string(),
            metric: metric_name(test.metric).into(),
            prompt: test.prompt.to_string(),
            answer: answer.to_string(),
            depth: (test.depth + earlier).to_string(),
            users: test.users.to_string(),
            tokens_per_s: figure(Some(test.tokens_per_s), 7),
            backend: settings.backend.clone(),
            micro_batch: shown(settings.micro_batch),
            ttft_ms: figure(load.map(|load| load.mean_ttft_ms), 6),
            median_ttft_ms: figure(load.map(|load| load.median_ttft_ms), 6),
            arrival: shown(load.map(|load| is_burst(load.requests))),
            flash_attention: shown(
                settings.flash_attention.map(|on| if on { "yes" } else { "no" }),
            ),
            requests: shown(test.load.map(|load| load.requests)),
            ..drafting(test.drafts, settings, answers.engine)
        };
        if test.load.is_some_and(|load| load.has_derived_users) {
            add_note(&mut row, "users is a mean");
        }
        if test.has_open_length() {
            add_note(&mut row, "answer is not counted");
        }
        row.on(machine)
    }

    fn with_offload(&self, row: RunRow, in_ram: Option<InRam>) -> RunRow {
        let is_integrated = self.answers.machine.as_ref().is_some_and(|it| it.chip.is_integrated());
        let named = self.answers.ram_gb_per_s.filter(|_| is_integrated || in_ram.is_some());
        let row = RunRow { ram_gbs: named.map(|gb_s| gb_s.to_string()).unwrap_or_default(), ..row };
        let Some(InRam { layers, experts_only }) = in_ram else { return row };
        RunRow {
            offload_layers: layers.to_string(),
            offload_kind: if experts_only { "experts" } else { "layers" }.into(),

            ..row
        }
    }

    /// Ollama and llama.cpp's server move what does not fit into system RAM, unless told otherwise.
    fn offloads_by_itself(&self, settings: &Settings) -> bool {
        let is_llama_cpp = self.answers.engine.runtime() == Runtime::Ggml;
        settings.is_fitted
            || (is_llama_cpp && !self.bench.tool.states_settings && !settings.is_placed)
    }

    /// No machine reads above its ceiling, so such a request's prompt was in the cache.
    fn unless_cached(&self, own: OwnRun) -> Result<OwnRun, SetAside> {
        let is_cached = self.bench.tool.times_requests
            && own.run.phase == Phase::Prefill
            && Checkup::of(&own).is_some_and(|it| it.doubt == Some(Doubt::AboveCeiling));
        if is_cached { Err(LeftOut::CachedPrompt.into()) } else { Ok(own) }
    }
}

fn shown(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn add_note(row: &mut RunRow, note: &str) {
    row.notes += if row.notes.is_empty() { "" } else { "; " };
    row.notes += note;
}

fn metric_name(metric: Metric) -> &'static str {
    match metric {
        Metric::Direct => "direct",
        Metric::Ttft => "ttft",
        Metric::Tpot => "tpot",
        Metric::EndToEnd => "e2e",
    }
}

/// A row with only the columns about drafts.
fn drafting(drafts: Option<Drafts>, settings: &Settings, engine: Engine) -> RunRow {
    let Some(Drafts { drafted, accepted }) = drafts else { return RunRow::default() };
    let count = drafted.round().clamp(1.0, 64.0);
    let mentions = |words: [&str; 2]| words.iter().any(|word| settings.drafter.contains(word));
    let drafter = match engine.runtime() {
        _ if mentions(["ngram", "lookup"]) => "ngram",
        Runtime::Ggml if !mentions(["mtp", "eagle"]) => "model",
        _ => "head",
    };
    RunRow {
        draft: count.to_string(),
        drafter: drafter.into(),
        accept: rounded(1.0 + accepted.min(count), 4).to_string(),
        accept_kind: "length".into(),
        ..RunRow::default()
    }
}

/// What `-ngl`, `--n-cpu-moe` and `-ot` left in system RAM.
fn stated_in_ram(
    settings: &Settings,
    shape: &Shape,
    machine: &Setup,
) -> Result<Option<InRam>, SetAside> {
    let whole = settings.gpu_layers.map_or(0, |flag| shape.layers_left_by(flag));
    let experts = shape.expert_layers_in(&settings.experts_in_ram);
    let in_ram = |layers, experts_only| Ok(Some(InRam { layers, experts_only }));
    match (whole, experts) {
        (0, 0) => Ok(None),
        _ if machine.chip.kind == ChipKind::Cpu => Ok(None),

        (0, experts) => in_ram(experts, true),
        (whole, experts) if experts <= whole => in_ram(whole, false),
        _ => Err(SetAside::TwoKindsOfOffload),
    }
}

/// The least that a run's cards have to leave in system RAM.
pub fn needed_in_ram(run: &Run) -> Option<InRam> {
    let Replay { config, request, .. } = Replay::new(run.clone());
    let config =
        EngineConfig { offload: Offload { ram_gib: AMPLE_RAM, ..config.offload }, ..config };
    let way = (run.engine, run.split);
    let deployment = Deployment::new(&config, &run.setup, way, Calibration::shipped());
    match deployment.memory(request).load.spill {
        Spill { expert_layers: 0, layers: 0 } => None,
        Spill { expert_layers: 0, layers } => Some(InRam { layers, experts_only: false }),
        Spill { expert_layers: layers, .. } => Some(InRam { layers, experts_only: true }),
    }
}

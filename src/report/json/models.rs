//! Every model on one machine.

use super::start::StartFields;
use crate::catalog::{Engine, Rating, RatingScale};
use crate::command::Command;
use crate::plan::models::{Owner, Ranked, Ranking, Trial};
use crate::report::machine;
use crate::report::problems::problems;
use crate::scenario::Scenario;
use crate::units::{Bytes, Seconds};
use serde::Serialize;

#[derive(Serialize)]
pub struct ModelsDocument {
    link: String,
    verdict: String,
    notices: Vec<String>,
    machine: String,
    pick: Option<String>,
    faster: Option<String>,
    stronger: Option<String>,
    quality_source: QualitySource,
    models: Vec<ModelResult>,
}

#[derive(Serialize)]
struct QualitySource {
    name: &'static str,
    owner: &'static str,
    date: String,
    address: &'static str,
    licence: &'static str,
}

#[derive(Serialize)]
struct ModelResult {
    model: String,
    name: String,
    group: &'static str,
    format: &'static str,
    engine: Engine,
    fit: &'static str,
    starts: bool,
    problems: Vec<String>,
    weights_bytes: Bytes,
    shortfall_bytes: Bytes,
    first_token_s: Option<Seconds>,
    decode_tokens_per_s: Option<f64>,
    writing_tokens_per_s: Option<f64>,
    total_s: Option<Seconds>,
    longest_context: u32,
    quality: Option<f64>,
    #[serde(flatten)]
    start: StartFields,
    link: String,
}

impl ModelsDocument {
    /// `notices` are those of reading the input; the answer's warnings follow them.
    pub fn new(scenario: &Scenario, notices: &[String]) -> Self {
        let ranking = Ranking::of(scenario);
        let owner = &ranking.owner;
        let id = |ranked: &Ranked| ranked.trial.model().id.clone();
        let RatingScale { name, owner: author, date, address, licence, .. } = RatingScale::main();
        Self {
            link: scenario.link(),
            verdict: machine::verdict(&ranking).text(),
            notices: [notices, &machine::notices(owner)].concat(),
            machine: owner.machine.entry(),
            pick: ranking.pick().map(id),
            faster: ranking.faster().map(id),
            stronger: ranking.stronger().map(id),
            quality_source: QualitySource {
                name,
                owner: author,
                date: date.to_string(),
                address,
                licence,
            },
            models: ranking.models.iter().map(|ranked| result(owner, &ranked.trial)).collect(),
        }
    }
}

fn result(owner: &Owner, trial: &Trial) -> ModelResult {
    let deployment = owner.estimator(&trial.config).deployment;
    let (model, memory, timing) = (trial.model(), trial.estimate.memory, trial.timing());
    ModelResult {
        model: model.id.clone(),
        name: model.name.clone(),
        group: trial.group.into(),
        format: &trial.config.format.id,
        engine: trial.engine,
        fit: memory.fit.into(),
        starts: trial.estimate.starts,
        problems: problems(&deployment, memory.fit),
        weights_bytes: memory.weights,
        shortfall_bytes: memory.fit.shortfall(),
        first_token_s: timing.map(|timing| timing.ttft()),
        decode_tokens_per_s: timing.map(|timing| timing.decode_rate()),
        writing_tokens_per_s: timing.map(|timing| timing.writing_rate()),
        total_s: timing.map(|timing| timing.total()),
        longest_context: owner.longest_context(trial),
        quality: Rating::main_score(model),
        start: Command::of(&deployment, owner.scenario.request).into(),
        link: owner.scenario.with(owner.open_in_try_it(trial)).link(),
    }
}

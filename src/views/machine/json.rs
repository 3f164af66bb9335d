//! Every model on one machine.

use super::{Assessment, chosen_way};
use crate::catalog::{Engine, Rating, RatingScale};
use crate::estimate::longest_context;
use crate::report::json::{StartFields, WorkFields};
use crate::report::problems::problems;
use crate::scenario::Scenario;
use crate::search::Ranked;
use crate::units::{Bytes, Seconds};
use crate::views::compare::open_in_try_it;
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
    reason: Option<String>,
    quality_source: QualitySource,
    coding_scale: Option<&'static str>,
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
    work: WorkFields,
    superseded_by: Option<String>,
    coding_score: Option<f64>,
    link: String,
}

impl ModelsDocument {
    /// `notices` are those of reading the input; the answer's warnings follow them.
    pub fn new(scenario: &Scenario, notices: &[String]) -> Self {
        let ranking = super::ranking(scenario);
        let chosen = scenario.machine.open.as_ref().and_then(|open| chosen_way(&ranking, open));
        let coding = super::quality::coding_scale(&ranking);
        let row = |Ranked { way, superseded_by, .. }: &Ranked| ModelResult {
            superseded_by: superseded_by.as_ref().map(|later| later.id.clone()),
            coding_score: coding.and_then(|scale| scale.score_of(way.model())),
            ..result(
                scenario,
                chosen.as_ref().filter(|it| it.model().id == way.model().id).unwrap_or(way),
            )
        };
        let id = |ranked: &Ranked| ranked.way.model().id.clone();
        let RatingScale { name, owner: author, date, address, licence, .. } = RatingScale::main();
        Self {
            link: scenario.link(),
            verdict: super::verdict(&ranking).text(),
            notices: [notices, &super::notices(scenario)].concat(),
            machine: ranking.machine.setup.entry(),
            pick: ranking.pick().map(id),
            faster: ranking.faster().map(id),
            stronger: ranking.stronger().map(id),
            reason: super::reason(&ranking).map(|line| line.text()),
            coding_scale: coding.map(|scale| scale.id.as_str()),
            quality_source: QualitySource {
                name,
                owner: author,
                date: date.to_string(),
                address,
                licence,
            },
            models: ranking.models.iter().map(row).collect(),
        }
    }
}

fn result(scenario: &Scenario, way: &Assessment) -> ModelResult {
    let deployment = way.deployment();
    let (model, memory, timing) = (way.model(), way.estimate.memory, way.timing());
    ModelResult {
        model: model.id.clone(),
        name: model.name.clone(),
        group: way.group().into(),
        format: &way.format().id,
        engine: way.engine,
        fit: memory.fit.into(),
        starts: way.estimate.starts,
        problems: problems(&deployment, memory.fit),
        weights_bytes: memory.weights,
        shortfall_bytes: memory.fit.shortfall(),
        first_token_s: timing.map(|timing| timing.ttft()),
        decode_tokens_per_s: timing.map(|timing| timing.decode_rate()),
        writing_tokens_per_s: timing.map(|timing| timing.writing_rate()),
        total_s: timing.map(|timing| timing.total()),
        longest_context: longest_context(&deployment, way.request.users),
        quality: Rating::main_score(model),
        start: way.command().into(),
        work: way.into(),
        superseded_by: None,
        coding_score: None,
        link: scenario.with(open_in_try_it(way)).link(),
    }
}

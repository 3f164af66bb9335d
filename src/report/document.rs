//! The JSON document of the CLI and the page's export. Fields may be added, never renamed.

use super::explorer::{Outcome, outcomes};
use super::warnings;
use crate::catalog::Kind;
use crate::estimate::{Fit, Ranged, Speed};
use crate::plan::remedy::chips_needed;
use crate::scenario::Scenario;
use crate::units::{Bytes, Seconds};
use serde_json::{Map, Value};

/// An object from its fields. `json!` would do the same with far more code in the bundle.
pub(super) fn object<const N: usize>(fields: [(&str, Value); N]) -> Value {
    fn collect(fields: &mut [(&str, Value)]) -> Map<String, Value> {
        let mut map = Map::new();
        for (name, value) in fields {
            map.insert((*name).to_owned(), value.take());
        }
        map
    }
    Value::Object(collect(&mut { fields }))
}

pub(super) fn whole(count: f64) -> Value {
    (count.round() as u64).into()
}

pub(super) fn seconds(time: Option<Seconds>) -> Value {
    time.map(|time| time.0).into()
}

pub(super) fn time_range(time: Ranged<Seconds>) -> Value {
    vec![time.low.0, time.high.0].into()
}

fn rate_range(rate: Ranged<f64>) -> Value {
    vec![rate.low, rate.high].into()
}

/// `notices` are those of reading the input; the scenario's warnings follow them.
pub fn document(scenario: &Scenario, notices: &[String]) -> Value {
    let model = &scenario.workload.model;
    let results = outcomes(scenario).iter().map(|outcome| result(scenario, outcome)).collect();
    object([
        ("link", scenario.link().into()),
        ("notices", [notices, &warnings(scenario)].concat().into()),
        (
            "model",
            object([
                ("name", model.name.as_str().into()),
                ("total_parameters", whole(model.shape.total_parameters())),
                ("active_parameters", whole(model.shape.active_parameters())),
                ("weights_bytes", whole(scenario.workload.weights().0)),
            ]),
        ),
        ("results", Value::Array(results)),
    ])
}

fn result(scenario: &Scenario, Outcome { setup, engine, estimate }: &Outcome) -> Value {
    let (memory, speed) = (estimate.memory, estimate.speed.as_ref());
    let of = |figure: fn(&Speed) -> Value| speed.map_or(Value::Null, figure);
    let ceiling = |rate: f64| Some(rate).filter(|_| memory.fit.runs()).into();
    let (shortfall, spilled) = match memory.fit {
        Fit::No { shortfall } => (shortfall, Bytes(0.0)),
        Fit::Offload { spilled } => (Bytes(0.0), spilled),
        Fit::Yes | Fit::RaiseLimit => (Bytes(0.0), Bytes(0.0)),
    };
    let needed = chips_needed(&scenario.workload, setup, scenario.request);
    let runs = |runs: fn(&Speed) -> u32| speed.map_or(0, runs).into();
    object([
        ("chip", setup.entry().into()),
        ("engine", engine.id().into()),
        ("fit", memory.fit.id().into()),
        ("weights_bytes", whole(memory.weights.0)),
        ("kv_bytes", whole(memory.one_cache.0)),
        ("needed_bytes", whole(memory.needed().0)),
        ("shortfall_bytes", whole(shortfall.0)),
        ("offloaded_bytes", whole(spilled.0)),
        ("chips_needed", needed.map(|linked| linked.count).into()),
        ("ceilings_only", (setup.chip.kind == Kind::Sram).into()),
        ("first_token_s", of(|it| it.timing.first_token().0.into())),
        ("total_s", of(|it| it.timing.total().0.into())),
        ("prefill_tokens_per_s", of(|it| it.timing.prefill_rate().into())),
        ("decode_tokens_per_s", of(|it| it.timing.decode_rate().into())),
        ("total_tokens_per_s", of(|it| it.timing.total_rate().into())),
        ("served_tokens_per_s", of(|it| it.timing.served_rate().into())),
        ("decode_ceiling_tokens_per_s", ceiling(estimate.ceilings.decode())),
        ("prefill_ceiling_tokens_per_s", ceiling(estimate.ceilings.prefill())),
        (
            "measured_runs",
            object([
                ("prefill", runs(|it| it.prefill.level.basis.runs())),
                ("decode", runs(|it| it.decode.level.basis.runs())),
            ]),
        ),
        ("ranges", of(ranges)),
        ("untested", of(|it| it.untested.iter().map(|effect| effect.id).collect())),
    ])
}

fn ranges(speed: &Speed) -> Value {
    object([
        ("first_token_s", time_range(speed.first_token())),
        ("total_s", time_range(speed.total())),
        ("prefill_tokens_per_s", rate_range(speed.prefill_rate())),
        ("decode_tokens_per_s", rate_range(speed.decode_rate())),
    ])
}

//! One request on each set-up: the bars, and their table.

use super::words;
use super::{Bar, Bars, Block, Cell, Hue, Line, Segment, Span, Table, cells, sentence, verdict};
use crate::catalog::{Engine, Setup};
use crate::estimate::{Estimate, Estimator, Fit, Speed};
use crate::plan::remedy::{chips_needed, remedies};
use crate::scenario::{Change, Scenario};
use crate::text::{figure, listed};
use crate::units::{Bytes, Seconds};
use itertools::Itertools;

/// The offers that a row has room for. The detail has them all.
const OFFERS_IN_A_ROW: usize = 3;

pub struct Outcome {
    pub setup: Setup,
    pub engine: Engine,
    pub estimate: Estimate,
}

impl Outcome {
    pub fn of(estimator: &Estimator, scenario: &Scenario) -> Self {
        let deployment = &estimator.deployment;
        let estimate = estimator.estimate(scenario.request);
        Self { setup: deployment.setup.clone(), engine: deployment.engine, estimate }
    }
}

pub fn outcomes(scenario: &Scenario) -> Vec<Outcome> {
    scenario.estimators().iter().map(|estimator| Outcome::of(estimator, scenario)).collect()
}

/// What the first screen needs of all its rows. A [`row`]'s own words can wait until it is seen.
pub struct Summary {
    pub outcomes: Vec<Outcome>,
    pub verdict: Line,
    /// The time that fills the width.
    pub extent: f64,
}

impl Summary {
    pub fn of(scenario: &Scenario) -> Self {
        let outcomes = outcomes(scenario);
        let mut verdict = verdict(&scenario.setups, &outcomes);
        // Its full warning comes after the bars, where a phone may not show it.
        if scenario.workload.model.shape.is_exceeded_by(scenario.request.context()) {
            verdict.append(sentence!(" {}", Hue::Ink.on("This exceeds the model's context.")));
        }
        let shapes = Bars { bars: outcomes.iter().map(wordless).collect(), legend: Vec::new() };
        Self { verdict, extent: shapes.extent(), outcomes }
    }
}

/// The verdict, then the bars.
pub fn report(scenario: &Scenario) -> Vec<Block> {
    let outcomes = outcomes(scenario);
    let mut blocks =
        vec![Block::Answer(verdict(&scenario.setups, &outcomes)), chart(scenario, &outcomes)];
    blocks.extend(untested(&outcomes).map(Block::note));
    blocks
}

pub fn chart(scenario: &Scenario, outcomes: &[Outcome]) -> Block {
    let bars = outcomes.iter().map(|outcome| row(scenario, outcome)).collect();
    Block::chart(Bars { bars, legend: time_legend() }, table(scenario, outcomes))
}

/// A bar that opens its detail and, where the chip is too small, offers what would fit.
pub fn row(scenario: &Scenario, outcome: &Outcome) -> Bar {
    let bar = match outcome.estimate.memory.fit {
        Fit::No { shortfall } => {
            worded(outcome, too_small(shortfall), offers(scenario, &outcome.setup, OFFERS_IN_A_ROW))
        }
        _ => bar(scenario, outcome),
    };
    selectable(bar, scenario, &outcome.setup)
}

pub fn untested(outcomes: &[Outcome]) -> Option<String> {
    let speeds = outcomes.iter().filter_map(|outcome| outcome.estimate.speed.as_ref());
    let effects = speeds.flat_map(|speed| &speed.untested).copied().unique();
    let names = listed(effects.map(words::effect), "or");
    let note = format!("Untested: no measurement backs {names}, so those ranges are wider.");
    (!names.is_empty()).then_some(note)
}

pub fn time_legend() -> Vec<(Segment, String)> {
    vec![
        (Segment::solid(Hue::Compute, 1.0), "Reading prompt".into()),
        (Segment::pale(Hue::Bandwidth, 1.0), "Writing answer".into()),
    ]
}

pub fn time_segments(reading: Seconds, writing: Seconds) -> Vec<Segment> {
    vec![Segment::solid(Hue::Compute, reading.0), Segment::pale(Hue::Bandwidth, writing.0)]
}

/// Makes a bar open its set-up's detail, or close it again.
pub fn selectable(bar: Bar, scenario: &Scenario, setup: &Setup) -> Bar {
    let selected = scenario.open.as_ref() == Some(setup);
    Bar { change: Some(Change::Chip((!selected).then(|| setup.clone()))), selected, ..bar }
}

pub fn bar(scenario: &Scenario, outcome: &Outcome) -> Bar {
    let figure = match &outcome.estimate.speed {
        Some(speed) => figure::time(speed.total().value),
        None => fit_words(scenario, outcome),
    };
    worded(outcome, figure, caption(outcome))
}

fn worded(outcome: &Outcome, figure: String, caption: Line) -> Bar {
    let (name, aside) = (outcome.setup.name(), aside(&outcome.setup, outcome.engine));
    Bar { name, aside, figure, caption, ..wordless(outcome) }
}

fn wordless(outcome: &Outcome) -> Bar {
    let Some(speed) = &outcome.estimate.speed else { return Bar::default() };
    let segments = time_segments(speed.timing.ttft(), speed.timing.writing());
    let total = speed.total();
    Bar { segments, range: Some((total.low.0, total.high.0)), ..Bar::default() }
}

pub fn aside(setup: &Setup, engine: Engine) -> String {
    let each = if setup.count > 1 { " each" } else { "" };
    let engine = if engine == Engine::Vendor { "SRAM" } else { engine.name() };
    format!("{} GB{each} · {engine}", setup.memory_gib)
}

fn too_small(shortfall: Bytes) -> String {
    format!("Too small by {}", figure::memory(shortfall))
}

fn fit_words(scenario: &Scenario, outcome: &Outcome) -> String {
    let sram = outcome.setup.chip.is_sram();
    match outcome.estimate.memory.fit {
        Fit::No { shortfall } => {
            let needed =
                sram.then(|| chips_needed(&scenario.workload, &outcome.setup, scenario.request));
            match needed.flatten() {
                Some(linked) => format!("Needs {}", figure::counted(linked.count, "chip")),
                None => too_small(shortfall),
            }
        }
        _ if sram => "Fits; ceilings only".into(),
        Fit::Yes => "Fits".into(),
        Fit::RaiseLimit => "Fits with the GPU limit raised".into(),
        Fit::Offload { spilled } => format!("Fits with {} in system RAM", figure::memory(spilled)),
    }
}

fn caption(outcome: &Outcome) -> Line {
    let Estimate { memory, ceilings, speed } = &outcome.estimate;
    let Some(speed) = speed else {
        let ceiling = figure::speed(ceilings.decode());
        let text = format!("at most {ceiling} by the spec sheet; real systems run far slower");
        return if memory.fit.runs() { Line::from(text) } else { Line::default() };
    };
    let (timing, read, write) = (speed.timing, speed.prefill.basis, speed.decode.basis);
    let mut text = format!("first token {}", figure::time(timing.ttft()));
    if read != write {
        text += &format!(" {}", words::basis(read));
    }
    let each = if timing.request.users > 1 { " each" } else { "" };
    let comma = if read == write { " ·" } else { "" };
    text += &format!(
        " · {}{each}{comma} {}",
        figure::speed(timing.writing_rate()),
        words::basis(write)
    );
    with_conditions(text, speed, memory.fit)
}

/// A caption, followed by what its figures rest on.
pub fn with_conditions(mut text: String, speed: &Speed, fit: Fit) -> Line {
    if !speed.untested.is_empty() {
        text += " · untested";
    }
    match fit {
        Fit::RaiseLimit => sentence!("{text} · {}", Hue::Capacity.on("raise the GPU limit")),
        Fit::Offload { spilled } => {
            sentence!(
                "{text} · {}",
                Hue::Capacity.on(format!("{} in RAM", figure::memory(spilled)))
            )
        }
        Fit::Yes | Fit::No { .. } => Line::from(text),
    }
}

/// What would fit, one tap each.
pub fn offers(scenario: &Scenario, setup: &Setup, max: usize) -> Line {
    let offer = |remedy: Change| {
        let text = match &remedy {
            Change::Replace { old, new } if new.count == old.count => {
                format!("{} GB", new.memory_gib)
            }
            Change::Replace { new, .. } => figure::counted(new.count, "chip"),
            Change::Precision(format) => format.name.clone(),
            Change::Users(users) => figure::counted(*users, "user"),
            Change::Prompt(tokens) => format!("{}k prompt", tokens / 1024),
            Change::Kv(kv) => format!("{kv} KV cache"),
            Change::Offload(gib) => format!("offload to {gib} GB"),
            _ => "another setting".into(),
        };
        Span::action(text, remedy)
    };
    let offers = remedies(&scenario.workload, setup, scenario.request).into_iter().take(max);
    let mut line = sentence!("Would fit with ");
    line.0.extend(Itertools::intersperse(offers.map(offer), " or ".into()));
    if line.0.len() > 1 { line } else { sentence!("No nearby setting would fit.") }
}

pub const COLUMNS: &str =
    "Chip|Engine|Memory|First token [s]|Tokens/s []|Total [s]|80% range|Basis";

pub fn table(scenario: &Scenario, outcomes: &[Outcome]) -> Table {
    let rows = outcomes.iter().map(|outcome| table_row(scenario, outcome));
    Table::new("Time for one request", COLUMNS, rows)
}

pub fn table_row(scenario: &Scenario, outcome: &Outcome) -> Vec<Cell> {
    let (name, engine) = (outcome.setup.full_name(), outcome.engine.name());
    let mut row = cells![name, engine, fit_words(scenario, outcome)];
    if let Some(speed) = &outcome.estimate.speed {
        let [read, write] = [speed.prefill.basis, speed.decode.basis].map(words::basis);
        let basis = if read == write { read } else { format!("reading {read}; writing {write}") };
        row.extend([
            Cell::from(speed.timing.ttft()),
            Cell::rate(speed.timing.writing_rate()),
            Cell::from(speed.timing.total()),
            Cell::from(words::time_range(speed.total())),
            Cell::from(basis + if speed.untested.is_empty() { "" } else { "; untested" }),
        ]);
    }
    row.resize(8, Cell::blank());
    row
}

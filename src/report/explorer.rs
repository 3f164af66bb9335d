//! One request on each set-up: the bars, and their table.

use super::{Bar, Bars, Block, Cell, Chart, Hue, Line, Segment, Table, cells, sentence, verdict};
use super::{offers, own, problems, words};
use crate::catalog::{Engine, Setup, Split};
use crate::estimate::{Estimate, Estimator, Fit, Speed};
use crate::plan::remedy::chips_needed;
use crate::scenario::Scenario;
use crate::text::{figure, listed};
use crate::units::{Bytes, Seconds};
use itertools::Itertools;

/// The offers that a row has room for. The detail has them all.
pub const OFFERS_IN_A_ROW: usize = 3;

pub struct Outcome {
    pub setup: Setup,
    pub engine: Engine,
    /// `None` for one chip.
    pub split: Option<Split>,
    /// Why the engine's rules keep it from starting. Empty where they do not.
    pub refusal: String,
    pub estimate: Estimate,
}

impl Outcome {
    pub fn of(estimator: &Estimator, scenario: &Scenario) -> Self {
        let deployment = &estimator.deployment;
        let refusal = deployment.launch.refusal.map(|rule| problems::refusal(deployment, rule));
        Self {
            setup: deployment.setup.clone(),
            engine: deployment.engine,
            split: deployment.split(),
            refusal: refusal.unwrap_or_default(),
            estimate: estimator.estimate(scenario.request),
        }
    }

    pub fn has_queue(&self) -> bool {
        self.estimate.speed.as_ref().is_some_and(|speed| speed.timing.queued > 0)
    }
}

pub fn outcomes(scenario: &Scenario) -> Vec<Outcome> {
    scenario.estimators().iter().map(|estimator| Outcome::of(estimator, scenario)).collect()
}

/// The verdict, the bars, and what the user's runs say of their machine.
pub fn report(scenario: &Scenario) -> Vec<Block> {
    let outcomes = outcomes(scenario);
    let mut blocks = vec![
        Block::Answer(verdict(scenario, &outcomes)),
        Block::Chart(chart(scenario, &outcomes).into()),
    ];
    let refusals = outcomes.iter().filter(|outcome| !outcome.refusal.is_empty());
    let named = |outcome: &Outcome| format!("{}: {}", outcome.setup.full_name(), outcome.refusal);
    blocks.extend(refusals.map(named).chain(untested(&outcomes)).map(Block::note));
    blocks.extend(own::diagnosis(&scenario.own.runs));
    blocks
}

pub fn chart(scenario: &Scenario, outcomes: &[Outcome]) -> Chart {
    let bars = outcomes.iter().map(|outcome| row(scenario, outcome)).collect();
    let has_queue = outcomes.iter().any(Outcome::has_queue);
    let drawing = Bars { bars, legend: request_legend(has_queue) }.into();
    Chart { drawing, table: table(scenario, outcomes), assumptions: None }
}

/// A bar that, where the model does not start, says what would.
fn row(scenario: &Scenario, outcome: &Outcome) -> Bar {
    if outcome.estimate.starts {
        return bar(scenario, outcome);
    }
    let offers = offers::to_run(scenario, &outcome.setup).into_iter().take(OFFERS_IN_A_ROW);
    let (figure, mut caption) = match outcome.refusal.as_str() {
        "" => (too_small(outcome.estimate.memory.fit.shortfall()), Line::default()),
        reason => (wont_start(outcome), sentence!("{reason} ")),
    };
    caption.append(offers::sentence(offers));
    worded(outcome, figure, caption)
}

/// The scenario's warnings, and what else stands under the page's rows.
pub fn all_warnings(scenario: &Scenario) -> Vec<String> {
    super::warnings(scenario).into_iter().chain(untested(&outcomes(scenario))).collect()
}

fn untested(outcomes: &[Outcome]) -> Option<String> {
    let speeds = outcomes.iter().filter_map(|outcome| outcome.estimate.speed.as_ref());
    let effects = speeds.flat_map(|speed| speed.untested.iter().copied()).unique();
    let names = listed(effects.map(words::effect), "or");
    let note = format!("Untested: no measurement backs {names}, so those ranges are wider.");
    (!names.is_empty()).then_some(note)
}

pub fn wont_start(outcome: &Outcome) -> String {
    format!("Won't start in {}", outcome.engine.name())
}

pub fn time_legend() -> Vec<(Segment, String)> {
    vec![
        (Segment::solid(Hue::Compute, 1.0), "Reading the prompt".into()),
        (Segment::pale(Hue::Bandwidth, 1.0), "Writing the answer".into()),
    ]
}

pub fn request_legend(has_queue: bool) -> Vec<(Segment, String)> {
    let queue = has_queue.then(|| (Segment::pale(Hue::Capacity, 1.0), "In a queue".into()));
    queue.into_iter().chain(time_legend()).collect()
}

pub fn time_segments(reading: Seconds, writing: Seconds) -> Vec<Segment> {
    vec![Segment::solid(Hue::Compute, reading.0), Segment::pale(Hue::Bandwidth, writing.0)]
}

pub fn bar(scenario: &Scenario, outcome: &Outcome) -> Bar {
    let figure = match &outcome.estimate.speed {
        Some(speed) => figure::time(speed.total().value),
        None => fit_words(scenario, outcome),
    };
    worded(outcome, figure, caption(outcome))
}

fn worded(outcome: &Outcome, figure: String, caption: Line) -> Bar {
    let (name, aside) =
        (outcome.setup.name(), words::memory_and_engine(&outcome.setup, outcome.engine));
    Bar { name, aside, figure, caption, ..wordless(outcome) }
}

/// The bar's shape alone.
pub fn wordless(outcome: &Outcome) -> Bar {
    let Some(speed) = &outcome.estimate.speed else { return Bar::default() };
    let (timing, total) = (speed.timing, speed.total());
    let mut segments = time_segments(timing.ttft() - timing.waiting(), timing.writing());
    if outcome.has_queue() {
        segments.insert(0, Segment::pale(Hue::Capacity, timing.waiting().0));
    }
    Bar { segments, range: Some((total.low.0, total.high.0)), ..Bar::default() }
}

fn too_small(shortfall: Bytes) -> String {
    format!("Too small by {}", figure::memory(shortfall))
}

fn fit_words(scenario: &Scenario, outcome: &Outcome) -> String {
    let sram = outcome.setup.chip.is_sram();
    match outcome.estimate.memory.fit {
        _ if !outcome.refusal.is_empty() => wont_start(outcome),
        Fit::No { shortfall } => {
            let needed =
                sram.then(|| chips_needed(&scenario.config, &outcome.setup, scenario.request));
            match needed.flatten() {
                Some(linked) => format!("Needs {}", figure::counted(linked.count, "chip")),
                None => too_small(shortfall),
            }
        }
        _ if sram => "Fits; ceilings only".into(),
        Fit::Yes if outcome.estimate.memory.is_tight => "Only just fits".into(),
        Fit::Yes => "Fits".into(),
        Fit::RaiseLimit => "Fits with the GPU limit raised".into(),
        Fit::Offload { in_ram, .. } => {
            format!("Fits with {} in system RAM", figure::memory(in_ram))
        }
    }
}

fn caption(outcome: &Outcome) -> Line {
    let Estimate { starts, memory, ceilings, speed } = &outcome.estimate;
    let Some(speed) = speed else {
        let ceiling = figure::speed(ceilings.decode());
        let text = format!("at most {ceiling} by the spec sheet; real systems run far slower");
        return Line::from(if *starts { text } else { outcome.refusal.clone() });
    };
    let (timing, read, write) = (speed.timing, speed.prefill.basis, speed.decode.basis);
    let mut text = format!("first word {}", figure::time(timing.ttft()));
    if read != write {
        text += &format!(" {}", words::basis(read));
    }
    let each = if timing.users() > 1 { " each" } else { "" };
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
    if speed.timing.queued > 0 {
        text += &format!(" · {} in a queue", figure::whole(speed.timing.queued));
    }
    if !speed.untested.is_empty() {
        text += " · untested";
    }
    match fit {
        Fit::RaiseLimit => sentence!("{text} · {}", Hue::Ink.on("raise the GPU limit")),
        Fit::Offload { in_ram, .. } => {
            sentence!("{text} · {}", Hue::Capacity.on(format!("{} in RAM", figure::memory(in_ram))))
        }
        Fit::Yes | Fit::No { .. } => Line::from(text),
    }
}

pub const COLUMNS: &str = "Chip|Engine|Memory|First word [s]|Tokens/s []|Total [s]|80% range|Basis";

pub fn table(scenario: &Scenario, outcomes: &[Outcome]) -> Table {
    let rows = outcomes.iter().map(|outcome| table_row(scenario, outcome));
    Table::new("Time for one request", COLUMNS, rows)
}

pub fn table_row(scenario: &Scenario, outcome: &Outcome) -> Vec<Cell> {
    let (name, engine) = (outcome.setup.full_name(), outcome.engine.name());
    let engine = outcome.split.map_or(engine.into(), |split| format!("{engine}, {split} split"));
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

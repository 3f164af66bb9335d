//! One request on each set-up: the bars, and their table.

use super::{offers, verdict, warnings};
use crate::estimate::Fit;
use crate::report::bars::{self, Keys};
use crate::report::race::Race;
use crate::report::{Bar, Bars, Block, Cell, Chart, Line, Table, cells, problems, sentence, words};
use crate::scenario::Scenario;
use crate::search::{Assessment, chips_needed};
use crate::text::{figure, listed};
use crate::units::Bytes;
use crate::views::own;
use itertools::Itertools;

/// The offers that a row has room for. The detail has them all.
pub const OFFERS_IN_A_ROW: usize = 3;

/// The verdict, the bars, and what the user's runs say of their machine.
pub fn report(scenario: &Scenario) -> Vec<Block> {
    let outcomes = scenario.outcomes();
    let mut blocks = vec![
        Block::Answer(verdict::verdict(scenario, &outcomes)),
        Block::Chart(chart(scenario, &outcomes).into()),
    ];
    let refusals = outcomes.iter().filter(|outcome| outcome.refusal.is_some());
    let named = |outcome: &Assessment| {
        format!("{}: {}", outcome.setup().full_name(), problems::refusal_of(outcome))
    };
    blocks.extend(refusals.map(named).chain(untested(&outcomes)).map(Block::note));
    blocks.extend(own::diagnosis(&scenario.own.runs));
    blocks
}

pub fn chart(scenario: &Scenario, outcomes: &[Assessment]) -> Chart {
    let bars = outcomes.iter().map(|outcome| row(scenario, outcome)).collect();

    let drawing = Bars { bars, legend: Keys::of(outcomes).legend() }.into();
    Chart { drawing, table: table(scenario, outcomes), assumptions: None }
}

/// A bar that, where the model does not start, says what would.
fn row(scenario: &Scenario, outcome: &Assessment) -> Bar {
    if outcome.estimate.starts {
        return bar(scenario, outcome);
    }
    let offers = offers::to_run(scenario, outcome.setup()).into_iter().take(OFFERS_IN_A_ROW);
    let (figure, mut caption) = match problems::refusal_of(outcome).as_str() {
        "" => (too_small(outcome.estimate.memory.fit.shortfall()), Line::default()),
        reason => (bars::wont_start(outcome), sentence!("{reason} ")),
    };
    caption.append(offers::sentence(offers));
    worded(outcome, figure, caption)
}

/// The scenario's warnings, and what else stands under the page's rows.
pub fn all_warnings(scenario: &Scenario) -> Vec<String> {
    warnings::of_request(scenario).into_iter().chain(untested(&scenario.outcomes())).collect()
}

fn untested(outcomes: &[Assessment]) -> Option<String> {
    let speeds = outcomes.iter().filter_map(|outcome| outcome.estimate.speed.as_ref());
    let effects = speeds.flat_map(|speed| speed.untested.iter().copied()).unique();
    let names = listed(effects.map(words::effect), "or");
    let note = format!("Untested: too few measurements back {names}, so those ranges are wider.");
    (!names.is_empty()).then_some(note)
}

pub fn bar(scenario: &Scenario, outcome: &Assessment) -> Bar {
    let figure = match &outcome.estimate.speed {
        Some(speed) => figure::time(speed.total().value),
        None => fit_words(scenario, outcome),
    };
    worded(outcome, figure, bars::caption(outcome))
}

fn worded(outcome: &Assessment, figure: String, caption: Line) -> Bar {
    let (name, aside) =
        (outcome.setup().name(), words::memory_and_engine(outcome.setup(), outcome.engine));
    Bar { name, aside, figure, caption, ..bars::shape(outcome) }
}

fn too_small(shortfall: Bytes) -> String {
    format!("Too small by {}", figure::memory(shortfall))
}

fn fit_words(scenario: &Scenario, outcome: &Assessment) -> String {
    let sram = outcome.setup().chip.is_sram();
    match outcome.estimate.memory.fit {
        _ if outcome.refusal.is_some() => bars::wont_start(outcome),
        Fit::No { shortfall } => {
            let needed =
                sram.then(|| chips_needed(&scenario.candidate(outcome.setup()), outcome.request));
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

pub const COLUMNS: &str = "Chip|Engine|Memory|First word [s]|Tokens/s []|Total [s]|80% range|Basis";

pub fn table(scenario: &Scenario, outcomes: &[Assessment]) -> Table {
    let rows = outcomes.iter().map(|outcome| table_row(scenario, outcome));
    Table::new("Time for one request", COLUMNS, rows)
}

pub fn table_row(scenario: &Scenario, outcome: &Assessment) -> Vec<Cell> {
    let (name, engine) = (outcome.setup().full_name(), outcome.engine.name());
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

pub fn race(scenario: &Scenario) -> Race {
    Race::between(scenario.outcomes().iter().map(|outcome| {
        (
            outcome.setup().entry(),
            words::name_among(outcome.setup(), &scenario.compare.setups),
            outcome.timing(),
        )
    }))
}

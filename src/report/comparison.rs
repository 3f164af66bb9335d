//! The rows of Try it: each machine's bar and three figures, or why it has none.

use super::explorer::{self, Outcome};
use super::{Bars, Line, Stripe, verdict, words};
use crate::catalog::Setup;
use crate::estimate::{Basis, Fit, Speed};
use crate::scenario::{Change, Scenario};
use crate::text::figure;

#[derive(PartialEq)]
pub struct Comparison {
    pub verdict: Line,
    pub rows: Vec<Row>,
    /// Whether users wait their turn on any of them.
    pub has_queue: bool,
}

#[derive(Clone, PartialEq)]
pub struct Row {
    /// The chip's id, numbered where several rows have that chip. It outlasts a change of the
    /// memory size or the count.
    pub id: String,
    pub setup: Setup,
    pub name: String,
    /// "Mac Studio · 512 GB · MLX".
    pub about: String,
    pub standing: Standing,
}

#[derive(Clone, PartialEq)]
pub enum Standing {
    Timed(Times),
    /// It fits, but only its ceilings are known.
    Untimed,
    /// A few words, and the engine's reason if it is not only the memory.
    Stopped {
        label: String,
        reason: String,
    },
}

#[derive(Clone, PartialEq)]
pub struct Times {
    pub bar: Vec<Stripe>,
    pub first_word: Figure,
    pub rate: Figure,
    pub total: Figure,
}

#[derive(Clone, PartialEq)]
pub struct Figure {
    pub value: String,
    /// One short caveat, or nothing.
    pub caveat: String,
}

impl Figure {
    pub fn plain(value: String) -> Self {
        Self { value, caveat: String::new() }
    }
}

impl Comparison {
    pub fn of(scenario: &Scenario) -> Self {
        let outcomes = explorer::outcomes(scenario);
        let bars = outcomes.iter().map(explorer::wordless).collect();
        let extent = Bars { bars, legend: Vec::new() }.extent();
        let row = |(index, outcome): (usize, &Outcome)| {
            let Outcome { setup, engine, .. } = outcome;
            let earlier = scenario.setups[..index].iter().filter(|other| other.chip == setup.chip);
            Row {
                id: format!("{}-{}", setup.chip.id, earlier.count() + 1),
                setup: setup.clone(),
                name: words::name_among(setup, &scenario.setups),
                about: words::about(setup, *engine, outcome.split),
                standing: standing(outcome, extent),
            }
        };
        let rows = outcomes.iter().enumerate().map(row).collect();
        let has_queue = outcomes.iter().any(Outcome::has_queue);
        Self { verdict: verdict(scenario, &outcomes), rows, has_queue }
    }
}

/// Puts the fastest machine first, and those with no time last.
pub fn fastest_first(scenario: &Scenario) -> Change {
    let total = |outcome: &Outcome| {
        outcome.estimate.speed.as_ref().map_or(f64::INFINITY, |speed| speed.timing.total().0)
    };
    // Sorted by insertion, which keeps the library's stable sort out of the first wasm file.
    let mut sorted: Vec<Outcome> = Vec::new();
    for outcome in explorer::outcomes(scenario) {
        sorted.insert(sorted.partition_point(|other| total(other) <= total(&outcome)), outcome);
    }
    Change::Chips(sorted.into_iter().map(|outcome| outcome.setup).collect())
}

fn standing(outcome: &Outcome, extent: f64) -> Standing {
    let estimate = &outcome.estimate;
    match (&estimate.speed, estimate.memory.fit) {
        (Some(speed), fit) => {
            let mut times = times(speed, fit, explorer::wordless(outcome).stripes(extent));
            if estimate.memory.is_tight && times.total.caveat.is_empty() {
                times.total.caveat = "only just fits".into();
            }
            Standing::Timed(times)
        }
        (None, _) if !outcome.refusal.is_empty() => Standing::Stopped {
            label: explorer::wont_start(outcome),
            reason: outcome.refusal.clone(),
        },
        (None, Fit::No { shortfall }) => {
            let label = format!("Doesn't fit: {} short", figure::memory(shortfall));
            Standing::Stopped { label, reason: String::new() }
        }
        (None, _) => Standing::Untimed,
    }
}

pub(super) fn times(speed: &Speed, fit: Fit, bar: Vec<Stripe>) -> Times {
    let (timing, reading, writing) = (speed.timing, speed.prefill.basis, speed.decode.basis);
    let caveat = if reading == writing { String::new() } else { basis(reading) };
    let first_word = Figure { value: figure::time(timing.ttft()), caveat };
    let each = if timing.users() > 1 { "each, " } else { "" };
    let grounds = if speed.untested.is_empty() { basis(writing) } else { "untested".into() };
    let rate =
        Figure { value: figure::rough(timing.writing_rate()), caveat: [each, &grounds].concat() };
    let caveat = match fit {
        _ if timing.queued > 0 => format!("{} in a queue", figure::whole(timing.queued)),
        Fit::RaiseLimit => "raise GPU limit".into(),
        Fit::Offload { in_ram, .. } => format!("{} in RAM", figure::memory(in_ram)),
        Fit::Yes | Fit::No { .. } => String::new(),
    };
    Times { bar, first_word, rate, total: Figure { value: figure::time(timing.total()), caveat } }
}

/// Shorter than [`words::basis`], for a narrow column.
fn basis(basis: Basis) -> String {
    match basis {
        Basis::Estimated => "est.".into(),
        Basis::Measured(runs) => format!("from {}", figure::counted(runs, "run")),
        Basis::Yours(runs) => format!("your {}", figure::counted(runs, "run")),
        Basis::YourChip(_) => "est., your runs".into(),
    }
}

//! The rows of Try it: each machine's bar and three figures, or why it has none.

use super::verdict;
use crate::catalog::{Engine, Setup, Split};
use crate::estimate::Fit;
use crate::report::bars::{self, Keys};
use crate::report::{Line, Row, RowResult, Times, words};
use crate::scenario::{Change, Compare, Scenario};
use crate::search::Assessment;
use crate::text::figure;
use itertools::Itertools;

#[derive(PartialEq)]
pub struct Comparison {
    pub verdict: Line,
    pub rows: Vec<Row>,
    pub keys: Keys,
}

impl Comparison {
    pub fn of(scenario: &Scenario) -> Self {
        let outcomes = scenario.outcomes();
        let extent = bars::extent(outcomes.iter().map(bars::shape));
        let row = |outcome: &Assessment| {
            row(
                &scenario.compare,
                outcome.setup(),
                (outcome.engine, outcome.split),
                result(outcome, extent),
            )
        };
        Self {
            verdict: verdict::verdict(scenario, &outcomes),
            rows: outcomes.iter().map(row).collect(),
            keys: Keys::of(&outcomes),
        }
    }
}

/// The chip's id, numbered where several rows have that chip. It outlasts a change of the memory size
/// or the count.
pub fn row_id(setups: &[Setup], setup: &Setup) -> String {
    let earlier =
        setups.iter().take_while(|other| *other != setup).filter(|other| other.chip == setup.chip);
    format!("{}-{}", setup.chip.id, earlier.count() + 1)
}

pub(super) fn row(
    compare: &Compare,
    setup: &Setup,
    (engine, split): (Engine, Option<Split>),
    result: RowResult,
) -> Row {
    let is_selected = compare.open.as_ref() == Some(setup);
    Row {
        id: row_id(&compare.setups, setup),
        name: words::name_among(setup, &compare.setups),
        tag: String::new(),
        about: words::about(setup, engine, split),
        result,
        extras: Vec::new(),
        is_selected,
        press: Change::Chip((!is_selected).then(|| setup.clone())),
    }
}

/// Puts the fastest machine first, and those with no time last.
pub fn fastest_first(scenario: &Scenario) -> Change {
    let total =
        |outcome: &Assessment| outcome.timing().map_or(f64::INFINITY, |timing| timing.total().0);
    let sorted = scenario.outcomes().into_iter().sorted_by(|a, b| total(a).total_cmp(&total(b)));
    Change::Chips(sorted.map(|outcome| outcome.candidate.setup).collect())
}

fn result(outcome: &Assessment, extent: f64) -> RowResult {
    match (outcome.speed(), outcome.fit()) {
        (Some(speed), fit) => {
            RowResult::Timed(Times::of(speed, fit, bars::shape(outcome).stripes(extent)))
        }
        (None, _) if outcome.refusal.is_some() => RowResult::refused(outcome),
        (None, Fit::No { shortfall }) => {
            RowResult::stopped(format!("Doesn't fit: {} short", figure::memory(shortfall)))
        }
        (None, _) => RowResult::Untimed,
    }
}

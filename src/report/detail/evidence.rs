//! The ranges of an estimate, and the runs that it rests on.

use crate::catalog::Phase;
use crate::estimate::{Basis, Deployment, Estimate, Evidence, Speed};
use crate::report::runs::Published;
use crate::report::{Block, Cell, Table, words};
use crate::scenario::Scenario;
use crate::text::{figure, listed};
use std::sync::Arc;

pub fn report(
    scenario: &Scenario,
    deployment: &Deployment,
    estimate: &Estimate,
    published: Option<&Published>,
) -> Vec<Block> {
    let Some(speed) = &estimate.speed else { return Vec::new() };
    let mut blocks = vec![Block::Heading("How sure it is".into()), Block::table(ranges(speed))];
    let phases = [("reading", speed.prefill), ("writing", speed.decode)].into_iter();
    let thin: Vec<String> =
        phases.filter(|it| it.1.evidence == Evidence::Thin).map(|it| it.0.into()).collect();
    if !thin.is_empty() {
        blocks.push(Block::note(format!(
            "Few or no current runs cover {} on {} with {}, so the range is wider.",
            listed(&thin, "or"),
            deployment.chip.family.name,
            deployment.engine.name()
        )));
    }
    if !speed.untested.is_empty() {
        let names: Vec<String> = speed.untested.iter().map(|it| it.name.into()).collect();
        blocks.push(Block::note(format!(
            "No measurement backs {}, so the range is wider.",
            listed(&names, "or")
        )));
    }
    let measured = measured_phases(speed);
    if let Some(published) = published.filter(|_| !measured.is_empty()) {
        let table = published.matching(deployment, scenario.request.users > 1, &measured);
        blocks.push(Block::Fold(
            format!("The {}", figure::counted(table.rows.len() as u32, "measured run")),
            Arc::new(vec![Block::table(table)]),
        ));
    }
    blocks
}

pub fn measured_phases(speed: &Speed) -> Vec<Phase> {
    let phases = [(Phase::Prefill, speed.prefill), (Phase::Decode, speed.decode)].into_iter();
    phases.filter(|(_, it)| matches!(it.level.basis, Basis::Measured(_))).map(|it| it.0).collect()
}

fn ranges(speed: &Speed) -> Table {
    let (read, write) =
        (words::basis(speed.prefill.level.basis), words::basis(speed.decode.level.basis));
    let row = |name: &str, value: String, range: String, basis: &str| {
        [name, &value, &range, basis].map(Cell::text).into()
    };
    let (first, total) = (speed.first_token(), speed.total());
    let (reading, writing) = (speed.prefill_rate(), speed.writing_rate());
    let rows = vec![
        row("Reading", figure::speed(reading.value), words::rate_range(reading), &read),
        row("Writing", figure::speed(writing.value), words::rate_range(writing), &write),
        row("First token", figure::time(first.value), words::time_range(first), ""),
        row("Total", figure::time(total.value), words::time_range(total), ""),
    ];
    Table::new("Estimates and their ranges", "Figure|Estimate|80% range|Basis", rows)
}

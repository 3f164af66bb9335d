//! Remedies as buttons, in a buyer's words.

use super::{Action, Line, Span, sentence};
use crate::catalog::{ChipKind, Phase, Setup};
use crate::estimate::Speed;
use crate::plan::remedy::remedies;
use crate::plan::speedup::{Speedup, speedups};
use crate::scenario::{Change, Scenario};
use crate::text::figure;
use itertools::Itertools;

/// Each completes "would fit with…". The likeliest come first.
pub fn to_fit(scenario: &Scenario, setup: &Setup) -> Vec<Action> {
    let remedies = remedies(&scenario.workload, setup, scenario.request);
    remedies.into_iter().map(|remedy| Action::new(describe(&remedy), [remedy])).collect()
}

/// For the open set-up, whose speed is `now`. Each names the speed that it leads to.
pub fn to_speed_up(scenario: &Scenario, now: &Speed, phase: Phase) -> Vec<Action> {
    let offer = |Speedup { change, rate }| {
        Action::new(format!("{}: {}", describe(&change), figure::speed(rate)), [change])
    };
    speedups(scenario, now, phase).into_iter().map(offer).collect()
}

/// The offers of [`to_fit`] as a sentence.
pub fn sentence(offers: impl IntoIterator<Item = Action>) -> Line {
    let mut line = sentence!("Would fit with ");
    line.0.extend(Itertools::intersperse(offers.into_iter().map(Span::Action), " or ".into()));
    if line.0.len() > 1 { line } else { sentence!("No nearby setting would fit") }
}

fn describe(remedy: &Change) -> String {
    match remedy {
        Change::Replace { old, new } if new.count == old.count => format!("{} GB", new.memory_gib),
        Change::Replace { new, .. } => figure::counted(new.count, unit(new.chip.kind)),
        Change::Precision(format) if format.layer_bits.0 < 4.0 => {
            format!("{} (lower quality)", format.name)
        }
        Change::Precision(format) => format.name.clone(),
        Change::Engine(Some(engine)) => engine.name().into(),
        Change::Users(users) => figure::counted(*users, "user"),
        Change::Prompt(tokens) => format!("{}k prompt", tokens / 1024),
        Change::Kv(kv) => format!("{kv} KV cache"),
        Change::Offload(gib) => format!("{gib} GB of system RAM"),
        _ => "another setting".into(),
    }
}

fn unit(kind: ChipKind) -> &'static str {
    match kind {
        ChipKind::Machine => "machine",
        ChipKind::Card => "card",
        ChipKind::Datacenter => "GPU",
        ChipKind::Sram => "chip",
    }
}

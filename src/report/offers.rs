//! Remedies as buttons, in a buyer's words.

use super::{Action, Line, Span, sentence, words};
use crate::catalog::{KvFormat, Phase, Setup};
use crate::estimate::Speed;
use crate::plan::remedy::{Remedy, remedies};
use crate::plan::speedup::{Speedup, speedups};
use crate::scenario::{Change, Scenario};
use crate::text::{figure, listed};
use itertools::Itertools;

/// Each completes "would run with…". The likeliest come first.
pub fn to_run(scenario: &Scenario, setup: &Setup) -> Vec<Action> {
    let case = scenario.with([Change::Chips(vec![setup.clone()])]);
    let offer = |remedy: Remedy| {
        let changed = case.with(remedy.clone());
        let running =
            changed.estimator(&changed.setups[0]).deployment.memory(changed.request).running;
        let mut text = listed(remedy.iter().map(describe), "and");
        if running < changed.request.users {
            text += &format!(" ({} at a time)", figure::whole(running));
        }
        Action::new(text, remedy)
    };
    remedies(scenario, setup).into_iter().map(offer).collect()
}

/// For the open set-up, whose speed is `now`. Each names the speed that it leads to.
pub fn to_speed_up(scenario: &Scenario, now: &Speed, phase: Phase) -> Vec<Action> {
    let offer = |Speedup { change, rate }| {
        Action::new(format!("{}: {}", describe(&change), figure::speed(rate)), [change])
    };
    speedups(scenario, now, phase).into_iter().map(offer).collect()
}

/// The offers of [`to_run`] as a sentence.
pub fn sentence(offers: impl IntoIterator<Item = Action>) -> Line {
    let mut line = sentence!("Would run with ");
    line.0.extend(Itertools::intersperse(offers.into_iter().map(Span::Action), " or ".into()));
    if line.0.len() > 1 { line } else { sentence!("No nearby setting would run") }
}

fn describe(remedy: &Change) -> String {
    match remedy {
        Change::Replace { old, new } if old.chips() > 1 && new.chips() == 1 && old.is_mixed() => {
            format!("the {} alone", new.name())
        }
        Change::Replace { old, new } if new.count == old.count => format!("{} GB", new.memory_gib),
        Change::Replace { new, .. } if new.is_mixed() => new.name(),
        Change::Replace { new, .. } => figure::counted(new.count, words::unit(new.chip.kind)),
        Change::Precision(format) if format.layer_bits.0 < 4.0 => {
            format!("{} (lower quality)", format.name)
        }
        Change::Precision(format) => format.name.clone(),
        Change::Engine(Some(engine)) => engine.name().into(),
        Change::Engine(None) => "the usual engine".into(),
        Change::Split(Some(split)) => format!("{split} split"),
        Change::Split(None) => "the usual split".into(),
        Change::Draft(_) => "no drafts".into(),
        Change::GpuShare(Some(share)) => format!("{} of the GPU", figure::percent(*share)),
        Change::MicroBatch(Some(tokens)) => format!("micro-batch of {tokens}"),
        Change::Kv(KvFormat::F16) => "16-bit KV cache".into(),
        Change::Users(users) => figure::counted(*users, "user"),
        Change::Prompt(tokens) => format!("{}k prompt", tokens / 1024),
        Change::Kv(kv) => format!("{kv} KV cache"),
        Change::Offload(gib) => format!("{gib} GB of system RAM"),
        _ => "another setting".into(),
    }
}

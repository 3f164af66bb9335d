//! Remedies as buttons, in a buyer's words.

use crate::catalog::{Engine, KvFormat, Phase, Setup};
use crate::estimate::Estimator;
use crate::report::{Action, Line, Span, sentence, words};
use crate::scenario::{Change, Scenario};
use crate::search::{Candidate, Speedup, Variation, remedies, speedups};
use crate::text::{figure, listed};
use itertools::Itertools;

/// Each completes "would run with…". The likeliest come first.
pub fn to_run(scenario: &Scenario, setup: &Setup) -> Vec<Action> {
    let (stuck, request) = (scenario.candidate(setup), scenario.compare.request);
    let offer = |remedy: Vec<Variation>| {
        let (Candidate { setup: new, config }, request) = stuck.varied(request, &remedy);
        let running =
            Estimator::new(&config, &new, request, &[]).deployment.memory(request).running;
        let mut text = listed(remedy.iter().map(|variation| describe(setup, variation)), "and");
        if running < request.users {
            text += &format!(" ({} at a time)", figure::whole(running));
        }
        Action::new(
            text,
            remedy.into_iter().map(|variation| change(setup, variation)).collect_vec(),
        )
    };
    remedies(&stuck, request).into_iter().map(offer).collect()
}

/// Each names the speed that it leads to.
pub fn to_speed_up(scenario: &Scenario, setup: &Setup, phase: Phase) -> Vec<Action> {
    let is_new = |speedup: &Speedup| !matches!(&speedup.variation, Variation::Setup(new) if scenario.compare.setups.contains(new));
    let offer = |Speedup { variation, rate }| {
        Action::new(
            format!("{}: {}", describe(setup, &variation), figure::speed(rate)),
            [change(setup, variation)],
        )
    };
    speedups(&scenario.request_job(), &scenario.candidate(setup), phase)
        .into_iter()
        .filter(is_new)
        .map(offer)
        .collect()
}

/// The offers of [`to_run`] as a sentence.
pub fn sentence(offers: impl IntoIterator<Item = Action>) -> Line {
    let mut line = sentence!("Would run with ");
    line.0.extend(Itertools::intersperse(offers.into_iter().map(Span::Action), " or ".into()));
    if line.0.len() > 1 { line } else { sentence!("No nearby setting would run") }
}

fn change(old: &Setup, variation: Variation) -> Change {
    match variation {
        Variation::Setup(new) => Change::Replace { old: old.clone(), new },
        Variation::Ram(gib) => Change::Offload(gib),
        Variation::Format(format) => Change::Precision(format),
        Variation::Engine(engine) => Change::Engine(engine),
        Variation::Split(split) => Change::Split(split),
        Variation::Kv(kv) => Change::Kv(kv),
        Variation::Drafts(speculation) => Change::Draft(speculation.draft),
        Variation::GpuShare(share) => Change::GpuShare(Some(share)),
        Variation::MicroBatch(tokens) => Change::MicroBatch(Some(tokens)),
        Variation::Users(users) => Change::Users(users),
        Variation::Prompt(tokens) => Change::Prompt(tokens),
    }
}

fn describe(old: &Setup, variation: &Variation) -> String {
    match variation {
        Variation::Setup(new) if new.chips() == 1 && old.is_mixed() => {
            format!("the {} alone", new.name())
        }
        Variation::Setup(new) if new.count == old.count => format!("{} GB", new.memory_gib),
        Variation::Setup(new) if new.is_mixed() => new.name(),
        Variation::Setup(new) => figure::counted(new.count, words::unit(new.chip.kind)),
        Variation::Ram(gib) => format!("{gib} GB of system RAM"),
        Variation::Format(format) if format.layer_bits.0 < 4.0 => {
            format!("{} (lower quality)", format.name)
        }
        Variation::Format(format) => format.name.clone(),
        Variation::Engine(engine) => engine.map_or("the usual engine", Engine::name).into(),
        Variation::Split(Some(split)) => format!("{split} split"),
        Variation::Split(None) => "the usual split".into(),
        Variation::Kv(KvFormat::F16) => "16-bit KV cache".into(),
        Variation::Kv(kv) => format!("{kv} KV cache"),
        Variation::Drafts(_) => "no drafts".into(),
        Variation::GpuShare(share) => format!("{} of the GPU", figure::percent(*share)),
        Variation::MicroBatch(tokens) => format!("micro-batch of {tokens}"),
        Variation::Users(users) => figure::counted(*users, "user"),
        Variation::Prompt(tokens) => format!("{}k prompt", tokens / 1024),
    }
}

//! The three questions about one machine: does it fit, how fast does it read, and how fast does
//! it write? Each has one sentence, one picture and its remedies.

use super::memory;
use crate::catalog::{Packing, Phase};
use crate::estimate::{Deployment, Estimate, Fit, Limit, Speed};
use crate::report::{Action, Bar, Hue, Line, Segment, Stripe, sentence, words};
use crate::scenario::{Change, Scenario};
use crate::text::figure;
use crate::views::compare::offers;

/// A burst is mentioned where it makes the wait this many times as long.
const WORTH_SAYING: f64 = 1.5;

#[derive(Clone, Debug, PartialEq)]
pub struct Card {
    pub limit: Limit,
    pub headline: String,
    /// Whether the headline says that the model does not start.
    pub is_refusal: bool,
    /// Small print beside the headline.
    pub aside: String,
    pub picture: Vec<Stripe>,
    pub sentence: Line,

    pub offers: Vec<Action>,
}

/// Those of the open set-up.
pub fn cards(scenario: &Scenario) -> Option<[Card; 3]> {
    let estimator = super::opened(scenario)?;
    let (deployment, estimate) =
        (&estimator.deployment, estimator.estimate(scenario.compare.request));
    Some([
        capacity(scenario, deployment, &estimate),
        pace(scenario, deployment, &estimate, Phase::Prefill),
        pace(scenario, deployment, &estimate, Phase::Decode),
    ])
}

fn capacity(scenario: &Scenario, deployment: &Deployment, estimate: &Estimate) -> Card {
    let memory = estimate.memory;
    let (headline, room) = match memory.fit {
        Fit::No { .. } => ("No", memory.raised),
        _ if !estimate.starts => ("Yes, but it won't start", memory.raised),
        Fit::Yes if memory.is_tight => ("Only just", memory.usable),
        Fit::Yes => ("Yes", memory.usable),
        Fit::RaiseLimit => ("With a raised limit", memory.raised),
        Fit::Offload { .. } => ("With system RAM", memory.raised),
    };
    let on_chips = memory.weights - memory.host_embedding;
    let [weights, caches, buffers, needed, usable] =
        [on_chips, memory.caches, memory.buffers, memory.needed(), room].map(figure::memory);
    let rest = match memory.fit {
        Fit::Yes | Fit::RaiseLimit => String::new(),
        Fit::Offload { in_ram, .. } => {
            format!(", and {} of it all sit in RAM", figure::memory(in_ram))
        }
        Fit::No { shortfall } => {
            format!(", which is {}", memory::excess(deployment, &memory, shortfall))
        }
    };
    let segments = vec![
        Segment::solid(Hue::Capacity, on_chips.0),
        Segment::pale(Hue::Capacity, memory.caches.0),
        Segment::solid(Hue::Muted, memory.buffers.0),
    ];
    let ticks = Vec::from_iter((memory.needed() > room).then_some(room.0));
    let sentence = sentence!(
        "It takes {weights} of weights, {caches} of KV cache and {buffers} of buffers{rest}."
    );

    Card {
        limit: Limit::Capacity,
        headline: headline.into(),
        is_refusal: !estimate.starts,
        aside: format!("needs {needed}, has {usable}"),
        picture: Bar { segments, ticks, ..Bar::default() }.stripes(room.max(memory.needed()).0),
        sentence,

        offers: if estimate.starts {
            Vec::new()
        } else {
            offers::to_run(scenario, deployment.setup)
        },
    }
}

/// A phase's speed against its ceiling.
fn pace(scenario: &Scenario, deployment: &Deployment, estimate: &Estimate, phase: Phase) -> Card {
    let ceilings = estimate.ceilings;
    let (limit, ceiling, mut sentence) = match phase {
        Phase::Prefill => {
            let (math, active) = (words::math(ceilings.math), ceilings.per_token.0 / 2.0);
            let allows =
                format!(" of {math} math on {} active parameters", figure::parameters(active));
            let peak = Hue::Compute.on(figure::compute(ceilings.compute));
            (Limit::Compute, ceilings.prefill(), sentence!("{}{allows}", peak))
        }
        Phase::Decode => {
            let weights = figure::file_size(ceilings.streamed);
            let peak = Hue::Bandwidth.on(figure::bandwidth(ceilings.bandwidth));
            (
                Limit::Bandwidth,
                ceilings.decode(),
                sentence!("{} over {weights} of active weights", peak),
            )
        }
    };
    sentence.push(format!(" allows {}, ", figure::speed(ceiling)));
    let Some(speed) = &estimate.speed else {
        let starts = estimate.starts;
        sentence.push(if starts { "but real systems run far slower." } else { "if it started." });
        let headline = if starts { "No estimate" } else { "Not until it starts" }.into();
        let (aside, picture, offers) = Default::default();
        return Card { limit, headline, is_refusal: !starts, aside, picture, sentence, offers };
    };
    let timing = speed.timing;
    let (rate, aside, binds) = match phase {
        Phase::Prefill => {
            let aside = format!("first word in {}", figure::time(timing.ttft()));
            (timing.prefill_rate(), aside, timing.reading_limit())
        }
        Phase::Decode => {
            let aside = format!("answer in {}", figure::time(timing.writing()));
            (timing.writing_rate(), aside, timing.writing_limit())
        }
    };
    let paint = if phase == Phase::Prefill { Segment::solid } else { Segment::pale };
    let share = figure::percent(figure::as_shown(rate) / figure::as_shown(ceiling));
    sentence.push(format!("and {} {share} of that", cause(deployment, estimate, speed, phase)));
    sentence.append(if binds == limit {
        sentence!(".")
    } else {
        sentence!(", because here {} is the limit.", binds)
    });
    let is_alone = timing.request.users == 1 && timing.step.tokens == 1.0;
    let unpacks = deployment.kernel.packing == Packing::Nested
        && timing.step.weights.math > timing.step.weights.reading;
    if phase == Phase::Decode && is_alone && unpacks {
        sentence.push(" This format is slow to unpack here, so a wider one can be as fast.");
    }
    if phase == Phase::Prefill && timing.queued > 0 {
        sentence.push(format!(
            " A request first waits {} in the queue.",
            figure::time(timing.waiting())
        ));
    }
    if phase == Phase::Prefill && timing.ttft_in_a_burst() > timing.ttft() * WORTH_SAYING {
        sentence.push(format!(
            " If all users send at the same moment, half of them wait over {}.",
            figure::time(timing.ttft_in_a_burst())
        ));
    }
    if let Some(plain) = rate_without_drafts(scenario, deployment)
        .filter(|&plain| phase == Phase::Decode && plain >= rate)
    {
        sentence.push(format!(
            " These drafts do not pay for themselves: without them it writes {} tokens a second.",
            figure::rough(plain)
        ));
    }
    if phase == Phase::Decode
        && deployment.chip.is_card()
        && timing.step.offloaded * 2.0 > timing.step.per_token() * timing.step.tokens
    {
        let ram = Hue::Bandwidth.on(figure::bandwidth(deployment.ram_bandwidth()));
        sentence.append(sentence!(
            " Most of the time goes to the RAM, at {}, so faster RAM would help.",
            ram
        ));
    }
    let ticks = Vec::from_iter((rate > ceiling).then_some(ceiling));
    let bar = Bar { segments: vec![paint(limit.into(), rate)], ticks, ..Bar::default() };
    Card {
        limit,
        headline: figure::speed(rate),
        is_refusal: false,
        aside,
        picture: bar.stripes(ceiling.max(rate)),
        sentence,

        offers: offers::to_speed_up(scenario, deployment.setup, phase),
    }
}

/// `None` where there are no drafts to leave out.
fn rate_without_drafts(scenario: &Scenario, deployment: &Deployment) -> Option<f64> {
    let plain =
        scenario.compare.config.speculation.is_on().then(|| scenario.with([Change::Draft(0)]))?;
    Some(plain.estimator(deployment.setup).timing(plain.compare.request)?.writing_rate())
}

/// What takes the speed from its ceiling to the estimate. A share follows these words.
fn cause(deployment: &Deployment, estimate: &Estimate, speed: &Speed, phase: Phase) -> String {
    let (users, engine) = (speed.timing.request.users, deployment.engine.name());
    match (phase, estimate.memory.fit) {
        (Phase::Decode, _) if users > 1 => {
            format!("each of {} gets", figure::counted(users, "user"))
        }
        (Phase::Decode, _) if speed.timing.step.tokens > 1.0 => {
            format!("with drafts {engine} reaches")
        }
        (_, Fit::Offload { .. }) => format!("with weights in system RAM {engine} reaches"),
        _ => format!("{engine} reaches"),
    }
}

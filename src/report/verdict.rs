//! The sentence that says which set-up is quickest, and what limits it.

use super::explorer::Outcome;
use super::{Hue, Line, sentence, words};
use crate::catalog::Setup;
use crate::estimate::{Limit, Ranged, Speed};
use crate::text::figure;
use crate::units::{Bytes, Seconds};

/// "A is quickest, at about 9 s", or "A and B are close" where their ranges overlap.
pub fn quickest(
    all: &[Setup],
    mut times: Vec<(&Setup, Ranged<Seconds>)>,
    task: &str,
) -> Option<Line> {
    times.sort_by(|(_, a), (_, b)| a.value.0.total_cmp(&b.value.0));
    let (&(best, time), others) = times.split_first()?;
    let name = |setup| Hue::Ink.on(words::name_among(setup, all));
    let about = |time: Ranged<Seconds>| Hue::Ink.on(figure::time(time.value));
    Some(match others.iter().find(|(_, other)| other.overlaps(&time)) {
        Some(&(second, other)) => {
            let close = format!(" are close{task}, at about ");
            sentence!(
                "{} and {}{close}{} and {}",
                name(best),
                name(second),
                about(time),
                about(other)
            )
        }
        None if others.is_empty() => sentence!("{} takes about {}{task}", name(best), about(time)),
        None => sentence!("{} is quickest{task}, at about {}", name(best), about(time)),
    })
}

/// Ends an answer with the SRAM chips that `hold` the model, which no ranking has. `None` is an
/// answer that found no time to rank.
pub fn with_sram(answer: Option<Line>, hold: bool) -> Option<Line> {
    match (answer, hold) {
        (Some(mut line), true) => {
            line.push(" SRAM chips have no estimate, and are not ranked.");
            Some(line)
        }
        (None, true) => Some(sentence!(
            "Only SRAM chips hold this model here, and they have ceilings but no estimate."
        )),
        (answer, false) => answer,
    }
}

pub fn verdict(all: &[Setup], outcomes: &[Outcome]) -> Line {
    let is_untimed = |outcome: &Outcome| outcome.estimate.is_untimed();
    with_sram(ranked(all, outcomes), outcomes.iter().any(is_untimed)).unwrap_or_else(|| {
        let least =
            outcomes.iter().map(|outcome| outcome.estimate.memory.needed()).reduce(Bytes::min);
        let needs = figure::memory(least.unwrap_or_default());
        let text = format!("None of these chips has the {needs} that this needs: ");
        sentence!("{text}{} is the limit.", Limit::Capacity)
    })
}

fn ranked(all: &[Setup], outcomes: &[Outcome]) -> Option<Line> {
    let running: Vec<(&Setup, &Speed)> = outcomes
        .iter()
        .filter_map(|Outcome { setup, estimate, .. }| Some((setup, estimate.speed.as_ref()?)))
        .collect();
    let times = running.iter().map(|(setup, speed)| (*setup, speed.total())).collect();
    let timings = running.iter().map(|(_, speed)| speed.timing);
    let best = timings.min_by(|a, b| a.total().0.total_cmp(&b.total().0));
    let (mut line, best) = quickest(all, times, "").zip(best)?;
    let (activity, limit) = if (best.queueing + best.stalls) * 2.0 > best.total() {
        ("waiting for others' prompts", best.reading_limit())
    } else if best.ttft() > best.writing() {
        ("reading the prompt", best.reading_limit())
    } else {
        ("writing the answer", best.writing_limit())
    };
    line.append(sentence!("; most of that is {activity}, which {} limits.", limit));
    Some(line)
}

//! The sentence that says which set-up is quickest, and what limits it.

use super::block::spans;
use super::explorer::Outcome;
use super::{Hue, Line, words};
use crate::catalog::Setup;
use crate::estimate::{Limit, Ranged, Speed};
use crate::text::figure;
use crate::units::Seconds;

/// "A is quickest, at about 9 s", or "A and B are close" where their ranges overlap.
pub fn quickest(all: &[Setup], times: Vec<(&Setup, Ranged<Seconds>)>, task: &str) -> Option<Line> {
    let by_time =
        |a: &&(_, Ranged<Seconds>), b: &&(_, Ranged<Seconds>)| a.1.value.0.total_cmp(&b.1.value.0);
    let &(best, time) = times.iter().min_by(by_time)?;
    let name = |setup| Hue::Ink.on(words::name_among(setup, all));
    let about = Hue::Ink.on(figure::time(time.value));
    Some(
        match times
            .iter()
            .filter(|other| other.0 != best && other.1.overlaps(&time))
            .min_by(by_time)
        {
            Some(&(second, other)) => {
                let other = Hue::Ink.on(figure::time(other.value));
                spans![
                    name(best),
                    " and ",
                    name(second),
                    format!(" are close{task}, at about "),
                    about,
                    " and ",
                    other
                ]
            }
            None if times.len() == 1 => spans![name(best), " takes about ", about, task],
            None => spans![name(best), format!(" is quickest{task}, at about "), about],
        },
    )
}

/// Ends an answer with the SRAM chips that `hold` the model, which no ranking has. `None` is an
/// answer that found no time to rank.
pub fn with_sram(answer: Option<Line>, hold: bool) -> Option<Line> {
    match (answer, hold) {
        (Some(mut line), true) => {
            line.push(" SRAM chips have no estimate, and are not ranked.");
            Some(line)
        }
        (None, true) => Some(spans![
            "Only SRAM chips hold this model here, and they have ceilings but no estimate."
        ]),
        (answer, false) => answer,
    }
}

pub fn verdict(all: &[Setup], outcomes: &[Outcome]) -> Line {
    let is_untimed = |it: &Outcome| it.estimate.is_untimed();
    with_sram(ranked(all, outcomes), outcomes.iter().any(is_untimed)).unwrap_or_else(|| {
        let least = outcomes.iter().map(|it| it.estimate.memory.needed()).reduce(|a, b| a.min(b));
        let needs = figure::memory(least.unwrap_or_default());
        let text = format!("None of these chips has the {needs} that this needs: ");
        spans![text, Limit::Capacity, " is the limit."]
    })
}

fn ranked(all: &[Setup], outcomes: &[Outcome]) -> Option<Line> {
    let running: Vec<(&Setup, &Speed)> =
        outcomes.iter().filter_map(|it| Some((&it.setup, it.estimate.speed.as_ref()?))).collect();
    let times = running.iter().map(|(setup, speed)| (*setup, speed.total())).collect();
    let best =
        running.iter().map(|it| it.1.timing).min_by(|a, b| a.total().0.total_cmp(&b.total().0));
    let (mut line, best) = quickest(all, times, "").zip(best)?;
    line.append(if (best.queueing + best.stalls) * 2.0 > best.total() {
        spans![
            "; most of that is waiting for others' prompts, which ",
            best.reading_limit(),
            " limits."
        ]
    } else if best.first_token() > best.writing() {
        spans!["; most of that is reading the prompt, which ", best.reading_limit(), " limits."]
    } else {
        spans!["; most of that is writing the answer, which ", best.writing_limit(), " limits."]
    });
    Some(line)
}

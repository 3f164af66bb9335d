//! The headline: which model to start with and by what rule, or why there is none.

use super::{Assessment, Job, Ranking, file_name, hardware, machine_name, quality};
use crate::catalog::{Advice, Model};
use crate::estimate::{Fit, Timing};
use crate::report::{Hue, Line, Span, sentence, words};
use crate::scenario::{OpenRow, Scenario};
use crate::search::{Group, Machine, Merit, Need, Ranked, quicker_on_one_card};
use crate::text::{figure, listed};
use crate::views::compare::open_in_try_it;
use crate::workload::Work;
use std::sync::Arc;

/// The most models that the verdict names as tied with the pick.
const MAX_TIES: usize = 2;
/// A pick whose layers use fewer weights than this for a token comes with a word of caution.
const TINY: f64 = 2.2e9;

pub fn verdict(ranking: &Ranking) -> Line {
    match ranking.pick() {
        Some(pick) => with_pick(pick),
        None => without_pick(ranking),
    }
}

/// Says so, where the machine is only an example.
pub fn example(scenario: &Scenario) -> Option<String> {
    scenario.machine.named().is_none().then(|| {
        format!(
            "Until you name a machine, this is an example: an {}.",
            machine_name(&super::machine_of(scenario))
        )
    })
}

fn with_pick(Ranked { way, .. }: &Ranked) -> Line {
    let narrow = if way.format().advice == Some(Advice::Narrow) { ", a 3-bit file" } else { "" };
    let place = match way.fit() {
        Fit::Offload { .. } if way.estimate.memory.load.spill.layers == 0 => {
            if way.setup().chip.is_card() {
                ", with some of its experts in RAM"
            } else {
                ", with some of its experts on the CPU"
            }
        }
        Fit::Offload { .. } if !way.setup().chip.is_card() => {
            ", with some of its layers on the CPU"
        }
        Fit::Offload { .. } => ", with some of its layers in RAM",
        Fit::RaiseLimit => ", once you have raised the GPU's memory limit",
        Fit::Yes | Fit::No { .. } => "",
    };
    let mut line = sentence!("Start with {}{narrow}{place}.", Hue::Ink.on(file_name(way)));
    line.append(times(way));
    line
}

/// What a typical turn takes, and the whole task.
fn times(way: &Assessment) -> Line {
    let (workload, Some(timing)) = (way.workload(), way.timing()) else { return Line::default() };
    let (turn, room) = (Hue::Ink.on(figure::time(timing.total())), words::in_k(way.context()));
    let thought =
        timing.writing() * (f64::from(way.thinking_tokens()) / f64::from(timing.request.answer));
    let thinking = if thought.0 > 0.0 {
        format!(", {} of it thinking,", figure::time(thought))
    } else {
        String::new()
    };
    match workload.task().turns {
        1 => sentence!(
            " The request takes about {}{thinking} and there is room for {room} tokens.",
            turn
        ),
        _ => sentence!(
            " A typical turn takes about {}{thinking} and {} {}. There is room for {room} tokens.",
            turn,
            words::task(&workload),
            Hue::Ink.on(figure::time(way.time()))
        ),
    }
}

/// Why the pick is the pick. It holds for the table under it, in which a tie may be rated higher.
pub fn reason(ranking: &Ranking) -> Option<Line> {
    let (pick, rule) = (ranking.pick()?, rule(ranking));
    let has_better_one = |has_flaw: fn(&Assessment) -> bool| {
        ranking.in_group(Group::RunsWell).any(|it| it.merit > pick.merit && has_flaw(&it.way))
    };
    let is_outranked = has_better_one(|_| true);
    let mut line = match pick.merit {
        _ if has_better_one(Assessment::crowds_the_computer) => {
            sentence!(
                "It is the best model that {rule}, short of those that need you to close other programs."
            )
        }
        _ if has_better_one(|way| !way.has_download() || !way.deployment().is_supported()) => {
            sentence!("It is the best model with a known download that {rule}.")
        }
        _ if has_better_one(|way| way.model().shape.ternary_file().is_some()) => {
            sentence!("It is the best model with ordinary weights that {rule}.")
        }
        _ if is_outranked => sentence!(
            "It ties with the best-rated model that {rule}, and is newer or easier to run."
        ),
        Merit::Rated(_) | Merit::Dated(_) => sentence!("It is the best-rated model that {rule}."),
        Merit::Recent(_) => sentence!("It is the largest recent model that {rule}."),
        Merit::Unrated(_) => sentence!("It is the largest model that {rule}."),
    };
    if pick.merit.score().is_none() {
        let has_rated = ranking.in_group(Group::RunsWell).any(|it| it.merit.score().is_some());
        line.add_sentence(Line::from(match has_rated {
            true => "it has no rating, but every rated model that does so is over a year old",
            false => "none that does so has a rating",
        }));
    }
    if matches!(pick.merit, Merit::Recent(size) | Merit::Unrated(size) if size < TINY) {
        line.push(" Only very small models are that quick here.");
    }
    let ties = ties(ranking, pick);
    match ties.len() {
        _ if is_outranked => {}
        0 => {}
        1..=MAX_TIES => line.push(format!(" It ties with {}.", listed(ties, "and"))),
        count => line.push(format!(" It ties with {count} others.")),
    }
    Some(line)
}

/// Completes "a model that…".
fn rule(ranking: &Ranking) -> String {
    let Job { rule, workload, .. } = &*ranking.space.job;
    let (speed, wait) = (figure::exact(rule.speed), figure::time(rule.wait));
    let tools = if workload.conversation.work == Work::Agent { "calls tools, " } else { "" };
    let cold =
        rule.cold_wait.map_or(String::new(), |wait| format!(" ({} from cold)", figure::time(wait)));
    let thinks = ranking.pick().is_some_and(|pick| pick.way.thinking_tokens() > 0);
    let thinking = if thinks { ", thinking aside" } else { "" };
    format!("{tools}writes at least {speed} tokens/s here and starts within {wait}{cold}{thinking}")
}

fn ties<'a>(ranking: &'a Ranking, pick: &Ranked) -> Vec<&'a str> {
    let tied = ranking
        .advisable(Group::RunsWell)
        .skip(1)
        .filter(|other| other.merit.ties_with(pick.merit));
    tied.map(|other| other.way.model().name.as_str()).collect()
}

fn without_pick(ranking: &Ranking) -> Line {
    let workload = ranking.space.job.workload;
    let plain = workload.task().as_one_request().context() as u32;
    let context = figure::whole(
        ranking.nearest().and_then(|it| workload.context_for(it.way.model())).unwrap_or(plain),
    );
    if ranking.machine.setup.chip.is_sram() {
        return "SRAM chips have ceilings but no estimates, so no model is picked.".into();
    }
    let Some(Ranked { way, .. }) = ranking.nearest() else {
        return match ranking.models.is_empty() {
            true => "No model passes these filters.".into(),
            false if ranking.models.iter().any(|ranked| ranked.way.runs()) => {
                "We know no download of any model that runs here with these settings.".into()
            }
            false => sentence!("No model can start here with a context of {context} tokens."),
        };
    };
    let name = Hue::Ink.on(file_name(way));
    match way.timing() {
        Some(timing) => {
            sentence!(
                "No model {}. The nearest is {}, which {}{}.",
                rule(ranking),
                name,
                pace(timing),
                way.cold_wait
                    .filter(|_| way.usage(Need::ColdWait).is_some_and(|it| it.value > 1.0))
                    .map_or(String::new(), |wait| format!(
                        ", but needs {} from cold",
                        figure::time(wait.value)
                    ))
            )
        }
        None => sentence!(
            "No model fits here with a context of {context} tokens. The nearest is {}, which needs \
             {} more.",
            name,
            figure::memory(way.fit().shortfall())
        ),
    }
}

pub(super) fn pace(timing: Timing) -> String {
    let (speed, wait) = (figure::speed(timing.writing_rate()), figure::time(timing.ttft()));
    format!("writes {speed} after a wait of {wait}")
}

/// How a model that the user has brought would do on their machine.
pub fn on_their_machine(scenario: &Scenario, machine: Machine, model: &Arc<Model>) -> Option<Line> {
    let mine = machine_name(&machine);
    let ranking = super::Inputs { machine, ..super::Inputs::of(scenario) }.rank_only([model]);
    let Ranked { way, group, .. } = ranking.models.first()?;
    let (format, lead) = (&way.format().name, Hue::Ink.on(format!("On your {mine},")));
    let name = if model.shape.is_guessed() {
        format!("{}, whose size is a guess,", model.name)
    } else {
        model.name.clone()
    };
    let verb = match group {
        _ if !way.deployment().is_supported() => "fits in memory, but engine support is unknown",
        Group::RunsWell => "runs well",
        _ => "runs slowly",
    };
    Some(match way.timing() {
        Some(timing) => sentence!("{} {name} {verb}: at {format} it {}.", lead, pace(timing)),
        None if *group == Group::NeedsMemory => {
            sentence!(
                "{} {name} needs {} more memory.",
                lead,
                figure::memory(way.fit().shortfall())
            )
        }
        None => sentence!("{} {name} starts in no engine.", lead),
    })
}

/// The row of the model that the verdict names, where that has a command.
pub fn advised_row(ranking: &Ranking) -> Option<OpenRow> {
    let Ranked { way, .. } = ranking.pick().or(ranking.nearest())?;
    way.runs().then(|| OpenRow::of(way.model()))
}

/// A faster choice and a stronger one, where there are such. Each name opens its row.
pub fn alternatives(ranking: &Ranking) -> Vec<Line> {
    let line = |(label, choice): (&str, Option<&Ranked>)| {
        let way = &choice?.way;
        let rating = quality::rated(way.model());
        let (label, pace) = (Hue::Ink.on(label), pace(way.timing()?));
        Some(sentence!("{} {}, {rating}, {pace}.", label, opener(way)))
    };
    let stronger = ranking.stronger();
    let is_rated = stronger.is_some_and(|choice| choice.merit.score().is_some());
    let slower = if is_rated { "Stronger but slower:" } else { "Larger but slower:" };
    let choices = [("Faster:", ranking.faster()), (slower, stronger)];
    choices
        .into_iter()
        .filter_map(line)
        .chain(newcomers(ranking.newcomers().into_iter().map(|it| opener(&it.way))))
        .chain(one_card(ranking))
        .chain(hardware::remarks(ranking))
        .collect()
}

/// Names the strong models that are too new for a rating. `None` if there are none.
pub fn newcomers(mut names: impl Iterator<Item = Span>) -> Option<Line> {
    let (label, first) = (Hue::Ink.on("New and unrated:"), names.next()?);
    Some(match names.next() {
        Some(second) => sentence!("{} {} and {} also run well on it.", label, first, second),
        None => sentence!("{} {} also runs well on it.", label, first),
    })
}

/// Where the pick would be quicker without the machine's other cards.
fn one_card(ranking: &Ranking) -> Option<Line> {
    let way = &ranking.pick()?.way;
    let alone = quicker_on_one_card(way)?;
    let (link, timing) = (
        Span::action(format!("{} alone", alone.setup().name()), open_in_try_it(&alone)),
        alone.timing()?,
    );
    Some(sentence!(
        "{} on the {}, the same file {}.",
        Hue::Ink.on("With one card:"),
        link,
        pace(timing)
    ))
}

fn opener(way: &Assessment) -> Span {
    Span::action(&way.model().name, [OpenRow::of(way.model()).into()])
}

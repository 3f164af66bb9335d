//! The headline: how many machines can run it, which is fastest, and how sure that is.

use crate::catalog::{ChipKind, Setup};
use crate::estimate::{Fit, Limit, Margin, Ranged, Timing};
use crate::report::{Hue, Line, Span, problems, sentence, words};
use crate::scenario::Scenario;
use crate::search::{Assessment, Candidate};
use crate::text::figure;
use crate::units::Seconds;

/// A set-up that has a time to be ranked by.
#[derive(Clone, Copy)]
pub struct Entrant<'a> {
    pub setup: &'a Setup,
    pub time: Ranged<Seconds>,
    pub fit: Fit,
    pub is_untested: bool,
}

/// The two fastest of some entrants.
struct Podium<'a> {
    /// Every set-up on screen, which a name has to be told apart from.
    all: &'a [Setup],
    first: Entrant<'a>,
    second: Option<(Entrant<'a>, Margin)>,
}

impl<'a> Podium<'a> {
    fn of(all: &'a [Setup], entrants: &[Entrant<'a>]) -> Option<Self> {
        let fastest_but = |passed_over: Option<&Setup>| {
            let others = entrants.iter().filter(|entrant| Some(entrant.setup) != passed_over);
            others.min_by(|a, b| a.time.value.0.total_cmp(&b.time.value.0)).copied()
        };
        let first = fastest_but(None)?;
        let second = fastest_but(Some(first.setup));
        let second = second.map(|second| (second, first.time.margin_over(second.time)));
        Some(Self { all, first, second })
    }

    /// Adds a sentence that names the leader, or both where they are close, and another where the
    /// lead is uncertain. `task` is such as " over 30 turns".
    fn announce(&self, line: &mut Line, task: &str) {
        let (mut words, time) = (self.name(self.first), duration(self.first));
        match self.second {
            None => words.append(sentence!(" takes about {}{task}", time)),
            Some((second, Margin::Close)) => {
                words.push(" and ");
                words.append(self.name(second));
                words.append(match duration(second) {
                    same if same == time => sentence!(" are close{task}, both at about {}", time),
                    other => sentence!(" are close{task}, at about {} and {}", time, other),
                });
            }
            Some(_) => words.append(sentence!(" is fastest{task}, at about {}", time)),
        }
        line.add_sentence(words);
        self.add_doubt(line);
    }

    /// Whether the announcement speaks of one machine, and with no doubt.
    fn is_settled(&self) -> bool {
        self.second.is_none_or(|(_, margin)| margin == Margin::Clear)
    }

    /// The same as [`Self::announce`], for the machines that people can have at home.
    fn announce_on_a_desk(&self, line: &mut Line) {
        let has_leader = self.second.is_some_and(|(_, margin)| margin != Margin::Close);
        let mut words =
            Line::from(if has_leader { "the fastest on a desk is " } else { "on a desk, " });
        words.append(self.name(self.first));
        words.push(if has_leader { ", at " } else { " takes " });
        words.push(duration(self.first));
        if let Some((second, Margin::Close)) = self.second {
            words.push(" and ");
            words.append(self.name(second));
            words.append(sentence!(" takes {}", duration(second)));
        }
        line.add_sentence(words);
        self.add_doubt(line);
    }

    fn add_doubt(&self, line: &mut Line) {
        if let Some((Entrant { setup, .. }, Margin::Uncertain)) = self.second {
            let (the, name) = (article(setup), words::name_among(setup, self.all));
            line.add_sentence(sentence!("its lead over {the}{name} is uncertain"));
        }
    }

    /// With what its time depends on.
    fn name(&self, Entrant { setup, fit, is_untested, .. }: Entrant) -> Line {
        let condition = match fit {
            Fit::RaiseLimit => Some("with its GPU limit raised"),
            Fit::Offload { .. } => Some("with system RAM"),
            Fit::Yes | Fit::No { .. } => None,
        };
        let condition = match (condition, is_untested) {
            (Some(condition), true) => format!(" ({condition}, untested)"),
            (Some(condition), false) => format!(" ({condition})"),
            (None, true) => " (untested)".into(),
            (None, false) => String::new(),
        };
        let name = Hue::Ink.on(words::name_among(setup, self.all));
        sentence!("{}{}{condition}", article(setup), name)
    }
}

/// "The RTX 5090", but "2 × RTX 5090", and a user's own name as it is.
fn article(setup: &Setup) -> &'static str {
    if setup.chips() > 1 || setup.chip.is_own() { "" } else { "the " }
}

fn duration(entrant: Entrant) -> Span {
    Hue::Ink.on(figure::time(entrant.time.value))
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

pub fn verdict(scenario: &Scenario, outcomes: &[Assessment]) -> Line {
    let has_untimed = outcomes.iter().any(|outcome| outcome.estimate.is_untimed());
    let answer = with_sram(ranked(&scenario.compare.setups, outcomes), has_untimed);
    let mut line = Line::default();
    if scenario.compare.config.model.shape.is_exceeded_by(scenario.compare.request.context()) {
        line.append(sentence!("{} ", Hue::Ink.on("This exceeds the model's context.")));
    }
    if scenario.compare.config.model.shape.is_guessed() {
        line.append(sentence!("{} ", Hue::Ink.on("This model's size is a guess.")));
    }
    line.append(answer.unwrap_or_else(|| none_fits(outcomes)));
    line
}

fn ranked(all: &[Setup], outcomes: &[Assessment]) -> Option<Line> {
    let mut entrants = Vec::new();
    for Assessment { candidate: Candidate { setup, .. }, estimate, .. } in outcomes {
        entrants.extend(estimate.speed.as_ref().map(|speed| Entrant {
            setup,
            time: speed.total(),
            fit: estimate.memory.fit,
            is_untested: !speed.untested.is_empty(),
        }));
    }
    if entrants.is_empty() {
        return None;
    }
    let mut line = how_many(outcomes);
    let leader = announce(&mut line, all, entrants, "");
    let leader = outcomes.iter().find(|outcome| Some(outcome.setup()) == leader);
    if let Some(speed) = leader.and_then(|outcome| outcome.estimate.speed.as_ref()) {
        line.add_sentence(reason(speed.timing));
    }
    Some(line)
}

/// Adds the sentences that name the fastest and, if that is a datacenter chip, the fastest on a
/// desk. Gives the set-up that they end on, unless they end on a doubt or on two.
pub fn announce<'a>(
    line: &mut Line,
    all: &'a [Setup],
    mut entrants: Vec<Entrant<'a>>,
    task: &str,
) -> Option<&'a Setup> {
    let overall = Podium::of(all, &entrants)?;
    overall.announce(line, task);
    let is_named = |setup: &Setup| matches!(overall.second, Some((second, Margin::Close)) if second.setup == setup);
    entrants.retain(|entrant| entrant.setup.suits_a_desk());
    let on_a_desk = Podium::of(all, &entrants).filter(|desk| {
        overall.first.setup.chip.kind == ChipKind::Datacenter && !is_named(desk.first.setup)
    });
    on_a_desk.iter().for_each(|desk| desk.announce_on_a_desk(line));
    let last = on_a_desk.as_ref().unwrap_or(&overall);
    (overall.is_settled() && last.is_settled()).then_some(last.first.setup)
}

fn how_many(outcomes: &[Assessment]) -> Line {
    let fitting = outcomes.iter().filter(|outcome| outcome.estimate.starts).count();
    let spelled = |count: usize| {
        let small = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
        small.get(count - 1).map_or(count.to_string(), |word| (*word).into())
    };
    let mut line = Line::default();
    let mut starting = outcomes.iter().filter(|it| it.estimate.starts).map(Assessment::deployment);
    let fork = starting.clone().find_map(|it| it.file_format().fork.as_ref());
    if !starting.any(|it| it.is_supported()) {
        let on = match outcomes.len() {
            1 => String::new(),
            all if all == fitting => format!(" on all {}", spelled(all)),
            all => format!(" on {} of {}", spelled(fitting), spelled(all)),
        };
        let support =
            fork.map_or("engine support unknown".into(), |fork| format!("it needs {fork}"));
        return sentence!("It fits in memory{on}; {support}.");
    }
    line.add_sentence(Line::from(match (fitting, outcomes.len()) {
        (_, 1) if outcomes[0].estimate.memory.is_tight => "it fits, but only just".into(),
        (_, 1) => "it fits".into(),
        (2, 2) => "both can run it".into(),
        (fitting, all) if fitting == all => format!("all {} can run it", spelled(all)),
        (fitting, all) => format!("{} of {} can run it", spelled(fitting), spelled(all)),
    }));
    line
}

fn reason(timing: Timing) -> Line {
    let (activity, limit) = if timing.waiting() * 2.0 > timing.total() {
        return sentence!(
            "most of that is in the queue, as it runs {} at once",
            figure::counted(timing.request.users, "request")
        );
    } else if (timing.queueing + timing.stalls) * 2.0 > timing.total() {
        ("waiting for others' prompts", timing.reading_limit())
    } else if timing.ttft() > timing.writing() {
        ("reading the prompt", timing.reading_limit())
    } else {
        ("writing the answer", timing.writing_limit())
    };
    sentence!("most of that is {activity}, which {} limits", limit)
}

fn none_fits(outcomes: &[Assessment]) -> Line {
    let allowed = outcomes.iter().filter(|outcome| outcome.refusal.is_none());
    let memories = allowed.map(|outcome| outcome.estimate.memory);
    let least = memories.min_by(|a, b| a.needed().0.total_cmp(&b.needed().0));
    let refused = outcomes.iter().find(|outcome| outcome.refusal.is_some());
    let Some(least) =
        least.filter(|_| refused.is_none_or(|outcome| !outcome.estimate.memory.fit.fits()))
    else {
        let start =
            if outcomes.len() == 1 { "It will not start." } else { "None of these can start it." };
        return sentence!("{start} {}", refused.map(problems::refusal_of).unwrap_or_default());
    };
    let needs = Hue::Ink.on(figure::memory(least.needed()));
    if let [Assessment { engine, .. }] = outcomes {
        // The row under this has the remedies, and another engine may be one.
        let engine = engine.name();
        return sentence!(
            "It does not fit: {engine} needs {} of usable memory, so {} is the limit.",
            needs,
            Limit::Capacity
        );
    }
    let advice = match (least.caches > least.weights, least.running) {
        (false, _) => "a smaller model",
        (true, 1) => "a shorter prompt or answer",
        (true, _) => "fewer users",
    };
    sentence!(
        "None of these can run it: it needs {} of usable memory, so {} is the limit. Try {advice}, or more memory.",
        needs,
        Limit::Capacity
    )
}

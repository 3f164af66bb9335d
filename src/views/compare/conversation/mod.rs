//! A whole conversation on each set-up.

mod charts;

use super::Compared;
use super::verdict::{Entrant, announce, with_sram};
use crate::catalog::{Engine, MAX_ANSWER, MAX_PROMPT, Setup, Split};
use crate::estimate::{Estimator, Limit, PromptCache, Request};
use crate::report::bars::Keys;
use crate::report::{
    Action, Bar, Bars, Block, Chart, Figure, Hue, Line, Row, RowResult, Stripe, Times, sentence,
};
use crate::scenario::{Change, Compare, Scenario};
use crate::text::figure;
use crate::workload::{Reread, Session, Stop, Timeline};
use charts::{bar, outcome, table, waits};

pub struct ConversationOn<'a> {
    pub setup: &'a Setup,
    pub engine: Engine,
    pub split: Option<Split>,
    pub timeline: Timeline,
}

pub fn session(compare: &Compare) -> Session {
    Session::new(compare.conversation, &compare.config.model, compare.request)
}

/// The conversation on each set-up, in the way that suits its last turn.
pub fn conversations(scenario: &Scenario) -> Vec<ConversationOn<'_>> {
    let (compare, own) = (&scenario.compare, scenario.own_ratios());
    let (session, last) = (session(compare), session(compare).last_turn());
    let on = |setup| {
        let estimator = Estimator::new(&compare.config, setup, last, &own);
        let deployment = estimator.deployment;
        let cache = match deployment.holds(last) {
            true => deployment.prompt_cache(&deployment.allowance(last).memory),
            false => PromptCache::WHOLE,
        };
        let timeline = Timeline::of(session.with_cache(cache), &estimator);
        ConversationOn { setup, engine: deployment.engine, split: deployment.split(), timeline }
    };
    compare.setups.iter().map(on).collect()
}

pub fn answer(scenario: &Scenario) -> Compared {
    let (all, assumptions) = (conversations(scenario), super::assumptions(scenario));
    let keys = Keys {
        has_thinking: session(&scenario.compare).thinking > 0,
        has_turns: true,
        has_queue: false,
    };
    let bars = Bars { bars: all.iter().map(bar).collect(), legend: keys.legend() };
    let row = |(on, bar): (_, &Bar)| row(&scenario.compare, on, bar.stripes(bars.extent()));
    let open = all.iter().find(|on| Some(on.setup) == scenario.compare.open.as_ref());
    Compared {
        above: vec![Block::Answer(verdict(scenario, &all))],
        rows: all.iter().zip(&bars.bars).map(row).collect(),
        keys,
        detail: open.map(|on| detail(&scenario.compare, &on.timeline)),
        below: vec![
            Block::note(note(&scenario.compare)),
            Block::fold("The wait at each turn", waits(scenario, &all).assuming(&assumptions)),
        ],
        numbers: Some(
            Chart { drawing: bars.into(), table: table(&all), assumptions: Some(assumptions) }
                .into(),
        ),
    }
}

/// Where the context ends, and what a miss is taken to cost.
fn note(compare @ Compare { conversation, config, .. }: &Compare) -> String {
    let (peak, shape) = (session(compare).peak_tokens(), &config.model.shape);
    let mut note = format!("The context grows to {} tokens", figure::whole(peak));
    if shape.is_exceeded_by(peak.into()) {
        note +=
            &format!(", past the {} that the model was built for", figure::whole(shape.context));
    }
    let miss = match conversation.reread {
        Reread::All => "the whole context".into(),
        Reread::AfterStart => {
            format!("all but the first {} tokens", figure::whole(conversation.start))
        }
    };
    note += &format!(". A turn that misses the cache is taken to read {miss} again.");
    if conversation.reread == Reread::AfterStart && shape.recurrent.layers > 0.0 {
        note += " For this model, the engine has to have saved its state at that point.";
    }
    note
}

fn row(
    compare: &Compare,
    on @ ConversationOn { timeline, .. }: &ConversationOn,
    bar: Vec<Stripe>,
) -> Row {
    let result = match (timeline.total(), &timeline.last, &timeline.waits()[..]) {
        (Some(total), Some((speed, fit)), [first, later @ ..]) => {
            let mut times = Times::of(speed, *fit, bar);
            let later = later.last().map(|&wait| format!("later {}", figure::time(wait)));
            times.first_word =
                Figure { value: figure::time(*first), caveat: later.unwrap_or_default() };
            let written =
                f64::from(compare.conversation.turns) * f64::from(speed.timing.request.answer);
            times.rate.value = figure::rough(written / timeline.writing().0);
            times.total.value = figure::time(total.value);
            RowResult::Timed(times)
        }
        _ if timeline.stop.is_none() => RowResult::Untimed,
        _ => RowResult::stopped(outcome(timeline)),
    };
    super::rows::row(compare, on.setup, (on.engine, on.split), result)
}

/// The waits in words, and the way to the last turn, or to the one that does not start.
fn detail(compare: &Compare, timeline: &Timeline) -> (Line, Action) {
    let (mut line, waits) = (Line::default(), timeline.waits());
    if let Some(&first) = waits.first() {
        line.add_sentence(sentence!("the first answer begins after {}", figure::time(first)));
    }
    if let [_, .., last] = waits[..] {
        let [hit, missed] = [last, last + timeline.late_miss.unwrap_or_default()].map(figure::time);
        let turn = waits.len();
        line.add_sentence(sentence!(
            "by turn {turn} the wait is {hit} if the cache holds, and {missed} if it misses"
        ));
    }
    let [reading, writing] = [timeline.reading(), timeline.writing()].map(figure::time);
    line.add_sentence(match timeline.stop {
        Some(Stop::Refused) => sentence!("the engine does not start with these settings"),
        Some(Stop::OutOfContext(turn)) => {
            sentence!("turn {turn} is longer than the model's context")
        }
        Some(Stop::OutOfMemory(turn)) => sentence!("turn {turn} does not fit in its memory"),
        None if timeline.last.is_none() => sentence!("it holds every turn, but has no estimates"),
        None => sentence!(
            "in all, {} takes {reading} and {} {writing}",
            Hue::Compute.on("reading"),
            Hue::Bandwidth.on("writing")
        ),
    });

    let turn = timeline.stop.map_or(compare.conversation.turns, Stop::turn);
    let Request { prompt, answer, cached, .. } = session(compare).turn(turn - 1);
    let [prompt, cached] = [prompt, cached].map(|tokens| tokens.min(MAX_PROMPT));
    let changes = [
        Change::Prompt(prompt),
        Change::Answer(answer.min(MAX_ANSWER)),
        Change::Cached(cached),
        Change::Plan(None),
    ];
    (line, Action::new(format!("Open turn {turn} as one request"), changes))
}

fn verdict(scenario: &Scenario, rows: &[ConversationOn]) -> Line {
    let is_untimed = |row: &ConversationOn| row.setup.chip.is_sram() && row.timeline.stop.is_none();
    with_sram(ranked(scenario, rows), rows.iter().any(is_untimed)).unwrap_or_else(|| {
        let (mut stops, model) = (rows.iter().filter_map(|row| row.timeline.stop), &scenario.compare.config.model);
        match stops.clone().find(|stop| matches!(stop, Stop::OutOfContext(_))).map(Stop::turn) {
            Some(turn) => sentence!(
                "No machine can finish this: {} holds {} tokens, which the conversation passes at turn {turn}.",
                model.name.clone(),
                figure::whole(model.shape.context)
            ),
            None if stops.all(|stop| stop == Stop::Refused) => sentence!("None of these machines starts with these settings. One request says why."),
            None => sentence!("None of these machines reaches the last turn: {} is the limit.", Limit::Capacity),
        }
    })
}

fn ranked(scenario: &Scenario, rows: &[ConversationOn]) -> Option<Line> {
    let entrants = rows.iter().filter_map(|ConversationOn { setup, timeline, .. }| {
        let (speed, fit) = timeline.last.as_ref()?;
        Some(Entrant {
            setup,
            time: timeline.total()?,
            fit: *fit,
            is_untested: !speed.untested.is_empty(),
        })
    });
    let task = format!(" over {}", figure::counted(scenario.compare.conversation.turns, "turn"));
    let mut line = Line::default();
    let leader = announce(&mut line, &scenario.compare.setups, entrants.collect(), &task);
    if let Some(ConversationOn { timeline, .. }) = rows.iter().find(|row| Some(row.setup) == leader)
    {
        let share = figure::percent(timeline.reading() / (timeline.reading() + timeline.writing()));
        line.add_sentence(sentence!("{} takes {share} of that", Hue::Compute.on("Reading")));
    }
    Some(line).filter(|line| !line.0.is_empty())
}

//! A whole conversation on each set-up.

mod charts;

use super::{Compared, PlanRow};
use crate::catalog::MAX_PROMPT;
use crate::estimate::{Limit, Request};
use crate::plan::conversation::{ConversationOn, conversations};
use crate::report::comparison::{self, Figure, Standing};
use crate::report::verdict::{Entrant, announce, with_sram};
use crate::report::{
    Action, Bar, Bars, Block, Chart, Hue, Line, Stripe, explorer, sentence, words,
};
use crate::scenario::{Change, Conversation, Reread, Scenario, View};
use crate::text::figure;
use charts::{bar, outcome, table, waits};

pub fn assumptions(scenario: &Scenario) -> String {
    format!("{}; {}", words::config_assumptions(scenario), description(scenario))
}

pub fn description(scenario: &Scenario) -> String {
    let Conversation { start, turns, added, written, miss, reread } = scenario.conversation;
    let [start, added, written] = [start, added, written].map(figure::whole);
    format!(
        "{} starting from {start} tokens, each adding {added} and writing {written}; {} miss the cache and reread {}",
        figure::counted(turns, "turn"),
        figure::percent(miss),
        if reread == Reread::All { "everything" } else { "all after the start" },
    )
}

pub fn answer(scenario: &Scenario) -> Compared {
    let (all, assumptions) = (conversations(scenario), assumptions(scenario));
    let bars = Bars { bars: all.iter().map(bar).collect(), legend: explorer::time_legend() };
    let row = |(on, bar): (_, &Bar)| row(scenario, on, bar.stripes(bars.extent()));
    let open = all.iter().find(|on| Some(on.setup) == scenario.open.as_ref());
    Compared {
        above: vec![Block::Answer(verdict(scenario, &all))],
        rows: all.iter().zip(&bars.bars).map(row).collect(),
        detail: open.map(|on| detail(scenario, on)),
        below: vec![
            Block::note(note(scenario)),
            Block::fold("The wait at each turn", waits(scenario, &all).assuming(&assumptions)),
        ],
        numbers: Some(
            Chart { drawing: bars.into(), table: table(&all), assumptions: Some(assumptions) }
                .into(),
        ),
    }
}

/// Where the context ends, and what a miss is taken to cost.
fn note(Scenario { conversation, request, config, .. }: &Scenario) -> String {
    let (context, shape) = (conversation.last_request(*request).context(), &config.model.shape);
    let beyond = match shape.is_exceeded_by(context) {
        true => format!(", past the {} that the model was built for", figure::whole(shape.context)),
        false => String::new(),
    };
    let miss = match conversation.reread {
        Reread::All => "the whole context".into(),
        Reread::AfterStart => {
            format!("all but the first {} tokens", figure::whole(conversation.start))
        }
    };
    let cannot_rewind = conversation.reread == Reread::AfterStart && shape.recurrent.layers > 0.0;
    let catch = if cannot_rewind {
        " For this model, the engine has to have saved its state at that point."
    } else {
        ""
    };
    format!(
        "The context ends at {} tokens{beyond}. A turn that misses the cache is taken to read {miss} again.{catch}",
        figure::whole(context)
    )
}

fn row(scenario: &Scenario, on: &ConversationOn, bar: Vec<Stripe>) -> PlanRow {
    let ConversationOn { setup, engine, split, turns } = on;
    let standing = match (turns.total(), &turns.last) {
        (Some(total), Some((speed, fit))) => {
            let mut times = comparison::times(speed, *fit, bar);
            let later =
                turns.waits[1..].last().map(|&wait| format!("later {}", figure::time(wait)));
            times.first_word =
                Figure { value: figure::time(turns.waits[0]), caveat: later.unwrap_or_default() };
            let Conversation { turns: count, written, .. } = scenario.conversation;
            times.rate.value = figure::rough(f64::from(count * written) / turns.writing.0);
            times.total.value = figure::time(total.value);
            Standing::Timed(times)
        }
        _ if turns.stops_at().is_none() && !turns.is_refused => Standing::Untimed,
        _ => Standing::Stopped { label: outcome(turns), reason: String::new() },
    };
    PlanRow {
        setup: (*setup).clone(),
        name: words::name_among(setup, &scenario.setups),
        tag: String::new(),
        about: words::about(setup, *engine, *split),
        standing,
        price: None,
    }
}

/// The waits in words, and the way to the last turn, or to the one that does not start.
fn detail(scenario: &Scenario, ConversationOn { turns, .. }: &ConversationOn) -> (Line, Action) {
    let mut line = Line::default();
    if let Some(&first) = turns.waits.first() {
        line.add_sentence(sentence!("the first answer begins after {}", figure::time(first)));
    }
    if let [_, .., last] = turns.waits[..] {
        let [hit, missed] = [last, last + turns.miss.unwrap_or_default()].map(figure::time);
        let turn = turns.waits.len();
        line.add_sentence(sentence!(
            "by turn {turn} the wait is {hit} if the cache holds, and {missed} if it misses"
        ));
    }
    let [reading, writing] = [turns.reading, turns.writing].map(figure::time);
    line.add_sentence(match turns.stops_at() {
        _ if turns.is_refused => sentence!("the engine does not start with these settings"),
        Some(turn) if turns.out_of_context.is_some() => {
            sentence!("turn {turn} is longer than the model's context")
        }
        Some(turn) => sentence!("turn {turn} does not fit in its memory"),
        None if turns.last.is_none() => sentence!("it holds every turn, but has no estimates"),
        None => sentence!(
            "in all, {} takes {reading} and {} {writing}",
            Hue::Compute.on("reading"),
            Hue::Bandwidth.on("writing")
        ),
    });
    let turn = turns.stops_at().unwrap_or(scenario.conversation.turns);
    let Request { prompt, answer, cached, .. } =
        scenario.conversation.request(scenario.request, turn - 1);
    let [prompt, cached] = [prompt, cached].map(|tokens| tokens.min(MAX_PROMPT));
    let changes = [
        Change::Prompt(prompt),
        Change::Answer(answer),
        Change::Cached(cached),
        Change::View(View::Try),
    ];
    (line, Action::new(format!("Open turn {turn} in Try it"), changes))
}

fn verdict(scenario: &Scenario, rows: &[ConversationOn]) -> Line {
    let is_untimed =
        |row: &ConversationOn| row.setup.chip.is_sram() && row.turns.stops_at().is_none();
    with_sram(ranked(scenario, rows), rows.iter().any(is_untimed)).unwrap_or_else(|| {
        if rows.iter().all(|row| row.turns.is_refused) {
            return sentence!(
                "None of these machines starts with these settings. Try it says why."
            );
        }
        if let Some(turn) = rows.iter().find_map(|row| row.turns.out_of_context) {
let model = &scenario.config.model;
return sentence!("No machine can finish this: {} holds {} tokens, which the conversation passes at turn {turn}.", model.name.clone(), figure::whole(model.shape.context));
}
sentence!("None of these machines reaches the last turn: {} is the limit.", Limit::Capacity)
    })
}

fn ranked(scenario: &Scenario, rows: &[ConversationOn]) -> Option<Line> {
    let entrants = rows.iter().filter_map(|ConversationOn { setup, turns, .. }| {
        let (speed, fit) = turns.last.as_ref()?;
        Some(Entrant {
            setup,
            time: turns.total()?,
            fit: *fit,
            is_untested: !speed.untested.is_empty(),
        })
    });
    let task = format!(" over {}", figure::counted(scenario.conversation.turns, "turn"));
    let mut line = Line::default();
    let leader = announce(&mut line, &scenario.setups, entrants.collect(), &task);
    if let Some(ConversationOn { turns, .. }) = rows.iter().find(|row| Some(row.setup) == leader) {
        let share = figure::percent(turns.reading / (turns.reading + turns.writing));
        line.add_sentence(sentence!("{} takes {share} of that", Hue::Compute.on("Reading")));
    }
    Some(line).filter(|line| !line.0.is_empty())
}

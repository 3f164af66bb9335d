//! An open row: the model's formats side by side, and what can be done with one of them.

use super::quality::Losses;
use super::{Model, Setting, rows};
use crate::catalog::{Advice, Engine};
use crate::command::Command;
use crate::report::{Action, Extra, Line, Row, RowResult, Span};
use crate::scenario::{Change, OpenRow, Pin};
use crate::search::{Assessment, Group, Ranking, Variation, engines};
use crate::text::figure;
use crate::views::compare::open_in_try_it;
use itertools::Itertools;

/// The files that one engine can load, from the widest to the narrowest.
#[derive(Clone, PartialEq)]
pub struct Formats {
    pub engines: Vec<Engine>,
    pub engine: Engine,
    pub rows: Vec<Row>,
    /// The versions that are folded under it. It is empty if there are none.
    pub earlier: Line,
    /// What is known of the quality that they lose.
    pub loss: Line,
    /// For the row that is selected.
    pub next: Option<NextSteps>,
}

/// The file and the engine that are chosen in an open row, or else the best that it leaves open.
pub fn chosen_way(
    ranking: &Ranking,
    OpenRow { model, format, engine }: &OpenRow,
) -> Option<Assessment> {
    let (Ranking { space, machine, .. }, ranked) = (ranking, ranking.find(model).map(|it| &it.way));
    let engine = engine.filter(|engine| engine.runs_on_all_of(&machine.setup));
    match (format, engine) {
        (Some(format), _) => {
            let usual = ranked.map(|way| way.engine).filter(|engine| engine.is_made_for(format));
            Some(space.best_way(machine, model, format, engine.or(usual)))
        }
        (None, Some(engine)) => space.best_in(machine, model, &[engine]),
        (None, None) => ranked.cloned().or_else(|| space.best(machine, model)),
    }
}

impl Formats {
    pub fn of(ranking: &Ranking, wanted: &OpenRow) -> Self {
        let (Ranking { space, machine, .. }, model, chosen) =
            (ranking, &wanted.model, chosen_way(ranking, wanted));
        let engine =
            chosen.as_ref().map(|way| way.engine).or(wanted.engine).unwrap_or(Engine::LlamaCpp);
        let engines =
            engines(&machine.setup).chain([engine]).sorted_by_key(|it| *it as u8).dedup().collect();

        let files = space.files(model, &[engine], &machine.setup);
        let is_poor =
            |format| files.iter().any(|file| file.format == format && file.advice == Advice::Poor);
        let formats =
            files.iter().map(|file| file.format).chain(chosen.as_ref().map(Assessment::format));
        let ways = formats
            .unique_by(|format| &format.id)
            .map(|format| space.best_way(machine, model, format, Some(engine)));
        let ways = ways
            .sorted_by(|a, b| b.estimate.memory.file.0.total_cmp(&a.estimate.memory.file.0))
            .collect_vec();
        let losses = Losses::of(model, &ways.iter().map(Assessment::format).collect_vec());
        let extent = rows::extent(&Vec::from_iter(&ways));
        let row = |way: &Assessment| {
            let format = way.format();
            let is_selected = chosen.as_ref().is_some_and(|chosen| chosen.format() == format);
            let loss =
                losses.as_ref().and_then(|losses| Some((Extra::Quality, losses.figure(format)?)));
            Row {
                id: format.id.clone(),
                name: format.name.clone(),
                tag: String::new(),
                about: rows::size_and_place(way)
                    + if is_poor(format) { " · worse answers" } else { "" },
                result: if is_selected {
                    with_its_sum(rows::result(way, extent), way)
                } else {
                    rows::result(way, extent)
                },
                extras: rows::context(way).into_iter().chain(loss).collect(),
                is_selected,
                press: OpenRow { format: Some(format), ..wanted.clone() }.into(),
            }
        };
        Self {
            engines,
            engine,
            rows: ways.iter().map(row).collect(),
            earlier: earlier_versions(ranking, model),
            loss: losses.as_ref().map_or_else(Losses::for_scale, Losses::explanation),
            next: chosen.as_ref().map(NextSteps::of),
        }
    }
}

/// Adds the sum behind a lack of memory.
fn with_its_sum(result: RowResult, way: &Assessment) -> RowResult {
    let (RowResult::Stopped { label, .. }, Group::NeedsMemory) = (&result, way.group()) else {
        return result;
    };
    let memory = way.estimate.memory;
    let (needed, lacking) =
        (memory.weights + memory.caches + memory.buffers, memory.fit.shortfall());
    let [weights, caches, buffers, all, room] =
        [memory.weights, memory.caches, memory.buffers, needed, needed - lacking]
            .map(figure::memory);
    let reason = format!(
        "It takes {all}: {weights} of weights, {caches} of KV cache for this work and {buffers} of buffers. \
         After the system's share, this machine has room for {room}."
    );
    RowResult::Stopped { label: label.clone(), reason }
}

fn earlier_versions(ranking: &Ranking, model: &Model) -> Line {
    let earlier = ranking
        .models
        .iter()
        .filter(|it| it.superseded_by.as_ref().is_some_and(|later| later.id == model.id));
    let mut line = Line::default();
    for earlier in earlier.map(|it| it.way.model()) {
        line.push(if line.0.is_empty() { "Earlier versions: " } else { ", " });
        line.push(Span::action(&earlier.name, [OpenRow::of(earlier).into()]));
    }
    line
}

/// What a person can do with one file of a model.
#[derive(Clone, PartialEq)]
pub struct NextSteps {
    pub command: Option<Command>,
    pub pin: Pin,
    pub try_it: Action,
    pub upgrade: Action,
}

impl NextSteps {
    pub fn of(way: &Assessment) -> Self {
        Self {
            command: way.command().filter(|_| way.runs()),
            pin: pin(way),
            try_it: Action::new("Open in Try it", open_in_try_it(way)),
            upgrade: Action::new("What would an upgrade give me?", to_upgrade(way)),
        }
    }
}

/// It names its engine only where the format would lead to another.
fn pin(way: &Assessment) -> Pin {
    let automatic =
        way.candidate.varied(way.request, &[Variation::Engine(None), Variation::Split(None)]).0;
    let is_usual = automatic.deployments().iter().all(|option| option.engine == way.engine);
    Pin {
        model: way.model().clone(),
        format: way.format(),
        engine: (!is_usual).then_some(way.engine),
    }
}

/// The changes that open What to buy for the owner, with any model and for the same people.
fn to_upgrade(way: &Assessment) -> Vec<Change> {
    let rest = [Setting::Model.reset(), Setting::Why.reset(), Change::Users(way.job.people)];
    way.candidate.machine().as_owned().into_iter().chain(rest).collect()
}

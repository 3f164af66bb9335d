//! An open row: the model's formats side by side, and what can be done with one of them.

use super::quality::Losses;
use super::rows::{self, ModelRow};
use crate::catalog::Engine;

use crate::command::Command;
use crate::plan::models::{Owner, Ranking, Trial, Width};
use crate::report::{Action, Line};
use crate::scenario::{OpenRow, Pin};
use itertools::Itertools;

/// The files that one engine can load, from the widest to the narrowest.
#[derive(Clone, PartialEq)]
pub struct Formats {
    pub engines: Vec<Engine>,
    pub engine: Engine,
    /// Each has the format's id and name in the place of the model's.
    pub rows: Vec<ModelRow>,
    /// What is known of the quality that they lose.
    pub loss: Line,
    /// The id of the row that `next` is for.
    pub chosen: String,
    pub next: Option<NextSteps>,
}

impl Formats {
    pub fn of(ranking: &Ranking, wanted: &OpenRow) -> Self {
        let model = &wanted.model;
        let (owner, ranked) = (&ranking.owner, ranking.find(model).map(|it| it.trial.engine));
        let engines = owner.engines().into_iter().chain(ranked).sorted_by_key(|it| *it as u8);
        let engines: Vec<_> = engines.dedup().collect();
        let engine = wanted.engine.filter(|engine| engines.contains(engine));
        let engine = engine.or(ranked).unwrap_or(Engine::LlamaCpp);

        let mut files = owner.files(model, &[engine]);
        files.sort_by(|a, b| b.size(model).0.total_cmp(&a.size(model).0));
        let formats: Vec<_> = files.iter().map(|file| file.format).collect();
        let trials: Vec<_> =
            formats.iter().map(|format| owner.try_format(model, format, Some(engine))).collect();
        let losses = Losses::of(model, &formats);
        let mut rows = rows::rows(owner, &Vec::from_iter(&trials));
        for ((row, trial), file) in rows.iter_mut().zip(&trials).zip(&files) {
            let warning = if file.width == Width::NotAdvised { " · worse answers" } else { "" };
            row.id = file.format.id.clone();
            row.name = file.format.name.clone();
            row.about = rows::size_and_place(owner, trial) + warning;
            row.quality = losses.as_ref().and_then(|losses| losses.figure(file.format));
        }

        let chosen = trials.into_iter().find(|trial| Some(trial.config.format) == wanted.format);
        let chosen = chosen.or_else(|| owner.best_file(model, &[engine]));
        Self {
            engines,
            engine,
            rows,
            loss: losses.map_or_else(Losses::for_scale, |losses| losses.explanation()),
            chosen: chosen.as_ref().map(|it| it.config.format.id.clone()).unwrap_or_default(),
            next: chosen.map(|trial| NextSteps::of(owner, &trial)),
        }
    }
}

/// What a person can do with one file of a model.
#[derive(Clone, PartialEq)]
pub struct NextSteps {
    pub command: Option<Command>,
    pub pin: Pin,
    pub try_it: Action,
    /// `None` where no well-known machine does clearly better.
    pub upgrade: Option<Action>,
}

impl NextSteps {
    pub fn of(owner: &Owner, trial: &Trial) -> Self {
        let deployment = owner.estimator(&trial.config).deployment;
        let upgrades = owner.compare_upgrades(trial);
        Self {
            command: Command::of(&deployment, owner.scenario.request).filter(|_| trial.runs()),
            pin: owner.pin(trial),
            try_it: Action::new("Open in Try it", owner.open_in_try_it(trial)),
            upgrade: upgrades.map(|changes| Action::new("What would an upgrade give me?", changes)),
        }
    }
}

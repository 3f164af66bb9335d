//! Models as rows, in a section for each group.

use super::quality;
use crate::catalog::{ChipKind, Model, Rating};
use crate::estimate::Fit;
use crate::plan::models::{Group, Owner, Ranked, Ranking, Trial};
use crate::report::comparison::{Figure, Standing, times};
use crate::report::explorer::{self, Outcome};
use crate::report::{Bars, Cell, Table, cells, words};
use crate::text::figure;
use std::sync::Arc;

/// A model in its best format, or one of a model's formats.
#[derive(Clone, PartialEq)]
pub struct ModelRow {
    /// The model's id, or the format's.
    pub id: String,
    pub model: Arc<Model>,
    pub name: String,
    /// "Q4_K_M · 17 GiB · all in VRAM".
    pub about: String,
    pub standing: Standing,
    /// The context that its command gives each user, where it runs.
    pub context: Option<Figure>,
    /// A model's rating, or a format's published loss.
    pub quality: Option<Figure>,
}

#[derive(Clone, PartialEq)]
pub struct Section {
    pub rows: Vec<ModelRow>,
    /// How many models the group has, shown or not.
    pub count: usize,
    /// Whether no group above it has any.
    pub is_first: bool,
    /// Whether users wait their turn with any of them.
    pub has_queue: bool,
}

impl Section {
    /// The group's first rows, or all of them. The open model, the pick and its alternatives are
    /// always among them.
    pub fn of(ranking: &Ranking, group: Group, shows_all: bool, open: Option<&Model>) -> Self {
        let first = match group {
            _ if shows_all => usize::MAX,
            Group::RunsWell => 7,
            Group::RunsSlowly | Group::NeedsMemory => 3,
            Group::RuledOut => 0,
        };
        let nearest = ranking.nearest().filter(|_| ranking.pick().is_none());
        let named =
            [ranking.pick(), ranking.faster(), ranking.stronger(), nearest].into_iter().flatten();
        let kept: Vec<&Model> = named.map(|it| &**it.trial.model()).chain(open).collect();
        let is_shown = |&(place, ranked): &(usize, &Ranked)| {
            place < first || kept.iter().any(|model| model.id == ranked.trial.model().id)
        };
        let shown = ranking.in_group(group).enumerate().filter(is_shown);
        let shown: Vec<&Ranked> = shown.map(|(_, ranked)| ranked).collect();
        let trials: Vec<&Trial> = shown.iter().map(|ranked| &ranked.trial).collect();
        let mut rows = rows(&ranking.owner, &trials);
        for (row, ranked) in rows.iter_mut().zip(shown) {
            if ranked.trial.runs() && !ranked.has_download {
                row.about += " · no download known";
            }
        }
        Self {
            rows,
            is_first: ranking.models.first().is_some_and(|first| first.trial.group == group),
            count: ranking.in_group(group).count(),
            has_queue: trials.iter().any(|trial| outcome(&ranking.owner, trial).has_queue()),
        }
    }
}

pub fn group_name(group: Group) -> &'static str {
    match group {
        Group::RunsWell => "Runs well",
        Group::RunsSlowly => "Runs slowly",
        Group::NeedsMemory => "Needs more memory",
        Group::RuledOut => "Cannot do this job",
    }
}

/// Their bars share one scale.
pub fn rows(owner: &Owner, trials: &[&Trial]) -> Vec<ModelRow> {
    let outcomes: Vec<_> = trials.iter().map(|trial| outcome(owner, trial)).collect();
    let bars = outcomes.iter().map(explorer::wordless).collect();
    let extent = Bars { bars, legend: Vec::new() }.extent();
    let row = |(trial, outcome): (&&Trial, &Outcome)| ModelRow {
        id: trial.model().id.clone(),
        model: trial.model().clone(),
        name: trial.model().name.clone(),
        about: format!("{} · {}", trial.config.format.name, size_and_place(owner, trial)),
        standing: standing(trial, outcome, extent),
        context: trial.runs().then(|| Figure::plain(in_k(owner.context(trial)))),
        quality: Some(quality::rating(trial.model())),
    };
    trials.iter().zip(&outcomes).map(row).collect()
}

/// A model that is ruled out has no times, although it may have an estimate.
pub fn outcome(owner: &Owner, trial: &Trial) -> Outcome {
    let mut outcome = Outcome::of(&owner.estimator(&trial.config), &owner.scenario);
    outcome.estimate.speed.take_if(|_| trial.group == Group::RuledOut);
    outcome
}

pub fn standing(trial: &Trial, outcome: &Outcome, extent: f64) -> Standing {
    let stopped = |label: String, reason: String| Standing::Stopped { label, reason };
    let (shape, fit) = (&trial.model().shape, trial.estimate.memory.fit);
    match &outcome.estimate.speed {
        // The line under the name says where the model sits, so the total does not.
        Some(speed) => {
            Standing::Timed(times(speed, Fit::Yes, explorer::wordless(outcome).stripes(extent)))
        }
        None if !outcome.refusal.is_empty() => {
            stopped(explorer::wont_start(outcome), outcome.refusal.clone())
        }
        None if trial.group == Group::NeedsMemory => {
            stopped(format!("Needs {} more", figure::memory(fit.shortfall())), String::new())
        }
        None if trial.estimate.is_untimed() => Standing::Untimed,
        None => stopped(
            format!("Built for only {} tokens", figure::whole(shape.context)),
            String::new(),
        ),
    }
}

/// "17 GiB · all in VRAM".
pub fn size_and_place(owner: &Owner, trial: &Trial) -> String {
    let (size, machine) = (figure::memory(trial.size()), &owner.machine);
    let place = match trial.estimate.memory.fit {
        Fit::Yes if trial.estimate.memory.is_tight => "only just fits",
        Fit::Yes if matches!(machine.chip.kind, ChipKind::Card | ChipKind::LaptopCard) => {
            "all in VRAM"
        }
        Fit::RaiseLimit => "raise GPU limit",
        Fit::Offload { .. } if trial.estimate.memory.load.spill.layers == 0 => "experts in RAM",
        Fit::Offload { .. } => "partly in RAM",
        Fit::Yes | Fit::No { .. } => return size,
    };
    format!("{size} · {place}")
}

/// Rounded down, in the units that contexts are quoted in: "128k" is 131,072.
fn in_k(tokens: u32) -> String {
    match tokens >> 10 {
        0 => tokens.to_string(),
        k @ 1..1024 => format!("{k}k"),
        k => format!("{}M", k >> 10),
    }
}

pub fn table(title: &str, owner: &Owner, trials: &[&Trial]) -> Table {
    let row = |trial: &&Trial| {
        let (model, outcome) = (trial.model(), outcome(owner, trial));
        let format = format!("{} in {}", trial.config.format.name, trial.engine.name());
        let memory = match standing(trial, &outcome, 1.0) {
            Standing::Stopped { label, .. } => label,
            Standing::Timed(_) | Standing::Untimed => size_and_place(owner, trial),
        };
        let rating = Cell::maybe(Rating::main_score(model), |score| format!("{score:.0}"));
        let mut row = cells![model.name.clone(), rating, format, memory];
        if let Some(speed) = &outcome.estimate.speed {
            let context = owner.context(trial);
            row.extend([
                Cell::from(speed.timing.ttft()),
                Cell::rate(speed.timing.writing_rate()),
                Cell::from(speed.timing.total()),
                Cell::number(context.into(), in_k(context)),
                Cell::from(if speed.untested.is_empty() {
                    words::basis(speed.decode.basis)
                } else {
                    "untested".into()
                }),
            ]);
        }
        row.resize(9, Cell::blank());
        row
    };
    let columns =
        "Model|Rating []|Format|Memory|First word [s]|Tokens/s []|Total [s]|Context [tokens]|Basis";
    Table::new(title, columns, trials.iter().map(row))
}

//! Rating against speed, and chosen models side by side.

use super::{assumptions, file_name, quality, rows};
use crate::catalog::{Model, RatingScale};
use crate::plan::models::{Owner, Ranking, Trial};
use crate::report::comparison::Standing;
use crate::report::race::Race;
use crate::report::{
    Action, Axis, Bar, Bars, Block, Choice, Hue, Line, Mark, Plot, Series, Zone, explorer,
};
use crate::scenario::{OpenRow, Pin};

/// The rating axis starts on a multiple of this, and ends this far above the best model.
const RATING_STEP: f64 = 10.0;
/// A model that writes at least this share as fast as another counts as no slower.
const AS_FAST: f64 = 0.95;

/// A rated model that runs.
struct Point<'a> {
    trial: &'a Trial,
    speed: f64,
    score: f64,
}

/// The rated models that run. Those that no other beats on both counts are named and joined.
/// `None` where fewer than two run.
pub fn frontier(ranking: &Ranking, open: Option<&Model>) -> Option<Block> {
    let running = ranking.models.iter().filter(|ranked| ranked.trial.runs());
    let mut points: Vec<_> = running
        .filter_map(|ranked| {
            let (trial, score) = (&ranked.trial, ranked.merit.score()?);
            Some(Point { trial, speed: trial.timing()?.writing_rate(), score })
        })
        .collect();
    points.sort_by(|a, b| b.score.total_cmp(&a.score));
    let [best, .., worst] = &points[..] else { return None };
    let is_unbeaten = |point: &&Point| {
        !points
            .iter()
            .any(|other| other.score > point.score && other.speed >= point.speed * AS_FAST)
    };

    let x = Axis::around("Tokens/s", points.iter().map(|point| point.speed), 1.5);
    let from = ((worst.score - 1.0) / RATING_STEP).floor() * RATING_STEP;
    let to = best.score + RATING_STEP;
    let y = Axis { title: "Rating", hue: Hue::Muted, logarithmic: false, from, to, is_time: false };
    let mut plot = Plot::new(Axis { hue: Hue::Bandwidth, ..x }, y, 380);
    let slowest = ranking.owner.rule.speed.min(plot.x.to);
    if slowest > plot.x.from {
        let (label, short) = ("Too slow for your rule", "Slow");
        plot.zones.push(Zone { from: plot.x.from, to: slowest, hue: Hue::Muted, label, short });
    }
    let line = points.iter().filter(is_unbeaten).map(|point| (point.speed, point.score)).collect();
    plot.series.push(Series { label: String::new(), hue: Hue::Muted, dashed: true, points: line });
    let pick = ranking.pick().map(|pick| &**pick.trial.model());
    let mark = |point: &Point| {
        let model = point.trial.model();
        let selected = open.or(pick).is_some_and(|chosen| chosen.id == model.id);
        let hue = if is_unbeaten(&point) { Hue::Ink } else { Hue::Muted };
        let label =
            if selected || is_unbeaten(&point) { model.name.clone() } else { String::new() };
        let choice = Some(Choice::Change(OpenRow::of(model).into()));
        Mark { choice, selected, ..Mark::dot((point.speed, point.score), hue, label) }
    };
    plot.marks = points.iter().map(mark).collect();

    let trials: Vec<_> = points.iter().map(|point| point.trial).collect();
    let table = rows::table("Rating against speed", &ranking.owner, &trials);
    Some(Block::chart(plot, table).assuming(credited(&ranking.owner)))
}

/// A chart's assumptions, with the credit that has to travel with its ratings.
fn credited(owner: &Owner) -> String {
    let RatingScale { name, owner: author, date, licence, .. } = RatingScale::main();
    format!("{}. Ratings: {name} by {author}, {date}, {licence}", assumptions(owner))
}

/// `None` where nothing is pinned.
pub fn pinned(owner: &Owner, pins: &[Pin]) -> Option<Block> {
    let trials: Vec<_> = pins.iter().map(|pin| owner.try_pin(pin)).collect();
    (!pins.is_empty()).then(|| bars("Pinned models", owner, &Vec::from_iter(&trials)))
}

/// For each pin, the change that takes it out.
pub fn unpinning(pins: &[Pin]) -> Vec<Action> {
    let action = |pin: &Pin| {
        let engine = pin.engine.map_or(String::new(), |engine| format!(" in {}", engine.name()));
        let name = format!("{} at {}{engine}", pin.model.name, pin.format.name);
        Action::new(name, [pin.clone().toggled_in(pins)])
    };
    pins.iter().map(action).collect()
}

pub fn bars(title: &str, owner: &Owner, trials: &[&Trial]) -> Block {
    let outcomes: Vec<_> = trials.iter().map(|trial| rows::outcome(owner, trial)).collect();
    let bar = |(trial, outcome): (&&Trial, _)| {
        let mut bar = explorer::bar(&owner.scenario, outcome);
        if let Standing::Stopped { label, reason } = rows::standing(trial, outcome, 1.0) {
            (bar.figure, bar.caption) = (label, Line::from(reason));
        }
        let (format, engine) = (&trial.config.format.name, trial.engine.name());
        let rating = quality::rated(trial.model());
        Bar {
            name: trial.model().name.clone(),
            aside: format!("{format} · {engine} · {rating}"),
            ..bar
        }
    };
    let legend = explorer::request_legend(outcomes.iter().any(|outcome| outcome.has_queue()));
    let bars = Bars { bars: trials.iter().zip(&outcomes).map(bar).collect(), legend };
    Block::chart(bars, rows::table(title, owner, trials)).assuming(credited(owner))
}

/// Between the pinned models, or else the pick and its alternatives.
pub fn race(ranking: &Ranking, pins: &[Pin]) -> Race {
    let mut trials: Vec<_> = pins.iter().map(|pin| ranking.owner.try_pin(pin)).collect();
    if pins.is_empty() {
        let choices = [ranking.pick().or(ranking.nearest()), ranking.faster(), ranking.stronger()];
        trials.extend(choices.into_iter().flatten().map(|ranked| ranked.trial.clone()));
    }
    Race::between(trials.iter().map(|trial| {
        let id = format!("{}:{}:{}", trial.model().id, trial.config.format.id, trial.engine);
        (id, file_name(trial), trial.timing().filter(|_| trial.runs()))
    }))
}

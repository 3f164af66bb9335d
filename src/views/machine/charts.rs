//! Rating against speed, and chosen models side by side.

use super::{Assessment, Inputs, Ranking, assumptions, file_name, machine_name, quality, rows};
use crate::catalog::{Model, RatingScale};
use crate::report::bars::{self, Keys};
use crate::report::race::Race;
use crate::report::{
    Action, Axis, Bar, Bars, Block, Choice, Hue, Mark, Plot, RowResult, Series, Zone, words,
};
use crate::scenario::{OpenRow, Pin, Scenario};

/// The rating axis starts on a multiple of this, and ends this far above the best model.
const RATING_STEP: f64 = 10.0;
/// A model that writes at least this share as fast as another counts as no slower.
const AS_FAST: f64 = 0.95;

/// A rated model that runs.
struct Point<'a> {
    way: &'a Assessment,
    speed: f64,
    score: f64,
}

/// The rated models that run. Those that no other beats on both counts are named and joined.
/// `None` where fewer than two run.
pub fn frontier(ranking: &Ranking, open: Option<&Model>) -> Option<Block> {
    let running = ranking.models.iter().filter(|ranked| ranked.way.runs());
    let mut points: Vec<_> = running
        .filter_map(|ranked| {
            let (way, score) = (&ranked.way, ranked.merit.score()?);
            Some(Point { way, speed: way.timing()?.writing_rate(), score })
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
    let slowest = ranking.space.job.rule.speed.min(plot.x.to);
    if slowest > plot.x.from {
        let (label, short) = ("Too slow for your rule", "Slow");
        plot.zones.push(Zone { from: plot.x.from, to: slowest, hue: Hue::Muted, label, short });
    }
    let line = points.iter().filter(is_unbeaten).map(|point| (point.speed, point.score)).collect();
    plot.series.push(Series { label: String::new(), hue: Hue::Muted, dashed: true, points: line });
    let pick = ranking.pick().map(|pick| &**pick.way.model());
    let mark = |point: &Point| {
        let model = point.way.model();
        let selected = open.or(pick).is_some_and(|chosen| chosen.id == model.id);
        let hue = if is_unbeaten(&point) { Hue::Ink } else { Hue::Muted };
        let label =
            if selected || is_unbeaten(&point) { model.name.clone() } else { String::new() };
        let choice = Some(Choice::Change(OpenRow::of(model).into()));
        Mark { choice, selected, ..Mark::dot((point.speed, point.score), hue, label) }
    };
    plot.marks = points.iter().map(mark).collect();

    let ways: Vec<_> = points.iter().map(|point| point.way).collect();
    let table = rows::table("Rating against speed", &ways);
    let work = words::work(&ranking.space.job.workload);
    Some(
        Block::chart(plot, table)
            .assuming(credited(&format!("{}; {work}", machine_name(&ranking.machine)))),
    )
}

/// A chart's assumptions, with the credit that has to travel with its ratings.
fn credited(assumptions: &str) -> String {
    let RatingScale { name, owner: author, date, licence, .. } = RatingScale::main();
    format!("{assumptions}. Ratings: {name} by {author}, {date}, {licence}")
}

/// `None` where nothing is pinned.
pub fn pinned(scenario: &Scenario) -> Option<Block> {
    let (inputs, pins) = (Inputs::of(scenario), &scenario.machine.pins);
    let ways: Vec<_> = pins.iter().map(|pin| inputs.way(pin)).collect();
    (!pins.is_empty()).then(|| bars("Pinned models", scenario, &Vec::from_iter(&ways)))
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

/// A model's whole task, or why it has none.
pub fn bar(way: &Assessment) -> Bar {
    let (figure, caption, shape) = match rows::result(way, 1.0) {
        RowResult::Timed(times) => (times.total.value, bars::caption(way), bars::shape(way)),
        RowResult::Untimed => ("Fits; ceilings only".into(), bars::caption(way), Bar::default()),
        RowResult::Stopped { label, reason } => (label, reason.into(), Bar::default()),
    };
    let aside =
        format!("{} · {} · {}", way.format().name, way.engine.name(), quality::rated(way.model()));
    Bar { name: way.model().name.clone(), aside, figure, caption, ..shape }
}

pub fn bars(title: &str, scenario: &Scenario, ways: &[&Assessment]) -> Block {
    let bars = Bars {
        bars: ways.iter().copied().map(bar).collect(),
        legend: Keys::of(ways.iter().copied()).legend(),
    };
    Block::chart(bars, rows::table(title, ways)).assuming(credited(&assumptions(scenario)))
}

/// Between the pinned models, or else the pick and its alternatives.
pub fn race(ranking: &Ranking, pins: &[Pin]) -> Race {
    let mut ways: Vec<_> = pins
        .iter()
        .map(|pin| ranking.space.best_way(&ranking.machine, &pin.model, pin.format, pin.engine))
        .collect();
    if pins.is_empty() {
        let choices = [ranking.pick().or(ranking.nearest()), ranking.faster(), ranking.stronger()];
        ways.extend(choices.into_iter().flatten().map(|ranked| ranked.way.clone()));
    }
    Race::between(ways.iter().map(|way| {
        let id = format!("{}:{}:{}", way.model().id, way.format().id, way.engine);
        (id, file_name(way), way.timing().filter(|_| way.runs()))
    }))
}

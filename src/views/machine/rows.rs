//! Models as rows, in a section for each group.

use super::quality;
use crate::catalog::{ChipKind, KvFormat, Model, Rating};
use crate::estimate::Fit;
use crate::report::bars::{self, Keys};
use crate::report::{Cell, Extra, Figure, Row, RowResult, Table, Times, cells, words};
use crate::scenario::{Change, OpenRow};
use crate::search::{Assessment, Group, Ranked, Ranking, Unsuited};
use crate::text::figure;
use itertools::Itertools;

#[derive(Clone, PartialEq)]
pub struct Section {
    pub rows: Vec<Row>,
    /// How many models the group has, shown or not.
    pub count: usize,

    pub keys: Keys,
}

impl Section {
    /// The group's first rows, or all of them. The open model, the user's own, the pick and its alternatives are
    /// always among them, and superseded versions only among all.
    pub fn of(ranking: &Ranking, group: Group, shows_all: bool, open: Option<&Model>) -> Self {
        let first = match group {
            _ if shows_all => usize::MAX,
            Group::RunsWell => 7,
            Group::RunsSlowly | Group::NeedsMemory => 3,
            Group::RuledOut => 0,
        };
        let nearest = ranking.nearest().filter(|_| ranking.pick().is_none());
        let named = [ranking.pick(), ranking.faster(), ranking.stronger(), nearest]
            .into_iter()
            .flatten()
            .chain(ranking.newcomers());
        let kept: Vec<&Model> = named.map(|it| &**it.way.model()).chain(open).collect();
        let is_kept = |ranked: &Ranked| {
            shows_all
                || ranked.way.model().is_own()
                || kept.iter().any(|model| model.id == ranked.way.model().id)
        };
        let current = ranking
            .in_group(group)
            .filter(|ranked| ranked.superseded_by.is_none() || is_kept(ranked));
        let shown: Vec<&Ranked> = current
            .enumerate()
            .filter(|&(place, ranked)| place < first || is_kept(ranked))
            .map(|(_, ranked)| ranked)
            .collect();
        let ways: Vec<&Assessment> = shown.iter().map(|ranked| &ranked.way).collect();
        let (extent, coding) = (extent(&ways), quality::coding_scale(ranking));
        let row = |&Ranked { way, superseded_by, .. }: &&Ranked| {
            let (model, is_selected) =
                (way.model(), open.is_some_and(|open| open.id == way.model().id));
            Row {
                id: model.id.clone(),
                name: model.name.clone(),
                tag: superseded_by.as_ref().map_or(String::new(), |_| "Earlier version".into()),
                about: [way.format().name.clone(), size_and_place(way)]
                    .into_iter()
                    .chain(lack(way).map(String::from))
                    .join(" · "),
                result: result(way, extent),
                extras: context(way)
                    .into_iter()
                    .chain([(Extra::Rating, quality::rating(model, coding))])
                    .collect(),
                is_selected,
                press: Change::Open((!is_selected).then(|| OpenRow::of(model))),
            }
        };
        Self {
            rows: shown.iter().map(row).collect(),

            count: ranking.in_group(group).count(),
            keys: Keys::of(ways),
        }
    }
}

/// What keeps a model that runs from being one to rely on.
pub fn lack(way: &Assessment) -> Option<&'static str> {
    let deployment = way.deployment();
    let lacks = [
        (deployment.file_format().fork.is_some(), "needs a fork"),
        (deployment.shape.is_guessed(), "its size is a guess"),
        (!deployment.knows_the_type(), "engine support unknown"),
        (!way.has_download(), "no download known"),
    ];
    lacks.into_iter().find(|(is_so, _)| *is_so && way.runs()).map(|(_, words)| words)
}

pub fn group_name(group: Group) -> &'static str {
    match group {
        Group::RunsWell => "Runs well",
        Group::RunsSlowly => "Runs slowly",
        Group::NeedsMemory => "Needs more memory",
        Group::RuledOut => "Cannot do this work",
    }
}

/// The scale that the bars of those that run share.
pub fn extent(ways: &[&Assessment]) -> f64 {
    bars::extent(ways.iter().filter(|way| way.runs()).map(|way| bars::shape(way)))
}

/// A model that is ruled out has no times, although it may have an estimate.
pub fn result(way: &Assessment, extent: f64) -> RowResult {
    match way.speed().filter(|_| way.runs()) {
        Some(speed) => RowResult::Timed(Times::of_task(way, speed, extent)),
        None if way.refusal.is_some() => RowResult::refused(way),
        None if way.unsuited == Some(Unsuited::NoTools) => {
            RowResult::stopped("Not known to call tools")
        }
        None if way.unsuited == Some(Unsuited::TooSmall) => {
            RowResult::stopped("Too small for an agent")
        }
        None if way.unsuited.is_some() => RowResult::stopped(format!(
            "Built for only {} tokens",
            figure::whole(way.model().shape.context)
        )),
        None if way.estimate.is_untimed() => RowResult::Untimed,
        None => RowResult::stopped(format!("Needs {} more", figure::memory(way.fit().shortfall()))),
    }
}

/// The context that its command gives each user, where it runs.
pub fn context(way: &Assessment) -> Option<(Extra, Figure)> {
    way.runs().then(|| (Extra::Context, Figure::plain(words::in_k(way.context()))))
}

/// "17 GiB · all in VRAM".
pub fn size_and_place(way: &Assessment) -> String {
    let (size, machine) = (figure::memory(way.estimate.memory.file), way.setup());
    let place = match way.estimate.memory.fit {
        // Its table of input tokens is never on the card.
        Fit::Yes if way.estimate.memory.file > machine.capacity() => {
            "fits with its word table in RAM"
        }
        Fit::Yes if way.estimate.memory.is_tight => "only just fits",
        Fit::Yes if matches!(machine.chip.kind, ChipKind::Card | ChipKind::LaptopCard) => {
            "all in VRAM"
        }
        Fit::RaiseLimit => "raise GPU limit",
        Fit::Offload { .. } if !machine.chip.is_card() => "partly on the CPU",
        Fit::Offload { .. } if way.estimate.memory.load.spill.layers == 0 => "experts in RAM",
        Fit::Offload { .. } => "partly in RAM",
        Fit::Yes | Fit::No { .. } => "",
    };
    let cache = if way.config().kv == KvFormat::F16 { "" } else { "smaller cache" };
    let crowds = if way.crowds_the_computer() { "close other programs" } else { "" };
    let drafts = if way.config().speculation.is_on() { "drafts" } else { "" };
    [&size, place, crowds, cache, drafts].into_iter().filter(|part| !part.is_empty()).join(" · ")
}

pub fn table(title: &str, ways: &[&Assessment]) -> Table {
    let row = |way: &&Assessment| {
        let format = format!("{} in {}", way.format().name, way.engine.name());
        let memory = match result(way, 1.0) {
            RowResult::Stopped { label, .. } => label,
            RowResult::Timed(_) | RowResult::Untimed => size_and_place(way),
        };
        let rating = Cell::maybe(Rating::main_score(way.model()), |score| format!("{score:.0}"));
        let mut row = cells![way.model().name.clone(), rating, format, memory];
        if let Some(speed) = way.speed().filter(|_| way.runs()) {
            let context = way.context();
            let basis = if way.is_untested() {
                "untested".into()
            } else {
                words::basis(speed.decode.basis)
            };
            row.extend([
                Cell::from(speed.timing.ttft()),
                Cell::rate(speed.timing.writing_rate()),
                Cell::from(way.time()),
                Cell::number(context.into(), words::in_k(context)),
                Cell::from(lack(way).into_iter().chain([basis.as_str()]).join("; ")),
            ]);
        }
        row.resize(9, Cell::blank());
        row
    };
    let columns =
        "Model|Rating []|Format|Memory|First word [s]|Tokens/s []|Total [s]|Context [tokens]|Basis";
    Table::new(title, columns, ways.iter().map(row))
}

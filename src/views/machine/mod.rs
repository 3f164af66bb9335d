//! My machine: the model to start with, the others as rows, and each one's formats.

mod charts;
mod formats;
mod hardware;
mod json;
mod proposal;
mod quality;
mod rows;
mod task;
#[cfg(feature = "web")]
pub mod ui;
mod verdict;

pub use charts::{bar, frontier, pinned, race, unpinning};
pub use formats::{Formats, NextSteps, chosen_way};
pub use json::ModelsDocument;
pub use proposal::Proposal;
pub use quality::{coding_credit, credit, facts, rated};
pub use rows::{Section, group_name, lack, table};
pub use task::Task;
pub use verdict::{
    advised_row, alternatives, example, newcomers, on_their_machine, reason, verdict,
};

use crate::catalog::{Model, Os, Use};
use crate::command::Command;
use crate::estimate::{EngineConfig, Offload};
use crate::report::{Action, Block, Span, sentence, words};
use crate::scenario::{Change, Pin, Scenario, Setting, View};
use crate::search::{Assessment, Filters, Group, Job, Licence, Machine, Ranking, Space};
use itertools::Itertools;
use std::sync::Arc;
use strum::VariantArray;

/// The models in an answer that is passed on.
const SHARED_MODELS: usize = 8;

/// All that a ranking depends on, so that opening a row ranks nothing again.
#[derive(Clone, PartialEq)]
pub struct Inputs {
    space: Space,
    machine: Machine,
    filters: Filters,
    own_models: Vec<Arc<Model>>,
}

impl Inputs {
    pub fn of(scenario: &Scenario) -> Self {
        let Scenario { machine: mine, workload, .. } = scenario;
        let job = Job::new(
            *workload,
            mine.users,
            workload.rule(workload.wait_by_length()),
            scenario.own_ratios(),
        );
        let images = mine.config.images || mine.filters.made_for == Some(Use::Vision);
        let fixed = EngineConfig { images, ..mine.config.clone() };
        let chosen =
            mine.pins.iter().map(|pin| &pin.model).chain(mine.open.as_ref().map(|row| &row.model));
        let own_models = mine.own_models.iter().chain(chosen).filter(|model| model.is_own());
        Self {
            space: Space { job: job.into(), fixed, format: None, wants_fastest: false },
            machine: machine_of(scenario),
            filters: mine.filters,
            own_models: own_models.unique_by(|model| &model.id).cloned().collect(),
        }
    }

    /// Of the catalog's models as far as the filters allow, and the user's.
    pub fn rank(&self) -> Ranking {
        let wanted = Model::all().iter().filter(|model| self.filters.admits(model));
        self.rank_only(wanted.chain(&self.own_models))
    }

    pub fn rank_only<'a>(&self, models: impl IntoIterator<Item = &'a Arc<Model>>) -> Ranking {
        Ranking::of(self.space.clone(), self.machine.clone(), models)
    }

    /// One file of one model, whatever the ranking chose.
    pub fn way(&self, Pin { model, format, engine }: &Pin) -> Assessment {
        self.space.best_way(&self.machine, model, format, *engine)
    }
}

pub fn ranking(scenario: &Scenario) -> Ranking {
    Inputs::of(scenario).rank()
}

/// The user's machine, or else the example.
fn machine_of(scenario: &Scenario) -> Machine {
    let example = || scenario.or_example_machine().machine.hardware();
    let any = || Machine::new(scenario.compare.setups[0].clone(), Offload::OFF, Os::Linux);
    scenario.machine.hardware().or_else(example).unwrap_or_else(any)
}

/// The pick with its command, and the best few models as bars.
pub fn summary(scenario: &Scenario) -> Vec<Block> {
    let ranking = ranking(scenario);
    let group = ranking.pick().map_or(Group::RunsSlowly, |_| Group::RunsWell);
    let best: Vec<_> = ranking.in_group(group).take(SHARED_MODELS).map(|it| &it.way).collect();
    let bars = (!best.is_empty()).then(|| charts::bars(group_name(group), scenario, &best));
    [answer(&ranking), Vec::from_iter(bars), vec![Block::Note(credit())]].concat()
}

/// The pick with its command, and every model in a table for its group.
pub fn report(scenario: &Scenario) -> Vec<Block> {
    let ranking = ranking(scenario);
    let mut blocks = answer(&ranking);
    for &group in Group::VARIANTS {
        let ways: Vec<_> = ranking.in_group(group).map(|ranked| &ranked.way).collect();
        if !ways.is_empty() {
            let table = rows::table(group_name(group), &ways);
            blocks.extend([Block::Heading(table.title.clone()), Block::table(table)]);
        }
    }
    blocks.push(Block::Note(credit()));
    blocks
}

fn answer(ranking: &Ranking) -> Vec<Block> {
    let mut blocks = vec![Block::Answer(verdict(ranking))];
    blocks.extend(reason(ranking).map(Block::Paragraph));
    let less = Task::of(ranking).and_then(|task| task.other_thinking);
    blocks.extend(less.map(|offer| Block::Paragraph(sentence!("{}.", Span::Action(offer)))));
    blocks.extend(alternatives(ranking).into_iter().map(Block::Paragraph));
    blocks.extend(
        ranking.pick().and_then(|pick| pick.way.command()).into_iter().flat_map(Command::blocks),
    );
    blocks
}

/// All that the answer takes as given.
pub fn assumptions(scenario: &Scenario) -> String {
    let others = modifiers(scenario).into_iter().map(|tag| tag.text);
    [machine_name(&machine_of(scenario)), words::work(&scenario.workload)]
        .into_iter()
        .chain(others)
        .join("; ")
}

/// What the user should know about the answer as a whole.
pub fn warnings(scenario: &Scenario) -> Vec<String> {
    let (mine, setup) = (&scenario.machine, machine_of(scenario).setup);
    let unusable = mine.config.engine.filter(|engine| !engine.runs_on_all_of(&setup));
    let unusable = unusable.map(|engine| {
        format!("{} does not run on this machine, so its usual engine is used.", engine.name())
    });
    let narrowed = mine.filters.made_for.map(|wanted| {
        let kind =
            if wanted == Use::Code { "code, or to call tools,".into() } else { wanted.to_string() };
        format!("Only models known to be made for {kind} are listed. Others may do it as well.")
    });
    unusable.into_iter().chain(narrowed).collect()
}

/// The warnings, after the word that the machine is an example if it is one.
pub fn notices(scenario: &Scenario) -> Vec<String> {
    example(scenario).into_iter().chain(warnings(scenario)).collect()
}

/// The filters and the settings in force, each with the change that takes it off.
pub fn modifiers(scenario: &Scenario) -> Vec<Action> {
    let wanted = scenario.machine.filters;
    let filters = [
        (Setting::Use, wanted.made_for.map(|wanted| format!("made for {wanted}"))),
        (
            Setting::Licence,
            (wanted.licence == Licence::Permissive).then(|| "Apache 2.0 or MIT".into()),
        ),
        (Setting::Since, wanted.since.map(|year| format!("released since {year}"))),
    ];
    let tag =
        |(setting, text): (Setting, Option<String>)| Some(Action::new(text?, [setting.reset()]));
    // The RAM is part of the machine.
    let others = words::modifiers(&scenario.with([
        Change::View(View::Machine),
        Setting::Offload.reset(),
        Setting::RamSpeed.reset(),
    ]));
    filters.into_iter().filter_map(tag).chain(others).collect()
}

/// "RTX 3090 with 24 GB of VRAM and 64 GB of RAM", or "M4 Pro 20-core with 48 GB".
pub fn machine_name(Machine { setup, ram, .. }: &Machine) -> String {
    let (name, vram) = (setup.name(), setup.capacity().gib());
    let each = if setup.chips() > 1 { " each" } else { "" };
    match (setup.chip.is_card(), ram.is_on()) {
        (false, _) => format!("{name} with {} GB{each}", setup.memory_gib),
        (true, false) => format!("{name} with {vram} GB of VRAM"),
        (true, true) => format!("{name} with {vram} GB of VRAM and {} GB of RAM", ram.ram_gib),
    }
}

/// "Qwen3 8B at Q4_K_M".
pub fn file_name(way: &Assessment) -> String {
    format!("{} at {}", way.model().name, way.format().name)
}

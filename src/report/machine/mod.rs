//! My machine: the model to start with, the others as rows, and each one's formats.

mod charts;
mod formats;
mod proposal;
mod quality;
mod rows;
mod verdict;

pub use charts::{frontier, pinned, race, unpinning};
pub use formats::{Formats, NextSteps};
pub use proposal::Proposal;
pub use quality::{credit, facts};
pub use rows::{ModelRow, Section, group_name};
pub use verdict::{advised_row, alternatives, example, verdict};

use super::{Action, Block, words};
use crate::command::Command;
use crate::plan::models::{Group, Owner, Ranked, Ranking, Trial};
use crate::scenario::{Licence, Scenario, Setting};
use crate::text::figure;
use itertools::Itertools;
use strum::VariantArray;

/// The models in an answer that is passed on.
const SHARED_MODELS: usize = 8;

/// The pick with its command, and the best few models as bars.
pub fn summary(ranking: &Ranking) -> Vec<Block> {
    let group = ranking.pick().map_or(Group::RunsSlowly, |_| Group::RunsWell);
    let best: Vec<_> = ranking.in_group(group).take(SHARED_MODELS).map(|it| &it.trial).collect();
    let bars = (!best.is_empty()).then(|| charts::bars(group_name(group), &ranking.owner, &best));
    [answer(ranking), Vec::from_iter(bars), vec![Block::Note(credit())]].concat()
}

/// The pick with its command, and every model in a table for its group.
pub fn report(ranking: &Ranking) -> Vec<Block> {
    let mut blocks = answer(ranking);
    for &group in Group::VARIANTS {
        let trials: Vec<_> = ranking.in_group(group).map(|ranked| &ranked.trial).collect();
        if !trials.is_empty() {
            let table = rows::table(group_name(group), &ranking.owner, &trials);
            blocks.extend([Block::Heading(table.title.clone()), Block::table(table)]);
        }
    }
    blocks.push(Block::Note(credit()));
    blocks
}

fn answer(ranking: &Ranking) -> Vec<Block> {
    let mut blocks = vec![Block::Answer(verdict(ranking))];
    blocks.extend(alternatives(ranking).into_iter().map(Block::Paragraph));
    if let Some(Ranked { trial, .. }) = ranking.pick() {
        let next = NextSteps::of(&ranking.owner, trial);
        blocks.extend(next.command.into_iter().flat_map(Command::blocks));
    }
    blocks
}

/// All that the answer takes as given.
pub fn assumptions(owner: &Owner) -> String {
    let Scenario { request, .. } = &owner.scenario;
    let [prompt, answer] = [request.prompt, request.answer].map(figure::whole);
    let job = format!("a {prompt}-token prompt and a {answer}-token answer");
    let others = modifiers(&owner.scenario).into_iter().map(|tag| tag.text);
    [machine_name(owner), job].into_iter().chain(others).join("; ")
}

/// What the user should know about the answer as a whole.
pub fn warnings(owner: &Owner) -> Vec<String> {
    let asked = owner.scenario.config.engine;
    let unusable = asked.filter(|engine| !owner.ranking_engines().contains(engine)).map(|engine| {
        format!("{} does not run on this machine, so its usual engine is used.", engine.name())
    });
    let narrowed = owner.scenario.choosing.wanted_use.map(|wanted| {
        format!("Only models known to be made for {wanted} are listed. Others may do it as well.")
    });
    unusable.into_iter().chain(narrowed).collect()
}

/// The warnings, after the word that the machine is an example if it is one.
pub fn notices(owner: &Owner) -> Vec<String> {
    example(owner).into_iter().chain(warnings(owner)).collect()
}

/// The filters and the settings in force, each with the change that takes it off.
pub fn modifiers(scenario: &Scenario) -> Vec<Action> {
    let wanted = &scenario.choosing;
    let is_permissive = wanted.licence == Licence::Permissive;
    let filters = [
        (Setting::Use, wanted.wanted_use.map(|wanted| format!("made for {wanted}"))),
        (Setting::Licence, is_permissive.then(|| "Apache 2.0 or MIT".into())),
        (Setting::Since, wanted.since.map(|year| format!("released since {year}"))),
    ];
    let tag =
        |(setting, text): (Setting, Option<String>)| Some(Action::new(text?, [setting.reset()]));
    // Each row has its own format, and the RAM is part of the machine.
    let others = scenario.with([Setting::Precision, Setting::Offload].map(Setting::reset));
    filters.into_iter().filter_map(tag).chain(words::modifiers(&others)).collect()
}

/// "RTX 3090 with 24 GB of VRAM and 64 GB of RAM", or "M4 Pro 20-core with 48 GB".
fn machine_name(Owner { machine, scenario, .. }: &Owner) -> String {
    let (name, ram) = (machine.name(), scenario.config.offload);
    let each = if machine.chips() > 1 { " each" } else { "" };
    let vram = machine.capacity().gib();
    match (machine.chip.is_card(), ram.is_on()) {
        (false, _) => format!("{name} with {} GB{each}", machine.memory_gib),
        (true, false) => format!("{name} with {vram} GB of VRAM"),
        (true, true) => format!("{name} with {vram} GB of VRAM and {} GB of RAM", ram.ram_gib),
    }
}

/// "Qwen3 8B at Q4_K_M".
fn file_name(trial: &Trial) -> String {
    format!("{} at {}", trial.model().name, trial.config.format.name)
}

//! "What runs gpt-oss-120b?": What to buy's answer for one model, and My machine's on common machines.

use super::machine::{about_its_speed, memory, my_machine, task_bars, trust};
use super::page::{Section, StaticPage, app_link, linked};
use crate::catalog::{Chip, ChipKind, Engine, Model, Os, RamKind, Setup};
use crate::estimate::Offload;
use crate::report::{Bar, Block, Cell, Span, Table, cells, sentence};
use crate::scenario::{Change, OpenRow, Scenario, View};
use crate::search::{Assessment, BuySearch, Group, Machine, ModelFile};
use crate::text::figure;
use crate::views::buy;
use crate::views::machine::{self, Inputs, machine_name};
use crate::workload::Work;
use itertools::Itertools;
use std::sync::Arc;

/// Machines that many own or weigh up: a chip, its memory, and the RAM of a card's PC, in GiB.
const COMMON: [(&str, f64, f64); 13] = [
    ("rtx-4060-laptop", 8.0, 16.0),
    ("rtx-3060", 12.0, 32.0),
    ("rtx-5060-ti", 16.0, 32.0),
    ("rtx-3090", 24.0, 64.0),
    ("rtx-5090", 32.0, 64.0),
    ("rtx-pro-6000", 96.0, 128.0),
    ("m4-10c", 16.0, 0.0),
    ("m5-pro-20c", 48.0, 0.0),
    ("m5-max-40c", 128.0, 0.0),
    ("m5-ultra-80c", 512.0, 0.0),
    ("ryzen-ai-max-395", 128.0, 0.0),
    ("dgx-spark", 128.0, 0.0),
    ("cpu-ddr4-2ch", 16.0, 0.0),
];

/// The same in every PC, so that the cards compare.
const RAM_GB_PER_S: f64 = 89.6;

pub fn page(model: &Arc<Model>) -> StaticPage {
    let [chat, agent] = [Work::Chat, Work::Agent].map(|work| Purchase::of(model, work));
    let ways = on_common_machines(model);
    let is_easy = |way: &&Assessment| {
        way.setup().chip.kind == ChipKind::Cpu && way.runs_well() && way.deployment().is_supported()
    };
    let on_a_cpu = ways.iter().map(|(way, _)| way).find(is_easy);
    let answer = match on_a_cpu {
        Some(way) => {
            format!("Almost any computer: on a PC with 16 GB and no GPU{}", about_its_speed(way))
        }
        None => buy::in_brief(&chat.search),
    };
    let size = size(model, on_a_cpu.or(chat.search.lead().map(|(_, lead)| &lead.way)));
    let mut sections = vec![chat.section("The cheapest machine for chat", usize::MAX)];
    let suits_an_agent = agent.search.buyer.job().unsuited(model).is_none();
    sections.extend(suits_an_agent.then(|| agent.section("The cheapest for a coding agent", 1)));
    let mut common = Section::new("Chat on common machines", speeds(&ways));
    // Nobody should be sent shopping for what their own computer runs.
    match on_a_cpu {
        Some(_) => {
            common.blocks.insert(0, Block::Answer(format!("{answer}.").into()));
            sections.insert(0, common);
        }
        None => sections.push(common),
    }
    sections.extend([
        Section::new("About the model", sizes(model)),
        Section::new("How far to trust this", trust()),
    ]);
    StaticPage {
        path: format!("model/{}/", model.id),
        question: format!("What runs {}?", model.name),
        description: format!("{answer}. That is for one person's chat. {size}"),
        answer,
        lead: size.into(),
        sections,
    }
}

/// What What to buy says of the model, for one kind of work.
struct Purchase {
    scenario: Scenario,
    search: Arc<BuySearch>,
}

impl Purchase {
    fn of(model: &Arc<Model>, work: Work) -> Self {
        let scenario = Scenario::default().with([
            Change::View(View::Buy),
            Change::Work(work),
            Change::Model(model.clone()),
        ]);
        Self { search: BuySearch::of(buy::buyer(&scenario)), scenario }
    }

    /// The headline, and at most so many of the paragraphs under it.
    fn section(&self, title: &str, paragraphs: usize) -> Section {
        let Self { scenario, search } = self;
        let verdict = buy::verdict(search);
        let mut lines =
            verdict.iter().filter_map(|block| Some(linked(block.line()?.clone(), scenario)));
        let mut blocks = Vec::from_iter(lines.next().map(Block::Answer));
        blocks.extend(lines.take(paragraphs).map(Block::Paragraph));
        blocks.push(Block::note(format!("This is for {}.", buy::assumptions(scenario))));
        Section {
            opens: Some(("Change the budget and the work", scenario.clone())),
            ..Section::new(title, blocks)
        }
    }
}

/// Its parameters, and the file of the way that the page leads with.
fn size(model: &Model, way: Option<&Assessment>) -> String {
    let [total, active] =
        [model.shape.total_parameters(), model.shape.active_parameters()].map(figure::parameters);
    let uses = if model.shape.has_experts() {
        format!(", of which a token uses {active}")
    } else {
        String::new()
    };
    let file = |way: &Assessment| {
        format!(
            " At {}, its weights take {}.",
            way.format().name,
            figure::memory(way.estimate.memory.file)
        )
    };
    format!("It has {total} parameters{uses}.{}", way.map(file).unwrap_or_default())
}

/// My machine on each common machine, with the model's row open.
fn common_machines(model: &Arc<Model>) -> impl Iterator<Item = Scenario> {
    COMMON.into_iter().filter_map(|(id, memory_gib, ram_gib)| {
        let setup = Setup { memory_gib, ..Setup::single(Chip::find(id, &[])?) };
        let machine = Machine::new(
            setup,
            Offload { ram_gib, ram_gb_per_s: Some(RAM_GB_PER_S) },
            Os::default(),
        );
        Some(my_machine(machine, Work::Chat).with([OpenRow::of(model).into()]))
    })
}

fn on_common_machines(model: &Arc<Model>) -> Vec<(Assessment, Scenario)> {
    let assess =
        |scenario| Some((Inputs::of(&scenario).rank_only([model]).models.pop()?.way, scenario));
    common_machines(model).filter_map(assess).collect()
}

fn speeds(assessed: &[(Assessment, Scenario)]) -> Vec<Block> {
    let (running, stopped): (Vec<_>, Vec<_>) =
        assessed.iter().cloned().partition(|(way, _)| way.runs());
    let running =
        running.into_iter().sorted_by(|a, b| a.0.time().0.total_cmp(&b.0.time().0)).collect_vec();
    let bar = |(way, scenario): &(Assessment, Scenario)| {
        let mut bar = machine::bar(way);
        let slow = if way.group() == Group::RunsSlowly { " · slow" } else { "" };
        bar.caption
            .append(sentence!("{slow} · {}", Span::link("how to run it", app_link(scenario))));
        let size = memory(&way.candidate.machine(), way.is_offloaded());
        let aside = [&size, &way.format().name, way.engine.name()]
            .into_iter()
            .chain(machine::lack(way))
            .join(" · ");
        Bar { name: way.setup().name(), aside, ..bar }
    };
    let ways = running.iter().map(|(way, _)| way).collect_vec();
    let mut blocks = Vec::from_iter(
        (!ways.is_empty())
            .then(|| task_bars("Common machines", &ways, running.iter().map(bar).collect())),
    );
    let row = |(way, scenario): &(Assessment, Scenario)| {
        cells![
            Span::link(machine_name(&way.candidate.machine()), app_link(scenario)),
            machine::bar(way).figure
        ]
    };
    blocks.extend((!stopped.is_empty()).then(|| {
        Block::table(Table::new("Where it does not start", "Machine|Why", stopped.iter().map(row)))
    }));
    blocks.push(Block::note(format!(
        "Each PC has Linux, and beside a card its RAM is {}.",
        RamKind::name_of(RAM_GB_PER_S, None)
    )));
    blocks
}

/// The files that My machine offers.
fn sizes(model: &Arc<Model>) -> Vec<Block> {
    let files = common_machines(model).next().map(|scenario| {
        let ranking = Inputs::of(&scenario).rank_only([]);
        let mut engines = ranking.space.engines(&ranking.machine.setup, model);
        engines.extend([Engine::Mlx, Engine::Vllm]);
        let files = ranking.space.files(model, &engines, &ranking.machine.setup);
        files.into_iter().sorted_by(|a, b| a.size.0.total_cmp(&b.size.0))
    });
    let row = |file: ModelFile| {
        let download = Cell::number(file.size.gb(), figure::file_size(file.size));
        cells![
            format!("{}, for {}", file.format.name, file.engine.name()),
            download,
            Cell::number(file.size.gib(), figure::memory(file.size))
        ]
    };
    let table = Table::new(
        "The weights alone",
        "Format|Download [GB]|Memory [GiB]",
        files.into_iter().flatten().map(row),
    );
    let note = "Memory is counted in GiB, as it is sold: a 24 GB card holds 24 GiB. The context and the engine need some more. \
        Where we know of no file in a format, its size is an estimate.";
    vec![Block::Paragraph(machine::facts(model)), Block::table(table), Block::note(note)]
}

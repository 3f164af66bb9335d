//! "What can an RTX 4070 run?": My machine's answers for one chip.

use super::page::{ROOT, Section, StaticPage, app_link, linked};
use crate::catalog::{Chip, ChipKind, Os, RamKind, Setup};
use crate::estimate::Offload;
use crate::report::{Bar, Bars, Block, Cell, Line, Span, Table, bars, cells, sentence, words};
use crate::scenario::{Change, OpenRow, Scenario, View};
use crate::search::{Assessment, Group, Machine, Ranking};
use crate::text::{figure, with_article};
use crate::views::accuracy::published::{self, Published};
use crate::views::machine::{self, file_name, machine_name};
use crate::workload::Work;
use itertools::Itertools;
use std::sync::Arc;

/// The pick and the next best.
const MODELS: usize = 4;
const MOST_RUNS: usize = 10;
/// What a card's PC may have, in GiB.
const RAM_SIZES: [f64; 3] = [16.0, Machine::USUAL_RAM, 64.0];

/// What My machine says of one machine and one kind of work.
struct Advice {
    scenario: Scenario,
    ranking: Ranking,
}

/// The answer is for the machine as My machine would first take it: with the smallest memory that the
/// chip is sold with, and the usual RAM beside a PC's card.
pub fn page(chip: &Arc<Chip>, published: &Published) -> StaticPage {
    let sizes = chip.memory_options.iter().copied().sorted_by(f64::total_cmp);
    let ram_sizes: &[f64] = match chip.kind {
        ChipKind::Card | ChipKind::LaptopCard => &RAM_SIZES,
        _ => &[0.0],
    };
    let advise = |(memory_gib, &ram_gib)| {
        let setup = Setup { memory_gib, ..Setup::single(chip.clone()) };
        let machine = Machine::new(setup, Offload { ram_gib, ram_gb_per_s: None }, Os::default());
        [Work::Chat, Work::Agent].map(|work| Advice::on(machine.clone(), work))
    };
    let variants = sizes.cartesian_product(ram_sizes).map(advise).collect_vec();
    let [chat, agent] =
        &variants[ram_sizes.iter().position(|&gib| gib == Machine::USUAL_RAM).unwrap_or(0)];
    let (machine, has_sizes) = (&chat.ranking.machine, chip.memory_options.len() > 1);
    let mut sections = vec![chat.section("For chat"), agent.section("For a coding agent")];
    sections.extend(
        (variants.len() > 1)
            .then(|| Section::new("With other amounts of memory", vec![by_memory(&variants)])),
    );
    sections.push(Section::new("Measured runs", runs(chip, published)));
    sections.push(Section::new("How far to trust this", trust()));
    let needs_ram = chip.is_card() && chat.pick().is_some_and(Assessment::is_offloaded);
    let condition = if has_sizes || needs_ram {
        format!("With {}: ", memory(machine, needs_ram))
    } else {
        String::new()
    };
    StaticPage {
        path: format!("machine/{}/", chip.id),
        question: format!("What can {} run?", with_article(&chip.short_name)),
        answer: format!("{condition}{}", chat.in_brief()),
        description: format!(
            "{}. For chat: {}. For a coding agent: {}.",
            machine_name(machine),
            chat.in_brief(),
            agent.in_brief()
        ),
        lead: given(chat, has_sizes),
        sections,
    }
}

/// "24 GB", or for a card with its PC, "12 GB + 32 GB of RAM".
pub fn memory(Machine { setup, ram, .. }: &Machine, with_ram: bool) -> String {
    match with_ram && ram.is_on() {
        true => format!("{} GB + {} GB of RAM", setup.memory_gib, ram.ram_gib),
        false => format!("{} GB", setup.memory_gib),
    }
}

pub fn my_machine(machine: Machine, work: Work) -> Scenario {
    Scenario::default().with([
        Change::View(View::Machine),
        Change::Work(work),
        Change::Hardware(machine),
    ])
}

impl Advice {
    fn on(machine: Machine, work: Work) -> Self {
        let scenario = my_machine(machine, work);
        Self { ranking: machine::ranking(&scenario), scenario }
    }

    fn pick(&self) -> Option<&Assessment> {
        self.ranking.pick().map(|pick| &pick.way)
    }

    /// "Qwen3 8B at Q4_K_M, about 60 tokens/s".
    fn in_brief(&self) -> String {
        let nearest = self.ranking.nearest().map(|it| &it.way).filter(|way| way.runs());
        match (self.pick(), nearest) {
            (Some(pick), _) => format!("{}{}", file_name(pick), about_its_speed(pick)),
            (None, Some(way)) => format!("{}, but slowly", way.model().name),
            (None, None) if self.ranking.machine.setup.chip.is_sram() => {
                "We know what fits, but not how fast".into()
            }
            (None, None) => "No model fits this work".into(),
        }
    }

    fn link_to(&self, way: &Assessment) -> String {
        app_link(&self.scenario.with([OpenRow::of(way.model()).into()]))
    }

    fn section(&self, title: &str) -> Section {
        let Self { scenario, ranking } = self;
        let mut blocks = vec![Block::Answer(linked(machine::verdict(ranking), scenario))];
        blocks.extend(machine::reason(ranking).map(Block::Paragraph));
        let next = match self.pick() {
            Some(_) => ranking.advisable(Group::RunsWell).take(MODELS).collect(),
            None => Vec::from_iter(ranking.nearest().filter(|it| it.way.runs())),
        };
        let ways = next.iter().map(|it| &it.way).collect_vec();
        if !ways.is_empty() {
            let bar = |way: &&Assessment| {
                let mut bar = machine::bar(way);
                bar.caption
                    .append(sentence!(" · {}", Span::link("how to run it", self.link_to(way))));
                bar
            };
            blocks.push(task_bars(title, &ways, ways.iter().map(bar).collect()));
        }
        Section {
            opens: Some(("See every model for this", scenario.clone())),
            ..Section::new(title, blocks)
        }
    }
}

pub fn about_its_speed(way: &Assessment) -> String {
    let untested = if way.is_untested() { " (untested)" } else { "" };
    way.timing().map_or(String::new(), |it| {
        format!(", about {}{untested}", figure::speed(it.writing_rate()))
    })
}

/// Bars of whole tasks, which are those of `ways`.
pub fn task_bars(title: &str, ways: &[&Assessment], bars: Vec<Bar>) -> Block {
    let legend = bars::Keys::of(ways.iter().copied()).legend();
    Block::chart(Bars { bars, legend }, machine::table(title, ways))
}

/// The machine, with what was assumed of it.
fn given(Advice { scenario, ranking }: &Advice, has_sizes: bool) -> Line {
    let Machine { setup, .. } = &ranking.machine;
    let smallest = if has_sizes { ", the smallest size that we list" } else { "" };
    let system = if setup.chip.is_in_a_pc() { ", on Linux" } else { "" };
    let mut line =
        sentence!("For {}{smallest}{system}.", with_article(&machine_name(&ranking.machine)));
    if let Some(first) = ranking
        .models
        .first()
        .filter(|_| setup.chip.uses_system_ram() && setup.chip.kind != ChipKind::Datacenter)
    {
        let kind =
            RamKind::name_of(first.way.deployment().ram_bandwidth().gb_per_s(), Some(&setup.chip));
        line.push(format!(" Its RAM is taken to be {kind}."));
    }
    line.append(sentence!(" {}.", Span::link("Describe yours", app_link(scenario))));
    line
}

fn by_memory(sizes: &[[Advice; 2]]) -> Block {
    let cell =
        |advice: &Advice| Cell::from(Span::link(advice.in_brief(), app_link(&advice.scenario)));
    let row = |[chat, agent]: &[Advice; 2]| {
        cells![memory(&chat.ranking.machine, true), cell(chat), cell(agent)]
    };
    Block::table(Table::new("The pick for each", "Memory|Chat|Coding agent", sizes.iter().map(row)))
}

fn runs(chip: &Chip, published: &Published) -> Vec<Block> {
    let all = published.on(chip);
    if all.is_empty() {
        let text = "We know of no published run on one of these alone. Its figures rest on its specifications, and on any runs of related chips.";
        return vec![Block::Paragraph(text.into())];
    }
    let varied =
        all.iter().copied().unique_by(|entry| (&entry.replay.run.model.id, entry.replay.run.phase));
    let mut table = published::table(varied.take(MOST_RUNS));
    table.title = match table.rows.len() {
        shown if shown == all.len() => {
            format!("{} that others published", figure::counted(shown as f64, "run"))
        }
        shown => format!(
            "{shown} of the {} runs that others published: the newest of each model",
            all.len()
        ),
    };
    vec![Block::table(table)]
}

/// It closes the pages of machines and of models.
pub fn trust() -> Vec<Block> {
    let work = |work| {
        words::work(
            &Scenario::default().with([Change::View(View::Machine), Change::Work(work)]).workload,
        )
    };
    let estimates = sentence!(
        "Speeds are estimates, fitted to measured runs, and {} gives their error. A bar is the time of a whole task. For {}. For a {}.",
        Span::link("Accuracy", format!("{ROOT}#accuracy")),
        work(Work::Chat),
        work(Work::Agent)
    );
    vec![Block::Note(estimates), Block::Note(machine::credit())]
}

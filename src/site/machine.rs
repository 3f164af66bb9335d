//! "What can an RTX 4070 run?": My machine's answers for one chip.

use super::page::{ROOT, Section, StaticPage, app_link, linked};
use crate::catalog::{Chip, RamKind, Setup};
use crate::report::{Bar, Bars, Block, Cell, Line, Span, Table, bars, cells, sentence, words};
use crate::scenario::{Change, OpenRow, Scenario, View};
use crate::search::{Assessment, Group, Machine, Ranking};
use crate::text::{figure, with_article};
use crate::views::accuracy::published::Published;
use crate::views::machine::{self, file_name, machine_name};
use crate::workload::Work;
use itertools::Itertools;
use std::sync::Arc;

/// The pick and the next best.
const MODELS: usize = 4;
const NEWEST_RUNS: usize = 12;

/// What My machine says of one machine and one kind of work.
struct Advice {
    scenario: Scenario,
    ranking: Ranking,
}

/// The answer is for the smallest memory that the chip is sold with, so that every owner can follow it.
pub fn page(chip: &Arc<Chip>, published: &Published) -> StaticPage {
    let in_size = |&memory_gib: &f64| {
        let setup = Setup { memory_gib, ..Setup::single(chip.clone()) };
        [Work::Chat, Work::Agent].map(|work| Advice::on(setup.clone(), work))
    };
    let sizes: Vec<_> =
        chip.memory_options.iter().sorted_by(|a, b| a.total_cmp(b)).map(in_size).collect();
    let [chat, agent] = &sizes[0];
    let (machine, has_sizes) = (&chat.ranking.machine, sizes.len() > 1);
    let mut sections = vec![chat.section("For chat"), agent.section("For a coding agent")];
    sections.extend(has_sizes.then(|| Section::new("With more memory", vec![by_size(&sizes)])));
    sections.push(Section::new("Measured runs", runs(chip, published)));
    sections.push(Section::new("How far to trust this", trust()));
    let size =
        if has_sizes { format!("With {} GB: ", machine.setup.memory_gib) } else { String::new() };
    StaticPage {
        path: format!("machine/{}/", chip.id),
        question: format!("What can {} run?", with_article(&chip.short_name)),
        answer: format!("{size}{}", chat.in_brief()),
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

impl Advice {
    fn on(setup: Setup, work: Work) -> Self {
        let usual = Scenario::default().with([Change::View(View::Machine), Change::Work(work)]);
        let scenario = usual.with([Change::Hardware(usual.machine.with_chips(setup))]);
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
                "Only its ceilings are known".into()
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

fn about_its_speed(way: &Assessment) -> String {
    way.timing().map_or(String::new(), |it| format!(", about {}", figure::speed(it.writing_rate())))
}

/// Bars of whole tasks, which are those of `ways`.
pub fn task_bars(title: &str, ways: &[&Assessment], bars: Vec<Bar>) -> Block {
    let legend = bars::Keys::of(ways.iter().copied()).legend();
    Block::chart(Bars { bars, legend }, machine::table(title, ways))
}

/// The machine, with what was assumed of it.
fn given(Advice { scenario, ranking }: &Advice, has_sizes: bool) -> Line {
    let Machine { setup, .. } = &ranking.machine;
    let smallest = if has_sizes { ", the least that it comes with" } else { "" };
    let system = if setup.chip.is_in_a_pc() { ", on Linux" } else { "" };
    let mut line =
        sentence!("For {}{smallest}{system}.", with_article(&machine_name(&ranking.machine)));
    if let Some(first) = ranking.models.first().filter(|_| setup.chip.uses_system_ram()) {
        let kind =
            RamKind::name_of(first.way.deployment().ram_bandwidth().gb_per_s(), Some(&setup.chip));
        line.push(format!(" Its RAM is taken to be {kind}."));
    }
    line.append(sentence!(" {}.", Span::link("Describe yours", app_link(scenario))));
    line
}

fn by_size(sizes: &[[Advice; 2]]) -> Block {
    let cell =
        |advice: &Advice| Cell::from(Span::link(advice.in_brief(), app_link(&advice.scenario)));
    let row = |[chat, agent]: &[Advice; 2]| {
        cells![format!("{} GB", chat.ranking.machine.setup.memory_gib), cell(chat), cell(agent)]
    };
    Block::table(Table::new(
        "The pick in each size",
        "Memory|Chat|Coding agent",
        sizes.iter().map(row),
    ))
}

fn runs(chip: &Chip, published: &Published) -> Vec<Block> {
    let mut table = published.on(chip);
    let count = table.rows.len();
    if count == 0 {
        let text = "We know of no published run on one of these alone. The estimates rest on its specifications, and on runs of other chips.";
        return vec![Block::Paragraph(text.into())];
    }
    table.rows.truncate(NEWEST_RUNS);
    table.title = match count {
        ..=NEWEST_RUNS => format!("{} that others published", figure::counted(count as f64, "run")),
        _ => format!("The newest {NEWEST_RUNS} of {count} runs that others published"),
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

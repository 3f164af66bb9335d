//! Everything about one set-up: its memory, the working, the evidence and many users.

mod cards;
mod evidence;
mod memory;
mod placement;
mod serving;

mod working;

use super::chip_chart;
use crate::catalog::Chip;
use crate::command::Command;
use crate::estimate::{Estimate, Estimator};
use crate::report::{Block, sentence};
use crate::scenario::Scenario;
use crate::views::accuracy::published::Published;

pub use cards::{Card, cards};

pub use placement::placement;

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Memory,
    Working,
    Serving,
    Evidence,
}

impl Part {
    pub const ALL: [Self; 4] = [Self::Memory, Self::Working, Self::Serving, Self::Evidence];

    pub fn title(self) -> &'static str {
        match self {
            Self::Memory => "Memory",
            Self::Working => "Where the time goes",
            Self::Serving => "Serving many users",
            Self::Evidence => "How sure it is",
        }
    }

    /// Whether it has anything to say about a set-up with this estimate.
    fn applies_to(self, estimate: &Estimate) -> bool {
        match self {
            Self::Memory | Self::Evidence => true,
            Self::Working => estimate.starts,
            Self::Serving => estimate.speed.is_some(),
        }
    }

    /// Those that the open set-up has.
    pub fn available(scenario: &Scenario) -> Vec<Self> {
        let estimate =
            opened(scenario).map(|estimator| estimator.estimate(scenario.compare.request));
        let applies = |part: &Self| estimate.as_ref().is_some_and(|found| part.applies_to(found));
        Self::ALL.into_iter().filter(applies).collect()
    }

    /// `published` is `None` until the runs have been fetched.
    pub fn report(self, scenario: &Scenario, published: Option<&Published>) -> Vec<Block> {
        let Some(estimator) = opened(scenario) else { return Vec::new() };
        let (deployment, estimate) =
            (&estimator.deployment, estimator.estimate(scenario.compare.request));
        match self {
            Self::Memory => memory::report(scenario, deployment, estimate.memory),
            Self::Working => working::report(deployment, &estimate),
            Self::Serving => serving::report(&estimator, scenario.compare.request),
            Self::Evidence => {
                let mut blocks = evidence::report(scenario, deployment, &estimate, published);
                blocks.extend(deployment.setup.groups().map(|group| facts(&group.chip)));
                blocks
            }
        }
    }
}

/// How to start the open set-up.
pub fn start(scenario: &Scenario) -> Option<Command> {
    scenario.command_for(
        &scenario.request_job().assess(&scenario.candidate(scenario.compare.open.as_ref()?)),
    )
}

fn opened(scenario: &Scenario) -> Option<Estimator<'_>> {
    Some(scenario.estimator(scenario.compare.open.as_ref()?))
}

fn facts(chip: &Chip) -> Block {
    let Chip { name, memory_status, bandwidth_status, compute_status, link_status, .. } = chip;
    let mut facts =
        format!("memory {memory_status}, bandwidth {bandwidth_status}, compute {compute_status}");
    // No figure of an SRAM chip depends on its link.
    if !chip.is_sram() {
        facts += &format!("; links by {}, {link_status}", chip.link.id);
    }
    let yours = format!("Your figures, with the software behaviour of: {}", chip.family.name);
    let notes = chip.notes().map_or(&yours, |notes| &notes.notes).trim_end_matches('.');
    let stop = if notes.is_empty() { "" } else { "." };
    let mut line = sentence!("{name}: {facts}. {notes}{stop} Sources: ");
    line.append(chip_chart::sources(chip));
    Block::Note(line)
}

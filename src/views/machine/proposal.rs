//! What Detect says, and the machines that it offers to confirm.

use crate::catalog::{Chip, Setup};
use crate::import::renderer::chips_named;
use crate::report::Action;
use crate::scenario::{Change, Scenario};
use std::sync::Arc;

pub struct Proposal {
    pub question: String,
    /// One for each memory size, because no browser tells which it is.
    pub answers: Vec<Action>,
}

impl Proposal {
    pub fn of(renderer: &str, scenario: &Scenario) -> Self {
        let chips = match chips_named(renderer) {
            Ok(chips) => chips,
            Err(reason) => return Self { question: reason.to_string(), answers: Vec::new() },
        };
        let in_each_size = |chip: &Arc<Chip>| {
            let answer = |&memory_gib: &f64| {
                let setup = Setup { memory_gib, ..Setup::single(chip.clone()) };
                Action::new(
                    setup.full_name(),
                    [Change::Hardware(scenario.machine.with_chips(setup))],
                )
            };
            chip.memory_options.iter().map(answer).collect::<Vec<_>>()
        };
        let answers: Vec<_> = chips.iter().flat_map(in_each_size).collect();
        let question = match answers.len() {
            1 => "The browser draws with this chip. Press it if it is yours.",
            _ => "The browser does not tell these apart. Which is yours?",
        };
        let beside = match chips.iter().any(|chip| chip.is_integrated()) {
            true => " If you also have a graphics card, type its name instead.",
            false => "",
        };
        Self { question: format!("{question}{beside}"), answers }
    }
}

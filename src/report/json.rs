//! What the JSON documents share. `docs/cli.md` says what each field means.

use crate::command::{Command, Step};
use crate::search::Assessment;
use crate::units::Seconds;
use serde::Serialize;

/// Indented, with a line break at the end.
pub fn text(document: &impl Serialize) -> String {
    // Only a map whose keys are not text can fail to serialize, and the documents have no maps.
    serde_json::to_string_pretty(document).unwrap_or_default() + "\n"
}

/// The whole task.
#[derive(Serialize)]
pub struct WorkFields {
    total_s: Option<Seconds>,
    peak_tokens: u32,
    thinking_tokens: u32,
    turns: u32,
    cold_start_s: Option<Seconds>,
    tokens_read: Vec<u64>,
}

impl From<&Assessment> for WorkFields {
    fn from(way: &Assessment) -> Self {
        let (workload, timeline) = (way.workload(), way.timeline());
        let turns = workload.task().turns;
        Self {
            total_s: timeline.total().map(|total| total.value),
            peak_tokens: workload.peak_tokens(way.model()),
            thinking_tokens: way.thinking_tokens() * turns,
            turns,
            cold_start_s: timeline.turns.first().map(|turn| turn.wait),
            tokens_read: timeline
                .turns
                .iter()
                .map(|turn| turn.tokens_read.round() as u64)
                .collect(),
        }
    }
}

/// How to start a set-up.
#[derive(Serialize)]
pub struct StartFields {
    command: Option<String>,
    steps: Vec<String>,
    context_tokens: Option<u32>,
    address: Option<String>,
    command_notes: Vec<String>,
    recipe: Option<RecipeFields>,
}

#[derive(Serialize)]
struct RecipeFields {
    os: String,
    model_name: String,
    start: Vec<Step>,
    lm_studio: Vec<Step>,
    agent: Vec<Step>,
    benchmark: Option<Step>,
}

impl From<Option<Command>> for StartFields {
    fn from(command: Option<Command>) -> Self {
        let command = command.as_ref();
        Self {
            command: command.map(|it| it.line.clone()),
            steps: command.map(Command::lines).unwrap_or_default(),
            recipe: command.map(|it| RecipeFields {
                os: it.os.to_string(),
                model_name: it.model_name.clone(),
                start: it.steps().collect(),
                lm_studio: it.in_lm_studio.clone(),
                agent: it.for_agents.clone(),
                benchmark: it.benchmark.clone(),
            }),
            context_tokens: command.map(|it| it.context),
            address: command.map(|it| it.address.clone()),
            command_notes: command.map(|it| it.notes.clone()).unwrap_or_default(),
        }
    }
}

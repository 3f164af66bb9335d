//! The fields that say how to start a set-up, which every document has.

use crate::command::Command;
use serde::Serialize;

#[derive(Serialize)]
pub struct StartFields {
    command: Option<String>,
    steps: Vec<String>,
    context_tokens: Option<u32>,
    address: Option<String>,
    command_notes: Vec<String>,
}

impl From<Option<Command>> for StartFields {
    fn from(command: Option<Command>) -> Self {
        let command = command.as_ref();
        Self {
            command: command.map(|it| it.line.clone()),
            steps: command.into_iter().flat_map(Command::steps).map(|step| step.line).collect(),
            context_tokens: command.map(|it| it.context),
            address: command.map(|it| it.address.clone()),
            command_notes: command.map(|it| it.notes.clone()).unwrap_or_default(),
        }
    }
}

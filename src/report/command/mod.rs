//! The line that starts an engine as the estimate assumed. Nothing in it needs quoting: a user's
//! model appears by its id, or by those parts of its address that a shell leaves alone.

mod files;
mod llama_cpp;
mod mlx;
mod own_files;
mod server;

use crate::catalog::Engine;
use crate::estimate::{Deployment, Drafter, Memory, Request};
use std::fmt::Display;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Command {
    pub line: String,
    /// What has to be filled in or done first.
    pub notes: Vec<String>,
}

/// What a command is written for.
struct Case<'a> {
    deployment: &'a Deployment<'a>,
    request: Request,
    memory: Memory,
}

/// How the drafts are made.
enum Drafting {
    Model,
    OwnHead,
    /// A head that was trained apart from the model.
    Eagle,
}

impl Command {
    /// `None` where it does not start, and for the engines that have no command here.
    pub fn of(deployment: &Deployment, request: Request) -> Option<Self> {
        let case = Case { deployment, request, memory: deployment.memory(request) };
        match deployment.engine {
            _ if !deployment.runs(request) => None,
            Engine::LlamaCpp => Some(llama_cpp::server(&case)),
            Engine::Ollama => Some(llama_cpp::ollama(&case)),
            Engine::Mlx => Some(mlx::server(&case)),
            Engine::Vllm => Some(server::vllm(&case)),
            Engine::Sglang => Some(server::sglang(&case)),
            Engine::TensorRtLlm | Engine::Vendor => None,
        }
    }

    fn add(&mut self, words: impl Display) {
        let gap = if self.line.is_empty() { "" } else { " " };
        self.line += &format!("{gap}{words}");
    }

    fn add_if(&mut self, is_wanted: bool, words: impl Display) {
        if is_wanted {
            self.add(words);
        }
    }

    /// Adds a flag with its value, where there is one.
    fn option(&mut self, flag: &str, value: Option<impl Display>) {
        if let Some(value) = value {
            self.add(format_args!("{flag} {value}"));
        }
    }

    fn note(&mut self, text: impl Into<String>) {
        self.notes.push(text.into());
    }

    fn trust_remote_code(&mut self, deployment: &Deployment) {
        if deployment.launch.runs_remote_code {
            self.add("--trust-remote-code");
            self.note("This model's tokenizer is a program in its repository, which the command lets run.");
        }
    }

    /// Stands for a drafter's files, of which the catalog knows none.
    fn drafter_path(&mut self, drafting: &Drafting) -> &'static str {
        if matches!(drafting, Drafting::Eagle) {
            self.note("This model has no head of its own here, so put in the path of an EAGLE-3 head that was trained for it.");
            "/path/to/eagle3-head"
        } else {
            self.note("Put in the path of a small draft model with the same vocabulary.");
            "/path/to/draft-model"
        }
    }
}

impl Case<'_> {
    /// The way, and the drafts a pass.
    fn drafting(&self) -> Option<(Drafting, u32)> {
        let speculation = self.deployment.workload.speculation;
        let way = match speculation.drafter {
            Drafter::Model => Drafting::Model,
            Drafter::Head if self.deployment.launch.has_own_head => Drafting::OwnHead,
            Drafter::Head => Drafting::Eagle,
        };
        speculation.is_on().then_some((way, speculation.draft))
    }

    fn is_beyond_context(&self) -> bool {
        self.deployment.shape.is_exceeded_by(self.request.context())
    }
}

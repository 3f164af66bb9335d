//! The steps that start an engine as the estimate assumed. Nothing in them needs quoting: a user's
//! model appears by its id, or by those parts of its address that a shell leaves alone.

mod files;
mod llama_cpp;
mod mlx;
mod ollama;
mod own_files;
mod server;

use crate::catalog::{Engine, KvFormat, LimitSetting};
use crate::estimate::{Allowance, Deployment, Drafter, Fit, Memory, Request};
use crate::search::Assessment;
use crate::text::figure;
use std::fmt::Display;

/// None of the servers asks for a key, so none may listen to the network.
const LOOPBACK: &str = "127.0.0.1";

#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    pub engine: Engine,
    /// What has to be run before `line`, in order.
    pub before: Vec<Step>,
    /// It starts the server.
    pub line: String,
    /// The tokens that each user may have, prompt and answer together.
    pub context: u32,
    /// The users who run at once.
    pub users: u32,
    /// Where the server then answers.
    pub address: String,
    /// What has to be filled in or known.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// What it is for, as an instruction.
    pub purpose: String,
    pub line: String,
}

/// What a command is written for.
struct Case<'a> {
    deployment: &'a Deployment<'a>,
    request: Request,
    /// For the request.
    memory: Memory,
    allowance: Allowance,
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
        let (write, port): (fn(&mut Self, &Case), _) = match deployment.engine {
            _ if !deployment.runs(request) => return None,
            Engine::LlamaCpp => (llama_cpp::server, llama_cpp::PORT),
            Engine::Ollama => (ollama::server, ollama::PORT),
            Engine::Mlx => (mlx::server, mlx::PORT),
            Engine::Vllm => (server::vllm, server::VLLM_PORT),
            Engine::Sglang => (server::sglang, server::SGLANG_PORT),
            Engine::TensorRtLlm | Engine::Vendor => return None,
        };
        let (memory, allowance) = (deployment.memory(request), deployment.allowance(request));
        let mut command = Self {
            engine: deployment.engine,
            before: Vec::from_iter(Step::raising_the_limit(deployment, &memory)),
            line: String::new(),
            context: allowance.context,
            users: memory.running,
            address: format!("http://{LOOPBACK}:{port}"),
            notes: Vec::new(),
        };
        write(&mut command, &Case { deployment, request, memory, allowance });
        if deployment.config.kv != KvFormat::F16 {
            command.note("Its KV cache is quantized, to make room.");
        }
        Some(command)
    }

    /// Every step in order, with the server's line last.
    pub fn steps(&self) -> impl Iterator<Item = Step> {
        let start = Step { purpose: "Start the server.".into(), line: self.line.clone() };
        self.before.iter().cloned().chain([start])
    }

    /// What it allows, where it answers, and its notes.
    pub fn explanation(&self) -> String {
        let tokens = figure::counted(self.context, "token");
        let each = match self.users {
            1 => String::new(),
            users => format!(" for each of {} people at once", figure::whole(users)),
        };
        let verb = if self.engine == Engine::Mlx { "has room for" } else { "allows" };
        let start = format!(
            "It {verb} a context of {tokens}{each}, and answers on this computer alone, at {}.",
            self.address
        );
        self.notes.iter().fold(start, |text, note| text + " " + note)
    }

    fn first(&mut self, purpose: impl Into<String>, line: impl Into<String>) {
        self.before.push(Step { purpose: purpose.into(), line: line.into() });
    }

    fn listen(&mut self, port: u16) {
        self.add(format_args!("--host {LOOPBACK} --port {port}"));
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

impl Assessment {
    pub fn command(&self) -> Option<Command> {
        Command::of(&self.deployment(), self.request)
    }
}

impl Step {
    /// `None` where the GPU's memory limit will do as it is.
    pub fn raising_the_limit(deployment: &Deployment, memory: &Memory) -> Option<Self> {
        let setting =
            deployment.chip.memory_policy.raised_by.filter(|_| memory.fit == Fit::RaiseLimit)?;
        let each = memory.raised / f64::from(deployment.setup.chips());
        let (size, place) = (
            figure::memory(each),
            if deployment.setup.chips() > 1 { " on each machine" } else { "" },
        );
        Some(match setting {
            LimitSetting::Sysctl => Self {
                purpose: format!("Let the GPU use {size}{place}, until the next restart."),
                line: format!("sudo sysctl iogpu.wired_limit_mb={}", (each.gib() * 1024.0).floor()),
            },
            LimitSetting::Ttm => Self {
                purpose: format!(
                    "Let the GPU use {size}{place}. On Linux, set the BIOS's graphics memory to its least, run this, and restart. On Windows, raise Variable Graphics Memory in AMD's Adrenalin instead, which may allow less."
                ),
                line: format!(
                    "pipx install amd-debug-tools && amd-ttm --set {}",
                    each.gib().floor()
                ),
            },
        })
    }
}

impl Case<'_> {
    /// The way, and the drafts a pass.
    fn drafting(&self) -> Option<(Drafting, u32)> {
        let speculation = self.deployment.config.speculation;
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

#[cfg(test)]
mod tests;

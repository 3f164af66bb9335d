//! The steps that start an engine as the estimate assumed. Nothing in them needs quoting: a user's
//! model appears by its id, or by those parts of its address that a shell leaves alone.

mod agents;
mod files;
mod llama_cpp;
mod lm_studio;
mod mlx;
mod ollama;
mod own_files;
mod replies;
mod server;

use crate::catalog::{Engine, Install, KvFormat, LimitSetting, Os, Runtime};
use crate::estimate::{Allowance, Deployment, Drafter, EngineConfig, Fit, Memory, Request};
use crate::search::{Assessment, Candidate};
use crate::text::figure;
use crate::workload::{Conversation, Work};
use std::fmt::Display;

/// None of the servers asks for a key, so none may listen to the network.
const LOOPBACK: &str = "127.0.0.1";

#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    pub engine: Engine,
    pub os: Os,
    /// What it starts, with its engine and its split.
    pub candidate: Candidate,
    /// What has to be run before `line`, in order.
    pub before: Vec<Step>,
    /// It starts the server.
    pub line: String,
    /// How to get a first answer from it.
    pub last: Step,
    /// The tokens that each user may have, prompt and answer together.
    pub context: u32,
    /// The users who run at once.
    pub users: u32,
    /// Where the server then answers.
    pub address: String,
    /// What a request calls the model.
    pub model_name: String,
    /// What has to be filled in or known.
    pub notes: Vec<String>,
    /// The steps of another way to the same. Empty where there is none.
    pub in_lm_studio: Vec<Step>,
    /// Empty unless the work is an agent's.
    pub for_agents: Vec<Step>,
    pub benchmark: Option<Step>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Step {
    /// What it is for, as an instruction.
    pub purpose: String,
    /// `None` where there is nothing to type.
    pub line: Option<String>,
}

/// What a command is written for.
struct Case<'a> {
    deployment: &'a Deployment<'a>,
    request: Request,
    /// For the request.
    memory: Memory,
    allowance: Allowance,
    conversation: Conversation,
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
    pub fn of(
        deployment: &Deployment,
        request: Request,
        conversation: Conversation,
    ) -> Option<Self> {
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
        let conversation = conversation.in_runtime(&deployment.config.model, deployment.runtime);
        let case = Case { deployment, request, memory, allowance, conversation };
        let (engine, address) = (deployment.engine, format!("http://{LOOPBACK}:{port}"));
        let config = EngineConfig {
            engine: Some(engine),
            split: deployment.split(),
            ..deployment.config.clone()
        };
        let question = r#"-H 'Content-Type: application/json' -d '{"messages": [{"role": "user", "content": "Hello"}]}'"#;
        let mut command = Self {
            engine,
            os: deployment.os(),
            candidate: Candidate { setup: deployment.setup.clone(), config },
            before: case.installing().chain(Step::raising_the_limit(deployment, &memory)).collect(),
            line: String::new(),
            last: Step::new(
                format!(
                    "It has no page of its own. Give a chat program the address {address}/v1, or ask in another terminal."
                ),
                format!("curl {address}/v1/chat/completions {question}"),
            ),
            context: allowance.context,
            users: memory.running,
            address,
            model_name: deployment.config.model.id.clone(),
            notes: Vec::new(),
            in_lm_studio: Vec::new(),
            for_agents: Vec::new(),
            benchmark: None,
        };
        write(&mut command, &case);
        if let Some(fork) = &deployment.file_format().fork {
            command.note(format!("This file needs {fork}. The usual build cannot load it."));
        } else if !deployment.knows_the_type() {
            command.note(format!(
                "{} is not known to implement this type of model, so it may not start.",
                engine.name()
            ));
        }

        if !matches!(deployment.config.kv, KvFormat::F16 | KvFormat::F32) {
            command.note("Its KV cache is quantized, to make room.");
        }
        if memory.fit.spilled().0 > 0.0 {
            command.note("A longer context would move more of the model to RAM. For one, raise the work's starting tokens.");
        }
        command.in_lm_studio = lm_studio::steps(&command, &case);
        if case.is_for_an_agent() {
            command.for_agents = agents::connecting(&command, &case, &command.model_name);
        }
        Some(command)
    }

    /// Every step to a first answer, in order.
    pub fn steps(&self) -> impl Iterator<Item = Step> + use<> {
        let start = Step::new("Start it. The first start downloads the model.", &self.line);
        self.before.clone().into_iter().chain([start, self.last.clone()])
    }

    /// Every line that it takes to have the server running, in order.
    pub fn lines(&self) -> Vec<String> {
        self.before.iter().filter_map(|step| step.line.clone()).chain([self.line.clone()]).collect()
    }

    /// Whether the user has to put in a path or an address of their own.
    #[cfg(test)]
    pub fn has_placeholder(&self) -> bool {
        self.lines().iter().any(|line| line.contains("/path/to/") || line.contains("MACHINE-"))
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
        self.before.push(Step::new(purpose, line));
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
        Command::of(&self.deployment(), self.request, self.job.workload.conversation)
    }
}

impl Step {
    fn new(purpose: impl Into<String>, line: impl Into<String>) -> Self {
        Self { purpose: purpose.into(), line: Some(line.into()) }
    }

    fn telling(instruction: impl Into<String>) -> Self {
        Self { purpose: instruction.into(), line: None }
    }

    /// `None` where the GPU's memory limit will do as it is.
    pub fn raising_the_limit(deployment: &Deployment, memory: &Memory) -> Option<Self> {
        let setting =
            deployment.chip.memory_policy.raised_by.filter(|_| memory.fit == Fit::RaiseLimit)?;
        let each = memory.raised / f64::from(deployment.setup.chips());
        let (size, place) = (
            figure::memory(each),
            if deployment.setup.chips() > 1 { " on each machine" } else { "" },
        );
        let purpose = format!("Let the GPU use {size}{place}");
        Some(match setting {
            LimitSetting::Sysctl => Self::new(
                purpose + ", until the next restart.",
                format!("sudo sysctl iogpu.wired_limit_mb={}", (each.gib() * 1024.0).floor()),
            ),
            LimitSetting::Ttm if deployment.os() == Os::Windows => Self::telling(
                purpose
                    + ": raise Variable Graphics Memory in AMD's Adrenalin, which may allow less, and restart.",
            ),
            LimitSetting::Ttm => Self::new(
                purpose + ": set the BIOS's graphics memory to its least, run this, and restart.",
                format!("pipx install amd-debug-tools && amd-ttm --set {}", each.gib().floor()),
            ),
        })
    }
}

impl Case<'_> {
    /// The system that its lines are written for. On Windows, vLLM and SGLang run in WSL.
    fn shell(&self) -> Os {
        let os = self.deployment.os();
        if os == Os::Windows && self.deployment.runtime == Runtime::Server { Os::Linux } else { os }
    }

    fn installing(&self) -> impl Iterator<Item = Step> + use<> {
        let Deployment { engine, chip, .. } = *self.deployment;
        let wsl = (self.shell() != self.deployment.os()).then(|| {
            Step::new(format!("{} needs Linux. Run this in PowerShell, restart, and do the rest in WSL's terminal.", engine.name()), "wsl --install")
        });
        let install = Install::of(engine, self.shell(), chip.family.platform).map(
            |Install { instruction, line, .. }| Step {
                purpose: instruction.clone(),
                line: (!line.is_empty()).then(|| line.clone()),
            },
        );
        wsl.into_iter().chain(install)
    }

    /// One word that the shell would otherwise take apart: JSON, or in PowerShell a list with commas.
    fn quoted(&self, word: &str) -> String {
        match self.shell() {
            Os::Windows => format!("'{}'", word.replace('"', "\\\"")),
            Os::Linux | Os::Macos if word.contains('"') => format!("'{word}'"),
            Os::Linux | Os::Macos => word.into(),
        }
    }

    fn is_for_an_agent(&self) -> bool {
        self.conversation.work == Work::Agent
    }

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

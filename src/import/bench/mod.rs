//! Runs from a benchmark tool's output. `docs/benchmark-readers.md` describes each format.

mod command;
mod context;
mod devices;
mod error;
mod fields;
mod guess;
mod model_names;
mod paste;
mod requests;
mod settings;
mod table;

pub use error::{BenchError, LeftOut};
pub use paste::unwrapped;
pub use settings::{Settings, Subject};

use super::file;
use crate::catalog::{Engine, Metric, Phase, Runtime};
use error::{Place, Reading, Rejection};

/// Declares each tool's module, and lists the `TOOL` that the module defines.
macro_rules! tools {
    ($($tool:ident,)+) => {
        $(mod $tool;)+
        const TOOLS: &[&Tool] = &[$(&$tool::TOOL),+];
    };
}

// One line for each tool. They are tried in this order.
tools! {
    llama_bench,
    batched_bench,
    sweep_bench,
    benchy,
    vllm,
    ollama,
    ollama_api,
    kobold,
    llama_server,
    server_page,
    llama_cli,
    lm_studio,
    mlx,
}

/// The most runs in one paste, and in one link.
pub const MAX_RUNS: usize = 48;
/// The most results in one paste, counting those that are left out.
const MAX_RESULTS: usize = 4 * MAX_RUNS;
/// A shorter prompt is timed mostly by what it takes to start.
const FEWEST_PROMPT_TOKENS: u32 = 128;

#[derive(Debug)]
pub struct Tool {
    pub name: &'static str,
    pub engine: Engine,
    /// Whether it times real requests, whose prompts an engine may have cached without a word.
    pub times_requests: bool,
    /// Whether it prints every setting that is not its default.
    pub states_settings: bool,
    /// Adds the tests in a text. It adds nothing if the text is not this tool's.
    read: fn(&str, &mut Bench) -> Result<(), BenchError>,
}

/// One speed, with the same meanings as in a [`Run`](crate::catalog::Run).
#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    pub phase: Phase,
    pub metric: Metric,
    pub prompt: u32,
    /// It is 0 for a written answer whose length the output leaves out.
    pub answer: u32,
    pub depth: u32,
    /// Whether the output leaves out what was cached before, so that `depth` may be too small.
    pub has_open_depth: bool,
    pub users: u32,
    pub tokens_per_s: f64,
    pub load: Option<Load>,
    pub drafts: Option<Drafts>,
    pub settings: Settings,
}

/// How a server was loaded, and how soon it answered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Load {
    pub requests: u32,
    /// Whether the number of users was worked out, because the output states no limit that held.
    pub has_derived_users: bool,
    pub mean_ttft_ms: f64,
    pub median_ttft_ms: f64,
}

/// Means over a test's passes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drafts {
    pub drafted: f64,
    pub accepted: f64,
}

/// The tests of one model on the first machine in an output.
#[derive(Clone, Debug)]
pub struct Bench {
    pub tool: &'static Tool,
    pub engine: Engine,
    /// Whether the tool works with several engines, so that `engine` is only the likeliest.
    pub has_open_engine: bool,
    pub subject: Subject,
    pub tests: Vec<Test>,
    /// What was left out of the whole output.
    pub left_out: Vec<LeftOut>,
    /// The output's further models in their order, each with its tests.
    pub later_models: Vec<(Subject, Vec<Test>)>,
    results: usize,
}

/// Reads the output of whichever tool wrote `text`.
pub fn read(text: &str) -> Result<Bench, BenchError> {
    file::check_size(text.len() as u64)?;
    let text = unwrapped(text);
    file::check_text(&text)?;
    let mut outputs = TOOLS.iter().filter_map(|tool| Bench::of(tool, &text).transpose());
    let mut bench = outputs.next().ok_or(BenchError::NoRuns)??;

    if let Some(other) = outputs.flatten().next() {
        bench.leave_out(LeftOut::OtherTool(other.tool.name));
    }
    if bench.tests.is_empty() { Err(BenchError::AllLeftOut(bench.left_out)) } else { Ok(bench) }
}

pub fn tool_names() -> impl Iterator<Item = &'static str> {
    TOOLS.iter().map(|tool| tool.name)
}

impl Test {
    pub fn has_open_length(&self) -> bool {
        self.phase == Phase::Decode && self.answer == 0
    }

    /// One user's `tokens` read or written, with `depth` tokens already cached.
    fn new(phase: Phase, tokens: u32, depth: u32, tokens_per_s: f64) -> Self {
        let (prompt, answer) = if phase == Phase::Prefill { (tokens, 0) } else { (0, tokens) };
        Self {
            phase,
            metric: Metric::Direct,
            prompt,
            answer,
            depth,
            has_open_depth: false,
            users: 1,
            tokens_per_s,
            load: None,
            drafts: None,
            settings: Settings::default(),
        }
    }
}

impl Bench {
    /// `None` if the text is not this tool's.
    fn of(tool: &'static Tool, text: &str) -> Result<Option<Self>, BenchError> {
        let mut bench = Self {
            tool,
            engine: tool.engine,
            has_open_engine: tool.engine.runtime() == Runtime::Server,
            subject: Subject::default(),
            tests: Vec::new(),
            left_out: Vec::new(),
            later_models: Vec::new(),
            results: 0,
        };
        (tool.read)(text, &mut bench)?;
        Ok((bench.results > 0).then_some(bench))
    }

    /// The same output from its next model on, if it has one.
    pub fn next_model(&self) -> Option<Self> {
        let ((subject, tests), later) = self.later_models.split_first()?;
        let (subject, tests, later_models) = (subject.clone(), tests.clone(), later.to_vec());
        Some(Self { subject, tests, later_models, ..self.clone() })
    }

    /// The tests of this model and of the later ones.
    pub fn all_tests(&self) -> impl Iterator<Item = &Test> {
        self.tests.iter().chain(self.later_models.iter().flat_map(|(_, tests)| tests))
    }

    /// Takes one result, whose model, devices and settings are in `row`. A result that is not
    /// modelled is left out, and a damaged one refuses the whole output.
    fn add(
        &mut self,
        place: Place,
        row: fields::Row,
        test: Reading<Test>,
    ) -> Result<(), BenchError> {
        self.results += 1;
        match test.and_then(|test| self.admit(row, test)) {
            Ok(()) => {}
            Err(Rejection::LeftOut(why)) => self.leave_out(why),
            Err(Rejection::Damaged(cause)) => return Err(BenchError::Damaged(place, cause)),
        }
        let is_over = self.all_tests().count() > MAX_RUNS || self.results > MAX_RESULTS;
        if is_over { Err(BenchError::TooManyRuns) } else { Ok(()) }
    }

    fn admit(&mut self, row: fields::Row, test: Test) -> Reading<()> {
        let (subject, settings) = (Subject::read(row)?, Settings::read(row)?);
        if test.phase == Phase::Prefill && test.prompt < FEWEST_PROMPT_TOKENS {
            return Err(LeftOut::TinyPrompt.into());
        }
        if self.tests.is_empty() {
            self.subject = subject.clone();
        } else if self.subject.devices != subject.devices {
            return Err(LeftOut::OtherDevices.into());
        }
        let test = Test { settings, ..test };
        match self.later_models.iter_mut().find(|(known, _)| known.has_model_of(&subject)) {
            Some((_, tests)) => tests.push(test),
            None if self.subject.has_model_of(&subject) => self.tests.push(test),
            None => self.later_models.push((subject, vec![test])),
        }
        Ok(())
    }

    pub fn leave_out(&mut self, why: LeftOut) {
        if !self.left_out.contains(&why) {
            self.left_out.push(why);
        }
    }
}

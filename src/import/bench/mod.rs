//! Runs from a benchmark tool's output.

mod guess;

use super::json::JsonError;
use super::{ReadError, file};
use crate::catalog::{Engine, Format, KvFormat, Phase};
use crate::text::{figure, quoted, squeezed};
use crate::units::Bytes;
use itertools::Itertools;

/// Declares each tool's module, and lists the `READER` that the module defines.
macro_rules! readers {
    ($($tool:ident,)+) => {
        $(mod $tool;)+
        const READERS: &[Reader] = &[$($tool::READER),+];
    };
}

// One line for each tool. They are tried in this order.
readers! {
    llama_bench,
}

/// The most runs in one paste, and in one link.
pub const MAX_RUNS: usize = 48;

struct Reader {
    /// The engine that the tool measures.
    engine: Engine,
    /// Completes "Paste …", for when no reader finds a run.
    expects: &'static str,
    /// Adds the tests in a text. It adds nothing if the text is not this tool's.
    read: fn(&str, &mut Bench) -> Result<(), BenchError>,
}

/// One result row.
#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    /// The tool's description, such as `llama 8B Q4_K - Medium`.
    pub model: String,
    pub size: Option<Bytes>,
    pub parameters: Option<f64>,
    pub backend: String,
    pub kv: KvFormat,
    pub phase: Phase,
    pub tokens: u32,
    pub depth: u32,
    pub tokens_per_s: f64,
}

/// The tests of the first model in an output, and what else the output says.
#[derive(Clone, Debug, PartialEq)]
pub struct Bench {
    pub engine: Engine,
    pub tests: Vec<Test>,
    pub details: Details,
    pub left_out: Vec<LeftOut>,
}

/// Each is empty where the output does not say.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Details {
    /// The GPU or CPU.
    pub device: String,
    pub file_name: String,
    pub format: Option<&'static Format>,
    pub engine_version: String,
    pub date: String,
}

/// Why some rows were not taken.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum LeftOut {
    #[error("Tests that read and write at once (pp+tg) were left out.")]
    BothPhases,
    #[error("Tests that keep layers on the CPU were left out.")]
    Offloaded,
    #[error("Only the first model's runs were read. Paste each model on its own.")]
    OtherModel,
}

/// Why an output gave no runs.
#[derive(Debug, thiserror::Error)]
pub enum BenchError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Json(#[from] JsonError),
    #[error("No runs were found. Paste {}.", READERS.iter().map(|tool| tool.expects).join("; or "))]
    NoRuns,
    #[error("No runs were found. {0}")]
    AllLeftOut(LeftOut),
    #[error("That is more than {MAX_RUNS} runs, which is the limit.")]
    TooManyRuns,
    #[error("Line {0} has more cells than the header.")]
    ExtraCells(usize),
    #[error("Line {0} is cut off, or does not match its header.")]
    Misaligned(usize),
    #[error("Line {0}: {1}.")]
    Line(usize, RowError),
    #[error("Result {0}: {1}.")]
    JsonResult(usize, RowError),
    #[error("The runs are of a {} model, but {model} has {}.", figure::parameters(*.printed), figure::parameters(*.chosen))]
    WrongModel { printed: f64, model: String, chosen: f64 },
}

/// What is wrong with one result row.
#[derive(Debug, thiserror::Error)]
pub enum RowError {
    #[error("it names no test, such as pp512 or tg128")]
    NoTest,
    #[error("{key} is {}, not a count up to {}", quoted(.text), figure::whole(*.max))]
    Count { key: &'static str, text: String, max: u32 },
    #[error("the KV format {} is not f16, q8_0 or q4_0", quoted(.0))]
    KvFormat(String),
    #[error("the speed {} is not a number", quoted(.0))]
    Speed(String),
}

/// Reads the output of whichever tool wrote `text`. A terminal's colour codes are passed over.
pub fn read(text: &str) -> Result<Bench, BenchError> {
    file::check_text(text)?;
    let text = anstream::adapter::strip_str(text).to_string();
    for &Reader { engine, read, .. } in READERS {
        let mut bench =
            Bench { engine, tests: Vec::new(), details: Details::default(), left_out: Vec::new() };
        read(&text, &mut bench)?;
        match (bench.tests.len(), bench.left_out.first()) {
            (0, None) => {}
            (0, Some(&why)) => return Err(BenchError::AllLeftOut(why)),
            (1..=MAX_RUNS, _) => return Ok(bench),
            _ => return Err(BenchError::TooManyRuns),
        }
    }
    Err(BenchError::NoRuns)
}

impl Bench {
    /// Adds `test`, unless it is of another model than the first.
    fn add(&mut self, test: Test) {
        let model = |test: &Test| (squeezed(&test.model), test.size);
        match self.tests.first() {
            Some(first) if model(first) != model(&test) => self.leave_out(LeftOut::OtherModel),
            _ => self.tests.push(test),
        }
    }

    fn leave_out(&mut self, why: LeftOut) {
        if !self.left_out.contains(&why) {
            self.left_out.push(why);
        }
    }
}

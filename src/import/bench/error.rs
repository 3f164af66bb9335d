//! Why a result is left out, or a whole output refused.

use super::{FEWEST_PROMPT_TOKENS, MAX_RUNS, requests, sweep_bench, tool_names};
use crate::import::ReadError;
use crate::import::json::JsonError;
use crate::text::{figure, listed, quoted};
use itertools::Itertools;

/// Why some results were not taken.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LeftOut {
    #[error("Tests that read and write at once (pp+tg), since their speed is of neither.")]
    BothPhases,
    #[error("Prompts of under {FEWEST_PROMPT_TOKENS} new tokens, which are too short to time.")]
    TinyPrompt,
    #[error(
        "Answers of under {} tokens, which are too short to time.",
        requests::FEWEST_ANSWER_TOKENS
    )]
    TinyAnswer,
    #[error("Prompts that were cached, or may have been, since they were not read again.")]
    CachedPrompt,
    #[error(
        "Reading speeds of prompts whose length is not printed, since they may be too short to time."
    )]
    UnknownPrompt,
    #[error("The steps that load a context (ctx_pp and ctx_tg), which only prepare a test.")]
    ContextLoad,
    #[error("All but {} depths of the sweep, which are evenly spaced.", sweep_bench::MOST_DEPTHS)]
    CloseDepths,
    #[error("All but the last {} requests.", requests::MOST_KEPT)]
    EarlierRequests,
    #[error("Requests that ran beside others, since the log does not say for how long.")]
    SharedServer,
    #[error("Batches whose number of users is not printed. mlx_lm.benchmark prints it.")]
    UnknownBatch,
    #[error("Answers that were written with drafts, since the output does not count them.")]
    UnknownDrafts,
    #[error("Tests in which requests failed.")]
    FailedRequests,
    #[error("Tests with a {} KV cache, which is not modelled.", quoted(.0))]
    KvFormat(String),
    #[error("Tests that keep the KV cache in system RAM (-nkvo), which is not modelled.")]
    KvInRam,
    #[error("Tests whose tensor override (-ot) moves more than experts, or cannot be followed.")]
    Overrides,
    #[error("Tests with {0}, which is not modelled.")]
    Unmodelled(&'static str),
    #[error("Runs on other devices than the first run's. Bring each on its own.")]
    OtherDevices,
    #[error("The output of {0}. Bring each tool's on its own.")]
    OtherTool(&'static str),
}

/// Why an output gave no runs.
#[derive(Debug, thiserror::Error)]
pub enum BenchError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Json(#[from] JsonError),
    #[error(
        "No runs were found. The output of {} can be read; a table needs its header row.",
        listed(tool_names(), "or")
    )]
    NoRuns,
    #[error("No run can be used. Left out: {}", .0.iter().join(" "))]
    AllLeftOut(Vec<LeftOut>),
    #[error("That is more than {MAX_RUNS} runs, which is the limit.")]
    TooManyRuns,
    #[error("{0}: {1}.")]
    Damaged(Place, Damage),
}

/// Where a result is, counted from 1.
#[derive(Clone, Copy, Debug, strum::Display)]
pub enum Place {
    #[strum(to_string = "Line {0}")]
    Line(usize),
    /// In JSON.
    #[strum(to_string = "Result {0}")]
    Object(usize),
}

/// What is wrong with one result.
#[derive(Debug, thiserror::Error)]
pub enum Damage {
    #[error("it is cut off, or does not match its header")]
    Misaligned,
    #[error("it is cut off, or is not as the tool prints it")]
    CutOff,
    #[error("it names no test, such as pp512 or tg128")]
    NoTest,
    #[error("its requests took less time than their first tokens")]
    EndsBeforeItBegins,
    #[error("{0} is missing from this result")]
    Missing(&'static str),
    #[error("{key} is {}, which is more than {}", quoted(.text), figure::whole(*.max))]
    TooLarge { key: &'static str, text: String, max: u32 },
    #[error("{key} is {}, not one whole number", quoted(.text))]
    NotACount { key: &'static str, text: String },
    #[error("{key} is {}, not a number above 0", quoted(.text))]
    Amount { key: &'static str, text: String },
    #[error("its speed is {} tokens/s, but its tokens and its time give {}", figure::precise(*.printed), figure::precise(*.worked_out))]
    Disagrees { printed: f64, worked_out: f64 },
}

pub enum Rejection {
    LeftOut(LeftOut),
    Damaged(Damage),
}

pub type Reading<T> = Result<T, Rejection>;

pub fn leave_out_if(applies: bool, why: LeftOut) -> Reading<()> {
    if applies { Err(why.into()) } else { Ok(()) }
}

impl From<LeftOut> for Rejection {
    fn from(why: LeftOut) -> Self {
        Self::LeftOut(why)
    }
}

impl From<Damage> for Rejection {
    fn from(cause: Damage) -> Self {
        Self::Damaged(cause)
    }
}

impl Damage {
    pub(super) fn at_line(self, number: usize) -> BenchError {
        BenchError::Damaged(Place::Line(number), self)
    }
}

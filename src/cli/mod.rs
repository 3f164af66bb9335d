//! The command line: the same answers as the page, for scripts.

mod calibrate;
mod catalog;
mod disk;
mod estimate;
mod hub;
mod model_file;
mod runs;
mod score;

use crate::scenario::View;
use crate::scenario::link::Entrance;
use clap::Parser;
use estimate::Query;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

/// The exit code for input that cannot be used, which is also clap's.
const REFUSED: u8 = 2;

/// Will this language model run on that chip, how long will a request take, and why?
#[derive(Parser)]
#[command(name = "tokenpace", version, propagate_version = true, args_override_self = true)]
enum Command {
    /// Time one request on each chip
    Estimate(Query),
    /// Rank every model for one machine, such as 'machine=rtx-3090&offload=64', and pick one
    Models(Query),
    /// Say what to buy (plan=needs), or compare machines on plan=conversation or plan=crossover
    Plan(Query),
    /// Say what a model file holds, and give its shape for the catalog
    Describe {
        /// A config.json, a GGUF file or a Hugging Face address; - is standard input
        file: PathBuf,
        #[command(flatten)]
        sizes: model_file::Sizes,
    },
    /// Print a benchmark's output as rows of measured runs, and say how they compare
    Runs {
        /// What a tool of llama.cpp, llama-benchy, Ollama, LM Studio, KoboldCpp, mlx-lm, vLLM or
        /// SGLang printed; - is standard input
        file: PathBuf,
        /// A link or a query with what the output does not say, such as
        /// 'chips=rtx-4090&model=qwen3-8b&precision=q4_k_m'
        link: Option<OsString>,
    },
    /// Add a prediction and its range to each row of measured runs
    Score {
        /// CSV in the form of measurements.csv, with at least the columns chip, model, quant,
        /// engine and phase; - is standard input
        file: PathBuf,
    },
    /// Refit the shipped constants, from the root of a checkout
    Calibrate {
        /// Write nothing, and exit 1 if the fitted files are stale
        #[arg(long)]
        check: bool,
    },
    /// Add, check or discover models on Hugging Face, from the root of a checkout
    #[command(subcommand)]
    Catalog(catalog::Task),
    #[command(hide = true)]
    Version,
}

/// What a command has to say.
#[derive(Default)]
struct Output {
    text: String,
    /// For standard error.
    notices: Vec<String>,
    exit_code: u8,
}

impl From<String> for Output {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Estimate(query) => estimate::answer(&query, Entrance::View(View::Try)),
        Command::Models(query) => estimate::answer(&query, Entrance::View(View::Machine)),
        Command::Plan(query) => estimate::answer(&query, Entrance::Plan),
        Command::Describe { file, sizes } => estimate::describe(&file, &sizes),
        Command::Catalog(task) => catalog::run(&task),
        Command::Runs { file, link } => runs::run(&file, link.as_deref()),
        Command::Score { file } => score::run(&file),
        Command::Calibrate { check } => calibrate::run(check),
        Command::Version => Ok(format!("tokenpace {}\n", env!("CARGO_PKG_VERSION")).into()),
    };
    let output = outcome.unwrap_or_else(|error| Output {
        text: String::new(),
        notices: vec![format!("tokenpace: {error}")],
        exit_code: REFUSED,
    });
    let printed = io::stdout().write_all(output.text.as_bytes());
    let noted = output.notices.iter().try_for_each(|notice| writeln!(io::stderr(), "{notice}"));
    match printed.and(noted) {
        // A reader such as `head` may stop early.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => ExitCode::from(REFUSED),
        _ => ExitCode::from(output.exit_code),
    }
}

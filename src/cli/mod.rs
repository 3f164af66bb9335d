//! The command line: the same answers as the page, for scripts.

mod calibrate;
mod disk;
mod estimate;
mod score;

use lexopt::Arg::{Long, Short, Value};
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

const USAGE: &str = "\
Will this language model run on that chip, how long will a request take, and why?

Usage:
  tokenpace estimate [--json] [--model-file FILE] [LINK]   One request on each chip
  tokenpace plan [--json] [--model-file FILE] [LINK]       The link's Plan question
  tokenpace describe FILE       What a config.json or GGUF file holds, and its catalog shape
  tokenpace score FILE.csv      Predictions for rows in the form of measurements.csv
  tokenpace calibrate [--check] Refit the shipped constants, from the root of a checkout

LINK is a Tokenpace address or just its query, such as
  'model=gpt-oss-120b&prompt=32k&chips=dgx-spark,2x-rtx-5090'
FILE is a Hugging Face config.json or a GGUF file; - is standard input.
";

/// What a command has to say.
#[derive(Default)]
struct Output {
    text: String,
    /// For standard error.
    notices: Vec<String>,
    exit_code: u8,
}

#[derive(Default)]
struct Arguments {
    command: String,
    json: bool,
    check: bool,
    model_file: Option<PathBuf>,
    operand: Option<std::ffi::OsString>,
}

fn parse() -> Result<Arguments, lexopt::Error> {
    let (mut parser, mut arguments) = (lexopt::Parser::from_env(), Arguments::default());
    while let Some(argument) = parser.next()? {
        let estimates = matches!(arguments.command.as_str(), "estimate" | "plan");
        match argument {
            Short('h') | Long("help") => {
                return Ok(Arguments { command: "help".into(), ..arguments });
            }
            Short('V') | Long("version") => arguments.command = "version".into(),
            Long("json") if estimates => arguments.json = true,
            Long("model-file") if estimates => arguments.model_file = Some(parser.value()?.into()),
            Long("check") if arguments.command == "calibrate" => arguments.check = true,
            Value(command) if arguments.command.is_empty() => {
                arguments.command = command.to_string_lossy().into();
            }
            Value(operand) if arguments.operand.is_none() && arguments.command != "calibrate" => {
                arguments.operand = Some(operand);
            }
            other => return Err(other.unexpected()),
        }
    }
    Ok(arguments)
}

fn execute() -> Result<Output, String> {
    let arguments = parse().map_err(|error| format!("{error}. See tokenpace --help."))?;
    let text = |text: String| Ok(Output { text, ..Output::default() });
    let file = || {
        arguments
            .operand
            .clone()
            .map(PathBuf::from)
            .ok_or("a FILE is needed. See tokenpace --help.")
    };
    match arguments.command.as_str() {
        "estimate" | "plan" => estimate::run(&arguments),
        "describe" => estimate::describe(&file()?),
        "score" => score::run(&file()?),
        "calibrate" => calibrate::run(arguments.check),
        "version" => text(format!("tokenpace {}\n", env!("CARGO_PKG_VERSION"))),
        "help" => text(USAGE.into()),
        "" => Err(format!("a command is needed.\n\n{USAGE}")),
        other => Err(format!(
            "there is no command {}. See tokenpace --help.",
            crate::text::quoted(other)
        )),
    }
}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let refused = |cause| Output {
        notices: vec![format!("tokenpace: {cause}")],
        exit_code: 2,
        text: String::new(),
    };
    let output = execute().unwrap_or_else(refused);
    let notices: String = output.notices.iter().map(|notice| format!("{notice}\n")).collect();
    let printed = std::io::stdout().write_all(output.text.as_bytes());
    let told = std::io::stderr().write_all(notices.as_bytes());
    match printed.and(told) {
        // A reader such as `head` may stop early.
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => ExitCode::from(2),
        _ => ExitCode::from(output.exit_code),
    }
}

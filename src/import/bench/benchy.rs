//! The table of llama-benchy, which times any server from outside in the manner of llama-bench.

use super::error::{Damage, Reading, leave_out_if};
use super::fields::{Row, amount, optional_count, or_else};
use super::llama_bench::{in_test, mean};
use super::model_names::ModelNames;
use super::requests::FEWEST_ANSWER_TOKENS;
use super::{Bench, BenchError, LeftOut, Test, Tool, table};
use crate::catalog::{Engine, MAX_ANSWER, MAX_PROMPT, MAX_USERS, Phase};

pub(super) const TOOL: Tool = Tool {
    name: "llama-benchy",
    engine: Engine::LlamaCpp,
    times_requests: true,
    states_settings: false,
    read,
};

/// The heading of the time that a prompt took to read.
const READING_TIME: &str = "est_ppt (ms)";

/// Whether a text has a header of this tool, which shares its first columns with llama-bench.
pub(super) fn has_written(text: &str) -> bool {
    text.contains("est_ppt") || text.contains("peak t/s") || text.contains("ttfr")
}

fn read(text: &str, bench: &mut Bench) -> Result<(), BenchError> {
    let (mut names, mut last_prompt) = (ModelNames::default(), None);
    table::each_row(text, &[READING_TIME, "test"], |place, cell, context| {
        bench.has_open_engine = context.engine.is_none();
        bench.engine = context.engine.unwrap_or(TOOL.engine);
        let name = or_else(names.of(cell("model"), context), || cell("model"));
        let row = |key: &str| match key {
            "model_filename" => name.clone(),
            _ => context.value(key),
        };
        let test = test(cell, &mut last_prompt).and_then(|test| {
            let is_drafted = test.phase == Phase::Decode && context.has_drafter();
            leave_out_if(is_drafted, LeftOut::UnknownDrafts).map(|()| test)
        });
        bench.add(place, &row, test)
    })
}

/// An answer is written on top of its depth and of the prompt in the row before it.
fn test(cell: Row, last_prompt: &mut Option<u32>) -> Reading<Test> {
    leave_out_if(cell("test").starts_with("ctx_"), LeftOut::ContextLoad)?;
    let count = |mark, max| optional_count(&|mark| in_test(cell, mark), mark, max);
    let speed = |heading| amount("t/s", &mean(&or_else(cell("t/s"), || cell(heading))));
    let (depth, users) = (count("d", MAX_PROMPT)?.unwrap_or(0), count("c", MAX_USERS)?);
    let total = speed("t/s (total)")?;
    let test = match (count("pp", MAX_PROMPT)?, count("tg", MAX_ANSWER)?) {
        (Some(prompt), None) => {
            *last_prompt = Some(prompt);
            // Unless the server cached the depth, it read that too, and the speed counts it.
            let seconds = amount("est_ppt", &mean(&cell(READING_TIME)))? / 1000.0;
            let beyond_prompt = speed("t/s (req)")? * seconds - f64::from(prompt);
            match beyond_prompt > f64::from(depth) / 2.0 {
                true => Test::new(Phase::Prefill, (prompt + depth).min(MAX_PROMPT), 0, total),
                false => Test::new(Phase::Prefill, prompt, depth, total),
            }
        }
        (None, Some(answer)) => {
            leave_out_if(answer < FEWEST_ANSWER_TOKENS, LeftOut::TinyAnswer)?;
            let depth = (depth + last_prompt.unwrap_or(0)).min(MAX_PROMPT);
            let test = Test::new(Phase::Decode, answer, depth, total);
            Test { has_open_depth: last_prompt.is_none(), ..test }
        }
        _ => return Err(Damage::NoTest.into()),
    };
    Ok(Test { users: users.unwrap_or(1).max(1), ..test })
}

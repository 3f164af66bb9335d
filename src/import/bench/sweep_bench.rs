//! `llama-sweep-bench`, which times a micro-batch and a short answer at each depth of a context.

use super::batched_bench::{each_result, speed};
use super::error::{Damage, Reading};
use super::fields::{Row, count};
use super::{Bench, BenchError, LeftOut, Test, Tool};
use crate::catalog::{Engine, MAX_ANSWER, MAX_PROMPT, Phase};

pub(super) const TOOL: Tool = Tool {
    name: "llama-sweep-bench",
    engine: Engine::LlamaCpp,
    times_requests: false,
    states_settings: false,
    read,
};

/// A sweep may have hundreds of depths, and neighbours say much the same.
pub const MOST_DEPTHS: usize = 12;

/// Its results are those of llama-batched-bench without the users and the overall speed.
pub(super) fn has_written(row: Row) -> bool {
    row("pl").is_empty() && row("speed").is_empty()
}

fn read(text: &str, bench: &mut Bench) -> Result<(), BenchError> {
    let mut depths = 0usize;
    each_result(text, |_, row| {
        depths += usize::from(has_written(row));
        Ok(())
    })?;
    if depths == 0 {
        return Ok(());
    }
    if depths > MOST_DEPTHS {
        bench.leave_out(LeftOut::CloseDepths);
    }
    // The tool comes from ik_llama.cpp, and is also built against llama.cpp.
    bench.has_open_engine = true;
    let is_kept = |at| (0..MOST_DEPTHS).any(|step| step * (depths - 1) / (MOST_DEPTHS - 1) == at);
    let mut places = 0..;
    each_result(text, |place, row| {
        if has_written(row) && places.next().is_some_and(is_kept) {
            bench.add(place, row, test(row, Phase::Prefill))?;
            bench.add(place, row, test(row, Phase::Decode))?;
        }
        Ok(())
    })
}

fn test(row: Row, phase: Phase) -> Reading<Test> {
    let tokens = match phase {
        Phase::Prefill => count("PP", &row("pp"), MAX_PROMPT)?,
        Phase::Decode => count("TG", &row("tg"), MAX_ANSWER)?,
    };
    if tokens == 0 {
        return Err(Damage::NoTest.into());
    }
    let depth = count("N_KV", &row("n_kv"), MAX_PROMPT)?;
    Ok(Test::new(phase, tokens, depth, speed(row, phase, tokens.into())?))
}

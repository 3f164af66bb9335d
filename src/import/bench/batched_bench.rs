//! llama.cpp's `llama-batched-bench`: its table or its JSONL, among log lines.

use super::context::Context;
use super::error::{Damage, Place, Reading};
use super::fields::{Row, amount, confirmed, count, in_object, or_else, switch};
use super::{Bench, BenchError, Test, Tool, sweep_bench, table};
use crate::catalog::{Engine, MAX_ANSWER, MAX_PROMPT, MAX_USERS, Phase};
use crate::import::json;

pub(super) const TOOL: Tool = Tool {
    name: "llama-batched-bench",
    engine: Engine::LlamaCpp,
    times_requests: false,
    states_settings: false,
    read,
};

/// The table's heading for each key of the JSONL.
const HEADINGS: [(&str, &str); 8] = [
    ("speed_tg", "s_tg t/s"),
    ("speed_pp", "s_pp t/s"),
    ("t_tg", "t_tg s"),
    ("t_pp", "t_pp s"),
    ("pp", "pp"),
    ("tg", "tg"),
    ("n_kv", "n_kv"),
    ("pl", "b"),
];
/// The table of llama-sweep-bench has this many of them too.
const SHARED_HEADINGS: usize = 6;

fn read(text: &str, bench: &mut Bench) -> Result<(), BenchError> {
    each_result(text, |place, row| {
        if sweep_bench::has_written(row) {
            return Ok(());
        }
        bench.add(place, row, test(row, Phase::Prefill))?;
        bench.add(place, row, test(row, Phase::Decode))
    })
}

/// Calls `read` for each row of the table or line of the JSONL, under the keys of the JSONL.
pub(super) fn each_result(
    text: &str,
    mut read: impl FnMut(Place, Row) -> Result<(), BenchError>,
) -> Result<(), BenchError> {
    if !text.contains("\"speed_tg\"") {
        let headings = HEADINGS.map(|(_, heading)| heading);
        return table::each_row(text, &headings[..SHARED_HEADINGS], |place, cell, log| {
            read(place, &|key| match HEADINGS.iter().find(|(known, _)| *known == key) {
                Some((_, heading)) => cell(heading),
                None if key == "speed" => cell("s t/s"),
                None => log.value(key),
            })
        });
    }
    let mut log = Context::of(text);
    text.lines().take_while(|line| !line.contains("\"speed_tg\"")).for_each(|line| {
        log.follow(line);
    });
    for (number, object) in (1..).zip(json::objects(text)?) {
        read(Place::Object(number), &|key| or_else(in_object(&object, key), || log.value(key)))?;
    }
    Ok(())
}

/// The speed of a phase in which `tokens` were read or written in all.
pub(super) fn speed(row: Row, phase: Phase, tokens: f64) -> Result<f64, Damage> {
    let (speed, time) = match phase {
        Phase::Prefill => (row("speed_pp"), row("t_pp")),
        Phase::Decode => (row("speed_tg"), row("t_tg")),
    };
    let (speed, seconds) = (amount("the speed", &speed)?, amount("the time", &time)?);
    // The time is printed to a millisecond, which is too coarse to check a short one.
    if seconds < 0.05 { Ok(speed) } else { confirmed(speed, tokens, seconds) }
}

/// Its speeds are summed over the users.
fn test(row: Row, phase: Phase) -> Reading<Test> {
    let prompt = count("PP", &row("pp"), MAX_PROMPT)?;
    let answer = count("TG", &row("tg"), MAX_ANSWER)?;
    let users = count("B", &row("pl"), MAX_USERS)?;
    if users == 0 {
        return Err(Damage::NoTest.into());
    }
    let (tokens, depth) = if phase == Phase::Prefill { (prompt, 0) } else { (answer, prompt) };
    let is_read_once = phase == Phase::Prefill && switch(&row("is_pp_shared")) == Some(true);
    let in_all = f64::from(tokens) * if is_read_once { 1.0 } else { f64::from(users) };
    Ok(Test { prompt, users, ..Test::new(phase, tokens, depth, speed(row, phase, in_all)?) })
}

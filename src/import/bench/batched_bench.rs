//! llama.cpp's `llama-batched-bench`: its table or its JSONL, among log lines.

use super::context::Context;
use super::error::{Damage, Place, Reading};
use super::fields::{Row, amount, confirmed, count, in_object, or_else, switch};
use super::{Bench, BenchError, Test, Tool, table};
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
const HEADINGS: [(&str, &str); 7] = [
    ("speed_tg", "s_tg t/s"),
    ("speed_pp", "s_pp t/s"),
    ("t_tg", "t_tg s"),
    ("t_pp", "t_pp s"),
    ("pl", "b"),
    ("pp", "pp"),
    ("tg", "tg"),
];

fn read(text: &str, bench: &mut Bench) -> Result<(), BenchError> {
    let mut add = |place, row: Row| {
        bench.add(place, row, test(row, Phase::Prefill))?;
        bench.add(place, row, test(row, Phase::Decode))
    };
    if !text.contains("\"speed_tg\"") {
        return table::each_row(text, &HEADINGS.map(|(_, heading)| heading), |place, cell, log| {
            let heading = |key: &str| HEADINGS.iter().find(|(known, _)| *known == key);
            add(place, &|key| heading(key).map_or_else(|| log.value(key), |(_, it)| cell(it)))
        });
    }
    let mut log = Context::of(text);
    text.lines().take_while(|line| !line.contains("\"speed_tg\"")).for_each(|line| {
        log.follow(line);
    });
    for (number, object) in (1..).zip(json::objects(text)?) {
        add(Place::Object(number), &|key| or_else(in_object(&object, key), || log.value(key)))?;
    }
    Ok(())
}

/// Its speeds are summed over the users.
fn test(row: Row, phase: Phase) -> Reading<Test> {
    let prompt = count("PP", &row("pp"), MAX_PROMPT)?;
    let answer = count("TG", &row("tg"), MAX_ANSWER)?;
    let users = count("B", &row("pl"), MAX_USERS)?;
    if users == 0 {
        return Err(Damage::NoTest.into());
    }
    let (tokens, depth, speed, time) = match phase {
        Phase::Prefill => (prompt, 0, row("speed_pp"), row("t_pp")),
        Phase::Decode => (answer, prompt, row("speed_tg"), row("t_tg")),
    };
    let is_read_once = phase == Phase::Prefill && switch(&row("is_pp_shared")) == Some(true);
    let in_all = f64::from(tokens) * if is_read_once { 1.0 } else { f64::from(users) };
    let (speed, seconds) = (amount("the speed", &speed)?, amount("the time", &time)?);
    // The time is printed to a millisecond, which is too coarse to check a short one.
    let speed = if seconds < 0.05 { speed } else { confirmed(speed, in_all, seconds)? };
    Ok(Test { prompt, users, ..Test::new(phase, tokens, depth, speed) })
}

//! The JSON with which Ollama's API ends a reply, alone or as the last line of a stream.

use super::context::Context;
use super::error::{Damage, Place};
use super::fields::{Row, amount, count, in_object, optional_count};
use super::requests::{FEWEST_ANSWER_TOKENS, Request, Requests, Timed};
use super::{Bench, BenchError, Tool};
use crate::catalog::{Engine, MAX_ANSWER, MAX_PROMPT};
use crate::import::json;
use crate::text::number;

pub(super) const TOOL: Tool = Tool {
    name: "Ollama's API",
    engine: Engine::Ollama,
    times_requests: true,
    states_settings: false,
    read,
};

fn read(text: &str, bench: &mut Bench) -> Result<(), BenchError> {
    if !text.contains("\"eval_count\"") {
        return Ok(());
    }
    let (mut requests, mut last_model) = (Requests::default(), None);
    let objects = json::objects(text)?;
    for (number, object) in (1..).zip(objects.iter().filter(|it| !it["eval_count"].is_null())) {
        let model = Some(in_object(object, "model"));
        let is_first_turn = std::mem::replace(&mut last_model, model.clone()) != model;
        let request = request(&|key| in_object(object, key), number, is_first_turn);
        requests.push(request.map_err(|cause| BenchError::Damaged(Place::Object(number), cause))?);
    }
    requests.add_to(bench)
}

fn request(row: Row, number: usize, is_first_turn: bool) -> Result<Request, Damage> {
    let timed = |tokens: u32, key| {
        let speed = match speed(tokens, key, &row(key)) {
            Err(cause) if tokens >= FEWEST_ANSWER_TOKENS => return Err(cause),
            speed => speed,
        };
        Ok(Timed { line: number, tokens, speed })
    };
    let whole = optional_count(row, "prompt_eval_count", MAX_PROMPT)?;
    let cached = optional_count(row, "prompt_eval_cached_count", MAX_PROMPT)?;
    let fresh = whole.map(|whole| whole.saturating_sub(cached.unwrap_or(0)));
    let written = count("eval_count", &row("eval_count"), MAX_ANSWER)?;
    Ok(Request {
        prompt: fresh.map(|tokens| timed(tokens, "prompt_eval_duration")).transpose()?,
        answer: Some(timed(written, "eval_duration")?),
        cached: whole.map(|_| cached.unwrap_or(0)),
        // An Ollama that does not give the cached tokens counts them as if it had read them.
        may_be_cached: cached.is_none() && !is_first_turn,
        context: Context::of_model(&row("model")),
        ..Request::default()
    })
}

/// To a hundredth, as Ollama itself prints it.
fn speed(tokens: u32, key: &'static str, nanoseconds: &str) -> Result<f64, Damage> {
    match number::decimal(nanoseconds) {
        Some(time) if time > 0.0 => {
            amount("the speed", &format!("{:.2}", f64::from(tokens) * 1e9 / time))
        }
        _ if nanoseconds.is_empty() => Err(Damage::Missing(key)),
        _ => Err(Damage::Amount { key, text: nanoseconds.into() }),
    }
}

//! `vllm bench serve` and SGLang's `bench_serving`: the printed table, or the saved JSON.

use super::context::Context;
use super::error::{Damage, Place, Reading, leave_out_if};
use super::fields::{Row, after, amount, confirmed, count, in_object, optional_count, or_else};
use super::requests::FEWEST_ANSWER_TOKENS;
use super::{Bench, BenchError, Drafts, LeftOut, Load, Test, Tool};
use crate::catalog::{Engine, MAX_ANSWER, MAX_PROMPT, MAX_USERS, Metric, Phase};
use crate::import::json;
use crate::text::number;
use std::collections::BTreeMap;

pub(super) const TOOL: Tool = Tool {
    name: "vllm bench serve",
    engine: Engine::Vllm,
    times_requests: true,
    states_settings: false,
    read,
};

/// The table's labels, and their keys in the JSON.
const LABELS: [(&str, &str); 22] = [
    ("traffic request rate:", "request_rate"),
    ("successful requests:", "completed"),
    ("backend:", "backend"),
    ("failed requests:", "failed"),
    ("maximum request concurrency:", "max_concurrency"),
    ("max request concurrency:", "max_concurrency"),
    // Some releases of SGLang misspell it.
    ("max reqeuest concurrency:", "max_concurrency"),
    ("request rate configured (rps):", "request_rate"),
    ("benchmark duration (s):", "duration"),
    ("total input tokens:", "total_input_tokens"),
    ("total generated tokens:", "total_output_tokens"),
    ("output token throughput (tok/s):", "output_throughput"),
    ("mean ttft (ms):", "mean_ttft_ms"),
    ("median ttft (ms):", "median_ttft_ms"),
    ("mean tpot (ms):", "mean_tpot_ms"),
    ("median tpot (ms):", "median_tpot_ms"),
    ("mean e2e latency (ms):", "mean_e2e_latency_ms"),
    ("median itl (ms):", "median_itl_ms"),
    ("accept length:", "accept_length"),
    ("drafts:", "spec_decode_num_drafts"),
    ("draft tokens:", "spec_decode_draft_tokens"),
    ("accepted tokens:", "spec_decode_accepted_tokens"),
];

fn read(text: &str, bench: &mut Bench) -> Result<(), BenchError> {
    let lower = text.to_ascii_lowercase();
    if lower.contains("successful requests:") {
        return read_tables(text, bench);
    }
    if text.contains("\"total_input_tokens\"") {
        for (number, object) in (1..).zip(json::objects(text)?) {
            let row = |key: &str| match key {
                "model_filename" => in_object(&object, "model_id"),
                "test_time" => in_object(&object, "date"),
                _ => in_object(&object, key),
            };
            add(bench, Place::Object(number), &row)?;
        }
    }
    Ok(())
}

fn read_tables(text: &str, bench: &mut Bench) -> Result<(), BenchError> {
    let (mut context, mut figures, mut start) = (Context::default(), BTreeMap::new(), None);
    let mut finish = |figures: BTreeMap<&str, &str>, line, context: &Context| {
        let figure = |key: &str| figures.get(key).copied().unwrap_or_default().to_owned();
        add(bench, Place::Line(line), &|key| or_else(figure(key), || context.value(key)))
    };
    for (number, line) in (1..).zip(text.lines()) {
        let lower = line.to_ascii_lowercase();
        let is_opening = |mark: &&str| lower.contains(mark);
        let openings =
            ["vllm ", "sglang.", "namespace(", "benchmark result", LABELS[0].0, LABELS[1].0];
        if let Some(start) = start.take_if(|_| openings.iter().any(is_opening)) {
            finish(std::mem::take(&mut figures), start, &context)?;
        }
        context.follow(line);
        for (label, key) in LABELS.into_iter().filter(|(label, _)| lower.contains(label)) {
            // The peak's label ends as the mean's does, and comes after it.
            let value = after(line, label).and_then(|rest| rest.split_whitespace().next());
            figures.entry(key).or_insert(value.unwrap_or_default());
            start = start.or((key == "completed").then_some(number));
        }
    }
    start.map_or(Ok(()), |start| finish(figures, start, &context))
}

fn add(bench: &mut Bench, place: Place, row: Row) -> Result<(), BenchError> {
    if row("backend").starts_with("sglang") {
        bench.engine = Engine::Sglang;
    }
    let writing = writing(row);
    // With company, a first token also waits for the others.
    if let Ok(Test { users: 1, prompt, load: Some(load), .. }) = writing {
        let speed = f64::from(prompt) * 1000.0 / load.median_ttft_ms;
        let reading = Test { metric: Metric::Ttft, ..Test::new(Phase::Prefill, prompt, 0, speed) };
        bench.add(place, row, Ok(reading))?;
    }
    let usable = |test: Test| {
        leave_out_if(test.answer < FEWEST_ANSWER_TOKENS, LeftOut::TinyAnswer)?;
        // SGLang prints how many tokens a pass gave, but not how many it drafted.
        let is_drafted = number::decimal(&row("accept_length")) > Some(1.0);
        leave_out_if(is_drafted && test.drafts.is_none(), LeftOut::UnknownDrafts).map(|()| test)
    };
    bench.add(place, row, writing.and_then(usable))
}

fn writing(row: Row) -> Reading<Test> {
    let total = |key| count(key, &row(key), u32::MAX);
    let figure = |key| amount(key, &row(key));
    let (requests, failed) = (total("completed")?, optional_count(row, "failed", u32::MAX)?);
    leave_out_if(requests == 0 || failed > Some(requests / 100), LeftOut::FailedRequests)?;
    let mean = |key, max: u32| match (f64::from(total(key)?) / f64::from(requests)).round() {
        mean if mean <= f64::from(max) => Ok(mean as u32),
        _ => Err(Damage::TooLarge { key, text: row(key), max }),
    };
    let (prompt, answer) =
        (mean("total_input_tokens", MAX_PROMPT)?, mean("total_output_tokens", MAX_ANSWER)?);
    let seconds = figure("duration")?;
    confirmed(figure("output_throughput")?, total("total_output_tokens")?.into(), seconds)?;
    let (mean_ttft_ms, median_ttft_ms) = (figure("mean_ttft_ms")?, figure("median_ttft_ms")?);
    // Older releases of SGLang go from the first token's time straight to the gaps between chunks.
    let is_given = |key| !row(key).is_empty();
    let has_only_latency = !is_given("mean_tpot_ms")
        && !is_given("median_tpot_ms")
        && is_given("mean_e2e_latency_ms")
        && is_given("median_itl_ms");
    let per_token_ms = match answer {
        // An answer of one token has no time for each further one.
        0 | 1 => 0.0,
        _ if has_only_latency => match figure("mean_e2e_latency_ms")? - mean_ttft_ms {
            writing_ms if writing_ms > 0.0 => writing_ms / f64::from(answer - 1),
            _ => return Err(Damage::EndsBeforeItBegins.into()),
        },
        // The median follows the mean, so it shows that the mean was not cut off.
        _ => figure("median_tpot_ms").and(figure("mean_tpot_ms"))?,
    };

    let is_paced = number::decimal(&row("request_rate")).is_some();
    let limit = match row("max_concurrency").to_ascii_lowercase().as_str() {
        "none" | "not" => None,
        _ => optional_count(row, "max_concurrency", u32::MAX)?.filter(|_| !is_paced),
    };
    // Little's law: the requests under way are those that start in the time that one takes.
    let request_ms = mean_ttft_ms + per_token_ms * f64::from(answer.saturating_sub(1));
    let under_way = (f64::from(requests) / seconds * request_ms / 1000.0).round() as u32;
    let users = limit.unwrap_or(under_way).clamp(1, requests.min(MAX_USERS));
    let speed = f64::from(users) * 1000.0 / per_token_ms;
    Ok(Test {
        metric: Metric::Tpot,
        prompt,
        users,
        load: Some(Load {
            requests,
            has_derived_users: limit.is_none(),
            mean_ttft_ms,
            median_ttft_ms,
        }),
        drafts: drafts(row)?,
        ..Test::new(Phase::Decode, answer, prompt, speed)
    })
}

fn drafts(row: Row) -> Result<Option<Drafts>, Damage> {
    let passes = optional_count(row, "spec_decode_num_drafts", u32::MAX)?;
    let Some(passes) = passes.filter(|&passes| passes > 0) else { return Ok(None) };
    let mean = |key| Ok(f64::from(count(key, &row(key), u32::MAX)?) / f64::from(passes));
    Ok(Some(Drafts {
        drafted: mean("spec_decode_draft_tokens")?,
        accepted: mean("spec_decode_accepted_tokens")?,
    }))
}

//! Opening another view's answer in Try it.

use crate::catalog::{MAX_ANSWER, MAX_PROMPT};
use crate::estimate::{EngineConfig, Estimator, Request};
use crate::scenario::{Change, View};
use crate::search::Assessment;

/// The changes that show a typical turn of `way` in Try it, with the same figures. They name the
/// engine and the split only where `auto` would take others.
pub fn open_in_try_it(way: &Assessment) -> Vec<Change> {
    let (setup, named, Request { prompt, answer, cached, users }) =
        (way.setup(), way.config(), way.request);
    let leads_here = |config: &EngineConfig| {
        let taken = Estimator::new(config, setup, way.request, &way.job.own_runs).deployment;
        (taken.engine, taken.split()) == (way.engine, way.split)
    };
    let fewer = [(None, None), (named.engine, None)].map(|(engine, split)| EngineConfig {
        engine,
        split,
        ..named.clone()
    });
    let config = fewer.into_iter().find(leads_here).unwrap_or_else(|| named.clone());
    vec![
        Change::View(View::Try),
        Change::Plan(None),
        Change::Config(config.into()),
        Change::Prompt(prompt.min(MAX_PROMPT)),
        Change::Answer(answer.min(MAX_ANSWER)),
        Change::Cached(cached.min(MAX_PROMPT)),
        Change::Users(users),
        Change::Work(way.job.workload.conversation.work),
        Change::Thinking(way.job.workload.conversation.thinking),
        Change::Chips(vec![setup.clone()]),
        Change::Show(setup.clone()),
    ]
}

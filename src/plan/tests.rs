use super::context::longest_context;
use super::conversation::{Turns, conversations};
use super::crossover::{Crossover, sweep};
use super::remedy::remedies;
use super::search::search;
use crate::catalog::Split;
use crate::estimate::Request;
use crate::scenario::Scenario;
use crate::testing::{any_launch, assert_near, estimate, open, seeded};
use proptest::prelude::*;

fn turns(link: &str) -> Turns {
    conversations(&open(link)).remove(0).turns
}

fn fits(scenario: &Scenario) -> bool {
    scenario.estimators()[0].deployment.runs(scenario.request)
}

#[test]
fn a_one_turn_conversation_is_the_explorers_request() {
    let total = turns("chips=dgx-spark&turns=1&start=3k&added=1k&written=512&miss=0.5").total();
    let request = estimate("chips=dgx-spark&prompt=4k&answer=512").speed.unwrap().total();
    assert_near(total.unwrap().value.0, request.value.0, 1e-12, "total");
    assert_near(total.unwrap().high.0, request.high.0, 1e-12, "range");
}

#[test]
fn without_misses_each_token_is_read_once() {
    let link = "chips=h200&turns=3&start=1000&added=100&written=50";
    assert_eq!(turns(&format!("{link}&miss=0")).tokens_read, 1300.0);
    assert_eq!(turns(&format!("{link}&miss=1")).tokens_read, 1100.0 + 1250.0 + 1400.0);
}

#[test]
fn memory_runs_out_at_the_first_turn_that_the_explorer_refuses() {
    let turns = turns("model=qwen3-32b&chips=rtx-4090&start=0&added=1000&written=1000&turns=100");
    let turn = turns.out_of_memory.unwrap();
    let at = |turn: u32| {
        open(&format!("model=qwen3-32b&chips=rtx-4090&prompt={}&answer=1000", turn * 2000 - 1000))
    };
    assert!(fits(&at(turn - 1)) && !fits(&at(turn)) && turns.total().is_none());
}

#[test]
fn at_a_crossover_the_two_times_agree() {
    let mut crossovers = 0;
    for model in ["llama-3.3-70b", "gpt-oss-120b", "qwen3-8b", "qwen3.5-27b"] {
        let scenario = open(&format!("model={model}"));
        let estimators = scenario.estimators();
        let total = |index: usize, prompt| {
            estimators[index].timing(Request { prompt, ..scenario.request }).unwrap().total().0
        };
        for Crossover { prompt, before, after, .. } in sweep(&scenario).crossovers {
            assert_near(total(before, prompt), total(after, prompt), 0.01, model);
            assert!(total(after, prompt + 10) < total(before, prompt + 10));
            crossovers += 1;
        }
    }
    assert!(crossovers >= 4);
}

#[test]
fn the_lead_passes_on_where_memory_ends() {
    let scenario = open("model=qwen3-vl-32b&chips=rtx-5090,m3-ultra-80c&prompt=100k");
    let estimators = scenario.estimators();
    let sweep = sweep(&scenario);
    let end = longest_context(&estimators[0].deployment, 1) - scenario.request.answer;
    let leads: Vec<_> =
        sweep.leads.iter().map(|lead| (lead.setup, lead.from, lead.by_memory)).collect();
    assert_eq!(leads, [(0, 128, false), (1, end + 1, true)]);
}

#[test]
fn every_recommended_set_up_meets_the_needs_in_the_explorer() {
    let links = [
        "users=50&speed=20",
        "model=gpt-oss-120b&wait=5&speed=40&budget=8000",
        "model=qwen3-8b&order=smallest&offload=64",
    ];
    for link in links {
        let scenario = open(link);
        let found = search(&scenario).found;
        assert!(found.len() >= 2, "{link}");
        for candidate in &found {
            let opened = open(&scenario.with(candidate.changes()).link());
            let estimator = opened.estimator(opened.open.as_ref().unwrap());
            let (timing, needs) = (estimator.timing(opened.request).unwrap(), scenario.needs);
            assert!(timing.ttft() <= needs.longest_wait() && timing.writing_rate() >= needs.speed);
            assert!(needs.budget.is_none() || candidate.dollars <= needs.budget);
        }
    }
    let prices: Vec<f64> = search(&open(links[1]))
        .found
        .iter()
        .map(|found| found.dollars.unwrap_or(f64::MAX))
        .collect();
    assert!(prices.is_sorted());
}

#[test]
fn the_search_is_no_dearer_than_with_either_split_chosen() {
    let cheapest = |split| {
        search(&open(&format!("model=kimi-k2&speed=20&prompt=512&split={split}"))).found[0].dollars
    };
    assert!(cheapest("auto") <= cheapest("layer") && cheapest("auto") < cheapest("tensor"));
}

#[test]
fn needs_that_nothing_meets_give_the_nearest_misses() {
    let search = search(&open("speed=5000"));
    assert!(search.found.is_empty() && search.misses.len() == 3);
    assert!(search.misses.iter().map(|miss| miss.tightest().1).is_sorted());
}

#[test]
fn a_miss_on_price_takes_the_split_that_meets_the_other_needs() {
    let misses = search(&open("budget=900")).misses;
    let miss = misses.iter().find(|miss| miss.split == Some(Split::Tensor)).unwrap();
    assert_eq!(miss.strains.iter().filter(|(_, strain)| *strain > 1.0).count(), 1);
}

#[test]
fn cost_is_wear_and_power_over_tokens_and_an_unknown_price_stays_unknown() {
    let scenario = open(
        "chips=2x-rtx-5090,mi300x,m3-ultra-60c&years=2&hours=10&electricity=0.2&prices=rtx-5090:32:3,650",
    );
    let cost = |index: usize| scenario.costs.per_million_tokens(&scenario.setups[index], 100.0);
    // $1 an hour of wear and $0.23 of power, for 360,000 tokens.
    assert_near(cost(0).unwrap(), 1.23 / 0.36, 1e-9, "cost");
    // The M3 Ultra's listed price is for another memory size.
    assert_eq!([cost(1), cost(2)], [None, None]);
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn every_remedy_starts_and_fits_once_it_is_taken(scenario in any_launch()) {
        if !fits(&scenario) {
            for remedy in remedies(&scenario, &scenario.setups[0]) {
                let link = scenario.with(remedy).link();
                prop_assert!(fits(&open(&link)), "{} led to {link}", scenario.link());
            }
        }
    }

    #[test]
    fn the_longest_context_fits_and_one_token_more_does_not(scenario in any_launch()) {
        let (deployment, users) = (scenario.estimators()[0].deployment, scenario.request.users);
        let longest = longest_context(&deployment, users);
        let holds = |tokens| deployment.holds(Request { users, ..Request::single(tokens, 0) });
        prop_assert!(longest == 0 || holds(longest), "{}", scenario.link());
        let is_past_the_model = deployment.shape.is_exceeded_by(f64::from(longest + 1));
        prop_assert!(is_past_the_model || !holds(longest + 1), "{}", scenario.link());
        let context = scenario.request.context();
        prop_assert!(context > longest.into() || holds(context as u32), "{}", scenario.link());
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_recommendation_starts_and_fits(scenario in any_launch()) {
        let search = search(&scenario);
        for candidate in search.found.iter().chain(&search.misses) {
            let opened = open(&scenario.with(candidate.changes()).link());
            let estimator = opened.estimator(opened.open.as_ref().unwrap());
            let deployment = estimator.deployment;
            prop_assert!(estimator.estimate(opened.request).starts, "{}", opened.link());
            prop_assert_eq!((deployment.engine, deployment.split()), (candidate.engine, candidate.split));
        }
    }
}

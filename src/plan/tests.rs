use super::conversation::talk;
use super::crossover::sweep;
use super::remedy::{longest_context, remedies};
use super::search::search;
use crate::estimate::{Estimator, Request};
use crate::report::{Span, explorer};
use crate::testing::{any_plain_scenario, assert_near, estimate, open, timing};
use fastrand::Rng;

fn talked(link: &str) -> super::conversation::Talk {
    let scenario = open(link);
    talk(&scenario.estimators()[0], scenario.conversation, scenario.request)
}

#[test]
fn a_one_turn_conversation_is_the_explorers_request() {
    let total = talked("chips=dgx-spark&turns=1&start=3k&added=1k&written=512&miss=0.5").total();
    let request = estimate("chips=dgx-spark&prompt=4k&answer=512").speed.unwrap().total();
    assert_near(total.unwrap().value.0, request.value.0, 1e-12, "total");
    assert_near(total.unwrap().high.0, request.high.0, 1e-12, "range");
}

#[test]
fn without_misses_each_token_is_read_once() {
    let link = "chips=h200&turns=3&start=1000&added=100&written=50";
    assert_eq!(talked(&format!("{link}&miss=0")).tokens_read, 1300.0);
    assert_eq!(talked(&format!("{link}&miss=1")).tokens_read, 1100.0 + 1250.0 + 1400.0);
}

#[test]
fn memory_runs_out_at_the_first_turn_that_the_explorer_refuses() {
    let talk = talked("model=qwen3-32b&chips=rtx-4090&start=0&added=1000&written=1000&turns=100");
    let turn = talk.out_of_memory.unwrap();
    let fits = |turn: u32| {
        estimate(&format!(
            "model=qwen3-32b&chips=rtx-4090&prompt={}&answer=1000",
            turn * 2000 - 1000
        ))
        .memory
        .fit
        .runs()
    };
    assert!(fits(turn - 1) && !fits(turn) && talk.total().is_none());
}

#[test]
fn at_a_crossover_the_two_times_agree() {
    let mut crossovers = 0;
    for model in ["llama-3.3-70b", "gpt-oss-120b", "qwen3-8b", "qwen3.5-27b"] {
        let scenario = open(&format!("model={model}"));
        for it in sweep(&scenario.estimators(), scenario.request, 0.0).crossovers {
            let total = |index: usize, prompt: u32| {
                timing(&format!(
                    "model={model}&chips={}&prompt={prompt}",
                    scenario.setups[index].entry()
                ))
                .total()
                .0
            };
            assert_near(total(it.before, it.prompt), total(it.after, it.prompt), 0.01, model);
            assert!(total(it.after, it.prompt + 10) < total(it.before, it.prompt + 10));
            crossovers += 1;
        }
    }
    assert!(crossovers >= 4);
}

#[test]
fn the_lead_passes_on_where_memory_ends() {
    let scenario = open("model=qwen3-32b&chips=rtx-5090,m3-ultra-80c");
    let estimators = scenario.estimators();
    let sweep = sweep(&estimators, scenario.request, 0.0);
    let end = longest_context(&estimators[0].deployment, 1, 1 << 20) - scenario.request.answer;
    let leads: Vec<_> = sweep.leads.iter().map(|it| (it.setup, it.from, it.by_memory)).collect();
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
            let opened = scenario.with(&candidate.query(&scenario));
            let timing = timing(&opened.with(&format!("chips={}", candidate.setup.entry())).link());
            assert!(
                timing.first_token().0 <= scenario.needs.wait
                    && timing.writing_rate() >= scenario.needs.speed
            );
            assert!(
                candidate
                    .dollars
                    .zip(scenario.needs.budget)
                    .is_none_or(|(price, budget)| price <= budget)
            );
        }
    }
    let prices: Vec<f64> =
        search(&open(links[1])).found.iter().map(|it| it.dollars.unwrap_or(f64::MAX)).collect();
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
    let misses = search(&open("budget=1000")).misses;
    let miss = misses.iter().find(|it| it.setup.entry() == "2x-rx-7900-xtx").unwrap();
    assert_eq!(miss.strains.iter().filter(|it| it.1 > 1.0).count(), 1);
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

#[test]
fn every_offer_fits_once_it_is_taken() {
    let (mut rng, mut taken) = (Rng::with_seed(1), 0);
    for _ in 0..400 {
        let mut scenario = any_plain_scenario(&mut rng);
        scenario.request = Request { users: rng.u32(1..4), ..scenario.request };
        let setup = &scenario.setups[0];
        if Estimator::new(&scenario.workload, setup, &[])
            .estimate(scenario.request)
            .memory
            .fit
            .runs()
        {
            continue;
        }
        let offers = explorer::offers(&scenario, setup, usize::MAX).0;
        let queries: Vec<_> = offers
            .iter()
            .filter_map(|it| if let Span::Action { query, .. } = it { Some(query) } else { None })
            .collect();
        assert_eq!(queries.len(), remedies(&scenario.workload, setup, scenario.request).len());
        for query in queries {
            assert!(
                estimate(&scenario.with(query).link()).memory.fit.runs(),
                "{} {query}",
                scenario.link()
            );
            taken += 1;
        }
    }
    assert!(taken > 100);
}

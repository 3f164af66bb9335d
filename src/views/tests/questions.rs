use crate::estimate::{Request, longest_context};
use crate::scenario::Scenario;
use crate::search::BuySearch;
use crate::testing::{assert_near, estimate, open, open_buy};
use crate::views::buy;
use crate::views::compare::conversation::conversations;
use crate::views::compare::crossover::sweep::{Crossover, sweep};
use crate::workload::{Stop, Timeline};

fn turns(link: &str) -> Timeline {
    conversations(&open(link)).remove(0).timeline
}

fn fits(scenario: &Scenario) -> bool {
    scenario.estimators()[0].deployment.runs(scenario.compare.request)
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
    assert_eq!(turns(&format!("{link}&miss=0")).tokens_read(), 1300.0);
    assert_eq!(turns(&format!("{link}&miss=1")).tokens_read(), 1100.0 + 1250.0 + 1400.0);
}

#[test]
fn a_miss_after_a_stable_prefix_reads_only_what_follows_it() {
    let link = "chips=h200&turns=3&start=1000&added=100&written=50&miss=1";
    let (kept, lost) = (turns(&format!("{link}&reread=after-start")), turns(link));
    assert_eq!(kept.tokens_read(), 1100.0 + 250.0 + 400.0);
    assert!(kept.late_miss < lost.late_miss && kept.waits() == lost.waits());
}

#[test]
fn memory_runs_out_at_the_first_turn_that_the_explorer_refuses() {
    let turns = turns("model=qwen3-32b&chips=rtx-4090&start=0&added=1000&written=1000&turns=100");
    let Some(Stop::OutOfMemory(turn)) = turns.stop else { panic!("{:?}", turns.stop) };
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
            estimators[index]
                .timing(Request { prompt, ..scenario.compare.request })
                .unwrap()
                .total()
                .0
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
    let end = longest_context(&estimators[0].deployment, 1) - scenario.compare.request.answer;
    let leads: Vec<_> =
        sweep.leads.iter().map(|lead| (lead.setup, lead.from, lead.by_memory)).collect();
    assert_eq!(leads, [(0, 128, false), (1, end + 1, true)]);
}

#[test]
fn a_conversation_that_outgrows_the_model_does_not_finish() {
    // Turn 20 ends at 16,384 + 20 × 1,280 = 41,984 tokens, and the model holds 40,960.
    let turns = turns("model=qwen3-32b&chips=h200");
    assert_eq!(turns.stop, Some(Stop::OutOfContext(20)));
    assert!(turns.total().is_none());
    let search = BuySearch::of(buy::buyer(&open_buy(
        "model=qwen3-32b&prompt=4096&order=fastest&budget=3000",
    )));
    assert!(search.shortlist().is_empty());
}

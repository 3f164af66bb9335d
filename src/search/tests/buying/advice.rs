//! The rules of a sound pick, the ladder, upgrades, teams and the month's bill.

use crate::catalog::{ApiPrice, Engine, Runtime, Split};
use crate::search::*;
use crate::testing::{assert_near, open_buy};
use crate::views::buy;
use itertools::Itertools;
use std::sync::Arc;

fn search(link: &str) -> Arc<BuySearch> {
    BuySearch::of(buy::buyer(&open_buy(link)))
}

/// Every model on every priced machine, with nothing passed over.
fn exhaustive(link: &str) -> Vec<Offer> {
    let buyer = buy::buyer(&open_buy(link));
    let models = match buyer.model().is_any() {
        true => buyer.suited_models(),
        false => vec![buyer.model()],
    };
    let pairs = models.into_iter().cartesian_product(buyer.priced());
    let offers = pairs.filter_map(|(model, (setup, _))| buyer.of_model(model).assess(&setup));
    offers.filter(|offer| offer.is_sound() && offer.price().is_some()).collect()
}

#[test]
fn no_sum_buys_a_clearly_better_model_than_the_pruned_ladder_says() {
    for link in ["work=chat", "work=agent&used=no", "work=documents&have=rtx-3060", "users=60"] {
        let ladder = &search(link).ladder;
        for offer in exhaustive(link) {
            let rung = ladder.iter().rfind(|rung| rung.price() <= offer.price());
            assert!(
                rung.is_some_and(|rung| !offer.merit().is_clearly_above(rung.merit())),
                "{link}: {} runs {} for {:?}",
                offer.setup().entry(),
                offer.model().name,
                offer.price()
            );
        }
    }
}

#[test]
fn pruning_the_machines_changes_no_pick() {
    let links = [
        "model=gpt-oss-120b",
        "model=llama-3.3-70b&budget=20000&order=fastest",
        "model=qwen3-32b&order=smallest",
        "model=qwen3.8-27b&users=200&used=no",
        "model=qwen3.8-27b&work=agent&have=rtx-3060&budget=2000",
    ];
    for link in links {
        let all = exhaustive(link);
        let best = lowest(all.iter().filter(|it| it.is_affordable()), |it| it.rank()).unwrap();
        let search = search(link);
        let found = lowest(&search.qualified, |it| it.rank()).unwrap();
        assert_eq!(found.setup(), best.setup(), "{link}");
    }
}

#[test]
fn a_ladder_rises_in_price_and_in_the_model() {
    let ladder = &search("work=agent").ladder;
    assert!(ladder.len() >= 3);
    for (lower, upper) in ladder.iter().tuple_windows() {
        assert!(lower.price() < upper.price() && upper.merit().is_clearly_above(lower.merit()));
    }
}

#[test]
fn a_gamble_says_what_is_unproven_and_leads_only_where_the_user_chose_it() {
    let careful = search("model=llama-3.3-70b");
    assert!(!careful.gambles.is_empty());
    assert!(careful.gambles.iter().all(|it| it.qualifies() && !it.doubts.is_empty()));
    assert_ne!(careful.pick().unwrap().split, Some(Split::Tensor));

    let fastest = search("model=qwen3-8b&order=fastest");
    assert_ne!(fastest.pick().unwrap().engine, Engine::TensorRtLlm);
    let chosen = search("model=qwen3-8b&order=fastest&engine=tensorrt-llm");
    assert_eq!(chosen.pick().unwrap().engine, Engine::TensorRtLlm);
}

#[test]
fn a_combination_without_runs_is_untested_though_each_of_its_parts_has_some() {
    let is_untested = |link: &str| {
        let link = format!("model=qwen3-32b&engine=llama.cpp&split=tensor&{link}");
        crate::testing::open(&link).outcomes()[0].is_untested()
    };
    assert!(!is_untested("chips=2x-rtx-3090"));
    assert!(is_untested("chips=2x-rx-7900-xtx") && is_untested("chips=2x-rtx-3090&users=8"));
}

#[test]
fn an_owner_pays_for_the_second_card_alone() {
    let search = search("model=qwen3.8-27b&have=rtx-3060&speed=10");
    let pick = search.pick().unwrap();
    assert_eq!((pick.setup().entry(), pick.bill.step), ("2x-rtx-3060".into(), Step::AddCard));
    assert_eq!(pick.price(), Some(380.0));
}

#[test]
fn a_machine_that_will_do_is_kept_and_one_that_lacks_only_ram_gets_ram() {
    let step = |link| search(link).pick().map(|pick| (pick.bill.step, pick.price() > Some(0.0)));
    assert_eq!(step("model=qwen3-8b&have=rtx-3060"), Some((Step::Keep, false)));
    assert_eq!(
        step("model=gpt-oss-120b&have=rtx-3090&offload=16&ram-speed=ddr5-2ch"),
        Some((Step::MoreRam, true))
    );
}

#[test]
fn a_company_gets_a_server_engine_with_the_whole_context_and_room_to_spare() {
    let search = search("users=200");
    let pick = search.pick().unwrap();
    let memory = pick.estimate.memory;
    assert!(pick.load.peak > Doubt::FEW_REQUESTS && pick.engine.runtime() == Runtime::Server);
    assert!(pick.context() >= pick.job.workload.peak_tokens(pick.model()));
    assert!(memory.pool.unwrap() > memory.caches * 1.2);
}

#[test]
fn heavier_use_makes_a_higher_load_and_a_burst_waits_for_every_prompt() {
    let on_one_server = |usage: &str| {
        let scenario =
            open_buy(&format!("model=gpt-oss-120b&work=documents&users=50&usage={usage}&why=h200"));
        BuySearch::of(buy::buyer(&scenario)).assessed(scenario.buy.why.as_ref().unwrap()).unwrap()
    };
    let [light, typical, heavy] = ["light", "typical", "heavy"].map(on_one_server);
    assert!(light.load.mean < typical.load.mean && typical.load.mean < heavy.load.mean);
    let reading = heavy.estimator().timing(heavy.session().turn(0)).unwrap().reading;
    assert!(heavy.burst_wait().unwrap() >= reading * 50.0);
    assert!(heavy.long_wait().unwrap().value >= heavy.speed.ttft().value);
}

#[test]
fn an_api_bills_cached_input_at_its_price_and_thinking_as_output() {
    let link = "model=deepseek-v4.1-flash&work=agent&start=10000&written=100&turns=2&requests=2";
    let search = search(link);
    let (price, pick) = (ApiPrice::of(search.buyer.model()).unwrap(), search.pick().unwrap());
    let [first, second] = [0, 1].map(|turn| pick.session().turn(turn));
    assert_eq!(first.answer, 100 + pick.thinking_tokens());
    let cached = f64::from(second.prompt) - second.fresh();
    assert!(cached >= 10_000.0);
    let a_day = (f64::from(first.prompt) + second.fresh()) * price.usd_per_million_input
        + cached * price.usd_per_million_cached.unwrap()
        + f64::from(2 * first.answer) * price.usd_per_million_output;
    let api = search.monthly.as_ref().unwrap().api.as_ref().unwrap();
    assert_near(api.usd(), a_day / 1e6 * 365.0 / 12.0, 1e-9, "the API");
}

#[test]
fn a_new_mac_is_not_full_on_its_first_day_and_an_old_card_gets_no_new_neighbour() {
    assert_eq!(search("budget=1500").pick().unwrap().fit(), crate::estimate::Fit::Yes);
    assert!(search("have=gtx-1080-ti&budget=600").sound.iter().all(|it| !it.setup().is_mixed()));
}

#[test]
fn a_teams_server_keeps_the_conversations_of_those_who_are_reading() {
    let search = search("users=200&work=agent");
    let (pick, memory) = (search.pick().unwrap(), search.pick().unwrap().estimate.memory);
    // 200 people write every 36 minutes in the busiest hour, so 11 have an answer under 2 minutes old.
    let peak = f64::from(pick.load.peak);
    assert!(memory.pool.unwrap() >= memory.caches * ((peak + 11.0) / peak));
}

#[test]
fn a_model_that_only_ollamas_library_has_at_4_bits_needs_no_server() {
    for model in ["mixtral-8x7b", "laguna-xs-2.1", "llama-4-scout"] {
        let search = search(&format!("model={model}"));
        let pick = search.pick().unwrap();
        assert!(
            pick.setup().suits_a_desk() && pick.has_download(),
            "{model}: {}",
            pick.setup().entry()
        );
        assert_eq!(pick.engine, Engine::Ollama, "{model}");
    }
}

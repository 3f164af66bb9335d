mod properties;

use super::*;
use crate::catalog::{Engine, Part};
use crate::scenario::Item;
use crate::testing::{assert_near, open};
use crate::units::Seconds;

fn search(link: &str) -> Search {
    Search::of(&open(link))
}

/// Of the link's first chip, with what its `offload` says.
fn bill(link: &str) -> Bill {
    let scenario = open(link);
    Bill::of(&scenario.setups[0], scenario.config.offload, &scenario)
}

fn parts(link: &str) -> Vec<Part> {
    let part = |line: &BillLine| if let Item::Part(part) = line.item { Some(part) } else { None };
    bill(link).lines.iter().filter_map(part).collect()
}

#[test]
fn a_pc_is_its_cards_its_host_and_its_ram() {
    let two = bill("chips=2x-rtx-3090&offload=64");
    assert_eq!((two.total(), two.chips_usd()), (Some(3044.0 + 776.0 + 1040.0), Some(3044.0)));
    assert_eq!(two.watts, Some(700.0 + HOST_WATTS));
    assert_eq!(bill("chips=m5-max-40c:128").total(), Some(5099.0));
    assert_eq!(bill("chips=rtx-3090+rtx-3060").chips_usd(), Some(1522.0 + 380.0));
}

#[test]
fn a_host_has_the_slots_the_power_and_the_ram() {
    use Part::{Desktop, Frame, OtherRam, Ram32, Ram64, Server, TwoCardDesktop};
    let cases: [(&str, &[Part]); 10] = [
        ("tesla-p40", &[Server]),
        ("rtx-3090", &[Desktop, Ram32]),
        ("rtx-3090&offload=48", &[Desktop, Ram64]),
        ("rtx-3090&offload=64&ram-speed=ddr5-12ch", &[Desktop, OtherRam]),
        ("2x-rtx-4090", &[TwoCardDesktop, Ram32]),
        ("2x-rtx-5090", &[Frame]),
        ("3x-rtx-3060&offload=256", &[Frame, OtherRam]),
        ("6x-rtx-3060", &[Server]),
        ("h100-sxm", &[Server]),
        ("2x-dgx-spark", &[]),
    ];
    for (chips, expected) in cases {
        assert_eq!(parts(&format!("chips={chips}")), expected, "{chips}");
    }
    assert!(
        bill("chips=4x-rtx-3090").passes_a_socket() && !bill("chips=3x-rtx-3090").passes_a_socket()
    );
}

#[test]
fn only_current_prices_make_a_total() {
    for link in [
        "rtx-4080",
        "m3-ultra-80c",
        "h200",
        "6x-rtx-3060",
        "rtx-3090&used=no",
        "h200&prices=h200:141:9",
    ] {
        assert_eq!(bill(&format!("chips={link}")).total(), None, "{link}");
    }
    assert_eq!(bill("chips=rtx-4080").chips_usd(), Some(1199.0));
    assert_eq!(
        bill("chips=2x-h200&prices=h200:141:30000&parts=server:20,000").total(),
        Some(80_000.0)
    );
    assert_eq!(bill("chips=rtx-3060&used=no&parts=desktop:0,ram32:0").total(), Some(460.0));
}

#[test]
fn a_typed_price_changes_its_own_item_alone() {
    let scenario = open("chips=2x-rtx-3090");
    let before = bill("chips=2x-rtx-3090").lines;
    for edited in &before {
        let changed = scenario.with([edited.item.reprice("$77", &scenario).unwrap()]);
        for (line, old) in bill(&changed.link()).lines.iter().zip(&before) {
            let expected = if line.item == edited.item { 77.0 } else { old.quote.unwrap().usd };
            assert_eq!(line.quote.unwrap().usd, expected);
        }
        assert_eq!(changed.with([edited.item.reprice("", &changed).unwrap()]), scenario);
    }
}

#[test]
fn with_a_fixed_request_time_the_load_is_binomial() {
    // 199 others, each busy a tenth of the time: the mean is 19.9, and 27 is the 95th percentile.
    let load = Load::of(200, Seconds(90.0), |_| Some(Seconds(10.0))).unwrap();
    assert_near(load.mean, 20.9, 1e-6, "the mean");
    assert_eq!(load.peak, 28);
}

#[test]
fn a_machine_that_cannot_keep_up_has_nearly_everyone_waiting() {
    // It finishes a request a second, so only 60 people can be in their minute's pause.
    let load = Load::of(200, Seconds(60.0), |users| (users == 1).then_some(Seconds(1.0))).unwrap();
    assert_near(load.mean, 140.0, 0.001, "the mean");
}

#[test]
fn a_team_that_pauses_needs_less_than_one_that_does_not() {
    let price = |pause| {
        let search = search(&format!("model=gpt-oss-20b&users=200&pause={pause}&speed=10&wait=20"));
        search.pick().and_then(Candidate::price).unwrap_or(f64::MAX)
    };
    assert!(price(3600) < price(120) && price(120) < price(0));
}

#[test]
fn offload_and_other_engines_are_tried_unasked() {
    let moe = search("model=gpt-oss-120b&wait=60");
    assert!(moe.pick().unwrap().is_offloaded());
    let team = search("model=qwen3-32b&users=32");
    assert!(matches!(team.pick().unwrap().engine, Engine::Vllm | Engine::Sglang));
}

#[test]
fn the_rough_conversation_is_near_the_one_that_is_taken_turn_by_turn() {
    for job in [
        "turns=1",
        "turns=5",
        "turns=30",
        "turns=151&added=200",
        "start=64k&turns=8&reread=after-start",
    ] {
        let scenario = open(&format!("model=gpt-oss-120b&{job}"));
        for estimator in scenario.estimators() {
            let exact = scenario.conversation.on(&estimator, scenario.request).total();
            let rough = scenario.conversation.rough_total(&estimator, scenario.request);
            assert_near(
                rough.map_or(0.0, |it| it.0),
                exact.map_or(0.0, |it| it.value.0),
                0.01,
                job,
            );
        }
    }
}

#[test]
fn the_month_is_worked_out_as_by_hand() {
    let link = "model=qwen3-8b&prompt=10000&answer=1000&wait=600&speed=1&hours=10&years=2&electricity=0.2\
        &rent=0.5&api=2&api-input=1&prices=m4-10c:16:240&watts=m4-10c:16:100";
    let search = search(link);
    let (monthly, time) = (search.monthly().unwrap(), search.pick().unwrap().time.0);
    let (buying, api, days) =
        (monthly.buying.as_ref().unwrap(), monthly.api.as_ref().unwrap(), 365.0 / 12.0);
    assert_near(monthly.requests_a_day, 36_000.0 / time, 1e-9, "requests");
    // $10 of wear, and a kilowatt-hour a day.
    assert_near(buying.usd(), 10.0 + 0.2 * days, 1e-9, "buying");
    assert_near(monthly.renting.as_ref().unwrap().usd(), 5.0 * days, 1e-9, "renting");
    assert_near(api.usd(), 0.012 * monthly.requests_a_day * days, 1e-9, "the API");
    assert_near(api.input, 5.0 * api.output, 1e-9, "input");
    let Some(Payoff::From(hours)) = monthly.against_renting(search.scenario()) else { panic!() };
    assert_near(hours, 10.0 / ((0.5 - 0.02) * days), 1e-9, "hours");
    let Some(Payoff::From(requests)) = monthly.against_the_api() else { panic!() };
    assert_near(requests, 10.0 / ((0.012 - 0.02 * time / 3600.0) * days), 1e-9, "requests");
}

#[test]
fn a_slower_rented_machine_is_paid_for_the_hours_that_the_same_requests_take() {
    let search = search("model=qwen3.6-27b&order=fastest");
    let monthly = search.monthly().unwrap();
    let renting = monthly.renting.unwrap();
    let each = search.assessed(&renting.listed.unwrap().0).unwrap().speed.timing.total();
    assert!(renting.hours > 8.0 && renting.hours <= 24.0);
    assert_near(renting.hours * 3600.0, monthly.requests_a_day * each.0, 1e-9, "the rented time");
}

#[test]
fn longer_passes_are_tried_on_a_whole_machine_too() {
    let search = search("model=gpt-oss-120b&wait=5&engine=llama.cpp&chips=ryzen-ai-max-395");
    let tuned = search.assessed(&search.scenario().setups[0]).unwrap();
    assert!(tuned.qualifies() && tuned.config.micro_batch == Some(2048));
}

#[test]
fn buying_never_pays_where_an_api_costs_less_than_the_electricity() {
    let payoff = search("api=0.001&api-input=0.001").monthly().unwrap().against_the_api();
    assert_eq!(payoff, Some(Payoff::Never));
}

#[test]
fn the_cost_of_a_million_tokens_is_the_chips_wear_and_power() {
    let search =
        search("years=2&hours=10&electricity=0.2&prices=rtx-5090:32:3,650&chips=2x-rtx-5090,gb200");
    let [cards, unknown] =
        [0, 1].map(|index| search.assessed(&search.scenario().setups[index]).unwrap());
    // $1 an hour of wear and $0.23 of power.
    let expected = 1.23 / (cards.speed.timing.served_rate() * 3600.0) * 1e6;
    assert_near(usd_per_million_tokens(&cards, search.scenario()).unwrap(), expected, 1e-9, "cost");
    assert_eq!(usd_per_million_tokens(&unknown, search.scenario()), None);
}

#[test]
fn needs_that_nothing_meets_give_the_nearest_misses() {
    let search = search("speed=5000");
    let misses = search.nearest_misses();
    assert!(search.found.is_empty() && misses.len() == 3);
    assert!(misses.iter().map(|miss| miss.slowness()).is_sorted());
}

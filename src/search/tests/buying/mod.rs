mod advice;
mod properties;

use crate::catalog::{Engine, Part};
use crate::scenario::Scenario;
use crate::search::*;
use crate::testing::{assert_near, open, open_buy};
use crate::views::buy;
use std::sync::Arc;

/// For one request, unless the link names other work.
fn search(link: &str) -> Arc<BuySearch> {
    BuySearch::of(buy::buyer(&open_buy(&format!("prompt=4096&{link}"))))
}

/// Of the link's first chip, with what its `offload` says.
fn bill(link: &str) -> Bill {
    bill_in(&open_buy(link))
}

fn bill_in(scenario: &Scenario) -> Bill {
    Bill::of(&scenario.compare.setups[0], scenario.buy.config.offload, &buy::buyer(scenario))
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
        for (line, old) in bill_in(&changed).lines.iter().zip(&before) {
            let expected = if line.item == edited.item { 77.0 } else { old.quote.unwrap().usd };
            assert_eq!(line.quote.unwrap().usd, expected);
        }
        assert_eq!(changed.with([edited.item.reprice("", &changed).unwrap()]), scenario);
    }
}

#[test]
fn a_team_that_pauses_needs_less_than_one_that_does_not() {
    let price = |pause| {
        let search = search(&format!("model=gpt-oss-20b&users=200&pause={pause}&speed=10&wait=20"));
        search.pick().and_then(Offer::price).unwrap_or(f64::MAX)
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
fn the_month_is_worked_out_as_by_hand() {
    let link = "model=qwen3-8b&prompt=10000&answer=1000&wait=600&speed=1&hours=10&usage=constant&years=2&electricity=0.2\
        &rent=0.5&api=2&api-input=1&prices=m4-10c:16:240&watts=m4-10c:16:100";
    let search = search(link);
    let (monthly, time) = (search.monthly.as_ref().unwrap(), search.pick().unwrap().time().0);
    let (buying, api, days) =
        (monthly.buying.as_ref().unwrap(), monthly.api.as_ref().unwrap(), 365.0 / 12.0);
    assert_near(monthly.requests_a_day, 36_000.0 / time, 1e-9, "requests");
    // $10 of wear, and a kilowatt-hour a day.
    assert_near(buying.usd(), 10.0 + 0.2 * days, 1e-9, "buying");
    assert_near(monthly.renting.as_ref().unwrap().usd(), 5.0 * days, 1e-9, "renting");
    assert_near(api.usd(), 0.012 * monthly.requests_a_day * days, 1e-9, "the API");
    assert_near(api.sums[0], 5.0 * api.sums[2], 1e-9, "input");
    let Some(Payoff::From(hours)) = monthly.against_renting(&search.buyer.costs) else { panic!() };
    assert_near(hours, 10.0 / ((0.5 - 0.02) * days), 1e-9, "hours");
    let Some(Payoff::From(requests)) = monthly.against_the_api() else { panic!() };
    assert_near(requests, 10.0 / ((0.012 - 0.02 * time / 3600.0) * days), 1e-9, "requests");
}

#[test]
fn a_slower_rented_machine_is_paid_for_the_hours_that_the_same_requests_take() {
    let search = search("model=qwen3.6-27b&order=fastest&usage=constant");
    let monthly = search.monthly.as_ref().unwrap();
    let renting = monthly.renting.as_ref().unwrap();
    let rented = search.assessed(&renting.listed.clone().unwrap().0.into()).unwrap();
    let each = rented.time() / 30.0;
    assert!(renting.hours > 8.0 && renting.hours <= 24.0);
    assert_near(renting.hours * 3600.0, monthly.requests_a_day * each.0, 1e-9, "the rented time");
}

#[test]
fn longer_passes_are_tried_on_a_whole_machine_too() {
    let search = search("model=gpt-oss-120b&wait=5&engine=llama.cpp&chips=ryzen-ai-max-395");
    let tuned =
        search.assessed(&open("chips=ryzen-ai-max-395").compare.setups[0].clone().into()).unwrap();
    assert!(tuned.qualifies() && tuned.config().micro_batch == Some(2048));
}

#[test]
fn buying_never_pays_where_an_api_costs_less_than_the_electricity() {
    let payoff = search("api=0.001&api-input=0.001").monthly.as_ref().unwrap().against_the_api();
    assert_eq!(payoff, Some(Payoff::Never));
}

#[test]
fn needs_that_nothing_meets_give_the_nearest_misses() {
    let search = search("model=qwen3-8b&speed=5000");
    let misses = &search.nearest_misses;
    assert!(search.qualified.is_empty() && misses.len() == 3);
    assert!(misses.iter().map(|miss| miss.slowness()).is_sorted());
}

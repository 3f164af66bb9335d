//! What has to hold for any buyer.

use crate::catalog::{ChipKind, Model, PriceKind};
use crate::scenario::{Change, Scenario, Setting};
use crate::search::buying::BuySearch;
use crate::search::{Offer, Order, lowest};
use crate::testing::{any_count, open, open_buy, seeded};
use crate::views::compare::open_in_try_it;
use crate::views::{buy, machine};
use proptest::prelude::*;
use proptest::sample::select;
use std::sync::Arc;

prop_compose! {
    fn any_buyer()(
        model in select(Model::all()),
        prompt in any_count(60_000),
        settings in (
            select(&["4", "4", "8", "q4_k_m", "16"][..]),
            select(&["", "", "users=4", "users=40", "users=200&pause=300", "users=8&pause=30"][..]),
            select(&["", "", "order=fastest&turns=6", "order=smallest"][..]),
            select(&["", "budget=1500", "budget=5000", "budget=40000"][..]),
            select(&["", "", "used=no", "max-chips=1", "max-chips=3", "offload=48"][..]),
            select(&["work=chat", "work=agent", "work=documents", "answer=512", "answer=512"][..]),
            select(&["", "wait=60&speed=5", "wait=3&speed=40"][..]),
        ),
    ) -> Scenario {
        let (format, people, order, budget, limit, work, needs) = settings;
        let link = format!("plan=needs&precision={format}&{people}&{order}&{budget}&{limit}&{work}&{needs}");
        open(&link).with([Change::Model(model), Change::Prompt(prompt)])
    }
}

fn search(scenario: &Scenario) -> Arc<BuySearch> {
    BuySearch::of(buy::buyer(scenario))
}

/// How good the best machine is, in the buyer's order and before near ties are settled. Lower is better.
fn merit(scenario: &Scenario) -> Option<[f64; 2]> {
    let merit = |offer: &Offer| match offer.needs.order {
        Order::Cheapest => [offer.bill.known_part(), 0.0],
        Order::Fastest => [offer.time().0, 0.0],
        Order::Smallest => [offer.setup().chips().into(), offer.setup().memory_gib],
    };
    lowest(search(scenario).sound.iter().filter(|it| it.is_affordable()).map(merit), |it| *it)
}

fn is_no_worse(new: Option<[f64; 2]>, old: Option<[f64; 2]>) -> bool {
    old.is_none() || (new.is_some() && new <= old)
}

fn check_recommendations(scenario: &Scenario) -> Result<(), TestCaseError> {
    let (search, needs) = (search(scenario), scenario.buy.needs);
    let shortlist =
        search.shortlist().into_iter().map(|(_, offer)| offer).filter(|_| search.pick().is_some());
    for offer in search.qualified.iter().chain(&search.unpriced).chain(shortlist) {
        let is_beyond_doubt = !offer.is_untested() && !offer.is_borderline();
        prop_assert!(is_beyond_doubt && offer.has_download(), "{}", scenario.link());
        prop_assert!(offer.command().is_some_and(|command| !command.has_placeholder()));

        let link = scenario.with(open_in_try_it(offer)).link();
        let try_it = open(&link);
        let in_try_it = try_it.outcomes().remove(0);
        prop_assert_eq!(
            in_try_it.timing().map(|it| it.total()),
            Some(offer.speed.timing.total()),
            "{}",
            link
        );
        prop_assert_eq!(try_it.command_for(&in_try_it), offer.command(), "{}", link);

        let link = scenario.with(buy::open_in_my_machine(scenario, offer)).link();
        let opened = open(&link);
        let ranking = machine::Inputs::of(&opened).rank_only([offer.model()]);
        let mine = machine::chosen_way(&ranking, opened.machine.open.as_ref().unwrap()).unwrap();
        prop_assert!(mine.runs_well(), "{link}");
        prop_assert_eq!(
            (mine.format(), mine.command(), mine.time()),
            (offer.format(), offer.command(), offer.time()),
            "{}",
            link
        );

        prop_assert!(needs.budget.is_none_or(|budget| offer.bill.known_part() <= budget), "{link}");
        let usual = match offer.setup().chip.kind {
            ChipKind::Datacenter => 8,
            ChipKind::Card => 4,
            _ => 2,
        };
        prop_assert!(offer.setup().chips() <= needs.max_chips.unwrap_or(usual), "{link}");
    }
    let kinds = search
        .pick()
        .into_iter()
        .flat_map(|pick| &pick.bill.lines)
        .map(|line| line.quote.unwrap().kind);
    for kind in kinds {
        prop_assert!(kind == PriceKind::New || (kind == PriceKind::Used && needs.used));
    }
    prop_assert!(search.unpriced.iter().all(|apart| apart.price().is_none()));
    Ok(())
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn what_we_say_to_buy_runs_well_in_my_machine_with_the_same_file_command_and_figures(scenario in any_buyer()) {
        check_recommendations(&scenario)?;
    }

    #[test]
    fn a_larger_budget_or_a_looser_need_is_never_worse(scenario in any_buyer(), which in 0..5_usize) {
        let (needs, rule) = (scenario.buy.needs, buy::buyer(&scenario).job().rule);
        let looser = [
            Change::Budget(needs.budget.map(|usd| usd * 1.7)),
            Change::Speed(rule.speed * 0.6),
            Change::Wait(Some(rule.wait * 2.0)),
            Change::MaxChips(Some(8)),
            Setting::Used.reset(),
        ];
        let loosened = scenario.with([looser[which].clone()]);
        prop_assert!(is_no_worse(merit(&loosened), merit(&scenario)), "{}", loosened.link());
    }
}

#[test]
fn longer_passes_are_tried_where_only_other_users_prompts_slow_the_writing() {
    let link =
        "model=qwen3.5-35b-a3b&prompt=9902&users=8&speed=40&budget=5000&max-chips=3&pause=30";
    let [strict, loose] = [4, 8].map(|wait| merit(&open_buy(&format!("{link}&wait={wait}"))));
    assert!(strict.is_some() && is_no_worse(loose, strict));
}

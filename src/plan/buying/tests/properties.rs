//! What has to hold for any buyer.

use crate::catalog::{ChipKind, Engine, Model, PriceKind, Split};
use crate::plan::buying::{Buyer, Candidate, Search};
use crate::scenario::{Change, Order, Scenario, Setting};
use crate::testing::{any_count, any_launch, open, seeded};
use proptest::prelude::*;
use proptest::sample::select;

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
            select(&["", "wait=60&speed=5", "wait=3&speed=40"][..]),
        ),
    ) -> Scenario {
        let (format, people, order, budget, limit, needs) = settings;
        let link = format!("plan=needs&precision={format}&{people}&{order}&{budget}&{limit}&{needs}");
        open(&link).with([Change::Model(model), Change::Prompt(prompt)])
    }
}

/// How good an answer is, in its own order. Lower is better.
fn merit(scenario: &Scenario) -> Option<[f64; 3]> {
    let search = Search::of(scenario);
    let [first, second, third, _] = search.pick()?.rank();
    Some(if scenario.needs.order == Order::Smallest {
        [first, second, third]
    } else {
        [first, 0.0, 0.0]
    })
}

fn is_no_worse(new: Option<[f64; 3]>, old: Option<[f64; 3]>) -> bool {
    old.is_none() || (new.is_some() && new <= old)
}

fn check_recommendations(scenario: &Scenario) -> Result<(), TestCaseError> {
    let (search, needs) = (Search::of(scenario), scenario.needs);
    let shortlist = search.shortlist().into_iter().map(|(_, candidate)| candidate);
    for candidate in search
        .found
        .iter()
        .chain(search.unpriced())
        .chain(shortlist.filter(|_| search.pick().is_some()))
    {
        let link = scenario.with(candidate.open_in_try_it(scenario)).link();
        let opened = open(&link);
        let estimator = opened.estimator(opened.open.as_ref().unwrap());
        let (estimate, deployment) = (estimator.estimate(opened.request), estimator.deployment);
        prop_assert!(estimate.starts, "{link}");
        prop_assert_eq!(
            (deployment.engine, deployment.split()),
            (candidate.engine, candidate.split),
            "{}",
            link
        );
        let timing = estimate.speed.unwrap().timing;
        prop_assert_eq!(timing.total(), candidate.speed.timing.total(), "{}", link);
        prop_assert!(
            timing.ttft() <= needs.longest_wait() && timing.writing_rate() >= needs.speed,
            "{link}"
        );
        prop_assert!(
            needs.budget.is_none_or(|budget| candidate.bill.known_part() <= budget),
            "{link}"
        );
        let usual = match candidate.setup.chip.kind {
            ChipKind::Datacenter => 8,
            ChipKind::Card => 4,
            _ => 2,
        };
        prop_assert!(candidate.setup.chips() <= needs.max_chips.unwrap_or(usual), "{link}");
    }
    let kinds = search
        .pick()
        .into_iter()
        .flat_map(|pick| &pick.bill.lines)
        .map(|line| line.quote.unwrap().kind);
    for kind in kinds {
        prop_assert!(kind == PriceKind::New || (kind == PriceKind::Used && needs.used));
    }
    prop_assert!(search.unpriced().iter().all(|apart| apart.price().is_none()));
    Ok(())
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_recommendation_starts_and_meets_the_needs_in_try_it(scenario in prop_oneof![any_buyer(), any_launch()]) {
        check_recommendations(&scenario)?;
    }

    #[test]
    fn the_quick_test_drops_no_machine_that_is_fast_enough(scenario in any_buyer()) {
        let buyer = Buyer::of(&scenario);
        for setup in buyer.priced() {
            let in_full = buyer.assess(&setup).filter(Candidate::is_fast_enough);
            let quickly = buyer.assess_if_fast_enough(&setup);
            prop_assert_eq!(in_full.map(|it| it.rank()), quickly.map(|it| it.rank()), "{} {}", scenario.link(), setup.entry());
        }
    }

    #[test]
    fn a_larger_budget_or_a_looser_need_is_never_worse(scenario in any_buyer(), which in 0..5_usize) {
        let needs = scenario.needs;
        let looser = [
            Change::Budget(needs.budget.map(|usd| usd * 1.7)),
            Change::Speed(needs.speed * 0.6),
            Change::Wait(Some(needs.longest_wait() * 2.0)),
            Change::MaxChips(Some(8)),
            Setting::Used.reset(),
        ];
        let loosened = scenario.with([looser[which].clone()]);
        prop_assert!(is_no_worse(merit(&loosened), merit(&scenario)), "{}", loosened.link());
    }

    #[test]
    fn forcing_an_engine_or_a_split_finds_nothing_cheaper(
        scenario in any_buyer(),
        engine in select(&Engine::CHOICES[..]),
        split in select(&[None, None, Some(Split::Layer), Some(Split::Tensor)][..]),
    ) {
        let auto = scenario.with([Change::Order(Order::Cheapest)]);
        let forced = auto.with([Change::Engine(Some(engine)), Change::Split(split)]);
        // A split that is a last resort is tried only where no other starts, or where it is asked for.
        let is_last_resort = |pick: &Candidate| pick.estimator(&forced).deployment.launch.is_last_resort;
        prop_assume!(split.is_none() || !Search::of(&forced).pick().is_some_and(is_last_resort));
        prop_assert!(is_no_worse(merit(&auto), merit(&forced)), "{}", forced.link());
    }
}

#[test]
fn longer_passes_are_tried_where_only_other_users_prompts_slow_the_writing() {
    let link =
        "model=qwen3.5-35b-a3b&prompt=9902&users=8&speed=40&budget=5000&max-chips=3&pause=30";
    let [strict, loose] = [3, 6].map(|wait| merit(&open(&format!("{link}&wait={wait}"))));
    assert!(strict.is_some() && is_no_worse(loose, strict));
}

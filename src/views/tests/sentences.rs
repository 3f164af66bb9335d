//! Sentences against the figures that stand beside them, over seeded scenarios.

use super::{offers, prose};
use crate::catalog::Phase;
use crate::estimate::Limit;
use crate::report::RowResult;
use crate::report::words::{answer_length, prompt_length};
use crate::scenario::{Change, Question, Scenario};
use crate::search::Assessment;
use crate::testing::{any_comparison, open, seeded};
use crate::text::figure;
use crate::views::compare;
use crate::views::compare::crossover::sweep::sweep;
use crate::views::compare::detail::{self, Part};
use crate::views::compare::rows::{Comparison, fastest_first};
use itertools::Itertools;
use proptest::prelude::*;

fn total(outcome: &Assessment) -> f64 {
    outcome.estimate.speed.as_ref().map_or(f64::INFINITY, |speed| speed.timing.total().0)
}

fn opened(scenario: &Scenario) -> Assessment {
    scenario
        .outcomes()
        .into_iter()
        .find(|row| Some(row.setup()) == scenario.compare.open.as_ref())
        .unwrap()
}

/// The number that stands just before `unit`, where that last occurs.
fn number_before(text: &str, unit: &str) -> f64 {
    let before = text.rsplit_once(unit).unwrap().0;
    before.rsplit(' ').next().unwrap().replace(',', "").parse().unwrap()
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn the_verdict_agrees_with_the_rows(scenario in any_comparison()) {
        let Comparison { verdict, rows, .. } = Comparison::of(&scenario);
        let (verdict, outcomes) = (verdict.text(), scenario.outcomes());
        let verdict = verdict.trim_start_matches("This exceeds the model's context. ");
        let timed = rows.iter().zip(&outcomes).filter(|(_, outcome)| total(outcome).is_finite());
        let ranked = timed.sorted_by(|a, b| total(a.1).total_cmp(&total(b.1))).collect_vec();
        let Some(&(leader, fastest)) = ranked.first() else {
            prop_assert!(!verdict.contains("fastest") && !verdict.contains("takes"), "{verdict}");
            return Ok(());
        };
        let RowResult::Timed(times) = &leader.result else { panic!("{verdict}") };
        let headline = verdict.split(". ").nth(1).unwrap();
        prop_assert!(headline.contains(&leader.name), "{verdict}");
        prop_assert!(headline.contains(&format!("about {}", times.total.value)), "{verdict}");

        let all_fit = rows.iter().all(|row| !matches!(row.result, RowResult::Stopped { .. }));
        prop_assert_eq!(!verdict.split(['.', ';']).next().unwrap().contains(" of "), all_fit, "{}", verdict);

        let is_close = ranked.get(1).is_some_and(|(_, second)| total(second) <= total(fastest) * 1.25);
        prop_assert_eq!(verdict.contains("close"), is_close, "{}", verdict);
        let range = |outcome: &Assessment| outcome.estimate.speed.as_ref().unwrap().total();
        let overlaps = ranked.get(1).is_some_and(|(_, second)| range(second).low <= range(fastest).high);
        let next = verdict.split(". ").nth(2).unwrap_or("");
        prop_assert_eq!(next.contains("uncertain"), overlaps && !is_close, "{}", verdict);

        if let Some((_, on_a_desk)) = verdict.split_once("on a desk").or(verdict.split_once("On a desk")) {
            let (row, _) = ranked.iter().find(|(_, outcome)| outcome.setup().suits_a_desk()).unwrap();
            prop_assert!(on_a_desk.split(". ").next().unwrap().contains(&row.name), "{verdict}");
        }
    }

    #[test]
    fn the_cards_agree_with_their_row_and_with_themselves(scenario in any_comparison()) {
        let rows = Comparison::of(&scenario).rows;
        let row = rows.iter().find(|row| row.is_selected).unwrap();
        let [capacity, compute, bandwidth] = detail::cards(&scenario).unwrap();
        let memory = prose::plain(&Part::Memory.report(&scenario, None));
        let is_too_small = matches!(row.result, RowResult::Stopped { .. });
        prop_assert_eq!(capacity.headline == "No", is_too_small);
        prop_assert_eq!(memory.contains("does not fit"), is_too_small);
        let RowResult::Timed(times) = &row.result else {
            prop_assert!(!(compute.headline + &bandwidth.headline).contains("tokens/s"));
            return Ok(());
        };
        prop_assert_eq!(&bandwidth.headline, &format!("{} tokens/s", times.rate.value));
        prop_assert!(compute.aside.contains(&times.first_word.value), "{}", compute.aside);
        let limit = opened(&scenario).estimate.speed.unwrap().timing.writing_limit();
        prop_assert_eq!(bandwidth.sentence.text().contains("compute"), limit == Limit::Compute);
        for card in [compute, bandwidth] {
            let sentence = card.sentence.text();
            let worked_out = number_before(&card.headline, " tokens/s") / number_before(&sentence, " tokens/s");
            let said = number_before(&sentence, "%") / 100.0;
            prop_assert!((said / worked_out - 1.0).abs() <= 0.05, "{}: {sentence}", card.headline);
        }
    }

    #[test]
    fn every_offer_delivers_what_it_says(scenario in any_comparison()) {
        for offer in &detail::cards(&scenario).unwrap()[0].offers {
            let after = opened(&scenario.with(offer.changes.clone()));
            prop_assert!(after.estimate.memory.fit.fits(), "{}", offer.text);
        }
        let Some(now) = opened(&scenario).estimate.speed else { return Ok(()) };
        for offer in offers::to_speed_up(&scenario, opened(&scenario).setup(), Phase::Decode) {
            let after = opened(&scenario.with(offer.changes)).estimate.speed.unwrap().timing;
            prop_assert!(offer.text.ends_with(&figure::speed(after.writing_rate())), "{}", offer.text);
            prop_assert!(after.writing_rate() > now.timing.writing_rate() && after.total() < now.timing.total());
        }
    }

    #[test]
    fn sorting_keeps_every_machine_and_puts_the_fastest_first(scenario in any_comparison()) {
        let sorted = scenario.with([fastest_first(&scenario)]);
        prop_assert!(sorted.outcomes().iter().map(total).is_sorted());
        prop_assert!(scenario.compare.setups.iter().all(|setup| sorted.compare.setups.contains(setup)));
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_crossover_is_called_close_only_within_a_quarter(scenario in any_comparison()) {
        let (scenario, sweep) = (scenario.with([Change::Plan(Some(Question::Crossover))]), sweep(&scenario));
        for &prompt in &sweep.prompts {
            let times = scenario.with([Change::Prompt(prompt)]).outcomes().iter().map(total).collect_vec();
            let fastest = times.into_iter().filter(|time| time.is_finite()).sorted_by(f64::total_cmp).next_tuple();
            let is_marked = sweep.too_close.iter().any(|&(from, to)| (from..=to).contains(&prompt));
            prop_assert_eq!(is_marked, fastest.is_some_and(|(first, second)| second <= first * 1.25));
        }
        let answer = compare::report(&scenario)[0].line().unwrap().text();
        prop_assert_eq!(answer.contains("close"), !sweep.too_close.is_empty());
    }
}

#[test]
fn a_wider_format_is_offered_the_narrower_one() {
    let [.., bandwidth] = detail::cards(&open("precision=8&chip=dgx-spark")).unwrap();
    assert!(bandwidth.offers.iter().any(|offer| offer.text.starts_with("4-bit: ")));
}

#[test]
fn lengths_are_said_in_pages_and_words() {
    let prompts = [1, 256, 512, 4096, 1_048_576].map(prompt_length);
    assert_eq!(
        prompts,
        ["about 1 word", "about 190 words", "about 1 page", "about 6 pages", "about 1,600 pages"]
    );
    assert_eq!(answer_length(512), "about 380 words");
}

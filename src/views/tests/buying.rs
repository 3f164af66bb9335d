use super::prose;
use crate::report::{Row, Span};
use crate::scenario::Scenario;
use crate::search::{BuySearch, Item, Offer};
use crate::testing::open_buy;
use crate::text::figure;
use crate::views::buy::{self, Detail, Listing, Section};
use itertools::Itertools;
use std::sync::Arc;

/// For Llama 3.3 70B, unless the link names another model.
fn for_a_request(link: &str) -> Scenario {
    open_buy(&format!("model=llama-3.3-70b&prompt=4096&{link}"))
}

fn search_in(scenario: &Scenario) -> Arc<BuySearch> {
    BuySearch::of(buy::buyer(scenario))
}

fn text(link: &str) -> String {
    prose::plain(&buy::report(&for_a_request(link)))
}

fn why_not(link: &str) -> String {
    let scenario = for_a_request(link);
    Detail::of(&search_in(&scenario), &scenario, scenario.buy.why.as_ref().unwrap()).reason.text()
}

#[test]
fn any_machine_that_is_named_gets_its_reason() {
    let cases = [
        ("why=m4-10c:16", "GiB short for Llama 3.3 70B with a context of 4,608 tokens"),
        (
            "why=rtx-3090&wait=20&speed=10",
            "short of your 10. This would do it: PC with 2 × RTX 3090.",
        ),
        ("why=m5-max-40c:128", "more than your 10 s"),
        ("why=2x-rtx-3090&budget=4000", "is $269 over your budget"),
        ("why=rtx-pro-6000&used=no&model=qwen3-8b", "costs $16,176 more than the Mac mini"),
        ("why=h200", "has no current price"),
        ("why=8x-rtx-3090", "more chips than the 4"),
        ("why=dgx-spark&engine=mlx", "no build for it"),
        ("why=cerebras-wse-3", "no estimates"),
        ("why=rtx-4090+rtx-3090&speed=1&wait=600", "It meets"),
    ];
    for (link, reason) in cases {
        assert!(why_not(link).contains(reason), "{link}: {}", why_not(link));
    }
}

#[test]
fn accepting_what_a_machine_misses_makes_it_qualify() {
    for link in ["why=rtx-3090", "why=dgx-spark&budget=900", "why=m5-pro-20c&users=9&pause=60"] {
        let scenario = for_a_request(link);
        let setup = scenario.buy.why.as_ref().unwrap();
        let Some(Span::Action(accept)) =
            Detail::of(&search_in(&scenario), &scenario, setup).reason.0.pop()
        else {
            panic!("{link} offers nothing");
        };
        assert!(
            search_in(&scenario.with(accept.changes)).assessed(setup).unwrap().qualifies(),
            "{link}"
        );
    }
}

#[test]
fn an_open_row_keeps_its_place_whatever_its_price_becomes() {
    let place = |listing: &Listing| {
        let found = |(section, rows): (Section, &Vec<Row>)| {
            Some((section, rows.iter().position(|row| row.is_selected)?))
        };
        listing.rows.iter().filter_map(found).exactly_one().ok().unwrap()
    };
    let list = |scenario: &Scenario, before: Option<&Listing>| {
        Listing::of(&search_in(scenario), scenario.buy.why.as_ref(), before)
    };
    let first = for_a_request("budget=9000");
    let listed = list(&first, None);
    for row in listed.rows.values().flat_map(|rows| rows.iter().take(2)) {
        let opened = first.with([row.press.clone()]);
        let before = list(&opened, Some(&listed));
        for usd in ["1", "99999"] {
            let price =
                Item::Chip(opened.buy.why.as_ref().unwrap().setup.alone()).reprice(usd, &opened);
            let after = list(&opened.with([price.unwrap()]), Some(&before));
            assert_eq!(place(&after), place(&before), "{} at {usd}", row.name);
        }
    }
}

#[test]
fn a_smaller_format_is_mentioned_and_never_swapped_in() {
    let link = "model=qwen3-32b&precision=16";
    assert!(text(link).contains("-bit, whose answers are"));
    assert!(
        search_in(&for_a_request(link))
            .qualified
            .iter()
            .all(|found| found.config().format.id == "16")
    );
}

#[test]
fn where_eight_bits_need_less_than_four_the_reason_is_given_from_both_sides() {
    let link = "model=qwen3-4b&users=100&prompt=8k&answer=128&speed=4&wait=20";
    let (four, eight) = (text(link), text(&format!("{link}&precision=8")));
    assert!(
        four.contains("At 8-bit, a PC with 2 × RTX PRO 6000 would do")
            && four.contains("twice the rate"),
        "{four}"
    );
    assert!(
        eight.contains("At 4-bit, this machine would not do") && eight.contains("twice the rate"),
        "{eight}"
    );
}

#[test]
fn what_a_buyer_has_to_know_is_said() {
    let cases = [
        ("", "at the slow end of the estimate"),
        ("model=qwen3.6-27b", "It has room for a context of"),
        ("budget=3000", "The best that it buys is"),
        ("order=fastest", "All 30 turns of the conversation take"),
        ("model=qwen3.5-9b&budget=800&parts=desktop:0,ram32:0", "a PC with RTX 3060, at $380"),
        ("model=gpt-oss-120b&users=200&pause=120", "each answer make about"),
        ("model=qwen2.5-7b&users=100&prompt=8k&answer=128&speed=4&wait=20", "US household socket"),
        ("model=gpt-oss-120b", "of the model in RAM"),
        ("model=gpt-oss-120b&work=chat", "with a used card, or $2,126 all new"),
        ("model=gpt-oss-120b&budget=3000", "Just over your budget"),
        ("model=qwen3-8b&prices=dgx-spark:128:99", "ASUS Ascent GX10, 128 GB (DGX Spark)"),
        ("budget=900", "Nothing within $900"),
        ("precision=16&max-chips=1", "you would need a quote"),
        ("model=kimi-k3", "we know no download"),
        ("api=0.01&api-input=0.01", "buying never pays"),
        ("model=qwen3-0.6b&api=1", "input left out"),
        ("model=kimi-k3&engine=mlx", "No machine that the search allows"),
    ];
    for (link, words) in cases {
        assert!(text(link).contains(words), "{link}: {}", text(link));
    }
}

#[test]
fn a_small_budget_is_not_offered_servers_of_unknown_price() {
    let search = search_in(&for_a_request("model=qwen3.5-9b&budget=800"));
    assert!(!search.unpriced.is_empty());
    assert!(search.unpriced.iter().all(|it| !it.setup().chip.id.starts_with("gb")));
}

#[test]
fn a_faster_machine_just_over_the_budget_is_named() {
    let search = |budget: f64| {
        search_in(&for_a_request(&format!("model=gpt-oss-120b&plan=needs&budget={budget}")))
    };
    let named = (2500..6000).step_by(250).map(f64::from).filter(|&budget| {
        let search = search(budget);
        let Some((over, _)) = search.just_over_budget() else { return false };
        assert!(over.price() > Some(budget) && over.price() <= Some(1.2 * budget));
        assert!(search.qualified.iter().all(|within| within.time() > over.time()));
        prose::plain(&buy::verdict(&search)).contains("Just over your budget")
    });
    assert!(named.count() > 0);
}

/// From $500 to a company's server. Whoever changes these answers should ask of each whether they
/// would follow it with their own money.
const BUYERS: [&str; 20] = [
    "budget=500",
    "budget=1000",
    "budget=2000&work=agent",
    "budget=4000&work=agent",
    "work=chat",
    "budget=4000&work=agent&have=rtx-3060",
    "budget=500&have=cpu-ddr4-2ch:32",
    "budget=1500&have=rtx-3090&offload=64&work=agent",
    "budget=30000&work=agent",
    "budget=3000&work=documents",
    "model=llama-3.3-70b",
    "model=gpt-oss-120b&budget=4000",
    "model=llama-3.3-70b&budget=4000&work=agent",
    "users=10&work=agent",
    "users=200",
    "users=2000&usage=heavy&used=no",
    "users=50&work=agent&model=deepseek-v4.1-flash",
    "order=fastest&budget=8000",
    "have=m4-pro-20c:48&budget=3000",
    "model=qwen3.8-27b&why=m4-10c:16",
];

#[test]
fn twenty_buyers_get_their_answers() {
    let answer = |link: &str| {
        let search = search_in(&open_buy(link));
        let row = |(_, offer): (_, &Offer)| {
            let [price, time] =
                [figure::whole(offer.bill.known_part()), figure::time(offer.time())];
            format!("- ${price}: {}, {}, {time}", offer.setup().full_name(), offer.model().name)
        };
        let shortlist = search.shortlist().into_iter().map(row).join("\n");
        format!("# {link}\n{}\n{shortlist}\n", prose::plain(&buy::verdict(&search)).trim())
    };
    insta::assert_snapshot!(BUYERS.map(answer).join("\n"));
}

#[test]
fn a_question_about_a_mac_mini_is_answered_about_a_mac_mini() {
    for (why, name) in [
        ("m4-10c:16", "Mac mini"),
        ("m4-10c@macmini", "Mac mini"),
        ("m4-10c@macbookair", "MacBook Air"),
    ] {
        let said = text(&format!("model=qwen3.8-27b&why={why}"));
        assert!(said.contains(&format!("Why not this one: {name} M4")), "{said}");
    }
}

#[test]
fn an_owner_is_told_when_their_machine_nearly_does_it() {
    let said = prose::plain(&buy::report(&open_buy("have=m4-pro-20c:48&budget=3000")));
    assert!(said.contains("Yours runs Qwen3.8 27B too, but writes"), "{said}");
}

#[test]
fn a_missing_download_and_a_far_cheaper_gamble_are_said_in_the_answer() {
    let answer =
        |model| prose::plain(&buy::verdict(&search_in(&open_buy(&format!("model={model}")))));
    let unlisted = answer("hermes-3-llama-3.1-8b");
    assert!(
        unlisted.contains("should run well on the Mac mini")
            && unlisted.contains("find one before you buy"),
        "{unlisted}"
    );
    assert!(!unlisted.contains("needs less"), "{unlisted}");
    // For DeepSeek, the Mac costs a third of the sound server.
    for said in ["glm-5.1", "deepseek-v4-flash"].map(answer) {
        assert!(said.contains("For far less, the Mac Studio"), "{said}");
    }
}

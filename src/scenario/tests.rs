use super::link::Entrance;
use super::*;
use crate::catalog::{Chip, Setup};
use crate::import::by_hand;
use crate::testing::{any_scenario, number, open, seeded, table, with_own_chip};
use itertools::Itertools;
use proptest::prelude::*;
use strum::VariantArray;

/// What a link opens as, and its one notice.
fn open_with_notice(link: &str) -> (Scenario, String) {
    let opened = Scenario::open(link).unwrap();
    (opened.scenario, opened.notices.iter().exactly_one().unwrap().to_string())
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn every_scenario_survives_its_link(scenario in any_scenario()) {
        prop_assert_eq!(&Scenario::from_links(scenario.links()).unwrap(), &scenario);
        let passed_on = format!("https://example.com/a/{}&utm_source=x", scenario.link().to_uppercase());
        prop_assert_eq!(open(&passed_on).link().to_lowercase(), scenario.link().to_lowercase());
    }

    #[test]
    fn a_change_in_one_view_changes_no_other_but_the_work_that_two_share(scenario in any_scenario(), other in any_scenario()) {
        let view = other.view;
        let changed = scenario.open_over(&other.link(), Entrance::AsNamed).unwrap().scenario;
        prop_assert_eq!(changed.link(), other.link());
        prop_assert!(view == View::Try || changed.compare == scenario.compare);
        prop_assert!(view == View::Machine || changed.machine == scenario.machine);
        prop_assert!(view == View::Buy || changed.buy == scenario.buy);
        prop_assert!(view.gives_advice() || changed.workload == scenario.workload);
    }
}

#[test]
fn links_of_every_format_open_whole() {
    for row in table("tests/data/links.csv", "link").iter() {
        let scenario = open(row.text("link"));
        let asked_about = if scenario.view == View::Buy {
            &scenario.buy.config
        } else {
            &scenario.compare.config
        };
        assert_eq!(asked_about.model.name, row.text("model"));
        assert_eq!(
            scenario.compare.setups.iter().map(Setup::full_name).join("|"),
            row.text("chips")
        );
        assert_eq!(Some(scenario.own.runs.len() as f64), number(row, "runs"));
        assert_holds_every_key(row.text("link"), &scenario);
    }
}

/// Each key has its value in the view that took it.
fn assert_holds_every_key(link: &str, scenario: &Scenario) {
    let written = scenario.links().join("&");
    let pairs: Vec<&str> = written.split(['?', '&', '#']).collect();
    let is_a_place = |pair: &str| ["view=", "plan=", "v="].iter().any(|key| pair.starts_with(key));
    for pair in link.split(['?', '&', '#']).filter(|pair| !is_a_place(pair)) {
        let is_a_default = ["prompt=4096", "answer=512"].contains(&pair);
        assert!(pairs.contains(&pair) || is_a_default, "{pair} of {link}");
    }
}

#[test]
fn released_links_open_whole_on_the_question_that_they_asked() {
    for link in include_str!("../../tests/data/released/links.txt").lines() {
        let scenario = open(link);
        assert_holds_every_key(link, &scenario);
        assert_eq!(
            scenario.view == View::Buy,
            link.contains("plan=needs") && !link.contains("view="),
            "{link}"
        );
        assert!(!scenario.view.gives_advice() || scenario.workload.is_one_request(), "{link}");
        assert_eq!(
            scenario.workload.times_conversation,
            scenario.view == View::Buy && link.contains("order=fastest")
        );
    }
}

#[test]
fn the_defaults_never_change_and_each_key_is_documented() {
    let released = "chip= users=1 kv=f16 engine=auto cached=0 split=auto draft=0 accept=0.7 drafter=model \
        draft-size=5 offload=0 ram-speed=auto plan=conversation start=16384 turns=30 added=1024 written=256 \
        miss=0.1 speed=15 budget= order=cheapest years=3 hours=8 electricity=0.17 api= prices= watts=";
    let opened = open(&released.replace(' ', "&"));
    assert_eq!(opened.with([Change::Plan(None)]), Scenario::default());
    assert_eq!(crate::views::buy::buyer(&open("plan=needs&prompt=9")).job().rule.wait.0, 10.0);
    for key in Setting::VARIANTS {
        assert!(include_str!("../../docs/link.md").contains(&format!("`{key}`")), "{key}");
    }
}

#[test]
fn the_view_is_named_by_its_key_or_else_by_an_anchor_or_a_plan() {
    let cases = [
        ("", View::Try),
        ("view=HOW", View::How),
        ("plan=conversation", View::Try),
        ("plan=needs", View::Buy),
        ("?plan=needs#plan", View::Buy),
        ("view=buy", View::Buy),
        ("?plan=needs#chips", View::Try),
        ("?answer=64#cheat-sheet", View::How),
        ("#accuracy", View::Accuracy),
        ("?plan=needs&view=try#how", View::Try),
    ];
    for (link, view) in cases {
        assert_eq!(open(link).view, view, "{link}");
        assert_eq!(open(&open(link).link()).view, view, "{link}, written again");
    }
    assert!(open_with_notice("plan=needs&view=shop").1.ends_with("Using buy."));
    assert_eq!(open("view=plan").compare.question, Some(Question::Conversation));
    assert_eq!(open("plan=crossover&view=try").compare.question, None);
}

#[test]
fn a_bad_machine_or_pin_is_named_and_the_rest_is_kept() {
    for (bad, name) in [
        ("machine=rtx-9999", "“rtx-9999”"),
        ("machine=rtx-3090,rtx-4090", "“rtx-3090,rtx-4090”"),
        ("pins=qwen3-8b", "“qwen3-8b”"),
        ("pins=qwen3-8b:q9", "“q9”"),
        ("use=poetry", "“poetry”"),
    ] {
        let (scenario, notice) = open_with_notice(&format!("view=machine&{bad}&prompt=32k"));
        assert!(notice.contains(name), "{notice}");
        assert_eq!(scenario, open("view=machine&prompt=32k"));
    }
}

#[test]
fn a_remembered_machine_keeps_its_ram_and_nothing_of_the_job() {
    let machine = "machine=rtx-3090+rtx-3060&offload=96&ram-speed=51.2";
    let hardware = open(&format!("{machine}&prompt=9&view=machine")).machine.hardware().unwrap();
    assert_eq!((hardware.ram.ram_gib, hardware.ram.ram_gb_per_s), (96.0, Some(51.2)));
    // As the first release wrote it, with no view.
    let released = format!("?model=llama-3.3-70b&precision=4&prompt=4096&answer=512&{machine}");
    for link in [Scenario::machine_link(hardware.clone()), released] {
        assert_eq!(Scenario::machine_in(&link).as_ref(), Some(&hardware));
    }
    assert!(Scenario::machine_in("machine=gone&offload=96").is_none());
}

#[test]
fn removing_twice_removes_one_and_the_last_machine_stays() {
    let scenario = open("chips=h200,2x-h200,b200");
    let remove = |index: usize| Change::Remove(scenario.compare.setups[index].clone());
    assert_eq!(scenario.with([0, 0].map(remove)), open("chips=2x-h200,b200"));
    assert_eq!(scenario.with([0, 1, 2].map(remove)), open("chips=b200"));
}

#[test]
fn spelling_makes_no_difference() {
    let clean = open("prompt=32768&precision=q4_k_m&chips=2x-rtx-5090,m4-pro-20c:48");
    let spellings = [
        "?PROMPT=32K&Precision=Q4_K_M&chips=2X-RTX-5090%2Cm4-pro-20c%3A48#chips",
        "<https://a.example/?prompt=32,768&amp;precision=q4\\_k\\_m&amp;chips=2x-rtx-5090, m4-pro-20c:48GB,>",
        "prompt=32+768&precision=q4-k-m&chips=2x-rtx-5090:32,m4-pro-20c:48,2x-rtx-5090",
        "prompt%3D32.768%26precision%3Dq4_k_m%26chips%3D2x-rtx-5090%2Cm4-pro-20c%3A48",
    ];
    for link in spellings {
        assert_eq!(open(link), clean, "{link}");
    }
}

#[test]
fn unlike_cards_are_joined_by_a_plus_sign_or_a_space() {
    let entries = |text: &str| Setting::Chips.text(&open(&format!("chips={text}")));
    for text in [
        "2x-rtx-3090+rtx-5060-ti:8",
        "2 x rtx-3090 %2B RTX-5060-Ti: 8 GB",
        "rtx-3090%20rtx-5060-ti:8+rtx-3090",
    ] {
        assert_eq!(entries(text), "2x-rtx-3090+rtx-5060-ti:8", "{text}");
    }
    assert_eq!(entries("rtx-3090+rtx-3090,2x-rtx-3090"), "2x-rtx-3090");
    for text in ["rtx-3090+cpu-ddr5-2ch", "m4-10c+rtx-3090", "8x-rtx-3090+rtx-3060"] {
        assert!(
            open_with_notice(&format!("chips={text}"))
                .1
                .contains("only graphics cards, and at most 8"),
            "{text}"
        );
    }
    assert!(open_with_notice("chips=rtx-3090+rtx-9999").1.contains("no chip"));
}

#[test]
fn a_bad_value_falls_back_alone_and_is_named() {
    let bad = [
        "model=gpt-9",
        "precision=1.6",
        "prompt=0",
        "prompt=10485761",
        "users=-3",
        "kv=q2",
        "accept=1.5",
        "gpu-share=0.05",
        "micro-batch=0",
        "ram-speed=ddr9",
        "chips=nothing",
        "chip=b200",
        "prices=h200:141:cheap",
    ];
    for pair in bad {
        let (scenario, notice) = open_with_notice(&format!("answer=64&{pair}"));
        let (key, value) = pair.split_once('=').unwrap();
        assert_eq!(scenario, open("answer=64"), "{pair}");
        assert!(
            notice.contains(key) && notice.contains(value.rsplit(':').next().unwrap()),
            "{notice}"
        );
    }
    let (scenario, notice) = open_with_notice("chips=h200,nothing,m4-10c:999,0x-b200");
    assert_eq!(Setting::Chips.text(&scenario), "h200,m4-10c,b200");
    assert!(["nothing", "16, 24 or 32 GB", "0x-b200"].iter().all(|words| notice.contains(words)));
}

#[test]
fn an_unknown_name_is_answered_with_the_nearest() {
    for (link, nearest) in [
        ("chips=rtx-4070-ti-supr", "rtx-4070-ti-super"),
        ("chips=h200,4090", "rtx-4090"),
        ("machine=RTX 4090", "rtx-4090"),
        ("machine=2x-rtx-3090+p40", "tesla-p40"),
        ("why=strix-halo", "ryzen-ai-max-395"),
        ("model=llama-70b", "llama-3.3-70b"),
        ("pins=qwen3-23b:4", "qwen3-"),
        ("model=gptoss120b", "gpt-oss-120b"),
    ] {
        let notice = open_with_notice(link).1;
        assert!(notice.contains(&format!("(did you mean {nearest}")), "{notice}");
    }
    assert!(!open_with_notice("model=zzz").1.contains("did you mean"));
}

#[test]
fn an_extreme_number_survives_the_link_or_is_refused() {
    let numbers = "1e-308 5e-324 1e-400 1.23456789e-30 1e-38 1e-39 1e-12 1e308 1e999 -0 0e999 NaN \
        0.99999999999 1234e-3 1.2340 4294967296 1e-306%";
    let lists = ["", "h200:141:", "desktop:"];
    for (&setting, number) in Setting::VARIANTS.iter().cartesian_product(numbers.split(' ')) {
        for text in lists.map(|start| format!("{start}{number}")) {
            let scenario = Scenario::default();
            let scenario = scenario.with(setting.parse(&text, &scenario));
            let opened = Scenario::from_links(scenario.links());
            assert_eq!(opened.unwrap(), scenario, "{setting}={text}");
        }
    }
    assert!(open_with_notice("accept=1e-308").1.contains("“1e-308” has more decimals"));
    assert_eq!(open("accept=1e-12").compare.config.speculation.accept, 1e-12);
}

#[test]
fn a_saved_run_opens_with_cells_that_score_refuses() {
    let run = "yours,rtx-3090,1,,qwen3-8b,x,q4_0,,f16,llama.cpp,b1,someday,decode,direct,0,128,0,1,\
        41.5,0,warp,shiny,fa=perhaps";
    assert_eq!(open(&format!("#own-run={run}&v=1")).own.runs[0].run.tokens_per_s, Some(41.5));
}

#[test]
fn a_misspelt_key_is_named_and_a_tracking_key_is_not() {
    let slips = [
        ("modle", "model"),
        ("presicion", "precision"),
        ("draft_size", "draft-size"),
        ("vk", "kv"),
    ];
    for (typed, meant) in slips {
        let (scenario, notice) = open_with_notice(&format!("{typed}=phi-4"));
        assert_eq!(scenario, Scenario::default());
        assert!(notice.contains(&format!("“{typed}”")) && notice.ends_with(&format!("{meant}?")));
    }
    let tracking =
        "utm_source utm_medium fbclid gclid mc_cid igsh ref source share si s t v kw app promo";
    assert_eq!(open(&tracking.replace(' ', "=x&")), Scenario::default());
}

#[test]
fn links_past_the_limits_are_cut_or_refused() {
    let many = Chip::all().iter().take(30).map(|chip| &chip.id).join(",");
    let (scenario, notice) = open_with_notice(&format!("chips={many}"));
    assert!(scenario.compare.setups.len() == 24 && notice.contains("24"));
    assert!(Scenario::open(&format!("answer=64&x={}", "a".repeat(17_000))).is_err());
}

#[test]
fn imports_travel_whole_in_a_link_that_chat_apps_leave_alone() {
    let name = "<img onerror=*a*> _b_ (c) & #d=1+1, --é~.";
    let mut scenario = with_own_chip(name);
    scenario.use_model(&by_hand::model(name, "120B", "5B", "33").unwrap().model.into());
    let link = scenario.link();
    assert!(link.chars().all(|c| c.is_ascii_alphanumeric() || "?#&=-.,:%+".contains(c)), "{link}");
    assert_eq!(open(&link).compare, scenario.compare);
    assert_eq!(scenario.compare.config.model.name, name);
    for (damaged, cause) in
        [(&link[..link.len() - 20], "cut short"), (&link.replace("&v=1", "&v=4"), "newer")]
    {
        assert!(Scenario::open(damaged).unwrap().notices[0].to_string().contains(cause));
    }
}

use super::settings::SETTINGS;
use super::*;
use crate::estimate::Basis;
use crate::import::{bench, by_hand};
use crate::testing::{any_scenario, assert_near, open};
use crate::text::records::Records;
use fastrand::Rng;

#[test]
fn every_scenario_survives_its_link() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..2000 {
        let scenario = any_scenario(&mut rng);
        assert_eq!(open(&scenario.link()), scenario);
        assert_eq!(
            open(&format!("https://example.com/a/{}&utm_source=x", scenario.link().to_uppercase())),
            scenario
        );
    }
}

#[test]
fn links_of_every_format_open_whole_and_are_written_the_same() {
    for row in Records::shipped(include_str!("../../tests/data/links.csv")).iter() {
        let scenario = open(row.text("link"));
        let chips: Vec<_> = scenario.setups.iter().map(Setup::full_name).collect();
        assert_eq!(
            (&*scenario.workload.model.name, &*chips.join("|")),
            (row.text("model"), row.text("chips"))
        );
        assert_eq!(Some(scenario.own.runs.len() as f64), row.number("runs"));
        assert_eq!(scenario.link(), row.text("link"));
    }
}

#[test]
fn the_defaults_never_change_and_each_key_is_documented() {
    let defaults: Vec<_> = SETTINGS[5..]
        .iter()
        .map(|it| format!("{}={}", it.key, Scenario::default_of(it.key)))
        .collect();
    let released = "chip= users=1 kv=f16 engine=auto cached=0 split=auto draft=0 accept=0.7 drafter=model \
        draft-size=5 offload=0 ram-speed=89.6 plan=conversation start=16384 turns=30 added=1024 written=256 \
        miss=0.1 wait=10 speed=15 budget= order=cheapest years=3 hours=8 electricity=0.17 api= prices= watts=";
    assert_eq!(defaults.join(" "), released);
    for setting in &SETTINGS {
        assert!(
            include_str!("../../docs/link.md").contains(&format!("`{}`", setting.key)),
            "{}",
            setting.key
        );
    }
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
fn a_bad_value_falls_back_alone_and_is_named() {
    let bad = [
        "model=gpt-9",
        "precision=1.6",
        "prompt=0",
        "prompt=10485761",
        "users=-3",
        "kv=q2",
        "accept=1.5",
        "chips=nothing",
        "chip=b200",
        "prices=h200:141:cheap",
    ];
    for pair in bad {
        let opened = Scenario::open(&format!("answer=64&{pair}"));
        let (key, value) = pair.split_once('=').unwrap();
        assert_eq!(opened.scenario, open("answer=64"), "{pair}");
        let [notice] = &opened.notices[..] else { panic!("{pair}") };
        assert!(
            notice.contains(key) && notice.contains(value.rsplit(':').next().unwrap()),
            "{notice}"
        );
    }
    let opened = Scenario::open("chips=h200,nothing,m4-10c:999,0x-b200");
    assert_eq!(opened.scenario.get("chips"), "h200,m4-10c,b200");
    assert!(
        ["nothing", "16, 24 or 32 GB", "0x-b200"].iter().all(|it| opened.notices[0].contains(it))
    );
}

#[test]
fn links_past_the_limits_are_cut_or_refused() {
    let many: Vec<_> = Chip::all().iter().take(30).map(|chip| chip.id.clone()).collect();
    let opened = Scenario::open(&format!("chips={}", many.join(",")));
    assert!(opened.scenario.setups.len() == 24 && opened.notices[0].contains("24"));
    let opened = Scenario::open(&format!("answer=64&x={}", "a".repeat(17_000)));
    assert!(opened.scenario == Scenario::default() && opened.notices[0].contains("16 KB"));
}

#[test]
fn imports_travel_whole_in_a_link_that_chat_apps_leave_alone() {
    let name = "<img onerror=*a*> _b_ (c) & #d=1+1, --é~.";
    let mut scenario = Scenario::default();
    scenario.adopt(&by_hand::model(name, "120B", "5B", "33").unwrap());
    let chip = Arc::new(by_hand::chip(name, "48", "1234.5", "77.7", "radeon").unwrap());
    scenario.use_own(&Library::of(Item::Chip(chip))).unwrap();
    let link = scenario.link();
    assert!(link.chars().all(|c| c.is_ascii_alphanumeric() || "?#&=-.,:%+".contains(c)), "{link}");
    assert_eq!(open(&link), scenario);
    assert_eq!(scenario.workload.model.name, name);
    for (damaged, cause) in
        [(&link[..link.len() - 20], "cut short"), (&link.replace("&v=1", "&v=2"), "newer")]
    {
        assert!(Scenario::open(damaged).notices[0].contains(cause));
    }
}

#[test]
fn the_users_runs_set_the_level_for_their_chip() {
    let bench = bench::read(include_str!("../../tests/data/bench.txt")).unwrap();
    let rows =
        bench.rows(&Setup::single(bench.chip().unwrap()), &bench.model(&[]).unwrap()).unwrap();
    let runs: Vec<_> =
        rows.iter().map(|row| OwnRun::read(row, &Library::default()).unwrap()).collect();
    let mut scenario = open("chips=rtx-5080,rtx-5090&answer=128");
    scenario.use_runs(&runs).unwrap();
    let speed = |scenario: &Scenario, index: usize| {
        scenario.estimators()[index].estimate(scenario.request).speed.unwrap()
    };
    let linked = open(&scenario.link());
    assert_eq!(speed(&linked, 0).decode.level.basis, Basis::Yours(1));
    assert_near(speed(&linked, 0).timing.decode_rate(), 100.0, 0.01, "their own run");
    assert_eq!(speed(&linked, 1).decode.level.basis, Basis::Estimated);
    assert_eq!(speed(&linked.with("model=qwen3-4b"), 0).decode.level.basis, Basis::YourChip(1));
    assert_eq!(speed(&linked.with(Scenario::WITHOUT_RUNS), 0).decode.level.basis, Basis::Estimated);
}

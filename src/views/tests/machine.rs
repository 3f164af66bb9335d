use crate::catalog::{Chip, Setup};
use crate::estimate::Fit;
use crate::report::{Extra, prose};
use crate::scenario::{Change, OpenRow, Scenario, View};
use crate::testing::{any_scenario, open, open_machine, seeded};
use crate::views::compare::EstimateDocument;
use crate::views::machine::{self, Formats, ModelsDocument, Proposal};
use crate::views::share;
use proptest::prelude::*;
use serde_json::{Value, to_value};

fn verdict(link: &str) -> String {
    let ranking = machine::ranking(&open_machine(link));
    machine::verdict(&ranking).text() + &machine::reason(&ranking).unwrap_or_default().text()
}

fn formats(link: &str) -> Formats {
    let scenario = open_machine(link);
    Formats::of(&machine::ranking(&scenario), scenario.machine.open.as_ref().unwrap())
}

/// A row of `tokenpace models` says what `tokenpace estimate` says of its link.
fn assert_opens_alike(row: &Value) {
    let link = row["link"].as_str().unwrap();
    let estimate = to_value(EstimateDocument::new(&open(link), &[])).unwrap();
    for field in
        "engine fit starts first_token_s decode_tokens_per_s total_s longest_context command"
            .split(' ')
    {
        assert_eq!(row[field], estimate["results"][0][field], "{field} of {link}");
    }
}

#[test]
fn every_machines_pick_starts_has_a_command_and_opens_with_the_same_figures() {
    for chip in Chip::all().iter().filter(|chip| !chip.is_sram()) {
        let least = chip.memory_options.iter().copied().fold(f64::INFINITY, f64::min);
        for memory_gib in [least, chip.default_memory] {
            let (blank, setup) =
                (Scenario::default(), Setup { memory_gib, ..Setup::single(chip.clone()) });
            let scenario = blank.with([
                Change::View(View::Machine),
                Change::Hardware(blank.machine.with_chips(setup)),
            ]);
            let document = to_value(ModelsDocument::new(&scenario, &[])).unwrap();
            let (rows, link) = (document["models"].as_array().unwrap(), scenario.link());
            let pick = rows.iter().find(|row| row["model"] == document["pick"]).expect(&link);
            assert!(pick["starts"] == true && pick["fit"] != "no", "{link}");
            assert!(!pick["command"].as_str().unwrap().contains("/path/to"), "{link}");
            assert_opens_alike(pick);
        }
    }
}

#[test]
fn every_row_opens_with_the_same_figures() {
    for link in [
        "machine=rtx-3090+rtx-3060&offload=64&kv=q8_0",
        "machine=m4-pro-20c:48&offload=32&prompt=32k",
        "machine=2x-h200&users=8",
    ] {
        let document = to_value(ModelsDocument::new(&open_machine(link), &[])).unwrap();
        document["models"].as_array().unwrap().iter().for_each(assert_opens_alike);
    }
}

#[test]
fn the_verdict_states_the_rule_or_why_nothing_meets_it() {
    for (link, words) in [
        (
            "machine=rtx-3090&work=request",
            "best-rated model that writes at least 15 tokens/s here and starts within 30 s",
        ),
        (
            "machine=rtx-3090&prompt=32k&speed=30",
            "at least 30 tokens/s here and starts within 1 min 30 s",
        ),
        ("machine=rtx-3090&speed=5000", "No model writes at least"),
        ("machine=rtx-3090&since=2099", "No model passes these filters."),
        ("machine=m1-8c:8&prompt=900k", "No model fits here with a context of"),
    ] {
        assert!(verdict(link).contains(words), "{link}: {}", verdict(link));
    }
}

#[test]
fn what_is_shared_credits_the_ratings_and_marks_an_example() {
    let markdown = |link| share::markdown(&open(link), None, "");
    assert!(markdown("view=machine").contains("this is an example"));
    let own = markdown("view=machine&machine=rtx-3090");
    assert!(
        own.contains("Epoch AI") && own.contains("llama-server") && !own.contains("example"),
        "{own}"
    );
}

#[test]
fn a_loss_is_shown_only_for_the_model_that_it_was_measured_on() {
    let has_loss = |model| {
        formats(&format!("machine=rtx-3090&open={model}"))
            .rows
            .iter()
            .any(|row| row.extras.iter().any(|it| it.0 == Extra::Quality))
    };
    assert!(has_loss("qwen3-8b") && !has_loss("qwen3-14b"));
}

#[test]
fn the_command_follows_the_chosen_engine_and_format() {
    let command = |chosen| {
        let next = formats(&format!("machine=m4-max-40c&open=qwen3-8b:{chosen}")).next;
        next.unwrap().command.unwrap().line
    };
    assert!(command("q8_0:llama.cpp").contains(":Q8_0"));
    assert!(command("mlx-4bit").contains("Qwen3-8B-MLX-4bit"));
    assert!(command(":ollama").contains("ollama run"));
}

#[test]
fn a_shared_command_can_be_pasted_into_a_shell() {
    let link = "view=machine&machine=rtx-3090";
    let ranking = machine::ranking(&open_machine(link));
    let start = machine::NextSteps::of(&ranking.pick().unwrap().way).command.unwrap();
    assert!(start.line.contains('_'));
    assert!(share::markdown(&open(link), None, "").contains(&format!("`{}`", start.line)));
}

#[test]
fn a_second_card_that_only_slows_the_pick_is_pointed_out() {
    let advice = |link| {
        machine::alternatives(&machine::ranking(&open_machine(link)))
            .iter()
            .map(|line| line.text())
            .collect::<String>()
    };
    assert!(advice("machine=rtx-4090+rtx-3060").contains("RTX 4090 alone"));
    assert!(!advice("machine=2x-rtx-3060").contains("alone"));
}

#[test]
fn detect_asks_for_the_memory_that_the_browser_hides() {
    let answers = |renderer| Proposal::of(renderer, &Scenario::default()).answers;
    let sizes = answers("ANGLE (NVIDIA, NVIDIA GeForce RTX 4060 Ti (0x00002805) Direct3D11)");
    assert!(sizes.len() == 2 && sizes[0].text.contains("8 GB") && sizes[1].text.contains("16 GB"));
    assert!(answers("Apple GPU").is_empty());
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_ranking_of_any_scenario_is_whole_and_finite(scenario in any_scenario()) {
        let machine = Change::Machine(scenario.compare.setups.last().cloned());
        let scenario = scenario.with([machine, Change::View(View::Machine)]);
        let ranking = machine::ranking(&scenario);
        let charts = [machine::frontier(&ranking, None), machine::pinned(&scenario)];
        let blocks = [machine::report(&scenario), charts.into_iter().flatten().collect()].concat();
        let text = prose::plain(&blocks) + &share::markdown(&scenario, None, "");
        prop_assert!(!text.contains("NaN") && !text.contains("inf "), "{text}");
        let formats = Formats::of(&ranking, &OpenRow::of(&scenario.compare.config.model));
        prop_assert!(formats.next.is_none() || formats.rows.iter().any(|row| row.is_selected));
    }
}

fn advice(link: &str) -> String {
    prose::plain(&machine::summary(&open(&format!("{link}&view=machine"))))
}

#[test]
fn a_pick_leaves_a_laptop_its_desktop() {
    for link in
        ["machine=m4-10c:16", "machine=rtx-3060-laptop&offload=16", "machine=radeon-780m:16"]
    {
        let ranking = machine::ranking(&open(&format!("{link}&view=machine")));
        let memory = ranking.pick().unwrap().way.estimate.memory;
        let in_ram = match memory.fit {
            Fit::Offload { in_ram, .. } if link.contains("offload") => in_ram.gib(),
            _ if link.contains("offload") => 0.0,
            _ => memory.needed().gib(),
        };
        assert!(in_ram <= 10.0, "{link}: {in_ram}");
    }
}

#[test]
fn the_kind_of_ram_is_asked_for_only_where_the_pick_depends_on_it() {
    let asks = |link| advice(link).contains("Which RAM do you have?");
    assert!(asks("machine=rtx-3060-laptop&offload=64") && asks("machine=radeon-780m:32"));
    assert!(!asks("machine=rtx-3060-laptop&offload=64&ram-speed=ddr4-2ch"));
    assert!(!asks("machine=rtx-3060") && !asks("machine=steam-deck"));
}

#[test]
fn a_weak_integrated_gpu_is_told_that_its_cpu_is_as_fast() {
    let says = |link| advice(link).contains("The CPU alone would be as fast");
    assert!(says("machine=intel-uhd-620:16") && !says("machine=arc-b390:32"));
}

#[test]
fn an_open_row_adds_up_the_memory_that_it_lacks() {
    let rows = formats("machine=rtx-4070&offload=32&work=agent&open=llama-3.3-70b").rows;
    let chosen = rows.into_iter().find(|row| row.is_selected).unwrap();
    let crate::report::RowResult::Stopped { label, reason } = chosen.result else { unreachable!() };
    let figures: Vec<f64> = format!("{label} {reason}").split(' ').flat_map(str::parse).collect();
    let [lacking, all, weights, caches, buffers, room] = figures[..] else {
        unreachable!("{reason}")
    };
    assert!(
        (weights + caches + buffers - all).abs() < 0.2 && (all - room - lacking).abs() < 0.2,
        "{reason}"
    );
    assert!((32.0..44.0).contains(&room), "{reason}");
}

use super::*;
use crate::catalog::{Engine, Format, KnownFile, KvFormat, Origin, Part, Shape};
use crate::import::by_hand;
use crate::search::Item;
use crate::testing::{assert_near, benchmark, draft, open};
use crate::views::own;
use serde_json::Value;

fn chip(name: &str, bandwidth: &str) -> Arc<Chip> {
    by_hand::chip(name, "24", bandwidth, "70", "geforce").unwrap().into()
}

fn model_from_the_hub() -> Arc<Model> {
    let address = "a/b@v1:Q4, \"odd\" & é/c.gguf".parse().ok();
    let model = by_hand::model("", "8B", "", "").unwrap().model;
    model.renamed("<b>, mine", Origin { engine: Some(Engine::LlamaCpp), address }).into()
}

fn runs_on(chip: &Arc<Chip>) -> Vec<OwnRun> {
    let mut draft = draft(&benchmark("llama-server.txt"), "");
    draft.answers.machine = Some(Setup { count: 2, ..Setup::single(chip.clone()) });
    draft.runs().unwrap().runs
}

fn one_of_each() -> [Saved; 5] {
    let chip = chip("Garage", "900");
    [
        Saved::Chip(chip.clone()),
        Saved::Model(model_from_the_hub()),
        Saved::Runs { name: "Before the new fan".into(), runs: runs_on(&chip) },
        Saved::Price { name: String::new(), item: Item::Chip(Setup::single(chip)), usd: 649.5 },
        Saved::Price { name: "Spare".into(), item: Item::Part(Part::Desktop), usd: 0.0 },
    ]
}

/// The library as the next visit reads it from storage.
fn revised(library: &Library, revision: &Revision) -> Library {
    let kept = library.entries.iter().filter(|entry| !revision.removed.contains(entry));
    Library::read(kept.chain(&revision.added).map(|entry| (entry.key.clone(), entry.text.clone())))
}

fn holding(things: &[Saved]) -> Library {
    revised(&Library::default(), &Library::default().keep(things))
}

/// Prices are in the link of What to buy alone.
fn view_for(thing: &Saved) -> Scenario {
    open(if matches!(thing, Saved::Price { .. }) { "view=buy" } else { "" })
}

#[test]
fn each_kind_is_read_back_whole_and_kept_once() {
    let library = holding(&one_of_each());
    assert!(library.saved().eq(&one_of_each()));
    assert!(library.keep(&one_of_each()).added.is_empty());
}

#[test]
fn what_each_release_stored_is_read_and_gives_the_same_link() {
    let released: Vec<Value> =
        serde_json::from_str(include_str!("../../../tests/data/released/stored.json")).unwrap();
    for entry in released {
        let text = |key: &str| entry[key].as_str();
        let saved = Saved::from_text(text("value").unwrap()).unwrap();
        assert_eq!(Some(own::describe(&saved).as_str()), text("listed_as"));
        assert_eq!(Some(saved.items().to_fragment().as_str()), text("fragment").or(text("value")));
        assert_eq!(Saved::from_text(&saved.to_text()), Some(saved));
    }
}

#[test]
fn a_link_keeps_a_models_engine_and_address_and_a_runs_set_up() {
    for thing in one_of_each() {
        let mut scenario = view_for(&thing);
        scenario.use_saved(&thing).unwrap();
        assert!(open(&scenario.link()).uses(&thing), "{thing:?}");
        let needs_version_2 = matches!(thing, Saved::Model(_) | Saved::Runs { .. });
        assert_eq!(scenario.link().ends_with("&v=2"), needs_version_2);
    }
}

#[test]
fn what_is_newer_or_damaged_is_never_written_over_and_is_exported() {
    let thing = [Saved::Chip(chip("Garage", "900"))];
    let Entry { key, text, .. } = holding(&thing).entries.remove(0);
    let newer = text.replace("\"version\":4", "\"version\":5");
    let library = Library::read([(key, newer.clone()), ("tokenpace:x".into(), "{ broken".into())]);
    let library = revised(&library, &library.keep(&thing));
    assert_eq!((library.unreadable(), &library.entries[0].text), (2, &newer));
    assert_ne!(library.entries[0].key, library.entries[2].key);
    let backup = Backup::read(&library.to_backup()).unwrap().unwrap();
    assert_eq!(backup, Backup { saved: thing.into(), unreadable: 2 });
}

#[test]
fn a_backup_holds_everything_and_a_damaged_one_is_refused() {
    let text = holding(&one_of_each()).to_backup();
    assert_eq!(Backup::read(&text).unwrap().unwrap().saved, one_of_each());
    assert!(
        Backup::read(&text[..text.len() - 9]).unwrap().unwrap_err().to_string().contains("damaged")
    );
    assert!(Backup::read(&benchmark("vllm.json")).is_none());
}

#[test]
fn a_corrected_chip_is_corrected_in_its_runs_and_prices_and_on_screen_until_undone() {
    let (things, mut scenario) = (one_of_each(), open("chips=h200"));
    things.iter().for_each(|thing| scenario.use_saved(thing).unwrap());
    let (before, library) = (scenario.links(), holding(&things));
    let (old, new) = (&things[0], &Saved::Chip(chip("Shed", "1000")));
    let revision = library.correct(old, new).unwrap();
    let corrected = revised(&library, &revision);
    assert_eq!(corrected.models_and_chips().chips, [chip("Shed", "1000")]);
    scenario.follow(Some(old), Some(new)).unwrap();
    let is_followed = |thing: &Saved| matches!(thing, Saved::Model(_)) || scenario.uses(thing);
    assert!(corrected.saved().count() == 5 && corrected.saved().all(is_followed));
    assert!(!scenario.link().contains("garage"));

    let undone = revised(&corrected, &revision.inverse());
    assert!(
        undone.entries.len() == 5 && undone.entries.iter().all(|it| library.entries.contains(it))
    );
    scenario.follow(Some(new), Some(old)).unwrap();
    assert_eq!(scenario.links(), before);
}

#[test]
fn deleted_runs_and_prices_leave_the_estimates_and_can_come_back() {
    for thing in &one_of_each()[2..] {
        let mut scenario = view_for(thing);
        scenario.use_saved(thing).unwrap();
        scenario.follow(Some(thing), None).unwrap();
        assert!(!scenario.uses(thing));
        scenario.follow(None, Some(thing)).unwrap();
        assert!(open(&scenario.link()).uses(thing));
    }
}

#[test]
fn two_tabs_that_correct_one_thing_keep_both_corrections() {
    let old = Saved::Chip(chip("Garage", "900"));
    let library = holding(std::slice::from_ref(&old));
    let [first, second] =
        ["One", "Two"].map(|name| library.correct(&old, &Saved::Chip(chip(name, "900"))).unwrap());
    assert_eq!(revised(&revised(&library, &first), &second).saved().count(), 2);
}

#[test]
fn a_typed_price_replaces_the_last_unless_that_was_named() {
    let price =
        |name: &str, usd| Saved::Price { name: name.into(), item: Item::Part(Part::Frame), usd };
    let library = holding(&[price("", 900.0), price("A shop", 800.0)]);
    let library = revised(&library, &library.keep_price(&price("", 850.0)));
    assert!(library.saved().eq(&[price("A shop", 800.0), price("", 850.0)]));
    assert_eq!(library.prices_to_offer(&open("")), [price("A shop", 800.0)]);
    assert_eq!(library.prices_to_offer(&open("parts=frame:1")), []);
}

#[test]
fn a_renamed_model_keeps_its_layers() {
    let mut model = Model::own("Mine", &Model::find("gpt-oss-20b", &[]).unwrap().shape).unwrap();
    model = model.renamed("Mine", model_from_the_hub().origin());
    assert_eq!(ModelEdit::of(&model).applied_to(&model).unwrap(), model);
    let renamed =
        ModelEdit { name: "Other".into(), ..ModelEdit::of(&model) }.applied_to(&model).unwrap();
    assert_eq!((&renamed.shape, renamed.origin()), (&model.shape, model.origin()));
}

fn edited(model: &Model, index: usize, text: &str) -> Result<Model, edits::EditError> {
    let mut edit = ModelEdit::of(model);
    edit.figures[index] = text.into();
    edit.applied_to(model)
}

#[test]
fn a_typed_dense_model_stays_dense_when_its_total_is_corrected() {
    let typed = |total, active| by_hand::model("Mine", total, active, "100").unwrap().model;
    let corrected = edited(&typed("3B", ""), 0, "32B").unwrap().shape;
    assert!(!corrected.has_experts());
    assert_eq!(corrected.blocks, typed("32B", "").shape.blocks);
    assert_near(corrected.active_parameters(), 32e9, 1e-6, "active");
    assert!(!edited(&typed("32B", ""), 0, "3B").unwrap().shape.has_experts());
    assert!(edited(&typed("32B", ""), 1, "3B").unwrap().shape.has_experts());
    assert!(!edited(&typed("32B", "3B"), 1, "").unwrap().shape.has_experts());
    let refusal = edited(&typed("32B", "3B"), 0, "2B").unwrap_err().to_string();
    assert!(refusal.contains("cannot be more than total"), "{refusal}");
}

#[test]
fn correcting_one_figure_of_any_model_changes_only_that_figure() {
    let typed = [("3B", ""), ("30B", "3B")]
        .map(|(total, active)| by_hand::model("", total, active, "").unwrap().model.shape);
    let figures = |shape: &Shape| {
        let cache = shape.cache_per_token(KvFormat::F16).0 / 1024.0;
        [shape.total_parameters(), shape.active_parameters(), cache]
    };
    let width = |shape: &Shape| shape.size(shape.files[0].bits).0 / shape.total_parameters();
    for mut shape in Model::all().iter().map(|model| model.shape.clone()).chain(typed) {
        let size = crate::units::Bytes(shape.total_parameters() * 0.7);
        shape.files =
            vec![KnownFile::of_size(&shape, Format::with_id("q4_k_m").unwrap(), size).unwrap()];
        let model =
            Model::own("Mine", &shape).unwrap().renamed("Mine", model_from_the_hub().origin());
        if shape.has_experts() {
            let dense = edited(&model, 1, "").unwrap().shape;
            assert_near(dense.active_parameters(), shape.total_parameters(), 1e-4, "made dense");
            assert_near(figures(&dense)[2], figures(&shape)[2], 1e-4, "made dense");
        }
        for (index, factor) in [(0, 1.7), (0, 0.9), (1, 0.6), (2, 0.8), (2, 2.3)] {
            let mut expected = figures(&shape);
            expected[index] = (expected[index] * factor).ceil();
            if index == 0 && !shape.has_experts() {
                expected[1] = expected[0];
            }
            let (result, what) = (
                edited(&model, index, &expected[index].to_string()),
                format!("{index} of {shape}"),
            );
            if expected[index] == 0.0 {
                assert!(result.is_err(), "{what}");
                continue;
            }
            let result = result.unwrap_or_else(|cause| panic!("{what}: {cause}"));
            for (found, expected) in figures(&result.shape).into_iter().zip(expected) {
                assert_near(found, expected, 1e-4, &what);
            }
            assert_near(width(&result.shape), width(&shape), 1e-4, &what);
            assert_eq!((result.shape.context, result.origin()), (shape.context, model.origin()));
            if index == 2 || (index == 0 && shape.output > 0.0) {
                assert_eq!(
                    (result.shape.blocks, &result.shape.architecture),
                    (shape.blocks, &shape.architecture)
                );
            }
        }
    }
}

#[test]
fn a_corrected_chip_keeps_its_price_and_is_corrected_in_the_remembered_machine() {
    let [old, new] = [("24", "900"), ("48", "1000")].map(|(memory, bandwidth)| {
        Arc::new(by_hand::chip("Garage", memory, bandwidth, "70", "geforce").unwrap())
    });
    let owning = |chip: &Arc<Chip>| {
        let (mut scenario, one) =
            (open("view=machine&offload=64&prices=rtx-3090:24:555"), Setup::single(chip.clone()));
        scenario.machine.setup = Some(Setup { count: 2, ..one.clone() });
        scenario
            .use_saved(&Saved::Price { name: String::new(), item: Item::Chip(one), usd: 649.0 })
            .unwrap();
        scenario
    };
    let (mut scenario, expected) = (owning(&old), owning(&new));
    let (old, new, remembered) = (
        Saved::Chip(old),
        Saved::Chip(new),
        scenario.machine.hardware().map(Scenario::machine_link).unwrap(),
    );
    assert_eq!(
        Scenario::machine_following(&remembered, &old, &new),
        expected.machine.hardware().map(Scenario::machine_link)
    );
    assert_eq!(Scenario::machine_following("machine=rtx-3090", &old, &new), None);
    scenario.follow(Some(&old), Some(&new)).unwrap();
    assert_eq!(scenario.links(), expected.links());
}

#[test]
fn an_edit_is_kept_though_another_tab_deleted_what_it_corrects() {
    let [old, new] = ["Garage", "Shed"].map(|name| Saved::Chip(chip(name, "900")));
    for saved in [&old, &new] {
        let revision = Library::default().correct(&old, saved).unwrap();
        assert!(revised(&Library::default(), &revision).saved().eq([saved]));
    }
}

#[test]
fn corrected_runs_change_only_what_was_corrected() {
    let runs = runs_on(&chip("Garage", "900"));
    assert_eq!(RunsEdit::of(&runs).applied_to(&runs).unwrap(), runs);
    let with_speeds = |speeds: [&str; 3]| RunsEdit {
        speeds: speeds.map(String::from).into(),
        ..RunsEdit::of(&runs)
    };
    let machine = open("machine=rtx-3090+rtx-3060").machine.setup.unwrap();
    let edit = RunsEdit { machine: machine.clone(), ..with_speeds(["", "99,5", " "]) };
    let [OwnRun { run, .. }] = &edit.applied_to(&runs).unwrap()[..] else { unreachable!() };
    assert_eq!((&run.setup, run.tokens_per_s, run.depth), (&machine, Some(99.5), 2000));
    let refusal = with_speeds(["1", "fast", "1"]).applied_to(&runs).unwrap_err().to_string();
    assert!(refusal.starts_with("Run 2") && refusal.contains("“fast”"), "{refusal}");
}

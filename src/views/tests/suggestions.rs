use crate::catalog::{Chip, Model};
use crate::estimate::{Effect, Request};
use crate::report::suggestions::{UnstatedSize, machines, models};
use crate::scenario::{Change, Scenario};
use crate::testing::open;

/// What Enter takes.
fn first_model(text: &str) -> Option<String> {
    models(text, &[], &Scenario::default().compare.config)
        .first()
        .filter(|found| found.is_exact)
        .map(|found| found.value.model.id.clone())
}

/// What Enter takes.
fn first_machine(text: &str) -> Option<String> {
    machines(text, &[], UnstatedSize::Largest)
        .first()
        .filter(|found| found.is_exact)
        .map(|found| found.value.entry())
}

#[test]
fn models_are_found_as_people_type_them() {
    let cases = [
        ("llama 70b", "llama-3.3-70b"),
        ("llama3.1:8b", "llama-3.1-8b"),
        ("meta-llama/Llama-3.3-70B-Instruct", "llama-3.3-70b"),
        ("GPT OSS 120", "gpt-oss-120b"),
        ("deepseek-r1", "deepseek-r1"),
        ("qwen 7b", "qwen2.5-7b"),
        ("llama 70b q4_k_m", "llama-3.3-70b"),
        ("qwen3 coder 30b", "qwen3-coder-30b-a3b"),
        ("Qwen/Qwen3-4B-Instruct-2507", "qwen3-4b-instruct-2507"),
        ("qwen3 32", "qwen3-32b"),
        ("qwen 3 8b", "qwen3-8b"),
        ("qwq", "qwq-32b"),
        ("qwen3:8b-q8_0", "qwen3-8b"),
        ("llama3.1:8b-instruct-q8_0", "llama-3.1-8b"),
        ("gemma3:12b-it-qat", "gemma-3-12b"),
        ("Meta-Llama-3.1-8B-Instruct-Q4_K_M.gguf", "llama-3.1-8b"),
    ];
    for (text, id) in cases {
        assert_eq!(first_model(text).as_deref(), Some(id), "{text}");
    }
    assert_eq!([first_model("gpt-9"), first_model("<>"), first_model("模型")], [None, None, None]);
}

#[test]
fn machines_are_found_by_chip_product_or_nickname() {
    let cases = [
        ("4090 desktop", "rtx-4090"),
        ("3060 laptop", "rtx-3060-laptop"),
        ("3060 12gb", "rtx-3060"),
        ("1080 ti", "gtx-1080-ti"),
        ("4070 ti", "rtx-4070-ti"),
        ("780m", "radeon-780m"),
        ("iris xe", "intel-iris-xe"),
        ("strix halo", "ryzen-ai-max-395"),
        ("2x 3090", "2x-rtx-3090"),
        ("m4 pro 20 48", "m4-pro-20c:48"),
        ("macbook pro m4 pro", "m4-pro-20c:48"),
        ("MacBook", "m5-max-40c"),
        ("2x 4070", "2x-rtx-4070"),
        ("4060 ti 8gb", "rtx-4060-ti:8"),
        ("3090 + 3060 12gb", "rtx-3090+rtx-3060"),
        ("2x 3090+p40", "2x-rtx-3090+tesla-p40"),
        ("ryzen ai max+ 395", "ryzen-ai-max-395"),
        ("no gpu", "cpu-ddr5-2ch"),
        ("mac mini m6 32", "m6"),
        ("mac mini m4", "m4-10c"),
        ("dual 3090", "2x-rtx-3090"),
        ("3090 x2", "2x-rtx-3090"),
        ("8xh100", "8x-h100-sxm"),
        ("evo x2", "ryzen-ai-max-395"),
        ("3090", "rtx-3090"),
        ("rtx3090", "rtx-3090"),
        ("4070 ti super", "rtx-4070-ti-super"),
        ("7900 xt", "rx-7900-xt"),
        ("h100", "h100-sxm"),
        ("dgx spark", "dgx-spark"),
        ("macbook pro m4", "m4-10c"),
        ("macbook pro m4 pro 20", "m4-pro-20c:48"),
        ("GX10", "dgx-spark"),
        ("mac studio m3 ultra 80", "m3-ultra-80c"),
        ("m4 max 64 GB", "m4-max-40c:64"),
        // Only the Mac mini is sold with this chip and 64 GB.
        ("mbp m4 pro 20", "m4-pro-20c:48"),
    ];
    for (text, entry) in cases {
        assert_eq!(first_machine(text).as_deref(), Some(entry), "{text}");
    }
}

#[test]
fn a_download_names_its_format_too() {
    let format = |text| {
        models(text, &[], &Scenario::default().compare.config)[0]
            .value
            .format
            .map(|format| format.id.as_str())
    };
    assert_eq!(format("qwen3:8b-q4_K_M"), Some("q4_k_m"));
    assert_eq!(format("Qwen3-8B-UD-Q4_K_XL.gguf"), Some("ud-q4_k_xl"));
    assert_eq!(format("mlx-community/Qwen3-8B-8bit"), Some("8"));
    assert_eq!(format("gemma 4"), None);
}

#[test]
fn a_machine_that_is_not_listed_is_never_passed_off_as_another() {
    let near = "4070 16gb; legion 5 4060; 7900; l40; rtx 50; m2 32gb; i7-12700k; gtx 1630; \
        2x 4075 ti; 4075 + 3060; 3090 + 4070 16gb";
    for text in near.split("; ") {
        let first = &machines(text, &[], UnstatedSize::Largest)[0];
        assert!(!first.is_exact, "{text} passes for {}", first.label);
    }

    for (text, entry) in [("epyc 9654", "cpu-ddr5-12ch"), ("i7-12700k", "cpu-ddr5-2ch")] {
        assert_eq!(machines(text, &[], UnstatedSize::Largest)[0].value.entry(), entry);
    }
    for text in ["ryzen 5 5600", "n100"] {
        let names: Vec<_> = machines(text, &[], UnstatedSize::Largest)
            .into_iter()
            .map(|found| found.label)
            .collect();
        assert!(
            names.contains(&"CPU with DDR4".into())
                && names.iter().all(|name| name.contains("CPU")),
            "{names:?}"
        );
    }
}

#[test]
fn a_model_that_is_not_listed_is_never_passed_off_as_another() {
    let near = "llama 3 8b; llama3 70b; llama 3; qwen3 27b; qwen3 3b; qwen 15b; gemma 4 4b; \
        deepseek v2; deepseek v4; phi 4 reasoning; mistral 7b v0";
    for text in near.split("; ") {
        let first = &models(text, &[], &Scenario::default().compare.config)[0];
        assert!(!first.is_exact, "{text} passes for {}", first.label);
    }
}

#[test]
fn everything_is_found_first_by_its_own_name() {
    for model in Model::all() {
        assert_eq!(first_model(&model.name).as_ref(), Some(&model.id));
    }
    for chip in Chip::all() {
        assert_eq!(
            machines(&chip.short_name, &[], UnstatedSize::Largest)[0].value.chip.id,
            chip.id
        );
    }
}

#[test]
fn an_owner_gets_the_smallest_size_unless_they_type_one() {
    let owned = |text| machines(text, &[], UnstatedSize::Smallest)[0].value.memory_gib;
    assert_eq!(["macbook air m2", "macbook air m2 24gb", "no gpu"].map(owned), [8.0, 24.0, 16.0]);
}

#[test]
fn a_name_that_several_cards_share_asks_which() {
    let cases = [
        ("3060", "rtx-3060 rtx-3060-laptop rtx-3060-8gb"),
        ("rtx 4090", "rtx-4090 rtx-4090-laptop"),
        ("4060 ti", "rtx-4060-ti rtx-4060-ti:8"),
    ];
    for (text, entries) in cases {
        let found = machines(text, &[], UnstatedSize::Smallest);
        assert!(!found[0].is_exact, "{text}");
        assert!(
            entries.split(' ').zip(&found).all(|(entry, it)| it.value.entry() == entry),
            "{text}"
        );
    }
}

#[test]
fn common_chips_come_first() {
    let first = |text| machines(text, &[], UnstatedSize::Smallest)[0].value.entry();
    assert_eq!(["rtx", "gtx"].map(first), ["rtx-3060", "gtx-1650"]);
}

#[test]
fn a_card_that_is_not_listed_takes_its_relative_and_its_own_vram() {
    for (text, relative, gib) in
        [("2080 ti 22gb", "rtx-2080-ti", 22.0), ("gtx 1630 4 GB", "gtx-1650", 4.0)]
    {
        let setup = machines(text, &[], UnstatedSize::Smallest).remove(0).value;
        assert_eq!((setup.chip.relative, setup.memory_gib), (Some(relative), gib));
        let scenario = Scenario::default().with([
            Change::Model(Model::find("llama-3.2-3b", &[]).unwrap()),
            Change::Chips(vec![setup]),
        ]);
        let reopened = open(&scenario.link());
        assert_eq!(reopened.compare.setups, scenario.compare.setups);
        let speed = reopened.estimators()[0].estimate(Request::single(512, 128)).speed.unwrap();
        assert!(speed.untested.contains(&Effect::OwnChip));
    }
}

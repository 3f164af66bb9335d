use super::*;
use crate::estimate::Workload;
use crate::testing::assert_near;
use crate::text::records::Records;
use crate::units::Bytes;
use std::collections::BTreeSet;

fn shape(id: &str) -> Shape {
    Model::find(id, &[]).unwrap_or_else(|| panic!("no model {id}")).shape.clone()
}

fn oracles() -> Records {
    Records::shipped(include_str!("../../tests/data/oracles.csv"))
}

fn in_base_units(value: f64, unit: &str) -> f64 {
    value
        * match unit {
            "MiB" => 1024.0 * 1024.0,
            "GiB" => Bytes::from_gib(1.0).0,
            "billion" => 1e9,
            _ => 1.0,
        }
}

#[test]
fn every_row_of_every_data_file_is_read_and_has_its_own_id() {
    let ids = |text| -> Vec<String> {
        Records::shipped(text).iter().map(|row| row.text("id").into()).collect()
    };
    let files = [
        (
            ids(include_str!("../../assets/data/chips.csv")),
            Chip::all().iter().map(|it| &it.id).collect::<Vec<_>>(),
        ),
        (
            ids(include_str!("../../assets/data/models.csv")),
            Model::all().iter().map(|it| &it.id).collect(),
        ),
        (
            ids(include_str!("../../assets/data/formats.csv")),
            Format::all().iter().map(|it| &it.id).collect(),
        ),
        (
            ids(include_str!("../../assets/data/families.csv")),
            Family::all().iter().map(|it| &it.id).collect(),
        ),
    ];
    for (written, read) in files {
        assert_eq!(written.iter().collect::<Vec<_>>(), read);
        assert_eq!(written.iter().collect::<BTreeSet<_>>().len(), written.len());
        assert!(!written.iter().any(|id| id.starts_with(OWN_PREFIX)));
    }
    assert!(Chip::all().iter().all(|chip| chip.memory_options.contains(&chip.default_memory)));
    for row in Records::shipped(include_str!("../../assets/data/prices.csv")).iter() {
        let (entry, mut problems) =
            (format!("{}:{}", row.text("chip"), row.text("memory_gb")), Vec::new());
        let setup = Setup::read(&entry, &[], &mut problems).unwrap();
        assert_eq!(
            (Price::listed(&setup).map(|it| it.dollars), problems),
            (row.number("usd"), vec![])
        );
    }
}

#[test]
fn every_chip_has_its_sources_and_notes() {
    for chip in Chip::all() {
        assert!(chip.sources().next().is_some(), "{}", chip.id);
    }
    let h100 = Chip::find("h100-pcie", &[]).unwrap();
    assert_eq!(h100.notes(), "An 80 GB H100 reports about 79 GiB");
    assert_eq!(h100.usable_share, Some(79.0 / 80.0));
}

#[test]
fn caches_match_what_engines_logged() {
    let table = oracles();
    let logged = table
        .iter()
        .filter(|row| row.text("what").contains("kv_") || row.text("what").contains("state"));
    let checked = logged.map(|row| {
        let shape = shape(row.text("model"));
        let format =
            KvFormat::find(row.text("quant").trim_start_matches("kv:")).unwrap_or(KvFormat::F16);
        let tokens = row.number("context").unwrap_or(0.0);
        let of = |keep: fn(&Attention) -> bool, slack: f64| -> Bytes {
            shape
                .attention
                .iter()
                .filter(|it| keep(it))
                .map(|it| it.cache(tokens, format, slack))
                .sum()
        };
        let found = match row.text("what") {
            "kv_cache" | "kv_cache_with_indexer" => of(|_| true, 0.0),
            "kv_cache_no_window_saving" => of(|_| true, tokens),
            "kv_cache_global_layers" => of(|it| it.window == 0.0, 0.0),
            // The log gives the cells that were allocated.
            "kv_cache_sliding_layers" => of(|it| it.window > 0.0, tokens),
            "recurrent_state_per_sequence" => shape.recurrent.state_bytes(),
            other => panic!("{other}"),
        };
        let expected = in_base_units(row.number("value").unwrap(), row.text("unit"));
        assert_near(found.0, expected, 0.01, &row.cells.join(" "));
    });
    assert_eq!(checked.count(), 27);
}

#[test]
fn parameters_and_cache_per_token_match_the_published_ones() {
    let table = Records::shipped(include_str!("../../tests/data/published-sizes.csv"));
    for row in table.iter() {
        let (id, shape) = (row.text("model"), shape(row.text("model")));
        assert_eq!(
            Some(shape.cache_per_token(KvFormat::F16).0),
            row.number("kv_bytes_per_token"),
            "{id}"
        );
        if let Some(exact) = row.number("exact_parameters") {
            assert_near(shape.total_parameters(), exact, 0.01, id);
        }
    }
    assert_eq!(table.iter().map(|row| row.text("model")).collect::<BTreeSet<_>>().len(), 46);
}

#[test]
fn standard_formats_have_the_logged_file_sizes() {
    let table = oracles();
    let sizes = table.iter().filter(|row| row.text("what").starts_with("tensor_"));
    // Unsloth's mixes are no standard: their sizes are copied into the catalog, not predicted.
    let checked = sizes.filter(|row| !row.text("quant").starts_with("UD-")).map(|row| {
        let name = match row.text("quant") {
            "MXFP4 experts + 16-bit rest" => "f16",
            "MXFP4 (ggml-org)" => "mxfp4",
            "AWQ int4 g128" => "awq-4bit",
            name => name,
        };
        let model = Model::find(row.text("model"), &[]).unwrap();
        let share = if model.shape.total_parameters() < 4e9 { 0.06 } else { 0.03 };
        let found = Workload::plain(model, Format::find(name).unwrap()).weights();
        let expected = in_base_units(row.number("value").unwrap(), row.text("unit"));
        assert_near(found.0, expected, share, &row.cells.join(" "));
    });
    assert_eq!(checked.count(), 31);
}

#[test]
fn known_right_answers_about_shapes() {
    let per_token = |id| shape(id).cache_per_token(KvFormat::F16).0;
    let gib = |id, tokens| shape(id).cache(tokens, KvFormat::F16, 0.0).gib();
    assert_eq!(
        ["llama-3.3-70b", "deepseek-v3", "qwen3-4b"].map(per_token),
        [327_680.0, 70_272.0, 147_456.0]
    );
    assert_eq!(gib("llama-3.3-70b", 131_072.0), 40.0);
    assert_near(gib("gemma-3-27b", 131_072.0), 10.4, 0.01, "Gemma 3's windows");
    assert_near(gib("qwen3.5-27b", 262_144.0) - 16.0, 150.0 / 1024.0, 0.01, "Qwen3.5's state");
    assert_near(shape("deepseek-v3").total_parameters(), 671e9, 0.01, "DeepSeek V3");
    assert_near(shape("deepseek-v3").active_parameters(), 37e9, 0.02, "DeepSeek V3, active");
    assert!(shape("qwen2.5-7b").attention.iter().all(|group| group.window == 0.0));
}

#[test]
fn models_share_runs_only_with_their_own_shape() {
    let twinned = Model::all().iter().filter(|it| it.twin != it.id).map(|it| (&*it.id, &*it.twin));
    let expected = [("qwen3.6-27b", "qwen3.5-27b"), ("qwen3.6-35b-a3b", "qwen3.5-35b-a3b")];
    assert_eq!(twinned.collect::<Vec<_>>(), expected);
}

#[test]
fn every_shape_survives_its_text() {
    for model in Model::all() {
        assert_eq!(Shape::from_text(&model.shape.to_text()).as_ref(), Ok(&model.shape));
    }
}

#[test]
fn an_engine_is_only_used_where_it_runs() {
    let choose = |wanted, chip, format| {
        Engine::choose(
            Engine::find(wanted),
            &Chip::find(chip, &[]).unwrap(),
            Format::find(format).unwrap(),
        )
        .id()
    };
    assert_eq!(choose("", "m4-pro-20c", "4"), "mlx");
    assert_eq!(choose("", "m4-pro-20c", "q4_k_m"), "llama.cpp");
    assert_eq!(choose("", "dgx-spark", "4"), "llama.cpp");
    assert_eq!(choose("", "h100-sxm", "4"), "vllm");
    assert_eq!(choose("mlx", "rtx-5090", "4"), "llama.cpp");
    assert_eq!(choose("tensorrt-llm", "mi300x", "4"), "vllm");
    assert_eq!(choose("sglang", "rtx-5090", "4"), "sglang");
}

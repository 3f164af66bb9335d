use super::*;
use crate::testing::{assert_near, number, open, table};
use crate::text::records::Record;
use crate::units::Bytes;
use itertools::Itertools;

fn shape(id: &str) -> Shape {
    Model::find(id, &[]).unwrap_or_else(|| panic!("no model {id}")).shape.clone()
}

/// Checks each figure that an engine logged and `is_wanted`, against `found` and a tolerance.
fn check_oracles(is_wanted: fn(&Record) -> bool, found: fn(Record) -> (Bytes, f64)) {
    let oracles = table("tests/data/oracles.csv", "model");
    assert!(oracles.iter().any(|row| is_wanted(&row)));
    for row in oracles.iter().filter(is_wanted) {
        let unit = match row.text("unit") {
            "MiB" => 1024.0 * 1024.0,
            "GiB" => Bytes::from_gib(1.0).0,
            _ => 1.0,
        };
        let (Bytes(found), share) = found(row);
        assert_near(found, number(row, "value").unwrap() * unit, share, &row.cells.join(" "));
    }
}

#[test]
fn ids_are_unique_and_none_looks_like_a_users() {
    for file in [
        "chips",
        "models",
        "checkpoints",
        "formats",
        "families",
        "interconnects",
        "memory-policies",
    ] {
        let rows = table(&format!("assets/data/{file}.csv"), "id");
        let ids = || rows.iter().map(|row| row.text("id").to_lowercase());
        assert_eq!(ids().duplicates().next(), None, "{file}");
        assert_eq!(ids().find(|id| id.starts_with(OWN_PREFIX)), None, "{file}");
    }
}

#[test]
fn rows_name_only_what_the_other_files_have() {
    for Price { chip, memory_gb, count, kind, date, .. } in Price::all() {
        let setup = &open(&format!("chips={count}x-{chip}:{memory_gb}")).compare.setups[0];
        match count {
            1 => assert_eq!(Price::of(setup).filter(|it| it.kind == *kind).count(), 1, "{chip}"),
            _ => assert!(Price::of_server(setup).is_some(), "{chip}"),
        }
        assert!(date.is_some() || !kind.is_current(), "the {kind} price of {chip} has no date");
    }
    for &part in <Part as strum::VariantArray>::VARIANTS {
        let facts = part.facts();
        assert_eq!((facts.id, facts.usd.is_some()), (part, facts.date.is_some()));
    }
    for Rental { chip, .. } in Rental::all() {
        assert!(Chip::find(chip, &[]).is_some(), "{chip} is for rent");
    }
    for ApiPrice { model, .. } in ApiPrice::all() {
        assert!(Model::find(model, &[]).is_some(), "{model} has an API price");
    }
    for Product { name, chip, memory_gb, .. } in Product::all() {
        let sold = &Chip::find(chip, &[]).unwrap().memory_options;
        assert!(memory_gb.iter().all(|size| sold.contains(size)), "{name} with {chip}");
    }
    for row in table("assets/data/checkpoints.csv", "id").iter() {
        assert!(Model::find(row.text("id"), &[]).is_some(), "the shape of {}", row.text("id"));
    }
    for Download { model, formats, id, .. } in Download::all() {
        assert!(Model::find(model, &[]).is_some(), "{id} is of {model}");
        assert!(
            formats.iter().all(|id| id == Download::AS_RELEASED || Format::with_id(id).is_some())
        );
        assert!(
            id.chars().all(|c| c.is_ascii_alphanumeric() || "/:._-".contains(c)),
            "{id} needs quoting"
        );
    }
    let listed =
        Download::all().iter().flat_map(|it| it.files.iter().filter(|file| it.lists(&file.format)));
    assert_eq!(listed.count(), table("assets/data/files.csv", "model").iter().count());
    let rated = Rating::all().iter().map(|rating| &rating.model);
    let described = Traits::all()
        .iter()
        .map(|traits| &traits.model)
        .chain(Parsers::all().iter().map(|it| &it.model))
        .chain(Projector::all().iter().map(|it| &it.model));
    for model in rated.chain(described).chain(FormatLoss::all().iter().map(|loss| &loss.model)) {
        assert!(Model::find(model, &[]).is_some(), "{model}");
    }
    assert!(Rating::all().iter().map(|rating| (&rating.model, &rating.scale.id)).all_unique());
    assert!(super::support::Support::all().is_sorted_by(|a, b| a.model_type < b.model_type));
    for Family { id, design, .. } in Family::all() {
        assert!(Family::with_id(design).is_some(), "the design of {id}");
    }
}

#[test]
fn every_chip_has_a_source_and_is_sold_in_its_default_size() {
    for chip in Chip::all() {
        let is_sold = chip.memory_options.contains(&chip.default_memory);
        assert!(is_sold && !chip.notes().unwrap().source.is_empty(), "{}", chip.id);
    }
}

#[test]
fn a_bad_row_is_named_with_its_file_and_cause() {
    let chips = include_str!("../../assets/data/chips.csv");
    for (good, bad, cause) in [
        (",spark,", ",flint,", "no “flint”"),
        (",273,125,", ",fast,125,", "bandwidth_gb_s cannot be “fast”"),
    ] {
        let error =
            data::read::<Chip>("chips.csv", &chips.replace(good, bad)).unwrap_err().to_string();
        assert!(
            error.starts_with("chips.csv, in the row of “dgx-spark”") && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn caches_match_what_engines_logged() {
    let is_cache =
        |row: &Record| ["kv_", "state"].iter().any(|word| row.text("what").contains(word));
    check_oracles(is_cache, |row| {
        let (shape, tokens) = (shape(row.text("model")), number(row, "context").unwrap_or(0.0));
        let kv =
            KvFormat::find(row.text("quant").trim_start_matches("kv:")).unwrap_or(KvFormat::F16);
        let of = |keep: fn(&&Attention) -> bool, slack: f64| {
            shape.attention.iter().filter(keep).map(|group| group.cache(tokens, kv, slack)).sum()
        };
        let found = match row.text("what") {
            "kv_cache" | "kv_cache_with_indexer" => of(|_| true, 0.0),
            "kv_cache_no_window_saving" => of(|_| true, tokens),
            "kv_cache_global_layers" => of(|group| group.window == 0.0, 0.0),
            // The log gives the cells that were allocated.
            "kv_cache_sliding_layers" => of(|group| group.window > 0.0, tokens),
            "recurrent_state_per_sequence" => shape.recurrent.state_bytes(),
            other => panic!("{other}"),
        };
        (found, 0.01)
    });
}

#[test]
fn parameters_and_cache_per_token_match_the_published_ones() {
    for row in table("tests/data/published-sizes.csv", "model").iter() {
        let (id, shape) = (row.text("model"), shape(row.text("model")));
        let per_token = shape.cache_per_token(KvFormat::F16).0;
        assert_eq!(Some(per_token), number(row, "kv_bytes_per_token"), "{id}");
        if let Some(exact) = number(row, "exact_parameters") {
            assert_near(shape.total_parameters(), exact, 0.01, id);
        }
    }
}

#[test]
fn standard_formats_have_the_logged_file_sizes() {
    // Unsloth's mixes are no standard: their sizes are copied into the catalog, not predicted.
    let is_standard = |row: &Record| {
        row.text("what").starts_with("tensor_") && !row.text("quant").starts_with("UD-")
    };
    check_oracles(is_standard, |row| {
        let name = match row.text("quant") {
            "MXFP4 experts + 16-bit rest" => "f16",
            "MXFP4 (ggml-org)" => "mxfp4",
            "AWQ int4 g128" => "awq-4bit",
            name => name,
        };
        let model = Model::find(row.text("model"), &[]).unwrap();
        let share = if model.shape.total_parameters() < 4e9 { 0.06 } else { 0.03 };
        (model.shape.size(model.shape.bits(Format::find(name).unwrap(), Runtime::Ggml)), share)
    });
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
    let shape_id = |id| Model::find(id, &[]).unwrap().shape_id.clone();
    assert_eq!(
        ["qwen3.6-27b", "qwen3.6-35b-a3b"].map(shape_id),
        ["qwen3.5-27b", "qwen3.5-35b-a3b"]
    );
    // The same layers and experts, but for an indexer that adds to the cache.
    assert_ne!(shape_id("deepseek-v3.2"), shape_id("deepseek-v3"));
}

#[test]
fn every_shape_survives_its_text() {
    for model in Model::all() {
        assert_eq!(model.shape.to_string().parse::<Shape>().as_ref(), Ok(&model.shape));
    }
}

#[test]
fn a_checkpoint_has_its_own_context_and_shares_its_shapes_runs() {
    let [base, checkpoint] =
        ["qwen3-30b-a3b", "qwen3-coder-30b-a3b"].map(|id| Model::find(id, &[]).unwrap());
    assert_eq!([base.shape.context, checkpoint.shape.context], [40_960.0, 262_144.0]);
    assert_eq!(checkpoint.shape_id, base.id);
    assert_eq!(Model::all().iter().map(|model| &model.id).duplicates().next(), None);
    assert!(Model::all().iter().all(|model| !model.shape.architecture.is_empty()));
}

#[test]
fn the_ladder_rises() {
    let sizes = Model::ladder().map(|model| model.shape.total_parameters()).collect_vec();
    assert!(sizes.len() == 12 && sizes.is_sorted(), "{sizes:?}");
}

#[test]
fn every_rule_has_a_version_and_a_source_and_names_only_what_exists() {
    for row in table("assets/data/engine-rules.csv", "engine").iter() {
        assert!(["version", "status", "source"].iter().all(|column| !row.text(column).is_empty()));
    }
    for rule in Rule::all() {
        assert_eq!(rule.then == Consequence::Refuse, rule.says.ends_with('.'), "{rule:?}");
        for Condition { subject, values, .. } in &rule.when.0 {
            let exists = |value: &String| match subject {
                Subject::Family => Family::with_id(value).is_some(),
                Subject::Platform => value.parse::<Platform>().is_ok(),
                Subject::Format => {
                    Format::all().iter().any(|format| format.is_among(std::slice::from_ref(value)))
                }
                Subject::Kv => KvFormat::find(value).is_some(),
                Subject::Split => value.parse::<Split>().is_ok(),
                Subject::Drafter => ["model", "head"].contains(&value.as_str()),
                Subject::HeadsNotIn | Subject::FromGib | Subject::FromChips => {
                    value.parse::<u32>().is_ok()
                }
                Subject::Type => Shape::is_architecture(value),
                _ => false,
            };
            assert!(values.iter().all(exists), "{rule:?}");
        }
    }
}

#[test]
fn released_experts_cap_a_size_from_above_only() {
    let gb = |link: &str| open(link).compare.config.weights().gb();
    assert_near(
        gb("model=deepseek-v4-flash&precision=iq2_xxs"),
        76.0,
        0.03,
        "284B at about 2.1 bits",
    );
    assert_near(gb("model=deepseek-v4-flash&precision=q8_0"), 155.0, 0.03, "as released");
    // Its rows of 2,880 weights do not divide into blocks of 256.
    assert!(gb("model=gpt-oss-120b&precision=q2_k") > 60.0);
}

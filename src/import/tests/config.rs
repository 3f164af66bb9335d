use super::{CONFIG, Memory, assert_refused, import, import_files, with};
use crate::catalog::{KvFormat, Model, Shape};
use crate::testing::{assert_near, number, sample, table};

fn shape(config: &str) -> Shape {
    import(config).unwrap().model.shape
}

#[test]
fn a_config_gives_the_sizes_worked_by_hand() {
    let shape = shape(CONFIG);
    let attention = 12 * 1024 * (2 * 16 * 128 + 2 * 4 * 128);
    let always = attention + 3 * 1024 * 4096 + 11 * 1024 * 64 + 50_000 * 1024;
    let expert = 3 * 1024 * 512;
    assert_eq!(shape.total_parameters(), f64::from(always + 50_000 * 1024 + 11 * 64 * expert));
    assert_eq!(shape.active_parameters(), f64::from(always + 11 * 4 * expert));
    assert_eq!(shape.cache_per_token(KvFormat::F16).0, f64::from(12 * 2 * 4 * 128 * 2));
}

/// Parameter counts are those of the models' cards.
#[test]
fn older_and_hybrid_families_give_their_published_size_and_cache() {
    for line in include_str!("../../../tests/data/families.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let imported = import(case["config"].to_string()).unwrap();
        let shape = &imported.model.shape;
        assert_near(shape.total_parameters(), case["parameters"].as_f64().unwrap(), 0.005, line);
        assert_eq!(case["kv_bytes_per_token"], shape.cache_per_token(KvFormat::F16).0, "{line}");
        assert!(imported.warnings.is_empty() && !imported.assumed.is_empty(), "{line}");
    }
}

#[test]
fn latent_attention_and_layer_patterns_decide_the_cache() {
    let per_token = |keys: &str| shape(&with(keys)).cache_per_token(KvFormat::F16).0;
    let latent =
        r#""kv_lora_rank":512,"qk_rope_head_dim":64,"qk_nope_head_dim":128,"v_head_dim":128"#;
    assert_eq!(per_token(latent), 12.0 * 576.0 * 2.0);
    assert_eq!(per_token(r#""use_sliding_window":true,"max_window_layers":3"#), 3.0 * 2048.0);
    assert_eq!(
        per_token(r#""use_sliding_window":true,"sliding_window_pattern":"LLG""#),
        4.0 * 2048.0
    );
}

#[test]
fn untidy_input_gives_the_clean_result() {
    let windows = format!("\u{feff}{}", CONFIG.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(import(&utf16).unwrap(), import(CONFIG).unwrap());
    assert_refused(import(&utf16[2..]), "binary file");
    let variants = [
        windows,
        with(""),
        format!("Here {{it}} is:\n```json\n{CONFIG}```\nGood luck {{you}}! I used {{\"seed\": 1}}"),
        with(r#""rope_scaling": null, "kv_lora_rank": NaN, "limit": [0, Infinity,] // note"#),
        CONFIG.replace("1024", "\"1024\"").replace("12,", "12.0,").replace("false", "\"False\""),
        CONFIG.replace('"', "'"),
    ];
    for text in variants {
        assert_eq!(import(&text).unwrap(), import(CONFIG).unwrap(), "{text}");
    }
}

#[test]
fn a_refusal_names_its_cause() {
    let cases = [
        (r#"{"tokenizer_class":"X","model_max_length":8}"#.to_owned(), "tokenizer config"),
        ("<!DOCTYPE html><html>".into(), "HTML page"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:00".into(), "LFS pointer"),
        (String::new(), "empty"),
        (CONFIG[..200].into(), "cut off"),
        (format!("Python says\n{}", CONFIG.replace("false", "False")), "line 15"),
        (format!("{CONFIG}and\n{CONFIG}"), "several"),
        (with(r#""hidden_size":null"#), "hidden_size is missing"),
        (with(r#""head_dim":"wide""#), "head_dim is “wide”"),
        (with(r#""num_hidden_layers":1e9"#), "limit is 4,096"),
        (with(r#""num_experts_per_tok":65"#), "num_experts_per_tok"),
        (with(r#""num_hidden_layers":1,"layer_types":["psychic"]"#), "layer_types has “psychic”"),
        (with(r#""model_type":"novel","mamba_d_state":16"#), "mamba_d_state"),
        (with(r#""model_type":"bert""#), "encoder"),
        ("{\"a\":".repeat(100_000), "cannot be read"),
    ];
    for (text, cause) in cases {
        assert_refused(import(text), cause);
    }
}

#[test]
fn the_architecture_is_the_text_models_type_if_that_is_a_plain_name() {
    let of = |name: &str| shape(&with(&format!(r#""model_type":"{name}""#))).architecture;
    assert_eq!(["Qwen3_VL_MoE_text", "novel", "a b:c"].map(of), ["qwen3_vl_moe", "novel", ""]);
    let inner = with(r#""model_type":"mixtral""#);
    let wrapped = format!(r#"{{"model_type":"llava","text_config":{inner}}}"#);
    assert_eq!(shape(&wrapped).architecture, "mixtral");
}

#[test]
fn text_over_the_limit_is_refused_unread() {
    let files = [Memory { size: 5 << 20, ..Memory::new(CONFIG.as_bytes()) }];
    assert_refused(import_files(&files), "4 MB");
    assert!(files[0].read.get() < 100);
}

#[test]
fn an_unknown_architecture_is_read_with_a_warning() {
    assert!(import(with(r#""model_type":"novel""#)).unwrap().warnings[0].contains("“novel”"));
}

#[test]
#[ignore = "needs TOKENPACE_SAMPLES"]
fn every_sample_config_reads_as_its_catalog_model() {
    let table = table("tests/data/published-sizes.csv", "model");
    assert!(table.iter().next().is_some());
    for row in table.iter() {
        let file = row.text("file");
        let folder = if file.contains('/') { "" } else { "configs/" };
        let imported = import(sample(&format!("{folder}{file}"))).unwrap();
        let (shape, total) = (&imported.model.shape, imported.model.shape.total_parameters());
        let per_token = shape.cache_per_token(KvFormat::F16).0;
        assert_eq!(Some(per_token), number(row, "kv_bytes_per_token"), "{file}");
        let published = row.text("published_parameters");
        match number(row, "exact_parameters") {
            Some(exact) => assert_near(total, exact, 0.01, file),
            // Its published 671B repeats V3's. The Hub counts 865,535,376 more weights than V3
            // has, in 62 indexers, of which one belongs to the prediction layer.
            None if file == "deepseek-v3.2.json" => {
                assert_near(total, 671.026e9 + 865_535_376.0 * 61.0 / 62.0, 1e-5, file);
            }
            None => {
                let rounding = 0.5
                    * 10f64.powi((published.len() - published.trim_end_matches('0').len()) as i32);
                let published: f64 = published.parse().unwrap();
                assert_near(total, published, (rounding / published).max(0.001), file);
            }
        }
        let listed = Model::find(row.text("model"), &[]).unwrap();
        assert_eq!(imported.model.shape_id, listed.shape_id);
        assert_eq!(shape.architecture, listed.shape.architecture);
        assert_eq!(imported.warnings, [""; 0], "{file}");
    }
}

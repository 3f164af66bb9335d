//! Configs whose layers differ from one another, and keys that the reader cannot follow.

use super::{assert_refused, import, with};
use crate::catalog::{KvFormat, Shape};
use crate::testing::{assert_near, sample};
use serde_json::{Value, json};

/// The shape of a config that must be read without a warning.
#[track_caller]
fn shape(config: &str) -> Shape {
    let imported = import(config).unwrap();
    assert_eq!(imported.warnings, [""; 0], "{config}");
    imported.model.shape
}

fn per_token(shape: &Shape) -> f64 {
    shape.cache_per_token(KvFormat::F16).0
}

#[test]
fn made_up_configs_give_the_size_and_cache_that_transformers_builds() {
    for line in include_str!("../../../tests/data/layers.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let shape = shape(&case["config"].to_string());
        assert_near(shape.total_parameters(), case["parameters"].as_f64().unwrap(), 0.005, line);
        assert_eq!(case["kv_bytes_per_token"], per_token(&shape), "{line}");
    }
}

#[test]
fn each_block_may_have_its_own_shape_or_lack_a_half() {
    let config = json!({
        "model_type": "nemotron-nas", "hidden_size": 1024, "num_attention_heads": 8,
        "num_hidden_layers": 3, "vocab_size": 1000, "tie_word_embeddings": true,
        "block_configs": [
            {"attention": {"n_heads_in_group": 4, "no_op": false}, "ffn": {"ffn_mult": 3.0}},
            {"attention": {"no_op": true}, "ffn": {"ffn_mult": 1.0}},
            {"attention": {"replace_with_linear": true}, "ffn": {"no_op": true}},
        ],
    });
    let shape = shape(&config.to_string());
    // Two thirds of 1,024 is rounded up to 768.
    let widths = 1000 + (2 * 1024 + 2 * 256) + 3 * 2048 + 3 * 768 + 1024;
    assert_near(shape.total_parameters(), f64::from(1024 * widths), 1e-6, "parameters");
    assert_eq!((shape.blocks, per_token(&shape)), (3.0, 2.0 * 256.0 * 2.0));
}

#[test]
fn compressed_entries_are_cached_only_by_their_sources_and_engrams_are_looked_up() {
    let config = json!({
        "model_type": "deepseek_v41", "hidden_size": 1024, "num_attention_heads": 8,
        "num_hidden_layers": 5, "vocab_size": 1000, "tie_word_embeddings": true, "head_dim": 256,
        "intermediate_size": 2048, "q_lora_rank": 256, "o_lora_rank": 256, "o_groups": 2,
        "sliding_window": 128, "compress_ratios": [0, 2, 2, 1, 1], "kv_source_layer_ids": [1, 3],
        "index_source_layer_ids": [1, 3, 4], "index_n_heads": 4, "index_head_dim": 64,
        "index_topk": 32, "hc_mult": 4, "engram_layer_ids": [1], "engram_n_heads": 2,
        "engram_num_embeddings": [50_000], "engram_head_dim": 32, "engram_max_ngram_size": 3,
    });
    let shape = shape(&config.to_string());
    assert_eq!(per_token(&shape), (256.0 + 64.0) * (0.5 + 1.0) * 2.0);
    assert_eq!(shape.input, 50_000.0 * 32.0);
}

#[test]
fn a_window_on_every_layer_that_is_longer_than_the_context_is_none() {
    let windowed = |size| with(&format!(r#""use_sliding_window":true,"sliding_window":{size}"#));
    assert_eq!(per_token(&shape(&windowed(65_536))), 12.0 * 2048.0);
    assert_eq!(per_token(&shape(&windowed(4096))), 0.0);
}

#[test]
fn a_null_is_not_replaced_by_the_familys_default() {
    let shared = |keys: &str| shape(&with(keys)).experts.shared;
    let router = 1024.0 * 64.0;
    assert_eq!(shared(r#""model_type":"glm4_moe""#), router + 3.0 * 1024.0 * 512.0);
    assert_eq!(shared(r#""model_type":"glm4_moe","n_shared_experts":null"#), router);
}

#[test]
fn a_sizing_key_that_is_not_followed_is_named_even_in_a_known_architecture() {
    let cases = [
        (r#""num_cycles":2"#, "“num_cycles”"),
        (r#""num_passes":4"#, "“num_passes”"),
        (r#""adapter_layers":[3,8]"#, "“adapter_layers”"),
        (r#""mamba_num_heads":64"#, "“mamba_num_heads”"),
        (r#""per_layer_config":{"03":{"skip":["mlp"]}}"#, "“skip”"),
        (r#""per_layer_config":"odd""#, "“per_layer_config”"),
        (r#""attn_config":{"kv_stride":2}"#, "“kv_stride”"),
    ];
    for (keys, name) in cases {
        assert!(import(with(keys)).unwrap().warnings.concat().contains(name), "{keys}");
    }
    shape(&with(r#""num_loops":0,"use_cla":false,"attention_dropout":0.1,"mtp_num_layers":1"#));
}

#[test]
fn a_tie_that_the_text_model_denies_is_named() {
    let text = with("");
    let config = format!(r#"{{"tie_word_embeddings":true,"text_config":{text}}}"#);
    assert!(import(config).unwrap().warnings.concat().contains("tie_word_embeddings"));
}

#[test]
fn layers_that_a_shape_cannot_hold_are_refused() {
    let cases = [
        (r#""num_loops":9999"#, "looped 9999 times"),
        (r#""per_layer_config":{"3":{"hidden_size":512}}"#, "hidden_size differs"),
        (r#""num_key_value_heads":[4,4]"#, "num_key_value_heads lists only 2"),
        (r#""mlp_layer_types":["psychic"]"#, "mlp_layer_types has “psychic”"),
        (r#""num_hidden_layers":1,"layer_types":["indexed_attention"]"#, "index_topk"),
        (r#""model_type":"cwm""#, "layer_types is missing"),
    ];
    for (keys, cause) in cases {
        assert_refused(import(with(keys)), cause);
    }
}

#[test]
#[ignore = "needs TOKENPACE_SAMPLES"]
fn a_config_that_transformers_saved_again_reads_as_its_original() {
    let names = "deepseek-v3.2 deepseek-v4-flash gemma-4-31b-nvfp4 glm-5.2 nemotron-3-nano-30b-a3b";
    for name in names.split(' ') {
        let read = |folder| shape(&sample(&format!("{folder}/{name}.json")));
        assert_eq!(read("../cases/configs"), read("configs"), "{name}");
    }
}

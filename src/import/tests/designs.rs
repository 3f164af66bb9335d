//! Loops, experts that differ by layer, older spellings, and designs that cannot be followed.

use crate::catalog::{KvFormat, Shape};
use crate::import::{Imported, read_config};
use crate::testing::assert_near;
use serde_json::{Value, json};

/// Eight layers, each of 16,384 weights of attention and 24,576 of feed-forward, and 256 bytes of cache a token.
fn read(keys: Value) -> Imported {
    let mut config = json!({
        "model_type": "llama", "num_hidden_layers": 8, "hidden_size": 64, "intermediate_size": 128,
        "num_attention_heads": 4, "vocab_size": 100, "tie_word_embeddings": true,
    });
    config.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    read_config(&config.to_string(), None).unwrap()
}

/// The layers that are stored, that are run, and that keep a growing cache.
fn layers(keys: Value) -> [f64; 3] {
    let imported = read(keys);
    let shape = &imported.model.shape;
    assert_eq!((imported.warnings.len(), shape.unsure), (0, 0.0), "{:?}", imported.warnings);
    let [stored, run] = [shape.total_parameters(), shape.active_parameters()]
        .map(|all| ((all - 6400.0) / 40_960.0).round());
    [stored, run, shape.cache_per_token(KvFormat::F16).0 / 256.0]
}

#[test]
fn a_looped_layer_is_stored_once_and_run_and_cached_for_each_pass() {
    assert_eq!(layers(json!({"num_loops": 2})), [8.0, 16.0, 16.0]);
    assert_eq!(
        layers(json!({"loop_config": {"core_start": 2, "core_end": 6, "num_passes": 3}})),
        [8.0, 16.0, 16.0]
    );
    let dory = |mode| json!({"n_input_layers": 1, "n_output_layers": 2, "n_recurrent_loops": 2, "recurrent_kv_cache_mode": mode});
    assert_eq!(layers(dory("per_loop")), [8.0, 13.0, 13.0]);
    assert_eq!(layers(dory("last_loop")), [8.0, 13.0, 8.0]);
}

#[test]
fn listed_windows_and_layers_for_images_keep_no_growing_cache() {
    assert_eq!(
        layers(json!({"local_layer_ids": [0, 1, 2, 4, 5, 6], "sliding_window_size": 16})),
        [8.0, 8.0, 2.0]
    );
    assert_eq!(layers(json!({"cross_attention_layers": [3, 7]})), [8.0, 8.0, 6.0]);
}

#[test]
fn the_first_qwen_counts_both_halves_of_its_gate() {
    assert_eq!(
        layers(json!({"model_type": "qwen", "intermediate_size": 256, "use_logn_attn": true})),
        [8.0; 3]
    );
}

#[test]
fn older_spellings_give_the_same_shape() {
    let older = json!({"model_type": "llama", "n_layers": 8, "dim": 64, "hidden_dim": 128, "n_heads": 4, "n_kv_heads": 2, "n_vocab": 100, "weight_tying": true});
    assert_eq!(
        read_config(&older.to_string(), None).unwrap().model.shape,
        read(json!({"num_key_value_heads": 2})).model.shape
    );
}

#[test]
fn experts_that_differ_by_layer_keep_their_total_and_what_a_token_reads() {
    let experts = |count, width, active| json!({"block_type": "moe", "n_routed_experts": count, "moe_intermediate_size": width, "num_experts_per_tok": active});
    let blocks = json!([{"block_type": "attention"}, experts(10, 32, 2), {"block_type": "attention"}, experts(30, 96, 3)]);
    let imported = read(
        json!({"model_type": "nemotron_h_puzzle", "num_hidden_layers": 4, "num_key_value_heads": 4, "num_experts": 512, "block_configs": blocks}),
    );
    let (shape, each) = (&imported.model.shape, 2.0 * 64.0);
    assert_eq!(imported.warnings, [""; 0]);
    assert_near(shape.parameters().experts, each * (10.0 * 32.0 + 30.0 * 96.0), 1e-6, "stored");
    assert_near(
        shape.parameters().experts * shape.experts.active_share(),
        each * (2.0 * 32.0 + 3.0 * 96.0),
        1e-6,
        "read",
    );
}

#[test]
fn an_unknown_type_or_key_makes_a_guess_which_its_card_narrows() {
    for keys in [json!({"model_type": "plover"}), json!({"num_hidden_cycles": 4})] {
        let guess = read(keys);
        assert!(guess.model.shape.is_guessed());
        let told = guess.clone().sized("1B", "").unwrap().model.shape;
        assert_near(told.total_parameters(), 1e9, 1e-3, "the total");
        assert_eq!(
            (told.unsure, told.architecture),
            (Shape::FROM_ITS_CARD, guess.model.shape.architecture)
        );
    }
}

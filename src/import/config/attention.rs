//! Attention layers with per-head or latent caches.

use super::error::KeyError;
use super::fields::Fields;
use super::layers::Layer;
use super::matrices::{Matrices, Named};
use super::mixers::{self, Mixer};
use super::{loops, sparse};
use crate::catalog::{Attention, Shape};

pub const HEADS: &str =
    "num_attention_heads n_head n_heads num_heads attention_heads decoder_attention_heads";
pub const HEAD_SIZE: &str = "head_dim kv_channels attention_head_dim";
const KV_HEADS: &str = "num_key_value_heads num_kv_heads n_head_kv kv_n_heads \
    multi_query_group_num num_attention_groups n_kv_heads num_query_groups";
const WINDOW_HEADS: &str = "swa_num_attention_heads num_sliding_attention_heads \
    attention_other_setting.num_attention_heads";
const WINDOW_KV_HEADS: &str =
    "swa_num_key_value_heads attention_other_setting.num_attention_groups";

/// One of a layer's caches, with its own matrices. Sparse attention has several.
pub type Cache = (Attention, Named);

pub fn add(fields: &Fields, shape: &mut Shape, matrices: &mut Matrices, layer: Layer) {
    let window = match layer.mixer {
        Mixer::Window => mixers::window(fields).unwrap_or(0.0),
        Mixer::Full | Mixer::Indexed | Mixer::Compressed(_) | Mixer::Both => 0.0,
        Mixer::Recurrent | Mixer::Convolution | Mixer::None => return,
    };
    let heads = fields.size(WINDOW_HEADS).filter(|_| window > 0.0);
    let heads = heads.unwrap_or(fields.need(HEADS));
    let (hidden, base) = (shape.hidden, Attention { heads, window, ..Attention::default() });
    let caches = if sparse::is_compressed(fields, layer) {
        sparse::compressed(fields, hidden, base, layer)
    } else if fields.size("kv_lora_rank").is_some() {
        sparse::with_indexer(fields, hidden, latent(fields, hidden, base), layer)
    } else {
        let base = Attention { borrowed: f64::from(layer.shares_kv), ..base };
        sparse::with_indexer(fields, hidden, per_head(fields, hidden, base), layer)
    };
    for (cache, named) in caches {
        let weights = matrices.add(|parts| &mut parts.mixers, "self_attn", &named);
        let weights = (weights / f64::from(layer.passes)).round();
        for pass in 0..layer.passes {
            let borrowed =
                if pass > 0 && loops::keep_one_cache(fields) { 1.0 } else { cache.borrowed };
            shape.add_attention(Attention { weights, borrowed, ..cache });
        }
    }
}

/// A size that layers with a window, or those without, have to themselves.
fn own_size(
    fields: &Fields,
    base: Attention,
    windowed: &'static str,
    global: &'static str,
) -> Option<f64> {
    // Where `per_layer_config` is written, it has taken the place of the global layers' defaults.
    let is_superseded = !fields.has(global) && fields.has("per_layer_config");
    match fields.size(windowed) {
        size if base.window > 0.0 => size,
        _ if is_superseded => None,
        _ => fields.size(global),
    }
}

fn per_head(fields: &Fields, hidden: f64, base: Attention) -> Cache {
    let (heads, is_windowed) = (base.heads, base.window > 0.0);
    let key =
        own_size(fields, base, "swa_head_dim attention_other_setting.head_dim", "global_head_dim")
            .unwrap_or_else(|| fields.size_or(HEAD_SIZE, (hidden / heads).floor()));
    let value = fields.size("swa_v_head_dim").filter(|_| is_windowed);
    let value = value.or(fields.size("v_head_dim")).unwrap_or(key);
    let kv_heads = kv_heads(fields, base);
    let gate = if fields.is_on("attn_output_gate attention_output_gate") { value } else { 0.0 };
    // Gemma 4's global layers have no value matrix, but engines still cache a value.
    let own_value = if fields.is_on("attention_k_eq_v") && !is_windowed { 0.0 } else { value };
    let own_heads =
        if base.borrowed > 0.0 && !fields.has("cross_attention_layers") { 0.0 } else { kv_heads };
    let named = vec![
        ("q_proj", hidden * heads * (key + gate)),
        ("k_proj", hidden * own_heads * key),
        ("v_proj", hidden * own_heads * own_value),
        ("g_proj", hidden * heads * separate_gate(fields, value)),
        // Inkling projects relative positions.
        ("r_proj", hidden * heads * fields.size("d_rel").unwrap_or(0.0)),
        ("o_proj out_proj", hidden * heads * value),
    ];
    (Attention { kv_heads, key, value, ..base }, named)
}

fn kv_heads(fields: &Fields, base: Attention) -> f64 {
    let is_single = fields.text("attn_type") == "multiquery_attention"
        || (fields.is_on("multi_query") && !fields.is_on("new_decoder_architecture"));
    let count = if is_single && !fields.has("n_head_kv") {
        1.0
    } else if let Some(group) = fields.size("attention.n_heads_in_group") {
        (base.heads / group).floor()
    } else if let Some(own) = own_size(fields, base, WINDOW_KV_HEADS, "num_global_key_value_heads")
    {
        own
    } else {
        let is_doubled = base.window > 0.0 && fields.is_on("windows_double_kv_heads");
        fields.size_or(KV_HEADS, base.heads) * if is_doubled { 2.0 } else { 1.0 }
    };
    if count > base.heads {
        fields
            .refuse(KeyError::Exceeds { key: "num_key_value_heads", bound: "num_attention_heads" });
    }
    count
}

/// How many gates each head has in a matrix of their own: none, one, or one for each element.
fn separate_gate(fields: &Fields, value: f64) -> f64 {
    let keys = "gating gating_types use_head_wise_attn_gate use_attention_gate";
    match fields.text(keys) {
        "per_head" | "per-head" => 1.0,
        "per_element" | "per-element" => value,
        _ => f64::from(fields.is_on(keys)),
    }
}

/// Multi-head latent attention, as in DeepSeek V3.
fn latent(fields: &Fields, hidden: f64, base: Attention) -> Cache {
    let heads = base.heads;
    let (rank, plain) = (fields.need("kv_lora_rank"), fields.need("qk_nope_head_dim"));
    // A model with no rotary positions writes a zero here.
    let rotated = fields.count("qk_rope_head_dim");
    let rotated = rotated.unwrap_or_else(|| fields.need("qk_rope_head_dim"));
    let value = fields.need("v_head_dim");
    let (query_rank, output) = (fields.size("q_lora_rank"), heads * value * hidden);
    let named = vec![
        ("q_a_proj", hidden * query_rank.unwrap_or(0.0)),
        ("q_b_proj q_proj", query_rank.unwrap_or(hidden) * heads * (plain + rotated)),
        ("kv_a_proj_with_mqa", hidden * (rank + rotated)),
        ("kv_b_proj", rank * heads * (plain + value)),
        ("g_proj", if fields.is_on("mla_use_output_gate") { output } else { 0.0 }),
        ("o_proj", output),
    ];
    let (key, expanded) = (rank + rotated, plain + rotated + value);
    (Attention { latent: true, kv_heads: 1.0, key, value: rank, expanded, ..base }, named)
}

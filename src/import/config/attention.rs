//! Attention layers: per-head caches, latent caches, and the indexers of sparse attention.

use super::error::KeyError;
use super::fields::Fields;
use super::layers::{Layer, Mixer, WINDOW};
use super::matrices::{Matrices, Named};
use crate::catalog::{Attention, Shape};

const HEADS: &str = "num_attention_heads n_head n_heads num_heads";
const KV_HEADS: &str =
    "num_key_value_heads num_kv_heads n_head_kv kv_n_heads multi_query_group_num";

/// What one layer attends with. Sparse attention has several caches, each with its own matrices.
type Caches = Vec<(Attention, Named)>;

pub fn add(fields: &Fields, shape: &mut Shape, matrices: &mut Matrices, layer: Layer) {
    let window = match layer.mixer {
        Mixer::Window => fields.size(WINDOW).unwrap_or_else(|| fields.need("attention_chunk_size")),
        Mixer::Full => 0.0,
        _ => return,
    };
    let base = Attention { heads: fields.need(HEADS), window, ..Attention::default() };
    let caches = if fields.has("compress_ratios") {
        compressed(fields, shape.hidden, base, layer.index)
    } else if fields.size("kv_lora_rank").is_some() {
        latent(fields, shape.hidden, base, layer.index)
    } else {
        per_head(fields, shape.hidden, Attention { borrowed: f64::from(layer.shares_kv), ..base })
    };
    for (cache, named) in caches {
        let weights = matrices.add(|parts| &mut parts.mixers, "self_attn", &named);
        shape.add_attention(Attention { weights, ..cache });
    }
}

fn per_head(fields: &Fields, hidden: f64, base: Attention) -> Caches {
    let heads = base.heads;
    let global = |key| fields.size(key).filter(|_| base.window == 0.0);
    let key = global("global_head_dim")
        .unwrap_or_else(|| fields.size_or("head_dim kv_channels", (hidden / heads).floor()));
    let value = fields.size("v_head_dim").unwrap_or(key);
    let single = fields.text("attn_type") == "multiquery_attention"
        || (fields.is_on("multi_query") && !fields.is_on("new_decoder_architecture"));
    let kv_heads = if single && !fields.has("n_head_kv") {
        1.0
    } else {
        global("num_global_key_value_heads").unwrap_or_else(|| fields.size_or(KV_HEADS, heads))
    };
    if kv_heads > heads {
        fields
            .refuse(KeyError::Exceeds { key: "num_key_value_heads", bound: "num_attention_heads" });
    }
    let gate = if fields.is_on("attn_output_gate") { value } else { 0.0 };
    // Gemma 4's global layers have no value matrix, but engines still cache a value.
    let own_value =
        if base.window == 0.0 && fields.is_on("attention_k_eq_v") { 0.0 } else { value };
    let named = vec![
        ("q_proj", hidden * heads * (key + gate)),
        ("k_proj", hidden * kv_heads * key),
        ("v_proj", hidden * kv_heads * own_value),
        ("o_proj out_proj", hidden * heads * value),
    ];
    vec![(Attention { kv_heads, key, value, ..base }, named)]
}

/// Multi-head latent attention, as in DeepSeek V3.
fn latent(fields: &Fields, hidden: f64, base: Attention, index: usize) -> Caches {
    let heads = base.heads;
    let rank = fields.need("kv_lora_rank");
    let (plain, rotated) = (fields.need("qk_nope_head_dim"), fields.need("qk_rope_head_dim"));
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
    let layer = Attention {
        latent: true,
        kv_heads: 1.0,
        key: rank + rotated,
        value: rank,
        expanded: plain + rotated + value,
        top: fields.size("index_topk").unwrap_or(0.0),
        ..base
    };
    let shares_indexer = fields.list("indexer_types").get(index) == Some(&"shared".into());
    if layer.top > 0.0 && !shares_indexer {
        vec![(layer, named), indexer(fields, hidden, 0.0)]
    } else {
        vec![(layer, named)]
    }
}

/// DeepSeek V4: a short window on every layer, beside one entry for each 4 or 128 tokens.
fn compressed(fields: &Fields, hidden: f64, base: Attention, index: usize) -> Caches {
    let (heads, size) = (base.heads, fields.need("head_dim"));
    let (groups, output_rank) = (fields.need("o_groups"), fields.need("o_lora_rank"));
    let query_rank = fields.need("q_lora_rank");
    let named = vec![
        ("wq_a", hidden * query_rank),
        ("wq_b", query_rank * heads * size),
        ("wkv", hidden * size),
        ("wo_a", heads * size * output_rank),
        ("wo_b", output_rank * groups * hidden),
    ];
    let window = fields.need(WINDOW);
    let window = Attention { latent: true, kv_heads: 1.0, key: size, value: size, window, ..base };
    let ratio = fields.counts("compress_ratios").get(index).copied().unwrap_or(0.0);
    let entries = Attention { window: 0.0, ratio, ..window };
    let compressor = |count: f64| vec![("compressor", count * hidden * size)];
    if ratio == 0.0 {
        vec![(window, named)]
    } else if ratio > 4.0 {
        vec![(window, named), (entries, compressor(2.0))]
    } else {
        // Entries of few tokens overlap, which doubles their compressor, and are picked by index.
        let picked = Attention { top: fields.need("index_topk"), ..entries };
        vec![(window, named), (picked, compressor(4.0)), indexer(fields, hidden, ratio)]
    }
}

/// The small attention that scores every cached entry, to pick those that are read.
fn indexer(fields: &Fields, hidden: f64, ratio: f64) -> (Attention, Named) {
    let (heads, key) = (fields.need("index_n_heads"), fields.need("index_head_dim"));
    let key_matrices = if ratio > 0.0 { 4.0 } else { 1.0 };
    let named = vec![
        ("indexer.wq_b", fields.size("q_lora_rank").unwrap_or(hidden) * heads * key),
        ("indexer.wk", hidden * key_matrices * key),
        ("indexer.weights_proj", hidden * heads),
    ];
    (Attention { latent: true, heads, kv_heads: 1.0, key, ratio, ..Attention::default() }, named)
}

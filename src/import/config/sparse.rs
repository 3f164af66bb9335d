//! Attention that reads only some of its cache, or keeps one entry for several tokens. An indexer
//! is the small attention that scores every cached entry, to pick those that are read.

use super::attention::Cache;
use super::fields::Fields;
use super::layers::Layer;
use super::mixers::Mixer;
use crate::catalog::Attention;

const TOP_BLOCKS: &str = "index_topk_blocks sparse_attention_config.sparse_topk_blocks";
const INDEX_HEADS: &str =
    "index_n_heads indexer_n_heads sparse_attention_config.sparse_num_index_heads";
const INDEX_SIZE: &str = "index_head_dim indexer_head_dim sparse_attention_config.sparse_index_dim";
const KV_SOURCES: &str = "kv_source_layer_ids";

/// A layer's cache, and that of its indexer if it has one.
pub fn with_indexer(fields: &Fields, hidden: f64, cache: Cache, layer: Layer) -> Vec<Cache> {
    let (own, named) = cache;
    let picked = fields.size("index_topk indexer_budget").filter(|_| own.window == 0.0);
    let top = match picked {
        Some(top) => top,
        None if layer.mixer != Mixer::Indexed => return vec![(own, named)],
        None if fields.has(TOP_BLOCKS) => {
            fields.need(TOP_BLOCKS)
                * fields.need("index_block_size sparse_attention_config.sparse_block_size")
        }
        None => fields.need("index_topk"),
    };
    let mut caches = vec![(Attention { top, ..own }, named)];
    if has_own_indexer(fields, layer.index) {
        let ratio = fields.size("index_kpool indexer_compress_ratio").unwrap_or(0.0);
        // GLM pools its keys through a gate as large as their own matrix.
        let key_inputs = hidden * if fields.has("index_kpool") { 2.0 } else { 1.0 };
        caches.push(indexer(fields, hidden, ratio, key_inputs));
    }
    caches
}

/// A layer without one reads the entries that an earlier layer picked.
fn has_own_indexer(fields: &Fields, index: usize) -> bool {
    let letter = fields.text("index_topk_pattern").as_bytes().get(index);
    let period = fields.size("index_topk_freq").unwrap_or(1.0);
    let offset = fields.count("index_skip_topk_offset").unwrap_or(2.0);
    match fields.text("indexer_types index_topk_pattern") {
        "shared" => false,
        "full" => true,
        _ if letter.is_some() => letter != Some(&b'S'),
        _ => (index as f64 + 1.0 - offset).max(0.0) % period == 0.0,
    }
}

/// `key_inputs` is the number of weights behind each element of a key.
fn indexer(fields: &Fields, hidden: f64, ratio: f64, key_inputs: f64) -> Cache {
    let (heads, key) = (fields.need(INDEX_HEADS), fields.need(INDEX_SIZE));
    let query_rank = fields.size("q_lora_rank");
    let named = vec![
        ("indexer.wq_b", query_rank.unwrap_or(hidden) * heads * key),
        ("indexer.wk", key_inputs * key),
        ("indexer.weights_proj", query_rank.map_or(0.0, |_| hidden * heads)),
    ];
    (Attention { latent: true, heads, kv_heads: 1.0, key, ratio, ..Attention::default() }, named)
}

pub fn is_compressed(fields: &Fields, layer: Layer) -> bool {
    fields.has("compress_ratios compress_rates") || matches!(layer.mixer, Mixer::Compressed(_))
}

/// DeepSeek V4: a short window on every layer, beside one entry for each few or many tokens.
pub fn compressed(fields: &Fields, hidden: f64, base: Attention, layer: Layer) -> Vec<Cache> {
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
    let window = fields.need("sliding_window");
    let window = Attention { latent: true, kv_heads: 1.0, key: size, value: size, window, ..base };
    let ratio = match layer.mixer {
        Mixer::Compressed(ratio) => ratio,
        _ => fields.count("compress_ratios").unwrap_or(0.0),
    };
    let entries = Attention { window: 0.0, ratio, ..window };
    let compressor = |count: f64| vec![("compressor", count * hidden * size)];
    let mut caches = vec![(window, named)];
    if ratio == 0.0 {
        return caches;
    }
    if fields.has(KV_SOURCES) {
        caches.extend(shared_entries(fields, hidden, entries, layer.index as f64));
    } else if ratio > 4.0 {
        caches.push((entries, compressor(2.0)));
    } else {
        // Entries of few tokens overlap, which doubles their compressor, and are picked by index.
        let picked = Attention { top: fields.need("index_topk"), ..entries };
        caches.extend([(picked, compressor(4.0)), indexer(fields, hidden, ratio, 4.0 * hidden)]);
    }
    caches
}

/// DeepSeek V4.1: a few layers write the entries and their index keys, and later ones read them.
fn shared_entries(fields: &Fields, hidden: f64, entries: Attention, index: f64) -> Vec<Cache> {
    let own = f64::from(fields.counts(KV_SOURCES).contains(&index));
    let (top, borrowed) = (fields.need("index_topk"), 1.0 - own);
    // Pooling several tokens takes a gate beside the projection.
    let compressor = vec![("compressor", own * entries.ratio.min(2.0) * hidden * entries.key)];
    let mut caches = vec![(Attention { top, borrowed, ..entries }, compressor)];
    if fields.counts("index_source_layer_ids").contains(&index) {
        let (scorer, named) = indexer(fields, hidden, entries.ratio, own * entries.key);
        // Indexers after this layer score only the blocks that it has chosen.
        let chooser = fields.count("candidate_source_layer_id").filter(|&chooser| chooser < index);
        let candidates =
            |_| fields.need("candidate_topk_blocks") * fields.need("candidate_block_size");
        caches
            .push((Attention { top: chooser.map_or(0.0, candidates), borrowed, ..scorer }, named));
    }
    caches
}

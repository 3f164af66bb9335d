//! What some families add to a layer beside its mixer and its feed-forward network.

use super::fields::Fields;
use super::matrices::{Matrices, Named};
use crate::catalog::Shape;

/// Adds the tables that layer `index` looks tokens up in, and gives the weights of its other
/// matrices, by which every token is multiplied.
pub fn add(fields: &Fields, shape: &mut Shape, matrices: &mut Matrices, index: usize) -> f64 {
    let hidden = shape.hidden;
    let mut named = Named::new();
    if let Some(size) = fields.size("hidden_size_per_layer_input") {
        // Gemma gates each layer's own embedding, and projects both it and the shared one.
        named.push(("per_layer_input_gate per_layer_projection", 3.0 * hidden * size));
    }
    if let Some(rank) = fields.size("laurel_rank") {
        named.push(("laurel", 2.0 * hidden * rank));
    }
    if let Some(streams) = fields.size("altup_num_inputs").filter(|_| index == 0) {
        named.push(("altup", 2.0 * (streams - 1.0) * hidden * hidden));
    }
    if let Some(rank) = fields.size("hc_lowrank") {
        // Qwen mixes its residual streams through a low rank, before each half of a block.
        named.push(("hyper_connection", 4.0 * fields.need("hc_count") * hidden * rank));
    }
    for key in ["attention.replace_with_linear", "ffn.replace_with_linear"] {
        named.extend(fields.is_on(key).then_some(("linear_attn linear_mlp", hidden * hidden)));
    }
    if fields.counts("ple_layer_ids").contains(&(index as f64 + 1.0)) {
        let outputs = (fields.need("hc_count") + 1.0) * hidden;
        named.push(("ple", fields.size_or("ple_embed_dim", hidden) * outputs));
    }
    let engrams = fields.counts("engram_layer_ids");
    if let Some(place) = engrams.iter().position(|&layer| layer == index as f64) {
        let size = fields.need("engram_head_dim");
        let rows = fields.counts("engram_num_embeddings").get(place).copied();
        let table = size * rows.unwrap_or_else(|| fields.missing("engram_num_embeddings"));
        shape.input += matrices.add(|parts| &mut parts.input, "engram", &[("embed", table)]);
        let lookups = (fields.need("engram_max_ngram_size") - 1.0) * fields.need("engram_n_heads");
        named.push(("engram.wkv", lookups * size * (fields.need("hc_mult") + 1.0) * hidden));
    }
    matrices.add(|parts| &mut parts.dense, "extra", &named)
}

/// The weights of the tables, other than the input embedding, that quantizers leave alone.
pub fn tables(fields: &Fields, hidden: f64, context: f64, layers: usize) -> f64 {
    let positions = if fields.is_on("learned_positions") { context * hidden } else { 0.0 };
    let per_layer = fields.size("hidden_size_per_layer_input");
    let per_layer = per_layer.map_or(0.0, |size| size * fields.need("vocab_size_per_layer_input"));
    // Each head of an n-gram table has a few more rows than the base, to make a prime number.
    let ngrams = |_| fields.need("ngram_vocab_size_base") * fields.size_or("ple_embed_dim", hidden);
    let ngrams: f64 = fields.counts("ple_layer_ids").into_iter().map(ngrams).sum();
    positions + per_layer * layers as f64 + ngrams
}

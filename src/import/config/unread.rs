//! Finds the keys that seem to bear on a model's size, but that no reader asked for.

use super::feed_forward::EXPERTS;
use super::fields::Fields;
use super::layers;
use crate::catalog::Shape;
use itertools::Itertools;

/// Words in the names of keys that describe layers.
const SIZING: &str = "adapter attention attn block blocks channels cla compress compression conv \
    cycles dense depth dim dims embed embedding embeddings engram expand expansion expert experts \
    feedforward ff ffn gate gated gating glu head heads hidden index indexer inner intermediate \
    kv latent layer layers linear loop loops lora lru mamba mla mlp moe n ngram num rank recurrent rwkv \
    share shared sharing size sizes skip sliding sparse sparsify ssm state swa tie tied vocab \
    width window";

/// Words that mark a key as one of arithmetic, training, generation, or a part that is not counted.
const HARMLESS: &str = "act activation alpha audio aux balance beta bias cap capacity chunk clamp \
    clip coef coefficient draft drop dropout dspark dt dtype eps epsilon floor fp32 func fuse \
    fused image img impl implementation init initializer jitter kernels layerdrop layernorm limit \
    limits ln log logit logits loss mm mtp multiplier multipliers mup nextn nope norm normalize overlap parallel \
    patch pdrop position projector quantization renormalize rope rotary router routing \
    scalar scale scaling softcap softcapping softmax summary temperature theta video vision visual";

/// Keys that change nothing, or that repeat what others say.
const REDUNDANT: &str = "intermediate_size head_dim qk_head_dim num_key_value_heads ep_size \
    qk_rope_head_dim max_window_layers sliding_window sliding_window_size use_sliding_window \
    sliding_window_pattern _sliding_window_pattern global_attn_every_n_layers attention_types \
    global_attention_every_n_layers prefix_dense_sliding_window_pattern attention_chunk_size \
    full_attention_interval full_attn_idxs attn_layer_indices attn_type_list hybrid_layer_pattern \
    layer_group_size full_attn_layers kda_layers sparse_attention_freq use_sparse_attention \
    sparse_disable_index_value sparse_init_block sparse_local_block sparse_score_type \
    index_local_blocks indexer_kv_heads index_kpool_always_select_tail index_kpool_compress \
    vocab_size_per_layer_input output_vocab_size unpadded_vocab_size org_vocab_size \
    pad_vocab_size_multiple make_vocab_size_divisible_by make_ngram_vocab_size_divisible_by \
    split_ngram_parts heads_per_ngram ngram_size ple_conv_kernel_size ple_embed_dim \
    ngram_vocab_size_base engram_vocab_size engram_compressed_vocab_size number_of_conv_states \
    num_hash_layers num_expert_group use_bidirectional_attention output_gate_type gate_lower_bound \
    linear_lower_bound kda_safe_gate linear_allow_neg_eigval short_conv_kernel_size expand \
    mamba_expand time_step_rank mamba_d_head block_size block_dim conv_dim conv_dim_out \
    block_use_swiglu block_multiple_of dim_model_base attn_res_block_size expert_selection_fn \
    shared_expert_combination_strategy cla_share_factor use_mixed_mlp_moe out_hidden_size \
    output_hidden_states use_flash_attn use_flash_attention num_sliding_attention_heads \
    attention_type att_impl_type interleave_moe_layer_step num_attention_heads num_kv_heads \
    intermediate_size_mlp dense_intermediate_size mlp_intermediate_size shared_moe_mode n_group \
    embedding_fraction num_beams num_beam_groups num_return_sequences num_labels n_special \
    no_repeat_ngram_size encoder_no_repeat_ngram_size use_logn_attn block_type gate_rank loop_gate_rank \
    n_recurrent_layers recurrent_kv_cache_mode n_layers_per_attn_res_block attn_res_normalize_values \
    sconv_kernel_size";

/// Words in the keys of recurrent layers, and of layers with experts.
const OF_RECURRENT: &str = "mamba ssm linear conv";
const OF_EXPERTS: &str = "expert experts moe";
/// Words in the keys of layers that are no kind of plain transformer's.
const OF_OTHERS: &str = "rwkv lru state";

/// The keys that may change the size of `shape`, which was read from `fields`.
pub fn keys<'a>(fields: &Fields<'a>, shape: &Shape) -> Vec<&'a str> {
    // A config keeps the settings of a kind of layer even where it lists no layer of that kind.
    let are_listed = layers::are_listed(fields);
    let is_unused = |key: &str| {
        (are_listed && fields.has("index_topk_blocks") && has_word(key, "index"))
            || (fields.has("d_rel") && key == "conv_kernel_size")
            || (are_listed && shape.recurrent.layers == 0.0 && has_word(key, OF_RECURRENT))
            || (fields.is_known()
                && !shape.has_experts()
                && fields.has(EXPERTS)
                && has_word(key, OF_EXPERTS))
    };
    let matters = |key: &&str| {
        has_word(key, SIZING)
            && !has_word(key, HARMLESS)
            && !key.ends_with("_token_id")
            && !REDUNDANT.split_whitespace().contains(key)
            && !is_unused(key)
    };
    fields.unasked().into_iter().filter(matters).collect()
}

/// Whether `key` shows that the model has a kind of layer which was not read at all.
pub fn is_foreign(key: &str, shape: &Shape) -> bool {
    (shape.recurrent.layers == 0.0 && has_word(key, "mamba ssm"))
        || (!shape.has_experts() && has_word(key, OF_EXPERTS))
        || has_word(key, OF_OTHERS)
}

fn has_word(key: &str, words: &str) -> bool {
    key.split('_').any(|own| words.split_whitespace().any(|word| own.eq_ignore_ascii_case(word)))
}

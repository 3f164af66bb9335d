//! What each layer is, from whichever list or pattern a config uses to say so.

use super::error::KeyError;
use super::feed_forward::EXPERTS;
use super::fields::Fields;
use crate::import::json::shown;

/// How a layer mixes tokens.
#[derive(Clone, Copy, PartialEq)]
pub enum Mixer {
    Full,
    Window,
    DeltaNet,
    Mamba,
    Convolution,
    None,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Feeds {
    Dense,
    Experts,
    None,
}

#[derive(Clone, Copy)]
pub struct Layer {
    pub index: usize,
    pub mixer: Mixer,
    pub feeds: Feeds,
    /// Whether it reads an earlier layer's KV cache and keeps none of its own.
    pub shares_kv: bool,
}

pub const WINDOW: &str = "sliding_window attention_chunk_size";

pub fn plan(fields: &Fields, count: usize) -> Vec<Layer> {
    let pattern = fields.text("hybrid_override_pattern");
    let kinds: Vec<_> = if pattern.is_empty() {
        mixers(fields, count).into_iter().zip(feeds(fields, count)).collect()
    } else {
        check_length(fields, "hybrid_override_pattern", pattern.len(), count);
        pattern.chars().take(count).map(|letter| patterned(fields, letter)).collect()
    };
    let sharing = fields.size("num_kv_shared_layers").unwrap_or(0.0);
    let shares_kv = |index| (count - index) as f64 <= sharing;
    let layer =
        |(index, (mixer, feeds))| Layer { index, mixer, feeds, shares_kv: shares_kv(index) };
    kinds.into_iter().enumerate().map(layer).collect()
}

/// Nemotron-H gives each layer one letter and one job.
fn patterned(fields: &Fields, letter: char) -> (Mixer, Feeds) {
    match letter {
        'M' => (Mixer::Mamba, Feeds::None),
        '*' => (Mixer::Full, Feeds::None),
        'E' => (Mixer::None, Feeds::Experts),
        '-' => (Mixer::None, Feeds::Dense),
        _ => (unknown(fields, "hybrid_override_pattern", &letter.to_string()), Feeds::None),
    }
}

fn mixers(fields: &Fields, count: usize) -> Vec<Mixer> {
    let each = |rule: &dyn Fn(f64) -> bool, other: Mixer| {
        (0..count).map(|index| if rule(index as f64) { Mixer::Full } else { other }).collect()
    };
    let types = fields.list("layer_types");
    if !types.is_empty() {
        check_length(fields, "layer_types", types.len(), count);
        return types.iter().take(count).map(|name| named(fields, &shown(name))).collect();
    }
    if fields.counts("attn_type_list").contains(&0.0) {
        fields.refuse(KeyError::LightningAttention);
    }
    if fields.has("linear_attn_config.full_attn_layers") {
        let from_one = fields.counts("linear_attn_config.full_attn_layers");
        return each(&|index| from_one.contains(&(index + 1.0)), Mixer::DeltaNet);
    }
    if fields.has("full_attn_idxs") {
        let full = fields.counts("full_attn_idxs");
        return each(&|index| full.contains(&index), Mixer::Convolution);
    }
    if let Some(interval) = fields.size("full_attention_interval") {
        return each(&|index| (index + 1.0) % interval == 0.0, Mixer::DeltaNet);
    }
    if !has_window(fields) {
        return vec![Mixer::Full; count];
    }
    let letters = fields.text("sliding_window_pattern").as_bytes();
    if letters.contains(&b'G') {
        return each(&|index| letters[index as usize % letters.len()] == b'G', Mixer::Window);
    }
    let unrotated = fields.counts("no_rope_layers");
    if !unrotated.is_empty() {
        return each(&|index| unrotated.get(index as usize) == Some(&0.0), Mixer::Window);
    }
    match fields.size("sliding_window_pattern _sliding_window_pattern") {
        Some(interval) => each(&|index| (index + 1.0) % interval == 0.0, Mixer::Window),
        None => {
            let first_windowed = fields.count("max_window_layers").unwrap_or(0.0);
            each(&|index| index < first_windowed, Mixer::Window)
        }
    }
}

fn has_window(fields: &Fields) -> bool {
    let size = fields.size(WINDOW).or_else(|| fields.size("attention_chunk_size"));
    size.is_some() && fields.flag("use_sliding_window") != Some(false)
}

fn named(fields: &Fields, name: &str) -> Mixer {
    match name.trim().to_ascii_lowercase().as_str() {
        "full_attention" | "attention" | "global" => Mixer::Full,
        "sliding_attention" | "chunked_attention" if has_window(fields) => Mixer::Window,
        "sliding_attention" | "chunked_attention" => {
            fields.assume("layer_types names a window, but none is on: full attention".into());
            Mixer::Full
        }
        "linear_attention" if fields.has("mamba_n_heads") => Mixer::Mamba,
        "linear_attention" => Mixer::DeltaNet,
        "mamba" => Mixer::Mamba,
        "conv" => Mixer::Convolution,
        _ => unknown(fields, "layer_types", name),
    }
}

fn feeds(fields: &Fields, count: usize) -> Vec<Feeds> {
    if fields.size(EXPERTS).is_none_or(|experts| experts < 2.0) {
        return vec![Feeds::Dense; count];
    }
    let types = fields.list("mlp_layer_types");
    let (only, never) = (fields.counts("moe_layers"), fields.counts("mlp_only_layers"));
    let leading = "first_k_dense_replace num_dense_layers moe_layer_start_index";
    let leading = fields.count(leading).unwrap_or(0.0);
    let step = fields.size("decoder_sparse_step interleave_moe_layer_step").unwrap_or(1.0);
    let frequency = fields.size("moe_layer_freq").unwrap_or(1.0);
    let has_experts = |index: usize| {
        let at = index as f64;
        match types.get(index) {
            Some(name) => name != "dense",
            None if !only.is_empty() => only.contains(&at),
            None => {
                let is_due = (at + 1.0) % step == 0.0 && at % frequency == 0.0;
                at >= leading && is_due && !never.contains(&at)
            }
        }
    };
    (0..count).map(|index| if has_experts(index) { Feeds::Experts } else { Feeds::Dense }).collect()
}

fn check_length(fields: &Fields, key: &'static str, listed: usize, count: usize) {
    if listed < count {
        fields.refuse(KeyError::TooFewListed { key, listed, count });
    }
}

fn unknown(fields: &Fields, key: &'static str, kind: &str) -> Mixer {
    fields.refuse(KeyError::UnknownLayer { key, kind: kind.into() });
    Mixer::None
}

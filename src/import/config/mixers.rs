//! How each layer mixes tokens, from the name of its kind or from a rule.

use super::error::KeyError;
use super::fields::Fields;

#[derive(Clone, Copy, PartialEq)]
pub enum Mixer {
    Full,
    Window,
    /// Attention over the entries that an indexer picks.
    Indexed,
    /// A window, beside one entry for so many tokens.
    Compressed(f64),
    Recurrent,
    /// Full attention and a recurrent layer, side by side.
    Both,
    Convolution,
    None,
}

const WINDOW: &str = "sliding_window sliding_window_size window_size attention.window_length";

/// The size of the windows, unless there is none or they are switched off.
pub fn window(fields: &Fields) -> Option<f64> {
    let size = fields.size(WINDOW).or_else(|| fields.size("attention_chunk_size"));
    size.filter(|_| fields.flag("use_sliding_window") != Some(false))
}

/// The mixer that `name` stands for in the list under `key`.
pub fn named(fields: &Fields, key: &'static str, name: &str) -> Mixer {
    match name {
        "full_attention" | "attention" | "global" => Mixer::Full,
        // Inkling's layers are hybrids of attention and a short convolution. Others' are not.
        "hybrid" if fields.has("d_rel") => Mixer::Full,
        "hybrid_sliding" if fields.has("d_rel") => Mixer::Window,
        "sliding_attention" | "chunked_attention" | "local" if window(fields).is_some() => {
            Mixer::Window
        }
        "sliding_attention" | "chunked_attention" | "local" => {
            fields.assume(format!("{key} names a window, but none is on: full attention"));
            Mixer::Full
        }
        "indexed_attention"
        | "deepseek_sparse_attention"
        | "qwen_sparse_attention"
        | "minimax_m3_sparse" => Mixer::Indexed,
        "compressed_sparse_attention" => Mixer::Compressed(
            fields.size_or("compress_rates.compressed_sparse_attention compress_rate_csa", 4.0),
        ),
        "heavily_compressed_attention" => Mixer::Compressed(
            fields.size_or("compress_rates.heavily_compressed_attention compress_rate_hca", 128.0),
        ),
        "linear_attention" | "mamba" => Mixer::Recurrent,
        "attention_and_mamba" => Mixer::Both,
        "conv" => Mixer::Convolution,
        _ => {
            fields.refuse(KeyError::UnknownLayer { key, kind: name.into() });
            Mixer::None
        }
    }
}

/// The mixers of a config that does not name them.
pub fn by_rule(fields: &Fields, count: usize) -> Vec<Mixer> {
    let (is_full, other) = rule(fields);
    let each = |index| {
        fields.enter_layer(index);
        let is_shut = other == Mixer::Window && window(fields).is_none();
        if is_full(index as f64) || is_shut { Mixer::Full } else { other }
    };
    (0..count).map(each).collect()
}

/// Which indices have full attention, and what the other layers have.
type Rule = (Box<dyn Fn(f64) -> bool>, Mixer);

fn rule(fields: &Fields) -> Rule {
    let among = |key, first: f64, other| -> Option<Rule> {
        let full = fields.has(key).then(|| fields.counts(key))?;
        Some((Box::new(move |index| full.contains(&(index + first))), other))
    };
    let flagged = |key, full: f64, other| -> Option<Rule> {
        let flags = fields.has(key).then(|| fields.counts(key))?;
        Some((Box::new(move |index| flags.get(index as usize) == Some(&full)), other))
    };
    let windows = || -> Option<Rule> {
        let local = fields.has("local_layer_ids").then(|| fields.counts("local_layer_ids"))?;
        Some((Box::new(move |index| !local.contains(&index)), Mixer::Window))
    };
    let periodic = || -> Option<Rule> {
        let (period, offset) =
            (fields.size("attn_layer_period")?, fields.count("attn_layer_offset")?);
        Some((Box::new(move |index| index % period == offset), Mixer::Recurrent))
    };
    let uniform = || -> Option<Rule> {
        let name = Some(fields.text("every_layer")).filter(|name| !name.is_empty())?;
        Some((Box::new(|_| false), named(fields, "every_layer", name)))
    };
    // Kimi counts its layers from one, and GLM from zero.
    let from_zero = ["linear_attn_config.kda_layers", "linear_attn_config.full_attn_layers"]
        .iter()
        .any(|key| fields.counts(key).contains(&0.0));
    among("linear_attn_config.full_attn_layers", f64::from(!from_zero), Mixer::Recurrent)
        .or_else(|| among("full_attn_idxs", 0.0, Mixer::Convolution))
        .or_else(|| among("attn_layer_indices", 0.0, Mixer::Recurrent))
        .or_else(|| flagged("attn_type_list", 1.0, Mixer::Recurrent))
        .or_else(|| flagged("hybrid_layer_pattern", 0.0, Mixer::Window))
        .or_else(|| flagged("sparse_attention_config.sparse_attention_freq", 0.0, Mixer::Indexed))
        .or_else(|| Some(every(fields.size("full_attention_interval")?, Mixer::Recurrent)))
        .or_else(windows)
        .or_else(periodic)
        .or_else(uniform)
        .unwrap_or_else(|| window_rule(fields))
}

/// Every so many layers, the last has full attention.
fn every(interval: f64, other: Mixer) -> Rule {
    (Box::new(move |index| (index + 1.0) % interval == 0.0), other)
}

fn window_rule(fields: &Fields) -> Rule {
    if fields.is_on("needs_layer_types") {
        fields.refuse(KeyError::Missing("layer_types"));
    }
    let pattern = "sliding_window_pattern _sliding_window_pattern global_attn_every_n_layers";
    let letters = fields.text(pattern).as_bytes().to_vec();
    let unrotated = fields.counts("no_rope_layers");
    let is_full: Box<dyn Fn(f64) -> bool> = if letters.contains(&b'G') {
        Box::new(move |index| letters[index as usize % letters.len()] == b'G')
    } else if !unrotated.is_empty() {
        Box::new(move |index| unrotated.get(index as usize) == Some(&0.0))
    } else if let Some(interval) = fields.size(pattern) {
        return every(interval, Mixer::Window);
    } else {
        let first_windowed = fields.count("max_window_layers").unwrap_or(0.0);
        Box::new(move |index| index < first_windowed)
    };
    (is_full, Mixer::Window)
}

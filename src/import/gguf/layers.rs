//! The layers of a GGUF model and what each caches.

use super::error::ModelError;
use super::header::{Header, Tensor};
use crate::catalog::{Attention, Experts, Shape};
use crate::import::config::Architecture;
use crate::text::quoted;
use itertools::Itertools;

/// Llama 4's chunk, which its files leave out.
const LLAMA4_CHUNK: f64 = 8192.0;

/// Each kind of recurrent layer has one of these.
const STATE_KEYS: [&str; 3] = ["ssm.state_size", "shortconv.l_cache", "kda.head_dim"];

/// The metadata under one architecture's prefix.
struct Keys<'a> {
    header: &'a Header,
    architecture: &'a str,
}

impl Keys<'_> {
    fn all(&self, key: &str) -> &[f64] {
        self.header.numbers(&format!("{}.{key}", self.architecture))
    }

    /// A value that may be one number or one for each layer. Zero reads as absent.
    fn at(&self, key: &str, layer: usize) -> Option<f64> {
        let values = self.all(key);
        values.get(if values.len() == 1 { 0 } else { layer }).copied().filter(|&value| value > 0.0)
    }

    fn get(&self, key: &str) -> Option<f64> {
        self.at(key, 0)
    }

    fn need(&self, key: &str) -> Result<f64, ModelError> {
        self.get(key).ok_or_else(|| ModelError::MissingKey(format!("{}.{key}", self.architecture)))
    }
}

/// Whether a tensor's role is an expert's. Files of 2023 have a tensor for each expert, such as
/// `ffn_up.7.weight`.
pub fn is_of_experts(role: &str) -> bool {
    let mut path = role.split('.');
    let (name, next) = (path.next().unwrap_or(""), path.next().unwrap_or(""));
    name.ends_with("_exps") || (name.starts_with("ffn_") && next.parse::<u32>().is_ok())
}

/// The shape without its weights, and the number of layers that belong to the text model.
pub fn read(header: &Header, warnings: &mut Vec<String>) -> Result<(Shape, f64), ModelError> {
    let keys = Keys { header, architecture: header.text("general.architecture") };
    check_architecture(&keys, warnings)?;
    let count = keys.need("block_count")? - keys.get("nextn_predict_layers").unwrap_or(0.0);
    if !(1.0..=4096.0).contains(&count) {
        return Err(ModelError::BlockCount(count));
    }
    let mut shape = Shape {
        architecture: model_type(&keys),
        hidden: keys.need("embedding_length")?,
        context: keys.get("context_length").unwrap_or(0.0),
        ..Shape::default()
    };
    let hybrid = STATE_KEYS.iter().any(|key| keys.get(key).is_some());
    let mut roles = header.tensors.iter().filter_map(Tensor::in_layer).into_group_map();
    for layer in 0..count as usize {
        let roles = roles.remove(&layer).unwrap_or_default();
        let has = |prefix: &str| roles.iter().any(|role| role.starts_with(prefix));
        let has_state = has("ssm_") || has("shortconv");
        let heads = keys.at("attention.head_count", layer);
        let has_kv = keys.all("attention.head_count_kv").is_empty()
            || keys.at("attention.head_count_kv", layer).is_some();
        // In a hybrid, every nth layer attends and those between them are recurrent.
        let is_between =
            keys.get("full_attention_interval").is_some_and(|n| (layer + 1) as f64 % n > 0.0);
        let attends = has_kv && !is_between && (has("attn_output") || !has_state);
        let heads = heads.filter(|_| attends);
        if let Some(heads) = heads {
            add_attention(&keys, &mut shape, heads, layer, count)?;
        }
        let recurs = has_state || (hybrid && is_between);
        if recurs {
            shape.recurrent.layers += 1.0;
            shape.recurrent.state = state(&keys, shape.hidden)?;
        }
        shape.blocks += f64::from(heads.is_some() || recurs || !hybrid);
        if roles.iter().copied().any(is_of_experts) {
            let (count, active) = (keys.need("expert_count")?, keys.need("expert_used_count")?);
            let layers = shape.experts.layers + 1.0;
            shape.experts = Experts { layers, count, active, ..Experts::default() };
        } else if has("ffn_") {
            shape.dense.layers += 1.0;
        }
    }
    Ok((shape, count))
}

/// The `model_type` that the file was converted from, or its own name if the header cannot tell.
fn model_type(keys: &Keys) -> String {
    let rows = || Architecture::in_gguf(keys.architecture);
    let marked = rows().find(|row| keys.get(&row.gguf_key).is_some());
    let only = || rows().filter(|row| row.gguf_key.is_empty()).exactly_one().ok();
    let name = marked.or_else(only).map_or(keys.architecture, |row| &row.model_type);
    Some(name.to_ascii_lowercase()).filter(|name| Shape::is_architecture(name)).unwrap_or_default()
}

fn check_architecture(keys: &Keys, warnings: &mut Vec<String>) -> Result<(), ModelError> {
    let name = quoted(keys.architecture);
    if keys.header.text("general.type") == "adapter" {
        return Err(ModelError::Adapter);
    } else if keys.architecture.is_empty() {
        return Err(ModelError::NoArchitecture);
    } else if keys.architecture == "clip" {
        return Err(ModelError::Projector);
    } else if ["bert", "t5", "rwkv"].iter().any(|kind| keys.architecture.contains(kind)) {
        return Err(ModelError::NotModelled(keys.architecture.into()));
    } else if !keys.all("attention.compress_ratios").is_empty() {
        return Err(ModelError::CompressedAttention);
    } else if Architecture::in_gguf(keys.architecture).next().is_none() {
        warnings.push(format!(
            "general.architecture {name} is not known. Its weights are exact, but its KV cache \
             was worked out from the usual keys."
        ));
    }
    let recurrent = keys.get("ssm.state_size").is_some();
    if keys.all("attention.head_count").is_empty() && !recurrent {
        keys.need("attention.head_count")?;
    }
    Ok(())
}

fn add_attention(
    keys: &Keys,
    shape: &mut Shape,
    heads: f64,
    layer: usize,
    count: f64,
) -> Result<(), ModelError> {
    let window = window(keys, layer);
    let length = |name: &str| {
        let windowed = keys.at(&format!("attention.{name}_length_swa"), layer);
        windowed.filter(|_| window > 0.0).or(keys.at(&format!("attention.{name}_length"), layer))
    };
    let key = length("key").unwrap_or((shape.hidden / heads).floor());
    let value = length("value").unwrap_or(key);
    let borrows =
        keys.get("attention.shared_kv_layers").is_some_and(|last| layer as f64 >= count - last);
    let top = keys.get("attention.indexer.top_k").filter(|_| window == 0.0).unwrap_or(0.0);
    let borrowed = f64::from(borrows);
    let base = Attention { heads, window, top, borrowed, ..Attention::default() };
    let latent = Attention { latent: true, kv_heads: 1.0, ..base };
    shape.add_attention(match keys.get("attention.kv_lora_rank") {
        Some(rank) => Attention {
            key: rank + rotated(keys)?,
            value: rank,
            expanded: keys.get("attention.key_length_mla").unwrap_or(key)
                + keys.get("attention.value_length_mla").unwrap_or(value),
            ..latent
        },
        None => {
            let kv_heads = keys.at("attention.head_count_kv", layer).unwrap_or(heads);
            Attention { kv_heads, key, value, ..base }
        }
    });
    // A layer that is listed without an indexer reads the entries that an earlier one picked.
    let types = "attention.indexer.types";
    let has_indexer =
        window == 0.0 && (keys.all(types).is_empty() || keys.at(types, layer).is_some());
    if let Some(key) = keys.get("attention.indexer.key_length").filter(|_| has_indexer) {
        let heads = keys.need("attention.indexer.head_count")?;
        shape.add_attention(Attention { heads, key, top: 0.0, ..latent });
    }
    Ok(())
}

/// The part of a latent entry that holds its position. A model with no rotary positions writes zero.
fn rotated(keys: &Keys) -> Result<f64, ModelError> {
    let key = "rope.dimension_count";
    if keys.all(key) == [0.0] { Ok(0.0) } else { keys.need(key) }
}

/// A layer's window, or zero. llama.cpp applies one only where there is a pattern of layers.
fn window(keys: &Keys, layer: usize) -> f64 {
    let stated = keys.all("attention.sliding_window");
    let chunk = Some(LLAMA4_CHUNK).filter(|_| keys.architecture == "llama4" && stated.is_empty());
    // Where the file does not say, every nth layer is global and the rest have the window.
    let usual_period = Architecture::in_gguf(keys.architecture)
        .find_map(|row| row.default("sliding_window_pattern")?.as_f64());
    let is_between = |period: f64| (layer + 1) as f64 % period > 0.0;
    let windowed = match keys.all("attention.sliding_window_pattern") {
        [] => usual_period.is_some_and(is_between),
        [period] => is_between(*period),
        each => each.get(layer).is_some_and(|&flag| flag > 0.0),
    };
    keys.at("attention.sliding_window", layer).or(chunk).filter(|_| windowed).unwrap_or(0.0)
}

fn state(keys: &Keys, hidden: f64) -> Result<f64, ModelError> {
    if let Some(kernel) = keys.get("shortconv.l_cache") {
        return Ok(hidden * (kernel - 1.0));
    }
    if let Some(size) = keys.get("kda.head_dim") {
        // Kimi's delta attention convolves its queries, keys and values.
        let heads = keys.all("attention.head_count").iter().copied().fold(0.0, f64::max);
        return Ok(heads * size * (size + 3.0 * (keys.need("ssm.conv_kernel")? - 1.0)));
    }
    let (inner, size) = (keys.need("ssm.inner_size")?, keys.need("ssm.state_size")?);
    let mixed = inner + 2.0 * keys.get("ssm.group_count").unwrap_or(0.0) * size;
    Ok(inner * size + (keys.need("ssm.conv_kernel")? - 1.0) * mixed)
}

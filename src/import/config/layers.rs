//! What each layer is, from whichever list or pattern a config uses to say so.

use super::error::KeyError;
use super::feed_forward::EXPERTS;
use super::fields::Fields;
use super::loops::Loop;
use super::mixers::{self, Mixer};
use crate::import::json::shown;
use serde_json::Value;

const COUNT: &str = "num_hidden_layers n_layer n_layers num_layers num_layer decoder_layers";
pub const MAX_LAYERS: f64 = 4096.0;
const PATTERN: &str = "hybrid_override_pattern";
const TYPES: &str = "layer_types layers_block_type attention_layers";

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
    /// Whether it starts a block, and is not just the second half of the layer before it.
    pub is_block: bool,
    /// Whether it reads an earlier layer's KV cache, or an image's, and keeps none of its own.
    pub shares_kv: bool,
    /// How many times a token goes through it.
    pub passes: u32,
}

pub fn are_counted(fields: &Fields) -> bool {
    fields.has(COUNT)
}

/// Whether the config names the kind of every layer.
pub fn are_listed(fields: &Fields) -> bool {
    fields.has(TYPES) || fields.has(PATTERN) || !block_types(fields).is_empty()
}

/// The number of layers: as stated, or else as many as are listed.
pub fn count(fields: &Fields) -> usize {
    let listed =
        fields.list(TYPES).len().max(fields.text(PATTERN).len()).max(block_types(fields).len());
    let count = if listed == 0 || fields.has(COUNT) { fields.need(COUNT) } else { listed as f64 };
    if count > MAX_LAYERS {
        fields.refuse(KeyError::TooManyLayers(count));
    }
    count.min(MAX_LAYERS) as usize
}

pub fn plan(fields: &Fields, count: usize) -> Vec<Layer> {
    let (key, names) = listed(fields, count);
    let unlisted = if names.is_empty() { mixers::by_rule(fields, count) } else { Vec::new() };
    // Nemotron-H gives each layer one job, so its list also has the feed-forward layers.
    let has_one_job = names.iter().any(|name| feeds_named(name).is_some());
    let feeds = if has_one_job || fields.flag("feed_forward") == Some(false) {
        vec![Feeds::None; count]
    } else {
        feeds(fields, count)
    };
    let sharing = fields.size("num_kv_shared_layers").unwrap_or(0.0);
    let (looped, for_images) = (Loop::of(fields, count), fields.counts("cross_attention_layers"));
    let layer = |(index, feeds)| {
        fields.enter_layer(index);
        let name = names.get(index);
        let only_feeds = name.and_then(|name| feeds_named(name));
        let mixer = match name {
            _ if only_feeds.is_some() || is_removed(fields, ATTENTION_REMOVED) => Mixer::None,
            Some(name) => mixers::named(fields, key, name),
            None => unlisted.get(index).copied().unwrap_or(Mixer::None),
        };
        let feeds = if is_removed(fields, FEEDING_REMOVED) { Feeds::None } else { feeds };
        let shares_kv = (count - index) as f64 <= sharing || for_images.contains(&(index as f64));
        let is_block = only_feeds.is_none();
        Layer {
            index,
            mixer,
            feeds: only_feeds.unwrap_or(feeds),
            is_block,
            shares_kv,
            passes: looped.passes(index),
        }
    };
    feeds.into_iter().enumerate().map(layer).collect()
}

/// The keys of `block_configs` that take away half of a block, or leave one matrix in its place.
const ATTENTION_REMOVED: [&str; 2] = ["attention.no_op", "attention.replace_with_linear"];
const FEEDING_REMOVED: [&str; 2] = ["ffn.no_op", "ffn.replace_with_linear"];

fn is_removed(fields: &Fields, keys: [&'static str; 2]) -> bool {
    keys.into_iter().any(|key| fields.is_on(key))
}

/// The key that names each layer's kind, and those names. There are none if it is left to a rule.
fn listed(fields: &Fields, count: usize) -> (&'static str, Vec<String>) {
    let spelled = |letter| match letter {
        'M' => "mamba".into(),
        '*' => "attention".into(),
        'E' => "moe".into(),
        '-' => "mlp".into(),
        other => String::from(other),
    };
    let plain = |name: &Value| shown(name).trim().to_ascii_lowercase();
    let (key, names): (_, Vec<_>) = match fields.written(TYPES) {
        Some((key, _)) if !fields.has(PATTERN) => {
            (key, fields.list(TYPES).iter().take(count).map(plain).collect())
        }
        _ if !block_types(fields).is_empty() => {
            ("block_type", block_types(fields).into_iter().take(count).map(plain).collect())
        }
        _ => (PATTERN, fields.text(PATTERN).chars().take(count).map(spelled).collect()),
    };
    if (1..count).contains(&names.len()) {
        fields.refuse(KeyError::TooFewListed { key, listed: names.len(), count });
    }
    (key, names)
}

/// The kinds that the items of `block_configs` name, where they do.
fn block_types<'a>(fields: &Fields<'a>) -> Vec<&'a Value> {
    let blocks = fields.written("block_configs").and_then(|(_, blocks)| blocks.as_array());
    blocks.into_iter().flatten().filter_map(|block| block.get("block_type")).collect()
}

fn feeds_named(name: &str) -> Option<Feeds> {
    match name {
        "mlp" | "dense" => Some(Feeds::Dense),
        "moe" | "sparse" | "hash_moe" => Some(Feeds::Experts),
        _ => None,
    }
}

fn feeds(fields: &Fields, count: usize) -> Vec<Feeds> {
    let rule = expert_rule(fields, count);
    let types = fields.list("mlp_layer_types");
    let each = |index| {
        fields.enter_layer(index);
        let is_off = fields.flag("use_moe is_moe") == Some(false);
        if fields.size(EXPERTS).is_none_or(|experts| experts < 2.0) || is_off {
            return Feeds::Dense;
        }
        match types.get(index).map(shown) {
            Some(kind) => feeds_named(&kind).unwrap_or_else(|| {
                fields.refuse(KeyError::UnknownLayer { key: "mlp_layer_types", kind });
                Feeds::None
            }),
            None if rule(index as f64) => Feeds::Experts,
            None => Feeds::Dense,
        }
    };
    (0..count).map(each).collect()
}

/// Tells from a layer's index whether it has experts, in a config with no `mlp_layer_types`.
fn expert_rule(fields: &Fields, count: usize) -> impl Fn(f64) -> bool {
    let only = fields.counts("moe_layers moe_layers_enum");
    let never = fields.counts("mlp_only_layers");
    let first = "first_k_dense_replace num_dense_layers moe_layer_start_index num_dense_blocks \
        moe_layer_num_skipped";
    let first = fields.count(first).unwrap_or(0.0);
    // ERNIE writes -1 for the last layer.
    let last = fields.written("moe_layer_end_index").and_then(|(_, index)| index.as_u64());
    let last = last.map_or(count as f64, |index| index as f64);
    let step = "decoder_sparse_step interleave_moe_layer_step moe_layer_interval";
    let step = fields.size(step).unwrap_or(1.0);
    let is_list = fields.written("moe_layer_freq").is_some_and(|(_, value)| value.is_array());
    let flags = if is_list { fields.counts("moe_layer_freq") } else { Vec::new() };
    let period = if is_list { None } else { fields.size("moe_layer_freq expert_layer_period") };
    let offset = fields.count("expert_layer_offset").unwrap_or(0.0);
    move |at| match flags.get(at as usize) {
        Some(&flag) => flag > 0.0,
        None if !only.is_empty() => only.contains(&at),
        None => {
            let is_due = (at + 1.0) % step == 0.0 && at % period.unwrap_or(1.0) == offset;
            (first..=last).contains(&at) && is_due && !never.contains(&at)
        }
    }
}

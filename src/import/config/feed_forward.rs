//! Dense and expert feed-forward layers.

use super::error::KeyError;
use super::extras;
use super::fields::Fields;
use super::layers::{Feeds, Layer};
use super::matrices::{Matrices, Named};
use crate::catalog::{Experts, Shape};
use crate::text::figure::rounded;
use itertools::chain;

pub const EXPERTS: &str = "num_experts n_routed_experts num_local_experts moe_num_experts";
const ACTIVE: &str = "num_experts_per_tok num_experts_per_token experts_per_token top_k_experts moe_top_k moe_k moe_topk";
const WIDTH: &str = "intermediate_size n_inner ffn_hidden_size ffn_dim dff d_ff hidden_dim";
const SHARED_WIDTH: &str = "shared_expert_intermediate_size moe_shared_expert_intermediate_size \
    shared_intermediate_size shared_experts_intermediate_size share_expert_dim share_expert_dims";
const SHARED_COUNT: &str =
    "n_shared_experts num_shared_experts moe_num_shared_experts num_shared_expert";
/// The width of the dense layers, where `intermediate_size` may be that of something else.
const DENSE_WIDTH: &str = "intermediate_size_mlp block_ff_dim dense_intermediate_size \
    first_dense_intermediate_size prefix_dense_intermediate_size mlp_only_intermediate_size";

/// Adds one layer, with its extras. Weights are summed until [`average`] is called.
pub fn add(fields: &Fields, shape: &mut Shape, matrices: &mut Matrices, layer: Layer) {
    let mut dense = extras::add(fields, shape, matrices, layer.index);
    match layer.feeds {
        Feeds::Dense => {
            let is_doubled = fields.is_on("use_double_wide_mlp") && layer.shares_kv;
            let width = dense_width(fields, shape.hidden) * if is_doubled { 2.0 } else { 1.0 };
            let named = network(fields, shape.hidden * width);
            dense += matrices.add(|parts| &mut parts.dense, "mlp", &named);
        }
        Feeds::Experts => {
            let (sum, own) = (shape.experts, experts(fields, shape.hidden, matrices));
            let (weights, shared) = (sum.weights + own.weights, sum.shared + own.shared + dense);
            // Where layers differ, these means keep both the total and the weights that a token reads.
            let mean = |so_far: f64, new: f64| so_far + (new - so_far) * own.weights / weights;
            let (count, active) = (mean(sum.count, own.count), mean(sum.active, own.active));
            shape.experts = Experts { layers: sum.layers + 1.0, count, active, weights, shared };
            return;
        }
        Feeds::None => {}
    }
    shape.dense.layers += f64::from(dense > 0.0);
    shape.dense.weights += dense;
}

pub fn average(shape: &mut Shape) {
    let Shape { dense, experts, .. } = shape;
    dense.weights = (dense.weights / dense.layers.max(1.0)).round();
    experts.weights = (experts.weights / experts.layers.max(1.0)).round();
    [experts.count, experts.active] = [experts.count, experts.active].map(|mean| rounded(mean, 7));
    experts.shared = (experts.shared / experts.layers.max(1.0)).round();
}

fn is_gated(fields: &Fields) -> bool {
    fields.flag("gated_mlp") != Some(false)
}

/// The two or three matrices of one network, each of so many `weights`.
fn network(fields: &Fields, weights: f64) -> Named {
    let gate = is_gated(fields).then_some("gate_proj w1");
    chain(["up_proj w3 fc1", "down_proj w2 fc2"], gate).map(|names| (names, weights)).collect()
}

fn dense_width(fields: &Fields, hidden: f64) -> f64 {
    if fields.is_on("block_auto_adjust_ff_dim") {
        let width = (fields.need("block_ff_dim intermediate_size") * 2.0 / 3.0).floor();
        let Some(factor) = fields.ratio("block_ffn_dim_multiplier") else { return width };
        let step = fields.size_or("block_multiple_of", 256.0);
        return ((width * factor).floor() / step).ceil() * step;
    }
    if let Some(factor) = fields.ratio("ffn.ffn_mult") {
        return ((hidden * factor * 2.0 / 3.0).floor() / 256.0).ceil() * 256.0;
    }
    // A Granite without experts keeps only the network that they would have shared.
    let shared = fields.size("shared_intermediate_size").filter(|_| fields.size(EXPERTS).is_none());
    if let Some(width) = fields.size(DENSE_WIDTH).or(shared) {
        width
    } else if !is_gated(fields) {
        let ratio = fields.ratio("expansion_ratio intermediate_multiple_size");
        fields.size_or(WIDTH, (hidden * ratio.unwrap_or(4.0)).round())
    } else {
        fields.need(WIDTH) / if fields.is_on("width_counts_the_gate") { 2.0 } else { 1.0 }
    }
}

fn experts(fields: &Fields, hidden: f64, matrices: &mut Matrices) -> Experts {
    let (count, active) = (fields.need(EXPERTS), fields.need(ACTIVE));
    if active > count {
        fields.refuse(KeyError::Exceeds {
            key: "num_experts_per_tok",
            bound: "the number of experts",
        });
    }
    let width =
        fields.size("moe_intermediate_size expert_intermediate_size expert_ffn_hidden_size");
    let width = width.unwrap_or_else(|| fields.need(WIDTH));
    let (routed, shared, shared_width) = if fields.is_on("enable_moe_block") {
        // Gemma 4 runs its dense layer beside the experts.
        let routed = "moe.experts moe.experts.0 experts experts.0 experts.switch_glu";
        (routed, "mlp", fields.need(WIDTH))
    } else {
        let counted = fields.count(SHARED_COUNT).unwrap_or(0.0) * width;
        let width = fields.count(SHARED_WIDTH).unwrap_or(counted);
        ("mlp.experts mlp.experts.0", "mlp.shared_expert", width)
    };
    let latent = fields.size("moe_latent_size routed_expert_hidden_size");
    let projection = hidden * latent.unwrap_or(0.0);
    let routing = [
        ("gate router router.proj", hidden * count),
        ("fc1_latent_proj routed_expert_down_proj", projection),
        ("fc2_latent_proj routed_expert_up_proj", projection),
    ];
    // Kimi K3 leaves these at 16 bits with its shared experts, without listing them.
    let router =
        if fields.has("routed_expert_hidden_size") { "mlp mlp.shared_expert" } else { "mlp" };
    let all = network(fields, count * latent.unwrap_or(hidden) * width);
    let weights = matrices.add(|parts| &mut parts.experts, routed, &all) / count;
    let always = network(fields, hidden * shared_width);
    let shared = matrices.add(|parts| &mut parts.dense, shared, &always)
        + matrices.add(|parts| &mut parts.dense, router, &routing);
    Experts { layers: 1.0, count, active, weights, shared }
}

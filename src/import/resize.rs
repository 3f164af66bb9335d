//! A model with one of its figures corrected, and the others as they were.

use super::by_hand::{self, ACTIVE_EXPERTS, FormError};
use crate::catalog::{Dense, Experts, KvFormat, Shape};
use crate::text::figure::rounded;
use crate::units::{Bits, Bytes};

/// Its cache and context stay, and so do its files' mean bits a weight.
pub fn parameters(shape: &Shape, total: f64, active: f64) -> Result<Shape, FormError> {
    if active > total {
        return Err(FormError::ActiveOverTotal);
    }
    let mut resized = match scaled(shape, total, active) {
        Some(scaled) => scaled,
        None => {
            let cache = Some(shape.cache_per_token(KvFormat::F16)).filter(|bytes| bytes.0 > 0.0);
            let typical = by_hand::of_size("", total, active, cache)?.model.shape;
            Shape {
                context: shape.context,
                architecture: kept_type(shape),
                unsure: shape.unsure,
                ..typical
            }
        }
    };
    let mean_bytes = |shape: &Shape, bits| shape.size(bits).0 / shape.total_parameters();
    let mut files = shape.files.clone();
    for file in &mut files {
        let factor = mean_bytes(shape, file.bits) / mean_bytes(&resized, file.bits);
        file.bits = file.bits.map(|bits| Bits(rounded((bits.0 * factor).clamp(1.0, 64.0), 5)));
    }
    resized.files = files;
    Ok(resized)
}

/// The same layers with more or fewer weights. `None` where they were only typical of the old size,
/// or where the input table alone is more than the weights that are not active.
fn scaled(shape: &Shape, total: f64, active: f64) -> Option<Shape> {
    // Only a typed model has no vocabulary.
    if shape.input + shape.output == 0.0 {
        return None;
    }
    let is_routed = by_hand::is_routed(total, active);
    let mut scaled =
        if shape.has_experts() == is_routed { shape.clone() } else { of_other_kind(shape) };
    let factor = if is_routed {
        active / scaled.active_parameters()
    } else {
        total / scaled.total_parameters()
    };
    let Shape { input, output, attention, recurrent, dense, experts, .. } = &mut scaled;
    let in_layers =
        [&mut recurrent.weights, &mut dense.weights, &mut experts.weights, &mut experts.shared];
    let in_attention = attention.iter_mut().map(|group| &mut group.weights);
    for weights in [input, output].into_iter().chain(in_layers).chain(in_attention) {
        *weights = (*weights * factor).round();
    }
    if scaled.has_experts() {
        let lacking = total - scaled.total_parameters();
        let experts = &mut scaled.experts;
        experts.count = rounded(experts.count + lacking / (experts.layers * experts.weights), 7);
    }
    (scaled.has_experts() == is_routed && scaled.experts.count >= scaled.experts.active)
        .then_some(scaled)
}

/// With the feed-forward weights that a token uses in experts if it is dense, and else in dense layers.
fn of_other_kind(shape: &Shape) -> Shape {
    let layers = shape.dense.layers + shape.experts.layers;
    let parameters = shape.parameters();
    let weights = (parameters.dense + parameters.experts * shape.experts.active_share()) / layers;
    let mut other = Shape {
        architecture: kept_type(shape),
        dense: Dense::default(),
        experts: Experts::default(),
        native_expert_bits: Bits(0.0),
        loops: 0.0,
        ..shape.clone()
    };
    if shape.has_experts() {
        other.dense = Dense { layers, weights };
    } else if layers > 0.0 {
        let (count, active) = (ACTIVE_EXPERTS, ACTIVE_EXPERTS);
        other.experts = Experts { layers, count, active, weights: weights / count, shared: 0.0 };
    }
    other
}

/// Its weights stay. `None` where no layer's cache grows with each token.
pub fn cache(shape: &Shape, per_token: Bytes) -> Option<Shape> {
    let factor = per_token / shape.cache_per_token(KvFormat::F16);
    let mut resized = shape.clone();
    for group in resized.attention.iter_mut().filter(|group| group.window == 0.0) {
        // Heads come whole, so their size takes up the rest.
        let wanted = group.kv_heads * factor;
        if !group.latent {
            group.kv_heads = wanted.round().min(group.heads).max(1.0);
        }
        let rest = wanted / group.kv_heads;
        (group.key, group.value) = (rounded(group.key * rest, 7), rounded(group.value * rest, 7));
    }
    factor.is_finite().then_some(resized)
}

/// Other layers are no longer those of its type, unless that type's layers were only guessed at.
fn kept_type(shape: &Shape) -> String {
    if shape.unsure > 0.0 { shape.architecture.clone() } else { String::new() }
}

/// With the sizes that its card gives, as they were typed. A blank `active` leaves its experts as they are.
pub fn from_its_card(shape: &Shape, total: &str, active: &str) -> Result<Shape, FormError> {
    let total = by_hand::total_parameters(total)?;
    let usual = if shape.has_experts() { shape.active_parameters().min(total) } else { total };
    let resized = parameters(shape, total, by_hand::active_parameters(active)?.unwrap_or(usual))?;
    Ok(Shape { unsure: resized.unsure.min(Shape::FROM_ITS_CARD), ..resized })
}

//! Layers that keep a fixed state: its size is the recurrence plus the convolution's memory.

use super::fields::Fields;
use super::layers::Mixer;
use crate::catalog::{Recurrent, Shape};

pub fn add(fields: &Fields, shape: &mut Shape, mixer: Mixer) {
    let (weights, state) = match mixer {
        Mixer::DeltaNet if fields.has("linear_attn_config") => kimi_delta(fields, shape.hidden),
        Mixer::DeltaNet => gated_delta(fields, shape.hidden),
        Mixer::Mamba => mamba(fields, shape.hidden),
        Mixer::Convolution => convolution(fields, shape.hidden),
        Mixer::Full | Mixer::Window | Mixer::None => return,
    };
    shape.recurrent = Recurrent { layers: shape.recurrent.layers + 1.0, weights, state };
}

fn gated_delta(fields: &Fields, hidden: f64) -> (f64, f64) {
    let (heads, key_size) =
        (fields.need("linear_num_value_heads"), fields.need("linear_key_head_dim"));
    let values = heads * fields.need("linear_value_head_dim");
    let mixed = 2.0 * fields.need("linear_num_key_heads") * key_size + values;
    let kernel = fields.need("linear_conv_kernel_dim");
    let weights = hidden * (mixed + 2.0 * values + 2.0 * heads) + mixed * kernel;
    (weights, values * key_size + (kernel - 1.0) * mixed)
}

fn kimi_delta(fields: &Fields, hidden: f64) -> (f64, f64) {
    let heads = fields.need("linear_attn_config.num_heads");
    let size = fields.need("linear_attn_config.head_dim");
    let kernel = fields.need("linear_attn_config.short_conv_kernel_size");
    let width = heads * size;
    let low_rank = size * (hidden + width);
    let full_gate = fields.is_on("linear_attn_config.use_full_rank_gate");
    let gate = if full_gate { hidden * width } else { low_rank };
    let weights = hidden * (4.0 * width + heads) + low_rank + gate + 3.0 * width * kernel;
    (weights, width * size + (kernel - 1.0) * 3.0 * width)
}

fn mamba(fields: &Fields, hidden: f64) -> (f64, f64) {
    let heads = fields.need("mamba_num_heads mamba_n_heads");
    let inner = heads * fields.need("mamba_head_dim mamba_d_head");
    let state = fields.need("ssm_state_size mamba_d_state");
    let mixed = inner + 2.0 * fields.need("n_groups mamba_n_groups") * state;
    let kernel = fields.need("conv_kernel mamba_d_conv");
    let weights = hidden * (2.0 * inner + mixed + heads) + mixed * kernel;
    (weights, inner * state + (kernel - 1.0) * mixed)
}

/// LFM2's gated short convolution.
fn convolution(fields: &Fields, hidden: f64) -> (f64, f64) {
    let kernel = fields.need("conv_L_cache");
    (hidden * (4.0 * hidden + kernel), hidden * (kernel - 1.0))
}

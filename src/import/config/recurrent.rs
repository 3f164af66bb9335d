//! Layers that keep a fixed state: its size is the recurrence plus the convolution's memory.

use super::fields::Fields;
use super::layers::Mixer;
use super::matrices::{Matrices, Named};
use crate::catalog::{Recurrent, Shape};

pub fn add(fields: &Fields, shape: &mut Shape, matrices: &mut Matrices, mixer: Mixer) {
    let hidden = shape.hidden;
    let (module, (named, state)) = match mixer {
        Mixer::DeltaNet if fields.has("linear_attn_config") => {
            ("self_attn", kimi_delta(fields, hidden))
        }
        Mixer::DeltaNet => ("linear_attn", gated_delta(fields, hidden)),
        Mixer::Mamba => ("mamba", mamba(fields, hidden)),
        Mixer::Convolution => ("conv", convolution(fields, hidden)),
        Mixer::Full | Mixer::Window | Mixer::None => return,
    };
    let weights = matrices.add(|parts| &mut parts.mixers, module, &named);
    shape.recurrent = Recurrent { layers: shape.recurrent.layers + 1.0, weights, state };
}

fn gated_delta(fields: &Fields, hidden: f64) -> (Named, f64) {
    let (heads, key_size) =
        (fields.need("linear_num_value_heads"), fields.need("linear_key_head_dim"));
    let values = heads * fields.need("linear_value_head_dim");
    let mixed = 2.0 * fields.need("linear_num_key_heads") * key_size + values;
    let kernel = fields.need("linear_conv_kernel_dim");
    let named = vec![
        ("in_proj_qkv", hidden * mixed),
        ("in_proj_z", hidden * values),
        ("in_proj_a", hidden * heads),
        ("in_proj_b", hidden * heads),
        ("conv1d", mixed * kernel),
        ("out_proj", values * hidden),
    ];
    (named, values * key_size + (kernel - 1.0) * mixed)
}

fn kimi_delta(fields: &Fields, hidden: f64) -> (Named, f64) {
    let heads = fields.need("linear_attn_config.num_heads");
    let size = fields.need("linear_attn_config.head_dim");
    let kernel = fields.need("linear_attn_config.short_conv_kernel_size");
    let width = heads * size;
    let low_rank = size * (hidden + width);
    let full_gate = fields.is_on("linear_attn_config.use_full_rank_gate");
    let gate = if full_gate { hidden * width } else { low_rank };
    let mut named =
        ["q_proj", "k_proj", "v_proj", "o_proj"].map(|name| (name, hidden * width)).to_vec();
    named.extend([
        ("b_proj", hidden * heads),
        ("f_a_proj f_b_proj", low_rank),
        ("g_proj g_a_proj g_b_proj", gate),
        ("conv1d", 3.0 * width * kernel),
    ]);
    (named, width * size + (kernel - 1.0) * 3.0 * width)
}

fn mamba(fields: &Fields, hidden: f64) -> (Named, f64) {
    let heads = fields.need("mamba_num_heads mamba_n_heads");
    let inner = heads * fields.need("mamba_head_dim mamba_d_head");
    let state = fields.need("ssm_state_size mamba_d_state");
    let mixed = inner + 2.0 * fields.need("n_groups mamba_n_groups") * state;
    let kernel = fields.need("conv_kernel mamba_d_conv");
    let named = vec![
        ("in_proj", hidden * (inner + mixed + heads)),
        ("conv1d", mixed * kernel),
        ("out_proj", inner * hidden),
    ];
    (named, inner * state + (kernel - 1.0) * mixed)
}

/// LFM2's gated short convolution.
fn convolution(fields: &Fields, hidden: f64) -> (Named, f64) {
    let kernel = fields.need("conv_L_cache");
    let square = hidden * hidden;
    let named = vec![("in_proj", 3.0 * square), ("conv1d", hidden * kernel), ("out_proj", square)];
    (named, hidden * (kernel - 1.0))
}

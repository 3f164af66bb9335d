//! Layers that keep a fixed state: its size is the recurrence plus the convolution's memory.

use super::attention::{HEAD_SIZE, HEADS};
use super::fields::Fields;
use super::matrices::{Matrices, Named};
use super::mixers::Mixer;
use crate::catalog::Shape;

const KIMI_HEADS: &str = "linear_attn_config.num_heads linear_num_heads";
const MAMBA_STATE: &str = "ssm_state_size mamba_d_state state_size";
const MAMBA_HEADS: &str = "mamba_num_heads mamba_n_heads num_heads";

/// Adds one layer. Weights and states are summed until [`average`] is called.
pub fn add(fields: &Fields, shape: &mut Shape, matrices: &mut Matrices, mixer: Mixer) {
    let hidden = shape.hidden;
    let (module, (named, state)) = match mixer {
        Mixer::Recurrent | Mixer::Both if fields.has(MAMBA_STATE) => {
            ("mamba", mamba(fields, hidden))
        }
        Mixer::Recurrent if fields.has(KIMI_HEADS) => ("self_attn", kimi_delta(fields, hidden)),
        Mixer::Recurrent if fields.has("attn_type_list") || fields.is_on("lightning_attention") => {
            ("self_attn", lightning(fields, hidden))
        }
        Mixer::Recurrent | Mixer::Both => ("linear_attn", gated_delta(fields, hidden)),
        Mixer::Convolution => ("conv", convolution(fields, hidden)),
        Mixer::Full | Mixer::Window | Mixer::Indexed | Mixer::Compressed(_) | Mixer::None => return,
    };
    shape.recurrent.layers += 1.0;
    shape.recurrent.weights += matrices.add(|parts| &mut parts.mixers, module, &named);
    shape.recurrent.state += state;
}

pub fn average(shape: &mut Shape) {
    let recurrent = &mut shape.recurrent;
    recurrent.weights = (recurrent.weights / recurrent.layers.max(1.0)).round();
    recurrent.state = (recurrent.state / recurrent.layers.max(1.0)).round();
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
    let heads = fields.need(KIMI_HEADS);
    let size = fields.need("linear_attn_config.head_dim linear_head_dim");
    let kernel = fields.need("linear_attn_config.short_conv_kernel_size linear_conv_kernel_dim");
    let width = heads * size;
    let gate =
        |is_full| if fields.is_on(is_full) { hidden * width } else { size * (hidden + width) };
    let mut named =
        ["q_proj", "k_proj", "v_proj", "o_proj"].map(|name| (name, hidden * width)).to_vec();
    named.extend([
        ("b_proj", hidden * heads),
        ("f_proj f_a_proj f_b_proj", gate("use_full_rank_forget_gate")),
        (
            "g_proj g_a_proj g_b_proj",
            gate("use_full_rank_gate linear_attn_config.use_full_rank_gate"),
        ),
        ("conv1d", 3.0 * width * kernel),
    ]);
    (named, width * size + (kernel - 1.0) * 3.0 * width)
}

/// MiniMax's linear attention, whose state is a square for each head.
fn lightning(fields: &Fields, hidden: f64) -> (Named, f64) {
    let heads = fields.need(HEADS);
    let size = fields.size_or(HEAD_SIZE, (hidden / heads).floor());
    let names = ["q_proj", "k_proj", "v_proj", "output_gate", "out_proj"];
    (names.map(|name| (name, hidden * heads * size)).to_vec(), heads * size * size)
}

/// Mamba 2 has heads, and the first Mamba has none.
fn mamba(fields: &Fields, hidden: f64) -> (Named, f64) {
    let (state, kernel) = (fields.need(MAMBA_STATE), fields.need("conv_kernel mamba_d_conv"));
    let heads = fields.size(MAMBA_HEADS);
    let of_heads = heads.zip(fields.size("mamba_head_dim mamba_d_head"));
    let inner = fields.size("mamba_d_ssm").or(of_heads.map(|(heads, size)| heads * size));
    let inner = inner.unwrap_or_else(|| {
        let factor = fields.ratio("mamba_expand expand");
        (hidden * factor.unwrap_or_else(|| fields.missing("mamba_expand"))).floor()
    });
    let (mixed, mut named) = if let Some(heads) = heads {
        let mixed = inner + 2.0 * fields.need("n_groups mamba_n_groups") * state;
        (mixed, vec![("in_proj", hidden * (inner + mixed + heads))])
    } else {
        let rank = fields.size_or("time_step_rank mamba_dt_rank", (hidden / 16.0).ceil());
        let named = vec![
            ("in_proj", 2.0 * hidden * inner),
            ("x_proj", inner * (rank + 2.0 * state)),
            ("dt_proj", rank * inner),
            ("A_log", inner * state),
        ];
        (inner, named)
    };
    named.extend([("conv1d", mixed * kernel), ("out_proj", inner * hidden)]);
    (named, inner * state + (kernel - 1.0) * mixed)
}

/// LFM2's gated short convolution.
fn convolution(fields: &Fields, hidden: f64) -> (Named, f64) {
    let kernel = fields.need("conv_L_cache");
    let square = hidden * hidden;
    let named = vec![("in_proj", 3.0 * square), ("conv1d", hidden * kernel), ("out_proj", square)];
    (named, hidden * (kernel - 1.0))
}

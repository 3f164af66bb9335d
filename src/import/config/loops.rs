//! Layers that a token goes through several times.

use super::error::KeyError;
use super::fields::Fields;
use super::layers::MAX_LAYERS;
use std::ops::Range;

const PASSES: &str =
    "loop_config.num_passes loop_num_passes n_recurrent_loops num_loops total_ut_steps";
const FIRST: &str = "loop_config.core_start loop_layer_index_start n_input_layers";
const END: &str = "loop_config.core_end loop_layer_index_end";

pub struct Loop {
    layers: Range<f64>,
    passes: f64,
}

impl Loop {
    /// Without a first and a last layer, the whole stack of `count` is looped.
    pub fn of(fields: &Fields, count: usize) -> Self {
        let Some(passes) = fields.size(PASSES) else {
            return Self { layers: 0.0..0.0, passes: 1.0 };
        };
        let before_the_last = count as f64 - fields.count("n_output_layers").unwrap_or(0.0);
        let layers =
            fields.count(FIRST).unwrap_or(0.0)..fields.size(END).unwrap_or(before_the_last);
        if passes * count as f64 > MAX_LAYERS {
            fields.refuse(KeyError::TooManyPasses(passes));
        }
        Self { layers, passes: passes.min(MAX_LAYERS / count as f64).floor() }
    }

    pub fn passes(&self, index: usize) -> u32 {
        if self.layers.contains(&(index as f64)) { self.passes as u32 } else { 1 }
    }
}

/// Whether the passes of a layer share one cache.
pub fn keep_one_cache(fields: &Fields) -> bool {
    fields.text("recurrent_kv_cache_mode") == "last_loop"
}

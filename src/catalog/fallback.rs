//! The wider types that llama.cpp gives a matrix whose rows do not fill its blocks of 256 weights,
//! as in its `src/llama-quant.cpp`.

use super::weights::Q8;
use super::{Format, FormatKind, Parts, Shape};
use crate::units::Bits;

/// The weights in a block of the K and I types, and in one of the types that they fall back to.
const BLOCK: f64 = 256.0;
const SMALL_BLOCK: f64 = 32.0;

pub(super) fn fills_blocks(row: f64) -> bool {
    row % BLOCK == 0.0
}

/// The width that a K or I type of `bits` comes to, in rows of `row` weights.
fn in_rows(bits: f64, row: f64) -> f64 {
    match bits {
        _ if fills_blocks(row) => bits,
        ..4.5 => 4.5, // IQ4_NL
        ..5.5 => 5.5, // Q4_K becomes Q5_0.
        ..6.5 => 6.0, // Q5_K becomes Q5_1.
        _ => Q8.0,
    }
}

impl Shape {
    /// The `usual` widths of a format, with those that fall back in this model.
    pub(super) fn with_fallbacks(&self, format: &Format, mut usual: Parts<Bits>) -> Parts<Bits> {
        // The rows of a model that was typed by hand are made up.
        if format.kind != FormatKind::Gguf || self.architecture.is_empty() {
            return usual;
        }
        if !fills_blocks(self.hidden) {
            usual.output = usual.output.max(Q8);
        }
        let Some(Bits(main)) = format.main_bits else { return usual };
        let from_hidden = in_rows(main, self.hidden);
        let feed_forward = |weights: f64| {
            let (matrices, row) = self.feed_forward_matrices(weights);
            if fills_blocks(self.hidden) && fills_blocks(row) {
                return format.layer_bits;
            }
            let downs = format.down_bits.iter().map(|&bits| in_rows(bits, row));
            let down = downs.sum::<f64>() / format.down_bits.len() as f64;
            Bits((from_hidden * (matrices - 1.0) + down) / matrices).max(format.layer_bits)
        };
        let has_dense = self.dense.layers > 0.0;
        Parts {
            input: Bits(in_rows(usual.input.0, self.hidden)),
            output: usual.output,
            mixers: Bits(usual.mixers.0 + from_hidden - main),
            dense: feed_forward(if has_dense { self.dense.weights } else { self.experts.weights }),
            experts: feed_forward(self.experts.weights),
        }
    }

    /// How many matrices a feed-forward layer of `weights` has, three with a gate and else two, and
    /// the row of its down matrix. Where neither comes out even, that row is taken to fill blocks.
    fn feed_forward_matrices(&self, weights: f64) -> (f64, f64) {
        let ways = [3.0, 2.0].map(|matrices| (matrices, weights / self.hidden / matrices));
        ways.into_iter().find(|(_, row)| row % SMALL_BLOCK == 0.0).unwrap_or((3.0, BLOCK))
    }
}

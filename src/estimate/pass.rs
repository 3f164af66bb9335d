//! One pass of some tokens through the weights: what prefill and decode are both made of.

use super::constants::Constant::*;
use super::deployment::Deployment;
use super::kernel::Kernel;
use crate::catalog::{Math, Packing, Runtime};
use crate::units::{Bits, Bytes, Compute, Flops, Seconds};
use derive_more::{Add, Mul};

/// Weights this wide are not quantized.
const UNQUANTIZED: Bits = Bits(15.0);
/// The bits a weight of Q8_0, which has each weight in a byte of its own.
const BYTE_WIDE: f64 = 8.5;
/// Up to about this many tokens, engines use vector kernels, which need no padding.
const VECTOR_TOKENS: f64 = 8.0;
/// The height of a large matrix kernel's tile.
const TAIL_TOKENS: f64 = 128.0;
/// Times that each block reads or writes the hidden vector outside its matrices.
const HIDDEN_TRIPS: f64 = 4.0;

/// Work that needs the memory bus and the math units at the same time.
#[derive(Clone, Copy, Debug, Default, Add, Mul)]
pub struct Work {
    pub reading: Seconds,
    pub math: Seconds,
    /// The two blended: a little more than the longer.
    pub time: Seconds,
    /// The part of `time` that more compute would shorten. More bandwidth would shorten the rest.
    pub on_compute: Seconds,
}

#[derive(Clone, Copy, Debug, Add, Mul)]
pub struct Pass {
    pub weights: Work,
    /// The part of `weights` spent waiting for system RAM.
    pub offloaded: Seconds,
    /// Moving intermediate results between kernels.
    pub activations: Seconds,
    /// Launching each layer's kernels.
    pub fixed: Seconds,
    /// Exchanges between linked chips.
    pub link: Seconds,
}

/// From 0 at one row toward 1 once matrix kernels have taken over from vector kernels.
fn past_vector(rows: f64) -> f64 {
    let beyond_one = (rows - 1.0).max(0.0);
    beyond_one / (beyond_one + VECTOR_TOKENS)
}

impl Deployment<'_> {
    pub fn blend(&self, reading: Seconds, math: Seconds) -> Work {
        let power = self.constants[Overlap];
        let (long, short) = (reading.max(math), reading.min(math));
        let ratio = if long.0 > 0.0 { short / long } else { 0.0 };
        let weight = ratio.powf(power);
        let time = long * (1.0 + weight).powf(1.0 / power);
        let math_weight = if math > reading { 1.0 } else { weight };
        Work { reading, math, time, on_compute: time * (math_weight / (1.0 + weight)) }
    }

    /// The share of the experts that `tokens` tokens read between them.
    pub fn experts_read(&self, tokens: f64) -> f64 {
        let share = self.shape.experts.active_share();
        // Some experts are seldom chosen, so even a long batch misses them.
        let (further, evenness) =
            (tokens.powf(self.constants[RoutingSkew]) - 1.0, self.constants[RoutingEvenness]);
        let distinct =
            1.0 - (1.0 - share) * (1.0 + further.max(0.0) * share / evenness).powf(-evenness);
        if self.runtime == Runtime::Server {
            return distinct;
        }
        // Vector kernels fetch each token's experts on their own, shared or not.
        let unshared = (tokens.powi(-4) + self.constants[UnsharedTokens].powi(-4)).powf(-0.25);
        distinct.max(share * unshared).min(1.0)
    }

    /// `tokens` go through the layers, and `outputs` of them through the output table.
    pub fn pass(&self, tokens: f64, outputs: f64) -> Pass {
        self.over_cards(|cards| cards.pass_on_like_cards(tokens, outputs))
    }

    fn pass_on_like_cards(&self, tokens: f64, outputs: f64) -> Pass {
        let experts_read = self.experts_read(tokens);
        let on_chip =
            self.bytes.zip(self.spilled(self.bytes, self.spill), |all, spilled| all - spilled);
        let reading = on_chip.streamed(experts_read) / self.streaming_rate();
        let math = self.matrix_math(tokens, outputs, experts_read);
        let waiting = self.spill_time(tokens, experts_read);
        let from_ram = Work { reading: waiting, time: waiting, ..Work::default() };
        Pass {
            weights: self.blend(reading, math) + from_ram,
            offloaded: waiting,
            activations: self.activations(tokens),
            fixed: self.launches() + self.tails(tokens),
            link: self.exchanges(tokens),
        }
    }

    fn matrix_math(&self, tokens: f64, outputs: f64, experts_read: f64) -> Seconds {
        let padded = |rows: f64| rows + self.constants[TileTokens] * past_vector(rows);
        let product = |kernel: Kernel, weights: f64, bits: Bits, rows: f64| {
            let operations = Flops(2.0 * weights * padded(rows));
            if bits >= UNQUANTIZED {
                return operations / self.achieved(kernel.half_peak);
            }
            operations / self.quantized_rate(kernel) + self.unpacking(kernel, weights, bits, rows)
        };
        let (weights, bits) = (self.parameters, self.bits);
        let per_expert = tokens * self.shape.experts.active_share() / experts_read;
        let routed = weights.experts * experts_read;
        let experts = product(self.kernel.for_experts(), routed, bits.experts, per_expert);
        product(self.kernel, weights.mixers, bits.mixers, tokens)
            + product(self.kernel, weights.dense, bits.dense, tokens)
            + product(self.kernel, weights.output, bits.output, outputs)
            + experts / self.constants[ExpertMath]
    }

    fn achieved(&self, peak: Compute) -> Compute {
        peak * (self.constants[ComputeEfficiency] * self.compute_left() * self.linking.width)
    }

    fn quantized_rate(&self, kernel: Kernel) -> Compute {
        let kept = match kernel.math {
            Math::Half => self.constants[WeightOnlyMath],
            Math::Int8 | Math::Fp8 => self.constants[NarrowMath],
            Math::Fp4 => self.constants[NarrowMath].powi(2),
        };
        self.achieved(kernel.peak) * kept
    }

    /// What quantized weights cost on the vector units. Desktop engines unpack them again for each
    /// of the first few rows.
    fn unpacking(&self, kernel: Kernel, weights: f64, bits: Bits, rows: f64) -> Seconds {
        let packing = match (kernel.math, kernel.packing) {
            (Math::Fp8 | Math::Fp4, _) => return Seconds(0.0),
            // The wider a nested format, the fewer pieces each weight is put together from.
            (_, Packing::Nested) => {
                let narrowness = ((BYTE_WIDE - bits.0) / 4.0).clamp(0.0, 1.0);
                1.0 + (self.constants[NestedUnpackWork] - 1.0) * narrowness
            }
            _ => 1.0,
        };
        let again = match self.runtime {
            Runtime::Server => 0.0,
            Runtime::Ggml | Runtime::Mlx => self.constants[RepeatedUnpacking] * past_vector(rows),
        };
        let unpacked = weights * self.constants[UnpackWork] * packing * (1.0 + again);
        Flops(unpacked) / self.vector_compute()
    }

    /// A matrix of `w` weights gives about `w ÷ hidden` numbers a token, which a tensor split
    /// shares out. The hidden vector, and its copy for each expert, is on every chip.
    fn activations(&self, tokens: f64) -> Seconds {
        let (shape, experts) = (self.shape, self.shape.experts);
        let in_layers = self.parameters.streamed(experts.active_share()) - self.parameters.output;
        let shared_out = in_layers / shape.hidden / self.linking.width;
        let copies =
            (shape.blocks * HIDDEN_TRIPS + experts.layers * experts.active) * shape.passes();
        let numbers = tokens * (shared_out + copies * shape.hidden);
        Bytes(numbers * self.constants[ActivationBytes]) / self.chip_bandwidth()
    }

    /// Small batches are split finely enough to have no tail.
    fn tails(&self, tokens: f64) -> Seconds {
        let large = 1.0 / (1.0 + (TAIL_TOKENS / tokens).powi(2));
        Seconds::from_micros(
            self.shape.blocks * self.shape.passes() * self.constants[TailCost] * large,
        )
    }

    fn launches(&self) -> Seconds {
        let shape = self.shape;
        let latent = shape.attention.iter().filter(|group| group.latent);
        let latent: f64 = latent.map(|group| group.layers).sum();
        let layers = shape.blocks
            + shape.experts.layers * self.constants[ExpertLayerCost]
            + shape.recurrent.layers * self.constants[RecurrentLayerCost]
            + latent * self.constants[LatentLayerCost];
        Seconds::from_micros(layers * shape.passes() * self.constants[LayerCost])
    }
}

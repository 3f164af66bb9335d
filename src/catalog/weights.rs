//! How large a model's weights are in a format.

use super::{Format, FormatKind, Runtime, Shape};
use crate::text::figure;
use crate::units::Bytes;

/// Bits a weight in Q8_0, where llama.cpp and mixed formats keep what they do not squeeze.
const Q8_BITS: f64 = 8.5;

/// One number for each part of a model: its parameters, bits a weight, or bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Parts {
    pub input: f64,
    pub output: f64,
    /// Attention and recurrent layers.
    pub mixers: f64,
    /// Feed-forward weights that every token uses.
    pub dense: f64,
    /// Routed experts.
    pub experts: f64,
}

impl Parts {
    pub fn uniform(value: f64) -> Self {
        Self { input: value, output: value, mixers: value, dense: value, experts: value }
    }

    pub fn zip(self, other: Self, join: impl Fn(f64, f64) -> f64) -> Self {
        Self {
            input: join(self.input, other.input),
            output: join(self.output, other.output),
            mixers: join(self.mixers, other.mixers),
            dense: join(self.dense, other.dense),
            experts: join(self.experts, other.experts),
        }
    }

    pub fn sum(self) -> f64 {
        self.input + self.streamed(1.0)
    }

    /// The mean over the layers' weights, leaving out the vocabulary tables.
    pub fn layer_mean(self, parameters: Self) -> f64 {
        let layers = |parts: Self| parts.mixers + parts.dense + parts.experts;
        layers(parameters.zip(self, |count, value| count * value)) / layers(parameters)
    }

    /// What a pass reads when it touches `expert_share` of the experts.
    pub fn streamed(self, expert_share: f64) -> f64 {
        self.output + self.mixers + self.dense + self.experts * expert_share
    }
}

/// A real file of the model, whose size replaces the format's usual one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KnownFile {
    pub format: &'static Format,
    pub bits: Parts,
}

impl KnownFile {
    /// Spreads a file's size over the model's parts. Mixed formats spend their extra bits on
    /// what every token reads before the experts, and native experts keep their width.
    pub fn of_size(shape: &Shape, format: &'static Format, size: Bytes) -> Result<Self, String> {
        let parameters = shape.parameters();
        let mean_bits = size.0 * 8.0 / parameters.sum();
        if !(1.0..=33.0).contains(&mean_bits) {
            return Err(format!(
                "a file of {} cannot hold {} parameters",
                figure::file_size(size),
                figure::parameters(parameters.sum())
            ));
        }
        let mut bits = shape.usual_bits(format, Runtime::Ggml);
        let others = Parts { experts: 0.0, ..parameters };
        let spare = size.0 * 8.0 - parameters.experts * bits.experts;
        let (usual, left) = (others.zip(bits, |a, b| a * b).sum(), spare / others.sum().max(1.0));
        if shape.has_experts() && (spare > usual || shape.native_expert_bits > 0.0) {
            let most = if shape.native_expert_bits > 0.0 { 16.0 } else { Q8_BITS };
            let raised = left.max(format.layer_bits.min(4.0)).min(most.max(format.layer_bits));
            bits = Parts { experts: bits.experts, ..Parts::uniform(raised) };
        }
        let scale = size / shape.size(bits);
        let bits = bits.zip(bits, |bits, _| figure::rounded((bits * scale).clamp(1.0, 64.0), 5));
        Ok(Self { format, bits })
    }
}

impl Shape {
    /// Bits a weight of each part, in the file that `runtime` would load.
    pub fn bits(&self, format: &Format, runtime: Runtime) -> Parts {
        let known = self.files.iter().find(|file| file.format.id == format.id);
        known.map_or_else(|| self.usual_bits(format, runtime), |file| file.bits)
    }

    /// Whether experts that were released at 4 bits are as they were in a file of `format`.
    /// Quantizers of GGUF files copy them, whatever the file is called.
    pub fn keeps_native_experts(&self, format: &Format) -> bool {
        let copied = matches!(format.kind, FormatKind::Gguf | FormatKind::Width);
        self.native_expert_bits > 0.0 && (copied || format.layer_bits > 5.0)
    }

    pub fn size(&self, bits: Parts) -> Bytes {
        Bytes(self.parameters().zip(bits, |count, bits| count * bits / 8.0).sum())
    }

    fn usual_bits(&self, format: &Format, runtime: Runtime) -> Parts {
        let mut bits = if format.kind == FormatKind::Mxfp4 && self.has_experts() {
            let rest = if runtime == Runtime::Server { 16.0 } else { Q8_BITS };
            Parts { experts: format.layer_bits, ..Parts::uniform(rest) }
        } else {
            let layers = Parts::uniform(format.layer_bits);
            Parts { input: format.input_bits, output: format.output_bits, ..layers }
        };
        if self.native_expert_bits > 0.0 {
            let (kept, native) = (self.keeps_native_experts(format), self.native_expert_bits);
            if format.kind == FormatKind::Width {
                // Their usual 4-bit file is the released one, which is wider outside the experts.
                bits = Parts::uniform(format.layer_bits.max(8.0));
            }
            bits.experts = if kept { native } else { bits.experts.min(native) };
        }
        bits
    }
}

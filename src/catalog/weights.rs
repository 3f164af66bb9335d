//! How large a model's weights are in a format.

use super::fallback::fills_blocks;
use super::{Format, FormatKind, Runtime, Shape};
use crate::text::figure;
use crate::units::{Bits, Bytes};
use std::ops::{Add, Mul};

/// The width of Q8_0, where llama.cpp and mixed formats keep what they do not squeeze.
pub(super) const Q8: Bits = Bits(8.5);
const MXFP4: Bits = Bits(4.25);
const TERNARY: [&str; 5] = ["tq1_0", "tq2_0", "q2_0", "ptq1_0", "pq2_0"];

/// One quantity for each part of a model. A plain `f64` is a count of parameters.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Parts<T> {
    pub input: T,
    pub output: T,
    /// Attention and recurrent layers.
    pub mixers: T,
    /// Feed-forward weights that every token uses.
    pub dense: T,
    /// Routed experts.
    pub experts: T,
}

impl<T: Copy> Parts<T> {
    pub fn uniform(value: T) -> Self {
        Self { input: value, output: value, mixers: value, dense: value, experts: value }
    }

    pub fn map<U>(self, change: impl Fn(T) -> U) -> Parts<U> {
        self.zip(self, |value, _| change(value))
    }

    pub fn zip<U, V>(self, other: Parts<U>, join: impl Fn(T, U) -> V) -> Parts<V> {
        Parts {
            input: join(self.input, other.input),
            output: join(self.output, other.output),
            mixers: join(self.mixers, other.mixers),
            dense: join(self.dense, other.dense),
            experts: join(self.experts, other.experts),
        }
    }
}

/// For parameters and bytes. Widths do not add up.
impl<T: Copy + Add<Output = T> + Mul<f64, Output = T>> Parts<T> {
    pub fn sum(self) -> T {
        self.input + self.streamed(1.0)
    }

    /// Without the two vocabulary tables.
    pub fn in_layers(self) -> T {
        self.mixers + self.dense + self.experts
    }

    /// What a pass reads when it touches `expert_share` of the experts.
    pub fn streamed(self, expert_share: f64) -> T {
        self.output + self.mixers + self.dense + self.experts * expert_share
    }
}

impl Parts<Bits> {
    pub fn bytes(self, parameters: Parts<f64>) -> Parts<Bytes> {
        self.zip(parameters, Bits::for_weights)
    }

    /// The mean width of the layers' weights.
    pub fn layer_mean(self, parameters: Parts<f64>) -> Bits {
        self.bytes(parameters).in_layers().per_weight(parameters.in_layers())
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("a file of {} cannot hold {} parameters", figure::file_size(*size), figure::parameters(*parameters))]
pub struct FileSizeError {
    size: Bytes,
    parameters: f64,
}

/// A real file of the model, whose size replaces the format's usual one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KnownFile {
    pub format: &'static Format,
    pub bits: Parts<Bits>,
}

impl KnownFile {
    /// Spreads a file's size over the model's parts. Mixed formats spend their extra bits on
    /// what every token reads before the experts, and native experts keep their width.
    pub fn of_size(
        shape: &Shape,
        format: &'static Format,
        size: Bytes,
    ) -> Result<Self, FileSizeError> {
        let parameters = shape.parameters();
        if !(Bits(1.0)..=Bits(33.0)).contains(&size.per_weight(parameters.sum())) {
            return Err(FileSizeError { size, parameters: parameters.sum() });
        }
        let mut bits = shape.usual_bits(format, Runtime::Ggml);
        let others = Parts { experts: 0.0, ..parameters };
        let for_others = size - bits.experts.for_weights(parameters.experts);
        let is_native = shape.native_experts() == Some(bits.experts);
        if shape.has_experts() && (is_native || for_others > bits.bytes(others).sum()) {
            let narrowest = format.layer_bits.min(Bits(4.0));
            let widest = format.layer_bits.max(if is_native { Bits(16.0) } else { Q8 });
            let raised = for_others.per_weight(others.sum().max(1.0)).max(narrowest).min(widest);
            bits = Parts { experts: bits.experts, ..Parts::uniform(raised) };
        }
        let scale = size / shape.size(bits);
        let bits = bits.map(|bits| Bits(figure::rounded((bits.0 * scale).clamp(1.0, 64.0), 5)));
        Ok(Self { format, bits })
    }
}

impl Shape {
    /// The width of each part, in the file that `runtime` would load.
    pub fn bits(&self, format: &Format, runtime: Runtime) -> Parts<Bits> {
        let format = self.own_format_for(format);
        let known = self.files.iter().find(|file| file.format.id == format.id);
        known.map_or_else(|| self.usual_bits(format, runtime), |file| file.bits)
    }

    /// The usual file of a model that was trained with ternary weights. It has no wider ones.
    pub fn ternary_file(&self) -> Option<&KnownFile> {
        self.files.first().filter(|file| TERNARY.contains(&file.format.id.as_str()))
    }

    /// `format`, but a ternary model's own in the place of 16, 8 or 4 bits.
    pub fn own_format_for<'a>(&self, format: &'a Format) -> &'a Format {
        self.ternary_file()
            .filter(|_| format.kind == FormatKind::Width)
            .map_or(format, |file| file.format)
    }

    /// The width at which the experts were released, if they were released quantized.
    pub fn native_experts(&self) -> Option<Bits> {
        Some(self.native_expert_bits).filter(|bits| bits.0 > 0.0)
    }

    /// Whether the experts were released in MXFP4. INT4 with its scales is wider.
    pub fn has_mxfp4_experts(&self) -> bool {
        self.native_experts().is_some_and(|bits| bits <= MXFP4)
    }

    /// Whether a file of `format` holds any weights in MXFP4.
    pub fn is_mxfp4_in(&self, format: &Format) -> bool {
        format.kind == FormatKind::Mxfp4
            || (self.has_mxfp4_experts() && self.keeps_native_experts(format))
    }

    /// Whether experts that were released at 4 bits are as they were in a file of `format`. No
    /// format widens them. A narrower one quantizes them again, if its blocks divide their rows.
    pub fn keeps_native_experts(&self, format: &Format) -> bool {
        let is_kept = match format.kind {
            FormatKind::Width => true,
            FormatKind::Gguf => format.layer_bits >= MXFP4 || !fills_blocks(self.hidden),
            _ => format.layer_bits > Bits(5.0),
        };
        self.native_experts().is_some() && is_kept
    }

    pub fn size(&self, bits: Parts<Bits>) -> Bytes {
        bits.bytes(self.parameters()).sum()
    }

    /// By the format alone, whatever is known of real files.
    pub fn usual_bits(&self, format: &Format, runtime: Runtime) -> Parts<Bits> {
        let mut bits = if format.kind == FormatKind::Mxfp4 && self.has_experts() {
            let rest = if runtime == Runtime::Server { Bits(16.0) } else { Q8 };
            Parts { experts: format.layer_bits, ..Parts::uniform(rest) }
        } else {
            let layers = Parts::uniform(format.layer_bits);
            self.with_fallbacks(
                format,
                Parts { input: format.input_bits, output: format.output_bits, ..layers },
            )
        };
        if let Some(native) = self.native_experts() {
            if format.kind == FormatKind::Width {
                // Their usual 4-bit file is the released one, which is wider outside the experts.
                bits = Parts::uniform(format.layer_bits.max(Bits(8.0)));
            }
            let kept = self.keeps_native_experts(format);
            bits.experts = if kept { native } else { bits.experts.min(native) };
        }
        bits
    }
}

//! Which of a chip's math units a format gets under an engine.

use crate::catalog::{Chip, Format, FormatKind, Math, Packing, Platform, Runtime, Shape};
use crate::units::Compute;

#[derive(Clone, Copy, Debug)]
pub struct Kernel {
    /// The math of the quantized weights.
    pub math: Math,
    /// One chip's peak for that math.
    pub peak: Compute,
    /// One chip's peak for weights that are kept at 16 bits.
    pub half_peak: Compute,
    pub packing: Packing,
    /// The FP4 peak, where llama.cpp multiplies MXFP4 experts without unpacking them.
    expert_fp4: Option<Compute>,
}

impl Kernel {
    pub fn choose(format: &Format, shape: &Shape, runtime: Runtime, chip: &Chip) -> Self {
        let native = shape.keeps_native_experts(format);
        let quantized = format.packing != Packing::None || native;
        let packing = if native { Packing::Simple } else { format.packing };
        // NVIDIA's INT8 and FP8 rates are the same, so one stands in where the other is not listed.
        let ggml_on_cuda = runtime == Runtime::Ggml && chip.family.platform == Platform::Cuda;
        let int8 = chip.int8.or(chip.fp8).filter(|_| ggml_on_cuda);
        // llama.cpp sums in 16 bits, which on a GeForce is twice the listed rate.
        let on_matrix_units = int8.filter(|_| chip.family.vector_share < 1.0);
        let half_peak = on_matrix_units.map_or(chip.compute, |int8| chip.compute.max(int8 / 2.0));
        let fp8 = chip.fp8.map(|peak| (Math::Fp8, peak));
        let narrow = match (runtime, format.server_math) {
            _ if !quantized => None,
            (Runtime::Ggml, _) => int8.map(|peak| (Math::Int8, peak)),
            (Runtime::Mlx, _) => None,
            // MXFP4 weights meet FP8 activations, on chips that can read them as they are.
            _ if native && !shape.has_mxfp4_experts() => None,
            _ if native || format.kind == FormatKind::Mxfp4 => chip.fp4.and(fp8),
            (_, Math::Fp8) => fp8,
            (_, Math::Fp4) => chip.fp4.map(|peak| (Math::Fp4, peak)),
            _ => None,
        };
        let (math, peak) = narrow.unwrap_or((Math::Half, half_peak));
        let mxfp4 = shape.is_mxfp4_in(format);
        let expert_fp4 = chip.fp4.filter(|_| ggml_on_cuda && mxfp4);
        Self { math, peak, half_peak, packing, expert_fp4 }
    }

    pub fn for_experts(self) -> Self {
        self.expert_fp4.map_or(self, |peak| Self { math: Math::Fp4, peak, ..self })
    }

    /// The same kernel with its narrow math switched off.
    pub fn weight_only(self) -> Self {
        Self { math: Math::Half, peak: self.half_peak, expert_fp4: None, ..self }
    }
}

//! How weights and KV caches are stored.

use super::Status;
use crate::text::columns::data_before;
use crate::text::records::{Record, Records};
use crate::text::squeezed;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FormatKind {
    /// `16`, `8` or `4`: each engine's usual format of that width.
    Width,
    Float,
    Gguf,
    Mlx,
    Server,
    Mxfp4,
}

/// How much work it takes to turn a stored weight back into a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Packing {
    None,
    /// One scale a block.
    Simple,
    /// Scales that are themselves quantized, or a codebook: llama.cpp's K and I formats.
    Nested,
}

#[derive(Debug, PartialEq)]
pub struct Format {
    pub id: String,
    pub name: String,
    pub kind: FormatKind,
    /// Bits a weight in the layers, the input embedding and the output table.
    pub layer_bits: f64,
    pub input_bits: f64,
    pub output_bits: f64,
    pub packing: Packing,
    pub status: Status,
}

impl Format {
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Format>> = LazyLock::new(|| {
            let table = Records::shipped(data_before!("formats.csv", "source"));
            table.iter().filter_map(Format::read).collect()
        });
        &ALL
    }

    /// 16, 8 and 4-bit, which lead the data file.
    pub fn widths() -> [&'static Self; 3] {
        [0, 1, 2].map(|index| &Self::all()[index])
    }

    pub fn four_bit() -> &'static Self {
        Self::widths()[2]
    }

    pub fn find(name: &str) -> Option<&'static Self> {
        if let exact @ Some(_) = Self::all().iter().find(|format| format.id == name) {
            return exact;
        }
        let name = squeezed(name);
        let name = match name.as_str() {
            "fp16" | "float16" => "f16",
            "bfloat16" => "bf16",
            "fp32" => "f32",
            "awq" => "awq4bit",
            "gptq" => "gptq4bit",
            "mxfp4moe" => "mxfp4",
            name => name,
        };
        let is_named =
            |format: &&Self| squeezed(&format.id) == name || squeezed(&format.name) == name;
        Self::all().iter().find(is_named)
    }

    /// The format of `kind` whose layers are nearest to `bits` wide.
    pub fn nearest(kind: FormatKind, bits: f64) -> &'static Self {
        let distance = |format: &Self| (format.layer_bits - bits).abs();
        let standard = |format: &&Self| format.kind == kind && format.status != Status::Unverified;
        let nearest =
            Self::all().iter().filter(standard).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.unwrap_or(Self::four_bit())
    }

    fn read(row: Record) -> Option<Self> {
        Some(Self {
            id: row.text("id").into(),
            name: row.text("name").into(),
            kind: match row.text("kind") {
                "width" => FormatKind::Width,
                "float" => FormatKind::Float,
                "gguf" => FormatKind::Gguf,
                "mlx" => FormatKind::Mlx,
                "server" => FormatKind::Server,
                "mxfp4" => FormatKind::Mxfp4,
                _ => return None,
            },
            layer_bits: row.number("layer_bits")?,
            input_bits: row.number("input_bits")?,
            output_bits: row.number("output_bits")?,
            packing: match row.text("packing") {
                "none" => Packing::None,
                "simple" => Packing::Simple,
                "nested" => Packing::Nested,
                _ => return None,
            },
            status: Status::read(row.text("status")),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KvFormat {
    F16,
    Fp8,
    Q8,
    Q4,
}

impl KvFormat {
    pub const ALL: [Self; 4] = [Self::F16, Self::Fp8, Self::Q8, Self::Q4];

    pub fn find(name: &str) -> Option<Self> {
        match squeezed(name).as_str() {
            "fp16" | "bf16" => Some(Self::F16),
            name => Self::ALL.into_iter().find(|format| squeezed(format.id()) == name),
        }
    }

    pub fn id(self) -> &'static str {
        match self {
            Self::F16 => "f16",
            Self::Fp8 => "fp8",
            Self::Q8 => "q8_0",
            Self::Q4 => "q4_0",
        }
    }

    /// ggml's block formats add a 16-bit scale to every 32 elements.
    pub fn bytes_per_element(self) -> f64 {
        match self {
            Self::F16 => 2.0,
            Self::Fp8 => 1.0,
            Self::Q8 => 1.0625,
            Self::Q4 => 0.5625,
        }
    }
}

//! How weights and KV caches are stored.

use super::data::{self, table};
use super::{Runtime, Status};
use crate::text::squeezed;
use crate::units::Bits;
use itertools::Itertools;
use serde::Deserialize;
use std::sync::LazyLock;
use strum::{Display, IntoStaticStr, VariantArray};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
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
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Packing {
    None,
    /// One scale a block.
    Simple,
    /// Scales that are themselves quantized, or a codebook: llama.cpp's K and I formats.
    Nested,
}

/// The kind of number that weights are multiplied in.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Math {
    /// Weights are widened to 16 bits, if they are not already.
    Half,
    Int8,
    Fp8,
    Fp4,
}

/// When a format is worth downloading.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Advice {
    /// 5 bits or more: where there is room and speed to spare.
    Wide,
    /// About 4 bits, or as the model was released.
    Usual,
    /// About 3 bits: where nothing wider runs well.
    Narrow,
    /// Shown beside the others, but never chosen.
    Poor,
}

#[derive(Debug, PartialEq, Deserialize)]
pub struct Format {
    pub id: String,
    pub name: String,
    #[serde(deserialize_with = "data::list")]
    aliases: Vec<String>,
    pub kind: FormatKind,
    pub layer_bits: Bits,
    /// Of the input embedding.
    pub input_bits: Bits,
    /// Of the output table.
    pub output_bits: Bits,
    /// Of the ggml type of most matrices, where that has blocks of 256 weights.
    pub main_bits: Option<Bits>,
    /// Of the types that feed-forward layers' down matrices then have, in equal shares.
    #[serde(deserialize_with = "data::numbers")]
    pub down_bits: Vec<f64>,
    pub packing: Packing,
    /// What a server engine computes it in, on a chip that has such units.
    pub server_math: Math,
    /// The width, of 16, 8 or 4 bits, that means this format in the engines that it is made for.
    stands_for: Option<u8>,
    /// `None` for a format that is never suggested.
    pub advice: Option<Advice>,
    /// Formats of nearly one size share a rung. Of two rungs with one advice, the lower is preferred.
    pub rung: Option<u8>,
    /// Its place on its rung, from the commonest.
    choice: Option<u8>,
    /// The fork of an engine that alone can load it.
    pub fork: Option<String>,

    pub status: Status,
}

table!(Format, "formats.csv");

impl Format {
    /// Each engine's usual format that is nearest to `bits` wide: 16, 8 or 4-bit.
    pub fn usual(bits: u8) -> &'static Self {
        Self::nearest(FormatKind::Width, Bits(bits.into()))
    }

    /// The kind of engine that it is made for. Servers load plain floats as they are released.
    fn runtime(&self) -> Runtime {
        match self.kind {
            FormatKind::Gguf => Runtime::Ggml,
            FormatKind::Mlx => Runtime::Mlx,
            _ => Runtime::Server,
        }
    }

    /// What `bits` bits mean in a kind of engine, on a chip that does or does not compute in FP4.
    pub fn standing_for(bits: u8, runtime: Runtime, computes_fp4: bool) -> Option<&'static Self> {
        let suits =
            |format: &&Self| format.kind == FormatKind::Float || format.runtime() == runtime;
        let all = Self::all().iter().filter(|format| format.stands_for == Some(bits)).filter(suits);
        all.min_by_key(|format| (format.server_math == Math::Fp4) != computes_fp4)
    }

    /// The formats that may be suggested for a kind of engine, rung by rung.
    pub fn ladder(runtime: Runtime) -> impl Iterator<Item = &'static Self> {
        static SORTED: LazyLock<Vec<&Format>> = LazyLock::new(|| {
            Format::all()
                .iter()
                .filter(|it| it.rung.is_some())
                .sorted_by_key(|it| (it.rung, it.choice))
                .collect()
        });
        SORTED.iter().copied().filter(move |format| format.runtime() == runtime)
    }

    /// Whether it is what someone who asks for 8 or 4 bits would download.
    pub fn is_about(&self, width: &Self) -> bool {
        if width == Self::usual(4) {
            self.advice == Some(Advice::Usual)
        } else {
            self.stands_for == Some(width.layer_bits.0 as u8)
        }
    }

    /// The usual widths below it, and then the commonest format of each narrow rung.
    pub fn narrower(&self) -> impl Iterator<Item = &'static Self> {
        let is_a_step = |it: &&Self| {
            it.kind == FormatKind::Width
                || (it.choice == Some(1)
                    && matches!(it.advice, Some(Advice::Narrow | Advice::Poor)))
        };
        let below =
            Self::all().iter().filter(is_a_step).filter(|it| it.layer_bits < self.layer_bits);
        below.sorted_by(|a, b| b.layer_bits.0.total_cmp(&a.layer_bits.0))
    }

    /// By any spelling of its id, its name or an alias.
    pub fn find(name: &str) -> Option<&'static Self> {
        Self::with_id(name).or_else(|| {
            let wanted = squeezed(name);
            Self::all().iter().find(|format| {
                let mut names = [&format.id, &format.name].into_iter().chain(&format.aliases);
                names.any(|name| squeezed(name) == wanted)
            })
        })
    }

    /// Whether `names` has its id or its kind.
    pub fn is_among(&self, names: &[String]) -> bool {
        names.iter().any(|name| *name == self.id || name == <&str>::from(self.kind))
    }

    /// The standard format of `kind` whose layers are nearest to `bits` wide.
    pub fn nearest(kind: FormatKind, bits: Bits) -> &'static Self {
        let distance = |format: &Self| (format.layer_bits.0 - bits.0).abs();
        let standard = |format: &&Self| format.kind == kind && format.status != Status::Unverified;
        let nearest =
            Self::all().iter().filter(standard).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.unwrap_or(&Self::all()[0])
    }
}

/// `Display` gives the id, as in links and data files.
#[derive(Clone, Copy, Debug, PartialEq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum KvFormat {
    F16,
    Fp8,
    #[strum(to_string = "q8_0")]
    Q8,
    #[strum(to_string = "q4_0")]
    Q4,
    #[strum(to_string = "q5_1")]
    Q5Offset,
    #[strum(to_string = "q5_0")]
    Q5,
    #[strum(to_string = "q4_1")]
    Q4Offset,
    #[strum(to_string = "iq4_nl")]
    Q4NonLinear,
    F32,
}

impl KvFormat {
    /// By any spelling of its id.
    pub fn find(name: &str) -> Option<Self> {
        match squeezed(name).as_str() {
            "fp16" | "bf16" => Some(Self::F16),
            name => Self::VARIANTS.iter().copied().find(|kv| squeezed(&kv.to_string()) == name),
        }
    }

    /// Whether it is one of ggml's block formats, which attention has to unpack.
    pub fn is_in_blocks(self) -> bool {
        !matches!(self, Self::F32 | Self::F16 | Self::Fp8)
    }

    /// ggml's block formats add a 16-bit scale to every 32 elements, and some an offset as well.
    pub fn bytes_per_element(self) -> f64 {
        match self {
            Self::F16 => 2.0,
            Self::Fp8 => 1.0,
            Self::Q8 => 1.0625,
            Self::Q4 | Self::Q4NonLinear => 0.5625,
            Self::Q5Offset => 0.75,
            Self::Q5 => 0.6875,
            Self::Q4Offset => 0.625,
            Self::F32 => 4.0,
        }
    }
}

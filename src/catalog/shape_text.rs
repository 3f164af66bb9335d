//! A shape as one line of text, the same in the catalog, in links and in local storage:
//! groups such as `dense:layers=32:weights=176160768`, with spaces between them.

use super::{Attention, FileSizeError, Format, KnownFile, Parts, Shape};
use crate::text::number;
use crate::text::quoted;
use crate::units::{Bits, Bytes};
use itertools::Itertools;
use std::fmt;
use std::str::FromStr;

const MAX_LAYERS: f64 = 4096.0;
const MAX_WIDTH: f64 = 16_777_216.0;
const MAX_WEIGHTS: f64 = 1e14;
const MAX_BITS: f64 = 64.0;
const MAX_GROUPS: usize = 32;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ShapeError {
    #[error("{} is no kind of layer", quoted(.0))]
    UnknownGroup(String),
    #[error("{} is not a model type such as qwen3_moe", quoted(.0))]
    BadArchitecture(String),
    #[error("{group} has no field {}", quoted(field))]
    UnknownField { group: String, field: String },
    #[error("{group} {field} is {}; it must be from 1 to {max}", quoted(text))]
    OutOfRange { group: String, field: &'static str, text: String, max: f64 },
    #[error("{} is no format", quoted(.0))]
    UnknownFormat(String),
    #[error("{} is no file size", quoted(.0))]
    NotAFileSize(String),
    #[error(transparent)]
    FileSize(#[from] FileSizeError),
    #[error("it has more than {MAX_GROUPS} kinds of layer")]
    TooManyGroups,
    #[error("it has no layers or no hidden size")]
    NoBody,
    #[error("an attention layer has no heads or no head size")]
    NoHeads,
    #[error("its active experts are not between one and the number of experts")]
    ActiveExperts,
    #[error("its layers have no weights")]
    NoWeights,
    #[error("it has more than 100 trillion parameters")]
    TooLarge,
}

/// A group's fields: the name, the place, and the largest value.
type Fields<'a> = Vec<(&'static str, &'a mut f64, f64)>;

fn attention_fields(group: &mut Attention) -> Fields<'_> {
    vec![
        ("layers", &mut group.layers, MAX_LAYERS),
        ("weights", &mut group.weights, MAX_WEIGHTS),
        ("heads", &mut group.heads, MAX_WIDTH),
        ("kv", &mut group.kv_heads, MAX_WIDTH),
        ("key", &mut group.key, MAX_WIDTH),
        ("value", &mut group.value, MAX_WIDTH),
        ("expanded", &mut group.expanded, MAX_WIDTH),
        ("window", &mut group.window, MAX_WIDTH),
        ("top", &mut group.top, MAX_WIDTH),
        ("ratio", &mut group.ratio, MAX_WIDTH),
        ("borrowed", &mut group.borrowed, MAX_LAYERS),
    ]
}

fn bits_fields(bits: &mut Parts<Bits>) -> Fields<'_> {
    vec![
        ("input", &mut bits.input.0, MAX_BITS),
        ("output", &mut bits.output.0, MAX_BITS),
        ("mixers", &mut bits.mixers.0, MAX_BITS),
        ("dense", &mut bits.dense.0, MAX_BITS),
        ("experts", &mut bits.experts.0, MAX_BITS),
    ]
}

/// The fields of a group that a shape has at most once.
fn shape_fields<'a>(shape: &'a mut Shape, group: &str) -> Option<Fields<'a>> {
    Some(match group {
        "body" => vec![
            ("blocks", &mut shape.blocks, MAX_LAYERS),
            ("hidden", &mut shape.hidden, MAX_WIDTH),
            ("context", &mut shape.context, 1e10),
            ("input", &mut shape.input, MAX_WEIGHTS),
            ("output", &mut shape.output, MAX_WEIGHTS),
            ("loops", &mut shape.loops, MAX_LAYERS),
            ("unsure", &mut shape.unsure, 100.0),
        ],
        "recurrent" => vec![
            ("layers", &mut shape.recurrent.layers, MAX_LAYERS),
            ("weights", &mut shape.recurrent.weights, MAX_WEIGHTS),
            ("state", &mut shape.recurrent.state, 1e10),
        ],
        "dense" => vec![
            ("layers", &mut shape.dense.layers, MAX_LAYERS),
            ("weights", &mut shape.dense.weights, MAX_WEIGHTS),
        ],
        "experts" => vec![
            ("layers", &mut shape.experts.layers, MAX_LAYERS),
            ("count", &mut shape.experts.count, MAX_WIDTH),
            ("active", &mut shape.experts.active, MAX_WIDTH),
            ("weights", &mut shape.experts.weights, MAX_WEIGHTS),
            ("shared", &mut shape.experts.shared, MAX_WEIGHTS),
            ("native", &mut shape.native_expert_bits.0, MAX_BITS),
        ],
        _ => return None,
    })
}

fn write(group: &str, fields: Fields) -> Option<String> {
    let set = fields.iter().filter(|(_, value, _)| **value != 0.0);
    let text: String = set.map(|(name, value, _)| format!(":{name}={value}")).collect();
    (!text.is_empty()).then(|| format!("{group}{text}"))
}

fn read(group: &str, pairs: &str, mut fields: Fields) -> Result<(), ShapeError> {
    for pair in pairs.split(':') {
        let (name, text) = pair.split_once('=').unwrap_or((pair, ""));
        let Some((field, place, max)) = fields.iter_mut().find(|(field, ..)| *field == name) else {
            return Err(ShapeError::UnknownField { group: group.into(), field: name.into() });
        };
        let in_range = |number: &f64| *number == 0.0 || (1.0..=*max).contains(number);
        **place = number::plain(text).ok().filter(in_range).ok_or_else(|| {
            ShapeError::OutOfRange { group: group.into(), field, text: text.into(), max: *max }
        })?;
    }
    Ok(())
}

impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut copy = self.clone();
        let mut single = |group| write(group, shape_fields(&mut copy, group)?);
        let architecture = Some(&self.architecture).filter(|name| !name.is_empty());
        let mut groups = vec![architecture.map(|name| format!("type:{name}")), single("body")];
        for mut group in self.attention.iter().copied() {
            let name = if group.latent { "latent" } else { "attention" };
            groups.push(write(name, attention_fields(&mut group)));
        }
        groups.extend(["recurrent", "dense", "experts"].map(single));
        for KnownFile { format, mut bits } in self.files.iter().copied() {
            groups.push(write(&format!("file:{}", format.id), bits_fields(&mut bits)));
        }
        groups.iter().flatten().format(" ").fmt(out)
    }
}

impl FromStr for Shape {
    type Err = ShapeError;
    fn from_str(text: &str) -> Result<Self, ShapeError> {
        let mut shape = Self::default();
        for (index, group) in text.to_ascii_lowercase().split_whitespace().enumerate() {
            match group.split_once(':').unwrap_or((group, "")) {
                _ if index == MAX_GROUPS => return Err(ShapeError::TooManyGroups),
                (name @ ("attention" | "latent"), pairs) => {
                    let mut group = Attention { latent: name == "latent", ..Attention::default() };
                    read(name, pairs, attention_fields(&mut group))?;
                    shape.attention.push(group);
                }
                ("type", name) if Self::is_architecture(name) => shape.architecture = name.into(),
                ("type", name) => return Err(ShapeError::BadArchitecture(name.into())),
                ("file", pairs) => shape.files.push(shape.read_file(pairs)?),
                (name, pairs) => {
                    let fields = shape_fields(&mut shape, name);
                    read(name, pairs, fields.ok_or(ShapeError::UnknownGroup(name.into()))?)?;
                }
            }
        }
        shape.check()?;
        Ok(shape)
    }
}

impl TryFrom<String> for Shape {
    type Error = ShapeError;
    fn try_from(text: String) -> Result<Self, ShapeError> {
        text.parse()
    }
}

impl Shape {
    /// Whether `name` can stand as [`Shape::architecture`].
    pub fn is_architecture(name: &str) -> bool {
        let is_plain = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '_' | '-' | '.');
        (1..=64).contains(&name.len()) && name.chars().all(is_plain)
    }

    /// `q4_k_m:gb=16.8`, or the bits of each part.
    fn read_file(&self, text: &str) -> Result<KnownFile, ShapeError> {
        self.check()?;
        let (name, pairs) = text.split_once(':').unwrap_or((text, ""));
        let format = Format::find(name).ok_or(ShapeError::UnknownFormat(name.into()))?;
        if let Some(size) = pairs.strip_prefix("gb=") {
            let gb = number::plain(size).map_err(|_| ShapeError::NotAFileSize(size.into()))?;
            return Ok(KnownFile::of_size(self, format, Bytes::from_gb(gb))?);
        }
        let mut bits = Parts::uniform(format.layer_bits);
        read("file", pairs, bits_fields(&mut bits))?;
        Ok(KnownFile { format, bits: bits.map(|bits| bits.max(Bits(1.0))) })
    }

    fn check(&self) -> Result<(), ShapeError> {
        let is_complete = |group: &Attention| {
            group.layers * group.heads * group.kv_heads * group.key > 0.0
                && group.borrowed <= group.layers
        };
        if self.blocks * self.hidden == 0.0 {
            Err(ShapeError::NoBody)
        } else if !self.attention.iter().all(is_complete) {
            Err(ShapeError::NoHeads)
        } else if self.has_experts() && !(1.0..=self.experts.count).contains(&self.experts.active) {
            Err(ShapeError::ActiveExperts)
        } else if self.parameters().in_layers() == 0.0 {
            Err(ShapeError::NoWeights)
        } else if self.total_parameters() > MAX_WEIGHTS {
            Err(ShapeError::TooLarge)
        } else {
            Ok(())
        }
    }
}

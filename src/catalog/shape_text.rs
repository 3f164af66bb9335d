//! A shape as one line of text, the same in the catalog, in links and in local storage:
//! groups such as `dense:layers=32:weights=176160768`, with spaces between them.

use super::{Attention, Format, KnownFile, Parts, Shape};
use crate::text::{number, quoted};
use crate::units::Bytes;

const MOST_LAYERS: f64 = 4096.0;
const MOST_WIDTH: f64 = 16_777_216.0;
const MOST_WEIGHTS: f64 = 1e14;
const MOST_BITS: f64 = 64.0;
const MOST_GROUPS: usize = 32;

/// A group's fields: the name, the place, and the largest value.
type Fields<'a> = Vec<(&'static str, &'a mut f64, f64)>;

fn attention_fields(group: &mut Attention) -> Fields<'_> {
    vec![
        ("layers", &mut group.layers, MOST_LAYERS),
        ("weights", &mut group.weights, MOST_WEIGHTS),
        ("heads", &mut group.heads, MOST_WIDTH),
        ("kv", &mut group.kv_heads, MOST_WIDTH),
        ("key", &mut group.key, MOST_WIDTH),
        ("value", &mut group.value, MOST_WIDTH),
        ("expanded", &mut group.expanded, MOST_WIDTH),
        ("window", &mut group.window, MOST_WIDTH),
        ("top", &mut group.top, MOST_WIDTH),
        ("ratio", &mut group.ratio, MOST_WIDTH),
        ("borrowed", &mut group.borrowed, MOST_LAYERS),
    ]
}

fn bits_fields(bits: &mut Parts) -> Fields<'_> {
    vec![
        ("input", &mut bits.input, MOST_BITS),
        ("output", &mut bits.output, MOST_BITS),
        ("mixers", &mut bits.mixers, MOST_BITS),
        ("dense", &mut bits.dense, MOST_BITS),
        ("experts", &mut bits.experts, MOST_BITS),
    ]
}

/// The fields of a group that a shape has at most once.
fn shape_fields<'a>(shape: &'a mut Shape, group: &str) -> Option<Fields<'a>> {
    Some(match group {
        "body" => vec![
            ("blocks", &mut shape.blocks, MOST_LAYERS),
            ("hidden", &mut shape.hidden, MOST_WIDTH),
            ("context", &mut shape.context, 1e10),
            ("input", &mut shape.input, MOST_WEIGHTS),
            ("output", &mut shape.output, MOST_WEIGHTS),
        ],
        "recurrent" => vec![
            ("layers", &mut shape.recurrent.layers, MOST_LAYERS),
            ("weights", &mut shape.recurrent.weights, MOST_WEIGHTS),
            ("state", &mut shape.recurrent.state, 1e10),
        ],
        "dense" => vec![
            ("layers", &mut shape.dense.layers, MOST_LAYERS),
            ("weights", &mut shape.dense.weights, MOST_WEIGHTS),
        ],
        "experts" => vec![
            ("layers", &mut shape.experts.layers, MOST_LAYERS),
            ("count", &mut shape.experts.count, MOST_WIDTH),
            ("active", &mut shape.experts.active, MOST_WIDTH),
            ("weights", &mut shape.experts.weights, MOST_WEIGHTS),
            ("shared", &mut shape.experts.shared, MOST_WEIGHTS),
            ("native", &mut shape.native_expert_bits, MOST_BITS),
        ],
        _ => return None,
    })
}

fn write(group: &str, fields: Fields) -> Option<String> {
    let set = fields.iter().filter(|(_, value, _)| **value != 0.0);
    let text: String = set.map(|(name, value, _)| format!(":{name}={value}")).collect();
    (!text.is_empty()).then(|| format!("{group}{text}"))
}

fn read(group: &str, text: &str, mut fields: Fields) -> Result<(), String> {
    for pair in text.split(':') {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        let Some((_, place, most)) = fields.iter_mut().find(|field| field.0 == name) else {
            return Err(format!("{group} has no field {}", quoted(name)));
        };
        let in_range = |number: &f64| *number == 0.0 || (1.0..=*most).contains(number);
        **place = number::plain(value).filter(in_range).ok_or_else(|| {
            format!("{group} {name} is {}; it must be from 1 to {most}", quoted(value))
        })?;
    }
    Ok(())
}

impl Shape {
    pub fn to_text(&self) -> String {
        let mut copy = self.clone();
        let mut single = |group| write(group, shape_fields(&mut copy, group)?);
        let mut groups = vec![single("body")];
        for mut group in self.attention.iter().copied() {
            let name = if group.latent { "latent" } else { "attention" };
            groups.push(write(name, attention_fields(&mut group)));
        }
        groups.extend(["recurrent", "dense", "experts"].map(single));
        for KnownFile { format, mut bits } in self.files.iter().copied() {
            groups.push(write(&format!("file:{}", format.id), bits_fields(&mut bits)));
        }
        groups.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    pub fn from_text(text: &str) -> Result<Self, String> {
        let mut shape = Self::default();
        let text = text.to_ascii_lowercase();
        for (index, group) in text.split_whitespace().enumerate() {
            if index == MOST_GROUPS {
                return Err(format!("it has more than {MOST_GROUPS} kinds of layer"));
            }
            let (name, fields) = group.split_once(':').unwrap_or((group, ""));
            if name == "attention" || name == "latent" {
                let mut group = Attention { latent: name == "latent", ..Attention::default() };
                read(name, fields, attention_fields(&mut group))?;
                shape.attention.push(group);
            } else if name == "file" {
                shape.check()?;
                let file = shape.read_file(fields)?;
                shape.files.push(file);
            } else {
                let known = shape_fields(&mut shape, name);
                read(name, fields, known.ok_or(format!("{} is no kind of layer", quoted(name)))?)?;
            }
        }
        shape.check()?;
        Ok(shape)
    }

    /// `q4_k_m:gb=16.8`, or the bits of each part.
    fn read_file(&self, text: &str) -> Result<KnownFile, String> {
        let (name, fields) = text.split_once(':').unwrap_or((text, ""));
        let format = Format::find(name).ok_or(format!("{} is no format", quoted(name)))?;
        if let Some(size) = fields.strip_prefix("gb=") {
            let size = number::plain(size).ok_or(format!("{} is no file size", quoted(size)))?;
            return KnownFile::of_size(self, format, Bytes::from_gb(size));
        }
        let mut bits = Parts::uniform(format.layer_bits);
        read("file", fields, bits_fields(&mut bits))?;
        Ok(KnownFile { format, bits: bits.zip(bits, |bits, _| bits.max(1.0)) })
    }

    fn check(&self) -> Result<(), String> {
        let experts = self.experts;
        let whole = |group: &Attention| {
            group.layers * group.heads * group.kv_heads * group.key > 0.0
                && group.borrowed <= group.layers
        };
        let parameters = self.parameters();
        let problem = if self.blocks * self.hidden == 0.0 {
            "it has no layers or no hidden size"
        } else if !self.attention.iter().all(whole) {
            "an attention layer has no heads or no head size"
        } else if self.has_experts() && !(1.0..=experts.count).contains(&experts.active) {
            "its active experts are not between one and the number of experts"
        } else if parameters.mixers + parameters.dense + parameters.experts == 0.0 {
            "its layers have no weights"
        } else if parameters.sum() > MOST_WEIGHTS {
            "it has more than 100 trillion parameters"
        } else {
            return Ok(());
        };
        Err(problem.into())
    }
}

//! A model from a GGUF file's header: sizes from its tensors, caches from its metadata.

mod error;
mod header;
mod layers;

use super::{ImportError, Imported, Source};
use crate::catalog::{Engine, Format, FormatKind, KnownFile, Origin, Parts, Shape};
use crate::text::figure;
use crate::units::{Bits, Bytes};
pub use error::GgufError;
use error::ModelError;
use header::{Header, Tensor};

/// `general.file_type` values, by position; `-` has no format here.
const FILE_TYPES: &str = "f32 f16 q4_0 q4_1 - - - q8_0 q5_0 q5_1 q2_k q3_k_s q3_k_m q3_k_l q4_k_s \
    q4_k_m q5_k_s q5_k_m q6_k iq2_xxs iq2_xs q2_k_s iq3_xs iq3_xxs iq1_s iq4_nl iq3_s iq3_m iq2_s \
    iq2_m iq4_xs iq1_m bf16 - - - tq1_0 tq2_0 mxfp4 gguf-nvfp4 q1_0 q2_0 f8_e4m3";

const MAX_SHARDS: usize = 256;

/// The names of all shards, if `name` is one such as `model-00001-of-00003.gguf`.
pub fn shard_names(name: &str) -> Option<Vec<String>> {
    let (head, count) = name.strip_suffix(".gguf")?.rsplit_once("-of-")?;
    let (stem, _) = head.rsplit_once('-')?;
    let shards = count.parse().ok().filter(|shards| (1..=MAX_SHARDS).contains(shards))?;
    Some((1..=shards).map(|index| format!("{stem}-{index:05}-of-{count}.gguf")).collect())
}

/// The headers of all the shards of one model, as one.
async fn read_shards(files: &[impl Source]) -> Result<Header, GgufError> {
    if files.len() > MAX_SHARDS {
        return Err(GgufError::TooManyShards);
    }
    let (mut whole, mut numbers, mut expected) = (Header::default(), Vec::new(), 1.0);
    for file in files {
        let shard = Header::read(file).await?;
        expected = shard.number("split.count").unwrap_or(1.0).max(1.0);
        numbers.push(shard.number("split.no").unwrap_or(0.0));
        whole.metadata.extend(shard.metadata);
        whole.tensors.extend(shard.tensors);
    }
    let given = files.len();
    let has_each = (0..given).all(|index| numbers.contains(&(index as f64)));
    match numbers[..] {
        _ if has_each && expected == given as f64 => Ok(whole),
        [number] => Err(GgufError::LoneShard { number: number + 1.0, expected }),
        _ if expected == 1.0 => Err(GgufError::SeveralModels),
        _ => Err(GgufError::MissingShards { given, expected }),
    }
}

pub(super) async fn read(files: &[impl Source]) -> Result<Imported, ImportError> {
    let header = read_shards(files).await?;
    let mut warnings = Vec::new();
    let (mut shape, counted_layers) =
        layers::read(&header, &mut warnings).map_err(GgufError::Model)?;
    let (weights, bytes) = tally(&header.tensors, counted_layers);
    share_out(&mut shape, weights).map_err(GgufError::Model)?;
    let bits = bytes.zip(weights, |bytes, weights| match weights {
        0.0 => Bits(16.0),
        _ => Bits(figure::rounded(bytes.per_weight(weights).0, 8)),
    });
    let stated = header.number("general.file_type");
    let stated = stated.and_then(|index| Format::find(FILE_TYPES.split(' ').nth(index as usize)?));
    let format = stated.unwrap_or(match bytes.sum().per_weight(weights.sum()) {
        mean if mean > Bits(12.0) => Format::nearest(FormatKind::Float, mean),
        mean => Format::nearest(FormatKind::Gguf, mean),
    });
    if shape.has_experts() && header.text("general.architecture") == "gpt-oss" {
        shape.native_expert_bits = bits.experts;
    }
    shape.files.push(KnownFile { format, bits });
    let mut assumed = Vec::new();
    if bytes.sum() > files.iter().map(|file| Bytes(file.size() as f64)).sum() {
        assumed.push("the file is shorter than its tensors, so its header is trusted".into());
    }
    let file_name = files.first().map(Source::name).unwrap_or_default();
    let name = Some(header.text("general.name")).filter(|name| !name.trim().is_empty());
    let name = name.unwrap_or(file_name.trim_end_matches(".gguf"));
    // Other engines load these formats too, but not from this file.
    let engine = (format.kind != FormatKind::Gguf).then_some(Engine::LlamaCpp);
    let imported = Imported { assumed, warnings, ..Imported::new(name, &shape)? };
    Ok(imported.renamed("", Origin { engine, address: None }))
}

/// The weights and the bytes of each part of the text model.
fn tally(tensors: &[Tensor], layers: f64) -> (Parts<f64>, Parts<Bytes>) {
    let tied = !tensors.iter().any(|tensor| tensor.name == "output.weight");
    let mut parts = Parts::<(f64, Bytes)>::default();
    for tensor in tensors {
        let first = tensor.name.split('.').next().unwrap_or("");
        let part = match (first, tensor.in_layer()) {
            // Vision, audio and projector tensors, and then prediction layers.
            ("v" | "a" | "mm", _) => continue,
            (_, Some((layer, _))) if layer as f64 >= layers => continue,
            (_, Some((_, role))) if layers::is_of_experts(role) => &mut parts.experts,
            (_, Some((_, role))) if role.starts_with("ffn_") => &mut parts.dense,
            ("token_embd", _) if tied => &mut parts.output,
            ("output", _) => &mut parts.output,
            _ if first.ends_with("_embd") => &mut parts.input,
            _ => &mut parts.mixers,
        };
        *part = (part.0 + tensor.weights, part.1 + tensor.bytes);
    }
    (parts.map(|(weights, _)| weights), parts.map(|(_, bytes)| bytes))
}

/// Shares each part's weights evenly among its layers, since only their sums matter.
fn share_out(shape: &mut Shape, weights: Parts<f64>) -> Result<(), ModelError> {
    if weights.sum() == 0.0 {
        return Err(ModelError::NoTensors);
    }
    (shape.input, shape.output) = (weights.input, weights.output);
    let cached: f64 = shape.attention.iter().map(|group| group.layers).sum();
    let per_mixer = (weights.mixers / (cached + shape.recurrent.layers).max(1.0)).round();
    shape.attention.iter_mut().for_each(|group| group.weights = per_mixer);
    shape.recurrent.weights = if shape.recurrent.layers > 0.0 { per_mixer } else { 0.0 };
    let experts = &mut shape.experts;
    if shape.dense.layers == 0.0 && experts.layers == 0.0 {
        shape.dense.layers = shape.blocks;
    }
    let per_layer = (weights.dense / (shape.dense.layers + experts.layers)).round();
    if experts.layers > 0.0 {
        experts.weights = (weights.experts / (experts.layers * experts.count)).round();
        experts.shared = per_layer;
    } else if weights.experts > 0.0 {
        return Err(ModelError::NoExpertCount);
    }
    shape.dense.weights = if shape.dense.layers > 0.0 { per_layer } else { 0.0 };
    Ok(())
}

//! A model from a GGUF file's header: sizes from its tensors, caches from its metadata.

mod header;
mod layers;

use super::{Imported, Slices};
use crate::catalog::{Engine, Format, FormatKind, KnownFile, Parts, Shape};
use crate::text::{figure, number};
use header::{Header, Tensor};

/// `general.file_type` values, by position; `-` has no format here.
const FILE_TYPES: &str = "f32 f16 q4_0 q4_1 - - - q8_0 q5_0 q5_1 q2_k q3_k_s q3_k_m q3_k_l q4_k_s \
    q4_k_m q5_k_s q5_k_m q6_k iq2_xxs iq2_xs - iq3_xs iq3_xxs iq1_s iq4_nl iq3_s iq3_m iq2_s iq2_m \
    iq4_xs iq1_m bf16 - - - - - mxfp4";

const MOST_SHARDS: usize = 256;

/// The names of all shards, if `name` is one such as `model-00001-of-00003.gguf`.
pub fn shard_names(name: &str) -> Option<Vec<String>> {
    let (head, count) = name.strip_suffix(".gguf")?.rsplit_once("-of-")?;
    let (stem, _) = head.rsplit_once('-')?;
    let shards = count.parse().ok().filter(|shards| (1..=MOST_SHARDS).contains(shards))?;
    Some((1..=shards).map(|index| format!("{stem}-{index:05}-of-{count}.gguf")).collect())
}

pub(super) async fn read<File: Slices>(files: &[File]) -> Result<Imported, String> {
    if files.len() > MOST_SHARDS {
        return Err("That is more than 256 shards, which is the limit.".into());
    }
    let (mut whole, mut numbers, mut expected) = (Header::default(), Vec::new(), 1.0);
    for file in files {
        let unreadable = |problem| format!("This GGUF file cannot be read: {problem}.");
        let shard = Header::read(file).await.map_err(unreadable)?;
        expected = shard.number("split.count").unwrap_or(1.0).max(1.0);
        numbers.push(shard.number("split.no").unwrap_or(0.0));
        whole.metadata.extend(shard.metadata);
        whole.tensors.extend(shard.tensors);
    }
    let complete = (0..files.len()).all(|index| numbers.contains(&(index as f64)));
    if expected == 1.0 && files.len() > 1 {
        return Err("These are several models. Choose one, or all the shards of one.".into());
    }
    if !complete || expected != files.len() as f64 {
        let these = match numbers.as_slice() {
            [number] => format!("This is shard {} of {expected}", number + 1.0),
            _ => format!("These are {} shards of {expected}", files.len()),
        };
        return Err(format!("{these}, so some tensors are missing. Give all the shards together."));
    }
    let file_name = files.first().map(Slices::name).unwrap_or_default();
    let on_disk: f64 = files.iter().map(|file| file.size() as f64).sum();
    describe(&whole, file_name.trim_end_matches(".gguf"), on_disk)
}

fn describe(header: &Header, file_name: &str, on_disk: f64) -> Result<Imported, String> {
    let mut warnings = Vec::new();
    let unusable = |problem| format!("This GGUF file cannot be used: {problem}.");
    let (mut shape, counted_layers) = layers::read(header, &mut warnings).map_err(unusable)?;
    let sum = |of: fn(&Tensor) -> f64| tally(&header.tensors, counted_layers, of);
    let (weights, bytes) = (sum(|tensor| tensor.weights), sum(|tensor| tensor.bytes));
    share_out(&mut shape, weights).map_err(unusable)?;
    let bits = bytes.zip(weights, |bytes, weights| match weights {
        0.0 => 16.0,
        _ => figure::rounded(bytes * 8.0 / weights, 8),
    });
    let stated = header.number("general.file_type");
    let stated = stated.and_then(|index| Format::find(FILE_TYPES.split(' ').nth(index as usize)?));
    let format = stated.unwrap_or(match bytes.sum() * 8.0 / weights.sum() {
        mean if mean > 12.0 => Format::nearest(FormatKind::Float, mean),
        mean => Format::nearest(FormatKind::Gguf, mean),
    });
    if shape.has_experts() && header.text("general.architecture") == "gpt-oss" {
        shape.native_expert_bits = bits.experts;
    }
    shape.files.push(KnownFile { format, bits });
    let mut assumed = Vec::new();
    if bytes.sum() > on_disk {
        assumed.push("the file is shorter than its tensors, so its header is trusted".into());
    }
    let name = Some(header.text("general.name")).filter(|name| !name.trim().is_empty());
    // Other engines load these formats too, but not from this file.
    let engine = (format.kind != FormatKind::Gguf).then_some(Engine::LlamaCpp);
    Ok(Imported { engine, assumed, warnings, ..Imported::new(name.unwrap_or(file_name), &shape)? })
}

/// Sums a figure over each part of the text model.
fn tally(tensors: &[Tensor], layers: f64, of: fn(&Tensor) -> f64) -> Parts {
    let tied = !tensors.iter().any(|tensor| tensor.name == "output.weight");
    let mut parts = Parts::default();
    for tensor in tensors {
        let mut path = tensor.name.split('.');
        let (first, layer) = (path.next().unwrap_or(""), path.next().unwrap_or(""));
        let role = path.next().unwrap_or("");
        let part = match first {
            "v" | "a" | "mm" => continue,
            "blk" if number::plain(layer).is_some_and(|layer| layer >= layers) => continue,
            "blk" if tensor.is_of_experts() => &mut parts.experts,
            "blk" if role.starts_with("ffn_") => &mut parts.dense,
            "token_embd" if tied => &mut parts.output,
            "output" => &mut parts.output,
            _ if first.ends_with("_embd") => &mut parts.input,
            _ => &mut parts.mixers,
        };
        *part += of(tensor);
    }
    parts
}

/// Shares each part's weights evenly among its layers, since only their sums matter.
fn share_out(shape: &mut Shape, weights: Parts) -> Result<(), String> {
    if weights.sum() == 0.0 {
        return Err("it has no tensors; is it only a vocabulary?".into());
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
        return Err("it has expert tensors but no expert_count".into());
    }
    shape.dense.weights = if shape.dense.layers > 0.0 { per_layer } else { 0.0 };
    Ok(())
}

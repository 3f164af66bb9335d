//! A model or chip from a few typed figures.

use super::{ImportError, Imported, MAX_NAME_CHARS};
use crate::catalog::{Attention, Chip, ChipKind, Dense, Experts, Shape};
use crate::text::{figure, label, number, quoted};
use crate::units::{Bandwidth, Bytes, Compute};
use std::ops::RangeInclusive;

/// The typical attention that fills in for what was not typed: Llama 3's.
const HEAD_SIZE: f64 = 128.0;
const KV_HEADS: f64 = 8.0;
/// Typical routing, as in Qwen3 and DeepSeek V3: eight experts a token, and about half of the
/// active weights outside the experts.
pub(super) const ACTIVE_EXPERTS: f64 = 8.0;
const ALWAYS_READ: f64 = 0.5;

/// Half that of the weakest listed GPU.
const LEAST_FLOPS_PER_BYTE: f64 = 5.0;

/// Why typed figures gave no model or chip.
#[derive(Debug, thiserror::Error)]
pub enum FormError {
    #[error("{field} is empty; it must be {expected}.")]
    Empty { field: &'static str, expected: &'static str },
    #[error("{field} is {}; it must be {expected}.", quoted(.typed))]
    Invalid { field: &'static str, typed: String, expected: &'static str },
    #[error("Active parameters cannot be more than total parameters.")]
    ActiveOverTotal,
    #[error("The chip needs a name.")]
    NoName,
    #[error(
        "{} TFLOPS is far too little for a GPU with that bandwidth. Older cards are slow at FP16, \
         so engines use FP32 on them. Type that figure, or choose its nearest relative under Most like.",
        figure::exact(*.0)
    )]
    SlowHalfMath(f64),
    #[error("There is no chip or chip family {}.", quoted(.0))]
    UnknownFamily(String),
    #[error(transparent)]
    Model(#[from] ImportError),
}

/// `active` and `kv` (KiB a token at 16 bits) may be blank.
pub fn model(name: &str, total: &str, active: &str, kv: &str) -> Result<Imported, FormError> {
    let total = total_parameters(total)?;
    let active = active_parameters(active)?.unwrap_or(total);
    if active > total {
        return Err(FormError::ActiveOverTotal);
    }
    Ok(of_size(name, total, active, cache(kv)?)?)
}

pub fn total_parameters(text: &str) -> Result<f64, FormError> {
    parameters("Total parameters", text)
}

/// `None` for a blank field, which stands for all of them.
pub fn active_parameters(text: &str) -> Result<Option<f64>, FormError> {
    (!text.trim().is_empty()).then(|| parameters("Active parameters", text.trim())).transpose()
}

fn parameters(name: &'static str, text: &str) -> Result<f64, FormError> {
    field(name, text, number::parameters, 1e7..=1e14, "a size such as 70B, from 10M to 100T")
}

/// The cache of one token. `None` for a blank field, which stands for a typical one.
pub fn cache(text: &str) -> Result<Option<Bytes>, FormError> {
    let kib = |text: &str| number::measure(text, &["kib", "kb", "k"]);
    let read = |text| field("KV cache", text, kib, 1.0..=16_384.0, "1 to 16,384 KiB a token");
    let kib = Some(text.trim()).filter(|text| !text.is_empty()).map(read).transpose()?;
    Ok(kib.map(|kib| Bytes(kib * 1024.0)))
}

/// A key and a value of 16 bits, for each head of each layer.
pub fn typical_cache(blocks: f64) -> Bytes {
    Bytes(4.0 * blocks * KV_HEADS * HEAD_SIZE)
}

/// Whether so few of the parameters are active that the model has experts.
pub(super) fn is_routed(total: f64, active: f64) -> bool {
    active < total * 0.99
}

/// A model of typical proportions for its size.
pub(super) fn of_size(
    name: &str,
    total: f64,
    active: f64,
    cache_per_token: Option<Bytes>,
) -> Result<Imported, ImportError> {
    // Depth grows with the cube root of size: 32 layers at 8B, about 66 at 70B.
    let size = (total * active).sqrt();
    let blocks = (32.0 * (size / 8e9).cbrt()).round().clamp(4.0, 128.0);
    let heads = ((active / blocks / 14.0).sqrt() / HEAD_SIZE).round().max(KV_HEADS);
    let key = cache_per_token.map_or(HEAD_SIZE, |bytes| bytes.0 / (4.0 * blocks * KV_HEADS));
    let kv_heads = (KV_HEADS * key / HEAD_SIZE).round().max(1.0);
    let key = figure::rounded(key * KV_HEADS / kv_heads, 7);
    let routed = is_routed(total, active);
    let always = if routed { active * ALWAYS_READ } else { total };
    let attention = Attention {
        layers: blocks,
        weights: (always / blocks / 4.0).round(),
        heads,
        kv_heads,
        key,
        value: key,
        ..Attention::default()
    };
    let mut shape = Shape { blocks, hidden: heads * HEAD_SIZE, ..Shape::default() };
    let rest = (always / blocks - attention.weights).round();
    shape.attention.push(attention);
    if routed {
        let count = figure::rounded(ACTIVE_EXPERTS * (total - always) / (active - always), 7);
        let weights = ((total - always) / blocks / count).round();
        shape.experts =
            Experts { layers: blocks, count, active: ACTIVE_EXPERTS, weights, shared: rest };
    } else {
        shape.dense = Dense { layers: blocks, weights: rest };
    }
    let mut assumed = vec![format!("{blocks} layers of full attention, typical for this size")];
    if cache_per_token.is_none() {
        assumed.push("a KV cache of 8 heads of 128 in each layer".into());
    }
    if routed {
        assumed.push("half of the active weights are in experts, 8 to a token".into());
    }
    Ok(Imported { assumed, ..Imported::new(name, &shape)? })
}

pub fn chip(
    name: &str,
    memory: &str,
    bandwidth: &str,
    compute: &str,
    relative: &str,
) -> Result<Chip, FormError> {
    let name = label(name, MAX_NAME_CHARS);
    if name.is_empty() {
        return Err(FormError::NoName);
    }
    let gib = |text: &str| number::measure(text, &["gib", "gb"]);
    let gb_per_s = |text: &str| {
        let tb_per_s = || Some(number::measure(text, &["tb/s"])? * 1000.0);
        number::measure(text, &["gb/s"]).or_else(tb_per_s)
    };
    let tflops = |text: &str| number::measure(text, &["tflops"]);
    let memory = field("Memory", memory, gib, 2.0..=65_536.0, "2 to 65,536 GB")?;
    let bandwidth = field("Bandwidth", bandwidth, gb_per_s, 5.0..=1e6, "5 to 1,000,000 GB/s")?;
    let compute = field("Compute", compute, tflops, 0.05..=1e5, "0.05 to 100,000 TFLOPS")?;
    let relative =
        Chip::relative_named(relative).ok_or(FormError::UnknownFamily(relative.into()))?;
    let (bandwidth, compute) = (Bandwidth::from_gb_per_s(bandwidth), Compute::from_tflops(compute));
    Ok(relative.as_own(&name, memory, bandwidth, compute))
}

/// Refuses the FP16 figure of a card that computes in FP32.
pub fn believable(chip: Chip) -> Result<Chip, FormError> {
    match chip.kind != ChipKind::Cpu && chip.flops_per_byte() < LEAST_FLOPS_PER_BYTE {
        true => Err(FormError::SlowHalfMath(chip.compute.tflops())),
        false => Ok(chip),
    }
}

fn field(
    field: &'static str,
    text: &str,
    parse: fn(&str) -> Option<f64>,
    range: RangeInclusive<f64>,
    expected: &'static str,
) -> Result<f64, FormError> {
    match parse(text) {
        Some(value) if range.contains(&value) => Ok(figure::rounded(value, 12)),
        _ if text.trim().is_empty() => Err(FormError::Empty { field, expected }),
        _ => Err(FormError::Invalid { field, typed: text.into(), expected }),
    }
}

//! The format that a checkpoint is stored in, and the parts that it leaves at 16 bits.

use super::fields::{Fields, shown};
use crate::catalog::{Format, FormatKind, KnownFile, Parts, Shape};
use crate::text::{self, quoted};
use serde_json::Value;

/// MXFP4: four bits, and an 8-bit scale for every 32 weights.
const NATIVE_FP4_BITS: f64 = 4.25;

pub fn read(fields: &Fields, shape: &mut Shape, warnings: &mut Vec<String>) {
    let settings = fields.written("quantization_config quantization").map(|(_, value)| value);
    let method = settings.map_or(String::new(), |it| lower(&it["quant_method"]));
    if shape.has_experts() && (fields.text("expert_dtype") == "fp4" || method == "mxfp4") {
        shape.native_expert_bits = NATIVE_FP4_BITS;
    }
    let Some(settings) = settings else { return };
    let Some((format, mut bits)) = stored(settings, &method, shape) else {
        warnings.push(format!(
            "quantization_config names a method that is not known, {}. Choose the precision \
             yourself.",
            quoted(&method)
        ));
        return;
    };
    for key in ["ignore", "modules_to_not_convert", "ignored_layers", "exclude_modules"] {
        set_named(&mut bits, &settings[key], 16.0, shape);
    }
    if shape.native_expert_bits > 0.0 {
        bits.experts = NATIVE_FP4_BITS;
    }
    // gpt-oss is converted for each engine, so its usual sizes stand.
    if method != "mxfp4" {
        shape.files.push(KnownFile { format, bits });
    }
}

fn stored(settings: &Value, method: &str, shape: &Shape) -> Option<(&'static Format, Parts)> {
    let in_layers = |bits| Parts { input: 16.0, output: 16.0, ..Parts::uniform(bits) };
    if let Some(groups) = settings["config_groups"].as_object() {
        let (mut bits, mut narrowest) = (Parts::uniform(16.0), None::<(&Format, f64)>);
        for group in groups.values().take(16) {
            let (format, width) = scheme(&group["weights"])?;
            if names(&group["targets"]).any(|target| target == "Linear") {
                bits = in_layers(width);
            }
            set_named(&mut bits, &group["targets"], width, shape);
            narrowest = narrowest.filter(|known| known.1 <= width).or(Some((format, width)));
        }
        return Some((narrowest?.0, bits));
    }
    let width = width(&settings["bits"]);
    let format = match (method, lower(&settings["quant_algo"]).as_str()) {
        ("awq" | "gptq", _) => {
            let (format, width) = integers(width?, &settings["group_size"])?;
            return Some((format, in_layers(width)));
        }
        ("", "") => {
            let group = number(&settings["group_size"]).filter(|&size| size >= 8.0);
            let bits = width? + 32.0 / group.unwrap_or(64.0);
            return Some((Format::nearest(FormatKind::Mlx, bits), Parts::uniform(bits)));
        }
        ("fp8" | "fbgemm_fp8", _) | (_, "fp8") => "fp8",
        ("mxfp4", _) => "mxfp4",
        (_, "nvfp4") => "nvfp4",
        _ => return None,
    };
    Format::find(format).map(|format| (format, in_layers(format.layer_bits)))
}

/// A compressed-tensors or ModelOpt weight scheme.
fn scheme(weights: &Value) -> Option<(&'static Format, f64)> {
    let (width, group) = (width(&weights["num_bits"])?, &weights["group_size"]);
    let name = match (weights["type"] == "float", width > 4.0) {
        (false, _) => return integers(width, group),
        (true, true) => "fp8",
        (true, false) if number(group) == Some(32.0) => "mxfp4",
        (true, false) => "nvfp4",
    };
    Format::find(name).map(|format| (format, format.layer_bits))
}

/// Integer weights, with a 16-bit scale and a zero point for each group.
fn integers(width: f64, group: &Value) -> Option<(&'static Format, f64)> {
    let scales =
        number(group).filter(|&size| size >= 8.0).map_or(0.0, |size| (16.0 + width) / size);
    Some((Format::find(if width > 4.0 { "8" } else { "awq-4bit" })?, width + scales))
}

/// Gives `width` to each part that a list of module names covers, by a pattern or by naming
/// most of its layers.
fn set_named(bits: &mut Parts, modules: &Value, width: f64, shape: &Shape) {
    let covers = |words: &[&str], unless: &[&str], layers: f64| {
        let has = |name: &str, words: &[&str]| words.iter().any(|word| name.contains(word));
        let mut named = std::collections::BTreeSet::new();
        for name in names(modules).filter(|name| has(name, words) && !has(name, unless)) {
            match name.split('.').find_map(|part| part.parse::<u32>().ok()) {
                Some(layer) => named.insert(layer),
                None => return true,
            };
        }
        named.len() as f64 > layers / 2.0
    };
    let other = ["vision", "visual", "audio", "mtp", "norm", "conv", "in_proj_a", "in_proj_b"];
    if covers(&["lm_head"], &other, 0.0) {
        bits.output = width;
    }
    if covers(&["_attn"], &other, shape.blocks) {
        bits.mixers = width;
    }
    let (dense, experts) = (["up_proj", "down)_proj", "shared_expert"], [".experts"]);
    if covers(&dense, &[&other[..], &experts, &["expert_gate"]].concat(), shape.blocks) {
        bits.dense = width;
    }
    if covers(&experts, &other, shape.experts.layers) {
        bits.experts = width;
    }
}

fn names(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn number(value: &Value) -> Option<f64> {
    text::number::plain(shown(value).trim())
}

fn width(value: &Value) -> Option<f64> {
    number(value).filter(|bits| (1.0..=16.0).contains(bits))
}

fn lower(value: &Value) -> String {
    value.as_str().unwrap_or("").trim().to_ascii_lowercase()
}

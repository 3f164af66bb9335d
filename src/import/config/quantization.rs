//! The format that a checkpoint is stored in, and the width of each of its parts.

use super::fields::Fields;
use super::matrices::{Matrices, UNQUANTIZED};
use super::selectors::Selectors;
use crate::catalog::{Format, FormatKind, KnownFile, Shape};
use crate::import::json::shown;
use crate::text::{figure, quoted};
use crate::units::Bits;
use itertools::Itertools;
use serde_json::Value;

/// MXFP4: four bits, and an 8-bit scale for every 32 weights.
const NATIVE_FP4_BITS: Bits = Bits(4.25);
/// MLX's comes first: converting a model leaves the old section of its text model in place.
const SECTIONS: [&str; 3] = ["quantization", "quantization_config", "compression_config"];
const LEFT_ALONE: [&str; 4] =
    ["ignore", "modules_to_not_convert", "ignored_layers", "exclude_modules"];

/// A format, and the bits that a weight takes in it, scales included.
type Scheme = (&'static Format, Bits);

struct Checkpoint {
    matrices: Matrices,
    selectors: Selectors,
}

pub fn read(fields: &Fields, shape: &mut Shape, matrices: Matrices, warnings: &mut Vec<String>) {
    let written = |key| Some(fields.written(key)?.1).filter(|value| value.is_object());
    let settings = SECTIONS.into_iter().find_map(written);
    let method = settings.map_or(String::new(), |settings| lower(&settings["quant_method"]));
    let expert_type = fields.text("expert_dtype quantization_config.expert_dtype");
    if shape.has_experts() && (expert_type == "fp4" || method == "mxfp4") {
        shape.native_expert_bits = NATIVE_FP4_BITS;
    }
    let Some(settings) = settings else { return };
    let selectors = Selectors::new(method == "compressed-tensors");
    let mut checkpoint = Checkpoint { matrices, selectors };
    let Some(mut format) = checkpoint.store(settings, &method) else {
        warnings.push(format!(
            "quantization_config names a method that is not known, {}. Choose the precision \
             yourself.",
            quoted(&method)
        ));
        return;
    };
    // gpt-oss is converted for each engine, so its usual sizes stand.
    if method == "mxfp4" {
        return;
    }
    LEFT_ALONE.iter().for_each(|key| checkpoint.set_listed(&settings[key], UNQUANTIZED));
    let mut bits = checkpoint.matrices.bits();
    if shape.native_experts().is_some() && bits.experts > Bits(5.0) {
        bits.experts = NATIVE_FP4_BITS;
    }
    let mean = bits.layer_mean(shape.parameters());
    if format.kind == FormatKind::Mlx {
        format = Format::nearest(FormatKind::Mlx, mean);
    }
    let doubt = match checkpoint.selectors.not_understood {
        Some(entry) => Some(format!("has an entry that was not understood, {}", quoted(&entry))),
        None if mean.0 > 15.0 || (mean.0 < 3.5 && format.layer_bits.0 >= 4.0) => Some(format!(
            "gives the layers {} bits a weight, though they are listed as {}",
            figure::precise(mean.0),
            format.name
        )),
        None => None,
    };
    if let Some(doubt) = doubt {
        warnings.push(format!("quantization_config {doubt}. Check the size against the download."));
    }
    shape.files.push(KnownFile { format, bits });
}

impl Checkpoint {
    /// Narrows the matrices that `settings` quantize, and gives their format.
    fn store(&mut self, settings: &Value, method: &str) -> Option<&'static Format> {
        if let Some(groups) = settings["config_groups"].as_object() {
            let of_weights = groups.values().filter(|group| !group["weights"].is_null());
            return self.store_groups(of_weights.collect());
        }
        let format = match (method, lower(&settings["quant_algo"]).as_str()) {
            ("awq" | "gptq", _) => return self.store_integers(settings, method),
            ("", "") => return self.store_mlx(settings),
            ("fp8" | "fbgemm_fp8", _) | (_, "fp8") => "fp8",
            ("mxfp4", _) => "mxfp4",
            (_, "nvfp4") => "nvfp4",
            _ => return None,
        };
        Format::find(format).inspect(|format| self.matrices.set_layers(format.layer_bits))
    }

    /// compressed-tensors and ModelOpt. The first group to name a module has it, and a general one
    /// has the rest.
    fn store_groups(&mut self, groups: Vec<&Value>) -> Option<&'static Format> {
        let schemes: Vec<Scheme> =
            groups.iter().map(|group| scheme(&group["weights"])).collect::<Option<_>>()?;
        let is_general = |group: &Value| {
            group["targets"].is_null() || names(&group["targets"]).contains(&"Linear")
        };
        if let Some(general) = groups.iter().position(|group| is_general(group)) {
            self.matrices.set_layers(schemes[general].1);
        }
        for (group, &(_, bits)) in groups.iter().zip(&schemes).rev() {
            self.set_listed(&group["targets"], bits);
        }
        schemes.into_iter().min_by(|a, b| a.1.0.total_cmp(&b.1.0)).map(|(format, _)| format)
    }

    /// GPTQ's `dynamic` has patterns, which exclude after `-:` and else may change the width.
    /// AutoRound's `extra_config` has names.
    fn store_integers(&mut self, settings: &Value, method: &str) -> Option<&'static Format> {
        let group = &settings["group_size"];
        let (format, bits) = integers(method, width(&settings["bits"])?, group, true)?;
        match settings["modules_in_block_to_quantize"].as_array() {
            Some(lists) => lists.iter().for_each(|list| self.set_listed(list, bits)),
            None => self.matrices.set_layers(bits),
        }
        if settings["lm_head"] == true {
            self.set("lm_head", bits);
        }
        let rules = |key: &str| settings[key].as_object().into_iter().flatten();
        let own_bits = |own: &Value| match width(&own["bits"])? {
            16.0 => Some(UNQUANTIZED),
            width => Some(integers(method, width, own.get("group_size").unwrap_or(group), true)?.1),
        };
        for (module, own) in rules("extra_config") {
            own_bits(own).inspect(|&bits| self.set(module, bits));
        }
        for (pattern, own) in rules("dynamic").filter(|(pattern, _)| !pattern.starts_with("-:")) {
            let pattern = format!("re:{}", pattern.trim_start_matches("+:"));
            own_bits(own).inspect(|&bits| self.set(&pattern, bits));
        }
        for pattern in rules("dynamic").filter_map(|(pattern, _)| pattern.strip_prefix("-:")) {
            self.set(&format!("re:{pattern}"), UNQUANTIZED);
        }
        Some(format)
    }

    /// MLX quantizes the vocabulary too. Its other keys are modules, with their own settings.
    fn store_mlx(&mut self, settings: &Value) -> Option<&'static Format> {
        let bits = mlx_bits(settings)?;
        self.matrices.set_all(bits);
        for (module, own) in settings.as_object()? {
            if let Some(bits) = mlx_bits(own).or((own == false).then_some(UNQUANTIZED)) {
                self.set(module, bits);
            }
        }
        Some(Format::nearest(FormatKind::Mlx, bits))
    }

    fn set_listed(&mut self, list: &Value, bits: Bits) {
        names(list).for_each(|entry| self.set(entry, bits));
    }

    fn set(&mut self, entry: &str, bits: Bits) {
        self.selectors.set(&mut self.matrices, entry, bits);
    }
}

/// An affine group has a 16-bit scale and offset; a group of floats has one 8-bit scale.
fn mlx_bits(settings: &Value) -> Option<Bits> {
    let (scales, usual_group) = match lower(&settings["mode"]).as_str() {
        "mxfp4" | "mxfp8" => (8.0, 32.0),
        "nvfp4" => (8.0, 16.0),
        _ => (32.0, 64.0),
    };
    let group = group(&settings["group_size"]).unwrap_or(usual_group);
    Some(Bits(width(&settings["bits"])? + scales / group))
}

fn scheme(weights: &Value) -> Option<Scheme> {
    let (width, size) = (width(&weights["num_bits"])?, &weights["group_size"]);
    let name = match (weights["type"] == "float", width > 4.0) {
        (false, _) => return integers("awq", width, size, weights["symmetric"] == false),
        (true, true) => "fp8",
        (true, false) if group(size) == Some(32.0) => "mxfp4",
        (true, false) => "nvfp4",
    };
    Format::find(name).map(|format| (format, format.layer_bits))
}

/// Integer weights, with a 16-bit scale for each group, and perhaps a zero point.
fn integers(method: &str, width: f64, size: &Value, zero_points: bool) -> Option<Scheme> {
    let scales = 16.0 + if zero_points { width } else { 0.0 };
    let format = Format::find(if width > 4.0 { "8" } else { method })?;
    Some((format, Bits(width + group(size).map_or(0.0, |size| scales / size))))
}

fn names(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn number(value: &Value) -> Option<f64> {
    shown(value).trim().parse().ok()
}

fn group(value: &Value) -> Option<f64> {
    number(value).filter(|&size| size >= 8.0)
}

fn width(value: &Value) -> Option<f64> {
    number(value).filter(|bits| (1.0..=16.0).contains(bits))
}

fn lower(value: &Value) -> String {
    value.as_str().unwrap_or("").trim().to_ascii_lowercase()
}

//! What was run, and how it was set up.

use super::context::MAX_VALUE_CHARS;
use super::devices::{self, Device};
use super::error::{Damage, LeftOut, Reading};
use super::fields::{Row, optional_count, switch};
use crate::catalog::{Engine, KvFormat, Split};
use crate::import::MAX_NAME_CHARS;
use crate::text::{label, number, squeezed};
use crate::units::Bytes;
use regex_lite::{Regex, RegexBuilder};

/// Tensor overrides are followed through this many layers, which is more than any model has.
const LAYERS_FOLLOWED: u32 = 160;
const EXPERT_MATRICES: [&str; 3] = ["ffn_up_exps", "ffn_gate_exps", "ffn_down_exps"];
/// An override that also moves one of these is of a kind that is not modelled.
const OTHER_MATRICES: [&str; 4] = ["attn_q", "ffn_up", "ffn_gate", "ffn_down"];
const REMOTE_GPUS: &str = "GPUs in other computers (--rpc)";
/// Switches that change a speed in a way that is not modelled.
const UNMODELLED: [(&str, &str); 5] = [
    ("no_op_offload", "--no-op-offload"),
    ("embeddings", "--embeddings"),
    ("is_pp_shared", "one prompt that all users share (-pps)"),
    ("is_tg_separate", "users who write one after another (-tgs)"),
    ("rpc", REMOTE_GPUS),
];

/// The model and the devices, as far as the output names them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Subject {
    /// llama.cpp's description, such as `llama 8B Q4_K - Medium`.
    pub description: String,
    /// The name of a file or a repository, or Ollama's tag, without any folders.
    pub name: String,
    pub size: Option<Bytes>,
    pub parameters: Option<f64>,
    pub devices: Vec<Device>,
    /// The processor's name, which may be empty, if no GPU was used.
    pub cpu: Option<String>,
}

/// Each is `None` or empty where the output does not say.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub backend: String,
    pub split: Option<Split>,
    /// As `-ngl` counts them.
    pub gpu_layers: Option<u32>,
    /// For each layer from the first, the share of its experts' weights that is in system RAM.
    pub experts_in_ram: Vec<f64>,
    /// Whether llama-bench was told to move what does not fit into system RAM.
    pub is_fitted: bool,
    /// Whether the command set the layers on the GPU, which stops llama.cpp from choosing them.
    pub is_placed: bool,
    pub kv: Option<KvFormat>,
    pub micro_batch: Option<u32>,
    pub flash_attention: Option<bool>,
    /// What the command says about drafts.
    pub drafter: String,
    pub engine_version: String,
    pub date: String,
}

impl Subject {
    pub(super) fn read(row: Row) -> Reading<Self> {
        let is_on_cpu = devices::backend(row)? == "cpu";
        let path = row("model_filename");
        let name = path.trim_end_matches('/').rsplit(['/', '\\']).next().unwrap_or_default();
        let gib = f64::from(1 << 30);
        Ok(Self {
            description: label(&row("model_type"), MAX_NAME_CHARS),
            name: label(name, 2 * MAX_NAME_CHARS),
            size: scaled(
                row,
                "model_size",
                &[("gib", gib), ("g", gib), ("gb", 1e9), ("mib", gib / 1024.0)],
            )?
            .map(Bytes),
            parameters: scaled(row, "model_n_params", &[("b", 1e9), ("m", 1e6), ("k", 1e3)])?,
            devices: if is_on_cpu { Vec::new() } else { devices::in_use(row)? },
            cpu: is_on_cpu.then(|| label(&row("cpu_info"), 120)),
        })
    }

    pub(super) fn has_model_of(&self, other: &Self) -> bool {
        match self.size {
            Some(_) => {
                (squeezed(&self.description), self.size)
                    == (squeezed(&other.description), other.size)
            }
            None => self.name == other.name,
        }
    }
}

/// A bare number, or one with a unit such as `4.58 GiB`.
fn scaled(row: Row, key: &'static str, units: &[(&str, f64)]) -> Result<Option<f64>, Damage> {
    let text = row(key).to_ascii_lowercase();
    // The log adds the bits a weight in brackets.
    let figure = text.split('(').next().unwrap_or_default().trim();
    let in_unit = |&(unit, factor): &(&str, f64)| {
        Some((number::decimal(figure.strip_suffix(unit)?)? * factor).round())
    };
    match units.iter().chain(&[("", 1.0)]).find_map(in_unit) {
        Some(value) if value > 0.0 => Ok(Some(value)),
        _ if text.is_empty() => Ok(None),
        _ => Err(Damage::Amount { key, text: row(key) }),
    }
}

impl Settings {
    pub(super) fn read(row: Row) -> Reading<Self> {
        let is_on = |key: &str| switch(&row(key)) == Some(true);
        if is_on("no_kv_offload") {
            return Err(LeftOut::KvInRam.into());
        }
        if let Some((_, words)) = UNMODELLED.iter().find(|(key, _)| is_on(key)) {
            return Err(LeftOut::Unmodelled(words).into());
        }
        let backend = devices::backend(row)?;
        let split = match row("split_mode").to_ascii_lowercase().as_str() {
            _ if backend == "rpc" => return Err(LeftOut::Unmodelled(REMOTE_GPUS).into()),
            "" | "none" => None,
            mode => Some(mode.parse().or(Err(LeftOut::Unmodelled("a split by rows or graphs")))?),
        };
        let gpu_layers = match row("n_gpu_layers").as_str() {
            "-1" | "-1.0" | "-2" | "auto" | "all" => None,
            _ => optional_count(row, "n_gpu_layers", u32::MAX)?,
        };
        let tokens = |key| optional_count(row, key, 1 << 20).map(|it| it.filter(|&it| it > 0));
        // llama.cpp cuts a micro-batch down to its batch.
        let micro_batch = match (tokens("n_ubatch")?, tokens("n_batch")?) {
            (Some(micro), Some(batch)) => Some(micro.min(batch)),
            (None, batch) => batch.filter(|&batch| batch < Engine::LlamaCpp.facts().micro_batch),
            (micro, None) => micro,
        };
        let build = number::count(&row("build_number"));
        Ok(Self {
            backend,
            split,
            gpu_layers,
            experts_in_ram: experts_in_ram(row)?,
            is_fitted: ["fit_target", "fit_min_ctx"]
                .iter()
                .any(|key| number::decimal(&row(key)) > Some(0.0)),
            is_placed: is_on("is_placed") && gpu_layers.is_some(),
            kv: kv_format(row)?,
            micro_batch,
            flash_attention: switch(&row("flash_attn")),
            drafter: row("drafter").to_ascii_lowercase(),
            // llama.cpp's releases are named after their build number.
            engine_version: build.map(|build| format!("b{build}")).unwrap_or_default(),
            date: date(&row("test_time")).unwrap_or_default(),
        })
    }
}

/// From `2026-08-14T09:30:00Z` or `20260814-093000`.
fn date(time: &str) -> Option<String> {
    let digits: String = time.chars().take(10).filter(char::is_ascii_digit).take(8).collect();
    let (year, month, day) = (digits.get(..4)?, digits.get(4..6)?, digits.get(6..8)?);
    (time.starts_with("20") && ("01"..="12").contains(&month))
        .then(|| format!("{year}-{month}-{day}"))
}

fn kv_format(row: Row) -> Reading<Option<KvFormat>> {
    let [keys, values] = [row("type_k"), row("type_v")];
    let format = |name: &str| match squeezed(name).as_str() {
        "" | "auto" | "bfloat16" | "float16" => Ok(KvFormat::F16),
        "f8e4m3" | "fp8e4m3" | "fp8e5m2" => Ok(KvFormat::Fp8),
        // MLX gives only the bits.
        "8" => Ok(KvFormat::Q8),
        "4" => Ok(KvFormat::Q4),
        _ => KvFormat::find(name).ok_or_else(|| LeftOut::KvFormat(label(name, 24))),
    };
    match (format(&keys)?, format(&values)?) {
        _ if keys.is_empty() && values.is_empty() => Ok(None),
        (keys, values) if keys == values => Ok(Some(keys)),
        (keys, values) => Err(LeftOut::KvFormat(format!("{keys}/{values}")).into()),
    }
}

/// Follows `--n-cpu-moe`, and tries the patterns of `-ot` on the names that tensors have.
fn experts_in_ram(row: Row) -> Reading<Vec<f64>> {
    let first_layers = optional_count(row, "n_cpu_moe", u32::MAX)?.unwrap_or(0);
    let overrides = overrides(&row("tensor_buft_overrides")).ok_or(LeftOut::Overrides)?;
    if first_layers == 0 && overrides.is_empty() {
        return Ok(Vec::new());
    }
    let share = |layer: u32| {
        // The first pattern that matches decides.
        let is_in_ram = |matrix: &&&str| {
            let name = format!("blk.{layer}.{matrix}.weight");
            let deciding = overrides.iter().find(|(pattern, _)| pattern.is_match(&name));
            deciding.is_some_and(|&(_, is_to_cpu)| is_to_cpu)
        };
        match EXPERT_MATRICES.iter().filter(is_in_ram).count() {
            _ if OTHER_MATRICES.iter().any(|matrix| is_in_ram(&matrix)) => {
                Err(LeftOut::Overrides.into())
            }
            _ if layer < first_layers => Ok(1.0),
            moved => Ok(moved as f64 / EXPERT_MATRICES.len() as f64),
        }
    };
    (0..LAYERS_FOLLOWED).map(share).collect()
}

/// Each `pattern=buffer`, and whether that buffer is the CPU's.
fn overrides(text: &str) -> Option<Vec<(Regex, bool)>> {
    let read = |entry: &str| {
        let (pattern, buffer) = entry.rsplit_once('=').filter(|_| text.len() < MAX_VALUE_CHARS)?;
        let pattern = RegexBuilder::new(pattern).size_limit(1 << 15).build().ok()?;
        let buffer = buffer.trim().to_ascii_lowercase();
        Some((pattern, buffer.starts_with("cpu") || buffer.ends_with("_host")))
    };
    let entries = text.split([';', ',']).map(str::trim);
    entries
        .filter(|entry| !entry.is_empty() && !entry.eq_ignore_ascii_case("none"))
        .map(read)
        .collect()
}

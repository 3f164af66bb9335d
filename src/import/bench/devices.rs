//! The GPUs that llama.cpp lists, and those of them that a test used.

use super::error::Damage;
use super::fields::{Row, after, optional_count};
use super::paste::pattern;
use crate::text::{label, number};
use itertools::Itertools;
use regex_lite::Regex;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// llama.cpp's own limit.
const MAX_DEVICES: usize = 16;
/// Backends that run on the processor or on another computer, and so name no GPU.
const NO_GPU: [&str; 4] = ["cpu", "blas", "zendnn", "rpc"];

/// A word that marks a line, and the pattern of the device in it.
const LINES: [(&str, &str); 5] = [
    ("Device ", r"Device (?<index>\d+): (?<name>[^,]+), (?<rest>.*?)(VRAM: (?<mib>\d+) MiB.*)?$"),
    ("ggml_vulkan: ", r"ggml_(?<backend>vulkan): (?<index>\d+) = (?<name>[^|]+)(?<rest>.*)"),
    ("GPU name:", r"GPU name:.*?(?<name>Apple [^)]+)"),
    ("using device", r"using device (?<backend>[A-Za-z]+)(?<index>\d*) \((?<name>.+?)\) [(-]"),
    (" MiB free", r"(?<backend>[A-Za-z]+)(?<index>\d*) *: (?<name>.+) \((?<mib>\d+) MiB,"),
];

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Device {
    /// In lower case, such as `cuda`.
    backend: String,
    index: usize,
    /// Empty where the output does not list its devices.
    pub name: String,
    pub memory_gib: Option<f64>,
    is_integrated: bool,
}

/// Adds the device that a log line names, if it is new.
pub fn follow(devices: &mut Vec<Device>, line: &str) {
    static PATTERNS: LazyLock<[(&str, Regex); 5]> =
        LazyLock::new(|| LINES.map(|(mark, text)| (mark, pattern(text))));
    if after(line, "found").is_some() && line.contains("CUDA devices") {
        devices.clear();
    }
    let mut marked = PATTERNS.iter().filter(|(mark, _)| line.len() < 512 && line.contains(mark));
    let Some(found) = marked.find_map(|(_, pattern)| pattern.captures(line)) else { return };
    let part = |name| found.name(name).map_or("", |part| part.as_str());
    let backend = match part("backend") {
        "" if part("name").starts_with("Apple") => "metal",
        "" if part("rest").contains("gfx") || part("name").contains("AMD") => "rocm",
        "" => "cuda",
        named => named,
    };
    let device = Device {
        backend: backend_id(backend),
        index: part("index").parse().unwrap_or(0),
        name: label(part("name"), 120),
        memory_gib: number::decimal(part("mib")).map(|mib| mib / 1024.0),
        is_integrated: part("rest").contains("uma: 1"),
    };
    let is_new = !devices.iter().any(|known| known.id() == device.id());
    if is_new && !NO_GPU.contains(&device.backend.as_str()) && devices.len() < MAX_DEVICES {
        devices.push(device);
    }
}

/// The devices as one value of a [`Row`].
pub fn written(devices: &[Device]) -> String {
    serde_json::to_string(devices).unwrap_or_default()
}

/// The GPU backend that a test ran on, `cpu`, or nothing where the output does not say.
pub fn backend(row: Row) -> Result<String, Damage> {
    let built_with = gpu_backends(row);
    let has_no_gpu = built_with.is_empty() && !row("backends").is_empty();
    if has_no_gpu || row("devices").eq_ignore_ascii_case("none") {
        return Ok("cpu".into());
    }
    let used = in_use(row)?.into_iter().next().map(|device| device.backend);
    Ok(used.or(built_with.into_iter().next()).unwrap_or_default())
}

/// The devices that hold the model, in order.
pub fn in_use(row: Row) -> Result<Vec<Device>, Damage> {
    let listed = listed(row);
    let mut devices = match row("devices").to_ascii_lowercase().as_str() {
        "none" => Vec::new(),
        "" | "auto" => usual(listed),
        ids => ids.split(['/', ',']).take(MAX_DEVICES).map(|id| named(id, &listed)).collect(),
    };
    if row("split_mode").eq_ignore_ascii_case("none") {
        let main = optional_count(row, "main_gpu", MAX_DEVICES as u32)?.unwrap_or(0);
        return Ok(devices.into_iter().skip(main as usize).take(1).collect());
    }
    let shares = row("tensor_split");
    let has_share = |share| number::decimal(share).is_some_and(|share| share > 0.0);
    let separator = if shares.contains('/') { '/' } else { ',' };
    let used: Vec<bool> = shares.split(separator).take(MAX_DEVICES).map(has_share).collect();
    if used.contains(&true) {
        devices =
            devices.into_iter().zip(used).filter_map(|(it, used)| used.then_some(it)).collect();
    }
    Ok(devices)
}

impl Device {
    fn id(&self) -> (&str, usize) {
        (&self.backend, self.index)
    }
}

fn backend_id(name: &str) -> String {
    label(name, 24).trim_end_matches('.').to_ascii_lowercase().replace("mtl", "metal")
}

fn gpu_backends(row: Row) -> Vec<String> {
    let backends = row("backends");
    let ids = backends.split([',', '+']).take(8).map(backend_id);
    ids.filter(|id| !id.is_empty() && !NO_GPU.contains(&id.as_str())).collect()
}

/// CSV and JSON name every device of every backend in one cell. Tables leave that to the log.
fn listed(row: Row) -> Vec<Device> {
    let (names, backends) = (row("gpu_info"), gpu_backends(row));
    if names.is_empty() {
        return serde_json::from_str(&row("listed_devices")).unwrap_or_default();
    }
    let names = names.split(", ").take(MAX_DEVICES).collect_vec();
    let each = (names.len() / backends.len().max(1)).max(1);
    let device = |(place, name): (usize, &str)| Device {
        backend: backends.get(place / each).cloned().unwrap_or_else(|| "?".repeat(place / each)),
        index: place % each,
        name: label(name, 120),
        ..Device::default()
    };
    names.into_iter().enumerate().map(device).collect()
}

/// Each GPU is used once though two backends list it, and an integrated one only if it is alone.
fn usual(mut listed: Vec<Device>) -> Vec<Device> {
    let first = listed.first().map(|device| device.backend.clone());
    listed.retain(|device| Some(&device.backend) == first.as_ref());
    if listed.iter().any(|device| !device.is_integrated) {
        listed.retain(|device| !device.is_integrated);
    }
    listed
}

/// The device with an id such as `cuda1`.
fn named(id: &str, listed: &[Device]) -> Device {
    let backend = id.trim().trim_end_matches(|c: char| c.is_ascii_digit());
    let index = id.trim()[backend.len()..].parse().unwrap_or(0);
    let unlisted = Device { backend: backend_id(backend), index, ..Device::default() };
    listed.iter().find(|device| device.id() == unlisted.id()).cloned().unwrap_or(unlisted)
}

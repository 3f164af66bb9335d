//! Chips: the catalog's, and the user's own.

use super::data::{self, shipped};
use super::{Family, Interconnect, Lists, MemoryPolicy, Platform, Status, own_id};
use crate::units::{Bandwidth, Compute};
use serde::Deserialize;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChipKind {
    /// A whole machine whose processor and GPU share one memory.
    #[serde(rename = "desktop")]
    Machine,
    /// A consumer or workstation card.
    #[serde(rename = "gpu")]
    Card,
    /// A laptop's GPU with memory of its own.
    #[serde(rename = "laptop-gpu")]
    LaptopCard,
    /// A processor with its system RAM, and no GPU.
    Cpu,
    Datacenter,
    /// Keeps the weights in on-chip SRAM.
    Sram,
}

/// What a chip is bought as.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    /// A card for a desktop PC.
    Card,
    /// A card that relies on a server's fans.
    Fanless,
    /// Part of a server's board.
    Module,
    /// Only ever part of a computer with a screen.
    Laptop,
    /// A whole machine.
    Machine,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Chip {
    pub id: String,
    pub name: String,
    pub short_name: String,
    pub family: &'static Family,
    pub kind: ChipKind,
    pub form: Form,
    /// Whether buyers expect to see it among the choices.
    #[serde(rename = "well_known")]
    pub is_well_known: bool,
    /// The sizes sold, in GiB.
    #[serde(rename = "memory_options_gb", deserialize_with = "data::numbers")]
    pub memory_options: Vec<f64>,
    /// The size that a link means when it names none. It never changes.
    #[serde(rename = "default_memory_gb")]
    pub default_memory: f64,
    pub memory_policy: &'static MemoryPolicy,
    #[serde(rename = "bandwidth_gb_s")]
    pub bandwidth: Bandwidth,
    /// The dense 16-bit peak.
    #[serde(rename = "fp16_tflops")]
    pub compute: Compute,
    #[serde(rename = "fp8_tflops")]
    pub fp8: Option<Compute>,
    #[serde(rename = "fp4_tflops")]
    pub fp4: Option<Compute>,
    #[serde(rename = "int8_tops")]
    pub int8: Option<Compute>,
    pub link: &'static Interconnect,
    pub power_w: Option<f64>,
    /// What drivers call it, in a benchmark's output.
    #[serde(deserialize_with = "data::list")]
    pub device_names: Vec<String>,
    pub memory_status: Status,
    pub bandwidth_status: Status,
    pub compute_status: Status,
    pub link_status: Status,
    pub power_status: Status,
}

/// Where the figures of one of the catalog's chips come from.
#[derive(Deserialize)]
pub struct ChipNotes {
    id: String,
    /// Sources with ` | ` between them.
    pub source: String,
    pub notes: String,
}

impl Chip {
    pub fn all() -> &'static [Arc<Self>] {
        &Lists::get().chips
    }

    /// Looks among the catalog's chips and the user's `own`.
    pub fn find(id: &str, own: &[Arc<Self>]) -> Option<Arc<Self>> {
        Self::all().iter().chain(own).find(|chip| chip.id.eq_ignore_ascii_case(id)).cloned()
    }

    pub fn is_own(&self) -> bool {
        self.memory_status == Status::Yours
    }

    /// Whether it sits in a host whose RAM can take what does not fit.
    pub fn is_card(&self) -> bool {
        matches!(self.kind, ChipKind::Card | ChipKind::LaptopCard | ChipKind::Datacenter)
    }

    /// Whether its owner chooses between Linux and Windows.
    pub fn is_in_a_pc(&self) -> bool {
        match self.kind {
            ChipKind::Card | ChipKind::LaptopCard | ChipKind::Cpu => true,
            ChipKind::Machine => matches!(self.family.platform, Platform::Rocm | Platform::Xpu),
            ChipKind::Datacenter | ChipKind::Sram => false,
        }
    }

    /// Whether several of it are worth suggesting for one model.
    pub fn is_linkable(&self) -> bool {
        self.form != Form::Laptop && self.kind != ChipKind::Cpu
    }

    /// `None` for a chip of the user's.
    pub fn notes(&self) -> Option<&'static ChipNotes> {
        shipped!(ChipNotes, "chips.csv", with_prose).iter().find(|notes| notes.id == self.id)
    }

    pub fn is_sram(&self) -> bool {
        self.kind == ChipKind::Sram
    }

    pub fn flops_per_byte(&self) -> f64 {
        self.compute.0 / self.bandwidth.0
    }
}

/// What a user's own chip takes from its family. Saved links depend on these rows.
#[derive(Deserialize)]
pub struct ChipTemplate {
    pub family: &'static Family,
    kind: ChipKind,
    memory_policy: &'static MemoryPolicy,
    link: &'static Interconnect,
    /// Only the proportions of these four rates count.
    fp16_tflops: Compute,
    fp8_tflops: Option<Compute>,
    fp4_tflops: Option<Compute>,
    int8_tops: Option<Compute>,
}

impl ChipTemplate {
    pub fn all() -> &'static [Self] {
        shipped!(ChipTemplate, "templates.csv")
    }

    pub fn of_family(id: &str) -> Option<&'static Self> {
        Self::all().iter().find(|template| template.family.id.eq_ignore_ascii_case(id))
    }

    pub fn chip(&self, name: &str, gib: f64, bandwidth: Bandwidth, compute: Compute) -> Chip {
        let scaled = |rate: Compute| compute * (rate / self.fp16_tflops);
        Chip {
            id: own_id(name, &format!("{} {gib} {} {}", self.family.id, bandwidth.0, compute.0)),
            name: name.into(),
            short_name: name.into(),
            family: self.family,
            kind: self.kind,
            form: match self.kind {
                ChipKind::Card => Form::Card,
                ChipKind::LaptopCard => Form::Laptop,
                ChipKind::Datacenter | ChipKind::Sram => Form::Module,
                ChipKind::Machine | ChipKind::Cpu => Form::Machine,
            },
            is_well_known: false,
            memory_options: vec![gib],
            default_memory: gib,
            memory_policy: self.memory_policy,
            bandwidth,
            compute,
            fp8: self.fp8_tflops.map(scaled),
            fp4: self.fp4_tflops.map(scaled),
            int8: self.int8_tops.map(scaled),
            link: self.link,
            power_w: None,
            device_names: Vec::new(),
            memory_status: Status::Yours,
            bandwidth_status: Status::Yours,
            compute_status: Status::Yours,
            link_status: Status::Unverified,
            power_status: Status::Unverified,
        }
    }
}

//! Chips: the catalog's, and the user's own.

use super::data::{self, shipped};
use super::{Family, Interconnect, MemoryPolicy, Platform, Status, own_id};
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
    /// A GPU in a PC's processor, which works from the PC's own RAM.
    Integrated,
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
    /// Its share of owners in a survey, by which common chips are offered first.
    pub owners_percent: f64,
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
    /// The lowest limit that laptops give it. `power_w` is then the highest.
    pub least_power_w: Option<f64>,
    /// Assumed for a card's PC until its owner says: the RAM of the card's own years.
    #[serde(rename = "host_ram_gb_s")]
    pub host_ram: Option<Bandwidth>,
    /// Of a user's chip: the id of the listed chip, or of the family, that it is most like.
    #[serde(skip)]
    pub relative: Option<&'static str>,
    /// What drivers call it, and its PCI ids as browsers show them. Some chips share a name.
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
        shipped!(Arc<Chip>, "chips.csv")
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

    pub fn is_integrated(&self) -> bool {
        self.form == Form::Integrated
    }

    /// Whether the kind of RAM in its PC bears on its speed, and is not fixed as a Steam Deck's is.
    pub fn uses_system_ram(&self) -> bool {
        self.is_card() || (self.is_integrated() && self.bandwidth_status == Status::Unverified)
    }

    /// The catalog's PCs without a GPU, which go by their RAM alone.
    pub fn is_any_cpu(&self) -> bool {
        self.id.starts_with("cpu-")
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
        !matches!(self.form, Form::Laptop | Form::Integrated) && self.kind != ChipKind::Cpu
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

    /// What a user's chip may be most like: a listed chip, or in links and stored items a family.
    pub fn relative_named(id: &str) -> Option<&'static Self> {
        let listed = || Self::all().iter().map(|chip| &**chip).filter(|chip| !chip.is_sram());
        let mut by_id = shipped!(Chip, "templates.csv").iter().chain(listed());
        let of_family = || listed().find(|chip| chip.family.id.eq_ignore_ascii_case(id));
        by_id.find(|chip| chip.id.eq_ignore_ascii_case(id)).or_else(of_family)
    }

    /// A chip of the user's, which is like this one in all that they did not give.
    pub fn as_own(
        &'static self,
        name: &str,
        gib: f64,
        bandwidth: Bandwidth,
        compute: Compute,
    ) -> Self {
        let scaled = |rate: Compute| compute * (rate / self.compute);
        Self {
            id: own_id(name, &format!("{} {gib} {} {}", self.id, bandwidth.0, compute.0)),
            name: name.into(),
            short_name: name.into(),
            relative: Some(&self.id),
            is_well_known: false,
            memory_options: vec![gib],
            default_memory: gib,
            bandwidth,
            compute,
            fp8: self.fp8.map(scaled),
            fp4: self.fp4.map(scaled),
            int8: self.int8.map(scaled),
            device_names: Vec::new(),
            memory_status: Status::Yours,
            bandwidth_status: Status::Yours,
            compute_status: Status::Yours,
            link_status: Status::Unverified,
            power_status: Status::Unverified,
            ..self.clone()
        }
    }
}

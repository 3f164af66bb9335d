//! Chips and their families.

use super::{Status, own_id};
use crate::text::columns::data_before;
use crate::text::number;
use crate::text::records::{Record, Records};
use crate::units::{Bandwidth, Compute};
use std::sync::{Arc, LazyLock};

/// The GPU software stack, which decides the engines that run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Platform {
    Metal,
    Cuda,
    Rocm,
    Cpu,
    Sram,
}

impl Platform {
    const ALL: [Self; 5] = [Self::Metal, Self::Cuda, Self::Rocm, Self::Cpu, Self::Sram];

    pub fn id(self) -> &'static str {
        match self {
            Self::Metal => "metal",
            Self::Cuda => "cuda",
            Self::Rocm => "rocm",
            Self::Cpu => "cpu",
            Self::Sram => "sram",
        }
    }
}

/// Chips of one design, which share fitted constants.
#[derive(Debug, PartialEq)]
pub struct Family {
    pub id: String,
    /// The family whose factors it takes: an Ultra is two of the plain chip.
    pub design: String,
    pub name: String,
    pub platform: Platform,
    pub datacenter: bool,
    /// The part of the listed compute that is left without the matrix units.
    pub vector_share: f64,
}

impl Family {
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Family>> = LazyLock::new(|| {
            let read = |row: Record| {
                let platform = row.text("platform");
                Some(Family {
                    id: row.text("id").into(),
                    design: row.text("design").into(),
                    name: row.text("name").into(),
                    platform: Platform::ALL.into_iter().find(|known| known.id() == platform)?,
                    datacenter: row.text("market") == "datacenter",
                    vector_share: row.number("vector_share")?,
                })
            };
            let table = Records::shipped(data_before!("families.csv", "vector_status"));
            table.iter().filter_map(read).collect()
        });
        &ALL
    }

    pub fn find(id: &str) -> Option<&'static Self> {
        Self::all().iter().find(|family| family.id.eq_ignore_ascii_case(id))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A whole machine whose processor and GPU share one memory.
    Machine,
    /// A consumer or workstation card.
    Card,
    Datacenter,
    /// Keeps the weights in on-chip SRAM.
    Sram,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LinkKind {
    /// NVLink or Infinity Fabric.
    Fabric,
    Pcie,
    Thunderbolt,
    Ethernet,
}

/// What joins linked chips.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub name: String,
    pub kind: LinkKind,
    /// In one direction.
    pub bandwidth: Bandwidth,
}

impl Link {
    /// For a chip whose sources list no link.
    fn assumed() -> Self {
        let bandwidth = Bandwidth::from_gb_per_s(1.25);
        Self { name: "10 GbE (assumed)".into(), kind: LinkKind::Ethernet, bandwidth }
    }

    fn read(row: Record) -> Self {
        let Some(rate) = row.number("link_gb_s") else { return Self::assumed() };
        let name = row.text("link");
        let kind = match name.split(' ').next() {
            Some("NVLink" | "Infinity") => LinkKind::Fabric,
            Some("PCIe") => LinkKind::Pcie,
            Some("Thunderbolt") => LinkKind::Thunderbolt,
            _ => LinkKind::Ethernet,
        };
        Self { name: name.into(), kind, bandwidth: Bandwidth::from_gb_per_s(rate) }
    }
}

/// The status of each of a chip's figures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Statuses {
    pub memory: Status,
    pub bandwidth: Status,
    pub compute: Status,
    pub link: Status,
    pub power: Status,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Chip {
    pub id: String,
    pub name: String,
    pub short_name: String,
    pub vendor: String,
    pub family: &'static Family,
    pub kind: Kind,
    /// The sizes sold, in GiB.
    pub memory_options: Vec<f64>,
    /// The size that a link means when it names none. It never changes.
    pub default_memory: f64,
    /// The part of its memory that a card is seen to offer, where that is known.
    pub usable_share: Option<f64>,
    pub bandwidth: Bandwidth,
    /// The dense 16-bit peak.
    pub compute: Compute,
    pub fp8: Option<Compute>,
    pub fp4: Option<Compute>,
    pub int8: Option<Compute>,
    pub link: Link,
    pub watts: Option<f64>,
    pub status: Statuses,
}

impl Chip {
    pub fn all() -> &'static [Arc<Self>] {
        static ALL: LazyLock<Vec<Arc<Chip>>> = LazyLock::new(|| {
            let table = Records::shipped(data_before!("chips.csv", "source"));
            table.iter().filter_map(Chip::read).map(Arc::new).collect()
        });
        &ALL
    }

    /// Looks among the catalog's chips and the user's `own`.
    pub fn find(id: &str, own: &[Arc<Self>]) -> Option<Arc<Self>> {
        Self::all().iter().chain(own).find(|chip| chip.id.eq_ignore_ascii_case(id)).cloned()
    }

    /// A user's chip. Its kind, link and narrow math follow the family's last catalog chip.
    pub fn own(
        name: &str,
        family: &'static Family,
        memory_gib: f64,
        bandwidth: Bandwidth,
        compute: Compute,
    ) -> Self {
        let peer = Self::all().iter().rfind(|chip| chip.family == family);
        let scaled = |rate: fn(&Self) -> Option<Compute>| {
            peer.and_then(|peer| Some(compute * (rate(peer)? / peer.compute)))
        };
        let definition = format!("{} {memory_gib} {} {}", family.id, bandwidth.0, compute.0);
        Self {
            id: own_id(name, &definition),
            name: name.into(),
            short_name: name.into(),
            vendor: "Yours".into(),
            family,
            kind: peer.map_or(Kind::Machine, |peer| peer.kind),
            memory_options: vec![memory_gib],
            default_memory: memory_gib,
            usable_share: None,
            bandwidth,
            compute,
            fp8: scaled(|chip| chip.fp8),
            fp4: scaled(|chip| chip.fp4),
            int8: scaled(|chip| chip.int8),
            link: peer.map_or_else(Link::assumed, |peer| peer.link.clone()),
            watts: None,
            status: Statuses {
                memory: Status::Yours,
                bandwidth: Status::Yours,
                compute: Status::Yours,
                link: Status::Unverified,
                power: Status::Unverified,
            },
        }
    }

    pub fn is_own(&self) -> bool {
        self.status.memory == Status::Yours
    }

    pub fn sources(&self) -> impl Iterator<Item = &'static str> {
        self.credit("source").split(" | ").filter(|source| !source.is_empty())
    }

    pub fn notes(&self) -> String {
        match self.is_own() {
            true => format!("Your figures, with the software behaviour of: {}.", self.family.name),
            false => self.credit("notes").into(),
        }
    }

    /// One of the columns that the first bars do without.
    fn credit(&self, column: &str) -> &'static str {
        static WHOLE: LazyLock<Records> =
            LazyLock::new(|| Records::shipped(include_str!("../../assets/data/chips.csv")));
        WHOLE.iter().find(|row| row.text("id") == self.id).map_or("", |row| row.text(column))
    }

    /// Whether it sits in a host whose RAM can take what does not fit.
    pub fn is_card(&self) -> bool {
        matches!(self.kind, Kind::Card | Kind::Datacenter)
    }

    pub fn flops_per_byte(&self) -> f64 {
        self.compute.0 / self.bandwidth.0
    }

    fn read(row: Record) -> Option<Self> {
        let rate = |column| row.number(column).map(Compute::from_tflops);
        let status = |column| Status::read(row.text(column));
        let sizes = row.text("memory_options_gb").split(';');
        Some(Self {
            id: row.text("id").into(),
            name: row.text("name").into(),
            short_name: row.text("short_name").into(),
            vendor: row.text("vendor").into(),
            family: Family::find(row.text("family"))?,
            kind: match row.text("kind") {
                "laptop" | "desktop" => Kind::Machine,
                "gpu" => Kind::Card,
                "datacenter" => Kind::Datacenter,
                "sram" => Kind::Sram,
                _ => return None,
            },
            memory_options: sizes.map(number::plain).collect::<Option<_>>()?,
            default_memory: row.number("default_memory_gb")?,
            usable_share: row.number("usable_share"),
            bandwidth: Bandwidth::from_gb_per_s(row.number("bandwidth_gb_s")?),
            compute: rate("fp16_tflops")?,
            fp8: rate("fp8_tflops"),
            fp4: rate("fp4_tflops"),
            int8: rate("int8_tops"),
            link: Link::read(row),
            watts: row.number("power_w"),
            status: Statuses {
                memory: status("memory_status"),
                bandwidth: status("bandwidth_status"),
                compute: status("compute_status"),
                link: status("link_status"),
                power: status("power_status"),
            },
        })
    }
}

//! Families: chips of one design, which share fitted constants.

use super::data::table;
use serde::{Deserialize, Serialize, Serializer};
use strum::{Display, EnumString, IntoStaticStr};

/// The GPU software stack, which decides the engines that run.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Deserialize,
    Serialize,
    Display,
    EnumString,
    IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Platform {
    Metal,
    Cuda,
    Rocm,
    /// Intel's GPUs.
    Xpu,
    Cpu,
    Sram,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize, Display, EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Market {
    Desktop,
    Datacenter,
}

#[derive(Debug, PartialEq, Deserialize)]
pub struct Family {
    pub id: String,
    /// The id of the family whose fitted factors it takes.
    pub design: String,
    /// How many chips of that design are fused into one: two in Apple's Ultra chips.
    pub dies: u8,
    pub name: String,
    pub platform: Platform,
    pub market: Market,
    /// Whether its cards reach each other's memory over PCIe. Unverified: drivers keep it off on
    /// consumer cards.
    pub peer_access: bool,
    /// The part of the listed compute that is left without the matrix units.
    pub vector_share: f64,
}

table!(Family, "families.csv");

/// A fitted file names a family by its id.
impl Serialize for Family {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.id.serialize(serializer)
    }
}

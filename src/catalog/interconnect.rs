//! What joins linked chips.

use super::data::table;
use crate::units::Bandwidth;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LinkKind {
    /// NVLink or Infinity Fabric.
    Fabric,
    Pcie,
    Thunderbolt,
    Ethernet,
}

#[derive(Debug, PartialEq, Deserialize)]
pub struct Interconnect {
    /// Its name, such as `PCIe 4.0 x16`.
    pub id: String,
    pub kind: LinkKind,
    /// In one direction.
    #[serde(rename = "gb_s")]
    pub bandwidth: Bandwidth,
    /// Whether machines can write straight into each other's memory, where that is recorded.
    pub rdma: Option<bool>,
}

table!(Interconnect, "interconnects.csv");

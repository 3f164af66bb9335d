//! The usual kinds of work, from `works.csv`.

use crate::catalog::data::{self, shipped};
use serde::Deserialize;

/// `Display` gives the id, as in links.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, strum::Display, strum::VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Work {
    Chat,
    Agent,
    Documents,
    Request,
}

#[derive(Deserialize)]
pub struct Preset {
    id: Work,
    pub name: String,
    pub start: u32,
    pub turns: u32,
    pub added: u32,
    pub written: u32,
    pub thinking: u32,
    /// The turns that one message of the user's sets off, as an agent calls its tools.
    pub calls_per_message: u32,
    pub miss: f64,
    /// What the programs that do such work ask for.
    pub least_context: u32,
    pub wait_s: Option<f64>,
    pub cold_wait_s: Option<f64>,
    /// One person's, in light, typical and heavy use.
    #[serde(deserialize_with = "data::numbers")]
    pub requests_a_day: Vec<f64>,
}

#[derive(Deserialize)]
struct Provenance {
    id: Work,
    source: String,
    notes: String,
}

impl Work {
    pub const CONVERSATIONS: [Self; 3] = [Self::Chat, Self::Agent, Self::Documents];

    pub fn preset(self) -> &'static Preset {
        let all = shipped!(Preset, "works.csv");
        all.iter().find(|preset| preset.id == self).unwrap_or(&all[0])
    }

    /// Where its figures are from, and which are assumed.
    pub fn provenance(self) -> String {
        let mut all = shipped!(Provenance, "works.csv", with_prose).iter();
        all.find(|it| it.id == self)
            .map(|it| format!("{}. {}.", it.source, it.notes))
            .unwrap_or_default()
    }
}

//! What people have measured a format to cost a model's answers. Only the figures of one author
//! for one model can be compared.

use super::data::shipped;
use super::{Format, Model};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LossMetric {
    /// The percentage of tokens for which the format and the reference agree on the likeliest.
    SameTopPct,
    /// The percentage of right answers in that test.
    MmluPro,
    /// The Kullback-Leibler divergence from the reference.
    Kld,
}

#[derive(Debug, PartialEq, Deserialize)]
pub struct FormatLoss {
    pub model: String,
    pub format: &'static Format,
    pub metric: LossMetric,
    pub value: f64,
    pub author: String,
    pub date: String,
    pub method: String,
    pub address: Option<String>,
}

impl FormatLoss {
    pub fn all() -> &'static [Self] {
        shipped!(FormatLoss, "format-losses.csv")
    }

    pub fn of(model: &Model) -> impl Iterator<Item = &'static Self> {
        Self::all().iter().filter(|loss| loss.model == model.id)
    }
}

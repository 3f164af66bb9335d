//! The sampling settings that are recommended for a model.

use super::Model;
use super::data::shipped;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SamplingMode {
    Usual,
    Code,
    WithoutThinking,
}

#[derive(Debug, Deserialize)]
pub struct Sampling {
    pub model: String,
    mode: SamplingMode,
    temperature: f64,
    top_p: Option<f64>,
    top_k: Option<f64>,
    presence_penalty: Option<f64>,
}

impl Sampling {
    pub fn all() -> &'static [Self] {
        shipped!(Sampling, "sampling.csv")
    }

    /// Those for `mode`, or else its usual ones.
    pub fn of(model: &Model, mode: SamplingMode) -> Option<&'static Self> {
        let for_mode = |mode| Self::all().iter().find(|it| it.model == model.id && it.mode == mode);
        for_mode(mode).or_else(|| for_mode(SamplingMode::Usual))
    }

    /// Each that is given, by its name in OpenAI's API.
    pub fn settings(&self) -> impl Iterator<Item = (&'static str, f64)> + use<> {
        let all = [
            ("temperature", Some(self.temperature)),
            ("top_p", self.top_p),
            ("top_k", self.top_k),
            ("presence_penalty", self.presence_penalty),
        ];
        all.into_iter().filter_map(|(name, value)| Some((name, value?)))
    }
}

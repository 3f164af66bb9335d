//! Which models think before they answer, how that is turned down, and what becomes of it.

use super::Model;
use super::data::shipped;
use serde::Deserialize;

/// What a model's chat template does with the thinking of earlier turns.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum History {
    Kept,
    /// Kept while it calls tools, and dropped at the user's next message.
    KeptInLoop,
    Dropped,
}

#[derive(Debug, Deserialize)]
pub struct Thinking {
    pub model: String,
    /// Whether its template thinks unasked. llama.cpp, Ollama and mlx-lm ask every template that can.
    pub by_default: bool,
    /// The template's argument that switches it off, with that value as JSON. `None` if none does.
    pub off_key: Option<String>,
    pub off_value: Option<String>,
    /// The least `reasoning_effort` that it takes.
    pub lowest_effort: Option<String>,
    pub history: History,
}

impl Thinking {
    pub fn all() -> &'static [Self] {
        shipped!(Thinking, "thinking.csv")
    }

    /// `None` for a model that is not known to think.
    pub fn of(model: &Model) -> Option<&'static Self> {
        Self::all().iter().find(|thinking| thinking.model == model.id)
    }
}

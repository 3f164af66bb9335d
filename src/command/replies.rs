//! How the model is told to reply: how much it thinks, and its sampling settings.

use super::Case;
use crate::catalog::{Runtime, Sampling, SamplingMode, Thinking};
use crate::workload::Work;

/// What an engine has to be told, where it would not think as the estimate assumed.
#[derive(Clone, Copy)]
pub(super) enum ThinkingSetting {
    /// The chat template's argument, and its value as JSON.
    Off {
        key: &'static str,
        value: &'static str,
    },
    Effort(&'static str),
    /// For a template that thinks only when it is asked to, by this argument.
    On {
        key: &'static str,
    },
}

impl ThinkingSetting {
    /// What a request to Ollama has to carry for it.
    pub(super) fn reasoning_effort(self) -> &'static str {
        if let Self::Effort(effort) = self { effort } else { "none" }
    }

    /// As the arguments of a chat template.
    pub(super) fn json(self) -> String {
        match self {
            Self::Off { key, value } => format!(r#"{{"{key}":{value}}}"#),
            Self::Effort(effort) => format!(r#"{{"reasoning_effort":"{effort}"}}"#),
            Self::On { key } => format!(r#"{{"{key}":true}}"#),
        }
    }
}

impl Case<'_> {
    pub(super) fn thinking(&self) -> Option<ThinkingSetting> {
        let Thinking { by_default, off_key, off_value, lowest_effort, .. } =
            Thinking::of(&self.deployment.config.model)?;
        let thinks_unasked = *by_default || self.deployment.runtime != Runtime::Server;
        match (self.conversation.thinking?, off_key.as_deref().zip(off_value.as_deref())) {
            (0, Some((key, value))) => {
                thinks_unasked.then_some(ThinkingSetting::Off { key, value })
            }
            (0, None) => lowest_effort.as_deref().map(ThinkingSetting::Effort),
            (_, switch) => {
                switch.filter(|_| !thinks_unasked).map(|(key, _)| ThinkingSetting::On { key })
            }
        }
    }

    /// By their names in OpenAI's API. Empty where none are published.
    pub(super) fn sampling(&self) -> Vec<(&'static str, f64)> {
        let mode = match self.conversation.work {
            _ if self.conversation.asks_for_least_thinking() => SamplingMode::WithoutThinking,
            Work::Agent => SamplingMode::Code,
            _ => SamplingMode::Usual,
        };
        Sampling::of(&self.deployment.config.model, mode)
            .into_iter()
            .flat_map(Sampling::settings)
            .collect()
    }

    /// As llama.cpp and mlx-lm spell them.
    pub(super) fn sampling_flags(&self) -> impl Iterator<Item = (String, f64)> {
        let flag =
            |name: &str| format!("--{}", name.replace("temperature", "temp").replace('_', "-"));
        self.sampling().into_iter().map(move |(name, value)| (flag(name), value))
    }
}

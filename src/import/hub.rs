//! Where a Hugging Face model's `config.json` is, and what the Hub's refusals mean.

use super::ImportError;
use crate::text::quoted;

pub const ORIGIN: &str = "https://huggingface.co";

/// The Hub's own pages, which look like a repository's owner.
const NOT_MODELS: [&str; 6] = ["datasets", "spaces", "collections", "docs", "blog", "papers"];
const PASTE: &str = "You can paste the config.json instead.";

/// Why an address gave no model. A variant's text is the repository's id unless it is named.
#[derive(Debug, thiserror::Error)]
pub enum HubError {
    #[error("{} is not a Hugging Face model, such as Qwen/Qwen3-8B.", quoted(.typed))]
    NotAModel { typed: String },
    #[error("Hugging Face could not be reached. Check your connection. {PASTE}")]
    Unreachable,
    #[error("{0} is gated: it opens only once you sign in and accept its licence. {PASTE}")]
    Gated(String),
    #[error("{id} has no revision {}. {PASTE}", quoted(.revision))]
    NoRevision { id: String, revision: String },
    #[error("{0} was not found. Check the spelling; a private model looks the same. {PASTE}")]
    NotFound(String),
    #[error("{0} has no config.json. For a GGUF model, choose the file itself. {PASTE}")]
    NoConfig(String),
    #[error("Hugging Face has had too many requests. Wait a minute. {PASTE}")]
    RateLimited,
    #[error("Hugging Face answered with error {0}. {PASTE}")]
    Status(u16),
    #[error(transparent)]
    Config(#[from] ImportError),
}

#[derive(Debug, PartialEq)]
pub struct Repository {
    pub id: String,
    revision: String,
}

impl Repository {
    /// Reads an id such as `Qwen/Qwen3-8B`, or the address of any of its pages.
    pub fn read(text: &str) -> Result<Self, HubError> {
        let wrong = || HubError::NotAModel { typed: text.into() };
        let address = text.trim().trim_matches(['<', '>', '"', '\'', '`']);
        let address = address.split(['?', '#']).next().unwrap_or("");
        let (scheme, path) = address.split_once("://").unwrap_or(("", address));
        let mut parts: Vec<&str> = path.split('/').filter(|part| !part.is_empty()).collect();
        let host = parts.first().map_or(String::new(), |host| host.to_ascii_lowercase());
        if matches!(host.trim_start_matches("www."), "huggingface.co" | "hf.co") {
            parts.remove(0);
        } else if !matches!(scheme, "" | "hf") || (parts.len() > 2 && host.contains('.')) {
            return Err(wrong());
        }
        if parts.starts_with(&["api", "models"]) {
            parts.drain(..2);
        }
        let is_view = |part: &&str| matches!(*part, "tree" | "blob" | "resolve" | "raw" | "commit");
        let length = parts.iter().take(2).take_while(|part| !is_view(part)).count();
        let (names, rest) = parts.split_at(length);
        // Ollama's spelling adds the format: hf.co/owner/name:Q4_K_M.
        let id = names.join("/").split(':').next().unwrap_or("").to_owned();
        let revision =
            rest.first().filter(|part| is_view(part)).and(rest.get(1)).unwrap_or(&"main");
        let is_name = |name: &str, extra: &str| {
            let allowed = |c: char| c.is_ascii_alphanumeric() || extra.contains(c);
            (1..=96).contains(&name.len()) && !name.starts_with('.') && name.chars().all(allowed)
        };
        let is_model = !names.first().is_some_and(|owner| NOT_MODELS.contains(owner));
        if is_model && id.split('/').all(|name| is_name(name, "-_.")) && is_name(revision, "-_.%") {
            Ok(Self { id, revision: (*revision).to_owned() })
        } else {
            Err(wrong())
        }
    }

    pub fn name(&self) -> &str {
        self.id.rsplit('/').next().unwrap_or(&self.id)
    }

    pub fn config_address(&self) -> String {
        format!("{ORIGIN}/{}/resolve/{}/config.json", self.id, self.revision)
    }

    /// What the Hub means by an HTTP status and its `x-error-code` header.
    pub fn refusal(self, status: u16, error_code: &str) -> HubError {
        let Self { id, revision } = self;
        match (status, error_code) {
            (_, "GatedRepo") | (403, _) => HubError::Gated(id),
            (_, "RevisionNotFound") => HubError::NoRevision { id, revision },
            (_, "RepoNotFound") | (401, _) => HubError::NotFound(id),
            (404, _) => HubError::NoConfig(id),
            (429, _) => HubError::RateLimited,
            _ => HubError::Status(status),
        }
    }
}

//! Why an address gave no model.

use crate::catalog::{Address, NotAnAddress};
use crate::text::{label, quoted};

const IS_THE_PAGE: bool = cfg!(target_arch = "wasm32");
const INSTEAD: &str =
    if IS_THE_PAGE { "You can drop or paste the file instead." } else { "Try again later." };
const FOR_ACCESS: &str =
    if IS_THE_PAGE { INSTEAD } else { "Check that HF_TOKEN is valid, and has access." };

#[derive(Debug, thiserror::Error)]
pub enum HubError {
    #[error("{0}.")]
    NotAModel(#[from] NotAnAddress),
    #[error(
        "Hugging Face could not be reached, or its reply was cut off. Check your connection. {INSTEAD}"
    )]
    Unreachable,
    #[error("{} is gated: it opens only once you sign in and accept its licence. {FOR_ACCESS}", .0.repository())]
    Gated(Address),
    #[error("{} has no revision {}.", .0.repository(), quoted(.0.revision().unwrap_or("main")))]
    NoRevision(Address),
    #[error("{} was not found. Check the spelling; a private model looks the same. {FOR_ACCESS}", .0.repository())]
    NotFound(Address),
    #[error("{} has no file “{}”.", .0.repository(), label(.0.file().unwrap_or_default(), 120))]
    NoFile(Address),
    #[error("{} has neither a config.json nor a GGUF file.", .0.repository())]
    NoModel(Address),
    #[error("Hugging Face has had too many requests from you. Wait a few minutes. {INSTEAD}")]
    RateLimited,
    #[error("Hugging Face answered with error {0}. {INSTEAD}")]
    Status(u16),
    #[error(
        "The host ignored the request for only the start of the file, so its download was stopped. {INSTEAD}"
    )]
    IgnoresRange,
    #[error("The host sent another part of the file than was asked for. {INSTEAD}")]
    WrongRange,
    #[error("Hugging Face's list of the files of {} could not be read. Give one file's address.", .0.repository())]
    BadListing(Address),
    #[error("{} has too many files to list. Give one file's address.", .0.repository())]
    LongListing(Address),
}

impl HubError {
    /// What the Hub means by an HTTP status and its `x-error-code` header.
    pub(super) fn of_refusal(address: &Address, status: u16, error_code: &str) -> Self {
        let address = address.clone();
        match (status, error_code) {
            (_, "GatedRepo") => Self::Gated(address),
            (_, "RevisionNotFound") => Self::NoRevision(address),
            (_, "RepoNotFound") | (401, _) => Self::NotFound(address),
            (404, _) if address.file().is_some() => Self::NoFile(address),
            (404, _) => Self::NotFound(address),
            (429, _) => Self::RateLimited,
            _ => Self::Status(status),
        }
    }
}

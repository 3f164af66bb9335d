//! Where a user's model is on Hugging Face.

use crate::text::quoted;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use std::fmt;
use std::str::FromStr;

pub const HUB: &str = "https://huggingface.co";

const MAX_PATH_BYTES: usize = 300;
const ESCAPED_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'/');

#[derive(Debug, thiserror::Error)]
#[error("{} is not a Hugging Face model, such as Qwen/Qwen3-8B", quoted(.0))]
pub struct NotAnAddress(pub String);

/// The repository and the revision hold nothing that a shell or a URL would act on. A file's path
/// may hold anything.
#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    repository: String,
    revision: Option<String>,
    file: Option<String>,
}

impl Address {
    /// `None` where a name is not one that the Hub allows.
    pub fn new(repository: &str, revision: &str, file: &str) -> Option<Self> {
        let is_name = |name: &str| {
            let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
            (1..=96).contains(&name.len())
                && !name.starts_with(['.', '-'])
                && name.chars().all(is_allowed)
        };
        let are_names =
            |text: &str, most| text.split('/').count() <= most && text.split('/').all(is_name);
        let is_step =
            |step: &str| !matches!(step, "" | "." | "..") && !step.contains(char::is_control);
        let is_path =
            file.len() <= MAX_PATH_BYTES && file.trim() == file && file.split('/').all(is_step);
        let is_sound =
            are_names(repository, 2) && are_names(revision, 4) && (file.is_empty() || is_path);
        is_sound.then(|| Self {
            repository: repository.into(),
            revision: (revision != "main").then(|| revision.into()),
            file: (!file.is_empty()).then(|| file.into()),
        })
    }

    /// Another file of the same revision, or with an empty path the repository itself.
    pub fn with_file(&self, file: &str) -> Option<Self> {
        Self::new(&self.repository, self.revision().unwrap_or("main"), file)
    }

    pub fn repository(&self) -> &str {
        &self.repository
    }

    /// `None` for the main branch.
    pub fn revision(&self) -> Option<&str> {
        self.revision.as_deref()
    }

    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// Where the file's bytes are. It can stand in a command as it is.
    pub fn download_url(&self) -> String {
        let file = escaped(self.file().unwrap_or_default());
        format!("{HUB}/{}/resolve/{}/{file}", self.repository, self.revision_in_url())
    }

    /// Where the repository's files are listed.
    pub fn listing_url(&self) -> String {
        format!(
            "{HUB}/api/models/{}/tree/{}?recursive=true",
            self.repository,
            self.revision_in_url()
        )
    }

    /// The address as a person would copy it.
    pub fn page_url(&self) -> String {
        let (repository, revision) = (&self.repository, self.revision_in_url());
        match (self.file(), self.revision()) {
            (Some(file), _) => format!("{HUB}/{repository}/blob/{revision}/{}", escaped(file)),
            (None, Some(_)) => format!("{HUB}/{repository}/tree/{revision}"),
            (None, None) => format!("{HUB}/{repository}"),
        }
    }

    fn revision_in_url(&self) -> String {
        self.revision().unwrap_or("main").replace('/', "%2F")
    }
}

fn escaped(path: &str) -> String {
    utf8_percent_encode(path, ESCAPED_IN_PATH).to_string()
}

/// As links and local storage hold it: `repository@revision:file`, without the parts that it lacks.
impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.repository)?;
        self.revision.iter().try_for_each(|revision| write!(out, "@{revision}"))?;
        self.file.iter().try_for_each(|file| write!(out, ":{file}"))
    }
}

impl FromStr for Address {
    type Err = NotAnAddress;
    fn from_str(text: &str) -> Result<Self, NotAnAddress> {
        let (place, file) = text.split_once(':').unwrap_or((text, ""));
        let (repository, revision) = place.split_once('@').unwrap_or((place, "main"));
        Self::new(repository, revision, file).ok_or_else(|| NotAnAddress(text.into()))
    }
}

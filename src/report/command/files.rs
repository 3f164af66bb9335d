//! Which of a model's downloads a command names.

use super::Command;
use crate::catalog::{DownloadKind, Format, FormatKind, Runtime};
use crate::estimate::Deployment;

/// A repository or a tag, and the format that it was chosen for.
pub struct Found {
    pub id: &'static str,
    /// `None` where the id alone names the file.
    pub format: Option<&'static Format>,
}

/// In a download of the first of `kinds` that has it.
pub fn find(deployment: &Deployment, kinds: &[DownloadKind]) -> Option<Found> {
    let fetch = deployment.workload.fetch(deployment.file_format(), deployment.engine, kinds)?;
    Some(match fetch.file().and_then(|file| file.fetched_as.as_deref()) {
        Some(id) => Found { id, format: None },
        None => Found { id: &fetch.download.id, format: fetch.format },
    })
}

impl Command {
    /// A repository that the engine loads, or else a path to fill in.
    pub(super) fn add_model(&mut self, deployment: &Deployment) {
        let kinds = DownloadKind::loaded_by(deployment.engine.backend(deployment.chip));
        match (self.own_repository(deployment), find(deployment, kinds)) {
            (Some(repository), _) => self.add(repository),
            (None, Some(found)) => self.add_download(found.id),
            (None, None) => {
                let path = self.placeholder(deployment);
                self.add(path);
            }
        }
        self.trust_remote_code(deployment);
    }

    pub(super) fn add_download(&mut self, id: &str) {
        self.add(id);
        self.note("The download was matched by name, so check that it has this format.");
    }

    /// A path that stands for the model's files.
    pub(super) fn placeholder(&mut self, deployment: &Deployment) -> String {
        let (model, format) = (&deployment.workload.model, deployment.file_format());
        self.note(match model.origin().address {
            Some(address) => format!(
                "{} cannot load it in {} from {}. Put in the path of such a file; that page lists \
                 the model's quantizations.",
                deployment.engine.name(),
                format.name,
                address.page_url()
            ),
            None if model.is_own() => format!("Put in the path of your model, in {}.", format.name),
            None => format!(
                "No download of it in {} is listed here, so put in your own path.",
                format.name
            ),
        });
        let ending = if deployment.runtime == Runtime::Ggml || format.kind == FormatKind::Gguf {
            ".gguf"
        } else {
            ""
        };
        format!("/path/to/{}-{}{ending}", model.id, format.id)
    }
}

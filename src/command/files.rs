//! Which of a model's downloads a command names.

use super::Command;
use crate::catalog::{Download, DownloadKind, Engine, Format, FormatKind, HUB, Runtime, Status};
use crate::estimate::Deployment;

/// A repository or a tag, and the format that it was chosen for.
pub struct Found {
    pub id: &'static str,
    /// `None` where the id alone names the file.
    pub format: Option<&'static Format>,
}

/// In a download of the first of `kinds` that has it.
pub fn find(deployment: &Deployment, kinds: &[DownloadKind]) -> Option<Found> {
    let fetch = deployment.config.fetch(deployment.file_format(), deployment.engine, kinds)?;
    Some(match fetch.file().and_then(|file| file.fetched_as.as_deref()) {
        Some(id) => Found { id, format: None },
        None => Found { id: &fetch.download.id, format: fetch.format },
    })
}

impl Command {
    /// A repository that the engine loads, or else a path to fill in. The server knows the model by that.
    pub(super) fn add_model(&mut self, deployment: &Deployment) {
        let kinds = DownloadKind::loaded_by(deployment.engine.backend(deployment.chip));
        let found = find(deployment, kinds);
        match &found {
            Some(found) => {
                if deployment.fetch().is_some_and(|fetch| fetch.download.gated == Some(true)) {
                    self.first(
                        format!("Ask for access at {HUB}/{}, and sign in.", found.id),
                        "hf auth login",
                    );
                }
                self.add_download(found.id);
                self.model_name = found.id.into();
            }
            None => {
                let model =
                    self.own_repository(deployment).unwrap_or_else(|| self.placeholder(deployment));
                self.model_name = model.split(' ').take(1).collect();
                self.add(model);
            }
        }
        // A link can give any repository any architecture, so only the catalog's own are trusted.
        match found {
            _ if !deployment.launch.runs_remote_code => {}
            Some(found) => self.trust_remote_code(found.id),
            None => self.note("Such a model may need to run a program from its repository. This command does not let it, as we cannot vouch for these files."),
        }
    }

    fn trust_remote_code(&mut self, repository: &str) {
        self.add("--trust-remote-code");
        self.note(format!(
            "The model needs a program in {repository}, which the command lets run."
        ));
        if self.engine == Engine::Mlx {
            // Its server would fetch and trust any repository that a request names, for any web page.
            self.first("Download the model.", format!("hf download {repository}"));
            self.line = format!("HF_HUB_OFFLINE=1 {}", self.line);
        }
    }

    pub(super) fn add_download(&mut self, id: &str) {
        self.add(id);
        self.note_the_match(id);
    }

    /// Unless `tokenpace catalog check` has confirmed the repository of `address`.
    pub(super) fn note_the_match(&mut self, address: &str) {
        let repository = address.trim_start_matches("hf.co/").split(':').next().unwrap_or(address);
        if !Download::all().iter().any(|it| it.status == Status::Published && it.id == repository) {
            self.note("The download was matched by name, so check that it has this format.");
        }
    }

    /// A path that stands for the model's files.
    pub(super) fn placeholder(&mut self, deployment: &Deployment) -> String {
        let (model, format) = (&deployment.config.model, deployment.file_format());
        self.note(match model.origin().address {
            Some(address) => format!(
                "Put in the path of its files in {}, for {}. The model was read from {}, which is not \
                 in our catalog.", format.name, deployment.engine.name(),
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

//! Which of a model's downloads a command names.

use super::Command;
use crate::catalog::{Download, DownloadKind, Engine, Format, FormatKind, Runtime};
use crate::estimate::Deployment;

/// A repository or a tag, and the format that it was chosen for.
pub struct Found {
    pub id: &'static str,
    /// `None` where the download is of the model as released, and has no other format.
    pub format: Option<&'static Format>,
}

/// The format of the files, and any other that does as well.
fn formats(deployment: &Deployment) -> Vec<&'static Format> {
    let format = deployment.file_format();
    let other = match format.id.as_str() {
        _ if deployment.workload.format.kind != FormatKind::Width => None,
        "bf16" => Format::with_id("f16"),
        "awq-4bit" => Format::with_id("gptq-4bit"),
        _ => None,
    };
    [format].into_iter().chain(other).collect()
}

/// In a download of the first of `kinds` that has it.
pub fn find(deployment: &Deployment, kinds: &[DownloadKind]) -> Option<Found> {
    let (model, asked) = (&deployment.workload.model, deployment.workload.format);
    let downloads = || kinds.iter().flat_map(|&kind| Download::of(model, kind));
    let having = |id: &str| downloads().find(|download| download.lists(id));
    let as_released = having(Download::AS_RELEASED)
        .filter(|_| matches!(asked.kind, FormatKind::Width | FormatKind::Mxfp4))
        .map(|download| Found { id: &download.id, format: None });
    let formats = formats(deployment);
    let found =
        |download: &'static Download, format| Found { id: &download.id, format: Some(format) };
    let listed = || formats.iter().find_map(|format| Some(found(having(&format.id)?, format)));
    let likely = || {
        let likely_in = |id: &str| downloads().find(|download| download.is_likely_to_have(id));
        formats.iter().find_map(|format| Some(found(likely_in(&format.id)?, format)))
    };
    as_released.or_else(listed).or_else(likely)
}

impl Command {
    /// A repository that the engine loads, or else a path to fill in.
    pub(super) fn add_model(&mut self, deployment: &Deployment) {
        let kinds = DownloadKind::loaded_by(deployment.engine.backend(deployment.chip));
        let found = find(deployment, kinds);
        match &found {
            Some(found) => self.add_download(found.id),
            None => {
                let model =
                    self.own_repository(deployment).unwrap_or_else(|| self.placeholder(deployment));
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
        self.note("The download was matched by name, so check that it has this format.");
    }

    /// A path that stands for the model's files.
    pub(super) fn placeholder(&mut self, deployment: &Deployment) -> String {
        let (model, format) = (&deployment.workload.model, deployment.file_format());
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

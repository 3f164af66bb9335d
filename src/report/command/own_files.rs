//! A user's model in a command, by the address that it was read from.

use super::Command;
use crate::catalog::{Address, Engine, FormatKind, Model, Runtime};
use crate::estimate::Deployment;

/// How a deployment's files stand to those at a model's address.
enum Fit {
    /// It runs the very files that were read.
    Same(Address),
    /// It runs another GGUF file, which the same repository may have.
    Sibling(Address),
}

fn fit(deployment: &Deployment) -> Option<Fit> {
    let (model, format) = (&deployment.workload.model, deployment.file_format());
    let address = model.origin().address?;
    let is_same = match model.own_format() {
        Some(read) => read == format,
        None => format.kind == FormatKind::Float || model.shape.native_experts().is_some(),
    };
    match (is_gguf(model), deployment.runtime == Runtime::Ggml) {
        (true, true) if !is_same || address.file().is_none() => Some(Fit::Sibling(address)),
        (is_gguf, needs_gguf) => (is_same && is_gguf == needs_gguf).then_some(Fit::Same(address)),
    }
}

fn is_gguf(model: &Model) -> bool {
    let origin = model.origin();
    origin.engine == Some(Engine::LlamaCpp)
        || origin.address.is_some_and(|address| address.file().is_some())
        || model.own_format().is_some_and(|format| format.kind == FormatKind::Gguf)
}

impl Command {
    /// The flags with which llama.cpp fetches it.
    pub(super) fn own_gguf(&mut self, deployment: &Deployment) -> Option<String> {
        Some(match fit(deployment)? {
            Fit::Same(address) => {
                match address.plain_file().filter(|_| address.revision().is_none()) {
                    Some(file) => format!("-hf {} -hff {file}", address.repository()),
                    None => format!("-mu {}", address.download_url()),
                }
            }
            Fit::Sibling(address) => format!("-hf {}", self.sibling(deployment, &address)),
        })
    }

    /// The name by which Ollama fetches it, which can hold neither a revision nor a folder.
    pub(super) fn own_ollama_name(&mut self, deployment: &Deployment) -> Option<String> {
        let name = match fit(deployment)? {
            Fit::Same(address) => {
                let is_whole = |file: &&str| !file.contains('/') && !file.contains("-of-0");
                let file = address.plain_file().filter(is_whole)?;
                address.revision().is_none().then(|| format!("{}:{file}", address.repository()))?
            }
            Fit::Sibling(address) => self.sibling(deployment, &address),
        };
        Some(format!("hf.co/{name}"))
    }

    /// The repository that MLX or a server engine loads.
    pub(super) fn own_repository(&mut self, deployment: &Deployment) -> Option<String> {
        let Some(Fit::Same(address)) = fit(deployment) else { return None };
        match (address.revision(), deployment.engine) {
            (None, _) => Some(address.repository().into()),
            (Some(_), Engine::Mlx) => None,
            (Some(revision), _) => Some(format!("{} --revision {revision}", address.repository())),
        }
    }

    fn sibling(&mut self, deployment: &Deployment, address: &Address) -> String {
        let format = &deployment.file_format().name;
        self.note(format!("Check that {} has a file in {format}.", address.repository()));
        format!("{}:{format}", address.repository())
    }
}

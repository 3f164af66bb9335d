//! A user's model in a command, by the address that it was read from. A link can give any address
//! under any name, so the repository is always named, and nothing but its weights is used.

use super::Command;
use crate::catalog::{Address, Engine, FormatKind, Model, Runtime};
use crate::estimate::Deployment;

fn is_gguf(model: &Model) -> bool {
    let origin = model.origin();
    origin.engine == Some(Engine::LlamaCpp)
        || origin.address.is_some_and(|address| address.file().is_some())
        || model.own_format().is_some_and(|format| format.kind == FormatKind::Gguf)
}

/// The model's address, if the deployment runs the very files that were read there.
fn address(deployment: &Deployment) -> Option<Address> {
    let (model, format) = (&deployment.config.model, deployment.file_format());
    let is_same = match model.own_format() {
        Some(read) => read == format,
        None => format.kind == FormatKind::Float || model.shape.native_experts().is_some(),
    };
    let is_loaded = is_gguf(model) == (deployment.runtime == Runtime::Ggml);
    model.origin().address.filter(|_| is_same && is_loaded)
}

impl Command {
    /// The address of one file. llama.cpp's `-hf` would obey a `preset.ini` in the repository.
    pub(super) fn own_gguf(&mut self, deployment: &Deployment) -> Option<Address> {
        let address = address(deployment).filter(|address| address.file().is_some())?;
        self.name_repository(&address);
        Some(address)
    }

    /// The repository that MLX or a server engine loads.
    pub(super) fn own_repository(&mut self, deployment: &Deployment) -> Option<String> {
        let address = address(deployment)?;
        let words = match (address.revision(), deployment.engine) {
            (None, _) => address.repository().into(),
            (Some(_), Engine::Mlx) => return None,
            (Some(revision), _) => format!("{} --revision {revision}", address.repository()),
        };
        self.name_repository(&address);
        Some(words)
    }

    fn name_repository(&mut self, address: &Address) {
        self.note(format!(
            "It downloads from {}, which is not in our catalog. Check that you trust that repository.",
            address.repository()
        ));
    }
}

//! A model from a file, from pasted text or from Hugging Face.

use super::{Outcome, adopt, file_zone, submitting};
use crate::import::hub::{HubError, Repository};
use crate::import::{ImportError, Imported, read_config, read_model};
use crate::report::Block;
use crate::ui::app::App;
use crate::ui::browser::network::{self, FetchError};
use crate::ui::view::control::{Binding, field, note, text_area};
use leptos::prelude::*;
use leptos::task::spawn_local;

pub fn form(app: App, outcome: Outcome) -> AnyView {
    let (address, pasted) = (Binding::local(""), Binding::local(""));
    let busy = move |what: &str| outcome.set(Ok(vec![Block::note(what)]));
    let read_files = move |files: Vec<_>| {
        busy("Reading…");
        spawn_local(async move { finish(app, outcome, read_model(&files).await) });
    };
    let fetch = move || {
        let address = address.text();
        busy("Asking Hugging Face…");
        spawn_local(async move { finish(app, outcome, fetch(&address).await) });
    };
    let paste = move || finish(app, outcome, read_config(&pasted.text(), None));
    vec![
        file_zone("Choose or drop a config.json, a GGUF file, or all the shards of one", read_files),
        submitting(vec![field("Or a Hugging Face id or address", "Qwen/Qwen3-8B", address)], "Fetch", Box::new(fetch)),
        submitting(vec![text_area("Or paste a config.json", pasted)], "Read", Box::new(paste)),
        note("Files are read in your browser and never leave it. Fetch asks huggingface.co for the one config.json."),
    ]
    .into_any()
}

/// An answer that comes after the form is closed is dropped.
fn finish(app: App, outcome: Outcome, imported: Result<Imported, impl std::error::Error>) {
    if !outcome.is_disposed() {
        outcome.set(adopt(app, imported));
    }
}

async fn fetch(address: &str) -> Result<Imported, HubError> {
    let repository = Repository::read(address)?;
    match network::fetch_text(&repository.config_address()).await {
        Ok(text) => Ok(read_config(&text, Some(repository.name()))?),
        Err(FetchError::Unreachable(_)) => Err(HubError::Unreachable),
        Err(FetchError::Refused { status, error_code }) => {
            Err(repository.refusal(status, &error_code))
        }
        Err(FetchError::Read(cause)) => Err(ImportError::Read(cause).into()),
    }
}

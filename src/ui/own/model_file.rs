//! A model from a file, from pasted text or from Hugging Face.

use super::form::{DropZone, Form};
use super::outcome::{Outcome, OutcomeView};
use crate::import::hub::{HubError, Repository};
use crate::import::{ImportError, Imported, read_config, read_model};
use crate::report::Block;
use crate::ui::browser::network::{self, FetchError};
use crate::ui::controls::{TextArea, TextInput};
use crate::ui::saved::SavedItems;
use leptos::prelude::*;
use leptos::task::spawn_local;

#[component]
pub fn ModelFileForm(saved: RwSignal<SavedItems>) -> impl IntoView {
    let outcome = Outcome::new(saved);
    let [address, pasted] = <[RwSignal<String>; 2]>::default();
    let read_files = move |files: Vec<_>| {
        outcome.say(Ok(vec![Block::note("Reading…")]));
        spawn_local(async move { outcome.adopt(read_model(&files).await) });
    };
    let ask_the_hub = move || {
        let address = address.get();
        outcome.say(Ok(vec![Block::note("Asking Hugging Face…")]));
        spawn_local(async move { outcome.adopt(fetch(&address).await) });
    };
    view! {
        <DropZone
            label="Choose or drop a config.json, a GGUF file, or all the shards of one"
            on_files=read_files
        />
        <Form button="Fetch" on_submit=ask_the_hub>
            <TextInput
                label="Or a Hugging Face id or address"
                placeholder="Qwen/Qwen3-8B"
                text=address
            />
        </Form>
        <Form button="Read" on_submit=move || outcome.adopt(read_config(&pasted.get(), None))>
            <TextArea label="Or paste a config.json" text=pasted />
        </Form>
        <p class="note">
            "Files are read in your browser and never leave it. "
            "Fetch asks huggingface.co for the one config.json."
        </p>
        <OutcomeView outcome />
    }
}

async fn fetch(address: &str) -> Result<Imported, HubError> {
    let repository = Repository::read(address)?;
    match network::fetch_text(&repository.config_address(), None).await {
        Ok(text) => Ok(read_config(&text, Some(repository.name()))?),
        Err(FetchError::Unreachable(_)) => Err(HubError::Unreachable),
        Err(FetchError::Refused { status, error_code }) => {
            Err(repository.refusal(status, &error_code))
        }
        Err(FetchError::Read(cause)) => Err(ImportError::Read(cause).into()),
    }
}

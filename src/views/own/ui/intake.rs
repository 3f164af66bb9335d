//! The one place to paste, type or drop anything.

use super::outcome::OutcomeView;
use super::previews::{BackupPreview, FileList, ModelPreview, Progress};
use super::runs::RunsPreview;
use super::stage::{Desk, Stage};
use crate::import::hub::Wanted;
use crate::ui::browser::file;
use leptos::ev::{DragEvent, KeyboardEvent, SubmitEvent};
use leptos::prelude::*;
use web_sys::HtmlInputElement;

#[component]
pub fn Intake() -> impl IntoView {
    let desk = Desk::new();
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        desk.read_text();
    };
    let submit_an_address = move |event: KeyboardEvent| {
        if event.key() == "Enter" && Wanted::is_meant_by(&desk.text.read_untracked()) {
            event.prevent_default();
            desk.read_text();
        }
    };
    let chosen = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        let files = file::picked(input.files());
        // So that choosing the same file again is noticed.
        input.set_value("");
        desk.read_files(files);
    };
    let dropped = move |event: DragEvent| {
        let files = file::picked(event.data_transfer().and_then(|transfer| transfer.files()));
        // Text that is dragged in is left to the field.
        if !files.is_empty() {
            event.prevent_default();
            desk.read_files(files);
        }
    };
    let preview = move || match desk.stage.get() {
        Stage::Empty => ().into_any(),
        Stage::Reading => view! { <Progress desk /> }.into_any(),
        Stage::Files(listing) => view! { <FileList desk listing /> }.into_any(),
        Stage::Model(imported) => view! { <ModelPreview desk imported=*imported /> }.into_any(),
        Stage::Runs(draft) => view! { <RunsPreview desk draft=*draft /> }.into_any(),
        Stage::Backup(backup) => view! { <BackupPreview desk backup /> }.into_any(),
    };
    view! {
        <form
            class="intake"
            on:submit=submit
            on:dragover=|event| event.prevent_default()
            on:drop=dropped
        >
            <div class="field">
                <label for="brought">
                    "A Hugging Face address, a config.json or a benchmark's output"
                </label>
                <textarea
                    id="brought"
                    rows="3"
                    spellcheck="false"
                    autocapitalize="off"
                    placeholder="unsloth/Qwen3-8B-GGUF, or paste, or drop a file"
                    bind:value=desk.text
                    on:keydown=submit_an_address
                ></textarea>
            </div>
            <div class="buttons">
                <button class="solid">"Read"</button>
                <label class="plain picker">
                    "Choose a file" <input class="unseen" type="file" multiple on:change=chosen />
                </label>
            </div>
            <p class="note">
                "A GGUF file works too. Text and files never leave your browser, and only an \
                 address is looked up, on huggingface.co."
            </p>
        </form>
        <div class="preview" tabindex="-1" aria-live="polite">
            {preview}
        </div>
        <OutcomeView outcome=desk.outcome />
    }
}

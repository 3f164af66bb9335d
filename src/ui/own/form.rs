//! The two ways to hand something in.

use crate::ui::browser::file::{self, Picked};
use leptos::ev::{DragEvent, SubmitEvent};
use leptos::prelude::*;
use web_sys::HtmlInputElement;

/// Fields and a button. Enter submits too.
#[component]
pub fn Form(
    button: &'static str,
    on_submit: impl Fn() + 'static,
    children: Children,
) -> impl IntoView {
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        on_submit();
    };
    view! {
        <form class="fields" on:submit=submit>
            {children()}
            <button class="solid">{button}</button>
        </form>
    }
}

/// A file picker that files can be dropped on.
#[component]
pub fn DropZone(
    label: &'static str,
    on_files: impl Fn(Vec<Picked>) + Copy + 'static,
) -> impl IntoView {
    let chosen = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        let files = file::picked(input.files());
        // So that choosing the same file again is noticed.
        input.set_value("");
        on_files(files);
    };
    let dropped = move |event: DragEvent| {
        event.prevent_default();
        on_files(file::picked(event.data_transfer().and_then(|transfer| transfer.files())));
    };
    view! {
        <label class="drop" on:dragover=|event| event.prevent_default() on:drop=dropped>
            <span>{label}</span>
            <input type="file" multiple on:change=chosen />
        </label>
    }
}

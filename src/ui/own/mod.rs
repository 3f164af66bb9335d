//! Bring your own: a model, a chip or a benchmark.

mod by_hand;
mod model_file;
mod runs;
mod saved_list;

use super::app::App;
use super::browser::file::{self, Picked};
use super::saved::SavedItems;
use super::view::control::{Binding, radios};
use super::view::{apply, blocks};
use crate::import::Imported;
use crate::report::{self, Block};
use crate::scenario::OwnItems;
use crate::ui::problem::Problem;
use leptos::prelude::*;
use std::error::Error;
use std::sync::Arc;

const KINDS: [(&str, &str); 4] =
    [("file", "Model file"), ("model", "Model by hand"), ("chip", "Chip"), ("runs", "Benchmark")];

/// What a form last had to say: a report, or the cause of a refusal.
type Outcome = RwSignal<Result<Vec<Block>, Problem>>;

pub fn own(app: App) -> AnyView {
    let kind = Binding::local("file");
    let forms = [model_file::form, by_hand::model_form, by_hand::chip_form, runs::form];
    // The other forms are only hidden, so that what was typed into them is kept.
    let page = |((name, _), form): ((&'static str, _), _)| {
        view! { <div hidden=move || *kind.value.read() != name>{with_outcome(app, form)}</div> }
    };
    let pages = KINDS.into_iter().zip(forms).map(page).collect_view();
    vec![radios("What to bring", &KINDS, kind), pages.into_any(), saved_list::saved_list(app)]
        .into_any()
}

fn with_outcome(app: App, form: fn(App, Outcome) -> AnyView) -> AnyView {
    let outcome = RwSignal::new(Ok(Vec::new()));
    // A report holds only while what it speaks of is in use, which Back or Reset may undo.
    let in_use = move || app.settings().own_in_use();
    let spoken_of = Memo::new(move |_| (outcome.get().unwrap_or_default(), untrack(in_use)));
    let report = Memo::new(move |_| {
        let (report, items) = spoken_of.get();
        if items == in_use() { report } else { Vec::new() }
    });
    view! {
        <div class="own">
            {form(app, outcome)}
            <p class="problem" role="alert">{move || outcome.get().err().map(|Problem(text)| text)}</p>
            <div class="report" role="status">{blocks(app, report, apply(app))}</div>
        </div>
    }
    .into_any()
}

/// Saves what was brought, adding to `report` if the browser would not keep it.
fn keep(app: App, item: &OwnItems, mut report: Vec<Block>) -> Vec<Block> {
    report.extend(SavedItems::keep(item).err().map(|error| Block::note(error.to_string())));
    app.load_saved();
    report
}

fn adopt(app: App, imported: Result<Imported, impl Error>) -> Result<Vec<Block>, Problem> {
    let imported = imported?;
    app.change(&|scenario| {
        scenario.adopt(&imported);
        Ok(())
    })?;
    let item = OwnItems { models: vec![Arc::new(imported.model.clone())], ..OwnItems::default() };
    Ok(keep(app, &item, report::own::understood(&imported)))
}

/// A form that Enter submits too.
fn submitting(controls: Vec<AnyView>, label: &'static str, submit: Box<dyn Fn()>) -> AnyView {
    let submitted = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        submit();
    };
    view! { <form class="fields" on:submit=submitted>{controls}<button class="solid">{label}</button></form> }.into_any()
}

/// A file picker that files can be dropped on.
fn file_zone(label: &'static str, read: impl Fn(Vec<Picked>) + Copy + 'static) -> AnyView {
    let chosen = move |event: web_sys::Event| {
        let input = event_target::<web_sys::HtmlInputElement>(&event);
        let files = file::picked(input.files());
        // So that choosing the same file again is noticed.
        input.set_value("");
        read(files);
    };
    let dropped = move |event: web_sys::DragEvent| {
        event.prevent_default();
        read(file::picked(event.data_transfer().and_then(|transfer| transfer.files())));
    };
    view! {
        <label class="drop" on:dragover=|event| event.prevent_default() on:drop=dropped>
            <span>{label}</span>
            <input type="file" multiple on:change=chosen />
        </label>
    }
    .into_any()
}

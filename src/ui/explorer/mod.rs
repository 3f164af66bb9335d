//! Try it: the basic controls, the bars, and all that is folded under them.

mod chip_list;
mod detail;
mod messages;
mod modifiers;
mod results;
mod share;

use super::app::App;
use super::later::{Later, deferred};
use super::view::control::{self, Binding, Choices, row};
use super::view::fold;
use crate::catalog::{Chip, Model};
use crate::report::explorer::Summary;
use crate::report::model_size;
use crate::scenario::{Change, Setting};
use leptos::prelude::*;
use std::sync::Arc;

pub use chip_list::chip_list;
pub use detail::detail;
pub use modifiers::modifiers;
pub use results::{numbers, summary};
pub use share::share;

const PRECISIONS: [(&str, &str); 3] = [("16", "16-bit"), ("8", "8-bit"), ("4", "4-bit")];
/// A typical job's name, prompt and answer.
const JOBS: [(&str, u32, u32); 3] =
    [("Chat", 512, 256), ("Coding agent", 32_768, 1024), ("Long document", 98_304, 512)];

/// One of the parts that are loaded later.
type Pick = fn(Later) -> fn(App) -> AnyView;

/// The results are left out until `complete` is set.
pub fn explorer(app: App, summary: Memo<Summary>, complete: RwSignal<bool>) -> AnyView {
    let part = move |pick: Pick| deferred(app, Box::new(move |later| pick(later)(app)));
    let panel = |title: &str, pick: Pick| {
        fold(Signal::stored(title.to_owned()), "panel", move || part(pick))
    };
    let choices = vec![
        control::select("Model", model_choices(app), Binding::setting(app, Setting::Model)),
        control::radios("Precision", &PRECISIONS, Binding::setting(app, Setting::Precision)),
    ];
    let lengths = vec![
        control::slider("Prompt tokens", (4, 20), Binding::setting(app, Setting::Prompt)),
        control::slider("Answer tokens", (4, 17), Binding::setting(app, Setting::Answer)),
    ];
    let panels = vec![
        panel("Add or remove chips", |later| later.chip_list),
        panel("More settings", |later| later.modifiers),
        panel("Bring your own", |later| later.own),
    ];
    let results = move || {
        vec![messages::tags(app), results::results(app, summary), messages::warnings(app, summary)]
            .into_any()
    };
    let jobs = JOBS
        .map(|(name, prompt, answer)| (name, vec![Change::Prompt(prompt), Change::Answer(answer)]));
    let stage = vec![
        row("choices", choices),
        row("lengths", lengths),
        control::presets(app, "Typical jobs", jobs),
        row("results", vec![control::when(Memo::new(move |_| complete.get()), Box::new(results))]),
    ];
    let parts = vec![
        messages::notices(app),
        row("stage", stage),
        row("share", vec![part(|later| later.share)]),
        row("panels", panels),
        part(|later| later.detail),
    ];
    row("explorer", parts)
}

pub fn model_choices(app: App) -> Memo<Choices> {
    let own = Memo::new(move |_| app.settings().own.models.clone());
    Memo::new(move |_| {
        let entry = |model: &Arc<Model>| {
            (
                model.family.clone(),
                model.id.clone(),
                format!("{} ({})", model.name, model_size(model)),
            )
        };
        control::grouped(&mut own.read().iter().chain(Model::all()).map(entry))
    })
}

/// The chips, under a first choice of none that reads `prompt`.
pub fn chip_choices(app: App, prompt: &'static str) -> Memo<Choices> {
    let own = Memo::new(move |_| app.settings().own.chips.clone());
    Memo::new(move |_| {
        let entry =
            |chip: &Arc<Chip>| (chip.vendor.clone(), chip.id.clone(), chip.short_name.clone());
        let none = (String::new(), String::new(), prompt.to_owned());
        control::grouped(
            &mut [none].into_iter().chain(own.read().iter().chain(Chip::all()).map(entry)),
        )
    })
}

//! Bring your own: a model, a chip or a benchmark.

mod by_hand;
mod form;
mod model_file;
mod outcome;
mod runs;
mod saved_list;

use super::browser::scroll;
use super::controls::{Choice, Segmented};
use super::saved::SavedItems;
use by_hand::{ChipForm, ModelForm};
use leptos::prelude::*;
use model_file::ModelFileForm;
use runs::RunsForm;
use saved_list::SavedList;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    ModelFile,
    Model,
    Chip,
    Runs,
}

#[component]
pub fn BringYourOwn() -> impl IntoView {
    scroll::keep_in_view(".bring".into());
    let saved = RwSignal::new(SavedItems::load());
    let (kind, set_kind) = signal(Kind::ModelFile);
    let kinds = Choice::list([
        (Kind::ModelFile, "Model file"),
        (Kind::Model, "Model by hand"),
        (Kind::Chip, "Chip"),
        (Kind::Runs, "Benchmark"),
    ]);
    // The other forms are only hidden, so that what was typed into them is kept.
    let unless = move |shown| move || kind.get() != shown;
    view! {
        <Segmented
            label="What to bring"
            choices=kinds
            value=kind
            on_change=move |new| set_kind.set(new)
        />
        <div class="own" hidden=unless(Kind::ModelFile)>
            <ModelFileForm saved />
        </div>
        <div class="own" hidden=unless(Kind::Model)>
            <ModelForm saved />
        </div>
        <div class="own" hidden=unless(Kind::Chip)>
            <ChipForm saved />
        </div>
        <div class="own" hidden=unless(Kind::Runs)>
            <RunsForm saved />
        </div>
        <SavedList saved />
    }
}

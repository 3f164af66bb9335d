//! Bring your own: one place for a model, a chip or a benchmark, and the list of what is saved.

mod answers;
mod by_hand;
mod editor;
mod form;
mod intake;
mod outcome;
mod previews;
mod revising;
mod runs;
mod saved_list;
mod stage;
mod unsaved;

pub use runs::Diagnosis;
pub use stage::Unkept;

use crate::ui::browser::scroll;
use crate::ui::controls::Fold;
use crate::ui::page::use_page;
use crate::ui::report::Report;
use crate::views::own;
use by_hand::{ChipForm, ModelForm};
use intake::Intake;
use leptos::prelude::*;
use saved_list::SavedList;

#[component]
pub fn BringYourOwn() -> impl IntoView {
    scroll::keep_in_view(".bring".into());
    let commands = use_page().memo(own::how_to_test);
    view! {
        <div class="own">
            <Intake />
            <div class="other-ways">
                <Fold title="Commands that time this request">
                    <Report blocks=commands />
                </Fold>
                <Fold title="Type a model's figures">
                    <ModelForm />
                </Fold>
                <Fold title="Type a chip's figures">
                    <ChipForm />
                </Fold>
            </div>
            <SavedList />
        </div>
    }
}

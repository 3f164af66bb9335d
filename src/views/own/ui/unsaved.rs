//! The offer to save the chips, models and runs that came with a link.

use crate::scenario::Scenario;
use crate::text::listed;
use crate::ui::browser::scroll;
use crate::ui::page::use_page;
use crate::ui::problem::Problem;
use crate::ui::saved;
use crate::views::own;
use leptos::prelude::*;

#[component]
pub fn Unsaved(problem: RwSignal<Option<Problem>>) -> impl IntoView {
    let in_use = use_page().memo(Scenario::own_in_use);
    let things = Memo::new(move |_| own::unsaved(&in_use.read(), &saved::library()));
    let names = move || listed(things.read().iter().map(own::describe), "and");
    let save = move |_| {
        let outcome = saved::revise(&saved::load().keep(&things.get_untracked()));
        problem.set(outcome.err().map(|cause| Problem(format!("Nothing was saved: {cause}."))));
        scroll::focus("#saved");
    };
    view! {
        <Show when=move || !things.read().is_empty()>
            <p class="note">
                "In this link, but not saved here: " {names} ". "
                <button class="link" on:click=save>
                    "Save in this browser"
                </button>
            </p>
        </Show>
    }
}

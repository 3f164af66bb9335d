//! What a form has to say once it has been used, and what it keeps.

use crate::import::Imported;
use crate::report::{self, Block};
use crate::scenario::OwnItems;
use crate::ui::page::{Page, use_page};
use crate::ui::problem::Problem;
use crate::ui::report::Report;
use crate::ui::saved::SavedItems;
use leptos::prelude::*;
use std::error::Error;
use std::sync::Arc;

#[derive(Clone, Copy)]
pub struct Outcome {
    page: Page,
    saved: RwSignal<SavedItems>,
    /// A report or a refusal, and the user's items that were in use when it was made.
    said: RwSignal<(Result<Vec<Block>, Problem>, OwnItems)>,
}

impl Outcome {
    pub fn new(saved: RwSignal<SavedItems>) -> Self {
        Self { page: use_page(), saved, said: RwSignal::new((Ok(Vec::new()), OwnItems::default())) }
    }

    /// Whether the form has been closed, so that an answer which comes late is not wanted.
    pub fn is_closed(self) -> bool {
        self.said.is_disposed()
    }

    pub fn say(self, result: Result<Vec<Block>, Problem>) {
        self.said.set((result, self.page.scenario.read_untracked().own_in_use()));
    }

    /// Saves what was brought, and adds to `report` if the browser would not keep it.
    pub fn keep(self, item: &OwnItems, mut report: Vec<Block>) -> Vec<Block> {
        report.extend(SavedItems::keep(item).err().map(|error| Block::note(error.to_string())));
        self.saved.set(SavedItems::load());
        report
    }

    /// Chooses and saves a model that was read, or says why it was not.
    pub fn adopt(self, imported: Result<Imported, impl Error>) {
        let adopt = |imported: Imported| {
            self.page.edit(|scenario| {
                scenario.adopt(&imported);
                Ok(())
            })?;
            let item =
                OwnItems { models: vec![Arc::new(imported.model.clone())], ..OwnItems::default() };
            Ok(self.keep(&item, report::own::understood(&imported)))
        };
        if !self.is_closed() {
            self.say(imported.map_err(Problem::from).and_then(adopt));
        }
    }
}

#[component]
pub fn OutcomeView(outcome: Outcome) -> impl IntoView {
    // A report holds only while what it speaks of is in use, which Back or Reset may undo.
    let blocks = outcome.page.memo(move |scenario| match outcome.said.get() {
        (Ok(report), items) if items == scenario.own_in_use() => report,
        _ => Vec::new(),
    });
    let problem = move || outcome.said.get().0.err().map(|Problem(text)| text);
    view! {
        <p class="problem" role="alert">
            {problem}
        </p>
        <div role="status">
            <Report blocks />
        </div>
    }
}

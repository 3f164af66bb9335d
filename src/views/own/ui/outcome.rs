//! What a form has to say once it has been used, and what it keeps.

use crate::report::Block;
use crate::scenario::OwnItems;
use crate::scenario::saved::Saved;
use crate::ui::page::{Page, use_page};
use crate::ui::problem::Problem;
use crate::ui::report::Report;
use crate::ui::saved;
use leptos::prelude::*;

#[derive(Clone, Copy)]
pub struct Outcome {
    page: Page,
    problem: RwSignal<Option<Problem>>,
    /// A report, and the user's items that were in use when it was made.
    report: RwSignal<(Vec<Block>, OwnItems)>,
}

impl Outcome {
    pub fn new() -> Self {
        Self { page: use_page(), problem: RwSignal::default(), report: RwSignal::default() }
    }

    pub fn say(self, result: Result<Vec<Block>, Problem>) {
        let in_use = self.page.scenario.read_untracked().own_in_use();
        self.problem.set(result.as_ref().err().cloned());
        self.report.set((result.unwrap_or_default(), in_use));
    }

    /// Puts a thing to use, saves it, and shows `report`. Gives whether all of that worked.
    pub fn keep(self, thing: &Saved, report: Vec<Block>) -> bool {
        let used = self.page.edit(|scenario| scenario.use_saved(thing));
        self.say(used.map(|()| report).map_err(Problem::from));
        if self.problem.read_untracked().is_none()
            && let Err(cause) = saved::revise(&saved::load().keep([thing]))
        {
            let text = format!("It was not saved: {cause}. It is in use, and your link keeps it.");
            self.problem.set(Some(Problem(text)));
        }
        self.problem.read_untracked().is_none()
    }
}

#[component]
pub fn OutcomeView(outcome: Outcome) -> impl IntoView {
    // A report holds only while what it speaks of is in use, which Back or Reset may undo.
    let blocks = outcome.page.memo(move |scenario| match outcome.report.get() {
        (report, items) if items == scenario.own_in_use() => report,
        _ => Vec::new(),
    });
    view! {
        <p class="problem" role="alert">
            {move || outcome.problem.get().map(|Problem(text)| text)}
        </p>
        <div role="status">
            <Report blocks />
        </div>
    }
}

//! Correcting and deleting what is saved, in storage and on screen together, and undoing that.

use crate::scenario::saved::{Revision, Saved};
use crate::scenario::{ScenarioError, link};
use crate::ui::page::Page;
use crate::ui::problem::Problem;
use crate::ui::saved;
use crate::views::machine::ui::remembered;
use crate::views::own;
use leptos::prelude::*;
use std::sync::LazyLock;

/// A change that was made.
#[derive(Clone)]
struct Step {
    revision: Revision,
    old: Saved,
    /// `None` if it was deleted.
    new: Option<Saved>,
    was_in_use: bool,
}

/// They last as long as the page, so closing the list loses none.
static STEPS: LazyLock<ArcRwSignal<Vec<Step>>> = LazyLock::new(ArcRwSignal::default);

/// What the next undo would take back.
pub fn last_step() -> Option<String> {
    let steps = STEPS.read();
    let Step { old, new, .. } = steps.last()?;
    Some(format!("{} {}.", if new.is_some() { "Changed" } else { "Deleted" }, own::describe(old)))
}

/// Puts `new` in the place of `old`, or with `None` deletes it.
pub fn replace(page: Page, old: Saved, new: Option<Saved>) -> Result<(), Problem> {
    let revision = match &new {
        Some(new) if *new == old && saved::load().saved().any(|saved| saved == new) => {
            return Ok(());
        }
        Some(new) => saved::load().correct(&old, new).map_err(ScenarioError::from)?,
        None => saved::load().delete(&old),
    };
    let was_in_use = page.scenario.read_untracked().uses(&old);
    make(page, &revision, (Some(&old), new.as_ref()), was_in_use)?;
    STEPS.write().push(Step { revision, old, new, was_in_use });
    Ok(())
}

pub fn undo(page: Page) -> Result<(), Problem> {
    let Some(Step { revision, old, new, was_in_use }) = STEPS.read_untracked().last().cloned()
    else {
        return Ok(());
    };
    let is_on_screen =
        new.as_ref().map_or(was_in_use, |new| page.scenario.read_untracked().uses(new));
    make(page, &revision.inverse(), (new.as_ref(), Some(&old)), is_on_screen)?;
    STEPS.write().pop();
    Ok(())
}

/// Changes storage, the remembered machine and the scenario, or none of them.
fn make(
    page: Page,
    revision: &Revision,
    (old, new): (Option<&Saved>, Option<&Saved>),
    is_on_screen: bool,
) -> Result<(), Problem> {
    let mut changed = page.scenario.get_untracked();
    if is_on_screen {
        changed.follow(old, new)?;
    }
    link::check_length(&changed.link())?;
    saved::revise(revision).map_err(|cause| Problem(format!("Nothing was changed: {cause}.")))?;
    if let Some((old, new)) = old.zip(new) {
        remembered::follow(old, new);
    }
    Ok(page.edit(|scenario| {
        *scenario = changed;
        Ok(())
    })?)
}

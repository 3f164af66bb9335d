//! Notices about the link, tags for folded settings, and warnings about the scenario.

use crate::report::explorer::{self, Summary};
use crate::report::{self, modifiers};
use crate::scenario::Change;
use crate::ui::app::App;
use crate::ui::clicks::changing;
use crate::ui::view::control::button;
use crate::ui::view::dynamic;
use leptos::prelude::*;

fn paragraphs(texts: Vec<String>) -> AnyView {
    texts.into_iter().map(|text| view! { <p>{text}</p> }).collect_view().into_any()
}

pub fn notices(app: App) -> AnyView {
    let content = move || {
        let notices = Some(app.notices.get()).filter(|notices| !notices.is_empty())?;
        Some(vec![
            paragraphs(notices),
            button("Dismiss", "link", move || app.notices.set(Vec::new())),
        ])
    };
    view! { <div id="notices" class="notices" role="alert" tabindex="-1">{dynamic(Box::new(move || content().into_any()))}</div> }
        .into_any()
}

/// These wait for a drag to end, so that the page under them holds still. Meanwhile the verdict
/// and the rows say what matters.
pub fn warnings(app: App, summary: Memo<Summary>) -> AnyView {
    let warnings = move || {
        let mut texts = report::warnings(&app.at_rest());
        texts.extend(explorer::untested(&summary.read_untracked().outcomes));
        paragraphs(texts)
    };
    view! { <div class="warnings">{dynamic(Box::new(warnings))}</div> }.into_any()
}

pub fn tags(app: App) -> AnyView {
    let tags = Memo::new(move |_| modifiers(&app.settings()));
    let tag = move |(text, removal): (String, Change)| {
        let name = format!("Remove: {text}");
        view! { <button type="button" data-changes aria-label=name on:click=changing(app, vec![removal], false)>{text}</button> }
    };
    let content = move || tags.get().into_iter().map(tag).collect_view().into_any();
    view! { <div class="tags">{dynamic(Box::new(content))}</div> }.into_any()
}

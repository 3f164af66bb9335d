//! Reports and controls as HTML.

pub mod bars;
pub mod chart;
pub mod control;
pub mod line;
mod table;

use super::app::App;
use super::browser::observe;
use crate::report::{Block, Choice};
use crate::scenario::Scenario;
use leptos::prelude::*;
use line::line;
use std::mem::discriminant;

/// What choosing a chart's mark does.
pub type Choose = Callback<Choice>;

/// Blocks that follow the scenario, but do no work while they are off screen.
pub fn live(app: App, report: impl Fn(&Scenario) -> Vec<Block> + Send + Sync + 'static) -> AnyView {
    live_boxed(app, Box::new(report))
}

type Report = Box<dyn Fn(&Scenario) -> Vec<Block> + Send + Sync>;

fn live_boxed(app: App, report: Report) -> AnyView {
    let node = NodeRef::new();
    let visible = observe::on_screen(node);
    let content =
        Memo::new(move |before: Option<&Vec<Block>>| match (app.shows(visible), before) {
            (false, Some(before)) => before.clone(),
            (false, None) => untrack(|| report(&app.scenario.read())),
            (true, _) => report(&app.scenario.read()),
        });
    view! { <div class="report" node_ref=node>{blocks(app, content, apply(app))}</div> }.into_any()
}

/// A view that is redrawn when its signals change. Every closure in a view adds kilobytes of its
/// own to the bundle, unless it is boxed first.
pub fn dynamic(view: Box<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
    view.into_any()
}

/// Makes the change that a mark stands for.
pub fn apply(app: App) -> Choose {
    Callback::new(move |choice| {
        if let Choice::Change(change) = choice {
            app.notify_of(app.apply(&[change]));
        }
    })
}

/// Each position keeps its elements, and with them its focus, sorting and open folds, for as
/// long as it holds the same kind of block.
pub fn blocks(app: App, all: Memo<Vec<Block>>, choose: Choose) -> AnyView {
    let places = move || all.read().iter().map(discriminant).enumerate().collect::<Vec<_>>();
    let child = move |(index, kind)| {
        let block = Memo::new(move |before: Option<&Block>| {
            let now = all.read().get(index).filter(|block| discriminant(*block) == kind).cloned();
            now.or(before.cloned()).unwrap_or(Block::note(""))
        });
        one(app, block, choose)
    };
    view! { <For each=places key=|place| *place children=child /> }.into_any()
}

fn one(app: App, block: Memo<Block>, choose: Choose) -> AnyView {
    let text = move || match &*block.read() {
        Block::Heading(text) | Block::Fold(text, _) => text.clone(),
        _ => String::new(),
    };
    let paragraph = |class: &'static str| {
        let spans = move || block.read().line().map(|text| line(app, text)).into_any();
        view! { <p class=class>{dynamic(Box::new(spans))}</p> }.into_any()
    };
    match block.get_untracked() {
        Block::Heading(_) => {
            view! { <h3>{dynamic(Box::new(move || text().into_any()))}</h3> }.into_any()
        }
        Block::Answer(_) => paragraph("answer"),
        Block::Paragraph(_) => paragraph("paragraph"),
        Block::Note(_) => paragraph("note"),
        Block::Formula(_) => paragraph("formula"),
        Block::Table(_) => table::table(app, block),
        Block::Chart(_) => chart::chart(app, block, choose),
        Block::Fold(..) => fold(Signal::derive(text), "fold", move || {
            let inner = Memo::new(move |_| match &*block.read() {
                Block::Fold(_, inner) => vec![Block::clone(inner)],
                _ => Vec::new(),
            });
            blocks(app, inner, choose)
        }),
    }
}

/// A disclosure whose content exists only while it is open.
pub fn fold(
    title: Signal<String>,
    class: &'static str,
    content: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    fold_boxed(title, class, Box::new(content))
}

fn fold_boxed(
    title: Signal<String>,
    class: &'static str,
    content: Box<dyn Fn() -> AnyView + Send + Sync>,
) -> AnyView {
    let open = RwSignal::new(false);
    let toggled = move |event: web_sys::Event| {
        open.set(event_target::<web_sys::Element>(&event).has_attribute("open"))
    };
    let content = dynamic(Box::new(move || open.get().then(|| untrack(&content)).into_any()));
    view! {
        <details class=class on:toggle=toggled>
            <summary>{dynamic(Box::new(move || title.get().into_any()))}</summary>
            <div class="folded">{content}</div>
        </details>
    }
    .into_any()
}

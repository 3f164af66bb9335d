//! The blocks of a report as HTML.

mod bars;
mod chart;
mod glossed;
mod line;
mod table;

pub use bars::{BarList, Legend, Track};
pub use chart::{ChartNumbers, Picture, save_chart};
pub use line::Spans;
pub use table::FixedTable;

use super::controls::Fold;
use super::keyed::{follow, with_keys};
use crate::report::Block;
use chart::ChartView;
use glossed::Glossed;
use leptos::prelude::*;
use std::mem::discriminant;
use table::TableView;

/// A block keeps its elements, and with them its focus, sorting and open folds, while its content
/// follows the scenario.
#[component]
pub fn Report(
    #[prop(into)] blocks: Signal<Vec<Block>>,
    /// Called with the index of a published run whose point was picked.
    #[prop(default = Callback::new(drop), into)]
    on_run: Callback<usize>,
) -> impl IntoView {
    let keyed = move || with_keys(blocks.get(), discriminant);
    let child = move |(key, first)| {
        let find =
            move || keyed().into_iter().find(|(other, _)| *other == key).map(|(_, block)| block);
        view! { <BlockView block=follow(first, find) on_run /> }
    };
    view! {
        <div class="report">
            <For each=keyed key=|(key, _)| *key children=child />
        </div>
    }
}

/// `block` never changes its kind.
#[component]
fn BlockView(block: Memo<Block>, on_run: Callback<usize>) -> AnyView {
    let paragraph = |class: &'static str| {
        let spans = move || block.read().line().cloned().map(|line| view! { <Glossed line /> });
        view! { <p class=class>{spans}</p> }.into_any()
    };
    let title = Signal::derive(move || match block.get() {
        Block::Heading(title) | Block::Fold(title, _) => title,
        _ => String::new(),
    });
    match block.get_untracked() {
        Block::Heading(_) => view! { <h3>{title}</h3> }.into_any(),
        Block::Answer(_) => paragraph("answer"),
        Block::Paragraph(_) => paragraph("paragraph"),
        Block::Note(_) => paragraph("note"),
        Block::Formula(_) => paragraph("formula"),
        Block::Table(first) => {
            let table = follow(first, move || match block.get() {
                Block::Table(table) => Some(table),
                _ => None,
            });
            view! { <TableView table /> }.into_any()
        }
        Block::Chart(first) => {
            let chart = follow(first, move || match block.get() {
                Block::Chart(chart) => Some(chart),
                _ => None,
            });
            view! { <ChartView chart on_run /> }.into_any()
        }
        Block::Fold(..) => {
            let blocks = Signal::derive(move || match block.get() {
                Block::Fold(_, inner) => vec![Block::clone(&inner)],
                _ => Vec::new(),
            });
            view! {
                <Fold title>
                    <Report blocks on_run />
                </Fold>
            }
            .into_any()
        }
    }
}

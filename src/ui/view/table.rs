//! A table, with sorting where it asks for it, and its download.

use super::control::button;
use super::line::line;
use crate::report::{Block, Cell, Column, Table, prose};
use crate::ui::app::App;
use crate::ui::browser::download;
use leptos::prelude::*;

/// The column, and whether the largest comes first.
type Sorting = Option<(usize, bool)>;

/// `block` is a table or a chart.
pub fn table(app: App, block: Memo<Block>) -> AnyView {
    let sorting = RwSignal::new(None);
    let save = move || {
        if let Some(table) = block.read().as_table() {
            // The byte order mark tells spreadsheets that this is UTF-8.
            let text = format!("\u{feff}{}", prose::csv(table));
            app.notify_of(download::text(&file_name(table, "csv"), download::CSV, &text));
        }
    };
    let content = move || block.read().as_table().map(|table| grid(app, table, sorting));
    let title = move || block.read().as_table().map(|table| table.title.clone());
    view! {
        <div class="table">
            <div class="scroller" role="group" tabindex="0" aria-label=title>{content}</div>
            {button("Download CSV", "link save", save)}
        </div>
    }
    .into_any()
}

pub fn file_name(table: &Table, extension: &str) -> String {
    let words =
        table.title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    format!("tokenpace-{}.{extension}", words.collect::<Vec<_>>().join("-").to_ascii_lowercase())
}

fn class(column: &Column) -> &'static str {
    if column.unit.is_some() { "number" } else { "text" }
}

fn grid(app: App, table: &Table, sorting: RwSignal<Sorting>) -> impl IntoView + use<> {
    let sorted = sorting.get().filter(|_| table.sortable);
    let heading = |(index, column): (usize, &Column)| {
        let descending = sorted.filter(|&(by, _)| by == index).map(|(_, down)| down);
        let next = descending.map_or(column.unit.is_some(), |now| !now);
        let name = match table.sortable {
            true => button(column.name, "sort", move || sorting.set(Some((index, next)))),
            false => column.name.into_any(),
        };
        let order = descending.map(|down| if down { "descending" } else { "ascending" });
        view! { <th scope="col" class=class(column) aria-sort=order>{name}</th> }
    };
    let cell = |(index, (cell, column)): (usize, (&Cell, &Column))| match index {
        0 => view! { <th scope="row">{line(app, &cell.line)}</th> }.into_any(),
        _ => view! { <td class=class(column)>{line(app, &cell.line)}</td> }.into_any(),
    };
    let row = |index: usize| {
        let cells =
            table.rows[index].iter().zip(&table.columns).enumerate().map(cell).collect_view();
        view! { <tr class=(table.selected == Some(index)).then_some("selected")>{cells}</tr> }
    };
    view! {
        <table>
            <caption>{table.title.clone()}</caption>
            <thead><tr>{table.columns.iter().enumerate().map(heading).collect_view()}</tr></thead>
            <tbody>{table.order(sorted).into_iter().map(row).collect_view()}</tbody>
        </table>
    }
}

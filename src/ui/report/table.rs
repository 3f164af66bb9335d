//! A table, with sorting where it asks for it, and its download. On a narrow screen the style
//! sheet turns each row of a wide table into a card, labelled from `data-label`.

use super::Spans;
use crate::report::{Cell, Column, Table, prose};
use crate::ui::browser::download;
use crate::ui::keyed::{follow, with_keys};
use crate::ui::page::use_page;
use leptos::either::Either;
use leptos::prelude::*;
use std::sync::Arc;

/// The most columns that fit side by side on a phone.
const NARROW_COLUMNS: usize = 3;

/// The column, and whether the largest comes first.
type Sorting = Option<(usize, bool)>;

#[derive(Clone, PartialEq)]
struct Row {
    cells: Vec<(Cell, Column)>,
    is_selected: bool,
}

#[component]
pub fn TableView(
    #[prop(into)] table: Signal<Arc<Table>>,
    /// Other downloads, to stand beside the table's own.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    let page = use_page();
    let sorting = RwSignal::new(None);
    let title = move || table.read().title.clone();
    let headings = Memo::new(move |_| (table.read().columns.clone(), table.read().sortable));
    let headings = move || {
        let (columns, sortable) = headings.get();
        let heading = |(index, column)| view! { <Heading column index sortable sorting /> };
        columns.into_iter().enumerate().map(heading).collect_view()
    };
    let rows = Memo::new(move |_| {
        let table = table.read();
        let row = |index: usize| Row {
            cells: table.rows[index].iter().cloned().zip(table.columns.iter().copied()).collect(),
            is_selected: table.selected == Some(index),
        };
        with_keys(table.order(sorting.get()).into_iter().map(row), |row| row.cells[0].0.line.text())
    });
    let row = move |(key, first)| {
        let find =
            move || rows.read().iter().find(|(other, _)| *other == key).map(|(_, row)| row.clone());
        view! { <RowView row=follow(first, find) /> }
    };
    let save = move |_| {
        let table = table.get();
        let rows = table.order(sorting.get()).into_iter().map(|index| table.rows[index].clone());
        let table = Table { rows: rows.collect(), ..Table::clone(&table) };
        // The byte order mark tells spreadsheets that this is UTF-8.
        let text = format!("\u{feff}{}", prose::csv(&table));
        page.notify_of(download::text(&file_name(&table, "csv"), download::CSV, &text));
    };
    let is_wide = move || table.read().columns.len() > NARROW_COLUMNS;

    view! {
        <div class="table" class:wide=is_wide>
            <div class="scroller" role="group" tabindex="0" aria-label=title>
                <table>
                    <caption>{title}</caption>
                    <thead>
                        <tr>{headings}</tr>
                    </thead>
                    <tbody>
                        <For each=move || rows.get() key=|(key, _)| key.clone() children=row />
                    </tbody>
                </table>
            </div>
            {move || table.read().footnote.map(|text| view! { <p class="note">{text}</p> })}
            <div class="downloads">
                <button class="link" on:click=save>
                    "Download CSV"
                </button>
                {children.map(|children| children())}
            </div>
        </div>
    }
}

#[component]
fn Heading(
    column: Column,
    index: usize,
    sortable: bool,
    sorting: RwSignal<Sorting>,
) -> impl IntoView {
    let is_descending = move || sorting.get().filter(|&(by, _)| by == index).map(|(_, down)| down);
    // Figures start with the largest, and names with A.
    let sort = move |_| {
        sorting.set(Some((index, is_descending().map_or(column.unit.is_some(), |down| !down))))
    };
    let order = move || is_descending().map(|down| if down { "descending" } else { "ascending" });
    let name = match sortable {
        true => Either::Left(view! {
            <button class="sort" on:click=sort>
                {column.name}
            </button>
        }),
        false => Either::Right(column.name),
    };
    view! {
        <th scope="col" class=class(column) aria-sort=order>
            {name}
        </th>
    }
}

/// A table that neither changes nor downloads, for a page without wasm.
#[component]
pub fn FixedTable(table: Table) -> impl IntoView {
    let Table { title, columns, rows, .. } = table;
    let heading =
        |&column: &Column| view! { <th scope="col" class=class(column)>{column.name}</th> };
    let row =
        |row: Vec<Cell>| view! { <tr>{cells(row.into_iter().zip(columns.clone()).collect())}</tr> };
    let (headings, rows) =
        (columns.iter().map(heading).collect_view(), rows.into_iter().map(row).collect_view());
    view! {
        <div class="table" class:wide={columns.len() > NARROW_COLUMNS}>
            <table>
                <caption>{title}</caption>
                <thead><tr>{headings}</tr></thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
    }
}

#[component]
fn RowView(row: Memo<Row>) -> impl IntoView {
    view! { <tr class:selected=move || row.read().is_selected>{move || cells(row.get().cells)}</tr> }
}

fn cells(row: Vec<(Cell, Column)>) -> impl IntoView {
    let cell = |(index, (Cell { line, .. }, column)): (usize, (Cell, Column))| match index {
        0 => Either::Left(view! {
            <th scope="row" data-label=column.name class=class(column)>
                <Spans line />
            </th>
        }),
        _ => Either::Right(view! {
            <td data-label=column.name class=class(column)>
                <Spans line />
            </td>
        }),
    };
    row.into_iter().enumerate().map(cell).collect_view()
}

fn class(column: Column) -> &'static str {
    if column.unit.is_some() { "number" } else { "text" }
}

pub fn file_name(table: &Table, extension: &str) -> String {
    let words =
        table.title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    format!("tokenpace-{}.{extension}", words.collect::<Vec<_>>().join("-").to_ascii_lowercase())
}

//! Reports as text: for a terminal, a forum post or a spreadsheet.

use super::{Block, Cell, Column, Line, Span, Table};
use crate::text::{figure, records};

/// Figures are bare numbers in the heading's unit.
pub fn csv(table: &Table) -> String {
    let heading = |column: &Column| match column.unit.filter(|unit| !unit.is_empty()) {
        Some(unit) => format!("{} ({unit})", column.name),
        None => column.name.to_owned(),
    };
    let source = |span: &Span| match span {
        Span::Link { text, address } if address.starts_with("http") => {
            format!("{text} <{address}>")
        }
        other => other.text().to_owned(),
    };
    let cell = |cell: &Cell| match cell.value {
        Some(value) if value.fract() == 0.0 => value.to_string(),
        Some(value) => figure::rounded(value, 6).to_string(),
        None if *cell == Cell::blank() => String::new(),
        None => cell.line.0.iter().map(source).collect(),
    };
    let rows = table.rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>());
    let header: Vec<String> = table.columns.iter().map(heading).collect();
    [header].into_iter().chain(rows).map(records::line).collect()
}

/// Charts appear as their tables, and what is folded on the page is left out.
pub fn markdown(blocks: &[Block]) -> String {
    let block = |block: &Block| match block {
        Block::Heading(heading) => Some(format!("**{}**\n", escaped(heading))),
        _ => {
            let paragraph = block.line().map(markdown_line);
            paragraph.or(block.as_table().map(markdown_table))
        }
    };
    blocks.iter().filter_map(block).collect::<Vec<_>>().join("\n")
}

/// Code is never a user's text, and is left as it is so that it can be pasted into a shell.
fn markdown_line(Line(spans): &Line) -> String {
    let span = |span: &Span| match span {
        Span::Code(code) => format!("`{code}`"),
        other => escaped(other.text()),
    };
    spans.iter().map(span).collect::<String>() + "\n"
}

pub fn markdown_table(table: &Table) -> String {
    let align = |column: &Column| if column.unit.is_some() { "--:" } else { "---" }.to_owned();
    let header = table.columns.iter().map(|column| column.name.to_owned()).collect();
    let rows =
        table.rows.iter().map(|row| row.iter().map(|cell| escaped(&cell.line.text())).collect());
    let lines = [header, table.columns.iter().map(align).collect()].into_iter().chain(rows);
    lines.map(|cells: Vec<String>| format!("| {} |\n", cells.join(" | "))).collect()
}

fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '!' | '$' => format!("\\{c}"),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

/// Charts appear as their tables, and what is folded on the page is left out.
pub fn plain(blocks: &[Block]) -> String {
    let block = |block: &Block| match block {
        Block::Heading(heading) => Some(format!("{heading}\n")),
        _ => block.line().map(|line| line.text() + "\n").or(block.as_table().map(aligned)),
    };
    blocks.iter().filter_map(block).collect::<Vec<_>>().join("\n")
}

fn aligned(table: &Table) -> String {
    let header = table.columns.iter().map(|column| column.name.to_owned()).collect();
    let rows = table.rows.iter().map(|row| row.iter().map(|cell| cell.line.text()).collect());
    let rows: Vec<Vec<String>> = [header].into_iter().chain(rows).collect();
    let width = |index: usize| rows.iter().map(|row| row[index].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..table.columns.len()).map(width).collect();
    let pad = |((text, &width), column): ((&String, &usize), &Column)| match column.unit {
        Some(_) => format!("{text:>width$}"),
        None => format!("{text:<width$}"),
    };
    let line = |row: &Vec<String>| {
        let cells: Vec<_> = row.iter().zip(&widths).zip(&table.columns).map(pad).collect();
        format!("{}\n", cells.join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}

//! Markdown tables among log lines, as llama.cpp's benchmarks print them.

use super::BenchError;
use super::context::Context;
use super::error::{Damage, Place};
use super::fields::Row;

const MAX_COLUMNS: usize = 64;

/// Calls `read` for each row of each table that has all the `wanted` columns, with its cells by
/// their headings in lower case, and with what the lines before it said.
pub fn each_row(
    text: &str,
    wanted: &[&str],
    mut read: impl FnMut(Place, Row, &Context) -> Result<(), BenchError>,
) -> Result<(), BenchError> {
    if !text.to_ascii_lowercase().contains(wanted[0]) {
        return Ok(());
    }
    let (mut header, mut context) = (Vec::<String>::new(), Context::of(text));
    let (mut header_line, mut is_closed) = ("", false);
    for (number, line) in (1..).zip(text.lines()) {
        let mut cells = cells(line);
        let has = |name: &&str| cells.iter().any(|cell| cell.eq_ignore_ascii_case(name));
        if wanted.iter().all(has) {
            header = cells.iter().map(|cell| cell.to_ascii_lowercase()).collect();
            // What follows the last speed or time is a log line that ran into the row.
            let last = header.iter().rposition(|it| it.ends_with("t/s") || it.ends_with("(ms)"));
            let end = last.map_or(header.len(), |last| last + 1);
            (header_line, is_closed) = (line, line.contains('|') && header.len() > end);
            header.truncate(end);
        } else if header.is_empty() || !is_row(line, &cells, header_line) {
            context.follow(line);
        } else {
            let width = header.len() + usize::from(is_closed);
            rejoin_pattern(&header, &mut cells, width);
            if cells.len() != width && (is_closed || !has_only_blanks_after(&cells, width)) {
                return Err(Damage::Misaligned.at_line(number));
            }
            let cell = |name: &str| {
                let index = header.iter().position(|heading| heading == name);
                index.map(|index| cells[index].clone()).unwrap_or_default()
            };
            read(Place::Line(number), &cell, &context)?;
        }
    }
    Ok(())
}

/// A row between bars has an empty cell at each end.
fn cells(line: &str) -> Vec<String> {
    let line = line.replace("\\|", "|").replace("\\_", "_");
    let separator = if line.contains('|') { '|' } else { '\t' };
    line.split(separator).take(MAX_COLUMNS).map(|cell| cell.trim().to_owned()).collect()
}

/// Whether a line is laid out as the header is, and is no rule. Logs have a few bars too.
fn is_row(line: &str, cells: &[String], header_line: &str) -> bool {
    let has_figures = cells.iter().skip(1).any(|cell| cell.contains(|c: char| c.is_ascii_digit()));
    let is_test = |cell: &String| matches!(cell.get(..2), Some("pp" | "tg"));
    let is_alike = match header_line.starts_with('|') {
        true => line.starts_with('|'),
        false => cells.len() == self::cells(header_line).len(),
    };
    has_figures && (is_alike || (cells.len() > 3 && cells.iter().any(is_test)))
}

fn has_only_blanks_after(cells: &[String], width: usize) -> bool {
    cells.get(width..).is_some_and(|rest| rest.iter().all(String::is_empty))
}

/// The pattern of a tensor override may have bars of its own.
fn rejoin_pattern(header: &[String], cells: &mut Vec<String>, width: usize) {
    if let Some(start) = header.iter().position(|heading| heading == "ot")
        && cells.len() > width
    {
        let pieces = start..=start + cells.len() - width;
        let whole = cells[pieces.clone()].join("|");
        cells.splice(pieces, [whole]);
    }
}

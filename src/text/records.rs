//! Users' CSV, as programs write it and as spreadsheets save it again.

use super::{number, quoted, squeezed};
use csv::StringRecord;
use itertools::Itertools;
use serde::de::DeserializeOwned;

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RecordError {
    #[error("no header row has a column named {}", quoted(.0))]
    NoHeader(&'static str),
    #[error("the header has no column named {}", quoted(.0))]
    NoColumn(&'static str),
    #[error("it has more cells than the header; is a separator not quoted?")]
    ExtraCells,
    #[error("the header names one of its columns twice")]
    RepeatedColumn,
}

/// A table with named columns.
pub struct Records {
    pub header: Vec<String>,
    pub separator: char,
    /// The header in `snake_case`.
    names: StringRecord,
    /// Each row's line number and cells.
    rows: Vec<(usize, Vec<String>)>,
}

/// One row of a table.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub names: &'a StringRecord,
    pub line: usize,
    pub cells: &'a [String],
}

impl Records {
    /// Finds the header by a column that it must have, under any title rows, and takes the
    /// separator from it. Empty rows, comments, fences and repeats of the header are passed over.
    pub fn read(text: &str, column: &'static str) -> Result<Self, RecordError> {
        let (text, wanted) = (text.replace("\r\n", "\n").replace('\r', "\n"), squeezed(column));
        let is_wanted = |cell: &str| cell.len() < 64 && squeezed(cell) == wanted;
        let mut candidates = text.lines().enumerate().cartesian_product(SEPARATORS);
        let ((titles, _), separator) = candidates
            .find(|&((_, line), mark)| line.contains(mark) && line.split(mark).any(is_wanted))
            .ok_or(RecordError::NoHeader(column))?;
        let table: String = text.split_inclusive('\n').skip(titles).collect();
        let mut rows = split(&table, separator).map(|(line, cells)| (titles + line, cells));
        let (_, header) = rows.next().unwrap_or_default();
        let holds_data = |cells: &[String]| {
            let is_comment = cells.first().is_some_and(|cell| cell.starts_with(['#', '`']));
            let has_text = cells.iter().any(|cell| cell.contains(|c| c != '-' && c != ':'));
            has_text && !is_comment && *cells != header
        };
        Ok(Self {
            rows: rows.filter(|(_, cells)| holds_data(cells)).collect(),
            names: header.iter().map(|name| name.to_lowercase().replace([' ', '-'], "_")).collect(),
            header,
            separator,
        })
    }

    /// Gives a column the name among `columns` that has its letters: `weights_gb` for "Weights (GB)".
    /// Returns the headings that are none of them.
    pub fn name_columns(&mut self, columns: &[&str]) -> Vec<String> {
        let find = |name: &str| columns.iter().find(|it| squeezed(it) == squeezed(name)).copied();
        self.names = self.names.iter().map(|name| find(name).unwrap_or(name)).collect();
        self.header.iter().filter(|name| find(name).is_none()).cloned().collect()
    }

    pub fn has(&self, column: &str) -> bool {
        self.names.iter().contains(&column)
    }

    pub fn iter(&self) -> impl Iterator<Item = Record<'_>> {
        self.rows.iter().map(|(line, cells)| Record { names: &self.names, line: *line, cells })
    }
}

impl<'a> Record<'a> {
    /// The cell under `column`, or nothing if the row or the table lacks it.
    pub fn text(&self, column: &str) -> &'a str {
        let index = self.names.iter().position(|name| name == column);
        index.and_then(|index| self.cells.get(index)).map_or("", String::as_str)
    }

    /// Whether the row has text beyond the header's last column, as when a comma is not quoted.
    pub fn overflows(&self) -> bool {
        self.cells.iter().skip(self.names.len()).any(|cell| !cell.is_empty())
    }

    /// The row as a struct whose fields are all text and may all be missing.
    pub fn deserialize<Row: DeserializeOwned>(&self) -> Result<Row, RecordError> {
        if self.overflows() {
            return Err(RecordError::ExtraCells);
        }
        let cells = self.cells.iter().map(String::as_str).pad_using(self.names.len(), |_| "");
        let row = StringRecord::from_iter(cells).deserialize(Some(self.names));
        row.map_err(|_| RecordError::RepeatedColumn)
    }
}

/// Each row's line number and trimmed cells.
fn split(text: &str, separator: char) -> impl Iterator<Item = (usize, Vec<String>)> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator as u8).has_headers(false).flexible(true);
    builder.from_reader(text.as_bytes()).into_records().flatten().map(|record| {
        // The reader places a row where it began to look for it, which is before any empty lines.
        let (line, byte) = record.position().map_or((0, 0), |at| (at.line(), at.byte()));
        let empty_lines = text.bytes().skip(byte as usize).take_while(|&byte| byte == b'\n');
        (line as usize + empty_lines.count(), record.iter().map(tidy).collect())
    })
}

/// A space before an opening quote keeps the reader from seeing it as one.
fn tidy(cell: &str) -> String {
    let spaced = cell.trim().strip_prefix('"').filter(|_| cell.starts_with(' '));
    spaced.and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell).trim().to_owned()
}

/// `None` for a cell that is empty, or says so as spreadsheets and data frames do.
pub fn unless_blank(cell: &str) -> Option<&str> {
    let blanks = ["", "-", "na", "n/a", "#n/a", "nan", "null", "none"];
    Some(cell).filter(|cell| !blanks.iter().any(|blank| cell.eq_ignore_ascii_case(blank)))
}

/// One CSV line in which users' text stays text. A cell that a spreadsheet would run as a formula
/// gets a leading apostrophe, and one with any separator is quoted, whatever the reader's locale.
pub fn line(cells: impl IntoIterator<Item: AsRef<str>>) -> String {
    let write = |cell: &str| {
        let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@'])
            && cell.len() > 1
            && number::plain(cell).is_err();
        let cell = if is_formula { format!("'{cell}") } else { cell.into() };
        if cell.contains([',', ';', '\t', '"', '\n', '\r']) {
            format!("\"{}\"", cell.replace('"', "\"\""))
        } else {
            cell
        }
    };
    cells.into_iter().map(|cell| write(cell.as_ref())).join(",") + "\n"
}

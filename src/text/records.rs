//! CSV, as programs write it and as spreadsheets save it again.

use super::{number, quoted, squeezed};
use csv_core::{ReadFieldResult, ReaderBuilder};

/// A table with named columns.
pub struct Records {
    pub header: Vec<String>,
    names: Vec<String>,
    rows: Vec<(usize, Vec<String>)>,
}

/// One row of a table.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    names: &'a [String],
    pub line: usize,
    pub cells: &'a [String],
}

impl Records {
    /// Finds the header by a column that it must have, under any title rows, and takes the
    /// separator from it. Empty rows, comments, fences and repeats of the header are passed over.
    pub fn read(text: &str, column: &str) -> Result<Self, String> {
        let wanted = squeezed(column);
        let mut offset = 0;
        for (index, line) in text.split_inclusive('\n').enumerate() {
            for separator in [',', ';', '\t', '|'] {
                let names_it = |cell: &str| cell.len() < 64 && squeezed(cell) == wanted;
                if line.contains(separator) && line.split(separator).any(names_it) {
                    return Ok(Self::from_header(&text[offset..], separator, index + 1));
                }
            }
            offset += line.len();
        }
        Err(format!("no header row has a column named {}", quoted(column)))
    }

    /// One of the project's own data files, whose first line is its header.
    pub fn shipped(text: &str) -> Self {
        Self::from_header(text, ',', 1)
    }

    fn from_header(text: &str, separator: char, first_line: usize) -> Self {
        let mut rows = split(text, separator as u8, first_line).into_iter();
        let header = rows.next().unwrap_or_default().1;
        let holds_data = |cells: &[String]| {
            let is_comment = cells.first().is_some_and(|cell| cell.starts_with(['#', '`']));
            let has_text = cells.iter().any(|cell| cell.contains(|c| c != '-' && c != ':'));
            has_text && !is_comment && *cells != header
        };
        Self {
            rows: rows.filter(|(_, cells)| holds_data(cells)).collect(),
            names: header.iter().map(|name| column_name(name)).collect(),
            header,
        }
    }

    pub fn has(&self, column: &str) -> bool {
        self.names.iter().any(|name| name == column)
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

    /// A cell of a shipped file as a number.
    pub fn number(&self, column: &str) -> Option<f64> {
        number::plain(self.text(column))
    }

    /// A cell that a person may have typed, as a whole number; `None` if it is blank.
    pub fn count(&self, column: &str) -> Result<Option<f64>, String> {
        // Data frames save a column of counts as `512.000`, which is not 512,000.
        let plain = |text: &str| number::count(text.strip_suffix(".000").unwrap_or(text));
        self.typed(column, plain, "a whole number")
    }

    /// A cell that a person may have typed, as a number; `None` if it is blank.
    pub fn decimal(&self, column: &str) -> Result<Option<f64>, String> {
        self.typed(column, number::decimal, "a number")
    }

    fn typed(
        &self,
        column: &str,
        parse: fn(&str) -> Option<f64>,
        expected: &str,
    ) -> Result<Option<f64>, String> {
        let text = self.text(column);
        if is_blank(text) {
            return Ok(None);
        }
        let problem = || format!("{column} is {}, which is not {expected}", quoted(text));
        parse(text).map(Some).ok_or_else(problem)
    }

    /// Whether the row has text beyond the header's last column, as when a comma is not quoted.
    pub fn overflows(&self) -> bool {
        self.cells.iter().skip(self.names.len()).any(|cell| !cell.is_empty())
    }
}

/// Whether a cell is empty, or says so as spreadsheets and data frames do.
pub fn is_blank(cell: &str) -> bool {
    let blanks = ["", "-", "na", "n/a", "#n/a", "nan", "null", "none"];
    blanks.iter().any(|blank| cell.eq_ignore_ascii_case(blank))
}

fn column_name(heading: &str) -> String {
    heading.to_ascii_lowercase().replace([' ', '-'], "_")
}

fn split(text: &str, separator: u8, first_line: usize) -> Vec<(usize, Vec<String>)> {
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let mut input = text.as_bytes();
    let mut field = vec![0; input.len() + 1];
    let (mut rows, mut cells, mut filled, mut line) = (Vec::new(), Vec::new(), 0, first_line);
    loop {
        if cells.is_empty() && filled == 0 {
            let blank_lines = input.iter().take_while(|&&byte| byte == b'\n').count();
            line = first_line + reader.line() as usize - 1 + blank_lines;
        }
        let (result, read, written) = reader.read_field(input, &mut field[filled..]);
        input = &input[read..];
        filled += written;
        match result {
            ReadFieldResult::InputEmpty => {}
            ReadFieldResult::End | ReadFieldResult::OutputFull => return rows,
            ReadFieldResult::Field { record_end } => {
                let cell = String::from_utf8_lossy(&field[..filled]);
                // A space before an opening quote keeps the reader from seeing it as one.
                let spaced = cell.trim().strip_prefix('"').filter(|_| cell.starts_with(' '));
                let unquoted = spaced.and_then(|rest| rest.strip_suffix('"'));
                cells.push(unquoted.unwrap_or(&cell).trim().to_owned());
                filled = 0;
                if record_end {
                    rows.push((line, std::mem::take(&mut cells)));
                }
            }
        }
    }
}

/// One CSV line. A cell that a spreadsheet would run as a formula gets a leading apostrophe.
pub fn line(cells: &[String]) -> String {
    let write = |cell: &String| {
        let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@'])
            && cell.len() > 1
            && number::plain(cell).is_none();
        let cell = if is_formula { format!("'{cell}") } else { cell.clone() };
        if cell.contains([',', ';', '\t', '"', '\n', '\r']) {
            format!("\"{}\"", cell.replace('"', "\"\""))
        } else {
            cell
        }
    };
    cells.iter().map(write).collect::<Vec<_>>().join(",") + "\n"
}

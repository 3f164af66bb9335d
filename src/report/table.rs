//! Tables, whose cells keep their figures for sorting and for CSV.

use super::Line;
use crate::text::figure;
use crate::units::Seconds;

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub line: Line,
    /// In the column's unit, for sorting and for CSV.
    pub value: Option<f64>,
}

/// A row of anything that converts into a [`Cell`].
macro_rules! cells {
    ($($cell:expr),* $(,)?) => {
        vec![$($crate::report::Cell::from($cell)),*]
    };
}
pub(crate) use cells;

impl<T: Into<Line>> From<T> for Cell {
    fn from(line: T) -> Self {
        Self { line: line.into(), value: None }
    }
}

impl From<Seconds> for Cell {
    fn from(time: Seconds) -> Self {
        Self::number(time.0, figure::time(time))
    }
}

impl From<u32> for Cell {
    fn from(count: u32) -> Self {
        Self::number(count.into(), figure::whole(count))
    }
}

impl Cell {
    pub fn number(value: f64, shown: String) -> Self {
        Self { value: Some(value), line: shown.into() }
    }

    /// An estimated speed, in tokens a second.
    pub fn rate(value: f64) -> Self {
        Self::number(value, figure::rough(value))
    }

    pub fn blank() -> Self {
        "–".into()
    }

    pub fn maybe(value: Option<f64>, show: fn(f64) -> String) -> Self {
        value.map_or_else(Self::blank, |value| Self::number(value, show(value)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Column {
    pub name: &'static str,
    /// Set for a column of figures, though it may be empty. CSV puts it in the heading.
    pub unit: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub title: String,
    pub columns: Vec<Column>,
    /// The first cell of a row names it.
    pub rows: Vec<Vec<Cell>>,
    pub sortable: bool,
    pub selected: Option<usize>,
    pub footnote: Option<&'static str>,
}

impl Table {
    /// `columns` is such as `Chip|Total [s]|Runs []`, where brackets mark figures and their unit.
    pub fn new(
        title: impl Into<String>,
        columns: &'static str,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        let column = |heading: &'static str| match heading.split_once(" [") {
            Some((name, unit)) => Column { name, unit: unit.strip_suffix(']') },
            None => Column { name: heading, unit: None },
        };
        let (columns, rows) = (columns.split('|').map(column).collect(), Vec::from_iter(rows));
        Self { title: title.into(), columns, rows, sortable: false, selected: None, footnote: None }
    }

    /// The rows' indices, sorted by a column and whether the largest comes first. Rows without a
    /// figure stay last.
    pub fn order(&self, sorting: Option<(usize, bool)>) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.rows.len()).collect();
        let Some((column, descending)) = sorting else { return order };
        order.sort_by(|&a, &b| {
            let (a, b) = (&self.rows[a][column], &self.rows[b][column]);
            let ascending = match (a.value, b.value) {
                (Some(a), Some(b)) => a.total_cmp(&b),
                (None, None) => a.line.text().cmp(&b.line.text()),
                (a, b) => return a.is_none().cmp(&b.is_none()),
            };
            if descending { ascending.reverse() } else { ascending }
        });
        order
    }
}

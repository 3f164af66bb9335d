//! What reports are made of. Users' text only ever sits inside these values, never in markup.

use super::Drawing;
use crate::estimate::Limit;
use std::sync::Arc;

/// Capacity, bandwidth and compute keep one hue each, everywhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hue {
    Capacity,
    Bandwidth,
    Compute,
    Ink,
    Muted,
}

impl From<Limit> for Hue {
    fn from(limit: Limit) -> Self {
        match limit {
            Limit::Capacity => Self::Capacity,
            Limit::Bandwidth => Self::Bandwidth,
            Limit::Compute => Self::Compute,
        }
    }
}

impl Hue {
    pub fn name(self) -> &'static str {
        match self {
            Self::Capacity => "capacity",
            Self::Bandwidth => "bandwidth",
            Self::Compute => "compute",
            Self::Ink => "ink",
            Self::Muted => "muted",
        }
    }

    pub fn on(self, text: impl Into<String>) -> Span {
        Span::Hued(self, text.into())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Span {
    Text(String),
    Hued(Hue, String),
    Code(String),
    /// An address elsewhere, or a whole scenario's link.
    Link {
        text: String,
        address: String,
    },
    /// Applies a query to the scenario; with `reveal`, also shows the explorer.
    Action {
        text: String,
        query: String,
        reveal: bool,
    },
    /// A figure that the user can type, as one `entry` of the list under a link's `key`.
    Entry {
        label: String,
        key: &'static str,
        entry: String,
        value: String,
    },
}

impl Span {
    pub fn action(text: impl Into<String>, query: String) -> Self {
        Self::Action { text: text.into(), query, reveal: false }
    }

    pub fn link(text: impl Into<String>, address: impl Into<String>) -> Self {
        Self::Link { text: text.into(), address: address.into() }
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Text(text) | Self::Hued(_, text) | Self::Code(text) => text,
            Self::Link { text, .. } | Self::Action { text, .. } => text,
            Self::Entry { value, .. } => value,
        }
    }
}

impl From<&str> for Span {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Span {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<Limit> for Span {
    fn from(limit: Limit) -> Self {
        Hue::from(limit).on(Hue::from(limit).name())
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line(pub Vec<Span>);

/// A [`Line`] of anything that converts into a [`Span`].
macro_rules! spans {
    ($($span:expr),* $(,)?) => {
        $crate::report::Line(vec![$($crate::report::Span::from($span)),*])
    };
}
pub(super) use spans;

impl Line {
    pub fn push(&mut self, span: impl Into<Span>) {
        self.0.push(span.into());
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn text(&self) -> String {
        self.0.iter().map(Span::text).collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub line: Line,
    /// In the column's unit, for sorting and for CSV.
    pub value: Option<f64>,
}

impl Cell {
    pub fn text(span: impl Into<Span>) -> Self {
        Self { line: Line(vec![span.into()]), value: None }
    }

    pub fn number(value: f64, shown: impl Into<Span>) -> Self {
        Self { value: Some(value), ..Self::text(shown) }
    }

    pub fn blank() -> Self {
        Self::text("–")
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
}

impl Table {
    /// `columns` is such as `Chip|Total [s]|Runs []`, where brackets mark figures and their unit.
    pub fn new(title: impl Into<String>, columns: &'static str, rows: Vec<Vec<Cell>>) -> Self {
        let column = |heading: &'static str| match heading.split_once(" [") {
            Some((name, unit)) => Column { name, unit: unit.strip_suffix(']') },
            None => Column { name: heading, unit: None },
        };
        let columns = columns.split('|').map(column).collect();
        Self { title: title.into(), columns, rows, sortable: false, selected: None }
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

/// A drawing, with its numbers as a table. The table's title is the chart's.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub drawing: Drawing,
    pub table: Table,
    /// What it takes as given, where that is not the scenario.
    pub assumptions: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    Heading(String),
    /// The sentence that answers a question.
    Answer(Line),
    Paragraph(Line),
    Note(Line),
    Formula(Line),
    Table(Arc<Table>),
    Chart(Arc<Chart>),
    /// Shown on request.
    Fold(String, Arc<Vec<Block>>),
}

impl Block {
    pub fn note(text: impl Into<Span>) -> Self {
        Self::Note(Line(vec![text.into()]))
    }

    pub fn table(table: Table) -> Self {
        Self::Table(Arc::new(table))
    }

    pub fn chart(drawing: impl Into<Drawing>, table: Table) -> Self {
        Self::Chart(Arc::new(Chart { drawing: drawing.into(), table, assumptions: None }))
    }

    pub fn line(&self) -> Option<&Line> {
        match self {
            Self::Answer(line) | Self::Paragraph(line) | Self::Note(line) | Self::Formula(line) => {
                Some(line)
            }
            _ => None,
        }
    }

    pub fn as_chart(&self) -> Option<&Chart> {
        if let Self::Chart(chart) = self { Some(chart) } else { None }
    }

    /// A table, or a chart's numbers.
    pub fn as_table(&self) -> Option<&Table> {
        if let Self::Table(table) = self {
            Some(table)
        } else {
            self.as_chart().map(|it| &it.table)
        }
    }

    /// Gives a chart assumptions of its own.
    pub fn assuming(mut self, assumptions: impl Into<String>) -> Self {
        if let Self::Chart(chart) = &mut self {
            Arc::make_mut(chart).assumptions = Some(assumptions.into());
        }
        self
    }
}

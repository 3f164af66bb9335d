//! The blocks that a report is a list of.

use super::{Drawing, Line, Table};
use std::sync::Arc;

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
    Fold(String, Arc<Block>),
}

impl Block {
    pub fn note(text: impl Into<Line>) -> Self {
        Self::Note(text.into())
    }

    pub fn fold(title: impl Into<String>, content: Self) -> Self {
        Self::Fold(title.into(), Arc::new(content))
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

    /// The first sentence among `blocks`, as plain text.
    pub fn headline(blocks: &[Self]) -> String {
        blocks.iter().find_map(Self::line).map(Line::text).unwrap_or_default()
    }

    pub fn as_chart(&self) -> Option<&Chart> {
        if let Self::Chart(chart) = self { Some(chart) } else { None }
    }

    /// A table, or a chart's numbers.
    pub fn as_table(&self) -> Option<&Table> {
        if let Self::Table(table) = self {
            Some(table)
        } else {
            self.as_chart().map(|chart| &chart.table)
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

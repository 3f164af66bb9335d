//! A scenario's results as sentences, tables and chart data, for the page, exports and CLI alike.

pub mod accuracy;
mod block;
pub mod chips;
pub mod detail;
pub mod document;
mod drawing;
pub mod explorer;
pub mod guide;
pub mod own;
pub mod plan;
pub mod prose;
pub mod runs;
mod verdict;
mod warnings;
mod words;

pub use block::{Block, Cell, Chart, Column, Hue, Line, Span, Table};
pub use drawing::{Axis, Bar, Bars, Drawing, Mark, Plot, Segment, Series, Zone};
use verdict::verdict;
pub use warnings::warnings;
pub use words::{assumptions, model_size, modifiers, workload_assumptions};

#[cfg(test)]
mod tests;

//! The forms that an answer takes, for the page, exports and the CLI alike: lines, blocks, tables, rows
//! and chart data, with their writers and the words that several views share.

pub mod bars;
mod block;
mod drawing;
pub mod json;
mod line;
pub mod problems;
pub mod prose;
pub mod race;
mod row;
mod steps;
pub mod suggestions;
mod table;
pub mod words;

pub use block::{Block, Chart};
pub use drawing::{
    Axis, Bar, Bars, Choice, Drawing, Mark, Plot, Segment, Series, Stripe, StripeKind, Zone,
};
pub(crate) use line::sentence;
pub use line::{Action, Hue, Line, Span};
pub use row::{Extra, Figure, Row, RowResult, Times};
pub(crate) use table::cells;
pub use table::{Cell, Column, Table};

//! A scenario's results as sentences, tables and chart data, for the page, exports and CLI alike.

pub mod accuracy;
mod block;
pub mod chips;
pub mod comparison;
pub mod detail;
mod drawing;
pub mod explorer;
pub mod guide;
pub mod json;
mod line;
pub mod machine;
pub mod offers;
pub mod onward;
pub mod own;
pub mod plan;
mod problems;
pub mod prose;
pub mod race;
pub mod runs;
pub mod share;
pub mod suggestions;
mod table;
mod verdict;
mod warnings;
mod words;

pub use block::{Block, Chart};
pub use drawing::{
    Axis, Bar, Bars, Choice, Drawing, Mark, Plot, Segment, Series, Stripe, StripeKind, Zone,
};
use line::sentence;
pub use line::{Action, Hue, Line, Span};
use table::cells;
pub use table::{Cell, Column, Table};
use verdict::verdict;
pub use warnings::warnings;
pub use words::{answer_length, assumptions, class_name, model_summary, modifiers, prompt_length};

#[cfg(test)]
mod tests;

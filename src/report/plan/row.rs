//! The row that all three questions list their machines in.

use crate::catalog::Setup;
use crate::report::comparison::{Figure, Standing};
use crate::report::{Action, Block, Chart, Line};
use std::sync::Arc;

#[derive(Clone, PartialEq)]
pub struct PlanRow {
    pub setup: Setup,
    pub name: String,
    /// What sets it apart, such as "Cheapest". It may be empty.
    pub tag: String,
    /// "Strix Halo · llama.cpp".
    pub about: String,
    pub standing: Standing,
    pub price: Option<Figure>,
}

/// The answer to a question about the machines that are being compared.
#[derive(PartialEq)]
pub struct Compared {
    /// The verdict comes first.
    pub above: Vec<Block>,
    pub rows: Vec<PlanRow>,
    /// The rows as a chart, for their table and for downloads.
    pub numbers: Option<Arc<Chart>>,
    /// What the open row says, and its way to Try it.
    pub detail: Option<(Line, Action)>,
    pub below: Vec<Block>,
}

impl Compared {
    pub fn blocks(self) -> Vec<Block> {
        self.above.into_iter().chain(self.numbers.map(Block::Chart)).chain(self.below).collect()
    }
}

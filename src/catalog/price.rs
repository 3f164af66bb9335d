//! US prices, each for one memory size.

use super::{Setup, Status};
use crate::text::columns::data_before;
use crate::text::records::{Record, Records};
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PriceKind {
    Current,
    /// The price at launch, which is not what a buyer pays today.
    Launch,
    Estimate,
    Yours,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Price {
    /// For one chip.
    pub dollars: f64,
    /// What the money buys, such as "Mac Studio" or "card only".
    pub buys: String,
    pub kind: PriceKind,
    pub date: String,
    pub status: Status,
}

impl Price {
    pub fn listed(setup: &Setup) -> Option<&'static Self> {
        static ALL: LazyLock<Vec<(String, f64, Price)>> = LazyLock::new(|| {
            let read = |row: Record| {
                let price = Price {
                    dollars: row.number("usd")?,
                    buys: row.text("buys").into(),
                    kind: match row.text("kind") {
                        "current" => PriceKind::Current,
                        "launch" => PriceKind::Launch,
                        _ => PriceKind::Estimate,
                    },
                    date: row.text("date").into(),
                    status: Status::read(row.text("status")),
                };
                Some((row.text("chip").into(), row.number("memory_gb")?, price))
            };
            let table = Records::shipped(data_before!("prices.csv", "source"));
            table.iter().filter_map(read).collect()
        });
        let found = ALL.iter().find(|row| row.1 == setup.memory_gib && row.0 == setup.chip.id);
        found.map(|row| &row.2)
    }
}

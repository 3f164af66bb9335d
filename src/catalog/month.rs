//! A month of a year, which is as exact as release dates and ratings need to be.

use std::fmt;
use std::str::FromStr;

const NAMES: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// Read from `2026-10`, and shown as "October 2026".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Month {
    pub year: u32,
    /// January is 0.
    index: usize,
}

impl Month {
    pub fn a_year_before(self) -> Self {
        Self { year: self.year - 1, ..self }
    }
}

impl FromStr for Month {
    type Err = &'static str;
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = || {
            let (year, month) = text.split_once('-')?;
            let index = month.parse::<usize>().ok()?.checked_sub(1)?;
            (index < NAMES.len()).then_some(Self { year: year.parse().ok()?, index })
        };
        read().ok_or("a month is written as 2026-10")
    }
}

impl fmt::Display for Month {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", NAMES[self.index], self.year)
    }
}

serde_plain::derive_deserialize_from_fromstr!(Month, "a month");

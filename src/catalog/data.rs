//! Reads the CSV files of `assets/data/` into typed rows, by column name.

use crate::units::{Bandwidth, Compute};
use serde::de::{Deserialize, DeserializeOwned, Deserializer, Error};
use std::fmt::Display;
use std::str::FromStr;

/// A row that does not fit its type.
#[derive(Debug, thiserror::Error)]
#[error("{file}, in the row of “{first_cell}”: {cause}")]
pub struct DataError {
    file: &'static str,
    first_cell: String,
    cause: csv::Error,
}

pub fn read<Row: DeserializeOwned>(file: &'static str, text: &str) -> Result<Vec<Row>, DataError> {
    let rows = csv::Reader::from_reader(text.as_bytes()).into_deserialize();
    rows.collect::<Result<_, _>>().map_err(|cause| {
        let row = cause.position().and_then(|at| text.get(at.byte() as usize..));
        let first_cell = row.and_then(|row| row.split([',', '\n']).next()).unwrap_or("").into();
        DataError { file, first_cell, cause }
    })
}

/// The rows of a file that is compiled in.
#[expect(clippy::panic, reason = "the tests read every shipped file, so no release has a bad row")]
pub fn read_shipped<Row: DeserializeOwned>(file: &'static str, text: &str) -> Vec<Row> {
    read(file, text).unwrap_or_else(|error| panic!("{error}"))
}

/// `shipped!(Row, "file.csv")` is a `&'static [Row]`, read from `assets/data/` on first use.
macro_rules! shipped {
    ($row:ty, $file:literal) => {{
        static ROWS: std::sync::LazyLock<Vec<$row>> = std::sync::LazyLock::new(|| {
            let text = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/data/", $file));
            $crate::catalog::data::read_shipped($file, text)
        });
        ROWS.as_slice()
    }};
}
pub(crate) use shipped;

/// Gives a type with an `id` its rows, and lets a cell of another file name one of them.
macro_rules! table {
    ($row:ident, $file:literal) => {
        impl $row {
            pub fn all() -> &'static [Self] {
                $crate::catalog::data::shipped!($row, $file)
            }

            pub fn with_id(id: &str) -> Option<&'static Self> {
                Self::all().iter().find(|row| row.id.eq_ignore_ascii_case(id))
            }
        }

        impl<'de> serde::Deserialize<'de> for &'static $row {
            fn deserialize<D: serde::Deserializer<'de>>(cell: D) -> Result<Self, D::Error> {
                let id = String::deserialize(cell)?;
                let missing = || serde::de::Error::custom(format!("{} has no “{id}”", $file));
                $row::with_id(&id).ok_or_else(missing)
            }
        }
    };
}
pub(super) use table;

/// A cell with semicolons between its items.
pub fn list<'de, D: Deserializer<'de>, Item: FromStr<Err: Display>>(
    cell: D,
) -> Result<Vec<Item>, D::Error> {
    let text = String::deserialize(cell)?;
    text.split_terminator(';').map(|item| item.parse().map_err(D::Error::custom)).collect()
}

/// Data files give bandwidth in GB/s.
impl<'de> Deserialize<'de> for Bandwidth {
    fn deserialize<D: Deserializer<'de>>(cell: D) -> Result<Self, D::Error> {
        f64::deserialize(cell).map(Self::from_gb_per_s)
    }
}

/// Data files give compute in TFLOPS.
impl<'de> Deserialize<'de> for Compute {
    fn deserialize<D: Deserializer<'de>>(cell: D) -> Result<Self, D::Error> {
        f64::deserialize(cell).map(Self::from_tflops)
    }
}

/// Makes serde read and write types as their `FromStr` and `Display` do.
macro_rules! serde_as_text {
    ($($name:ident),*) => {$(
        serde_plain::derive_deserialize_from_fromstr!($name, stringify!($name));
        serde_plain::derive_serialize_from_display!($name);
    )*};
}
pub(crate) use serde_as_text;

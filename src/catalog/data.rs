//! Reads the CSV files of `assets/data/` into typed rows, by column name.

use crate::text::number;
use crate::units::{Bandwidth, Compute};

use csv::StringRecord;
use serde::de::{Deserialize, DeserializeOwned, Deserializer, Error};
use std::fmt::Display;
use std::str::FromStr;

#[derive(Debug, thiserror::Error)]
pub enum DataError {
    #[error("{file}: {cause}")]
    NotCsv { file: &'static str, cause: csv::Error },
    #[error("{file}, in the row of “{first_cell}”: {cause}")]
    BadRow { file: &'static str, first_cell: String, cause: String },
}

pub fn read<T: DeserializeOwned>(file: &'static str, text: &str) -> Result<Vec<T>, DataError> {
    let not_csv = |cause| DataError::NotCsv { file, cause };
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let columns = reader.headers().map_err(not_csv)?.clone();
    let (mut rows, mut cells) = (Vec::new(), StringRecord::new());
    while reader.read_record(&mut cells).map_err(not_csv)? {
        let row = cells.deserialize(Some(&columns));
        rows.push(row.map_err(|cause| bad_row(file, &columns, &cells, cause))?);
    }
    Ok(rows)
}

/// Names the row and the cell, which the library only numbers.
fn bad_row(
    file: &'static str,
    columns: &StringRecord,
    cells: &StringRecord,
    error: csv::Error,
) -> DataError {
    let csv::ErrorKind::Deserialize { err, .. } = error.kind() else {
        return DataError::NotCsv { file, cause: error };
    };
    let cell = err.field().and_then(|place| columns.iter().zip(cells).nth(place as usize));
    let cause = match cell {
        Some((column, text)) => format!("{column} cannot be “{text}”: {}", err.kind()),
        None => err.kind().to_string(),
    };
    DataError::BadRow { file, first_cell: cells[0].into(), cause }
}

#[expect(clippy::panic, reason = "the tests read every shipped file, so no release has a bad row")]
pub fn read_compiled<Row: DeserializeOwned>(file: &'static str, text: &str) -> Vec<Row> {
    read(file, text).unwrap_or_else(|error| panic!("{error}"))
}

/// `read_shipped!(Row, "file.csv")` is a `Vec<Row>` of a file of `assets/data/`. `build.rs` leaves
/// out its sources and notes, unless `with_prose` follows.
macro_rules! read_shipped {
    ($row:ty, $file:literal) => {{
        let text = include_str!(concat!(env!("OUT_DIR"), "/", $file));
        $crate::catalog::data::read_compiled::<$row>($file, text)
    }};
    ($row:ty, $file:literal, with_prose) => {{
        let text = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/data/", $file));
        $crate::catalog::data::read_compiled::<$row>($file, text)
    }};
}
pub(crate) use read_shipped;

/// The rows of [`read_shipped!`] as a `&'static [Row]`, which is read on first use.
macro_rules! shipped {
    ($row:ty, $($file:tt)+) => {{
        static ROWS: std::sync::LazyLock<Vec<$row>> =
            std::sync::LazyLock::new(|| $crate::catalog::data::read_shipped!($row, $($file)+));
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

/// The same, where the items are numbers.
pub fn numbers<'de, D: Deserializer<'de>>(cell: D) -> Result<Vec<f64>, D::Error> {
    let text = String::deserialize(cell)?;
    text.split_terminator(';').map(|item| number::plain(item).map_err(D::Error::custom)).collect()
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

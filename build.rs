//! Copies the data files that are compiled in, without the columns that only people read.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

const FOLDER: &str = "assets/data";
/// The variables that tell the page how old its data are, and the dates that they go by.
const DATED: [(&str, &str, &str); 3] = [
    ("NEWEST_MODEL", "traits.csv", "released"),
    ("NEWEST_PRICE", "prices.csv", "date"),
    ("NEWEST_RUN", "measurements.csv", "date"),
];
const PROSE: [&str; 4] = ["source", "vector_source", "notes", "meaning"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={FOLDER}");
    let (data, out) = (Path::new(FOLDER), PathBuf::from(env::var("OUT_DIR")?));
    for inner in ["", "fitted"] {
        for entry in fs::read_dir(data.join(inner))? {
            let name = Path::new(inner).join(entry?.file_name());
            if name.extension().is_some_and(|extension| extension == "csv") {
                copy(&data.join(&name), &out.join(&name))?;
            }
        }
    }
    for (name, file, column) in DATED {
        println!("cargo::rustc-env={name}={}", newest_month(&data.join(file), column)?);
    }
    Ok(())
}

/// Of a column whose dates begin with `2026-11`.
fn newest_month(file: &Path, column: &str) -> csv::Result<String> {
    let mut reader = csv::Reader::from_path(file)?;
    let place = reader.headers()?.iter().position(|name| name == column);
    let month = |row: csv::StringRecord| row.get(place?)?.get(..7).map(String::from);
    Ok(reader.records().flatten().filter_map(month).max().unwrap_or_default())
}

fn copy(from: &Path, to: &Path) -> Result<(), String> {
    let copy = || -> csv::Result<()> {
        to.parent().map(fs::create_dir_all).transpose()?;
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_path(from)?;
        let (columns, mut writer) = (reader.headers()?.clone(), csv::Writer::from_path(to)?);
        for row in reader.records() {
            let row = row?;
            let kept = columns.iter().zip(&row).filter(|(column, _)| !PROSE.contains(column));
            writer.write_record(kept.map(|(_, cell)| cell))?;
        }
        Ok(writer.flush()?)
    };
    copy().map_err(|cause| format!("{}: {cause}", from.display()))
}

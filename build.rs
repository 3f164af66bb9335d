//! Copies the data files that are compiled in, without the columns that only people read. That
//! keeps sources and notes out of what the page loads before its first bars.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

const FOLDER: &str = "assets/data";
const PROSE: [&str; 4] = ["source", "vector_source", "notes", "meaning"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={FOLDER}");
    for inner in ["", "fitted"] {
        let copies = PathBuf::from(env::var("OUT_DIR")?).join(inner);
        fs::create_dir_all(&copies)?;
        for entry in fs::read_dir(Path::new(FOLDER).join(inner))? {
            let entry = entry?;
            if entry.path().extension().is_some_and(|extension| extension == "csv") {
                copy_without_prose(&entry.path(), &copies.join(entry.file_name()))
                    .map_err(|cause| format!("{}: {cause}", entry.path().display()))?;
            }
        }
    }
    Ok(())
}

fn copy_without_prose(from: &Path, to: &Path) -> csv::Result<()> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_path(from)?;
    let (columns, mut writer) = (reader.headers()?.clone(), csv::Writer::from_path(to)?);
    for row in reader.records() {
        let row = row?;
        let kept = columns.iter().zip(&row).filter(|(column, _)| !PROSE.contains(column));
        writer.write_record(kept.map(|(_, cell)| cell))?;
    }
    Ok(writer.flush()?)
}

//! The catalog's CSV files, held in memory while they are changed.

use crate::catalog::Shape;
use crate::cli::disk::about;
use crate::units::Bits;
use anyhow::{Context, Result};
use itertools::Itertools;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const FOLDER: &str = "assets/data";

/// Cells by the names of their columns.
pub type Row = BTreeMap<String, String>;
pub type Cells<'a> = &'a [(&'a str, &'a str)];

pub struct Sheet {
    path: PathBuf,
    columns: Vec<String>,
    pub rows: Vec<Row>,
    is_changed: bool,
}

impl Sheet {
    fn read(name: &str) -> Result<Self> {
        let path = Path::new(FOLDER).join(name);
        let missing =
            || format!("{} cannot be read. Run this in the root of a checkout.", path.display());
        let mut reader = csv::Reader::from_path(&path).with_context(missing)?;
        let columns = reader.headers().map_err(about(&path))?.iter().map(String::from).collect();
        let rows = reader.deserialize().try_collect().map_err(about(&path))?;
        Ok(Self { path, columns, rows, is_changed: false })
    }

    fn place_of(&self, key: Cells) -> Option<usize> {
        self.rows.iter().position(|row| {
            key.iter().all(|(column, text)| cell(row, column).eq_ignore_ascii_case(text))
        })
    }

    pub fn find(&self, key: Cells) -> Option<&Row> {
        self.place_of(key).map(|place| &self.rows[place])
    }

    /// Writes `cells` into the row that has those of `key`, which is added if there is none.
    pub fn set(&mut self, key: Cells, cells: Cells) {
        let owned = |&(column, text): &(&str, &str)| (column.to_owned(), text.to_owned());
        let place = self.place_of(key).unwrap_or_else(|| {
            self.rows.push(key.iter().map(owned).collect());
            self.rows.len() - 1
        });
        self.rows[place].extend(cells.iter().map(owned));
        self.is_changed = true;
    }

    fn write_to(&self, path: &Path) -> csv::Result<()> {
        let mut writer = csv::Writer::from_path(path)?;
        writer.write_record(&self.columns)?;
        for row in &self.rows {
            writer.write_record(self.columns.iter().map(|column| cell(row, column)))?;
        }
        Ok(writer.flush()?)
    }
}

pub fn cell<'a>(row: &'a Row, column: &str) -> &'a str {
    row.get(column).map_or("", String::as_str)
}

pub struct Sheets {
    pub models: Sheet,
    pub checkpoints: Sheet,
    pub traits: Sheet,
    pub downloads: Sheet,
    pub files: Sheet,
    publishers: Sheet,
}

impl Sheets {
    pub fn read() -> Result<Self> {
        Ok(Self {
            models: Sheet::read("models.csv")?,
            checkpoints: Sheet::read("checkpoints.csv")?,
            traits: Sheet::read("traits.csv")?,
            downloads: Sheet::read("downloads.csv")?,
            files: Sheet::read("files.csv")?,
            publishers: Sheet::read("publishers.csv")?,
        })
    }

    pub fn has_model(&self, id: &str) -> bool {
        [&self.models, &self.checkpoints].iter().any(|sheet| sheet.find(&[("id", id)]).is_some())
    }

    /// That of a model, or of the one whose checkpoint it is.
    pub fn shape_of(&self, id: &str) -> Result<Shape> {
        let checkpoint = self.checkpoints.find(&[("id", id)]);
        let base = self.models.find(&[("id", checkpoint.map_or(id, |row| cell(row, "shape_of")))]);
        let shape: Shape =
            cell(base.with_context(|| format!("{id} has no shape."))?, "shape").parse()?;
        let native = checkpoint.and_then(|row| cell(row, "native_bits").parse().ok()).map(Bits);
        Ok(Shape { native_expert_bits: native.unwrap_or(shape.native_expert_bits), ..shape })
    }

    pub fn knows_the_publisher_of(&self, repository: &str) -> bool {
        repository
            .split_once('/')
            .is_some_and(|(owner, _)| self.publishers.find(&[("owner", owner)]).is_some())
    }

    /// No file takes its old one's place until all are written.
    pub fn write(&self) -> Result<()> {
        let all = [&self.models, &self.checkpoints, &self.traits, &self.downloads, &self.files];
        let changed = || {
            all.iter()
                .filter(|sheet| sheet.is_changed)
                .map(|sheet| (sheet, sheet.path.with_extension("new")))
        };
        let written =
            changed().try_for_each(|(sheet, draft)| sheet.write_to(&draft).map_err(about(&draft)));
        for (sheet, draft) in changed() {
            match written {
                Ok(()) => std::fs::rename(&draft, &sheet.path).map_err(about(&sheet.path))?,
                Err(_) => drop(std::fs::remove_file(&draft)),
            }
        }
        written
    }
}

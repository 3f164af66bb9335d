//! All that is saved, as one file.

use super::{Library, Saved};
use serde::{Deserialize, Serialize};
use serde_json::Value;

const MARK: &str = "saved items";

#[derive(Debug, thiserror::Error)]
#[error("This file of saved items is damaged: {0}.")]
pub struct BackupError(#[from] serde_json::Error);

/// Each entry has its own version, so the file needs none.
#[derive(Deserialize, Serialize)]
struct File {
    tokenpace: String,
    /// As they are stored. One that is not JSON is a string.
    entries: Vec<Value>,
}

/// What a file holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Backup {
    pub saved: Vec<Saved>,
    /// How many entries are damaged, or from a newer release.
    pub unreadable: usize,
}

impl Library {
    /// It includes what this release cannot read.
    pub fn to_backup(&self) -> String {
        let value = |text: &str| serde_json::from_str(text).unwrap_or_else(|_| text.into());
        let entries = self.entries.iter().map(|entry| value(&entry.text)).collect();
        serde_json::to_string_pretty(&File { tokenpace: MARK.into(), entries }).unwrap_or_default()
    }
}

impl Backup {
    /// `None` for any other text.
    pub fn read(text: &str) -> Option<Result<Self, BackupError>> {
        let is_ours = text.contains("\"tokenpace\"") && text.contains(MARK);
        is_ours.then(|| {
            let File { entries, .. } = serde_json::from_str(text)?;
            let read = |entry: &Value| match entry {
                Value::String(text) => Saved::from_text(text),
                other => Saved::from_text(&other.to_string()),
            };
            let saved: Vec<Saved> = entries.iter().filter_map(read).collect();
            Ok(Self { unreadable: entries.len() - saved.len(), saved })
        })
    }
}

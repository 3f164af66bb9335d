//! The fragment of a link, which carries the user's own models, chips and runs.

use super::{pairs, split};
use crate::catalog::RunRow;
use crate::scenario::OwnItems;
use crate::scenario::stored::{ItemError, StoredChip, StoredItem, StoredModel};
use crate::text::records::{self, Records};
use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// The version of the fragment. Every later release must go on reading every earlier version.
const VERSION: &str = "1";

/// Letters, digits and these few marks pass through Markdown and chat apps unharmed.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b',').remove(b':').remove(b'=').remove(b' ');

#[derive(Debug, thiserror::Error)]
enum FragmentError {
    #[error("they were written by a newer Tokenpace")]
    Newer,
    #[error("their text is cut short")]
    CutShort,
    #[error("{key}: {}", cause.to_string().trim_end_matches('.'))]
    Item { key: String, cause: ItemError },
}

/// Takes a fragment, and gives the items that it holds and what was wrong with the others.
pub type ImportReader = fn(&str) -> (OwnItems, Vec<ImportFailure>);

/// Boxed, so that the page loads the wording of every reader's errors along with the readers.
pub type ImportFailure = Box<dyn std::error::Error>;

/// Whether a link carries any of the user's own models, chips or runs.
pub fn has_imports(link: &str) -> bool {
    names_imports(&pairs(&split(link).1))
}

fn names_imports(pairs: &[(String, String)]) -> bool {
    pairs.iter().any(|(key, _)| key.starts_with("own-"))
}

impl OwnItems {
    /// Empty where there is nothing to write.
    pub fn to_fragment(&self) -> String {
        let pair = |item| match item {
            StoredItem::Model(StoredModel { id, shape, name }) => {
                ("own-model", [id, shape, name].join(","))
            }
            StoredItem::Chip(StoredChip {
                id,
                family,
                memory_gb,
                bandwidth_gb_s,
                tflops,
                name,
            }) => ("own-chip", [id, family, memory_gb, bandwidth_gb_s, tflops, name].join(",")),
            StoredItem::Run(row) => {
                ("own-run", records::line(row.cells_in_use()).trim_end().into())
            }
        };
        let pairs = self.stored().map(pair);
        let text: String = pairs.map(|(key, value)| format!("{key}={}&", encode(&value))).collect();
        // The version comes last, so that a link cut short is known to be.
        if text.is_empty() { text } else { format!("{text}v={VERSION}") }
    }

    /// Reads what it can, and says what it could not.
    pub fn from_fragment(text: &str) -> (Self, Vec<ImportFailure>) {
        let (mut own, pairs) = (Self::default(), pairs(text));
        match pairs.iter().find(|(key, _)| key == "v") {
            _ if !names_imports(&pairs) => return (own, Vec::new()),
            Some((_, version)) if version == VERSION => {}
            Some(_) => return (own, vec![FragmentError::Newer.into()]),
            None => return (own, vec![FragmentError::CutShort.into()]),
        }
        let errors = pairs.into_iter().filter_map(|(key, text)| {
            let cause = read_item(&key, &text)?.and_then(|item| own.restore(item)).err()?;
            Some(FragmentError::Item { key, cause })
        });
        let errors = errors.dedup_by(|a, b| a.to_string() == b.to_string()).map_into().collect();
        (own, errors)
    }
}

/// `None` for a key that holds no item. A name comes last, because it may hold commas.
fn read_item(key: &str, text: &str) -> Option<Result<StoredItem, ItemError>> {
    let cells = |count| csv::StringRecord::from_iter(text.splitn(count, ','));
    Some(match key {
        "own-model" => {
            cells(3).deserialize(None).map(StoredItem::Model).or(Err(ItemError::ShortModel))
        }
        "own-chip" => {
            cells(6).deserialize(None).map(StoredItem::Chip).or(Err(ItemError::ShortChip))
        }
        "own-run" => read_run(text).map(|row| StoredItem::Run(Box::new(row))),
        _ => return None,
    })
}

fn read_run(text: &str) -> Result<RunRow, ItemError> {
    let table = Records::read(&format!("{}{text}", records::line(RunRow::COLUMNS)), "chip")?;
    Ok(table.iter().next().ok_or(ItemError::EmptyRun)?.deserialize()?)
}

fn encode(text: &str) -> String {
    // Two hyphens become a dash in some editors.
    utf8_percent_encode(text, ESCAPED).to_string().replace(' ', "+").replace("--", "-%2D")
}

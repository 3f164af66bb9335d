//! The fragment of a link, which carries the user's own models, chips and runs.

use super::pairs;
use crate::catalog::RunRow;
use crate::scenario::stored::{ItemError, StoredChip, StoredItem, StoredModel, StoredOrigin};
use crate::scenario::{OwnItems, Scenario};
use crate::text::records::{self, Records};
use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// The versions of the fragment. Every later release must go on reading every earlier one, and a
/// link is written in the earliest that holds it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::EnumString)]
enum Version {
    #[strum(serialize = "1")]
    First,
    /// It adds a model's origin, and a run's cells past [`RunRow::FIRST_COLUMNS`].
    #[strum(serialize = "2")]
    Origins,
    /// It adds [`RunRow::ONCE_IN_NOTES`], and a run's notes are no longer read.
    #[strum(serialize = "3")]
    PlainNotes,
}

impl Version {
    fn holding(row: &RunRow) -> Self {
        let (cells, mut read_as_earlier) = (row.cells_in_use().len(), row.clone());
        read_as_earlier.migrate();
        if cells > RunRow::COLUMNS.len() - RunRow::ONCE_IN_NOTES.len() || read_as_earlier != *row {
            Self::PlainNotes
        } else if cells > RunRow::FIRST_COLUMNS {
            Self::Origins
        } else {
            Self::First
        }
    }
}

/// Letters, digits and these few marks pass through Markdown and chat apps unharmed.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b',').remove(b':').remove(b'=').remove(b' ');

#[derive(Debug, thiserror::Error)]
pub enum FragmentError {
    #[error("they were written by a newer Tokenpace")]
    Newer,
    #[error("their text is cut short")]
    CutShort,
    #[error("{key}: {}", cause.to_string().trim_end_matches('.'))]
    Item { key: String, cause: ItemError },
}

fn names_imports(pairs: &[(String, String)]) -> bool {
    pairs.iter().any(|(key, _)| key.starts_with("own-"))
}

impl Scenario {
    /// The user's own items that the view on screen uses, as a link carries them.
    pub fn fragment(&self) -> String {
        self.own_used_in(&[self.view]).to_fragment()
    }
}

impl OwnItems {
    /// Empty where there is nothing to write.
    pub fn to_fragment(&self) -> String {
        let (mut text, mut version) = (String::new(), Version::First);
        let mut write = |key: &str, value: &str| text += &format!("{key}={}&", encode(value));
        for item in self.stored() {
            match item {
                StoredItem::Model(StoredModel { id, shape, name, origin }) => {
                    write("own-model", &format!("{id},{shape},{name}"));
                    if let Some(StoredOrigin { engine, address }) = origin {
                        write("own-origin", &format!("{id},{engine},{address}"));
                        version = version.max(Version::Origins);
                    }
                }
                StoredItem::Chip(StoredChip {
                    id,
                    family,
                    memory_gb,
                    bandwidth_gb_s,
                    tflops,
                    name,
                }) => {
                    write(
                        "own-chip",
                        &[id, family, memory_gb, bandwidth_gb_s, tflops, name].join(","),
                    );
                }
                StoredItem::Run(row) => {
                    version = version.max(Version::holding(&row));
                    write("own-run", records::line(row.cells_in_use()).trim_end());
                }
            }
        }
        // The version comes last, so that a link cut short is known to be.
        if text.is_empty() { text } else { format!("{text}v={version}") }
    }

    /// Reads what it can, and says what it could not.
    pub fn from_fragment(text: &str) -> (Self, Vec<FragmentError>) {
        let (mut own, pairs) = (Self::default(), pairs(text));
        let version = pairs.iter().find(|(key, _)| key == "v");
        let version = match version.map(|(_, text)| text.parse::<Version>()) {
            _ if !names_imports(&pairs) => return (own, Vec::new()),
            Some(Ok(version)) => version,
            Some(Err(_)) => return (own, vec![FragmentError::Newer]),
            None => return (own, vec![FragmentError::CutShort]),
        };
        let current =
            |item: StoredItem| if version < Version::PlainNotes { item.migrated() } else { item };
        let errors = pairs.iter().filter_map(|(key, text)| {
            let item = read_item(key, text, &pairs)?.map(current);
            let cause = item.and_then(|item| own.restore(item)).err()?;
            Some(FragmentError::Item { key: key.clone(), cause })
        });
        let errors = errors.dedup_by(|a, b| a.to_string() == b.to_string()).collect();
        (own, errors)
    }
}

/// `None` for a key that holds no item. A name comes last, because it may hold commas.
fn read_item(
    key: &str,
    text: &str,
    pairs: &[(String, String)],
) -> Option<Result<StoredItem, ItemError>> {
    let cells = csv::StringRecord::from_iter(text.splitn(6, ','));
    Some(match key {
        "own-model" => read_model(text, pairs).map(StoredItem::Model).ok_or(ItemError::ShortModel),
        "own-chip" => cells.deserialize(None).map(StoredItem::Chip).or(Err(ItemError::ShortChip)),
        "own-run" => read_run(text).map(|row| StoredItem::Run(Box::new(row))),
        _ => return None,
    })
}

fn read_model(text: &str, pairs: &[(String, String)]) -> Option<StoredModel> {
    let three = |text: &str| text.splitn(3, ',').map(String::from).collect_tuple();
    let (id, shape, name) = three(text)?;
    let origins = pairs.iter().filter(|(key, _)| key == "own-origin");
    let origin = origins.filter_map(|(_, text)| three(text)).find(|(model, ..)| *model == id);
    let origin = origin.map(|(_, engine, address)| StoredOrigin { engine, address });
    Some(StoredModel { id, shape, name, origin })
}

fn read_run(text: &str) -> Result<RunRow, ItemError> {
    let table = Records::read(&format!("{}{text}", records::line(RunRow::COLUMNS)), "chip")?;
    Ok(table.iter().next().ok_or(ItemError::EmptyRun)?.deserialize()?)
}

fn encode(text: &str) -> String {
    // Two hyphens become a dash in some editors.
    utf8_percent_encode(text, ESCAPED).to_string().replace(' ', "+").replace("--", "-%2D")
}

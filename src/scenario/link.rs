//! A scenario as a link, and back: the only code that knows the text of a query or a fragment.
//! `docs/link.md` describes the format.

use super::stored::{ItemError, StoredChip, StoredItem, StoredModel};
use super::{Anchor, Costs, OwnItems, Scenario, ScenarioError, Setting, ValueError, View};
use crate::catalog::RunRow;
use crate::text::records::{self, Records};
use crate::text::{quoted, squeezed};
use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use strum::VariantArray;

const MAX_LINK_BYTES: usize = 16 * 1024;
/// Every link has these, and the others only where they differ from their defaults.
const ALWAYS_WRITTEN: [Setting; 4] =
    [Setting::Model, Setting::Precision, Setting::Prompt, Setting::Answer];
/// The version of the fragment. Every later release must go on reading every earlier version.
const VERSION: &str = "1";
/// A link gets at most this many notices about its items, and as many about its unknown keys.
const MAX_NOTICES: usize = 5;

/// Letters, digits and these few marks pass through Markdown and chat apps unharmed.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b',').remove(b':').remove(b'=').remove(b' ');

#[derive(Debug, thiserror::Error)]
#[error("The link is over 16 KB, which is the limit, and was not read.")]
pub struct LinkTooLong;

/// A part of a link that was not used.
#[derive(Debug, thiserror::Error)]
pub enum Notice {
    #[error("In the link, {setting}: {cause}. {fallback}")]
    BadValue { setting: Setting, cause: ValueError, fallback: Fallback },
    #[error(
        "In the link, {} is not a setting, and was ignored. Did you mean {meant}?",
        quoted(key)
    )]
    Misspelt { key: String, meant: Setting },
    #[error("Some imported items in the link could not be read: {0}.")]
    BadItems(ImportFailure),
    #[error(transparent)]
    Refused(#[from] LinkTooLong),
}

/// What takes the place of a bad value.
#[derive(Debug, strum::Display)]
pub enum Fallback {
    #[strum(to_string = "The rest is used.")]
    Rest,
    #[strum(to_string = "The default is used.")]
    Default,
    #[strum(to_string = "Using {0}.")]
    Named(String),
}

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

/// What a link opened as.
#[derive(Default)]
pub struct Opened {
    pub scenario: Scenario,
    pub notices: Vec<Notice>,
    /// The settings that the link gave a good value.
    pub given: Vec<Setting>,
    pub anchor: Option<Anchor>,
}

impl Scenario {
    /// Each bad value falls back alone, with a notice.
    pub fn open(link: &str) -> Result<Opened, LinkTooLong> {
        Self::open_with(link, OwnItems::from_fragment)
    }

    /// The same, for the page, which loads the reader of imports only after its first bars.
    pub fn open_with(link: &str, read_imports: ImportReader) -> Result<Opened, LinkTooLong> {
        if link.len() > MAX_LINK_BYTES {
            return Err(LinkTooLong);
        }
        let (query, fragment) = split(link);
        let (pairs, (own, errors)) = (pairs(&query), read_imports(&fragment));
        let mut opened = Opened { scenario: Self { own, ..Self::default() }, ..Opened::default() };
        opened.notices.extend(errors.into_iter().take(MAX_NOTICES).map(Notice::BadItems));
        let value = |setting: Setting| {
            let wanted = setting.to_string();
            pairs.iter().rfind(|(key, _)| *key == wanted).map(|(_, text)| text)
        };
        opened.anchor = Anchor::find(&fragment);
        let implied = implied_view(value(Setting::Plan).is_some());
        opened.scenario.view = opened.anchor.map_or(implied, |anchor| anchor.view);
        for &setting in Setting::VARIANTS {
            if let Some(text) = value(setting) {
                opened.set(setting, text);
            }
        }
        let misspelt = pairs.into_iter().map(|(key, _)| key).dedup().filter_map(misspelling);
        opened.notices.extend(misspelt.take(MAX_NOTICES));
        Ok(opened)
    }

    /// The query, with its `?`, and the fragment if the scenario uses anything of the user's.
    pub fn link(&self) -> String {
        let is_written = |setting: &&Setting| match **setting {
            Setting::View => self.view != implied_view(!self.is_default(Setting::Plan)),
            setting => ALWAYS_WRITTEN.contains(&setting) || !self.is_default(setting),
        };
        let written = Setting::VARIANTS.iter().filter(is_written);
        let query = written.map(|setting| format!("{setting}={}", setting.text(self))).join("&");
        match self.own_in_use().to_fragment().as_str() {
            "" => format!("?{query}"),
            fragment => format!("?{query}#{fragment}"),
        }
    }

    /// Refuses a scenario whose link could not be opened again.
    pub fn check_link(&self) -> Result<(), ScenarioError> {
        // Only these lists can make it that long. The address before the query needs room too.
        let has_lists = self.own != OwnItems::default() || self.costs != Costs::default();
        let is_too_long = has_lists && self.link().len() + 512 > MAX_LINK_BYTES;
        if is_too_long { Err(ScenarioError::LinkTooLong) } else { Ok(()) }
    }
}

/// The view of a link that names none.
fn implied_view(has_plan_key: bool) -> View {
    if has_plan_key { View::Plan } else { View::Try }
}

impl Opened {
    fn set(&mut self, setting: Setting, text: &str) {
        let cause = match setting.parse(text, &self.scenario) {
            Ok(change) => {
                self.given.push(setting);
                return self.scenario.apply(change);
            }
            Err(cause) => cause,
        };
        if let ValueError::Entries(entries) = &cause {
            self.scenario = self.scenario.with(entries.usable.as_deref().cloned());
        }
        let fallback = match setting.text(&self.scenario) {
            _ if setting != Setting::View && !self.scenario.is_default(setting) => Fallback::Rest,
            default if default.is_empty() || default.len() > 24 => Fallback::Default,
            default => Fallback::Named(default),
        };
        self.notices.push(Notice::BadValue { setting, cause, fallback });
    }
}

/// Whether a link carries any of the user's own models, chips or runs.
pub fn has_imports(link: &str) -> bool {
    names_imports(&pairs(&split(link).1))
}

fn names_imports(pairs: &[(String, String)]) -> bool {
    pairs.iter().any(|(key, _)| key.starts_with("own-"))
}

/// Whether text is plain words, and so neither an address nor a query.
pub fn is_plain_words(text: &str) -> bool {
    !text.trim().is_empty() && !text.contains(['=', '/', '?', '%'])
}

/// A notice for a key that is a slip or two away from a setting's. Sites add short keys of their
/// own for tracking (`v`, `kw`, `app`), so a short setting's letters have to be all there.
fn misspelling(key: String) -> Option<Notice> {
    let typed = squeezed(&key);
    let slips = |setting: &Setting| {
        let known = squeezed(&setting.to_string());
        let slips = strsim::osa_distance(&typed, &known);
        let is_near = match known.len() {
            0..4 => {
                slips <= 1 && typed.len() >= known.len() && known.chars().all(|c| typed.contains(c))
            }
            4..7 => slips <= 1,
            _ => slips <= 2,
        };
        is_near.then_some((slips, *setting))
    };
    let (_, meant) = Setting::VARIANTS.iter().filter_map(slips).min_by_key(|(slips, _)| *slips)?;
    (key != meant.to_string()).then_some(Notice::Misspelt { key, meant })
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
            StoredItem::Run(row) => ("own-run", records::line(row.cells()).trim_end().into()),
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

/// The keys, in lower case, and their values.
fn pairs(text: &str) -> Vec<(String, String)> {
    let decode = |text: &str| {
        percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().trim().to_owned()
    };
    let pair = |pair: &str| {
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        // A link copied out of HTML has `&amp;` for `&`.
        let key = decode(key).to_ascii_lowercase();
        (key.trim_start_matches("amp;").to_owned(), decode(value))
    };
    text.split('&').map(pair).collect()
}

/// The query and the fragment of a whole address, or of a query alone.
fn split(link: &str) -> (String, String) {
    let link = link.trim().trim_start_matches(['<', '"', '\'']).trim_end_matches(['>', '"', '\'']);
    // Redirects encode a whole link once more, and Markdown editors escape its marks.
    let link =
        if link.contains('=') { link.into() } else { percent_decode_str(link).decode_utf8_lossy() };
    let link = link.replace("\\_", "_").replace("\\&", "&");
    let (address, fragment) = link.split_once('#').unwrap_or((&link, ""));
    let query = match address.split_once('?') {
        Some((before, query)) if !before.contains('=') => query,
        _ => address,
    };
    (query.to_owned(), fragment.to_owned())
}

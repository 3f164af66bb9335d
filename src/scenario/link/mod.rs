//! A scenario as a link, and back: the only code that knows the text of a query or a fragment.
//! `docs/link.md` describes the format.

mod imports;

pub use imports::{ImportFailure, ImportReader, ImportWriter, has_imports};

use super::{Anchor, OwnItems, Scenario, ScenarioError, Setting, ValueError, View};
use crate::text::{quoted, squeezed};
use itertools::Itertools;
use percent_encoding::percent_decode_str;
use strum::VariantArray;

const MAX_LINK_BYTES: usize = 16 * 1024;
/// Every link has these, and the others only where they differ from their defaults.
const ALWAYS_WRITTEN: [Setting; 4] =
    [Setting::Model, Setting::Precision, Setting::Prompt, Setting::Answer];
/// A link gets at most this many notices about its items, and as many about its unknown keys.
const MAX_NOTICES: usize = 5;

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

impl Notice {
    /// For a model or a machine that cannot be had: what is wrong, without what takes its place.
    pub fn wrong_name(&self) -> Option<String> {
        match self {
            Self::BadValue { setting, cause, .. } if cause.is_about_a_name() => {
                Some(format!("In the link, {setting}: {cause}."))
            }
            _ => None,
        }
    }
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
        self.link_with(Self::fragment)
    }

    /// The same, for the page, which loads the writer of imports along with their reader.
    pub fn link_with(&self, write_imports: ImportWriter) -> String {
        let is_written = |setting: &&Setting| match **setting {
            Setting::View => self.view != implied_view(!self.is_default(Setting::Plan)),
            setting => ALWAYS_WRITTEN.contains(&setting) || !self.is_default(setting),
        };
        let written = Setting::VARIANTS.iter().filter(is_written);
        let query = written.map(|setting| format!("{setting}={}", setting.text(self))).join("&");
        match write_imports(self).as_str() {
            "" => format!("?{query}"),
            fragment => format!("?{query}#{fragment}"),
        }
    }

    /// The same scenario with `own` as the user's items, and with `new_id` wherever a setting names
    /// `old_id`. Going through the link reaches every setting that can name a chip or a model.
    pub(super) fn with_id_replaced(
        &self,
        (old_id, new_id): (&str, &str),
        own: &OwnItems,
    ) -> Result<Self, ScenarioError> {
        let query = split(&self.link()).0.replace(old_id, new_id);
        let opened = Self::open(&format!("?{query}#{}", own.to_fragment()));
        opened.map(|opened| opened.scenario).or(Err(ScenarioError::LinkTooLong))
    }
}

/// Refuses a link that could not be opened again. The address before its query needs room too.
pub fn check_length(link: &str) -> Result<(), ScenarioError> {
    if link.len() + 512 > MAX_LINK_BYTES { Err(ScenarioError::LinkTooLong) } else { Ok(()) }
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

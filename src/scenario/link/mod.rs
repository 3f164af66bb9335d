//! A scenario as a link, and back: the only code that knows the text of a query or a fragment.
//! `docs/link.md` describes the format.

mod imports;
mod pairs;

use super::{Anchor, Change, OwnItems, Scenario, ScenarioError, Setting, ValueError, View};
use crate::text::{quoted, squeezed};
use imports::FragmentError;
use itertools::Itertools;
use pairs::{BUYING, Pairs};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use strum::VariantArray;

const MAX_LINK_BYTES: usize = 16 * 1024;
/// A link's other keys are written only where they differ from their defaults.
fn is_always_written(setting: Setting, view: View) -> bool {
    match setting {
        Setting::Model | Setting::Precision => true,
        Setting::Prompt | Setting::Answer => view == View::Try,
        Setting::Work => view.gives_advice(),
        _ => false,
    }
}
/// What a query cannot hold as it is. A `+` comes back as a space, which joins cards just as well.
const ESCAPED: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'&')
    .add(b'#')
    .add(b'%')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'(')
    .add(b')')
    .add(b'\'')
    .add(b'\\');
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
    BadItems(FragmentError),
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

/// The view that a link is read for.
#[derive(Clone, Copy, PartialEq)]
pub enum Entrance {
    /// The one that it names.
    AsNamed,
    View(View),
    /// The one that answers its `plan` key.
    Plan,
}

impl Scenario {
    /// Each bad value falls back alone, with a notice.
    pub fn open(link: &str) -> Result<Opened, LinkTooLong> {
        Self::open_in(link, Entrance::AsNamed)
    }

    pub fn open_in(link: &str, entrance: Entrance) -> Result<Opened, LinkTooLong> {
        Self::default().open_over(link, entrance)
    }

    /// The link replaces all the inputs of its view. A key that its view lacks goes to the view that
    /// has it, and all else stays.
    pub fn open_over(&self, link: &str, entrance: Entrance) -> Result<Opened, LinkTooLong> {
        if link.len() > MAX_LINK_BYTES {
            return Err(LinkTooLong);
        }
        let (query, fragment) = split(link);
        let (mut pairs, (mut own, errors)) =
            (Pairs(pairs(&query)), OwnItems::from_fragment(&fragment));
        let misspelt = pairs.0.iter().map(|(key, _)| key.clone()).dedup().filter_map(misspelling);
        let misspelt: Vec<_> = misspelt.take(MAX_NOTICES).collect();
        let view = pairs.take_view(entrance, &fragment);
        pairs.add_implied(view);

        let mut scenario = self.with([Change::View(view)]).with_view_reset();
        let mut known = scenario.own_in_use();
        known.add_models_and_chips(&own);
        (own.models, own.chips) = (known.models, known.chips);
        scenario.own = own;
        let mut opened = Opened { scenario, anchor: Anchor::find(&fragment), ..Opened::default() };
        opened.notices.extend(errors.into_iter().take(MAX_NOTICES).map(Notice::BadItems));
        for &setting in Setting::VARIANTS {
            if let Some(text) = pairs.get(setting) {
                opened.set(setting, text);
            }
        }
        if view == View::Machine && opened.given.contains(&Setting::Model) {
            opened.scenario.machine.list(&opened.scenario.compare.config.model.clone());
        }
        opened.notices.extend(misspelt);
        Ok(opened)
    }

    /// All that the view on screen shows: the query, with its `?`, and a fragment for the user's items.
    pub fn link(&self) -> String {
        match self.fragment().as_str() {
            "" => format!("?{}", self.query()),
            fragment => format!("?{}#{fragment}", self.query()),
        }
    }

    fn query(&self) -> String {
        let is_written = |setting: &&Setting| {
            setting.is_shown_in(self.view)
                && (is_always_written(**setting, self.view) || !self.is_default(**setting))
        };
        let pair = |setting: &Setting| {
            format!("{setting}={}", utf8_percent_encode(&setting.text(self), ESCAPED))
        };
        let place = match self.view {
            View::Try => None,
            View::Buy => Some(format!("{}={BUYING}", Setting::Plan)),
            view => Some(format!("{}={view}", Setting::View)),
        };
        Setting::VARIANTS.iter().filter(is_written).map(pair).chain(place).join("&")
    }

    /// The whole scenario, as a link for each view. That of the view on screen is the last.
    pub fn links(&self) -> Vec<String> {
        self.each_view().map(|scenario| scenario.link()).collect()
    }

    fn each_view(&self) -> impl Iterator<Item = Self> {
        let others = View::VARIANTS.iter().filter(|&&view| view != self.view);
        others.chain([&self.view]).map(|&view| self.with([Change::View(view)]))
    }

    /// The scenario that [`Self::links`] gave these for.
    pub fn from_links(links: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, LinkTooLong> {
        links.into_iter().try_fold(Self::default(), |scenario, link| {
            Ok(scenario.open_over(link.as_ref(), Entrance::AsNamed)?.scenario)
        })
    }

    /// The same scenario with `own` as the user's items, and with `new_id` wherever a setting names
    /// `old_id`. Going through the links reaches every setting that can name a chip or a model.
    pub(super) fn with_id_replaced(
        &self,
        (old_id, new_id): (&str, &str),
        own: &OwnItems,
    ) -> Result<Self, ScenarioError> {
        let fragment = own.to_fragment();
        let links = self
            .each_view()
            .map(|it| format!("?{}#{fragment}", it.query().replace(old_id, new_id)));
        Self::from_links(links).or(Err(ScenarioError::LinkTooLong))
    }
}

/// Refuses a link that could not be opened again. The address before its query needs room too.
pub fn check_length(link: &str) -> Result<(), ScenarioError> {
    if link.len() + 512 > MAX_LINK_BYTES { Err(ScenarioError::LinkTooLong) } else { Ok(()) }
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

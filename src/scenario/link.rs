//! A scenario as a link, and back. `docs/link.md` describes the format.

use super::settings::{self, ALWAYS_WRITTEN, SETTINGS};
use super::{Costs, Library, Scenario};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use std::sync::LazyLock;

const MOST_LINK_BYTES: usize = 16 * 1024;

/// Letters, digits and these few marks pass through Markdown and chat apps unharmed.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b',').remove(b':').remove(b'=').remove(b' ');

static DEFAULTS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let scenario = Scenario::default();
    SETTINGS.iter().map(|setting| (setting.get)(&scenario)).collect()
});

/// What a link opened as.
pub struct Opened {
    pub scenario: Scenario,
    /// One for each value that fell back.
    pub notices: Vec<String>,
    /// The keys that the link set.
    pub keys: Vec<&'static str>,
}

pub(super) fn encode(text: &str) -> String {
    // Two hyphens become a dash in some editors.
    utf8_percent_encode(text, ESCAPED).to_string().replace(' ', "+").replace("--", "-%2D")
}

/// The keys, in lower case, and their values.
pub(super) fn pairs(text: &str) -> Vec<(String, String)> {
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

impl Scenario {
    /// Never fails: each bad value falls back alone.
    pub fn open(link: &str) -> Opened {
        let mut opened =
            Opened { scenario: Self::default(), notices: Vec::new(), keys: Vec::new() };
        if link.len() > MOST_LINK_BYTES {
            opened
                .notices
                .push("The link is over 16 KB, which is the limit, and was not read.".into());
            return opened;
        }
        let (query, fragment) = split(link);
        let (own, problems) = Library::from_text(&fragment);
        opened.scenario.own = own;
        let unread =
            |problem| format!("Some imported items in the link could not be read: {problem}.");
        opened.notices.extend(problems.into_iter().take(5).map(unread));
        let pairs = pairs(&query);
        for setting in &SETTINGS {
            let Some((_, value)) = pairs.iter().rfind(|(key, _)| key == setting.key) else {
                continue;
            };
            let before = (setting.get)(&opened.scenario);
            let Err(problem) = (setting.set)(&mut opened.scenario, value) else {
                opened.keys.push(setting.key);
                continue;
            };
            let outcome = match (setting.get)(&opened.scenario) {
                now if now != before => "The rest is used.".into(),
                now if now.is_empty() || now.len() > 24 => "The default is used.".into(),
                now => format!("Using {now}."),
            };
            opened.notices.push(format!("In the link, {}: {problem}. {outcome}", setting.key));
        }
        opened
    }

    /// The query, with its `?`, and the fragment if the scenario uses anything of the user's.
    pub fn link(&self) -> String {
        let written =
            SETTINGS.iter().zip(DEFAULTS.iter()).enumerate().filter_map(|(index, pair)| {
                let (setting, default) = pair;
                let value = (setting.get)(self);
                (index < ALWAYS_WRITTEN || value != *default)
                    .then(|| format!("{}={value}", setting.key))
            });
        let query = written.collect::<Vec<_>>().join("&");
        match self.own_in_use().to_text().as_str() {
            "" => format!("?{query}"),
            fragment => format!("?{query}#{fragment}"),
        }
    }

    /// Refuses a scenario whose link could not be opened again.
    pub fn check_link(&self) -> Result<(), String> {
        let lists = self.own != Library::default() || self.costs != Costs::default();
        // Nothing else can make it that long. The address before the query needs room too.
        if lists && self.link().len() + 512 > MOST_LINK_BYTES {
            return Err(
                "That would make the link longer than 16 KB. Remove something first.".into()
            );
        }
        Ok(())
    }

    /// The user's own items that the link has to carry.
    pub fn own_in_use(&self) -> Library {
        let priced = self.costs.prices.iter().chain(&self.costs.watts).map(|(setup, _)| setup);
        let runs = || self.own.runs.iter().map(|own| &own.run);
        let setups = self.setups.iter().chain(priced).chain(runs().map(|run| &run.setup));
        let mut used = Library { runs: self.own.runs.clone(), ..Library::default() };
        let models = [&self.workload.model].into_iter().chain(runs().map(|run| &run.model));
        used.add_own(models, setups.map(|setup| &setup.chip));
        used
    }

    /// A setting as its link would spell it.
    pub fn get(&self, key: &str) -> String {
        settings::find(key).map_or(String::new(), |setting| (setting.get)(self))
    }

    pub fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let setting = settings::find(key).ok_or(format!("there is no setting {key}"))?;
        (setting.set)(self, value.trim())
    }

    /// The query that takes the user's runs out of force. They have no key, being in the fragment.
    pub const WITHOUT_RUNS: &str = "runs=none";

    /// Applies the settings of a query, such as `prompt=32k&users=4`, on top of these.
    pub fn apply(&mut self, query: &str) -> Result<(), String> {
        if query == Self::WITHOUT_RUNS {
            self.own.runs.clear();
            return Ok(());
        }
        pairs(query).iter().try_for_each(|(key, value)| self.set(key, value))
    }

    /// A copy with the settings of a query that the program itself wrote.
    pub fn with(&self, query: &str) -> Self {
        let mut changed = self.clone();
        let outcome = changed.apply(query);
        debug_assert_eq!(outcome, Ok(()), "{query}");
        changed
    }

    pub fn default_of(key: &str) -> &'static str {
        let index = SETTINGS.iter().position(|setting| setting.key == key);
        index.map_or("", |index| &DEFAULTS[index])
    }

    pub fn is_default(&self, key: &str) -> bool {
        self.get(key) == Self::default_of(key)
    }
}

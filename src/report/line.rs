//! A line of styled text. Users' text only ever sits inside these values, never in markup.

use crate::estimate::Limit;
use crate::scenario::Change;
use itertools::Itertools;

/// Capacity, bandwidth and compute keep one hue each, everywhere.
#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Hue {
    Capacity,
    Bandwidth,
    Compute,
    Ink,
    Muted,
}

impl From<Limit> for Hue {
    fn from(limit: Limit) -> Self {
        match limit {
            Limit::Capacity => Self::Capacity,
            Limit::Bandwidth => Self::Bandwidth,
            Limit::Compute => Self::Compute,
        }
    }
}

impl Hue {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn on(self, text: impl Into<String>) -> Span {
        Span::Hued(self, text.into())
    }
}

/// A button that changes the scenario.
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    pub text: String,
    pub changes: Vec<Change>,
}

impl Action {
    pub fn new(text: impl Into<String>, changes: impl Into<Vec<Change>>) -> Self {
        Self { text: text.into(), changes: changes.into() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Span {
    Text(String),
    Hued(Hue, String),
    Code(String),
    /// An address elsewhere, or a whole scenario's link.
    Link {
        text: String,
        address: String,
    },
    Action(Action),
}

impl Span {
    pub fn action(text: impl Into<String>, changes: impl Into<Vec<Change>>) -> Self {
        Self::Action(Action::new(text, changes))
    }

    pub fn link(text: impl Into<String>, address: impl Into<String>) -> Self {
        Self::Link { text: text.into(), address: address.into() }
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Text(text) | Self::Hued(_, text) | Self::Code(text) => text,
            Self::Link { text, .. } | Self::Action(Action { text, .. }) => text,
        }
    }
}

impl From<&str> for Span {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Span {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<Limit> for Span {
    fn from(limit: Limit) -> Self {
        Hue::from(limit).on(Hue::from(limit).name())
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line(pub Vec<Span>);

/// Like `format!`, but gives a [`Line`], and each `{}` takes anything that converts into a [`Span`].
macro_rules! sentence {
    ($text:literal $(, $span:expr)* $(,)?) => {
        $crate::report::Line::filled(&format!($text $(, sentence!(gap for $span))*), vec![$($span.into()),*])
    };
    (gap for $span:expr) => {
        $crate::report::Line::GAP
    };
}
pub(crate) use sentence;

impl<T: Into<Span>> From<T> for Line {
    fn from(span: T) -> Self {
        Self(vec![span.into()])
    }
}

impl Line {
    /// Marks a span's place in [`sentence!`]. Users' text has its control characters taken out.
    pub const GAP: char = '\0';

    pub fn filled(text: &str, spans: Vec<Span>) -> Self {
        let parts = text.split(Self::GAP).map(Span::from).interleave(spans);
        Self(parts.filter(|part| !part.text().is_empty()).collect())
    }

    pub fn push(&mut self, span: impl Into<Span>) {
        self.0.push(span.into());
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Adds a sentence, with a capital letter, a full stop and a space before it as needed.
    pub fn add_sentence(&mut self, mut sentence: Self) {
        if let Some(Span::Text(start)) = sentence.0.first_mut() {
            start.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        }
        if !self.0.is_empty() {
            self.push(" ");
        }
        self.append(sentence);
        self.push(".");
    }

    pub fn text(&self) -> String {
        self.0.iter().map(Span::text).collect()
    }
}

//! A line of styled text. Users' text only ever sits inside these values, never in markup.

use crate::catalog::Setup;
use crate::estimate::Limit;
use crate::scenario::{Change, Cost};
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
    /// Changes the scenario; with `reveal`, also shows the explorer.
    Action {
        text: String,
        changes: Vec<Change>,
        reveal: bool,
    },
    /// The price or power of one chip, which the user can type over.
    Input {
        cost: Cost,
        chip: Setup,
        value: String,
    },
}

impl Span {
    pub fn action(text: impl Into<String>, change: Change) -> Self {
        Self::Action { text: text.into(), changes: vec![change], reveal: false }
    }

    pub fn link(text: impl Into<String>, address: impl Into<String>) -> Self {
        Self::Link { text: text.into(), address: address.into() }
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Text(text) | Self::Hued(_, text) | Self::Code(text) => text,
            Self::Link { text, .. } | Self::Action { text, .. } => text,
            Self::Input { value, .. } => value,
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
pub(super) use sentence;

impl<T: Into<Span>> From<T> for Line {
    fn from(span: T) -> Self {
        Self(vec![span.into()])
    }
}

impl Line {
    /// Marks a span's place in [`sentence!`]. Users' text has its control characters taken out.
    pub(super) const GAP: char = '\0';

    pub(super) fn filled(text: &str, spans: Vec<Span>) -> Self {
        let parts = text.split(Self::GAP).map(Span::from).interleave(spans);
        Self(parts.filter(|part| !part.text().is_empty()).collect())
    }

    pub fn push(&mut self, span: impl Into<Span>) {
        self.0.push(span.into());
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn text(&self) -> String {
        self.0.iter().map(Span::text).collect()
    }
}

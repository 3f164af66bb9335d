//! The values of settings as text, which is the same in a control and in a link.

use super::entries::EntryErrors;
use super::{MAX_PINS, Question, Scenario, View};
use crate::catalog::{
    Engine, Format, KvFormat, Model, Os, Part, RamKind, Split, Use, nearest_models,
};
use crate::estimate::{Class, Drafter};
use crate::search::{Licence, Order};
use crate::text::{figure, listed, number, quoted, squeezed};
use crate::units::Seconds;
use crate::workload::{Reread, Usage, Work};
use itertools::Itertools;
use std::sync::Arc;
use strum::VariantArray;

/// Leaves the choice of an engine or a split to Tokenpace.
const AUTO: &str = "auto";

#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum NumberKind {
    #[strum(to_string = "a whole number")]
    Count,
    #[strum(to_string = "a number")]
    Amount,
    #[strum(to_string = "a chance (such as 0.7 or 70%)")]
    Chance,
    #[strum(to_string = "a share (such as 0.9 or 90%)")]
    Share,
    #[strum(to_string = "a price in dollars")]
    Price,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ValueError {
    #[error("{} is not {kind} from {} to {}", quoted(text), figure::exact(*min), figure::exact(*max))]
    OutOfRange { text: String, kind: NumberKind, min: f64, max: f64 },
    #[error("{} is not {}", quoted(text), listed(choices, "or"))]
    NotAChoice { text: String, choices: Vec<String> },
    #[error("{} has more decimals than a link can keep", quoted(.0))]
    TooFine(String),
    #[error("there is no model {}{}", quoted(.0), nearest_models(.0))]
    UnknownModel(String),
    #[error("{} is not 16, 8, 4 or a known format such as q4_k_m", quoted(.0))]
    UnknownFormat(String),
    #[error("{} is not a list of at most {MAX_PINS} pairs such as qwen3-8b:q4_k_m", quoted(.0))]
    NotPins(String),
    #[error(transparent)]
    Entries(#[from] EntryErrors),
}

impl ValueError {
    /// Whether going on without the value would answer for another model or machine.
    pub fn is_about_a_name(&self) -> bool {
        match self {
            Self::UnknownModel(_) => true,
            Self::Entries(entries) => entries.are_about_a_name(),
            _ => false,
        }
    }
}

/// Text that is to become a value of `scenario`, whose own models and chips it may name.
#[derive(Clone, Copy)]
pub struct Typed<'a> {
    pub text: &'a str,
    pub scenario: &'a Scenario,
}

pub type Reading<T> = Result<T, ValueError>;

impl Typed<'_> {
    pub fn count(self, min: u32, max: u32) -> Reading<u32> {
        Ok(self.within(number::count, NumberKind::Count, min.into(), max.into())? as u32)
    }

    /// A number that may be followed by one of `units`.
    pub fn amount(self, units: &[&str], min: f64, max: f64) -> Reading<f64> {
        self.within(|text| number::measure(text, units), NumberKind::Amount, min, max)
    }

    pub fn seconds(self, min: f64, max: f64) -> Reading<Seconds> {
        self.amount(&["seconds", "sec", "s"], min, max).map(Seconds)
    }

    pub fn chance(self) -> Reading<f64> {
        self.within(number::share, NumberKind::Chance, 0.0, 1.0)
    }

    /// A chance, which may be written as two counts: `171 / 297`.
    pub fn fraction(self) -> Reading<f64> {
        let read = |text: &str| match text.split_once(['/', '÷']) {
            Some((part, all)) => Some(number::decimal(part)? / number::decimal(all)?),
            None => number::share(text),
        };
        self.within(read, NumberKind::Chance, 0.0, 1.0)
    }

    pub fn share(self, min: f64) -> Reading<f64> {
        self.within(number::share, NumberKind::Share, min, 1.0)
    }

    /// GB/s, or a kind of RAM such as `ddr4-2ch`.
    pub fn ram_speed(self) -> Reading<f64> {
        RamKind::find(self.text)
            .map_or_else(|| self.amount(&["gb/s"], 5.0, 2000.0), |kind| Ok(kind.gb_s))
    }

    /// The price of a machine, where `4.000` is four thousand.
    pub fn price(self) -> Reading<f64> {
        self.within(number::dollars, NumberKind::Price, 1.0, 1e9)
    }

    /// The same, but nothing for a part that one has already.
    pub fn part_price(self) -> Reading<f64> {
        self.within(number::dollars, NumberKind::Price, 0.0, 1e9)
    }

    /// The price of electricity or tokens, where `0.170` is seventeen cents.
    pub fn unit_price(self, max: f64) -> Reading<f64> {
        self.within(|text| number::decimal(&text.replace('$', "")), NumberKind::Price, 0.0, max)
    }

    /// Empty text is `None`.
    pub fn optional<T>(self, read: impl Fn(Self) -> Reading<T>) -> Reading<Option<T>> {
        (!self.text.is_empty()).then(|| read(self)).transpose()
    }

    /// Empty text and `auto` are `None`, which leaves the figure to the engine or the job.
    pub fn automatic<T>(self, read: impl Fn(Self) -> Reading<T>) -> Reading<Option<T>> {
        if self.text.eq_ignore_ascii_case(AUTO) { Ok(None) } else { self.optional(read) }
    }

    /// In What to buy, it may also be `any`.
    pub fn subject(self) -> Reading<Arc<Model>> {
        let is_any = |any: &Arc<Model>| {
            self.scenario.view == View::Buy && any.id.eq_ignore_ascii_case(self.text)
        };
        Some(Model::any()).filter(is_any).map_or_else(|| self.model(), Ok)
    }

    pub fn model(self) -> Reading<Arc<Model>> {
        let model = Model::find(self.text, &self.scenario.own.models);
        model.ok_or_else(|| ValueError::UnknownModel(self.text.into()))
    }

    /// The catalog's models are always listed, so they are passed over.
    pub fn own_models(self) -> Reading<Vec<Arc<Model>>> {
        let models =
            self.text.split_terminator(',').map(|text| Typed { text: text.trim(), ..self }.model());
        models.filter_ok(|model| model.is_own()).collect()
    }

    pub fn format(self) -> Reading<&'static Format> {
        // Names are compared without punctuation, which must not make 16 of 1.6 or 4 of -4.
        let is_name =
            self.text.contains(char::is_alphabetic) || !self.text.contains(['.', ',', '-']);
        let format = Format::find(self.text).filter(|_| is_name);
        format.ok_or_else(|| ValueError::UnknownFormat(self.text.into()))
    }

    pub fn kv_format(self) -> Reading<KvFormat> {
        KvFormat::find(self.text).map_or_else(|| self.variant(), Ok)
    }

    pub fn engine(self) -> Reading<Option<Engine>> {
        let choices = [None].into_iter().chain(Engine::CHOICES.map(Some));
        Engine::find(self.text).map_or_else(|| self.one_of(choices), |engine| Ok(Some(engine)))
    }

    pub fn split(self) -> Reading<Option<Split>> {
        self.one_of([None, Some(Split::Layer), Some(Split::Tensor)].into_iter())
    }

    pub fn yes_or_no(self) -> Reading<bool> {
        self.one_of([true, false].into_iter())
    }

    pub fn variant<T: Copy + Spelling + VariantArray>(self) -> Reading<T> {
        self.one_of(T::VARIANTS.iter().copied())
    }

    fn one_of<T: Spelling>(self, choices: impl Iterator<Item = T> + Clone) -> Reading<T> {
        let found =
            choices.clone().find(|choice| squeezed(&choice.spelled()) == squeezed(self.text));
        found.ok_or_else(|| ValueError::NotAChoice {
            text: self.text.into(),
            choices: choices.map(|choice| choice.spelled()).collect(),
        })
    }

    /// A number is taken only if `read` gives it back from the text that a link would have.
    fn within(
        self,
        read: impl Fn(&str) -> Option<f64>,
        kind: NumberKind,
        min: f64,
        max: f64,
    ) -> Reading<f64> {
        let kept = |text: &str| {
            let number = read(text).filter(|number| (min..=max).contains(number))?;
            Some(figure::rounded(number, 9))
        };
        match kept(self.text) {
            Some(number) if kept(&number.spelled()) == Some(number) => Ok(number),
            Some(_) => Err(ValueError::TooFine(self.text.into())),
            None => Err(ValueError::OutOfRange { text: self.text.into(), kind, min, max }),
        }
    }
}

/// The one way that a value is written.
pub trait Spelling {
    fn spelled(&self) -> String;
}

/// Implements [`Spelling`] from rows of `types => |value| text;`.
macro_rules! spellings {
    ($($($value:ty),+ => $spell:expr;)*) => {$($(
        impl $crate::scenario::notation::Spelling for $value {
            fn spelled(&self) -> String {
                let spell: fn(&Self) -> String = $spell;
                spell(self)
            }
        }
    )+)*};
}
pub(super) use spellings;

spellings! {
    u32, f64, String, KvFormat, Drafter, Question, Work, Class, Order, View, Use, Licence, Reread, Part, Os, Usage => ToString::to_string;
    bool => |&is_so| if is_so { "yes" } else { "no" }.into();
    Option<bool> => |choice| choice.map_or(AUTO.into(), |is_so| is_so.spelled());
    Vec<Arc<Model>> => |models| models.iter().map(|model| model.spelled()).collect::<Vec<_>>().join(",");
    Seconds => |time| time.0.spelled();
    Option<Seconds> => |time| time.map(|time| time.0).spelled();
    Arc<Model>, &Format => |named| named.id.clone();
    Option<f64>, Option<u32>, Option<Use>, Option<Question>, Option<Class> => |value| value.map_or(String::new(), |value| value.to_string());
    Option<Engine>, Option<Split>, Option<Usage> => |choice| choice.map_or(AUTO.into(), |choice| choice.to_string());
}

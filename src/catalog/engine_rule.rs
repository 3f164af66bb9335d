//! What each engine refuses to start, and where it departs from its defaults: the rows of
//! `engine-rules.csv`. `docs/engines.md` describes their words.

use super::data::shipped;
use super::{Engine, Family};
use serde::Deserialize;
use strum::{EnumString, ParseError};

#[derive(Debug, Deserialize)]
pub struct Rule {
    pub engine: Engine,
    pub when: Conditions,
    pub then: Consequence,
    /// For a refusal: one sentence, with names such as `{model}` to fill in.
    pub says: String,
}

impl Rule {
    pub fn all() -> &'static [Self] {
        shipped!(Rule, "engine-rules.csv")
    }

    pub fn names_family(&self, family: &Family) -> bool {
        self.when
            .0
            .iter()
            .any(|condition| condition.subject == Subject::Family && condition.names(&family.id))
    }
}

/// All of them have to hold.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Conditions(pub Vec<Condition>);

/// `latent`, `type:llama;mistral` or `from-gib:70`, with `!` in front for the opposite.
#[derive(Debug)]
pub struct Condition {
    pub subject: Subject,
    /// Any one of them will do.
    pub values: Vec<String>,
    pub is_negated: bool,
}

impl Condition {
    pub fn names(&self, value: &str) -> bool {
        self.values.iter().any(|own| own == value)
    }

    /// The value, where that is a count.
    pub fn count(&self) -> f64 {
        self.values.first().and_then(|count| count.parse::<u32>().ok()).unwrap_or(1).into()
    }
}

/// What a condition asks about.
#[derive(Clone, Copy, Debug, PartialEq, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Subject {
    /// The model's architecture.
    Type,
    /// The architecture is known.
    Typed,
    Latent,
    Sparse,
    Windows,
    Recurrent,
    /// The model has only ternary files.
    Ternary,

    /// The size of a head is not a multiple of this.
    HeadsNotIn,
    /// The weight format, by id or by kind.
    Format,
    /// Some weights are in MXFP4, by format or as released.
    Mxfp4,
    Kv,
    /// Holds only while speculation is on.
    Drafter,
    /// Requests may hold images, and the model takes them.
    Images,
    /// Of any of the chips.
    Platform,
    Family,
    Datacenter,
    /// One chip's memory.
    FromGib,
    FromChips,
    /// The cards are of more than one kind.
    Unlike,
    /// The chips are of more than one platform.
    Vendors,
    /// The chips are in more than one computer.
    Machines,
    /// Holds only for linked chips.
    Split,
    /// Chips, or groups of them, take turns.
    Stages,
    /// There are more stages than layers.
    IdleStages,
    /// The chips of a tensor split do not get a whole number of heads each.
    UnevenHeads,
    UnevenKv,
    /// Each KV head can go to the same number of chips.
    WholeKvCopies,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum Consequence {
    Refuse,
    /// It starts, but `auto` takes it only where nothing else does.
    LastResort,
    /// The whole context is cached and attended to, whatever window the model has.
    NoWindow,
    /// The draft head comes with the model.
    OwnHead,
    /// Loading it runs code from the model's repository.
    RemoteCode,
    /// It loads a vision model's projector even for text.
    LoadsProjector,
    Running(u32),
    MicroBatch(u32),
}

impl TryFrom<String> for Conditions {
    type Error = ParseError;
    fn try_from(cell: String) -> Result<Self, ParseError> {
        let condition = |word: &str| {
            let (subject, values) = word.split_once(':').unwrap_or((word, ""));
            Ok(Condition {
                subject: subject.trim_start_matches('!').parse()?,
                values: values.split_terminator(';').map(String::from).collect(),
                is_negated: subject.starts_with('!'),
            })
        };
        cell.split(' ').map(condition).collect::<Result<_, _>>().map(Self)
    }
}

impl TryFrom<String> for Consequence {
    type Error = ParseError;
    fn try_from(cell: String) -> Result<Self, ParseError> {
        let (name, count) = cell.split_once(':').unwrap_or((&cell, ""));
        match (name, count.parse()) {
            ("refuse", _) => Ok(Self::Refuse),
            ("last-resort", _) => Ok(Self::LastResort),
            ("no-window", _) => Ok(Self::NoWindow),
            ("own-head", _) => Ok(Self::OwnHead),
            ("remote-code", _) => Ok(Self::RemoteCode),
            ("loads-projector", _) => Ok(Self::LoadsProjector),
            ("running", Ok(count)) => Ok(Self::Running(count)),
            ("micro-batch", Ok(count)) => Ok(Self::MicroBatch(count)),
            _ => Err(ParseError::VariantNotFound),
        }
    }
}

//! The keys of a `config.json`, with the defaults that its family leaves unwritten.

use super::architectures::Architecture;
use super::error::{ConfigError, KeyError};
use crate::import::json::shown;
use crate::text::number;
use serde_json::Value;
use std::cell::{OnceCell, RefCell};

/// Where a multimodal config keeps its text model.
const TEXT_SECTIONS: [&str; 3] = ["text_config", "llm_config", "language_config"];
/// Sections whose keys read as the model's own.
const SUBSECTIONS: [&str; 2] = ["attn_config", "ffn_config"];

/// A key's spellings, with spaces between them. Messages use the first.
type Names = &'static str;

/// A bad or missing value is noted for [`Fields::check`] and read as 1, so that readers need not
/// stop at each key.
pub struct Fields<'a> {
    text: &'a Value,
    outer: &'a Value,
    /// `None` where the architecture is not known.
    architecture: Option<&'static Architecture>,
    pub assumed: RefCell<Vec<String>>,
    problem: OnceCell<KeyError>,
}

impl<'a> Fields<'a> {
    pub fn new(outer: &'a Value) -> Self {
        let section = TEXT_SECTIONS.iter().map(|key| &outer[key]).find(|value| value.is_object());
        let (text, assumed) = (section.unwrap_or(outer), RefCell::default());
        let mut fields =
            Self { text, outer, architecture: None, assumed, problem: OnceCell::new() };
        fields.architecture = Architecture::find(&fields.model_type());
        fields
    }

    pub fn model_type(&self) -> String {
        let name = self.text("model_type").trim().to_ascii_lowercase();
        name.trim_end_matches("_text").to_owned()
    }

    pub fn is_known(&self) -> bool {
        self.architecture.is_some()
    }

    pub fn keys(&self) -> impl Iterator<Item = &'a str> {
        let set = self.text.as_object().into_iter().flatten().filter(|(_, value)| is_set(value));
        set.map(|(key, _)| key.as_str())
    }

    /// The value as the file has it. A dotted name looks in a section.
    pub fn written(&self, names: Names) -> Option<(&'static str, &'a Value)> {
        let look = |name: &str| match name.split_once('.') {
            Some((section, key)) => Some(&self.text[section][key]).filter(|value| is_set(value)),
            None => [&self.text[name]]
                .into_iter()
                .chain(SUBSECTIONS.iter().map(|section| &self.text[section][name]))
                .chain([&self.outer[name]])
                .find(|value| is_set(value)),
        };
        names.split(' ').find_map(|name| Some((name, look(name)?)))
    }

    fn value(&self, names: Names) -> Option<(&'static str, &Value)> {
        self.written(names).or_else(|| {
            let name = usual_name(names);
            let value = self.architecture?.default(name)?;
            self.assume(format!("{name} is {value}, as usual for {}", self.model_type()));
            Some((name, value))
        })
    }

    pub fn has(&self, names: Names) -> bool {
        self.written(names).is_some()
    }

    /// A whole number, zero included.
    pub fn count(&self, names: Names) -> Option<f64> {
        self.value(names).map(|(name, value)| self.whole(name, value))
    }

    /// A whole number above zero; zero means that the feature is off.
    pub fn size(&self, names: Names) -> Option<f64> {
        self.count(names).filter(|&count| count > 0.0)
    }

    pub fn need(&self, names: Names) -> f64 {
        self.size(names).unwrap_or_else(|| {
            self.refuse(KeyError::Missing(usual_name(names)));
            1.0
        })
    }

    /// A size, or else `usual`, which is noted as an assumption.
    pub fn size_or(&self, names: Names, usual: f64) -> f64 {
        self.size(names).unwrap_or_else(|| {
            self.assume(format!("{} is {usual}", usual_name(names)));
            usual
        })
    }

    pub fn ratio(&self, names: Names) -> Option<f64> {
        let (name, value) = self.value(names)?;
        let ratio = value.as_f64().or_else(|| number::decimal(value.as_str()?));
        if ratio.is_none_or(|ratio| !(0.01..=64.0).contains(&ratio)) {
            self.refuse_value(name, value, "a ratio");
        }
        ratio
    }

    pub fn flag(&self, names: Names) -> Option<bool> {
        let (name, value) = self.value(names)?;
        match shown(value).trim().to_ascii_lowercase().as_str() {
            "true" | "1" | "yes" => Some(true),
            "false" | "0" | "no" => Some(false),
            _ => {
                self.refuse_value(name, value, "true or false");
                None
            }
        }
    }

    pub fn is_on(&self, names: Names) -> bool {
        self.flag(names) == Some(true)
    }

    pub fn text(&self, names: Names) -> &'a str {
        self.written(names).and_then(|(_, value)| value.as_str()).unwrap_or("")
    }

    pub fn list(&self, names: Names) -> &'a [Value] {
        let Some((name, value)) = self.written(names) else { return &[] };
        if !value.is_array() {
            self.refuse_value(name, value, "a list");
        }
        value.as_array().map_or(&[], Vec::as_slice)
    }

    /// A list of whole numbers, such as layer indices.
    pub fn counts(&self, name: &'static str) -> Vec<f64> {
        self.list(name).iter().take(8192).map(|value| self.whole(name, value)).collect()
    }

    pub fn assume(&self, assumption: String) {
        let mut assumed = self.assumed.borrow_mut();
        if !assumed.contains(&assumption) {
            assumed.push(assumption);
        }
    }

    pub fn refuse(&self, problem: KeyError) {
        self.problem.get_or_init(|| problem);
    }

    /// Fails with the first problem so far.
    pub fn check(&self) -> Result<(), ConfigError> {
        self.problem.get().map_or(Ok(()), |problem| Err(problem.clone().into()))
    }

    fn whole(&self, name: &'static str, value: &Value) -> f64 {
        let number = value.as_f64().or_else(|| number::count(value.as_str()?));
        let sound = |number: &f64| number.fract() == 0.0 && (0.0..=1e10).contains(number);
        number.filter(sound).unwrap_or_else(|| {
            self.refuse_value(name, value, "a whole number up to ten billion");
            1.0
        })
    }

    fn refuse_value(&self, key: &'static str, value: &Value, expected: &'static str) {
        self.refuse(KeyError::Invalid { key, value: shown(value), expected });
    }
}

fn usual_name(names: Names) -> &'static str {
    names.split(' ').next().unwrap_or(names)
}

fn is_set(value: &Value) -> bool {
    !value.is_null() && !matches!(value.as_str(), Some("" | "null" | "None" | "NaN" | "Infinity"))
}

//! The keys of a `config.json`, with the defaults that its family leaves unwritten.

use super::architectures::Architecture;
use super::error::{ConfigError, KeyError};
use crate::catalog::Model;
use crate::import::json::shown;
use crate::text::number;
use serde_json::Value;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

/// Where a multimodal config keeps its text model.
const TEXT_SECTIONS: [&str; 3] = ["text_config", "llm_config", "language_config"];
/// Sections whose keys read as the model's own.
const SUBSECTIONS: [&str; 2] = ["attn_config", "ffn_config"];
/// Keys that give single layers settings of their own, as a list or by index.
const OVERRIDES: [&str; 2] = ["per_layer_config", "block_configs"];
/// The sections of such settings whose keys read as the layer's own.
const LAYER_SECTIONS: [&str; 2] = ["attention", "ffn"];
/// Keys whose value may be a list under this name, with an item for each layer.
const PER_LAYER: [(&str, &str); 2] = [
    ("num_attention_heads", "num_attention_heads_per_layer"),
    ("num_key_value_heads", "num_key_value_heads_per_layer"),
];
const MAX_LISTED: usize = 8192;

/// A key's spellings, with spaces between them. Messages use the first.
type Names = &'static str;

/// A bad or missing value is noted for [`Fields::check`] and read as 1, so that readers need not
/// stop at each key. After [`Fields::enter_layer`], values are those of that layer.
pub struct Fields<'a> {
    text: &'a Value,
    outer: &'a Value,
    /// `None` where the architecture is not known.
    architecture: Option<&'static Architecture>,
    overrides: BTreeMap<usize, &'a Value>,
    layer: Cell<Option<usize>>,
    asked: RefCell<BTreeSet<Names>>,
    pub assumed: RefCell<Vec<String>>,
    problem: OnceCell<KeyError>,
}

impl<'a> Fields<'a> {
    pub fn new(outer: &'a Value) -> Self {
        let section = TEXT_SECTIONS.iter().map(|key| &outer[key]).find(|value| value.is_object());
        let text = section.unwrap_or(outer);
        let mut fields = Self {
            text,
            outer,
            architecture: None,
            overrides: overrides(text),
            layer: Cell::new(None),
            asked: RefCell::default(),
            assumed: RefCell::default(),
            problem: OnceCell::new(),
        };
        fields.architecture = Architecture::find(&fields.model_type());
        fields
    }

    pub fn model_type(&self) -> String {
        let name = self.text("model_type").trim().to_ascii_lowercase();
        name.trim_end_matches("_text").to_owned()
    }

    /// The type that engines' rules go by: the whole model's where the catalog has it, since a
    /// text section may name the simpler model that it is built on.
    pub fn type_in_rules(&self) -> String {
        let whole = self.outer["model_type"].as_str();
        let is_listed =
            |name: &&str| Model::all().iter().any(|model| model.shape.architecture == *name);
        whole.filter(is_listed).map_or_else(|| self.model_type(), String::from)
    }

    pub fn is_known(&self) -> bool {
        self.architecture.is_some()
    }

    pub fn enter_layer(&self, index: usize) {
        self.layer.set(Some(index));
    }

    /// The value of `key` outside the text model's section.
    pub fn outside(&self, key: &str) -> &'a Value {
        &self.outer[key]
    }

    /// The keys that are switched on but that nothing has asked for, in any section that was read.
    pub fn unasked(&self) -> BTreeSet<&'a str> {
        let asked = self.asked.borrow();
        let paths = || asked.iter().flat_map(|names| names.split_whitespace());
        let mut known: BTreeSet<&str> = paths().flat_map(|path| path.split('.')).collect();
        known.extend(PER_LAYER.map(|(_, list)| list));
        known.extend(OVERRIDES);
        known.retain(|key| !(OVERRIDES.contains(key) && self.overrides.is_empty()));
        let sections = paths().filter_map(|path| Some(path.split_once('.')?.0)).chain(SUBSECTIONS);
        let sections: BTreeSet<&str> = sections.collect();
        let roots = self.overrides.values().copied().chain([self.text]);
        let objects = roots.flat_map(|root| sections.iter().map(|&key| &root[key]).chain([root]));
        let entries = objects.filter_map(Value::as_object).flatten();

        let on = entries.filter(|(_, value)| is_on(value)).map(|(key, _)| key.as_str());
        // A key that was asked for only in a section has not been read outside it.
        let is_misplaced = |key: &str| {
            let is_in_sections =
                paths().any(|path| path.split_once('.').is_some_and(|(_, own)| own == key));
            self.text.get(key).is_some() && is_in_sections && paths().all(|path| path != key)
        };
        on.filter(|key| (!known.contains(key) || is_misplaced(key)) && !sections.contains(key))
            .collect()
    }

    /// The value as the file has it. A dotted name looks in a section.
    pub fn written(&self, names: Names) -> Option<(&'static str, &'a Value)> {
        self.asked.borrow_mut().insert(names);
        let own = self.layer.get().and_then(|layer| self.overrides.get(&layer));
        let in_layer = |name| Some((name, look(own?, &LAYER_SECTIONS, name)?));
        let in_list = |name| {
            let &(_, list) = PER_LAYER.iter().find(|(key, _)| *key == name)?;
            Some((list, look(self.text, &[], list)?))
        };
        let in_model = |name| {
            let value = look(self.text, &SUBSECTIONS, name);
            Some((name, value.or_else(|| look(self.outer, &[], name))?))
        };
        let spellings = || names.split(' ');
        (spellings().find_map(in_layer))
            .or_else(|| spellings().find_map(in_list))
            .or_else(|| spellings().find_map(in_model))
    }

    /// One value, as written or by default. Of a list, it is the item for the current layer.
    fn value(&self, names: Names) -> Option<(&'static str, &'a Value)> {
        let (name, value) = self.written(names).or_else(|| {
            let name = usual_name(names);
            // A key that is written as null is switched off, not left to its default.
            let is_left_out = self.text.get(name).is_none();
            let value = self.architecture?.default(name).filter(|_| is_left_out)?;
            self.assume(format!("{name} is {value}, as usual for {}", self.model_type()));
            Some((name, value))
        })?;
        let Some((list, layer)) = value.as_array().zip(self.layer.get()) else {
            return Some((name, value));
        };
        if layer >= list.len() {
            self.refuse(KeyError::ShortList { key: name, listed: list.len() });
        }
        Some((name, list.get(layer).filter(|item| is_set(item))?))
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
        self.size(names).unwrap_or_else(|| self.missing(names))
    }

    /// Notes that a size is missing, and gives the one to go on with.
    pub fn missing(&self, names: Names) -> f64 {
        self.refuse(KeyError::Missing(usual_name(names)));
        1.0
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
        self.value(names).and_then(|(_, value)| value.as_str()).unwrap_or("")
    }

    pub fn list(&self, names: Names) -> &'a [Value] {
        let Some((name, value)) = self.written(names) else { return &[] };
        if !value.is_array() {
            self.refuse_value(name, value, "a list");
        }
        value.as_array().map_or(&[], Vec::as_slice)
    }

    /// A list of whole numbers, such as layer indices. It may be a text with commas.
    pub fn counts(&self, names: Names) -> Vec<f64> {
        let name = usual_name(names);
        if let Some((name, Value::String(text))) = self.written(names) {
            let items = text.split_terminator(',').take(MAX_LISTED);
            return items.map(|item| self.whole(name, &item.trim().into())).collect();
        }
        self.list(names).iter().take(MAX_LISTED).map(|value| self.whole(name, value)).collect()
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

/// The value under `name` in `root` or in one of its `sections`, or where a dotted name says.
fn look<'a>(root: &'a Value, sections: &[&str], name: &str) -> Option<&'a Value> {
    if let Some((section, key)) = name.split_once('.') {
        return Some(&root[section][key]).filter(|value| is_set(value));
    }
    let inner = sections.iter().map(|section| &root[section][name]);
    [&root[name]].into_iter().chain(inner).find(|value| is_set(value))
}

fn overrides(text: &Value) -> BTreeMap<usize, &Value> {
    let mut overrides = BTreeMap::new();
    for key in OVERRIDES {
        overrides.extend(text[key].as_array().into_iter().flatten().enumerate());
        let by_index = text[key].as_object().into_iter().flatten();
        overrides.extend(by_index.filter_map(|(index, own)| Some((index.parse().ok()?, own))));
    }
    overrides
}

fn is_set(value: &Value) -> bool {
    let is_blank = |text| matches!(text, "" | "null" | "None" | "NaN" | "Infinity" | "auto");
    !value.is_null() && !value.as_str().is_some_and(is_blank)
}

/// Whether a value is more than a way to say that its feature is off.
fn is_on(value: &Value) -> bool {
    match value {
        Value::Bool(flag) => *flag,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::Array(items) => items.iter().any(|item| item == 0 || is_on(item)),
        Value::Object(entries) => !entries.is_empty(),
        Value::Null | Value::String(_) => is_set(value),
    }
}

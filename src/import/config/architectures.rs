//! `architectures.csv`: the model types that are known, under their names in both kinds of file.

use crate::catalog::data;
use serde_json::Value;
use std::str::FromStr;

#[derive(serde::Deserialize)]
pub struct Architecture {
    pub model_type: String,
    /// What `general.architecture` is in its GGUF files, where their caches are understood.
    #[serde(deserialize_with = "data::list")]
    gguf: Vec<String>,
    /// A key that sets its GGUF files apart from others of that name, if there is one.
    pub gguf_key: String,
    /// The values of the keys that its configs leave out.
    #[serde(deserialize_with = "data::list")]
    defaults: Vec<DefaultValue>,
}

impl Architecture {
    pub fn all() -> &'static [Self] {
        data::shipped!(Architecture, "architectures.csv")
    }

    pub fn find(model_type: &str) -> Option<&'static Self> {
        Self::all().iter().find(|row| row.model_type == model_type)
    }

    /// Those whose GGUF files have `name` as their `general.architecture`.
    pub fn in_gguf(name: &str) -> impl Iterator<Item = &'static Self> {
        Self::all().iter().filter(move |row| row.gguf.iter().any(|own| own == name))
    }

    pub fn default(&self, key: &str) -> Option<&Value> {
        self.defaults.iter().find(|DefaultValue(own, _)| own == key).map(|default| &default.1)
    }
}

/// `key=value`, with the value as in JSON.
struct DefaultValue(String, Value);

impl FromStr for DefaultValue {
    type Err = serde_json::Error;
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (key, value) = text.split_once('=').unwrap_or((text, ""));
        Ok(Self(key.into(), value.parse()?))
    }
}

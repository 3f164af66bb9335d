//! Pinned pairs as text: `model:format`, or `model:format:engine`, with commas between them.

use super::notation::{Reading, Spelling, Typed, spellings};
use super::{MAX_PINS, Pin, ValueError};
use itertools::Itertools;

spellings! {
    Pin => |Pin { model, format, engine }| match engine {
        Some(engine) => format!("{}:{}:{engine}", model.id, format.id),
        None => format!("{}:{}", model.id, format.id),
    };
    Vec<Pin> => |pins| pins.iter().map(Pin::spelled).join(",");
}

impl Typed<'_> {
    pub fn pins(self) -> Reading<Vec<Pin>> {
        let (mut pins, refusal) = (Vec::new(), || ValueError::NotPins(self.text.into()));
        for entry in self.text.split(',').filter(|entry| !entry.trim().is_empty()) {
            let mut parts = entry.split(':').map(|text| Typed { text: text.trim(), ..self });
            let pin = Pin {
                model: parts.next().ok_or_else(refusal)?.model()?,
                format: parts.next().ok_or_else(refusal)?.format()?,
                engine: parts.next().map_or(Ok(None), Typed::engine)?,
            };
            if !pins.contains(&pin) {
                pins.push(pin);
            }
            if parts.next().is_some() || pins.len() > MAX_PINS {
                return Err(refusal());
            }
        }
        Ok(pins)
    }
}

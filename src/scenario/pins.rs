//! Pinned pairs and the open row as text: `model:format:engine`, without the parts that are not set.

use super::notation::{Reading, Typed, spellings};
use super::{MAX_PINS, OpenRow, Pin, ValueError};
use itertools::Itertools;

spellings! {
    OpenRow => |OpenRow { model, format, engine }| {
        let format = format.map_or("", |format| &format.id);
        let engine = engine.map_or(String::new(), |engine| engine.to_string());
        format!("{}:{format}:{engine}", model.id).trim_end_matches(':').into()
    };
    Option<OpenRow> => |row| row.as_ref().map(OpenRow::spelled).unwrap_or_default();
    Pin => |pin| OpenRow { model: pin.model.clone(), format: Some(pin.format), engine: pin.engine }.spelled();
    Vec<Pin> => |pins| pins.iter().map(Pin::spelled).join(",");
}

impl Typed<'_> {
    pub fn open_row(self) -> Reading<OpenRow> {
        let mut parts = self.text.splitn(3, ':');
        let mut next = || Typed { text: parts.next().unwrap_or_default().trim(), ..self };
        Ok(OpenRow {
            model: next().model()?,
            format: next().optional(Typed::format)?,
            engine: next().optional(Typed::engine)?.flatten(),
        })
    }

    pub fn pins(self) -> Reading<Vec<Pin>> {
        let (mut pins, refusal) = (Vec::new(), || ValueError::NotPins(self.text.into()));
        for text in self.text.split(',').filter(|entry| !entry.trim().is_empty()) {
            let OpenRow { model, format, engine } = Typed { text, ..self }.open_row()?;
            let pin = Pin { model, format: format.ok_or_else(refusal)?, engine };
            if !pins.contains(&pin) {
                pins.push(pin);
            }
            if pins.len() > MAX_PINS {
                return Err(refusal());
            }
        }
        Ok(pins)
    }
}

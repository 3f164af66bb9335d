//! Which of a command's models a row of a table is of.

use super::MAX_RESULTS;
use super::context::Context;

/// A benchmark runs its models in the order of its command, and its table describes each without
/// naming the file.
#[derive(Default)]
pub struct ModelNames {
    /// What the lines above the table name.
    named: (String, Vec<String>),
    described: Vec<String>,
}

impl ModelNames {
    /// The name of the model that a row describes so, or nothing if the command has too few.
    pub fn of(&mut self, description: String, context: &Context) -> String {
        let named = (context.value("model_filename"), context.models.clone());
        if named != self.named {
            *self = Self { named, described: Vec::new() };
        }
        let known = self.described.iter().position(|known| *known == description);
        let place = known.unwrap_or(self.described.len());
        if known.is_none() && place < MAX_RESULTS {
            self.described.push(description);
        }
        match &self.named {
            // A lone path may have spaces, which only the first of the two follows.
            (only, all) if place == 0 && all.len() <= 1 => only.clone(),
            (_, all) => all.get(place).cloned().unwrap_or_default(),
        }
    }
}

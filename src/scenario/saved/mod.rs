//! What the user keeps in a browser: models, chips, sets of runs and prices.

mod backup;
mod edits;
mod format;
mod library;

pub use backup::Backup;
pub use edits::{ModelEdit, RunsEdit};
pub use library::{Entry, Library, Revision};

use super::{Change, OwnItems, OwnRun, Scenario, ScenarioError};
use crate::catalog::{Chip, Model, RunError, RunRow, Setup};
use crate::search::Item;
use std::sync::Arc;

/// One thing that is kept. The name of runs or of a price is empty until the user gives one.
#[derive(Clone, Debug, PartialEq)]
pub enum Saved {
    Model(Arc<Model>),
    Chip(Arc<Chip>),
    /// Never empty.
    Runs {
        name: String,
        runs: Vec<OwnRun>,
    },
    Price {
        name: String,
        item: Item,
        usd: f64,
    },
}

impl Saved {
    /// It, with the user's models and chips that it names.
    pub fn items(&self) -> OwnItems {
        let mut items = OwnItems::default();
        match self {
            Self::Model(model) => items.add_model(model),
            Self::Chip(chip) | Self::Price { item: Item::Chip(Setup { chip, .. }), .. } => {
                items.add_chip(chip);
            }
            Self::Runs { runs, .. } => runs.iter().for_each(|run| items.add_run(run)),
            Self::Price { .. } => {}
        }
        items
    }

    /// The id that others name it by.
    fn id(&self) -> Option<&str> {
        match self {
            Self::Model(model) => Some(&model.id),
            Self::Chip(chip) => Some(&chip.id),
            Self::Runs { .. } | Self::Price { .. } => None,
        }
    }

    /// It as it is once the model or chip `old`, which it may name, has become `new`.
    fn following(&self, old: &Self, new: &Self) -> Result<Self, RunError> {
        Ok(match (self, new) {
            (Self::Runs { name, .. }, _) => {
                Self::Runs { name: name.clone(), runs: self.items().following(old, new)?.runs }
            }
            (Self::Price { name, item: Item::Chip(priced), usd }, Self::Chip(chip))
                if old.id() == Some(&priced.chip.id) =>
            {
                let item = Item::Chip(Setup::single(chip.clone()));
                Self::Price { name: name.clone(), item, usd: *usd }
            }
            _ => self.clone(),
        })
    }
}

impl OwnItems {
    fn following(&self, old: &Saved, new: &Saved) -> Result<Self, RunError> {
        let Some((old_id, new_id)) = old.id().zip(new.id()) else { return Ok(self.clone()) };
        let mut changed = Self { runs: Vec::new(), ..self.clone() };
        changed.models.retain(|model| model.id != old_id);
        changed.chips.retain(|chip| chip.id != old_id);
        changed.add_models_and_chips(&new.items());
        for OwnRun { row, .. } in &self.runs {
            let [chip, model] = [&row.chip, &row.model].map(|cell| cell.replace(old_id, new_id));
            changed.add_run(&OwnRun::new(RunRow { chip, model, ..row.clone() }, &changed)?);
        }
        Ok(changed)
    }
}

impl Scenario {
    /// Whether the figures on screen depend on it.
    pub fn uses(&self, saved: &Saved) -> bool {
        match saved {
            Saved::Model(model) => self.own_in_use().models.contains(model),
            Saved::Chip(chip) => self.own_in_use().chips.contains(chip),
            Saved::Runs { runs, .. } => runs.iter().all(|run| self.own.runs.contains(run)),
            Saved::Price { item, usd, .. } => item.own_price(self) == Some(*usd),
        }
    }

    /// Follows a saved thing that was corrected, deleted or brought back. A deleted model or chip
    /// stays while it is in use.
    pub fn follow(
        &mut self,
        old: Option<&Saved>,
        new: Option<&Saved>,
    ) -> Result<(), ScenarioError> {
        if let Some((old, new)) = old.zip(new)
            && let Some(ids) = old.id().zip(new.id())
        {
            let own = self.own_in_use().following(old, new)?;
            // A price or a power names its chip's memory too, which may be what was corrected.
            if let Saved::Chip(chip) = new {
                let figures = self.buy.costs.prices.0.iter_mut().chain(&mut self.buy.costs.watts.0);
                for (setup, _) in figures.filter(|(setup, _)| setup.chip.id == ids.0) {
                    *setup = Setup::single(chip.clone());
                }
            }
            *self = self.with_id_replaced(ids, &own)?;
            return Ok(());
        }
        if let (Some(Saved::Runs { runs: before, .. }), Some(Saved::Runs { runs: after, .. })) =
            (old, new)
        {
            // Runs count only for their own kind of RAM, so the scenario's is corrected with theirs.
            let named = |runs: &[OwnRun]| runs.iter().find_map(|own| own.run.ram_gb_per_s);
            let ram = &mut self.compare.config.offload.ram_gb_per_s;
            if *ram == named(before) {
                *ram = named(after);
            }
        }
        match old {
            Some(Saved::Runs { runs, .. }) => self.own.runs.retain(|run| !runs.contains(run)),
            Some(Saved::Price { item, .. }) => self.apply(item.priced_at(None, self)),
            _ => {}
        }
        self.own = self.own_in_use();
        new.map_or(Ok(()), |new| self.put_in_force(new))
    }

    /// A [remembered machine](Self::machine_link) once `old` has become `new`, if it names `old`.
    pub fn machine_following(link: &str, old: &Saved, new: &Saved) -> Option<String> {
        let mut remembered = Self::default().with([Change::Hardware(Self::machine_in(link)?)]);
        remembered.uses(old).then(|| remembered.follow(Some(old), Some(new)))?.ok()?;
        remembered.machine.hardware().map(Self::machine_link)
    }

    pub fn put_in_force(&mut self, saved: &Saved) -> Result<(), ScenarioError> {
        self.own.add_models_and_chips(&saved.items());
        match saved {
            Saved::Runs { runs, .. } => self.add_runs(runs)?,
            Saved::Price { item, usd, .. } => self.apply(item.priced_at(Some(*usd), self)),
            Saved::Model(_) | Saved::Chip(_) => {}
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;

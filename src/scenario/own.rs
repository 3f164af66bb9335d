//! The user's own models, chips and runs, and how they enter and leave a scenario.

use super::{Scenario, ScenarioError};
use crate::catalog::{Chip, Model, Run, RunError, RunRow, Setup};
use crate::estimate::Deployment;
use crate::import::Imported;
use crate::import::bench::MAX_RUNS;
use std::sync::Arc;

/// A run of the user's, with the row that it is saved and exported as.
#[derive(Clone, Debug, PartialEq)]
pub struct OwnRun {
    pub row: RunRow,
    pub run: Run,
}

impl OwnRun {
    pub fn new(row: RunRow, own: &OwnItems) -> Result<Self, RunError> {
        Ok(Self { run: row.to_measured_run(&own.chips, &own.models)?, row })
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct OwnItems {
    pub models: Vec<Arc<Model>>,
    pub chips: Vec<Arc<Chip>>,
    pub runs: Vec<OwnRun>,
}

/// Puts `new` in the place of the item that `is_same`, or else at the end.
fn upsert<T: Clone>(items: &mut Vec<T>, new: &T, is_same: impl Fn(&T) -> bool) {
    match items.iter().position(is_same) {
        Some(place) => items[place] = new.clone(),
        None => items.push(new.clone()),
    }
}

impl OwnItems {
    /// Passes over a model of the catalog.
    pub fn add_model(&mut self, model: &Arc<Model>) {
        if model.is_own() {
            upsert(&mut self.models, model, |known| known.id == model.id);
        }
    }

    /// Passes over a chip of the catalog.
    pub fn add_chip(&mut self, chip: &Arc<Chip>) {
        if chip.is_own() {
            upsert(&mut self.chips, chip, |known| known.id == chip.id);
        }
    }

    /// Also adds the model and the chip that it names.
    pub fn add_run(&mut self, own: &OwnRun) {
        self.add_model(&own.run.model);
        self.add_chip(&own.run.setup.chip);
        upsert(&mut self.runs, own, |known| known.row == own.row);
    }

    pub fn add_models_and_chips(&mut self, other: &Self) {
        other.models.iter().for_each(|model| self.add_model(model));
        other.chips.iter().for_each(|chip| self.add_chip(chip));
    }
}

impl Scenario {
    /// The user's own items that the link has to carry.
    pub fn own_in_use(&self) -> OwnItems {
        let mut used = OwnItems::default();
        used.add_model(&self.workload.model);
        let pinned = self.choosing.pins.iter().map(|pin| &pin.model);
        pinned
            .chain(self.choosing.open.as_ref().map(|row| &row.model))
            .for_each(|model| used.add_model(model));
        let priced = self.costs.prices.0.iter().chain(&self.costs.watts.0).map(|(setup, _)| setup);
        let groups = self
            .setups
            .iter()
            .chain(&self.choosing.machine)
            .chain(&self.why)
            .flat_map(Setup::groups);
        groups.chain(priced).for_each(|group| used.add_chip(&group.chip));
        self.own.runs.iter().for_each(|run| used.add_run(run));
        used
    }

    /// Chooses an imported model, in the format of its file. An engine that the user chose stays.
    pub fn adopt(&mut self, imported: &Imported) {
        self.use_model(&Arc::new(imported.model.clone()));
        self.workload.engine = self.workload.engine.or(imported.engine);
    }

    fn use_model(&mut self, model: &Arc<Model>) {
        self.own.add_model(model);
        self.workload.model = model.clone();
        let format = model.shape.files.first().map(|file| file.format);
        self.workload.format = format.unwrap_or(self.workload.format);
    }

    /// Uses a saved item: a set of runs, a model or a chip.
    pub fn use_own(&mut self, saved: &OwnItems) -> Result<(), ScenarioError> {
        self.own.add_models_and_chips(saved);
        if !saved.runs.is_empty() {
            return self.use_runs(&saved.runs);
        }
        saved.models.iter().for_each(|model| self.use_model(model));
        saved.chips.iter().try_for_each(|chip| self.compare(Setup::single(chip.clone())))
    }

    /// Puts runs in force, and turns to the case that they measured.
    pub fn use_runs(&mut self, runs: &[OwnRun]) -> Result<(), ScenarioError> {
        let Some(OwnRun { run, .. }) = runs.first() else { return Ok(()) };
        let new = runs.iter().filter(|run| !self.own.runs.contains(run));
        if self.own.runs.len() + new.count() > MAX_RUNS {
            return Err(ScenarioError::TooManyRuns);
        }
        runs.iter().for_each(|run| self.own.add_run(run));
        let Setup { chip, count, .. } = &run.setup;
        if !self
            .setups
            .iter()
            .any(|setup| (&setup.chip, &setup.chips()) == (chip, count) && !setup.is_mixed())
        {
            self.compare(run.setup.clone())?;
        }
        let workload = &mut self.workload;
        (workload.model, workload.format) = (run.model.clone(), run.format);
        if Deployment::options(workload, &run.setup)[0].engine != run.engine {
            workload.engine = Some(run.engine);
        }
        Ok(())
    }

    /// Takes a deleted item's runs out of force. Models and chips stay while they are in use.
    pub fn forget(&mut self, deleted: &OwnItems) {
        self.own.runs.retain(|run| !deleted.runs.contains(run));
        self.own = self.own_in_use();
    }
}

//! Putting what the user brought into the scenario, and taking it out.

use super::{Item, Library, OwnRun, Scenario};
use crate::catalog::{Engine, Setup};
use crate::import::Imported;
use std::sync::Arc;

impl Scenario {
    /// Chooses an imported model, in the format of its file. An engine that the user chose stays.
    pub fn adopt(&mut self, imported: &Imported) {
        let model = Arc::new(imported.model.clone());
        self.own.add(Item::Model(model.clone()));
        self.workload.model = model;
        self.workload.format = imported.format.unwrap_or(self.workload.format);
        self.workload.engine = self.workload.engine.or(imported.engine);
    }

    /// Puts runs in force, and turns to the case that they measured.
    pub fn use_runs(&mut self, runs: &[OwnRun]) -> Result<(), String> {
        let Some(OwnRun { run, .. }) = runs.first() else { return Ok(()) };
        self.own.add_runs(runs)?;
        let is_theirs = |it: &Setup| it.chip == run.setup.chip && it.count == run.setup.count;
        if !self.setups.iter().any(is_theirs) {
            self.compare(run.setup.clone())?;
        }
        let workload = &mut self.workload;
        (workload.model, workload.format) = (run.model.clone(), run.format);
        if Engine::choose(workload.engine, &run.setup.chip, run.format) != run.engine {
            workload.engine = Some(run.engine);
        }
        Ok(())
    }

    /// Uses a saved item: a set of runs, a model or a chip.
    pub fn use_own(&mut self, saved: &Library) -> Result<(), String> {
        self.own.add_own(&saved.models, &saved.chips);
        if !saved.runs.is_empty() {
            return self.use_runs(&saved.runs);
        }
        if let Some(model) = saved.models.first() {
            self.workload.model = model.clone();
            self.workload.format =
                model.shape.files.first().map_or(self.workload.format, |it| it.format);
        }
        saved.chips.iter().try_for_each(|chip| self.compare(Setup::single(chip.clone())))
    }

    /// Takes a deleted item's runs out of force. Models and chips stay while they are in use.
    pub fn forget(&mut self, deleted: &Library) {
        self.own.runs.retain(|run| !deleted.runs.contains(run));
        self.own = self.own_in_use();
    }
}

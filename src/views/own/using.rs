//! Putting what the user has brought or saved to use in Try it.

use crate::catalog::{RamKind, Setup};
use crate::estimate::Deployment;
use crate::scenario::saved::Saved;
use crate::scenario::{Change, OwnRun, Scenario, ScenarioError};
use crate::search::Machine;
use std::iter::once;

impl Scenario {
    /// Puts a saved thing to use, and turns to it.
    pub fn use_saved(&mut self, saved: &Saved) -> Result<(), ScenarioError> {
        match saved {
            Saved::Model(model) => self.use_model(model),
            Saved::Chip(chip) => self.use_chip(chip)?,
            Saved::Runs { runs, .. } => self.use_runs(runs)?,
            Saved::Price { .. } => self.put_in_force(saved)?,
        }
        Ok(())
    }

    /// Puts runs in force, and turns to the case that the first of them measured.
    pub fn use_runs(&mut self, runs: &[OwnRun]) -> Result<(), ScenarioError> {
        let Some(OwnRun { run, .. }) = runs.first() else { return Ok(()) };
        self.add_runs(runs)?;
        if !self.compare.setups.iter().any(|setup| setup.has_chips_of(&run.setup)) {
            self.compare.add(run.setup.clone())?;
        }
        let config = &mut self.compare.config;
        (config.model, config.format, config.kv) = (run.model.clone(), run.format, run.kv);
        let is_unusual = |tokens: &u32| {
            (32..=65_536).contains(tokens) && *tokens != run.engine.facts().micro_batch
        };
        config.micro_batch = run.micro_batch.filter(is_unusual);
        if Deployment::options(config, &run.setup)[0].engine != run.engine {
            config.engine = Some(run.engine);
        }
        if self.estimator(&run.setup).deployment.split().is_some_and(|split| split != run.split) {
            self.compare.config.split = Some(run.split);
        }
        if let Some(own) = runs.iter().find(|own| own.run.uses_system_ram()) {
            self.compare.config.offload.ram_gb_per_s = own.run.ram_gb_per_s;
            self.add_ram_for(&run.setup);
        }
        Ok(())
    }

    /// Gives the least of the usual sizes of system RAM with which the model fits.
    fn add_ram_for(&mut self, setup: &Setup) {
        let fits = |&gib: &f64| {
            self.with([Change::Offload(gib)])
                .estimator(setup)
                .deployment
                .holds(self.compare.request)
        };
        let now = self.compare.config.offload.ram_gib;
        let larger =
            RamKind::SIZES.into_iter().filter(|&gib| gib > now && gib >= Machine::USUAL_RAM);
        self.compare.config.offload.ram_gib = once(now).chain(larger).find(fits).unwrap_or(now);
    }
}

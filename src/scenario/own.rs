//! The user's own models, chips and runs, and how they enter and leave a scenario.

use super::choosing::USUAL_RAM;
use super::{Change, Scenario, ScenarioError};
use crate::catalog::{Chip, Model, RamKind, Run, RunError, RunRow, Setup};
use crate::estimate::{Deployment, OwnRatio, Replay};
use crate::import::bench::MAX_RUNS;
use std::iter::once;
use std::sync::Arc;

/// The flag of a run that was doubted, and that the user did not vouch for.
const QUESTIONED: &str = "questioned";

/// A run of the user's, with the row that it is saved and exported as.
#[derive(Clone, Debug, PartialEq)]
pub struct OwnRun {
    pub row: RunRow,
    pub run: Run,
    /// `None` if it can correct no estimate.
    pub ratio: Option<OwnRatio>,
}

impl OwnRun {
    pub fn new(row: RunRow, own: &OwnItems) -> Result<Self, RunError> {
        let run = row.to_measured_run(&own.chips, &own.models)?;
        let is_questioned = row.flags.contains(QUESTIONED);
        Ok(Self { ratio: None, run, row }.questioned(is_questioned))
    }

    /// A questioned run is compared with the estimate, but corrects none.
    pub fn is_questioned(&self) -> bool {
        self.row.flags.contains(QUESTIONED)
    }

    pub fn questioned(mut self, is_questioned: bool) -> Self {
        let others = self.row.flags.replace(QUESTIONED, "");
        let flag = if is_questioned { QUESTIONED } else { "" };
        self.row.flags = format!("{} {flag}", others.trim()).trim().into();
        self.ratio = Replay::new(self.run.clone()).own_ratio().filter(|_| !is_questioned);
        self
    }

    /// Whether the two differ at most in their flags, as when a questioned run is vouched for.
    fn is_same_as(&self, other: &Self) -> bool {
        self.row == RunRow { flags: self.row.flags.clone(), ..other.row.clone() }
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

    /// Also adds the model and the chips that it names.
    pub fn add_run(&mut self, own: &OwnRun) {
        self.add_model(&own.run.model);
        own.run.setup.groups().for_each(|group| self.add_chip(&group.chip));
        upsert(&mut self.runs, own, |known| known.is_same_as(own));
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
        used.add_model(&self.config.model);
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

    /// Chooses one of the user's models, in the format of its file. An engine that the user chose
    /// stays.
    pub fn use_model(&mut self, model: &Arc<Model>) {
        self.own.add_model(model);
        let config = &mut self.config;
        config.model = model.clone();
        config.format = model.own_format().unwrap_or(config.format);
        config.engine = config.engine.or(model.origin().engine);
    }

    pub fn use_chip(&mut self, chip: &Arc<Chip>) -> Result<(), ScenarioError> {
        self.own.add_chip(chip);
        self.compare(Setup::single(chip.clone()))
    }

    /// Puts runs in force, and changes nothing else.
    pub fn add_runs(&mut self, runs: &[OwnRun]) -> Result<(), ScenarioError> {
        let new = runs.iter().filter(|run| !self.own.runs.iter().any(|it| it.is_same_as(run)));
        if self.own.runs.len() + new.count() > MAX_RUNS {
            return Err(ScenarioError::TooManyRuns);
        }
        runs.iter().for_each(|run| self.own.add_run(run));
        Ok(())
    }

    /// Puts runs in force, and turns to the case that the first of them measured.
    pub fn use_runs(&mut self, runs: &[OwnRun]) -> Result<(), ScenarioError> {
        let Some(OwnRun { run, .. }) = runs.first() else { return Ok(()) };
        self.add_runs(runs)?;
        if !self.setups.iter().any(|setup| setup.has_chips_of(&run.setup)) {
            self.compare(run.setup.clone())?;
        }
        let config = &mut self.config;
        (config.model, config.format, config.kv) = (run.model.clone(), run.format, run.kv);
        let is_unusual = |tokens: &u32| {
            (32..=65_536).contains(tokens) && *tokens != run.engine.facts().micro_batch
        };
        config.micro_batch = run.micro_batch.filter(is_unusual);
        if Deployment::options(config, &run.setup)[0].engine != run.engine {
            config.engine = Some(run.engine);
        }
        if self.estimator(&run.setup).deployment.split().is_some_and(|split| split != run.split) {
            self.config.split = Some(run.split);
        }
        if let Some(gb_per_s) = runs.iter().find_map(|own| own.run.in_ram?.gb_per_s) {
            self.config.offload.ram_gb_per_s = gb_per_s;
            self.add_ram_for(&run.setup);
        }
        Ok(())
    }

    /// Gives the least of the usual sizes of system RAM with which the model fits.
    fn add_ram_for(&mut self, setup: &Setup) {
        let fits = |&gib: &f64| {
            self.with([Change::Offload(gib)]).estimator(setup).deployment.holds(self.request)
        };
        let now = self.config.offload.ram_gib;
        let larger = RamKind::SIZES.into_iter().filter(|&gib| gib > now && gib >= USUAL_RAM);
        self.config.offload.ram_gib = once(now).chain(larger).find(fits).unwrap_or(now);
    }
}

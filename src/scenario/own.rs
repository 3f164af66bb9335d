//! The user's own models, chips and runs, and how they enter and leave a scenario.

use super::{Change, Scenario, ScenarioError, View};
use crate::catalog::{Chip, Model, Run, RunError, RunRow, Setup};
use crate::estimate::{OwnRatio, Replay};
use crate::import::bench::MAX_RUNS;
use std::sync::Arc;
use strum::VariantArray;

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
    /// The user's own items that any view uses.
    pub fn own_in_use(&self) -> OwnItems {
        self.own_used_in(View::VARIANTS)
    }

    /// The runs in force correct every view's estimates.
    pub(super) fn own_used_in(&self, views: &[View]) -> OwnItems {
        let (mut used, Self { compare, machine, buy, .. }) = (OwnItems::default(), self);
        if views.contains(&View::Try) {
            used.add_model(&compare.config.model);
            compare
                .setups
                .iter()
                .flat_map(Setup::groups)
                .for_each(|group| used.add_chip(&group.chip));
        }
        if views.contains(&View::Machine) {
            let chosen = machine
                .pins
                .iter()
                .map(|pin| &pin.model)
                .chain(machine.open.as_ref().map(|row| &row.model));
            machine.own_models.iter().chain(chosen).for_each(|model| used.add_model(model));
            machine
                .setup
                .iter()
                .flat_map(Setup::groups)
                .for_each(|group| used.add_chip(&group.chip));
        }
        if views.contains(&View::Buy) {
            used.add_model(&buy.config.model);
            buy.named_chips().for_each(|chip| used.add_chip(chip));
        }
        self.own.runs.iter().for_each(|run| used.add_run(run));
        used
    }

    /// Chooses one of the user's models, in the format of its file, and lists it in My machine. An
    /// engine that the user chose stays.
    pub fn use_model(&mut self, model: &Arc<Model>) {
        self.own.add_model(model);
        self.machine.list(model);
        self.apply(Change::Model(model.clone()));
        model.own_format().into_iter().for_each(|format| self.apply(Change::Precision(format)));
        if self.view != View::Machine && self.config().engine.is_none() {
            self.apply(Change::Engine(model.origin().engine));
        }
    }

    pub fn use_chip(&mut self, chip: &Arc<Chip>) -> Result<(), ScenarioError> {
        self.own.add_chip(chip);
        self.compare.add(Setup::single(chip.clone()))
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
}

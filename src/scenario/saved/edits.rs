//! Corrections to saved things, from the text of their fields.

use crate::catalog::{Format, KvFormat, Model, Origin, RunError, RunRow, Setup, Shape, ShapeError};
use crate::import::by_hand::{self, FormError};
use crate::import::hub::{HubError, Wanted};
use crate::import::{MAX_NAME_CHARS, resize};
use crate::scenario::{OwnItems, OwnRun};
use crate::text::{figure, label};
use std::sync::Arc;

#[derive(Debug, thiserror::Error)]
pub enum EditError {
    #[error(transparent)]
    Figures(#[from] FormError),
    #[error(transparent)]
    Address(#[from] HubError),
    #[error("This model cannot be used: {0}.")]
    Shape(#[from] ShapeError),
    #[error("This model has no KV cache that grows with each token, so leave that field empty.")]
    NoCache,
    #[error("The model needs a name.")]
    NoName,
    #[error("Run {0} cannot be used: {1}.")]
    Run(usize, RunError),
    #[error("Every speed is empty. To remove them all, use Delete.")]
    NoRuns,
}

#[derive(Clone, Default, PartialEq)]
pub struct ModelEdit {
    pub name: String,
    /// Total parameters, active parameters unless it is dense, and KiB of KV cache a token.
    pub figures: [String; 3],
    pub address: String,
}

impl ModelEdit {
    pub fn of(model: &Model) -> Self {
        let (shape, cache) = (&model.shape, model.shape.cache_per_token(KvFormat::F16).0 / 1024.0);
        let total = figure::parameters(shape.total_parameters());
        let active = shape.has_experts().then(|| figure::parameters(shape.active_parameters()));
        let cache =
            if cache >= 1.0 { figure::rounded(cache, 4).to_string() } else { String::new() };
        Self {
            name: model.name.clone(),
            figures: [total, active.unwrap_or_default(), cache],
            address: model.origin().address.map(|address| address.page_url()).unwrap_or_default(),
        }
    }

    /// Only the fields that were changed are read, since the others show rounded figures.
    pub fn applied_to(&self, model: &Model) -> Result<Model, EditError> {
        let name = Some(label(&self.name, MAX_NAME_CHARS)).filter(|name| !name.is_empty());
        let name = name.ok_or(EditError::NoName)?;
        let address = match self.address.trim() {
            "" => None,
            text => Some(Wanted::read(text)?.model_address()),
        };
        let ([total, active, cache], before) = (&self.figures, Self::of(model).figures);
        let is_changed = |index: usize| self.figures[index].trim() != before[index];
        let mut shape = model.shape.clone();
        if is_changed(0) || is_changed(1) {
            let in_all = match is_changed(0) {
                true => by_hand::total_parameters(total)?,
                false => shape.total_parameters(),
            };
            let in_use = match is_changed(1) || !shape.has_experts() {
                _ if active == total => None,
                true => by_hand::active_parameters(active)?,
                false => Some(shape.active_parameters()),
            };
            shape = resize::parameters(&shape, in_all, in_use.unwrap_or(in_all))?;
            shape.unsure = shape.unsure.min(Shape::FROM_ITS_CARD);
        }
        if is_changed(2) {
            let per_token = by_hand::cache(cache)?.unwrap_or(by_hand::typical_cache(shape.blocks));
            shape = resize::cache(&shape, per_token).ok_or(EditError::NoCache)?;
        }
        Ok(Model::own(&name, &shape)?.renamed(&name, Origin { address, ..model.origin() }))
    }
}

#[derive(Clone, PartialEq)]
pub struct RunsEdit {
    pub machine: Setup,
    pub model: Arc<Model>,
    pub format: &'static Format,
    /// The bandwidth of the system RAM, where it was named.
    pub ram_gb_per_s: Option<f64>,
    /// One for each run. An empty one removes it.
    pub speeds: Vec<String>,
}

impl RunsEdit {
    /// `runs` is not empty.
    pub fn of(runs: &[OwnRun]) -> Self {
        let first = &runs[0].run;

        Self {
            machine: first.setup.clone(),
            model: first.model.clone(),
            format: first.format,
            ram_gb_per_s: runs.iter().find_map(|own| own.run.ram_gb_per_s),
            speeds: runs.iter().map(|own| own.row.tokens_per_s.clone()).collect(),
        }
    }

    /// Only the cells that were changed are written.
    pub fn applied_to(&self, runs: &[OwnRun]) -> Result<Vec<OwnRun>, EditError> {
        let (before, mut own) = (Self::of(runs), OwnItems::default());
        runs.iter().for_each(|run| own.add_run(run));
        own.add_model(&self.model);
        self.machine.groups().for_each(|group| own.add_chip(&group.chip));
        let corrected = |(index, (old, speed)): (usize, (&OwnRun, &String))| {
            let mut row = RunRow { tokens_per_s: label(speed, 24), ..old.row.clone() };
            if self.machine != before.machine {
                row = row.on(&self.machine);
            }
            if (&self.model, self.format) != (&before.model, before.format) {
                // The size was that of another file.
                (row.model, row.quant) = (self.model.id.clone(), self.format.id.clone());
                row.weights_gb.clear();
            }
            if self.ram_gb_per_s != before.ram_gb_per_s && old.run.uses_system_ram() {
                row.ram_gbs = self.ram_gb_per_s.map(|gb_s| gb_s.to_string()).unwrap_or_default();
            }
            OwnRun::new(row, &own).map_err(|cause| EditError::Run(index + 1, cause))
        };
        let kept = runs.iter().zip(&self.speeds).enumerate();
        let kept = kept.filter(|(_, (_, speed))| !speed.trim().is_empty());
        let runs: Vec<OwnRun> = kept.map(corrected).collect::<Result<_, _>>()?;
        if runs.is_empty() { Err(EditError::NoRuns) } else { Ok(runs) }
    }
}

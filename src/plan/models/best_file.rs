//! Which of a model's files to download for the machine.

use super::files::{ModelFile, Width};
use super::{Group, Owner, Trial};
use crate::catalog::{Engine, Model};
use crate::estimate::{Deployment, Fit, Request};
use crate::units::Bytes;
use itertools::Itertools;
use std::cell::LazyCell;
use std::sync::Arc;

/// A format wider than 4 bits is chosen only if it writes this many times as fast as the rule
/// asks, and leaves room for this much context.
const SPEED_TO_SPARE: f64 = 2.0;
const ROOMY_CONTEXT: u32 = 32_768;
/// A 3-bit file runs well only within this share of the rule's limits. It is about that much
/// quicker than a 4-bit one, so no model is made worse just to scrape past the rule.
const STRAIN_AT_3_BITS: f64 = 0.8;

impl Owner {
    fn try_file(&self, model: &Arc<Model>, file: &ModelFile) -> Trial {
        let mut trial = self.try_format(model, file.format, Some(file.engine));
        if file.width == Width::Narrow && trial.runs() && self.strain(&trial) > STRAIN_AT_3_BITS {
            trial.group = Group::RunsSlowly;
        }
        trial
    }

    /// The file that an experienced owner would download: 4 bits as a rule, wider where that costs
    /// nothing that matters, and 3 bits where only that runs well. `None` if no engine is given.
    pub fn best_file(&self, model: &Arc<Model>, engines: &[Engine]) -> Option<Trial> {
        let mut files = self.files(model, engines);
        files.retain(ModelFile::may_be_chosen);
        let first_engine = files.first()?.engine;
        let size = |file: &ModelFile| file.size(model);
        let trials: Vec<_> =
            files.iter().map(|file| LazyCell::new(|| self.try_file(model, file))).collect();

        // Most files are plainly too large, or come after one that will do, and are never tried.
        let on_chips = self.machine.capacity();
        let with_ram = on_chips + Bytes::from_gib(self.scenario.config.offload.ram_gib);
        let within = |room: Bytes, width: Width| {
            let pairs = files.iter().zip(&trials);
            let wanted = pairs.filter(move |(file, _)| file.width == width && size(file) < room);
            wanted.map(|(_, trial)| &**trial)
        };
        let runs_well = |trial: &&Trial| trial.group == Group::RunsWell;
        let fits_as_it_is = |trial: &&Trial| trial.estimate.memory.fit == Fit::Yes;
        let in_order = [Width::Usual, Width::Narrow, Width::Wide];

        let wide = within(on_chips, Width::Wide).take_while(|trial| trial.engine == first_engine);
        let best = (wide.filter(runs_well).find(|trial| self.has_plenty_to_spare(trial)))
            .or_else(|| within(on_chips, Width::Usual).filter(runs_well).find(fits_as_it_is))
            .or_else(|| in_order.iter().find_map(|&width| within(with_ram, width).find(runs_well)))
            .or_else(|| {
                in_order.iter().find_map(|&width| self.least_slow(within(with_ram, width)))
            });
        if best.is_some() {
            return best.cloned();
        }
        // It does not run, so the smallest file that an engine would start says by how much.
        let by_size =
            files.iter().zip(&trials).sorted_by(|a, b| size(a.0).0.total_cmp(&size(b.0).0));
        let mut by_size = by_size.map(|(_, trial)| &**trial);
        let smallest = by_size.clone().next();
        by_size.find(|trial| trial.group == Group::NeedsMemory).or(smallest).cloned()
    }

    fn has_plenty_to_spare(&self, trial: &Trial) -> bool {
        let (request, built_for) = (self.scenario.request, trial.model().shape.context as u32);
        let roomy = ROOMY_CONTEXT.min(built_for).saturating_sub(request.answer);
        let longer = Request { prompt: request.prompt.max(roomy), ..request };
        let fits = |deployment: &Deployment| deployment.memory(longer).fit == Fit::Yes;
        trial.timing().is_some_and(|it| it.writing_rate() >= SPEED_TO_SPARE * self.rule.speed)
            && Deployment::options(&trial.config, &self.machine).iter().any(fits)
    }

    /// Of those that run slowly, the one that is nearest to meeting the rule.
    fn least_slow<'a>(&self, trials: impl Iterator<Item = &'a Trial>) -> Option<&'a Trial> {
        let slow = trials.filter(|trial| trial.group == Group::RunsSlowly);
        slow.min_by(|a, b| self.strain(a).total_cmp(&self.strain(b)))
    }
}

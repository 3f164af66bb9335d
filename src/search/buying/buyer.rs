//! A buyer's model, job and needs, against which any machine can be tried.

use super::{ChipKind, Setup};
use crate::catalog::{Chip, Engine, Format, Model, Part};
use crate::estimate::{EngineConfig, Offload};
use crate::search::{Assessment, Bill, Costs, Job, Machine, Needs, Offer, Space};
use itertools::Itertools;
use std::sync::Arc;

/// No file of a format is smaller than this share of its usual size.
const SMALLEST_FILE: f64 = 0.75;

#[derive(Clone, Debug, PartialEq)]
pub struct Buyer {
    /// Its config has the model, and any RAM that the buyer asked for beside the kits.
    pub space: Space,
    pub needs: Needs,
    pub costs: Costs,
    /// The user's chips that take part.
    pub own_chips: Vec<Arc<Chip>>,
}

impl Buyer {
    pub fn job(&self) -> &Job {
        &self.space.job
    }

    pub fn model(&self) -> &Arc<Model> {
        &self.space.fixed.model
    }

    /// The best way to run the job on these chips with the least RAM that will do, whether or not that
    /// meets the needs. `None` if no way starts.
    pub fn assess(&self, setup: &Setup) -> Option<Offer> {
        let least_weights = self.space.fixed.weights() * SMALLEST_FILE;
        let has_engine = self.space.fixed.engine.is_none_or(|engine| engine.runs_on_all_of(setup));
        let machines = self
            .with_each_ram(setup)
            .filter(|machine| has_engine && machine.memory() >= least_weights);
        let way = machines
            .filter_map(|machine| self.space.best(&machine, self.model()))
            .find(Assessment::runs)?;
        let ram = if way.is_offloaded() { way.config().offload } else { Offload::OFF };
        Some(Offer {
            speed: way.speed()?.clone(),
            bill: Bill::of(setup, ram, self),
            needs: self.needs,
            way,
        })
    }

    pub fn assess_if_fast_enough(&self, setup: &Setup) -> Option<Offer> {
        self.assess(setup).filter(|offer| offer.runs_well())
    }

    /// From the least. A datacenter chip is given RAM to spill into only if the user asks.
    pub fn with_each_ram(&self, setup: &Setup) -> impl Iterator<Item = Machine> {
        let (asked, os) = (self.space.fixed.offload, self.space.fixed.os);
        // A new PC has the RAM on its bill.
        let asked =
            Offload { ram_gb_per_s: asked.ram_gb_per_s.or(Some(Part::RAM_GB_PER_S)), ..asked };
        let kits = Part::RAM_KITS.into_iter().filter_map(|kit| kit.facts().ram_gb);
        let sizes = match setup.chip.kind {
            // We know no way to make it keep weights in RAM.
            _ if self.space.fixed.engine == Some(Engine::TensorRtLlm) => vec![0.0],
            ChipKind::Card | ChipKind::LaptopCard => kits
                .chain(asked.is_on().then_some(asked.ram_gib))
                .sorted_by(f64::total_cmp)
                .dedup()
                .collect(),
            _ => vec![asked.ram_gib],
        };
        sizes
            .into_iter()
            .map(move |ram_gib| Machine::new(setup.clone(), Offload { ram_gib, ..asked }, os))
    }

    /// The same buyer, with the model in another format.
    pub(super) fn in_format(&self, format: &'static Format) -> Self {
        let fixed = EngineConfig { format, ..self.space.fixed.clone() };
        Self { space: Space { format: Some(format), fixed, ..self.space.clone() }, ..self.clone() }
    }
}

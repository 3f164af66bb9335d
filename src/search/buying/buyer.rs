//! A buyer's model, job and needs, against which any machine can be tried.

use super::stepping::pause;
use crate::catalog::{Chip, ChipKind, Engine, Format, Model, Part, Runtime, Setup};
use crate::estimate::{EngineConfig, Offload};
use crate::search::{Assessment, Bill, Costs, Doubt, Job, Machine, Needs, Offer, Space, Step};
use crate::units::{Bandwidth, Bytes};
use crate::workload::Demand;
use itertools::Itertools;
use std::sync::Arc;
use strum::VariantArray;

/// No file of a format is smaller than this share of its usual size.
const SMALLEST_FILE: f64 = 0.75;

#[derive(Clone, Debug, PartialEq)]
pub struct Buyer {
    /// Its config has the model, which may be [any](Model::any), and the RAM that the buyer named.
    pub space: Space,
    pub needs: Needs,
    pub costs: Costs,
    pub demand: Demand,
    /// The machine that they own.
    pub have: Option<Machine>,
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

    /// The doubts that make a machine a gamble. Someone who names an engine or a split vouches for it.
    fn shunned(&self) -> &'static [Doubt] {
        let EngineConfig { engine, split, .. } = self.space.fixed;
        if engine.is_some() || split.is_some() { Doubt::OF_MARGIN } else { Doubt::VARIANTS }
    }

    /// A way to run the job on these chips that leaves no doubt, whatever it costs.
    pub(super) async fn sound(&self, setup: &Setup) -> Option<Offer> {
        if self.may_hold(setup) {
            pause().await;
        }
        self.sound_at_once(setup)
    }

    /// The way that My machine would take, whether or not it meets the needs.
    pub(super) async fn usual(&self, setup: &Setup) -> Option<Offer> {
        if self.may_hold(setup) {
            pause().await;
        }
        self.usual_on(self.with_each_ram(setup))
    }

    /// A sound way, or else the usual one. `None` if no way starts.
    pub fn assess(&self, setup: &Setup) -> Option<Offer> {
        self.sound_at_once(setup).or_else(|| self.usual_on(self.with_each_ram(setup)))
    }

    pub(super) fn sound_at_once(&self, setup: &Setup) -> Option<Offer> {
        if !self.may_hold(setup) {
            return None;
        }
        // Keeping a machine risks no money, so it only has to run well, as in My machine.
        let own = self.have.iter().filter(|own| own.setup == *setup).cloned();
        let kept = self.usual_on(own).filter(Offer::is_sound);
        kept.or_else(|| {
            let job = Job { shuns: self.shunned(), ..self.job().clone() };
            let careful = Space { job: job.into(), ..self.space.clone() };
            let mut engines = careful.engines(setup, self.model());
            let needs_a_server = self.needs_a_server(setup);
            engines.retain(|it| {
                !needs_a_server || it.backend(&setup.chip).runtime() == Runtime::Server
            });
            // No run of a server has offload.
            let machines =
                self.with_each_ram(setup).take(if needs_a_server { 1 } else { usize::MAX });
            let ways = machines
                .filter(|it| self.may_run_on(it))
                .filter_map(|it| careful.best_in(&it, self.model(), &engines));
            self.least_that_will_do(ways).filter(Offer::is_sound)
        })
    }

    /// Whether more than a few requests would be under way, even at the speed of the chips' memory.
    fn needs_a_server(&self, setup: &Setup) -> bool {
        let (job, shape) = (self.job(), &self.model().shape);
        let streamed =
            self.least_weights() * (shape.active_parameters() / shape.total_parameters());
        let bandwidth =
            setup.groups().map(|it| it.chip.bandwidth).fold(setup.chip.bandwidth, Bandwidth::max);
        let time = streamed / bandwidth * self.shortest_answer(self.model());
        let load = f64::from(job.people) * (time / (time + job.pause));
        self.shunned().contains(&Doubt::NoServer) && load > Doubt::FEW_REQUESTS.into()
    }

    /// The tokens that a model writes in a turn, in the engine in which it thinks least.
    pub(super) fn shortest_answer(&self, model: &Model) -> f64 {
        let turns = self.job().workload.in_runtime(model, Runtime::Server).judged();
        (turns.written + turns.thinking_of(model)).into()
    }

    fn least_weights(&self) -> Bytes {
        let EngineConfig { model, format, .. } = &self.space.fixed;
        model.shape.size(model.shape.bits(format, Runtime::Ggml)) * SMALLEST_FILE
    }

    fn usual_on(&self, machines: impl Iterator<Item = Machine>) -> Option<Offer> {
        let machines = machines.filter(|machine| self.may_run_on(machine));
        self.least_that_will_do(machines.filter_map(|it| self.space.best(&it, self.model())))
    }

    /// The first of `ways` that has the RAM.
    fn least_that_will_do(&self, ways: impl Iterator<Item = Assessment>) -> Option<Offer> {
        let mut ways = ways.filter(Assessment::runs);
        let first = ways.next()?;
        let roomier = first.crowds_the_computer().then(|| ways.next()).flatten();
        let way = roomier.unwrap_or(first).under(&self.space.job);
        let ram = if way.is_offloaded() { way.config().offload } else { Offload::OFF };
        let bill = Bill::of(way.setup(), ram, self);
        let counts = |doubt: &Doubt| bill.step != Step::Keep || *doubt == Doubt::NoRecipe;
        let doubts =
            self.shunned().iter().copied().filter(counts).filter(|&it| way.has(it)).collect();
        Some(Offer { speed: way.speed()?.clone(), needs: self.needs, doubts, bill, way })
    }

    fn may_hold(&self, setup: &Setup) -> bool {
        self.with_each_ram(setup).last().is_some_and(|machine| self.may_run_on(&machine))
    }

    fn may_run_on(&self, machine: &Machine) -> bool {
        self.space.fixed.engine.is_none_or(|engine| engine.runs_on_all_of(&machine.setup))
            && machine.memory() >= self.least_weights()
    }

    /// From the least. A datacenter chip is given RAM to spill into only if the user asks.
    pub fn with_each_ram(&self, setup: &Setup) -> impl Iterator<Item = Machine> {
        let EngineConfig { offload, os, engine, .. } = self.space.fixed;
        let asked = if self.have.is_some() { Offload::OFF } else { offload };
        // A new PC has the RAM on its bill.
        let bought =
            Offload { ram_gb_per_s: asked.ram_gb_per_s.or(Some(Part::RAM_GB_PER_S)), ..asked };
        let own = self.own_ram_beside(setup);
        let (ram, least) = (own.unwrap_or(bought), own.map_or(0.0, |own| own.ram_gib));
        let kits = Part::RAM_KITS.into_iter().filter_map(|kit| kit.facts().ram_gb);
        let sizes = match setup.chip.kind {
            // We know no way to make it keep weights in RAM.
            _ if engine == Some(Engine::TensorRtLlm) => vec![0.0],
            ChipKind::Card | ChipKind::LaptopCard => kits
                .filter(|&gib| gib > least)
                .chain(ram.is_on().then_some(ram.ram_gib))
                .sorted_by(f64::total_cmp)
                .dedup()
                .collect(),
            _ => vec![ram.ram_gib],
        };
        sizes
            .into_iter()
            .map(move |ram_gib| Machine::new(setup.clone(), Offload { ram_gib, ..ram }, os))
    }

    /// The same buyer, with another model.
    pub(crate) fn of_model(&self, model: &Arc<Model>) -> Self {
        let mut buyer = self.clone();
        buyer.space.fixed.model = model.clone();
        buyer
    }

    /// The same buyer, with the model in another format.
    pub(super) fn in_format(&self, format: &'static Format) -> Self {
        let mut buyer = self.clone();
        (buyer.space.format, buyer.space.fixed.format) = (Some(format), format);
        buyer
    }
}

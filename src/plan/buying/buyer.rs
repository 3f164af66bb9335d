//! A buyer's job and needs, against which any machine is tried in every way that an expert would.

use super::candidate::lowest;
use super::ways::Wanted;
use super::{Candidate, Need};
use crate::catalog::{ChipKind, Engine, Part, Setup};
use crate::estimate::{Deployment, EngineConfig, OwnRatio};
use crate::scenario::{Order, Scenario};
use crate::units::Bytes;
use itertools::Itertools;

/// No file of a format is smaller than this share of its usual size.
const SMALLEST_FILE: f64 = 0.8;

pub struct Buyer {
    pub scenario: Scenario,
    pub(super) own_runs: Vec<OwnRatio>,
    /// The RAM that a PC may be given, in GiB, from the least.
    ram_sizes: Vec<f64>,
    least_weights: Bytes,
}

impl Buyer {
    pub fn of(scenario: &Scenario) -> Self {
        let kits = Part::RAM_KITS.into_iter().filter_map(|kit| kit.facts().ram_gb);
        let asked = Some(scenario.config.offload.ram_gib).filter(|&gib| gib > 0.0);
        Self {
            own_runs: scenario.own_ratios(),
            ram_sizes: kits.chain(asked).sorted_by(f64::total_cmp).dedup().collect(),
            least_weights: scenario.config.weights() * SMALLEST_FILE,
            scenario: scenario.clone(),
        }
    }

    /// The best way to run the job on a machine, whether or not that meets the needs. `None` if no
    /// way starts.
    pub fn assess(&self, setup: &Setup) -> Option<Candidate> {
        self.assess_with(setup, self.engines(setup), Wanted::Any)
    }

    /// The same, but `None` for a machine that is too slow, which takes far less working out.
    pub fn assess_if_fast_enough(&self, setup: &Setup) -> Option<Candidate> {
        self.assess_with(setup, self.engines(setup), Wanted::FastEnough)
    }

    /// The same machine in the best engine that has a command, if that too meets the needs.
    pub fn with_a_command(&self, candidate: &Candidate) -> Option<Candidate> {
        let mut engines = self.engines(&candidate.setup);
        engines.retain(|engine| engine.has_command());
        let is_as_good =
            |other: &Candidate| other.qualifies() && other.price() <= candidate.price();
        self.assess_with(&candidate.setup, engines, Wanted::FastEnough).filter(is_as_good)
    }

    fn assess_with(
        &self,
        setup: &Setup,
        engines: Vec<Engine>,
        wanted: Wanted,
    ) -> Option<Candidate> {
        if self.outgrows_the_model() || !self.may_hold(setup, self.most_ram(setup)) {
            return None;
        }
        let (mut ways, Scenario { config, needs, .. }) = (Vec::new(), &self.scenario);
        for engine in engines {
            let config = EngineConfig { engine: Some(engine), ..config.clone() };
            for deployment in Deployment::options(&config, setup) {
                ways.extend(self.ways(deployment, wanted));
            }
            // One person is best served by the usual engine, if that plainly does the job.
            let is_enough = |way: &Candidate| way.load.peak == 1 && Self::doubts(way) == [0.0; 4];
            if needs.order != Order::Fastest && ways.iter().any(is_enough) {
                break;
            }
        }
        lowest(ways, Self::preference)
    }

    pub fn outgrows_the_model(&self) -> bool {
        self.scenario.config.model.shape.is_exceeded_by(self.scenario.longest_request(1).context())
    }

    /// The engines that have a build for the machine, with its usual one first.
    pub fn engines(&self, setup: &Setup) -> Vec<Engine> {
        let usual = Engine::usual(&setup.largest_group().chip);
        let open = [usual].into_iter().chain(Engine::CHOICES.into_iter().filter(|&it| it != usual));
        let mut engines = self.scenario.config.engine.map_or_else(|| open.collect(), |it| vec![it]);
        engines.retain(|engine| engine.runs_on_all_of(setup));
        engines
    }

    /// In GiB. A datacenter chip is given RAM to spill into only if the user asks.
    pub fn most_ram(&self, setup: &Setup) -> f64 {
        self.ram_for(setup).last().unwrap_or(0.0)
    }

    /// The fewest requests that any machine has to run at once.
    pub fn fewest_users(&self) -> u32 {
        if self.scenario.needs.pause.0 > 0.0 { 1 } else { self.scenario.request.users }
    }

    /// False where the weights alone are plainly too large.
    pub(super) fn may_hold(&self, setup: &Setup, ram_gib: f64) -> bool {
        setup.capacity() + Bytes::from_gib(ram_gib) >= self.least_weights
    }

    pub(super) fn ram_for(&self, setup: &Setup) -> impl Iterator<Item = f64> {
        let sizes: &[f64] = match setup.chip.kind {
            ChipKind::Card | ChipKind::LaptopCard => &self.ram_sizes,
            ChipKind::Datacenter => std::slice::from_ref(&self.scenario.config.offload.ram_gib),
            _ => &[0.0],
        };
        sizes.iter().copied()
    }

    /// Lower is better, among the ways to run one machine.
    fn preference(way: &Candidate) -> [f64; 9] {
        let is_fastest = way.needs.order == Order::Fastest;
        let [slowness, borderline, untested, offloaded] = Self::doubts(way);
        [
            slowness,
            way.misses(Need::Budget).into(),
            way.price().is_none().into(),
            if is_fastest { way.time.0 } else { way.bill.known_part() },
            offloaded,
            (!way.engine.has_command()).into(),
            untested,
            borderline,
            way.time.0,
        ]
    }

    /// All are zero for a way that plainly does the job.
    fn doubts(way: &Candidate) -> [f64; 4] {
        let (borderline, untested) = (way.is_borderline(), way.is_untested());
        [way.slowness() - 1.0, borderline.into(), untested.into(), way.is_offloaded().into()]
    }
}

//! `auto`: an engine and a split that start, and of two splits not a much slower one.

use super::{Calibration, Deployment, EngineConfig, Estimator, OwnRatio, Request};
use crate::catalog::{Engine, Runtime, Setup, Split};

/// How many times as fast another split has to be to take the usual one's place.
const CLEARLY: f64 = 1.25;
/// The same for llama.cpp's tensor split, which its makers call experimental.
const CLEARLY_FOR_AN_EXPERIMENT: f64 = 1.5;

impl<'a> Deployment<'a> {
    /// For each split that the config leaves open, the first engine that starts it, with the
    /// usual way first. Where nothing starts, the usual way alone. Never empty.
    pub fn options(config: &'a EngineConfig, setup: &'a Setup) -> Vec<Self> {
        let deploy = |way| Self::new(config, setup, way, Calibration::shipped());
        let (mut options, mut fallback): (Vec<Self>, Option<Self>) = (Vec::new(), None);
        for (engine, split) in ways(config, setup) {
            if options.iter().any(|option| option.split().is_none_or(|taken| taken == split)) {
                continue;
            }
            let deployment = deploy((engine, split));
            if deployment.is_allowed() && !deployment.launch.is_last_resort {
                options.push(deployment);
            } else if fallback.is_none_or(|kept| deployment.is_allowed() && !kept.is_allowed()) {
                fallback = Some(deployment);
            }
        }
        if options.is_empty() { Vec::from_iter(fallback) } else { options }
    }
}

/// In order of preference. An engine that has no build for the chips gives way to the usual one.
fn ways(config: &EngineConfig, setup: &Setup) -> Vec<(Engine, Split)> {
    let chip = &setup.largest_group().chip;
    let runs = |engine: &Engine| engine.runs_on_all_of(setup);
    let usual = Engine::usual_for(setup);
    let mut engines = Vec::from_iter(config.engine.filter(runs));
    if engines.is_empty() {
        let suits = |engine: &Engine| engine.is_made_for(config.format);
        engines.extend([usual, Engine::LlamaCpp, Engine::Vllm].into_iter().filter(suits));
        // llama.cpp also loads some formats that were made for others.
        engines.extend([usual, Engine::LlamaCpp]);
        engines.retain(runs);
    }
    if setup.is_mixed() && engines.first() == Some(&Engine::LlamaCpp) {
        // The server engines would hold every card to the smallest.
        engines.truncate(1);
    }
    let is_linked = setup.chips() > 1;
    let mut ways = Vec::new();
    for engine in engines {
        let split = config.split.filter(|_| is_linked).unwrap_or(Split::usual(engine));
        ways.push((engine, split));
        if is_linked && config.split.is_none() && !chip.is_sram() {
            ways.push((engine, split.other()));
        }
    }
    ways
}

/// An estimator for each of a set-up's [options](Deployment::options).
pub struct Options<'a>(Vec<Estimator<'a>>);

impl<'a> Options<'a> {
    /// `own` holds the user's runs, which come before published ones.
    pub fn new(config: &'a EngineConfig, setup: &'a Setup, own: &[OwnRatio]) -> Self {
        let estimator = |deployment| Estimator::of(deployment, own);
        Self(Deployment::options(config, setup).into_iter().map(estimator).collect())
    }

    /// The one that `auto` takes for `request`.
    pub fn chosen(&self, request: Request) -> Estimator<'a> {
        let (usual, Some(&other)) = (self.0[0], self.0.get(1)) else { return self.0[0] };
        let deployment = other.deployment;
        let is_experiment = deployment.runtime == Runtime::Ggml && deployment.linking.width > 1.0;
        let lead = if is_experiment { CLEARLY_FOR_AN_EXPERIMENT } else { CLEARLY };
        let shortfall = |option: Estimator| option.deployment.memory(request).fit.shortfall();
        let is_better = match (usual.timing(request), other.timing(request)) {
            // No run of such a split with offload is known.
            (Some(_), Some(timing)) if is_experiment && timing.step.offloaded.0 > 0.0 => false,
            (Some(usual), Some(other)) => other.total() * lead < usual.total(),
            (None, None) => shortfall(other) * lead < shortfall(usual),
            (usual, _) => usual.is_none(),
        };
        if is_better { other } else { usual }
    }
}

impl<'a> Estimator<'a> {
    pub fn of(deployment: Deployment<'a>, own: &[OwnRatio]) -> Self {
        Self::calibrated(deployment, Calibration::shipped(), own)
    }

    /// For the option that `auto` takes for `request`.
    pub fn new(
        config: &'a EngineConfig,
        setup: &'a Setup,
        request: Request,
        own: &[OwnRatio],
    ) -> Self {
        Options::new(config, setup, own).chosen(request)
    }
}

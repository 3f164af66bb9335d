//! One model on one machine, as the page's own calculation has it.

use super::figure::{Panel, Stop};
use super::pictures::Busy;
use crate::catalog::{Chip, Model, Setup, Shape};
use crate::estimate::{Estimate, Timing};
use crate::report::Line;
use crate::scenario::{Change, Scenario};

pub struct Case {
    pub scenario: Scenario,
    pub estimate: Estimate,
}

impl Case {
    /// By the ids of a model and of one chip, at 4 bits unless `changes` say otherwise.
    pub fn new(model: &str, chip: &str, changes: impl IntoIterator<Item = Change>) -> Option<Self> {
        Self::linked(model, (1, chip), changes)
    }

    pub fn linked(
        model: &str,
        (count, chip): (u32, &str),
        changes: impl IntoIterator<Item = Change>,
    ) -> Option<Self> {
        let setup = Setup { count, ..Setup::single(Chip::find(chip, &[])?) };
        let usual = [
            Change::Model(Model::find(model, &[])?),
            Change::Chips(vec![setup.clone()]),
            Change::Show(setup),
        ];
        let scenario = Scenario::default().with(usual.into_iter().chain(changes));
        let estimate = scenario.estimators().first()?.estimate(scenario.compare.request);
        Some(Self { scenario, estimate })
    }

    /// `None` where it does not run.
    pub fn timing(&self) -> Option<Timing> {
        self.estimate.speed.as_ref().map(|speed| speed.timing)
    }

    pub fn setup(&self) -> &Setup {
        &self.scenario.compare.setups[0]
    }

    pub fn model_name(&self) -> &str {
        &self.scenario.compare.config.model.name
    }

    pub fn shape(&self) -> &Shape {
        &self.scenario.compare.config.model.shape
    }

    /// A pass of `tokens` by the spec sheet, with the 16-bit peak that the guide quotes.
    pub fn busy(&self, tokens: u32) -> Busy {
        let ceilings = self.estimate.ceilings;
        let fetching = ceilings.streamed / ceilings.bandwidth;
        let multiplying = ceilings.per_token * f64::from(tokens) / self.setup().chip.compute;
        let pass = fetching.max(multiplying);
        Busy { bus: fetching / pass, math: multiplying / pass }
    }

    pub fn stop(
        &self,
        label: impl Into<String>,
        panels: Vec<Panel>,
        caption: impl Into<Line>,
    ) -> Option<Stop> {
        Some(Stop {
            label: label.into(),
            panels,
            caption: caption.into(),
            link: self.scenario.link(),
        })
    }
}

//! Opening a machine that is for sale in My machine.

use crate::estimate::EngineConfig;
use crate::scenario::{Change, OpenRow, Pin, Scenario, Setting, View};
use crate::search::Offer;
use crate::views::machine;

/// The changes that show `offer` there with its row open, and so with the same file, command and
/// figures. They fix its split and tuning only where My machine would choose others.
pub fn open_in_my_machine(scenario: &Scenario, offer: &Offer) -> Vec<Change> {
    let chosen = offer.config();
    let asked = &EngineConfig { model: chosen.model.clone(), ..scenario.buy.config.clone() };
    let pin =
        Pin { model: offer.model().clone(), format: offer.format(), engine: Some(offer.engine) };
    let with = |config: &EngineConfig| {
        let mut changes = vec![Change::View(View::Machine)];
        changes.extend([Setting::Use, Setting::Licence, Setting::Since].map(Setting::reset));
        changes.extend(
            offer.job.workload.is_one_request().then_some(Change::Wait(Some(offer.job.rule.wait))),
        );
        changes.extend([
            Change::Config(EngineConfig { context: None, ..config.clone() }.into()),
            Change::Hardware(offer.candidate.machine()),
            Change::Users(offer.load.peak),
            OpenRow { model: pin.model.clone(), format: Some(pin.format), engine: pin.engine }
                .into(),
        ]);
        changes
    };
    let free = with(asked);
    match machine::Inputs::of(&scenario.with(free.clone())).way(&pin).candidate == offer.candidate {
        true => free,
        false => with(&EngineConfig { engine: asked.engine, ..chosen.clone() }),
    }
}

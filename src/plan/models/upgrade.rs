//! Hardware that would do better with a model than the owner's machine as it is.

use super::{Owner, Trial};
use crate::catalog::{Chip, ChipKind, Format, FormatKind, Setup};
use crate::estimate::{Fit, Timing};
use crate::scenario::Change;

/// Well-known machines for a desk, and then for a server room.
const FOR_A_DESK: [&str; 9] = [
    "rtx-5060-ti",
    "rtx-3090",
    "rtx-5090",
    "m5-pro-20c",
    "m5-max-40c",
    "ryzen-ai-max-395",
    "dgx-spark",
    "m5-ultra-80c",
    "rtx-pro-6000",
];
const FOR_A_SERVER_ROOM: [&str; 4] = ["h100-sxm", "h200", "b200", "b300"];
/// An upgrade takes at most this share of the owner's time.
const WORTH_IT: f64 = 0.8;
const MAX_UPGRADES: usize = 6;

impl Owner {
    /// The changes that open the comparison in Try it. `None` if no such machine does better.
    pub fn compare_upgrades(&self, trial: &Trial) -> Option<Vec<Change>> {
        let mut changes = self.open_in_try_it(trial);
        let format = trial.config.format;
        if matches!(format.kind, FormatKind::Mlx | FormatKind::Server) {
            // Other machines' engines have formats of their own of that width.
            let width = if format.layer_bits.0 < 6.0 { 4 } else { 8 };
            changes.extend([Change::Precision(Format::usual(width)), Change::Engine(None)]);
        }
        let case = self.scenario.with(changes.clone());
        let total = |setup: &Setup| Some(case.estimator(setup).timing(case.request)?.total());
        let now = total(&self.machine);
        let is_better = |setup: &Setup| {
            total(setup).is_some_and(|time| now.is_none_or(|now| time < now * WORTH_IT))
        };

        let grown = self.grown().into_iter().find(is_better);
        let is_a_server = self.machine.chip.kind == ChipKind::Datacenter;
        let ids: &[&str] = if is_a_server { &FOR_A_SERVER_ROOM } else { &FOR_A_DESK };
        let others = ids.iter().filter_map(|id| Chip::find(id, &[])).map(Setup::single);
        let others = others.filter(|setup| Some(setup) != grown.as_ref()).filter(is_better);
        let mut setups = vec![self.machine.clone()];
        setups.extend(grown.clone().into_iter().chain(others).take(MAX_UPGRADES));
        (setups.len() > 1)
            .then(|| [changes, vec![Change::Chips(setups), Change::Chip(None)]].concat())
    }

    /// The machine's largest card and its times, if the file fits on it and does clearly better.
    pub fn quicker_on_one_card(&self, trial: &Trial) -> Option<(Setup, Timing)> {
        let card = self.machine.largest_group().alone();
        let case = self.scenario.with(self.open_in_try_it(trial));
        let alone = case.estimator(&card).estimate(case.request);
        let timing = alone.speed.filter(|_| alone.memory.fit == Fit::Yes)?.timing;
        (timing.total() < trial.timing()?.total() * WORTH_IT).then_some((card, timing))
    }

    /// The same machine in each larger size, and then with one more of its card.
    fn grown(&self) -> Vec<Setup> {
        let machine = &self.machine;
        let sizes = machine.chip.memory_options.iter().filter(|&&size| size > machine.memory_gib);
        let larger = sizes.map(|&memory_gib| Setup { memory_gib, ..machine.clone() });
        let another =
            machine.clone().joined(&machine.alone()).filter(|_| machine.chip.is_linkable());
        larger.filter(|_| !machine.is_mixed()).chain(another).collect()
    }
}

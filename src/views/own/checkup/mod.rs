//! A user's run against what is expected of it: can it be believed, and is the machine slow?

mod causes;
mod draft;
mod kept;
mod rows;

pub use causes::{Cause, Fix, predicted};
pub use draft::{Answers, Draft, DraftError, Gap};
pub use kept::{Question, pastes, to_keep};
pub use rows::{Runs, needed_in_ram};

use crate::catalog::{Phase, Run};
use crate::estimate::{Calibration, Deployment, Ranged, Replay, RunRatio, quantile};
use crate::scenario::OwnRun;
use crate::units::Bytes;
use itertools::Itertools;

/// A run outside its range is questioned if it is also this many times from the estimate.
const FAR: f64 = 1.5;

/// Why a run corrects no estimate, unless the user vouches for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Doubt {
    /// The weights that its settings put on the chips are more than their memory. Its estimate
    /// means nothing, so nobody can vouch for it.
    DoesNotFit,
    AboveCeiling,
    FarAbove,
    FarBelow,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finding {
    Below,
    Within,
    Above,
}

/// Published runs on the same chips, each scaled to the user's test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Others {
    pub runs: u32,
    /// The 10th and the 90th percentile of their cases.
    pub low: f64,
    pub high: f64,
    pub are_of_same_model: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Checkup {
    pub run: Run,
    /// As the output names it, or nothing.
    pub backend: String,
    pub measured: f64,
    /// With the run's own settings, and without any run of the user's.
    pub estimate: Ranged<f64>,
    pub ceiling: f64,
    /// The weights that its settings do not leave in system RAM.
    pub on_the_chips: Bytes,
    pub others: Option<Others>,
    pub doubt: Option<Doubt>,
}

impl Checkup {
    /// `None` for a run without a speed.
    pub fn of(OwnRun { run, row, .. }: &OwnRun) -> Option<Self> {
        let (replay, calibration) = (Replay::new(run.clone()), Calibration::shipped());
        let (measured, estimate) = (run.tokens_per_s?, replay.predict(calibration).rate);
        let deployment = replay.deployment(calibration);
        let ceiling = ceiling(run, &deployment);
        let in_ram = deployment.spilled(deployment.stored, deployment.spill).sum();
        let on_the_chips = deployment.stored.sum() - deployment.host_embedding() - in_ram;
        let doubts = [
            (Doubt::DoesNotFit, on_the_chips > run.setup.capacity()),
            (Doubt::AboveCeiling, measured > ceiling),
            (Doubt::FarAbove, measured > estimate.high.max(estimate.value * FAR)),
            (Doubt::FarBelow, measured < estimate.low.min(estimate.value / FAR)),
        ];
        let doubt = doubts.into_iter().find(|(_, applies)| *applies).map(|(doubt, _)| doubt);
        let others =
            others(&replay, &deployment, measured).filter(|_| doubt != Some(Doubt::DoesNotFit));
        Some(Self {
            run: run.clone(),
            backend: row.backend.clone(),
            measured,
            estimate,
            ceiling,
            on_the_chips,
            others,
            doubt,
        })
    }

    pub fn fits(&self) -> bool {
        self.doubt != Some(Doubt::DoesNotFit)
    }

    pub fn standing(&self) -> Finding {
        match self.measured {
            speed if speed < self.estimate.low => Finding::Below,
            speed if speed > self.estimate.high => Finding::Above,
            _ => Finding::Within,
        }
    }

    /// Of the runs of one phase that fit, the middle one by how it compares with its estimate.
    pub fn typical(checkups: &[Self], phase: Phase) -> Option<&Self> {
        let mut runs: Vec<&Self> =
            checkups.iter().filter(|it| it.run.phase == phase && it.fits()).collect();
        runs.sort_by(|a, b| a.share().total_cmp(&b.share()));
        runs.get(runs.len() / 2).copied()
    }

    /// The doubted runs that the user may vouch for, in groups of one phase and one doubt.
    pub fn questioned(checkups: &[Self]) -> Vec<Vec<&Self>> {
        let doubted = checkups.iter().filter(|checkup| checkup.doubt.is_some() && checkup.fits());
        let group = |kind| doubted.clone().filter(|it| it.question() == kind).collect();
        doubted.clone().map(Self::question).unique().map(group).collect()
    }

    /// What its group of doubted runs goes by.
    pub fn question(&self) -> Question {
        (self.run.phase, self.doubt)
    }

    /// The measured over the estimated speed.
    pub fn share(&self) -> f64 {
        self.measured / self.estimate.value
    }
}

/// What the spec sheet allows, summed over the users.
fn ceiling(run: &Run, deployment: &Deployment) -> f64 {
    let tokens_a_pass = run.drafts.map_or(1, |drafts| drafts.count + 1) * run.users;
    match run.phase {
        Phase::Prefill => deployment.ceilings().prefill(),
        Phase::Decode => deployment.ceilings().decode() * f64::from(tokens_a_pass),
    }
}

/// Those of the same model if there are any, and else those of any.
fn others(replay: &Replay, deployment: &Deployment, measured: f64) -> Option<Others> {
    let yours = replay.ratio(Calibration::shipped()).filter(|run| !run.chip.is_empty())?;
    let case =
        |run: &RunRatio| (run.chips, run.split, run.engine.kernels(), run.phase, run.many_users);
    let published = Calibration::shipped().ratios.iter();
    let mut alike: Vec<_> =
        published.filter(|run| run.chip == yours.chip && case(run) == case(&yours)).collect();
    let are_of_same_model = alike.iter().any(|run| run.has_model_of(deployment));
    alike.retain(|run| !are_of_same_model || run.has_model_of(deployment));
    let speeds: Vec<f64> = alike.iter().map(|run| run.ratio * measured / yours.ratio).collect();
    Some(Others {
        runs: alike.iter().map(|run| run.runs).sum(),
        low: quantile(&speeds, 0.1)?,
        high: quantile(&speeds, 0.9)?,
        are_of_same_model,
    })
}

#[cfg(test)]
mod tests;

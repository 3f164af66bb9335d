//! A paste's runs as they are kept: all of them, so that their diagnosis never changes.

use super::{Checkup, Doubt};
use crate::catalog::{Phase, digest};
use crate::scenario::OwnRun;
use itertools::Itertools;

/// What a group of doubted runs goes by.
pub type Question = (Phase, Option<Doubt>);

impl OwnRun {
    /// It is questioned if it raises a doubt that the user has not `vouched` for.
    pub fn judged(self, vouched: &[Question]) -> Self {
        let is_trusted = |checkup: Checkup| {
            checkup.doubt.is_none() || (checkup.fits() && vouched.contains(&checkup.question()))
        };
        let is_questioned = !Checkup::of(&self).is_some_and(is_trusted);
        self.questioned(is_questioned)
    }
}

/// The runs of one paste get a source of their own, by which [`pastes`] finds them again.
pub fn to_keep(runs: Vec<OwnRun>, vouched: &[Question]) -> Vec<OwnRun> {
    let source = format!("yours-{:08x}", digest(&runs.iter().map(|own| own.row.id()).join("")));
    let keep = |mut own: OwnRun| {
        (own.row.source, own.run.source) = (source.clone(), source.clone());
        own.judged(vouched)
    };
    runs.into_iter().map(keep).collect()
}

/// The runs in force, a paste at a time, with the latest first. Where pastes share a source, their
/// machines and models tell them apart.
pub fn pastes(runs: &[OwnRun]) -> Vec<Vec<OwnRun>> {
    let paste = |OwnRun { run, .. }: &OwnRun| {
        (run.source.clone(), run.setup.entry(), run.model.id.clone(), run.format.id.clone())
    };
    let runs_of = |wanted| runs.iter().filter(|own| paste(own) == wanted).cloned().collect();
    runs.iter().rev().map(paste).unique().map(runs_of).collect()
}

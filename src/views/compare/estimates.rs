//! Try it's inputs as the search and the estimate take them.

use crate::catalog::Setup;
use crate::command::Command;
use crate::estimate::Estimator;
use crate::scenario::Scenario;
use crate::search::{Assessment, Candidate, Job};
use crate::units::Seconds;
use crate::workload::{Work, Workload};
use std::sync::Arc;

impl Scenario {
    /// Its one request. Try it holds nothing to a rule.
    pub fn request_job(&self) -> Arc<Job> {
        let request = self.compare.request;
        let workload = Workload { request, ..Workload::of(Work::Request) };
        Job::new(workload, request.users, workload.rule(Seconds(f64::INFINITY)), self.own_ratios())
            .into()
    }

    /// The recipe is for the work of its conversation.
    pub fn command_for(&self, outcome: &Assessment) -> Option<Command> {
        Command::of(&outcome.deployment(), outcome.request, self.compare.conversation)
    }

    pub fn candidate(&self, setup: &Setup) -> Candidate {
        Candidate { setup: setup.clone(), config: self.compare.config.clone() }
    }

    /// Of each entry, in order.
    pub fn outcomes(&self) -> Vec<Assessment> {
        let job = self.request_job();
        self.compare.setups.iter().map(|setup| job.assess(&self.candidate(setup))).collect()
    }

    pub fn estimator<'a>(&'a self, setup: &'a Setup) -> Estimator<'a> {
        Estimator::new(&self.compare.config, setup, self.compare.request, &self.own_ratios())
    }

    /// One for each entry, in order.
    pub fn estimators(&self) -> Vec<Estimator<'_>> {
        self.compare.setups.iter().map(|setup| self.estimator(setup)).collect()
    }
}

//! Fits the constants: robust least squares on log error, with factors shrunk toward 1.

use super::Case;
use super::solver::{Residual, minimize};
use super::unknowns::{Cluster, Meaning, STEP, Unknown, register, robust};
use crate::estimate::{Calibration, Constant, Deployment, Factor, Replay, Scope};
use crate::text::figure::rounded;
use enum_map::{Enum, EnumMap};
use itertools::Itertools;
use levenberg_marquardt::TerminationReason;

/// The log error that is usual among one origin's runs, with one user and with many.
const NOISE: f64 = 0.08;
const NOISE_UNDER_LOAD: f64 = 0.24;
/// However many like runs an origin has, they weigh no more than this many independent ones.
const INDEPENDENT_RUNS: f64 = 4.0;
/// A factor whose logarithm is smaller than this is dropped.
const IDLE: f64 = 0.01;

/// One run, with the unknowns of each constant that it depends on.
struct Row<'a> {
    replay: &'a Replay,
    deployment: Deployment<'a>,
    unknowns: Vec<(Constant, Vec<usize>)>,
    /// The unknowns by which its origin's rate and first token stand off everyone else's.
    offsets: [usize; 2],
    weight: f64,
}

impl Row<'_> {
    /// The log errors of the rate and, where there is one, of a busy server's first token.
    fn misses(&self, deployment: &Deployment) -> [Option<f64>; 2] {
        let timing = deployment.timing(self.replay.request);
        let rate =
            self.replay.run.tokens_per_s.map(|rate| self.replay.rate(deployment, &timing) / rate);
        let wait = self.replay.loaded_ttft(&timing).map(|(measured, ours)| ours / measured);
        [rate, wait].map(|ratio| ratio.map(f64::ln))
    }

    fn depends_on(&self, constant: Constant) -> bool {
        let mut changed = self.deployment;
        changed.constants[constant] *= 0.9;
        self.misses(&changed) != self.misses(&self.deployment)
    }

    /// All factors of a constant have the same slope, so each constant needs one step.
    fn residuals(&self, logs: &[f64]) -> Vec<Residual> {
        let value = |constant: Constant, unknowns: &[usize], step: f64| {
            let (definition, log) =
                (constant.definition(), unknowns.iter().map(|&unknown| logs[unknown]).sum::<f64>());
            definition.bounded(definition.start * (log + step).exp())
        };
        let mut deployment = self.deployment;
        for (constant, unknowns) in &self.unknowns {
            deployment.constants[*constant] = value(*constant, unknowns, 0.0);
        }
        let step = |(constant, unknowns): &(Constant, Vec<usize>)| {
            let mut stepped = deployment;
            stepped.constants[*constant] = value(*constant, unknowns, STEP);
            self.misses(&stepped)
        };
        let (misses, stepped) =
            (self.misses(&deployment), self.unknowns.iter().map(step).collect_vec());
        let residual = |figure: usize| {
            let (miss, offset) = (misses[figure]?, self.offsets[figure]);
            let noise = if self.replay.run.users > 1 { NOISE_UNDER_LOAD } else { NOISE };
            let at = |miss: f64| self.weight * robust((miss + logs[offset]) / noise);
            let slope = |after: f64| (at(after) - at(miss)) / STEP;
            let mut slopes = vec![(offset, slope(miss + STEP))];
            for ((_, unknowns), after) in self.unknowns.iter().zip(&stepped) {
                let slope = slope(after[figure]?);
                slopes.extend(unknowns.iter().map(|&unknown| (unknown, slope)));
            }
            Some(Residual { value: at(miss), slopes })
        };
        (0..misses.len()).filter_map(residual).collect()
    }
}

fn rows<'a>(cases: &[&'a Case], unknowns: &mut Vec<Unknown<'a>>) -> Vec<Row<'a>> {
    let (blank, starts) = (
        Calibration::default(),
        EnumMap::from_fn(|constant: Constant| constant.definition().start),
    );
    for (constant, _) in starts {
        register(unknowns, constant, &[Scope::All]);
    }
    let peers = cases.iter().counts_by(|case| (Cluster::of(case), case.replay.class as u8));
    let row = |&case: &&'a Case| {
        let deployment = Deployment { constants: starts, ..case.replay.deployment(&blank) };
        let cluster = Cluster::of(case);
        let weight = (1.0 + peers[&(cluster, case.replay.class as u8)] as f64 / INDEPENDENT_RUNS)
            .sqrt()
            .recip();
        let has_wait = case.replay.run.users > 1
            && case.replay.run.ttft.or(case.replay.run.median_ttft).is_some();
        let waits = if has_wait { cluster.reading() } else { cluster };
        let offsets = [cluster, waits].map(|cluster| cluster.offset(unknowns));
        let mut row =
            Row { replay: &case.replay, deployment, unknowns: Vec::new(), offsets, weight };
        let (scopes, used) = (
            deployment.target().scopes(),
            starts
                .iter()
                .map(|(constant, _)| constant)
                .filter(|&constant| row.depends_on(constant)),
        );
        row.unknowns =
            used.map(|constant| (constant, register(unknowns, constant, &scopes))).collect();
        row
    };
    cases.iter().map(row).collect()
}

/// Starts from the constants' starting values every time, so that a fit knows only its own runs.
/// The factors are rounded as they ship, since runs are then compared with what they give.
pub fn fit(cases: &[&Case]) -> Result<Vec<Factor>, TerminationReason> {
    let mut unknowns = Vec::new();
    let rows = rows(cases, &mut unknowns);
    let logs = minimize(unknowns.len(), |logs| {
        let shrinkage = unknowns
            .iter()
            .enumerate()
            .map(|(place, unknown)| unknown.shrinkage(place, logs[place]));
        rows.iter().flat_map(|row| row.residuals(logs)).chain(shrinkage).collect()
    })?;
    let factor = |(unknown, log): (Unknown, f64)| match unknown.meaning {
        Meaning::Factor(constant, scope @ Scope::All) => Some(Factor {
            constant,
            scope,
            value: rounded(constant.definition().start * log.exp(), 4),
        }),
        Meaning::Factor(constant, scope) => {
            (log.abs() > IDLE).then(|| Factor { constant, scope, value: rounded(log.exp(), 3) })
        }
        Meaning::Offset(_) => None,
    };
    let factors = unknowns.into_iter().zip(logs).filter_map(factor);
    Ok(factors
        .sorted_by_key(|factor| (factor.constant.into_usize(), factor.scope.to_string()))
        .collect())
}

//! Fits the constants: robust least squares on log error, with factors shrunk toward 1.

use crate::estimate::{Calibration, Constant, Deployment, Factor, Replay, Scope};
use crate::text::figure::rounded;
use enum_map::{Enum, EnumMap};
use levenberg_marquardt::{LeastSquaresProblem, LevenbergMarquardt, TerminationReason};
use nalgebra::{DMatrix, DVector, Dyn, Owned};

/// The log error of a typical run. Errors well beyond it count by their size, not their square.
const NOISE: f64 = 0.08;
/// Runs from one source on one family share their errors, so many count little more than this.
const INDEPENDENT_RUNS: f64 = 8.0;
/// Time to first token under load depends on how the benchmark sent its requests.
const TTFT_WEIGHT: f64 = 0.5;
const STEP: f64 = 1e-6;

/// The root of the soft-L1 loss. It serves for the factors too, so that one odd family does not
/// drag the global value with it.
fn robust(error: f64) -> f64 {
    error * (2.0 / (1.0 + error.hypot(1.0))).sqrt()
}

/// One run, with the unknowns that bear on each of its constants.
struct Row<'a> {
    replay: &'a Replay,
    deployment: Deployment<'a>,
    unknowns: EnumMap<Constant, Vec<usize>>,
    weight: f64,
}

impl Row<'_> {
    /// The weighted errors of the rate and, where there is one, the time to first token.
    fn residuals(&self, deployment: &Deployment) -> [f64; 2] {
        let (run, timing) = (&self.replay.run, deployment.timing(self.replay.request));
        let rate = run.tokens_per_s.map(|rate| self.replay.rate(deployment, &timing) / rate);
        let wait = super::loaded_ttft(run).map(|wait| timing.ttft() / wait);
        let error = |ratio: Option<f64>| self.weight * robust(ratio.map_or(0.0, f64::ln) / NOISE);
        [error(rate), TTFT_WEIGHT * error(wait)]
    }

    fn depends_on(&self, constant: Constant) -> bool {
        let start = self.deployed(&DVector::zeros(0));
        let mut changed = start;
        changed.constants[constant] *= 0.9;
        self.residuals(&changed) != self.residuals(&start)
    }

    fn product(&self, constant: Constant, logs: &DVector<f64>) -> f64 {
        let sum: f64 = self.unknowns[constant].iter().map(|&unknown| logs[unknown]).sum();
        constant.definition().start * sum.exp()
    }

    fn deployed(&self, logs: &DVector<f64>) -> Deployment<'_> {
        let bounded = |name: Constant| name.definition().bounded(self.product(name, logs));
        Deployment { constants: EnumMap::from_fn(bounded), ..self.deployment }
    }
}

/// The logarithm of one factor.
struct Unknown {
    constant: Constant,
    scope: Scope,
    spread: f64,
}

impl Unknown {
    fn shrinkage(&self, log: f64) -> f64 {
        if self.scope == Scope::All { log / self.spread } else { robust(log / self.spread) }
    }
}

struct Problem<'a> {
    rows: Vec<Row<'a>>,
    /// Each residual's row, and which of that row's two it is.
    residuals: Vec<(usize, usize)>,
    unknowns: Vec<Unknown>,
    logs: DVector<f64>,
}

impl<'a> Problem<'a> {
    fn new(replays: &[&'a Replay]) -> Self {
        let (blank, mut unknowns) = (Calibration::default(), Vec::new());
        let cluster = |Replay { run, .. }: &'a Replay| {
            (&run.source, &run.setup.chip.family.design, run.phase)
        };
        let mut row = |&replay: &&'a Replay| {
            let mut deployment = replay.deployment(&blank);
            let scopes = deployment.target().scopes();
            if replay.run.weight_only {
                deployment.kernel = deployment.kernel.weight_only();
            }
            let peers = replays.iter().filter(|other| cluster(other) == cluster(replay)).count();
            let weight = (1.0 + peers as f64 / INDEPENDENT_RUNS).sqrt().recip();
            let mut row = Row { replay, deployment, unknowns: EnumMap::default(), weight };
            row.unknowns = EnumMap::from_fn(|constant| {
                // A constant that a run does not depend on needs no factors for it.
                let scopes = if row.depends_on(constant) { &scopes[..] } else { &scopes[..1] };
                register(&mut unknowns, constant, scopes)
            });
            row
        };
        let rows: Vec<Row> = replays.iter().map(&mut row).collect();
        let waits = |&(row, kind): &(usize, usize)| {
            kind == 0 || super::loaded_ttft(&rows[row].replay.run).is_some()
        };
        let residuals =
            (0..rows.len()).flat_map(|row| [(row, 0), (row, 1)]).filter(waits).collect();
        Self { logs: DVector::zeros(unknowns.len()), rows, residuals, unknowns }
    }
}

/// The indices of the unknowns of one constant in some scopes, adding those that are new.
fn register(unknowns: &mut Vec<Unknown>, constant: Constant, scopes: &[Scope]) -> Vec<usize> {
    let place = |&scope: &Scope| {
        let spread = constant.definition().spread_in(scope)?;
        let known = unknowns.iter().position(|old| (old.constant, old.scope) == (constant, scope));
        Some(known.unwrap_or_else(|| {
            unknowns.push(Unknown { constant, scope, spread });
            unknowns.len() - 1
        }))
    };
    scopes.iter().filter_map(place).collect()
}

impl LeastSquaresProblem<f64, Dyn, Dyn> for Problem<'_> {
    type ResidualStorage = Owned<f64, Dyn>;
    type JacobianStorage = Owned<f64, Dyn, Dyn>;
    type ParameterStorage = Owned<f64, Dyn>;

    fn set_params(&mut self, logs: &DVector<f64>) {
        self.logs.copy_from(logs);
    }

    fn params(&self) -> DVector<f64> {
        self.logs.clone()
    }

    fn residuals(&self) -> Option<DVector<f64>> {
        let both: Vec<_> =
            self.rows.iter().map(|row| row.residuals(&row.deployed(&self.logs))).collect();
        let errors = self.residuals.iter().map(|&(row, kind)| both[row][kind]);
        let shrinkage =
            self.unknowns.iter().zip(&self.logs).map(|(unknown, &log)| unknown.shrinkage(log));
        Some(DVector::from_vec(errors.chain(shrinkage).collect()))
    }

    /// All factors of a constant have the same slope, so each row needs one step a constant.
    fn jacobian(&self) -> Option<DMatrix<f64>> {
        let slopes = |row: &Row| -> EnumMap<Constant, [f64; 2]> {
            let deployment = row.deployed(&self.logs);
            let before = row.residuals(&deployment);
            EnumMap::from_fn(|constant| {
                let mut stepped = deployment;
                let value = row.product(constant, &self.logs) * STEP.exp();
                stepped.constants[constant] = constant.definition().bounded(value);
                let after = row.residuals(&stepped);
                [0, 1].map(|kind| (after[kind] - before[kind]) / STEP)
            })
        };
        let slopes: Vec<_> = self.rows.iter().map(slopes).collect();
        let (errors, unknowns) = (self.residuals.len(), self.unknowns.len());
        let mut jacobian = DMatrix::zeros(errors + unknowns, unknowns);
        for (index, &(row, kind)) in self.residuals.iter().enumerate() {
            for (constant, unknowns) in &self.rows[row].unknowns {
                for &unknown in unknowns {
                    jacobian[(index, unknown)] = slopes[row][constant][kind];
                }
            }
        }
        for (index, unknown) in self.unknowns.iter().enumerate() {
            let log = self.logs[index];
            jacobian[(errors + index, index)] =
                (unknown.shrinkage(log + STEP) - unknown.shrinkage(log)) / STEP;
        }
        Some(jacobian)
    }
}

/// Starts from the constants' starting values every time, so that a fit knows only its own runs.
/// The factors are rounded as they ship, since runs are then compared with what they give.
pub fn fit(replays: &[&Replay]) -> Result<Vec<Factor>, TerminationReason> {
    let solver = LevenbergMarquardt::new().with_ftol(1e-4).with_scale_diag(false);
    let (problem, report) = solver.minimize(Problem::new(replays));
    if !report.termination.was_successful() {
        return Err(report.termination);
    }
    let factor = |(Unknown { constant, scope, .. }, log): (Unknown, &f64)| {
        let start = if scope == Scope::All { constant.definition().start } else { 1.0 };
        Factor { constant, scope, value: rounded(start * log.exp(), 4) }
    };
    let mut factors: Vec<_> = problem.unknowns.into_iter().zip(&problem.logs).map(factor).collect();
    factors.sort_by_key(|factor| (factor.constant.into_usize(), factor.scope.to_string()));
    Ok(factors)
}

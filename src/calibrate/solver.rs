//! Hands a sparse least-squares problem to Levenberg–Marquardt, whose own algebra is dense.
//!
//! A step depends on the residuals `r` and their Jacobian `J` only through `JᵀJ`, `Jᵀr` and `|r|`.
//! Those are summed a row at a time, and the solver gets a square problem that has the same three.
//! So the work grows with the nonzero slopes, and the dense part with the unknowns alone.

use levenberg_marquardt::{LeastSquaresProblem, LevenbergMarquardt, TerminationReason};
use nalgebra::{DMatrix, DVector, Dyn, Owned};

/// A fit stops once a step lowers the loss by less than this share.
const TOLERANCE: f64 = 1e-4;

/// A residual, and its slope along each unknown that it depends on.
pub struct Residual {
    pub value: f64,
    pub slopes: Vec<(usize, f64)>,
}

struct Square<F> {
    residuals_at: F,
    point: DVector<f64>,
    /// The square problem's residuals and Jacobian. `None` where the slopes are not finite.
    condensed: Option<(DVector<f64>, DMatrix<f64>)>,
}

fn condense(residuals: Vec<Residual>, unknowns: usize) -> Option<(DVector<f64>, DMatrix<f64>)> {
    let (mut normal, mut gradient, mut loss) =
        (DMatrix::zeros(unknowns, unknowns), DVector::zeros(unknowns), 0.0);
    for Residual { value, slopes } in residuals {
        loss += value * value;
        for &(column, slope) in &slopes {
            gradient[column] += slope * value;
            for &(row, other) in &slopes {
                normal[(row, column)] += slope * other;
            }
        }
    }
    let lower: DMatrix<f64> = normal.cholesky()?.unpack();
    let reachable = lower.solve_lower_triangular(&gradient)?;
    // One more residual, which no step can change, makes up the loss.
    let rest = (loss - reachable.norm_squared()).max(0.0).sqrt();
    Some((reachable.push(rest), lower.transpose().insert_row(unknowns, 0.0)))
}

impl<F: Fn(&[f64]) -> Vec<Residual>> LeastSquaresProblem<f64, Dyn, Dyn> for Square<F> {
    type ResidualStorage = Owned<f64, Dyn>;
    type JacobianStorage = Owned<f64, Dyn, Dyn>;
    type ParameterStorage = Owned<f64, Dyn>;

    fn set_params(&mut self, point: &DVector<f64>) {
        self.point.clone_from(point);
        self.condensed = condense((self.residuals_at)(point.as_slice()), point.len());
    }

    fn params(&self) -> DVector<f64> {
        self.point.clone()
    }

    fn residuals(&self) -> Option<DVector<f64>> {
        Some(self.condensed.as_ref()?.0.clone())
    }

    fn jacobian(&self) -> Option<DMatrix<f64>> {
        Some(self.condensed.as_ref()?.1.clone())
    }
}

/// The point of least squares, looked for from zero. Every unknown needs a residual of its own.
pub fn minimize(
    unknowns: usize,
    residuals_at: impl Fn(&[f64]) -> Vec<Residual>,
) -> Result<Vec<f64>, TerminationReason> {
    let start = DVector::zeros(unknowns);
    let mut problem = Square { residuals_at, point: start.clone(), condensed: None };
    problem.set_params(&start);
    let solver = LevenbergMarquardt::new().with_ftol(TOLERANCE).with_scale_diag(false);
    let (solved, report) = solver.minimize(problem);
    if report.termination.was_successful() {
        Ok(solved.point.as_slice().into())
    } else {
        Err(report.termination)
    }
}

#[test]
fn it_finds_the_least_squares_line() {
    let points = [(0.0, 1.0), (1.0, 3.0), (2.0, 4.0), (3.0, 8.0)];
    let line = minimize(2, |line| {
        let miss = |&(x, y): &(f64, f64)| Residual {
            value: line[0] + line[1] * x - y,
            slopes: vec![(0, 1.0), (1, x)],
        };
        points.iter().map(miss).collect()
    })
    .unwrap();
    assert!((line[0] - 0.7).abs() < 1e-6 && (line[1] - 2.2).abs() < 1e-6, "{line:?}");
}

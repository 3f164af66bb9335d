//! From values to pixels, and the ticks that plotters' logarithmic axis does not always give.

use crate::report::Axis;
use crate::text::figure;
use crate::units::Seconds;
use plotters::coord::combinators::{IntoLogRange, LogCoord};
use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

/// plotters maps to whole numbers, so it is given many to a pixel.
const STEPS: i32 = 1 << 20;

const SPOKEN_TIMES: [f64; 19] = [
    0.001, 0.01, 0.03, 0.1, 0.3, 1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1800.0,
    3600.0, 21_600.0, 86_400.0, 864_000.0,
];

pub struct Scale<'a> {
    pub axis: &'a Axis,
    /// The pixels of the axis's two ends.
    pub ends: (f64, f64),
}

impl Scale<'_> {
    pub fn pixel(&self, value: f64) -> f64 {
        let range = self.axis.from..self.axis.to;
        let step = if self.axis.logarithmic {
            LogCoord::from(range.log_scale()).map(&value, (0, STEPS))
        } else {
            RangedCoordf64::from(range).map(&value, (0, STEPS))
        };
        self.ends.0 + (self.ends.1 - self.ends.0) * f64::from(step) / f64::from(STEPS)
    }

    /// Ticks at least `gap` pixels apart: at 1, 2 and 5 where they fit, else fewer.
    pub fn ticks(&self, gap: f64) -> Vec<(f64, String)> {
        let Axis { from, to, is_time, logarithmic, .. } = *self.axis;
        // The step of a linear axis can be far smaller than its start.
        let least = if logarithmic { from.max(1e-9) } else { 1.0 };
        let powers = least.log10().floor() as i32..=to.log10().ceil() as i32;
        let round = |multiples: &[f64]| -> Vec<f64> {
            let each = |power| {
                multiples.iter().map(move |times| figure::rounded(times * 10f64.powi(power), 3))
            };
            powers.clone().flat_map(each).collect()
        };
        let length = (self.ends.1 - self.ends.0).abs();
        let values = if is_time {
            SPOKEN_TIMES.into()
        } else if !logarithmic {
            let wide = |step: &f64| *step >= 1.0 && step / (to - from) * length >= gap;
            let step = round(&[1.0, 2.0, 5.0]).into_iter().find(wide).unwrap_or(to);
            let multiples = (1..=(to / step) as u32).map(|times| f64::from(times) * step);
            [from].into_iter().chain(multiples).collect()
        } else if 2f64.ln() / (to / from).ln() * length >= gap || to / from < 20.0 {
            round(&[1.0, 2.0, 5.0])
        } else if 3f64.ln() / (to / from).ln() * length >= gap || to / from < 100.0 {
            round(&[1.0, 3.0])
        } else {
            round(&[1.0])
        };
        let mut ticks: Vec<(f64, String)> = Vec::new();
        for value in values.into_iter().filter(|value| (from..=to).contains(value)) {
            let pixel = self.pixel(value);
            if ticks.last().is_none_or(|last| (pixel - last.0).abs() >= gap) {
                ticks.push((pixel, self.label(value)));
            }
        }
        ticks
    }

    fn label(&self, value: f64) -> String {
        match value {
            _ if self.axis.is_time => figure::time(Seconds(value)).replace(".0 ", " "),
            1e6.. => format!("{}M", figure::exact(value / 1e6)),
            _ => figure::exact(value),
        }
    }
}

//! Chart data and a width in, SVG and hit points out. The only user of plotters.

mod bars;
mod canvas;
mod labels;
mod plot;
mod scale;

use crate::report::{Chart, Choice, Drawing, Hue, Plot};
pub use canvas::{Align, Point, text_width};
use canvas::{Canvas, LINE_HEIGHT, Theme, wrap};

/// The width of a downloaded chart, and the space around it.
const FILE_WIDTH: f64 = 960.0;
const FILE_MARGIN: f64 = 24.0;

/// How far from a mark's edge a tap still picks it.
const REACH: f64 = 22.0;

#[derive(Clone, Debug, PartialEq)]
struct Hit {
    at: (f64, f64),
    radius: f64,
    choice: Choice,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawn {
    /// Holds nothing but what plotters wrote, with all text escaped.
    pub svg: String,
    hits: Vec<Hit>,
}

impl Drawn {
    /// The choice of the mark at a point: the smallest that holds it, or else the nearest.
    pub fn choice_at(&self, x: f64, y: f64) -> Option<&Choice> {
        let rank = |hit: &Hit| {
            let distance = (hit.at.0 - x).hypot(hit.at.1 - y);
            if distance <= hit.radius {
                hit.radius + distance - 1000.0
            } else {
                distance - hit.radius
            }
        };
        let nearest = self.hits.iter().min_by(|a, b| rank(a).total_cmp(&rank(b)))?;
        (rank(nearest) <= REACH).then_some(&nearest.choice)
    }
}

/// A plot for the page, whose colours follow the style sheet.
pub fn for_page(plot: &Plot, width: f64) -> Drawn {
    let mut hits = Vec::new();
    let size = (width, plot::height(plot, width));
    let svg = Canvas::paint(size, Theme::Page, &mut |canvas| hits = plot::draw(canvas, plot, size));
    Drawn { svg, hits }
}

/// A chart that stands alone: on white, under its title and assumptions, over its link.
pub fn for_file(chart: &Chart, assumptions: &str, link: &str) -> String {
    let width = FILE_WIDTH - 2.0 * FILE_MARGIN;
    let assumptions = wrap(chart.assumptions.as_deref().unwrap_or(assumptions), width);
    let footer = wrap(&format!("Tokenpace {link}"), width);
    let body = match &chart.drawing {
        Drawing::Bars(bars) => bars::height(bars, width),
        Drawing::Plot(plot) => plot::height(plot, width),
    };
    let top = FILE_MARGIN + 44.0 + LINE_HEIGHT * assumptions.len() as f64;
    let height = top + body + LINE_HEIGHT * (footer.len() + 1) as f64 + FILE_MARGIN;
    Canvas::paint((FILE_WIDTH, height), Theme::File, &mut |canvas| {
        canvas.origin = (FILE_MARGIN, 0.0);
        canvas.title(&chart.table.title, (0.0, FILE_MARGIN + 10.0));
        for (lines, start) in
            [(&assumptions, FILE_MARGIN + 36.0), (&footer, top + body + LINE_HEIGHT)]
        {
            for (index, line) in lines.iter().enumerate() {
                canvas.text(
                    line,
                    (0.0, start + LINE_HEIGHT * index as f64),
                    Align::Left,
                    Hue::Muted,
                );
            }
        }
        canvas.origin = (FILE_MARGIN, top);
        match &chart.drawing {
            Drawing::Bars(bars) => bars::draw(canvas, bars, width),
            Drawing::Plot(plot) => drop(plot::draw(canvas, plot, (width, body))),
        }
    })
}

#[cfg(test)]
mod tests;

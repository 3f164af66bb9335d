//! Stacked bars for a downloaded file. On the page they are HTML, whose text can wrap.

use super::canvas::{Align, Canvas, LINE_HEIGHT, text_width, wrap};
use super::labels::Frame;
use crate::report::{Bar, Bars, Hue, Segment, Span};

const NAME_WIDTH: f64 = 230.0;
const FIGURE_WIDTH: f64 = 150.0;
const LEGEND_HEIGHT: f64 = 30.0;
const BAR_HEIGHT: f64 = 16.0;

/// The lines of a row's name, its small print and its caption. Controls mean nothing in a file.
fn texts(bar: &Bar, width: f64) -> [Vec<String>; 3] {
    let spans = bar.caption.0.iter().filter(|span| span.text() != "Open");
    let caption: String = spans.map(Span::text).collect();
    let lines = caption.lines().map(|line| line.trim_end_matches([' ', '·']));
    [
        wrap(&bar.name, NAME_WIDTH - 12.0),
        wrap(&bar.aside, NAME_WIDTH - 12.0),
        lines.flat_map(|line| wrap(line, width - NAME_WIDTH)).collect(),
    ]
}

fn row_height(bar: &Bar, width: f64) -> f64 {
    let [name, aside, caption] = texts(bar, width).map(|lines| lines.len());
    (name + aside).max(caption + 1) as f64 * LINE_HEIGHT + 20.0
}

pub fn height(bars: &Bars, width: f64) -> f64 {
    LEGEND_HEIGHT + bars.bars.iter().map(|bar| row_height(bar, width)).sum::<f64>()
}

fn fill(canvas: &mut Canvas, segment: Segment, left: f64, right: f64, top: f64) {
    let frame = Frame { left, top, right, bottom: top + BAR_HEIGHT };
    canvas.rectangle(frame, segment.hue, if segment.pale { 0.55 } else { 1.0 });
}

pub fn draw(canvas: &mut Canvas, bars: &Bars, width: f64) {
    let mut left = NAME_WIDTH;
    for (segment, name) in &bars.legend {
        fill(canvas, *segment, left, left + BAR_HEIGHT, 0.0);
        canvas.text(name, (left + 22.0, BAR_HEIGHT / 2.0), Align::Left, Hue::Muted);
        left += text_width(name) + 36.0;
    }
    let (extent, track) = (bars.extent(), width - NAME_WIDTH - FIGURE_WIDTH);
    let x = |length: f64| NAME_WIDTH + track * (length / extent).min(1.0);
    let mut top = LEGEND_HEIGHT;
    for bar in &bars.bars {
        let middle = top + BAR_HEIGHT / 2.0;
        let [name, aside, caption] = texts(bar, width);
        let hues = name.iter().map(|_| Hue::Ink).chain(std::iter::repeat(Hue::Muted));
        for (index, (line, hue)) in name.iter().chain(&aside).zip(hues).enumerate() {
            canvas.text(line, (0.0, middle + LINE_HEIGHT * index as f64), Align::Left, hue);
        }
        let mut length = 0.0;
        for &segment in &bar.segments {
            fill(canvas, segment, x(length), x(length + segment.length), top);
            length += segment.length;
        }
        if let Some((low, high)) = bar.range {
            canvas.line(&[(x(low), middle), (x(high), middle)], Hue::Ink, 1.0, false);
        }
        for &tick in &bar.ticks {
            canvas.line(
                &[(x(tick), top - 3.0), (x(tick), top + BAR_HEIGHT + 3.0)],
                Hue::Ink,
                1.5,
                false,
            );
        }
        let gap = if bar.segments.is_empty() { 0.0 } else { 8.0 };
        canvas.text(&bar.figure, (x(bar.end()) + gap, middle), Align::Left, Hue::Ink);
        for (index, line) in caption.iter().enumerate() {
            let y = middle + 4.0 + LINE_HEIGHT * (index + 1) as f64;
            canvas.text(line, (NAME_WIDTH, y), Align::Left, Hue::Muted);
        }
        top += row_height(bar, width);
    }
}

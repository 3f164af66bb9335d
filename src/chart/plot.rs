//! Lines, bubbles and zones on two axes.

use super::Hit;
use super::canvas::{Align, Canvas, LINE_HEIGHT, Point, text_width};
use super::labels::{Frame, Placer};
use super::scale::Scale;
use crate::report::{Hue, Mark, Plot};
use crate::text::label;

/// Under this width, labels are shorter and bubbles shrink.
const NARROW: f64 = 600.0;
const LONGEST_LABEL: usize = 28;
const SHORT_LABEL: usize = 11;

/// Taller where many labels need room.
pub fn height(plot: &Plot, width: f64) -> f64 {
    let labels =
        plot.series.len() + plot.marks.iter().filter(|mark| !mark.label.is_empty()).count();
    let usual = f64::from(plot.height) * if width < NARROW { 0.85 } else { 1.0 };
    usual.max(labels as f64 * if width < NARROW { 36.0 } else { 22.0 }).round()
}

struct Layout<'a> {
    area: Frame,
    x: Scale<'a>,
    y: Scale<'a>,
    /// What bubbles' radii are multiplied by.
    shrink: f64,
    /// The most characters in the label of a line.
    longest: usize,
}

impl<'a> Layout<'a> {
    fn new(plot: &'a Plot, (width, height): Point) -> Self {
        let (top, bottom) = (38.0, height - 44.0);
        let y = Scale { axis: &plot.y, ends: (bottom, top) };
        let widest = |labels: &mut dyn Iterator<Item = &String>| {
            labels.map(|text| text_width(&label(text, LONGEST_LABEL))).fold(0.0, f64::max)
        };
        let left = widest(&mut y.ticks(26.0).iter().map(|tick| &tick.1)) + 8.0;
        // Many lines can be told apart only by labels at their ends, so those are cut to fit.
        let longest = if width < NARROW { SHORT_LABEL } else { LONGEST_LABEL };
        let outside = plot.series.iter().filter(|_| width >= NARROW || plot.series.len() > 2);
        let ends: Vec<String> = outside.map(|line| label(&line.label, longest)).collect();
        let beside = widest(&mut ends.iter());
        let right =
            width - beside.max(widest(&mut plot.diagonals.iter().map(|(_, text)| text))) - 12.0;
        Self {
            area: Frame { left, top, right, bottom },
            x: Scale { axis: &plot.x, ends: (left, right) },
            y,
            shrink: (width / NARROW).min(1.0),
            longest,
        }
    }

    fn pixel(&self, (x, y): Point) -> Point {
        (self.x.pixel(x), self.y.pixel(y))
    }

    fn radius(&self, mark: &Mark) -> f64 {
        (mark.radius * self.shrink).max(2.0)
    }
}

pub fn draw(canvas: &mut Canvas, plot: &Plot, size: Point) -> Vec<Hit> {
    let layout = Layout::new(plot, size);
    let bounds = Frame { right: size.0, top: layout.area.top - LINE_HEIGHT, ..layout.area };
    let mut placer = Placer { bounds, taken: Vec::new(), discs: Vec::new(), lines: Vec::new() };
    for zone in &plot.zones {
        let frame = Frame {
            left: layout.x.pixel(zone.from),
            right: layout.x.pixel(zone.to),
            ..layout.area
        };
        canvas.rectangle(frame, zone.hue, 0.1);
    }
    draw_axes(canvas, plot, &layout, size.0);
    draw_diagonals(canvas, plot, &layout, &mut placer);
    for series in &plot.series {
        let points: Vec<Point> = series.points.iter().map(|&point| layout.pixel(point)).collect();
        canvas.line(
            &points,
            series.hue,
            if series.hue == Hue::Muted { 1.25 } else { 2.0 },
            series.dashed,
        );
        if let [only] = points[..] {
            canvas.disc(only, 3.0, series.hue, 1.0);
        }
        for pair in points.windows(2) {
            let between = |step: u32| {
                let along = f64::from(step) / 3.0;
                (
                    pair[0].0 + (pair[1].0 - pair[0].0) * along,
                    pair[0].1 + (pair[1].1 - pair[0].1) * along,
                )
            };
            placer.lines.extend((0..3).map(between));
        }
    }
    let hits = draw_marks(canvas, plot, &layout, &mut placer);
    label_zones(canvas, plot, &layout, &mut placer);
    draw_labels(canvas, plot, &layout, &mut placer);
    hits
}

fn draw_axes(canvas: &mut Canvas, plot: &Plot, layout: &Layout, width: f64) {
    let Frame { left, top, right, bottom } = layout.area;
    for (y, text) in layout.y.ticks(26.0) {
        canvas.hairline((left, y), (right, y));
        canvas.text(&text, (left - 6.0, y), Align::Right, Hue::Muted);
    }
    for (x, text) in layout.x.ticks(if plot.x.to < 1e4 { 46.0 } else { 62.0 }) {
        canvas.hairline((x, top), (x, bottom));
        let half = text_width(&text) / 2.0;
        canvas.text(&text, (x.min(width - half), bottom + 14.0), Align::Centre, Hue::Muted);
    }
    canvas.line(&[(left, bottom), (right, bottom)], Hue::Muted, 1.0, false);
    canvas.text(plot.x.title, ((left + right) / 2.0, bottom + 34.0), Align::Centre, plot.x.hue);
    canvas.text(plot.y.title, (0.0, 9.0), Align::Left, plot.y.hue);
    canvas.text(plot.diagonal_title, (width, 9.0), Align::Right, Hue::Muted);
}

/// plotters would clamp a line's ends and bend it, so each is clipped here, by its values.
fn draw_diagonals(canvas: &mut Canvas, plot: &Plot, layout: &Layout, placer: &mut Placer) {
    for (ratio, text) in &plot.diagonals {
        let (from, to) = (plot.x.from.max(plot.y.from / ratio), plot.x.to.min(plot.y.to / ratio));
        if from >= to {
            continue;
        }
        let [start, end] = [from, to].map(|x| layout.pixel((x, x * ratio)));
        let width = text_width(text);
        let at = if to < plot.x.to {
            (end.0, end.1 - LINE_HEIGHT / 2.0)
        } else {
            (end.0 + 5.0 + width / 2.0, end.1)
        };
        let frame = Frame::around(at, width, LINE_HEIGHT - 2.0);
        canvas.line(&[start, end], Hue::Muted, 0.75, true);
        if placer.is_free(frame) {
            canvas.text(text, at, Align::Centre, Hue::Muted);
            placer.taken.push(frame);
        }
    }
}

fn draw_marks(canvas: &mut Canvas, plot: &Plot, layout: &Layout, placer: &mut Placer) -> Vec<Hit> {
    let mut hits = Vec::new();
    let crowded = plot.marks.len() > 100;
    for mark in &plot.marks {
        let (at, radius) = (layout.pixel(mark.at), layout.radius(mark));
        let is_bubble = mark.hue == Hue::Capacity && mark.choice.is_some();
        let opacity = if is_bubble {
            0.22
        } else if crowded {
            0.45
        } else {
            0.9
        };
        canvas.disc(at, radius, mark.hue, opacity);
        if is_bubble {
            canvas.ring(at, radius, mark.hue, 1);
        }
        if mark.hue != Hue::Muted {
            placer.discs.push((at, radius + if mark.selected { 3.0 } else { 0.0 }));
        }
        hits.extend(mark.choice.clone().map(|choice| Hit { at, radius, choice }));
    }
    for mark in plot.marks.iter().filter(|mark| mark.selected) {
        canvas.ring(layout.pixel(mark.at), layout.radius(mark) + 2.0, Hue::Ink, 2);
    }
    hits
}

/// Each label stays over its own zone: shorter where that is narrow, and a line lower where its
/// neighbour is in the way.
fn label_zones(canvas: &mut Canvas, plot: &Plot, layout: &Layout, placer: &mut Placer) {
    for zone in &plot.zones {
        let (left, right) = (layout.x.pixel(zone.from), layout.x.pixel(zone.to));
        let label = if text_width(zone.label) <= right - left { zone.label } else { zone.short };
        let (half, middle) = (text_width(label) / 2.0 + 2.0, (left + right) / 2.0);
        let x = middle.min(placer.bounds.right - half).max(layout.area.left + half);
        let on_line = |line: u32| {
            let y = layout.area.top + (LINE_HEIGHT + 1.0) * (f64::from(line) + 0.6);
            Frame::around((x, y), 2.0 * half - 0.1, LINE_HEIGHT)
        };
        if let Some(frame) = (0..4).map(on_line).find(|&frame| placer.is_free(frame)) {
            canvas.text(label, frame.centre(), Align::Centre, zone.hue);
            placer.taken.push(frame);
        }
    }
}

fn draw_labels(canvas: &mut Canvas, plot: &Plot, layout: &Layout, placer: &mut Placer) {
    let is_named =
        |mark: &&Mark| !mark.label.is_empty() && (!mark.is_minor || layout.shrink == 1.0);
    let marks = plot.marks.iter().filter(is_named).map(|mark| {
        let ring = if mark.selected { 3.0 } else { 0.0 };
        (
            label(&mark.label, LONGEST_LABEL),
            layout.pixel(mark.at),
            layout.radius(mark) + ring,
            Hue::Ink,
        )
    });
    let ends = plot.series.iter().filter_map(|line| {
        Some((
            label(&line.label, layout.longest),
            layout.pixel(*line.points.last()?),
            3.0,
            line.hue,
        ))
    });
    let mut placed = Vec::new();
    for (text, at, radius, hue) in ends.chain(marks) {
        let Some(frame) = placer.place(&text, at, radius) else { continue };
        let (end, distance) = (frame.nearest(at), frame.distance(at));
        if distance > radius + 9.0 {
            let edge = |from: f64, to: f64| from + (to - from) * radius / distance;
            canvas.line(&[(edge(at.0, end.0), edge(at.1, end.1)), end], Hue::Muted, 0.75, false);
        }
        placed.push((text, frame, at, hue));
    }
    for (text, frame, at, hue) in placed {
        // The frame is as wide as the widest font needs, so the text keeps to its mark's side.
        let middle = frame.centre();
        let (x, align) = match at.0 {
            x if x <= frame.left => (frame.left + 2.0, Align::Left),
            x if x >= frame.right => (frame.right - 2.0, Align::Right),
            _ => (middle.0, Align::Centre),
        };
        if plot.zones.is_empty() {
            canvas.paper(frame, 0.7);
        }
        canvas.text(&text, (x, middle.1), align, hue);
    }
}

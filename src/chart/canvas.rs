//! plotters' SVG backend, with its quirks made up for in one place.

use super::labels::Frame;
use crate::report::Hue;
use plotters::backend::{DrawingBackend, SVGBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, FontDesc, FontFamily, FontStyle, RGBColor, WHITE};

const FONT_SIZE: f64 = 13.0;
pub const LINE_HEIGHT: f64 = 17.0;
/// The backend divides font sizes by this.
const FONT_FACTOR: f64 = 1.24;
/// The backend takes whole pixels, so lines are drawn this much larger and scaled back.
const FINE: f64 = 8.0;
/// The backend has no dashes, so this opacity stands for them until the end.
const DASHED: f64 = 0.75;

/// The light theme's colours, under their names in the style sheet.
pub const COLOURS: [(Hue, RGBColor); 5] = [
    (Hue::Capacity, RGBColor(0x14, 0x76, 0x52)),
    (Hue::Bandwidth, RGBColor(0x1b, 0x62, 0xb8)),
    (Hue::Compute, RGBColor(0xb0, 0x4e, 0x08)),
    (Hue::Ink, RGBColor(0x1c, 0x1f, 0x24)),
    (Hue::Muted, RGBColor(0x5c, 0x63, 0x6d)),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Theme {
    Page,
    File,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Align {
    Left,
    Centre,
    Right,
}

pub type Point = (f64, f64);

pub struct Canvas<'a> {
    backend: SVGBackend<'a>,
    /// Added to every point.
    pub origin: Point,
}

fn colour(hue: Hue) -> RGBColor {
    COLOURS[hue as usize].1
}

// Drawing into a string cannot fail, so the backend's results are dropped.
impl Canvas<'_> {
    pub fn paint(size: Point, theme: Theme, draw: &mut dyn FnMut(&mut Canvas)) -> String {
        let mut svg = String::new();
        let backend = SVGBackend::with_string(&mut svg, (size.0 as u32, size.1 as u32));
        let mut canvas = Canvas { backend, origin: (0.0, 0.0) };
        if theme == Theme::File {
            canvas.paper(Frame { left: 0.0, top: 0.0, right: size.0, bottom: size.1 }, 1.0);
        }
        draw(&mut canvas);
        drop(canvas);
        // Text is escaped, so none of these patterns can occur in a label.
        svg = svg
            .replace("<polyline ", &format!("<polyline transform=\"scale({})\" ", FINE.recip()))
            .replace(&format!("opacity=\"{DASHED}\""), "stroke-dasharray=\"40 32\"");
        if theme == Theme::Page {
            let named = COLOURS.map(|(hue, colour)| (hue.name(), colour));
            for (name, RGBColor(red, green, blue)) in named.into_iter().chain([("paper", WHITE)]) {
                svg = svg.replace(
                    &format!("\"#{red:02X}{green:02X}{blue:02X}\""),
                    &format!("\"var(--{name})\""),
                );
            }
        }
        svg
    }

    fn pixel(&self, (x, y): Point, scale: f64) -> (i32, i32) {
        (((x + self.origin.0) * scale).round() as i32, ((y + self.origin.1) * scale).round() as i32)
    }

    fn path(&mut self, points: &[Point], hue: Hue, width: f64, opacity: f64) {
        let points: Vec<_> = points.iter().map(|&point| self.pixel(point, FINE)).collect();
        let style = colour(hue).mix(opacity).stroke_width((width * FINE) as u32);
        self.backend.draw_path(points, &style).ok();
    }

    pub fn line(&mut self, points: &[Point], hue: Hue, width: f64, dashed: bool) {
        self.path(points, hue, width, if dashed { DASHED } else { 1.0 });
    }

    pub fn hairline(&mut self, from: Point, to: Point) {
        self.path(&[from, to], Hue::Muted, 1.0, 0.18);
    }

    fn fill(&mut self, frame: Frame, colour: RGBColor, opacity: f64) {
        let (from, to) = (
            self.pixel((frame.left, frame.top), 1.0),
            self.pixel((frame.right, frame.bottom), 1.0),
        );
        self.backend.draw_rect(from, to, &colour.mix(opacity).filled(), true).ok();
    }

    pub fn rectangle(&mut self, frame: Frame, hue: Hue, opacity: f64) {
        self.fill(frame, colour(hue), opacity);
    }

    /// Covers what lies under a label.
    pub fn paper(&mut self, frame: Frame, opacity: f64) {
        self.fill(frame, WHITE, opacity);
    }

    pub fn disc(&mut self, at: Point, radius: f64, hue: Hue, opacity: f64) {
        let style = colour(hue).mix(opacity).filled();
        self.backend.draw_circle(self.pixel(at, 1.0), radius.round() as u32, &style, true).ok();
    }

    pub fn ring(&mut self, at: Point, radius: f64, hue: Hue, width: u32) {
        let style = colour(hue).stroke_width(width);
        self.backend.draw_circle(self.pixel(at, 1.0), radius.round() as u32, &style, false).ok();
    }

    /// `at` is on the middle of the line's height.
    pub fn text(&mut self, text: &str, at: Point, align: Align, hue: Hue) {
        self.write(text, at, align, hue, (FONT_SIZE, FontStyle::Normal));
    }

    pub fn title(&mut self, text: &str, at: Point) {
        self.write(text, at, Align::Left, Hue::Ink, (20.0, FontStyle::Bold));
    }

    fn write(
        &mut self,
        text: &str,
        at: Point,
        align: Align,
        hue: Hue,
        (size, weight): (f64, FontStyle),
    ) {
        let side = match align {
            Align::Left => HPos::Left,
            Align::Centre => HPos::Center,
            Align::Right => HPos::Right,
        };
        let font = FontDesc::new(FontFamily::SansSerif, size * FONT_FACTOR, weight);
        let style = font.color(&colour(hue)).pos(Pos::new(side, VPos::Center));
        if !text.is_empty() {
            self.backend.draw_text(text, &style, self.pixel(at, 1.0)).ok();
        }
    }
}

/// A text's width in the widest of the usual system fonts. plotters measures with the DOM in a
/// browser and by bytes elsewhere, so the layout would differ between the two.
pub fn text_width(text: &str) -> f64 {
    let ems = |c: char| match c {
        'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ' ' | '\'' | '·' | '/' => 0.33,
        'f' | 'r' | 't' | '-' | '(' | ')' => 0.42,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 0.98,
        'A'..='Z' => 0.72,
        'a'..='z' => 0.62,
        '0'..='9' => 0.64,
        '\u{2e80}'.. => 1.25,
        _ => 0.85,
    };
    text.chars().map(ems).sum::<f64>() * FONT_SIZE
}

/// Breaks at spaces, and within a word only where it is longer than a line.
pub fn wrap(text: &str, width: f64) -> Vec<String> {
    let (mut lines, mut line, mut used) = (Vec::new(), String::new(), 0.0);
    for word in text.split_inclusive(' ') {
        let whole = text_width(word) <= width;
        for piece in word.split_inclusive(|_| !whole) {
            if used + text_width(piece) > width {
                lines.push(std::mem::take(&mut line));
                used = 0.0;
            }
            line.push_str(piece);
            used += text_width(piece);
        }
    }
    lines.push(line);
    lines
}

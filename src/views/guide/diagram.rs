//! A diagram as data: blocks, lines and labels on a sheet that is as narrow as the smallest phone's.

use crate::chart::{Align, Point, text_width};
use crate::report::Hue;

/// In pixels at the smallest size, where text is 12 px. Wider screens scale it up.
pub const WIDTH: f64 = 272.0;

const WORD_HEIGHT: f64 = 20.0;
const WORD_GAP: f64 = 3.0;

/// It converts into its class in the style sheet.
#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Fill {
    /// In use at this moment.
    Lit,
    /// There, but not in use.
    Dim,
    /// A surface that other things lie on.
    Faint,
    Outlined,
    Dashed,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Block {
        at: Point,
        size: Point,
        hue: Hue,
        fill: Fill,
    },
    Line {
        from: Point,
        to: Point,
        hue: Hue,
    },
    /// `at` is on the middle of its height. Without a hue it lies on a lit block.
    Label {
        at: Point,
        align: Align,
        hue: Option<Hue>,
        text: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagram {
    pub height: f64,
    /// What it shows, for those who cannot see it. It does not change with time.
    pub description: String,
    pub shapes: Vec<Shape>,
}

impl Fill {
    pub fn lit_if(is_lit: bool) -> Self {
        if is_lit { Self::Lit } else { Self::Dim }
    }
}

impl Diagram {
    pub fn new(height: f64, description: String) -> Self {
        Self { height, description, shapes: Vec::new() }
    }

    pub fn block(&mut self, at: Point, size: Point, hue: Hue, fill: Fill) {
        self.shapes.push(Shape::Block { at, size, hue, fill });
    }

    pub fn line(&mut self, from: Point, to: Point, hue: Hue) {
        self.shapes.push(Shape::Line { from, to, hue });
    }

    pub fn label(&mut self, at: Point, align: Align, hue: Hue, text: impl Into<String>) {
        self.shapes.push(Shape::Label { at, align, hue: Some(hue), text: text.into() });
    }

    /// A label at the left edge.
    pub fn say(&mut self, y: f64, hue: Hue, text: impl Into<String>) {
        self.label((0.0, y), Align::Left, hue, text);
    }

    /// Squares in rows of `columns`, each `pitch` from the next.
    pub fn squares(
        &mut self,
        (x, y): Point,
        columns: u32,
        pitch: f64,
        squares: impl IntoIterator<Item = (Hue, Fill)>,
    ) {
        let side = pitch * 0.82;
        for (index, (hue, fill)) in (0..).zip(squares) {
            let at =
                (x + f64::from(index % columns) * pitch, y + f64::from(index / columns) * pitch);
            self.block(at, (side, side), hue, fill);
        }
    }

    /// Tokens as a sentence that wraps. It gives the middle of each.
    pub fn words<'a>(
        &mut self,
        top: f64,
        words: impl IntoIterator<Item = (&'a str, Hue, Fill)>,
    ) -> Vec<Point> {
        let (mut x, mut y, mut middles) = (1.0, top, Vec::new());
        for (word, hue, fill) in words {
            let width = text_width(word) + 9.0;
            if x + width >= WIDTH {
                (x, y) = (1.0, y + WORD_HEIGHT + WORD_GAP);
            }
            let at = (x + width / 2.0, y + WORD_HEIGHT / 2.0);
            self.block((x, y), (width, WORD_HEIGHT), hue, fill);
            let hue = (fill != Fill::Lit).then_some(Hue::Muted);
            self.shapes.push(Shape::Label { at, align: Align::Centre, hue, text: word.into() });
            middles.push(at);
            x += width + WORD_GAP;
        }
        middles
    }
}

/// Which of `count` places are lit, so that `share` of them are, but at least one. They are
/// scattered, and others are lit for each `turn`.
pub fn scattered(count: u32, share: f64, turn: u32) -> impl Iterator<Item = Fill> {
    let lit = ((f64::from(count) * share).round() as usize).max(1);
    let disorder =
        |place: u32| ((f64::from(place * 31 + turn % 997 * 57) + 1.0).sin() * 1e4).fract().abs();
    let mut places: Vec<u32> = (0..count).collect();
    places.sort_by(|&a, &b| disorder(a).total_cmp(&disorder(b)));
    places.truncate(lit);
    (0..count).map(move |place| Fill::lit_if(places.contains(&place)))
}

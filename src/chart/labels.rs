//! Places labels beside their marks so that none overlaps another.

use super::canvas::{LINE_HEIGHT, Point, text_width};

/// How far a label may stray from its mark, in rings of this many pixels.
const RING: f64 = 9.0;
const RINGS: u32 = 36;
const DIRECTIONS: u32 = 16;
/// What lying over one point of a line costs, in pixels of distance.
const LINE_COST: f64 = 7.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Frame {
    pub fn around((x, y): Point, width: f64, height: f64) -> Self {
        Self {
            left: x - width / 2.0,
            top: y - height / 2.0,
            right: x + width / 2.0,
            bottom: y + height / 2.0,
        }
    }

    pub fn centre(self) -> Point {
        ((self.left + self.right) / 2.0, (self.top + self.bottom) / 2.0)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    fn holds(self, other: Self) -> bool {
        self.left <= other.left
            && other.right <= self.right
            && self.top <= other.top
            && other.bottom <= self.bottom
    }

    /// The point of the frame that is nearest to `point`.
    pub fn nearest(self, (x, y): Point) -> Point {
        (x.clamp(self.left, self.right), y.clamp(self.top, self.bottom))
    }

    pub fn distance(self, point: Point) -> f64 {
        let (x, y) = self.nearest(point);
        ((x - point.0).powi(2) + (y - point.1).powi(2)).sqrt()
    }
}

pub struct Placer {
    pub bounds: Frame,
    /// Labels already set.
    pub taken: Vec<Frame>,
    /// Marks, by centre and radius, which no label may cover.
    pub discs: Vec<(Point, f64)>,
    /// Points along lines, which labels would rather not cover.
    pub lines: Vec<Point>,
}

impl Placer {
    /// The free place nearest to a mark, to its right by preference. `None` if the chart is full.
    pub fn place(&mut self, text: &str, at: Point, radius: f64) -> Option<Frame> {
        let width = text_width(text) + 4.0;
        let mut best: Option<(f64, Frame)> = None;
        for ring in 0..RINGS {
            let gap = f64::from(ring) * RING;
            if best.is_some_and(|best| best.0 <= gap) {
                break;
            }
            for direction in 0..DIRECTIONS {
                let (down, across) = (f64::from(direction) / f64::from(DIRECTIONS)
                    * std::f64::consts::TAU)
                    .sin_cos();
                let reach = |along: f64, size: f64| {
                    along * (radius + 3.0 + gap) + (along * 2.5).clamp(-1.0, 1.0) * size / 2.0
                };
                let centre = (at.0 + reach(across, width), at.1 + reach(down, LINE_HEIGHT));
                let frame = Frame::around(centre, width, LINE_HEIGHT);
                if !self.is_free(frame) {
                    continue;
                }
                let crossed =
                    self.lines.iter().filter(|&&point| frame.distance(point) < 2.0).count();
                let aslant = if direction % 4 == 0 { 0.0 } else { 2.0 };
                let cost = gap + aslant + (1.0 - across) + LINE_COST * crossed as f64;
                best = best.filter(|best| best.0 <= cost).or(Some((cost, frame)));
            }
        }
        let frame = best.map(|best| best.1).or_else(|| self.anywhere(width, at));
        self.taken.extend(frame);
        frame
    }

    /// The nearest free place of all, for a label that is too wide to go around its mark.
    fn anywhere(&self, width: f64, at: Point) -> Option<Frame> {
        let Frame { left, top, right, bottom } = self.bounds;
        let steps = |from: f64, to: f64| {
            (0..=((to - from) / RING) as u32).map(move |step| from + f64::from(step) * RING)
        };
        let row = |top: f64| {
            steps(left, right - width).map(move |left| Frame {
                left,
                top,
                right: left + width,
                bottom: top + LINE_HEIGHT,
            })
        };
        let free = steps(top, bottom).flat_map(row).filter(|&frame| self.is_free(frame));
        free.min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)))
    }

    pub fn is_free(&self, frame: Frame) -> bool {
        self.bounds.holds(frame)
            && !self.taken.iter().any(|taken| taken.overlaps(frame))
            && !self.discs.iter().any(|&(centre, radius)| frame.distance(centre) < radius + 1.0)
    }
}

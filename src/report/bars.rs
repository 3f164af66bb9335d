//! An assessment as a bar: reading, any thinking, and writing.

use super::{Bar, Bars, Hue, Line, Segment, Stripe, problems, sentence, words};
use crate::estimate::{Estimate, Fit, Speed};
use crate::search::Assessment;
use crate::text::figure;
use crate::units::Seconds;
use crate::workload::{Timeline, TurnTime};

pub fn wont_start(way: &Assessment) -> String {
    format!("Won't start in {}", way.engine.name())
}

pub fn reading(time: Seconds) -> Segment {
    Segment::solid(Hue::Compute, time.0)
}

fn thinking(time: Seconds) -> Segment {
    Segment::solid(Hue::Muted, time.0)
}

pub fn writing(time: Seconds) -> Segment {
    Segment::pale(Hue::Bandwidth, time.0)
}

fn queueing(time: Seconds) -> Segment {
    Segment::pale(Hue::Capacity, time.0)
}

/// The keys that bars need, by whether any has a queue or thinking.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Keys {
    pub has_queue: bool,
    pub has_thinking: bool,
    pub has_turns: bool,
}

impl Keys {
    pub fn of<'a>(ways: impl IntoIterator<Item = &'a Assessment>) -> Self {
        ways.into_iter().fold(Self::default(), |keys, way| Self {
            has_queue: keys.has_queue || (way.has_queue() && is_plain_request(way)),
            has_turns: keys.has_turns || way.job.workload.task().turns > 1,
            has_thinking: keys.has_thinking || (way.speed().is_some() && way.thinking_tokens() > 0),
        })
    }

    pub fn legend(self) -> Vec<(Segment, String)> {
        let (key, short) = (
            |paint: fn(Seconds) -> Segment, name: &str| (paint(Seconds(1.0)), name.into()),
            self.has_thinking || self.has_turns,
        );
        let keys = [
            self.has_queue.then(|| key(queueing, "In a queue")),
            Some(key(reading, if short { "Reading" } else { "Reading the prompt" })),
            self.has_thinking.then(|| key(thinking, "Thinking")),
            Some(key(writing, if short { "Writing" } else { "Writing the answer" })),
        ];
        keys.into_iter().flatten().collect()
    }
}

fn is_plain_request(way: &Assessment) -> bool {
    way.job.workload.task().turns == 1 && way.thinking_tokens() == 0
}

/// The bar of the whole task, without words.
pub fn shape(way: &Assessment) -> Bar {
    let Some(speed) = way.speed() else { return Bar::default() };
    if !is_plain_request(way) {
        return timeline_shape(way.timeline());
    }
    let (timing, total) = (speed.timing, speed.total());
    let queue = way.has_queue().then(|| queueing(timing.waiting()));
    let segments = queue
        .into_iter()
        .chain([reading(timing.ttft() - timing.waiting()), writing(timing.writing())]);
    Bar { segments: segments.collect(), range: Some((total.low.0, total.high.0)), ..Bar::default() }
}

pub fn timeline_shape(timeline: &Timeline) -> Bar {
    let Some(total) = timeline.total() else { return Bar::default() };
    let thought = Some(timeline.sum(|turn| turn.thinking)).filter(|time| time.0 > 0.0);
    let segments = [
        Some(reading(timeline.reading())),
        thought.map(thinking),
        Some(writing(timeline.sum(|turn| turn.writing))),
    ];
    Bar {
        segments: segments.into_iter().flatten().collect(),
        range: Some((total.low.0, total.high.0)),
        ..Bar::default()
    }
}

/// Every turn in order, as one strip.
pub fn strip(timeline: &Timeline) -> Vec<Stripe> {
    let parts =
        |turn: &TurnTime| [reading(turn.reading), thinking(turn.thinking), writing(turn.writing)];
    let segments = timeline.turns.iter().flat_map(parts).filter(|segment| segment.length > 0.0);
    let bar = Bar { segments: segments.collect(), ..Bar::default() };
    bar.stripes(bar.length())
}

/// The length that fills the width, where these share one scale.
pub fn extent(shapes: impl IntoIterator<Item = Bar>) -> f64 {
    Bars { bars: shapes.into_iter().collect(), legend: Vec::new() }.extent()
}

pub fn caption(way: &Assessment) -> Line {
    let Estimate { starts, memory, ceilings, speed } = &way.estimate;
    let Some(speed) = speed else {
        let ceiling = figure::speed(ceilings.decode());
        let text = format!("at most {ceiling} by the spec sheet; real systems run far slower");
        return Line::from(if *starts { text } else { problems::refusal_of(way) });
    };
    let (timing, read, write) = (speed.timing, speed.prefill.basis, speed.decode.basis);
    let mut text = format!("first word {}", figure::time(timing.ttft()));
    if read != write {
        text += &format!(" {}", words::basis(read));
    }
    let each = if timing.users() > 1 { " each" } else { "" };
    let comma = if read == write { " ·" } else { "" };
    text += &format!(
        " · {}{each}{comma} {}",
        figure::speed(timing.writing_rate()),
        words::basis(write)
    );
    with_conditions(text, speed, memory.fit)
}

/// A caption, followed by what its figures rest on.
pub fn with_conditions(mut text: String, speed: &Speed, fit: Fit) -> Line {
    if speed.timing.queued > 0 {
        text += &format!(" · {} in a queue", figure::whole(speed.timing.queued));
    }
    if !speed.untested.is_empty() {
        text += " · untested";
    }
    match fit {
        Fit::RaiseLimit => sentence!("{text} · {}", Hue::Ink.on("raise the GPU limit")),
        Fit::Offload { in_ram, .. } => {
            sentence!("{text} · {}", Hue::Capacity.on(format!("{} in RAM", figure::memory(in_ram))))
        }
        Fit::Yes | Fit::No { .. } => Line::from(text),
    }
}

//! "Watch it": where each machine or model has got to, at any moment of one request.

use super::words::WORDS_PER_TOKEN;
use super::{Bar, Stripe, bars};
use crate::estimate::Timing;
use crate::text::{figure, listed};
use crate::units::Seconds;

/// What every machine writes, as many times over as the answer is long.
const SAMPLE: &str = include_str!("../../assets/prose/sample-answer.txt");

#[derive(Clone, PartialEq)]
pub struct Race {
    /// The first to start writing comes first.
    pub lanes: Vec<Lane>,
    /// Names the machines that have no time to race with.
    pub absent: Option<String>,
}

#[derive(Clone, PartialEq)]
pub struct Lane {
    pub id: String,
    pub name: String,
    first_word: Seconds,
    total: Seconds,
    tokens: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Reading,
    Writing,
    Done,
}

/// One lane at one moment.
#[derive(Clone, PartialEq)]
pub struct Progress {
    pub stage: Stage,
    pub status: String,
    pub bar: Vec<Stripe>,
    /// The answer so far. Of a long one, only its end.
    pub text: String,
}

impl Race {
    /// Each entrant is an id, a name and perhaps a time.
    pub fn between(entrants: impl Iterator<Item = (String, String, Option<Timing>)>) -> Self {
        let (mut lanes, mut absent) = (Vec::new(), Vec::new());
        for (id, name, timing) in entrants {
            match timing {
                Some(timing) => lanes.push(Lane {
                    id,
                    name,
                    first_word: timing.ttft(),
                    total: timing.total(),
                    tokens: timing.request.answer.into(),
                }),
                None => absent.push(name),
            }
        }
        lanes.sort_by(|a, b| a.first_word.0.total_cmp(&b.first_word.0));
        let absent = Some(listed(absent, "and")).filter(|names| !names.is_empty());
        Self { lanes, absent: absent.map(|names| format!("Not racing: {names}.")) }
    }

    /// When the last machine finishes.
    pub fn length(&self) -> Seconds {
        self.lanes.iter().map(|lane| lane.total).fold(Seconds(0.0), Seconds::max)
    }

    /// The latest finish, for a screen reader. It changes at most once for each machine.
    pub fn news(&self, clock: Seconds) -> String {
        let finished = self.lanes.iter().filter(|lane| lane.total <= clock);
        let count = finished.clone().count();
        finished.max_by(|a, b| a.total.0.total_cmp(&b.total.0)).map_or(String::new(), |lane| {
            let (time, all) = (figure::time(lane.total), self.lanes.len());
            format!("{} finished in {time}. {count} of {all} done.", lane.name)
        })
    }
}

impl Lane {
    pub fn at(&self, clock: Seconds) -> Progress {
        let (clock, writing) = (clock.min(self.total), self.total - self.first_word);
        let (read, written) =
            (clock.min(self.first_word), (clock - self.first_word).max(Seconds(0.0)));
        let (stage, status) = if clock < self.first_word {
            let left = Seconds((self.first_word - clock).0.ceil());
            (Stage::Reading, format!("reading · {} left", figure::time(left).replace(".0", "")))
        } else if clock < self.total {
            (Stage::Writing, format!("writing · {}", figure::speed(self.tokens / writing.0)))
        } else {
            (Stage::Done, format!("done in {}", figure::time(self.total)))
        };
        let bar =
            Bar { segments: vec![bars::reading(read), bars::writing(written)], ..Bar::default() };
        let words = (self.tokens * WORDS_PER_TOKEN * (written / writing)).ceil();
        Progress { stage, status, bar: bar.stripes(self.total.0), text: sample(words as usize) }
    }
}

/// The first `count` words of the sample, repeated. Earlier repeats than the last are left out.
fn sample(count: usize) -> String {
    let words = SAMPLE.split_whitespace();
    let length = words.clone().count();
    let shown = if count > length { length + count % length } else { count };
    words.cycle().take(shown).collect::<Vec<_>>().join(" ")
}

/// A stopwatch's reading: `0:07.4`, `12:30.0` or `2:05:00.0`.
pub fn stopwatch(Seconds(seconds): Seconds) -> String {
    let tenths = (seconds * 10.0) as u64;
    let (hours, minutes) = (tenths / 36_000, tenths / 600 % 60);
    let seconds = format!("{:02}.{}", tenths / 10 % 60, tenths % 10);
    if hours > 0 {
        format!("{hours}:{minutes:02}:{seconds}")
    } else {
        format!("{minutes}:{seconds}")
    }
}

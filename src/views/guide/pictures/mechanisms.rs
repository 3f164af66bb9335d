//! A picture for each thing that moves the three numbers.

use crate::catalog::Split;
use crate::chart::Align;
use crate::report::Hue;
use crate::text::figure;
use crate::units::{Bytes, Seconds};
use crate::views::guide::diagram::{Diagram, Fill, WIDTH, scattered};

/// Four weights as rows of 16 bits, of which `bits` are kept, and the values that they then hold.
pub fn rounded_weights(bits: u32) -> Diagram {
    const SAMPLES: [f64; 4] = [0.7183, -0.2416, 0.0472, -0.5609];
    let values = 2_f64.powi(bits as i32);
    let description = format!(
        "Each weight keeps {bits} of its 16 bits, and is rounded to one of {} values.",
        figure::whole(values)
    );
    let mut diagram = Diagram::new(126.0, description);
    diagram.say(8.0, Hue::Muted, "Weight");
    diagram.label(
        (WIDTH / 2.0, 8.0),
        Align::Centre,
        Hue::Capacity,
        format!("{bits} of 16 bits kept"),
    );
    diagram.label((WIDTH, 8.0), Align::Right, Hue::Muted, "Rounded");
    let signed = |value: f64| format!("{value:+.4}").replace('-', "−");
    for (row, weight) in (0..).zip(SAMPLES) {
        let (y, step) = (30.0 + 20.0 * f64::from(row), 2.0 / (values - 1.0));
        let fill = |bit| if bit < bits { Fill::Lit } else { Fill::Faint };
        diagram.say(y, Hue::Muted, signed(weight));
        diagram.squares((61.0, y - 4.0), 16, 9.5, (0..16).map(|bit| (Hue::Capacity, fill(bit))));
        let rounded = ((weight + 1.0) / step).round() * step - 1.0;
        diagram.label((WIDTH, y), Align::Right, Hue::Ink, signed(rounded));
    }
    diagram.say(116.0, Hue::Ink, format!("A weight can have {} values.", figure::whole(values)));
    diagram
}

/// A model's weights as squares, of which each token lights its share. `largest` fills the picture.
pub fn experts(total: f64, active: f64, largest: f64, time: f64) -> Diagram {
    const SENTENCE: [&str; 5] = ["Paris", "lies", "on", "the", "Seine"];
    let (columns, rows, turn) = (24, 5, time as usize % SENTENCE.len());
    let [held, used] = [total, active].map(figure::parameters);
    let description =
        format!("The memory holds {held} parameters, and each token fetches {used} of them.");
    let mut diagram = Diagram::new(128.0, description);
    let word = |(index, word)| {
        if index == turn {
            (word, Hue::Bandwidth, Fill::Lit)
        } else {
            (word, Hue::Muted, Fill::Faint)
        }
    };
    diagram.words(1.0, SENTENCE.into_iter().enumerate().map(word));
    let count = (f64::from(columns * rows) * total / largest).round() as u32;
    let paint = |fill| (if fill == Fill::Lit { Hue::Bandwidth } else { Hue::Capacity }, fill);
    diagram.squares(
        (0.0, 30.0),
        columns,
        WIDTH / f64::from(columns),
        scattered(count, active / total, turn as u32).map(paint),
    );
    diagram.say(101.0, Hue::Capacity, format!("All must fit: {held} weights"));
    diagram.say(118.0, Hue::Bandwidth, format!("This token uses {used} of them"));
    diagram
}

/// The newest token looking back at the notes on a conversation that fills `share` of the longest.
pub fn kv_cache(share: f64, weights: Bytes, cache: Bytes) -> Diagram {
    let (most, pitch) = (32.0, 8.0);
    let notes = (share * most).ceil() as u32;
    let description = format!(
        "Every earlier token has left notes, and the newest token fetches all {} of them with the weights.",
        figure::memory(cache)
    );
    let mut diagram = Diagram::new(150.0, description);
    let newest = f64::from(notes) * pitch + 4.0;
    diagram.say(8.0, Hue::Muted, "Tokens so far, each with its notes");
    diagram.squares((0.0, 20.0), notes, pitch, (0..notes).map(|_| (Hue::Muted, Fill::Dim)));
    for x in (0..notes).map(|index| f64::from(index) * pitch) {
        diagram.block((x, 29.0), (pitch * 0.82, 22.0), Hue::Capacity, Fill::Lit);
        diagram.line((x + 3.0, 52.0), (newest + 5.0, 80.0), Hue::Bandwidth);
    }
    diagram.block((newest, 76.0), (11.0, 11.0), Hue::Bandwidth, Fill::Lit);
    let (x, align) = if newest < WIDTH / 2.0 {
        (newest + 17.0, Align::Left)
    } else {
        (newest - 6.0, Align::Right)
    };
    diagram.label((x, 87.0), align, Hue::Bandwidth, "the next token");

    let length = |bytes: Bytes| (WIDTH - 2.0) * (bytes / (weights + cache / share));
    diagram.say(108.0, Hue::Ink, "It fetches both:");
    diagram.block((0.0, 118.0), (length(weights), 14.0), Hue::Capacity, Fill::Dim);
    diagram.block((length(weights) + 2.0, 118.0), (length(cache), 14.0), Hue::Capacity, Fill::Lit);
    diagram.say(142.0, Hue::Muted, "the weights");
    diagram.label((length(weights) + 2.0, 142.0), Align::Left, Hue::Capacity, "the KV cache");
    diagram
}

/// Four guesses, of which a pass keeps `gained` less one on average, and what the pass costs.
pub fn guesses(gained: f64, drafting: Seconds, checking: Seconds) -> Diagram {
    const RIGHT: [&str; 5] = ["the", "memory", "bus", "is", "full"];
    const WRONG: [&str; 4] = ["a", "fast", "chip", "was"];
    let kept = (gained.round() as usize - 1).min(WRONG.len());
    let description = format!(
        "A small model guesses four tokens. One pass of the large model typically keeps {kept}, and adds one of its own."
    );
    let mut diagram = Diagram::new(158.0, description);
    diagram.say(8.0, Hue::Muted, "A small model guesses four tokens");
    let guessed =
        RIGHT[..kept].iter().chain(&WRONG[kept..]).map(|&word| (word, Hue::Muted, Fill::Dashed));
    for (index, (x, y)) in diagram.words(19.0, guessed).into_iter().enumerate().take(kept + 1) {
        let (hue, mark) = if index < kept { (Hue::Capacity, "✓") } else { (Hue::Ink, "✗") };
        diagram.label((x, y + 20.0), Align::Centre, hue, mark);
    }
    diagram.words(60.0, RIGHT[..=kept].iter().map(|&word| (word, Hue::Bandwidth, Fill::Lit)));
    diagram.say(
        93.0,
        Hue::Ink,
        format!("One pass gives {}", figure::counted(kept as u32 + 1, "token")),
    );
    let guessing = (WIDTH - 2.0) * (drafting / (drafting + checking));
    diagram.block((0.0, 124.0), (guessing, 14.0), Hue::Muted, Fill::Dim);
    diagram.block(
        (guessing + 2.0, 124.0),
        (WIDTH - guessing - 2.0, 14.0),
        Hue::Bandwidth,
        Fill::Lit,
    );
    diagram.say(114.0, Hue::Muted, "The time that it takes");
    diagram.say(149.0, Hue::Muted, "guessing");
    diagram.label((WIDTH, 149.0), Align::Right, Hue::Bandwidth, "fetching and checking");
    diagram
}

/// How some cards spend the time of one token.
#[derive(Clone, Copy)]
pub struct Cards {
    pub count: u32,
    pub split: Option<Split>,
    pub in_ram: Seconds,
    pub comparing: Seconds,
    pub total: Seconds,
}

/// A row for each card along the time of one token. `scale` fills the width, unless it takes longer.
pub fn linked_cards(
    Cards { count, split, in_ram, comparing, total }: Cards,
    scale: Seconds,
) -> Diagram {
    const ROUNDS: u32 = 6;
    let what = match split {
        None => "The card waits for the RAM",
        Some(Split::Layer) => "The cards take turns",
        Some(Split::Tensor) => "All work at once, and compare notes",
    };
    let mut diagram =
        Diagram::new(128.0, format!("{what}, and one token takes {}.", figure::time(total)));
    let (left, y) = (48.0, |row: u32| 22.0 + 20.0 * f64::from(row));
    let length = |time: Seconds| (WIDTH - left - 1.0) * (time / total.max(scale));
    diagram.say(8.0, Hue::Ink, what);
    for card in 0..count {
        diagram.say(y(card) + 7.0, Hue::Muted, format!("Card {}", card + 1));
        diagram.block((left, y(card)), (length(total), 14.0), Hue::Muted, Fill::Faint);
        let mut work = |start: f64, time, hue| {
            diagram.block((left + start, y(card)), (length(time), 14.0), hue, Fill::Lit)
        };
        if split == Some(Split::Tensor) {
            let (round, notes) = (total / f64::from(ROUNDS), comparing / f64::from(ROUNDS));
            for start in (0..ROUNDS).map(|index| length(round) * f64::from(index)) {
                work(start, round - notes, Hue::Bandwidth);
                work(start + length(round - notes), notes, Hue::Muted);
            }
        } else {
            let turn = (total - in_ram) / f64::from(count);
            work(length(turn) * f64::from(card), turn, Hue::Bandwidth);
        }
    }
    if in_ram.0 > 0.0 {
        diagram.say(y(count) + 7.0, Hue::Muted, "RAM");
        diagram.block(
            (left + length(total - in_ram), y(count)),
            (length(in_ram), 14.0),
            Hue::Bandwidth,
            Fill::Dim,
        );
    }
    diagram.line((left, 106.0), (left + length(total), 106.0), Hue::Ink);
    diagram.label(
        (left, 118.0),
        Align::Left,
        Hue::Ink,
        format!("One token: {}", figure::time(total)),
    );
    diagram
}

/// Two turns' prompts of `length` squares, of which the first `same` are alike.
pub fn cached_prompt(same: u32, length: u32) -> Diagram {
    let description = format!(
        "The first {} of this turn's prompt is the same as the last turn's, and only the rest is read.",
        figure::percent(f64::from(same) / f64::from(length))
    );
    let (mut diagram, pitch) = (Diagram::new(118.0, description), WIDTH / f64::from(length));
    diagram.say(8.0, Hue::Muted, "The last turn, still in the KV cache");
    let last =
        |index| if index < same { (Hue::Capacity, Fill::Lit) } else { (Hue::Muted, Fill::Dim) };
    diagram.squares((0.0, 20.0), length, pitch, (0..length - 1).map(last));
    for x in (0..same).map(|index| (f64::from(index) + 0.41) * pitch) {
        diagram.line((x, 30.0), (x, 54.0), Hue::Capacity);
    }
    diagram.label(
        (((f64::from(same) + 0.41) * pitch).clamp(6.0, WIDTH - 6.0), 42.0),
        Align::Centre,
        Hue::Ink,
        "≠",
    );
    let this =
        |index| if index < same { (Hue::Capacity, Fill::Dim) } else { (Hue::Compute, Fill::Lit) };
    diagram.squares((0.0, 57.0), length, pitch, (0..length).map(this));
    diagram.say(77.0, Hue::Muted, "This turn");
    diagram.say(94.0, Hue::Capacity, "Kept, up to the first difference");
    diagram.say(110.0, Hue::Compute, "Read, from there to the end");
    diagram
}

/// Where one chip's memory lies, and the `count` chips that a model takes.
pub fn chips_for_a_model(is_on_the_chip: bool, count: u32) -> Diagram {
    let (place, fetching) = match is_on_the_chip {
        true => ("Memory among the math", "needs no bus"),
        false => ("Memory beside the math", "needs a bus"),
    };
    let needed = format!("The model takes {}", figure::counted(count, "chip"));
    let mut diagram = Diagram::new(168.0, format!("{place} {fetching}. {needed}."));
    diagram.say(8.0, Hue::Muted, format!("{place} {fetching}"));
    let tile = |index: u32| match is_on_the_chip && (index % 6 + index / 6).is_multiple_of(2) {
        true => (Hue::Capacity, Fill::Lit),
        false => (Hue::Compute, Fill::Lit),
    };
    let left = if is_on_the_chip { 6.0 } else { 140.0 };
    diagram.block((left - 5.0, 20.0), (68.0, 58.0), Hue::Muted, Fill::Outlined);
    diagram.squares((left, 25.0), 6, 10.0, (0..30).map(tile));
    if !is_on_the_chip {
        diagram.block((0.0, 20.0), (74.0, 58.0), Hue::Capacity, Fill::Lit);
        diagram.block((74.0, 43.0), (61.0, 12.0), Hue::Bandwidth, Fill::Lit);
    }
    diagram.say(94.0, Hue::Ink, needed);
    let columns = (f64::from(count) * 5.0).sqrt().ceil().max(16.0);
    diagram.squares(
        (0.0, 105.0),
        columns as u32,
        WIDTH / columns,
        (0..count).map(|_| (Hue::Ink, Fill::Lit)),
    );
    diagram
}

/// An engine's measured tokens a second, and those that the bus would allow it.
#[derive(Clone, Copy)]
pub struct EngineRow {
    pub name: &'static str,
    pub measured: f64,
    pub ceiling: f64,
}

/// The bus over the same short time in each engine: a block for each token's fetch, and the gaps between.
pub fn software_gaps(rows: &[EngineRow], chosen: usize) -> Diagram {
    const SPAN: Seconds = Seconds::from_millis(100.0);
    let share = |row: &EngineRow| {
        format!("{}: {} of the ceiling", row.name, figure::percent(row.measured / row.ceiling))
    };
    let description = rows.iter().map(|row| share(row) + ".").collect::<Vec<_>>().join(" ");
    let mut diagram = Diagram::new(22.0 + 40.0 * rows.len() as f64, description);
    diagram.say(8.0, Hue::Muted, "The bus for 0.1 s. A block is one token.");
    for (index, row) in rows.iter().enumerate() {
        let (y, is_chosen) = (30.0 + 40.0 * index as f64, index == chosen);
        let [period, fetch] = [row.measured, row.ceiling].map(|rate| WIDTH / (rate * SPAN.0));
        diagram.say(y, if is_chosen { Hue::Ink } else { Hue::Muted }, share(row));
        diagram.block((0.0, y + 10.0), (WIDTH, 16.0), Hue::Muted, Fill::Faint);
        for x in (0..).map(|token| f64::from(token) * period).take_while(|&x| x < WIDTH) {
            diagram.block(
                (x, y + 10.0),
                (fetch.min(WIDTH - x), 16.0),
                Hue::Bandwidth,
                Fill::lit_if(is_chosen),
            );
        }
    }
    diagram
}

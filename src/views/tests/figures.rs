//! The guide's figures: their drawings, and that each says what its link says.

use super::guide::attributes;
use crate::catalog::Setup;
use crate::chart::{Align, text_width};
use crate::estimate::Limit;
use crate::report::{Hue, prose};
use crate::scenario::{Change, Scenario};
use crate::testing::{number, open, table};
use crate::views::compare::{self, detail};
use crate::views::guide::diagram::{Diagram, Fill, Shape, WIDTH};
use crate::views::guide::disappointments::disappointments;
use crate::views::guide::ideas::MEASURED_ENGINES;
use crate::views::guide::phases::CHIPS;
use crate::views::guide::{self, Figure};
use itertools::Itertools;
use std::sync::Arc;

/// Each figure of the prose, on each chip that it can be drawn on.
fn figures() -> Vec<(String, Figure)> {
    let slots = attributes("data-slot=\"").into_iter().map(|(name, _)| name);
    let names = slots.filter(|name| {
        !["macs", "print", "characters", "disappointments"].contains(&name.as_str())
    });
    let on_each_chip = |name: String| {
        let chips = if guide::figure(&name, 0).expect(&name).has_chip { CHIPS.len() } else { 1 };
        (0..chips).map(move |chip| (name.clone(), guide::figure(&name, chip).expect(&name)))
    };
    names.flat_map(on_each_chip).collect()
}

/// All that Try it shows at a link, short of its folds.
fn shown_at(link: &str) -> String {
    let scenario = open(link);
    let cards = detail::cards(&scenario)
        .unwrap()
        .map(|it| [it.headline, it.aside, it.sentence.text()].join(" "));
    prose::plain(&compare::report(&scenario)) + &cards.join(" ")
}

#[test]
fn every_figure_of_a_stop_is_shown_at_its_link() {
    let figures = figures();
    assert_eq!(figures.len(), 9 + 3 * CHIPS.len());
    for (name, figure) in figures {
        assert!(
            figure.stops.iter().map(|stop| &stop.link).all_unique(),
            "{name}: a link ignores the control"
        );
        for stop in figure.stops.iter().chain([&figure.stops[figure.start]]) {
            let shown = shown_at(&stop.link);
            let meters = stop
                .panels
                .iter()
                .flat_map(|panel| &panel.meters)
                .filter(|it| !it.is_for_comparison);
            let timed = stop
                .caption
                .0
                .iter()
                .map(|span| span.text())
                .filter(|text| text.ends_with("tokens/s") || text.ends_with(" s"));
            for text in meters.map(|meter| meter.figure.as_str()).chain(timed) {
                assert!(shown.contains(text), "{name}, {}: {text} is not in {shown}", stop.label);
            }
        }
    }
    for card in disappointments().unwrap() {
        assert!(shown_at(&card.link).contains(card.case.0[1].text()), "{}", card.title);
        let shortest =
            card.numbers.iter().min_by(|a, b| a.stripes[0].to.total_cmp(&b.stripes[0].to));
        assert!(shortest.unwrap().is_weak, "{}", card.title);
    }
}

#[test]
fn bad_guesses_are_not_said_to_break_even() {
    let shown = shown_at(&guide::figure("speculation", 0).unwrap().stops[0].link);
    assert!(shown.contains("do not pay for themselves: without them it writes"), "{shown}");
}

/// The left, top, right and bottom of a shape.
fn frame(shape: &Shape) -> [f64; 4] {
    match shape {
        Shape::Block { at: (x, y), size, .. } => [*x, *y, x + size.0, y + size.1],
        Shape::Line { from, to, .. } => {
            [from.0.min(to.0), from.1.min(to.1), from.0.max(to.0), from.1.max(to.1)]
        }
        Shape::Label { at: (x, y), align, text, .. } => {
            let width = text_width(text);
            let left = x - width
                * match align {
                    Align::Left => 0.0,
                    Align::Centre => 0.5,
                    Align::Right => 1.0,
                };
            [left, y - 7.0, left + width, y + 7.0]
        }
    }
}

#[test]
fn at_any_time_a_diagram_keeps_to_its_sheet_with_no_label_on_another() {
    for (name, figure) in figures() {
        let panels = figure.stops.iter().flat_map(|stop| &stop.panels);
        for (panel, step) in panels.cartesian_product(0..40) {
            let time = f64::from(step) * 0.37;
            let diagram = (panel.picture)(time);
            assert_eq!(diagram, (panel.picture)(time));
            assert_eq!(diagram.description, (panel.picture)(0.0).description);
            assert!(diagram.description.ends_with('.'), "{name}");
            for shape in &diagram.shapes {
                let [left, top, right, bottom] = frame(shape);
                assert!(
                    left >= 0.0
                        && left <= right
                        && top >= 0.0
                        && right <= WIDTH + 1e-9
                        && bottom <= diagram.height,
                    "{name}: {shape:?}"
                );
            }
            for (a, b) in diagram
                .shapes
                .iter()
                .filter(|it| matches!(it, Shape::Label { .. }))
                .tuple_combinations()
            {
                let (one, other) = (frame(a), frame(b));
                let apart = one[2] <= other[0]
                    || other[2] <= one[0]
                    || one[3] <= other[1]
                    || other[3] <= one[1];
                assert!(apart, "{name}: {a:?} and {b:?}");
            }
        }
        let first = &figure.stops[0].panels.last().unwrap().picture;
        assert_eq!(first(0.0) != first(1.0), figure.is_animated, "{name}");
    }
}

fn lit(diagram: &Diagram, wanted: Hue) -> usize {
    let is_lit = |shape: &&Shape| matches!(shape, Shape::Block { hue, fill: Fill::Lit, size, .. } if *hue == wanted && size.1 < 14.0);
    diagram.shapes.iter().filter(is_lit).count()
}

#[test]
fn on_every_chip_reading_fills_the_math_units_and_writing_the_bus() {
    for chip in 0..CHIPS.len() {
        let stop = &guide::figure("reading", chip).unwrap().stops[0];
        let [reading, writing] = [0, 1].map(|panel| (stop.panels[panel].picture)(0.0));
        assert!(lit(&reading, Hue::Compute) >= 5 * lit(&writing, Hue::Compute));
        assert!(lit(&writing, Hue::Bandwidth) >= 4 * lit(&reading, Hue::Bandwidth));
        let scenario = open(&stop.link);
        let timing = scenario.estimators()[0].timing(scenario.compare.request).unwrap();
        assert_eq!(
            (timing.reading_limit(), timing.writing_limit()),
            (Limit::Compute, Limit::Bandwidth)
        );

        let sharing = guide::figure("flops-per-byte", chip).unwrap();
        let by_math = sharing
            .stops
            .iter()
            .map(|stop| stop.caption.text().contains("compute is the limit"))
            .collect_vec();
        assert!(by_math.is_sorted() && !by_math[0] && by_math[by_math.len() - 1]);
    }
}

/// The four lines near the top, on a chip with one number doubled at a time.
#[test]
fn the_mental_model_holds() {
    let usual = open("model=qwen3-32b&chips=m3-ultra-80c&answer=256");
    let gains = |double: fn(&mut Setup)| {
        let mut setup = usual.compare.setups[0].clone();
        double(&mut setup);
        let rates = |scenario: Scenario| {
            let timing = |it: &Scenario| it.estimators()[0].timing(it.compare.request).unwrap();
            let (alone, many) = (timing(&scenario), timing(&scenario.with([Change::Users(32)])));
            [alone.writing_rate(), alone.prefill_rate(), many.served_rate()]
        };
        let (before, after) =
            (rates(usual.clone()), rates(usual.with([Change::Chips(vec![setup])])));
        [0, 1, 2].map(|index| after[index] / before[index])
    };
    let [writes, reads, serves] = gains(|it| Arc::make_mut(&mut it.chip).bandwidth.0 *= 2.0);
    assert!(writes > 1.4 && reads < 1.1 && serves < 1.1, "bandwidth: {writes} {reads} {serves}");
    let [writes, reads, serves] = gains(|it| Arc::make_mut(&mut it.chip).compute.0 *= 2.0);
    assert!(writes < 1.15 && reads > 1.7 && serves > 1.7, "compute: {writes} {reads} {serves}");
    assert_eq!(gains(|it| it.memory_gib *= 2.0), [1.0; 3]);
}

#[test]
fn each_figure_moves_the_way_that_its_prose_says() {
    let of = |section, name: &str| {
        let length = |stop: &guide::Stop| {
            let mut meters = stop.panels.last().unwrap().meters.iter();
            meters.find(|meter| meter.name.contains(name)).expect(name).segment.length
        };
        guide::figure(section, 0).unwrap().stops.iter().map(length).collect_vec()
    };
    let rises = |lengths: Vec<f64>| lengths.is_sorted_by(|a, b| a < b);
    let falls = |lengths: Vec<f64>| lengths.is_sorted_by(|a, b| a > b);
    assert!(falls(of("quantization", "fetches")) && rises(of("quantization", "Writing")));
    let (least, most) = of("quantization", "Reading").into_iter().minmax().into_option().unwrap();
    assert!(most < 1.5 * least, "reading gains little");
    for stop in guide::figure("moe", 0).unwrap().stops {
        let [dense, routed] = [0, 1].map(|panel| stop.panels[panel].meters[1].segment.length);
        assert!(routed > 2.0 * dense);
    }
    assert!(rises(of("kv-cache", "KV cache")) && falls(of("kv-cache", "Writing")));
    let each = of("many-users", "Each");
    assert!(each[2] > 0.85 * each[0] && falls(each), "nearly free at first");
    assert!(rises(of("speculation", "With them")));
    assert!(falls(of("prompt-caching", "First word")));
    let [offload, two, four, two_at_once, four_at_once] = of("several-chips", "Writing")[..] else {
        panic!()
    };
    assert!(3.0 * offload < two && four <= two && two < two_at_once && two_at_once < four_at_once);
}

#[test]
fn the_engines_speeds_are_published_runs() {
    let runs = table("assets/data/measurements.csv", "notes");
    for (engine, rate, _) in MEASURED_ENGINES {
        let id = engine.to_string();
        let wanted = [
            ("chip", "dgx-spark"),
            ("model", "gpt-oss-20b"),
            ("phase", "decode"),
            ("users", "1"),
            ("engine", &id),
        ];
        let mut alike = runs
            .iter()
            .filter(|run| wanted.iter().all(|(column, value)| run.text(column) == *value));
        assert!(alike.any(|run| number(run, "tokens_per_s") == Some(rate)), "{engine}");
    }
}

use super::canvas::{COLOURS, LINE_HEIGHT, text_width};
use super::labels::Frame;
use super::{Drawn, for_file, for_page};
use crate::catalog::{Chip, Setup};
use crate::report::{Block, Chart, Choice, Drawing};
use crate::scenario::{Change, Scenario};
use crate::testing::{assert_near, open, seeded, with_own_chip};
use crate::views::compare::detail::Part;
use crate::views::compare::{self, chip_chart, request};
use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::subsequence;

fn chart(blocks: &[Block]) -> Chart {
    blocks.iter().find_map(Block::as_chart).unwrap().clone()
}

fn bubbles(scenario: &Scenario, width: f64) -> Drawn {
    let Drawing::Plot(plot) =
        chart(&chip_chart::report(&scenario.compare.setups, None, false)).drawing
    else {
        panic!()
    };
    for_page(&plot, width)
}

fn attribute<'a>(tag: &'a str, name: &str) -> &'a str {
    tag.split(&format!(" {name}=\"")).nth(1).unwrap().split('"').next().unwrap()
}

/// Each text and the room that it takes.
fn texts(svg: &str) -> Vec<(String, Frame)> {
    let read = |element: &str| {
        let text = element.split(['>', '<']).nth(1).unwrap().trim().to_owned();
        let [x, y] = ["x", "y"].map(|name| attribute(element, name).parse::<f64>().unwrap());
        let side = match attribute(element, "text-anchor") {
            "start" => 0.5,
            "end" => -0.5,
            _ => 0.0,
        };
        let width = text_width(&text);
        (text, Frame::around((x + side * width, y), width - 1.0, LINE_HEIGHT - 3.0))
    };
    svg.split("<text").skip(1).map(read).collect()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_bubble_has_its_label_and_no_texts_collide(
        chips in subsequence(Chip::all(), 1..=24).prop_shuffle(),
    ) {
        let scenario = Scenario::default().with([Change::Chips(chips.into_iter().map(Setup::single).collect())]);
        for width in [288.0, 343.0, 976.0] {
            let texts = texts(&bubbles(&scenario, width).svg);
            for (text, frame) in &texts {
                prop_assert!(frame.left >= -1.0 && frame.right <= width + 1.0, "{text} is cut at {width}");
            }
            for ((text, frame), (other, beside)) in texts.iter().tuple_combinations() {
                prop_assert!(!frame.overlaps(*beside), "{text} is on {other} at {width}");
            }
            for name in scenario.compare.setups.iter().map(Setup::name) {
                prop_assert!(texts.iter().any(|(text, _)| *text == name), "no {name} at {width}");
            }
        }
    }
}

#[test]
fn bubble_area_is_memory_and_a_tap_picks_the_bubble() {
    let drawn = bubbles(&Scenario::default(), 976.0);
    let (ultra, spark) = (&drawn.hits[1], &drawn.hits[4]);
    assert_near((ultra.radius / spark.radius).powi(2), 512.0 / 128.0, 1e-9, "areas");
    let show_spark = Choice::Change(Change::Show(open("chips=dgx-spark").compare.setups.remove(0)));
    assert_eq!(drawn.choice_at(spark.at.0 + 3.0, spark.at.1), Some(&show_spark));
    assert_eq!(drawn.choice_at(960.0, 400.0), None);
}

#[test]
fn diagonals_are_clipped_not_bent() {
    let svg = bubbles(&Scenario::default(), 976.0).svg;
    let slope = |line: &str| {
        let at: Vec<f64> =
            attribute(line, "points").split([',', ' ']).flat_map(str::parse).collect();
        (at[3] - at[1]) / (at[2] - at[0])
    };
    let slopes = svg.lines().filter(|line| line.contains("dasharray")).map(slope).collect_vec();
    assert!(slopes.len() >= 4 && slopes[0] < 0.0);
    slopes.iter().for_each(|&slope| assert_near(slope, slopes[0], 0.01, "slope"));
}

#[test]
fn a_users_name_stays_text_and_colours_are_the_style_sheets() {
    let scenario = with_own_chip("<img onerror=\"#FFFFFF\">");
    let page = bubbles(&scenario, 976.0).svg;
    for svg in [&page, &for_file(&chart(&request::report(&scenario)), "<b>", "<i>")] {
        assert!(svg.contains("&lt;img onerror=&quot;#FFFFFF&quot;&gt;"));
        assert!(!svg.contains("<img") && !svg.contains("<b>"));
    }
    assert!(!page.contains("=\"#"));
    for (hue, colour) in COLOURS {
        let rule = format!("--{}: #{:02x}{:02x}{:02x};", hue.name(), colour.0, colour.1, colour.2);
        assert!(include_str!("../../style/tokens.css").contains(&rule), "{rule}");
    }
}

/// Run with `INSTA_UPDATE=always` to accept a change, and look at the files before committing.
#[test]
fn charts_match_their_snapshots() {
    let (scenario, crossover) = (open("chip=h100-sxm"), open("chip=h100-sxm&plan=crossover"));
    let charts = [
        ("request", request::report(&scenario)),
        (
            "flops-per-byte",
            chip_chart::report(&scenario.compare.setups, scenario.compare.open.as_ref(), false),
        ),
        ("serving", Part::Serving.report(&scenario, None)),
        ("crossover", compare::report(&crossover)),
    ];
    for (name, blocks) in charts {
        let scenario = if name == "crossover" { &crossover } else { &scenario };
        let svg = for_file(&chart(&blocks), &compare::assumptions(scenario), &scenario.link());
        insta::with_settings!({ snapshot_path => "../../tests/snapshots", prepend_module_to_snapshot => false }, {
            insta::assert_binary_snapshot!(&format!("{name}.svg"), svg.into_bytes());
        });
    }
}

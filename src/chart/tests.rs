use super::canvas::{COLOURS, LINE_HEIGHT, text_width};
use super::labels::Frame;
use super::{for_file, for_page};
use crate::catalog::{Chip, Setup};
use crate::import::by_hand;
use crate::report::{Block, Chart, Drawing, Plot, chips, detail::Part, explorer, plan};
use crate::scenario::{Item, Library, Scenario};
use crate::testing::{assert_near, open};
use fastrand::Rng;

fn chart(blocks: &[Block]) -> Chart {
    blocks.iter().find_map(Block::as_chart).unwrap().clone()
}

fn plot(blocks: &[Block]) -> Plot {
    let Drawing::Plot(plot) = chart(blocks).drawing else { panic!() };
    plot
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

#[test]
fn every_bubble_has_its_label_and_no_texts_collide() {
    let mut rng = Rng::with_seed(1);
    for round in 0..60 {
        let mut chips = Chip::all().to_vec();
        rng.shuffle(&mut chips);
        let setups = chips.into_iter().take([1, 7, 24][round % 3]).map(Setup::single).collect();
        let scenario = Scenario { setups, ..Scenario::default() };
        for width in [288.0, 343.0, 976.0] {
            let texts = texts(&for_page(&plot(&chips::report(&scenario, false)), width).svg);
            for (index, (text, frame)) in texts.iter().enumerate() {
                assert!(
                    frame.left >= -1.0 && frame.right <= width + 1.0,
                    "{text} is cut at {width}"
                );
                let other = texts[..index].iter().find(|other| other.1.overlaps(*frame));
                assert!(other.is_none(), "{text} is on {other:?} at {width}");
            }
            let missing =
                scenario.setups.iter().find(|setup| !texts.iter().any(|it| it.0 == setup.name()));
            assert!(
                missing.is_none(),
                "{:?} at {width}: {}",
                missing.map(Setup::name),
                scenario.link()
            );
        }
    }
}

#[test]
fn bubble_area_is_memory_and_a_tap_picks_the_bubble() {
    let drawn = for_page(&plot(&chips::report(&Scenario::default(), false)), 976.0);
    let (ultra, spark) = (&drawn.hits[1], &drawn.hits[4]);
    assert_near((ultra.radius / spark.radius).powi(2), 512.0 / 128.0, 1e-9, "areas");
    assert!(drawn.choice_at(spark.at.0 + 3.0, spark.at.1).unwrap().ends_with("chip=dgx-spark"));
    assert_eq!(drawn.choice_at(960.0, 400.0), None);
}

#[test]
fn diagonals_are_clipped_not_bent() {
    let plot = plot(&chips::report(&Scenario::default(), false));
    let svg = for_page(&plot, 976.0).svg;
    let slope = |line: &str| {
        let at: Vec<f64> =
            attribute(line, "points").split([',', ' ']).filter_map(|it| it.parse().ok()).collect();
        (at[3] - at[1]) / (at[2] - at[0])
    };
    let slopes: Vec<f64> =
        svg.lines().filter(|line| line.contains("dasharray")).map(slope).collect();
    assert!(slopes.len() >= 4 && slopes[0] < 0.0);
    slopes.iter().for_each(|&slope| assert_near(slope, slopes[0], 0.01, "slope"));
}

#[test]
fn a_users_name_stays_text_and_colours_are_the_style_sheets() {
    let mut scenario = open("chips=h200");
    let chip = by_hand::chip("<img onerror=\"#FFFFFF\">", "96", "900", "90", "geforce").unwrap();
    scenario.use_own(&Library::of(Item::Chip(chip.into()))).unwrap();
    let page = for_page(&plot(&chips::report(&scenario, false)), 976.0).svg;
    for svg in [&page, &for_file(&chart(&explorer::report(&scenario)), "<b>", "<i>")] {
        assert!(
            svg.contains("&lt;img onerror=&quot;#FFFFFF&quot;&gt;")
                && !svg.contains("<img")
                && !svg.contains("<b>")
        );
    }
    assert!(!page.contains("=\"#"));
    for (hue, colour) in COLOURS {
        let rule = format!("--{}: #{:02x}{:02x}{:02x};", hue.name(), colour.0, colour.1, colour.2);
        assert!(include_str!("../../style/base.css").contains(&rule), "{rule}");
    }
}

/// Run with `UPDATE_SNAPSHOTS=1` to accept a change, and look at the files before committing.
#[test]
fn charts_match_their_snapshots() {
    let scenario = open("chip=h100-sxm&plan=crossover");
    let charts = [
        ("request", explorer::report(&scenario)),
        ("flops-per-byte", chips::report(&scenario, false)),
        ("serving", Part::Serving.report(&scenario, None)),
        ("crossover", plan::report(&scenario)),
    ];
    for (name, blocks) in charts {
        let svg =
            for_file(&chart(&blocks), &crate::report::assumptions(&scenario), &scenario.link());
        let path = format!("{}/tests/snapshots/{name}.svg", env!("CARGO_MANIFEST_DIR"));
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            std::fs::write(&path, &svg).unwrap();
        }
        assert!(std::fs::read_to_string(&path).unwrap() == svg, "{name} differs from its snapshot");
    }
}

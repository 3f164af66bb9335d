//! The guide's numbers, figures and addresses against the calculation and the data.

use crate::catalog::{Chip, Format, KvFormat, Model};
use crate::report::prose;
use crate::scenario::{Anchor, View};
use crate::testing::{number, open, table};
use crate::text::figure::rounded;
use crate::views::compare::EstimateDocument;
use crate::views::guide::{self, Figure, terms};
use itertools::Itertools;

const PROSE: [&str; 4] = [
    include_str!("../../../assets/prose/opening.html"),
    include_str!("../../../assets/prose/phases.html"),
    include_str!("../../../assets/prose/ideas.html"),
    include_str!("../../../assets/prose/buying.html"),
];
const GLOSSARY: &str = include_str!("../../../assets/prose/glossary.html");

/// Each value of an attribute, and the text that follows its tag.
pub fn attributes(start: &str) -> Vec<(String, String)> {
    let read = |rest: &str| {
        let (value, rest) = rest.split_once('"').unwrap();
        let text = rest.split(['>', '<']).nth(1).unwrap();
        (value.replace("&amp;", "&"), text.split_whitespace().join(" "))
    };
    PROSE.iter().flat_map(|page| page.split(start).skip(1)).map(read).collect()
}

/// What a `<data value="…">` says that its number is: facts, multiplied and divided.
fn worked_out(claim: &str) -> f64 {
    let product = |text: &str| text.split(" * ").map(fact).product::<f64>();
    claim.split(" / ").map(product).reduce(|above, below| above / below).unwrap()
}

fn fact(text: &str) -> f64 {
    let cell = |file: &str, wanted: &str, column| {
        let table = table(&format!("assets/data/{file}"), "notes");
        let pairs = || wanted.split('&').map(|pair| pair.split_once('=').unwrap());
        let rows = table.iter().filter(|row| pairs().all(|(key, value)| row.text(key) == value));
        number(rows.exactly_one().ok().expect(text), column).unwrap()
    };
    let shape = |id| Model::find(id, &[]).unwrap().shape.clone();
    match text.split(' ').collect_vec()[..] {
        ["estimate", link, field] => {
            let document = serde_json::to_value(EstimateDocument::new(&open(link), &[])).unwrap();
            document["results"][0][field].as_f64().unwrap()
        }
        ["spec", id, column] => cell("chips.csv", &format!("id={id}"), column),
        ["measured", wanted] => cell("measurements.csv", wanted, "tokens_per_s"),
        ["ratio", id] => Chip::find(id, &[]).unwrap().flops_per_byte(),
        ["bytes", format] => Format::find(format).unwrap().layer_bits.0 / 8.0,
        ["weights", id, format] => {
            open(&format!("model={id}&precision={format}")).compare.config.weights().gb()
        }
        ["total", id] => shape(id).total_parameters() / 1e9,
        ["active", id] => shape(id).active_parameters() / 1e9,
        ["cache", id] => shape(id).cache_per_token(KvFormat::F16).0 / 1024.0,
        _ => text.parse().expect(text),
    }
}

/// A claim that begins with `~` follows the word "about", and may be a tenth off.
#[test]
fn every_number_is_the_calculations_rounded() {
    let claims = attributes("<data value=\"");
    assert!(claims.len() > 30);
    for (claim, shown) in claims {
        let digits = shown.replace(['.', ','], "").trim_start_matches('0').to_owned();
        let significant = digits.trim_end_matches('0').len().max(digits.len().min(2));
        let shown: f64 = shown.replace(',', "").parse().unwrap();
        let found = worked_out(claim.trim_start_matches("~ "));
        let is_near = claim.starts_with('~') && (found / shown - 1.0).abs() < 0.1;
        assert!(is_near || rounded(found, significant as i32) == shown, "{claim}: {found}");
    }
}

#[test]
fn every_section_has_an_address_and_every_address_and_term_leads_somewhere() {
    let sections = attributes("<section id=\"");
    assert_eq!(sections.len(), 16);
    for (id, _) in sections {
        assert_eq!(Anchor::find(&id).map(|anchor| anchor.view), Some(View::How), "{id}");
    }
    for (id, _) in attributes("href=\"#") {
        assert!(Anchor::find(&id).is_some(), "{id}");
    }
    let in_prose = attributes("popovertarget=\"glossary\" value=\"").into_iter().map(|(id, _)| id);
    for id in in_prose.chain(terms::TERMS.map(|(_, id)| id.into())) {
        assert!(GLOSSARY.contains(&format!("id=\"term-{id}\"")), "{id}");
    }
}

#[test]
fn the_shared_summary_is_the_guides_first_sentence() {
    let without_tags = PROSE[0].split(['<', '>']).step_by(2).collect::<String>();
    assert!(without_tags.split_whitespace().join(" ").contains(&guide::answer().text()));
}

#[test]
fn a_term_is_found_only_as_a_whole_word_and_once() {
    let found = terms::first("offloaded to the context, with VRAM", &[]).unwrap();
    assert_eq!((found.before, found.term), ("offloaded to the ", "context"));
    assert_eq!(terms::first("the context, with VRAM", &["context"]).unwrap().term, "VRAM");
}

#[test]
fn every_figure_exists_and_each_of_its_stops_opens_in_try_it() {
    let slots = attributes("data-slot=\"").into_iter().map(|(name, _)| name);
    let figures = slots.filter(|name| !["macs", "print"].contains(&name.as_str())).collect_vec();
    assert_eq!(figures.len(), 13);
    for name in figures {
        let figure = guide::figure(&name).expect(&name);
        assert!(
            figure.start < figure.stops.len()
                && figure.stops.iter().map(|it| &it.label).all_unique()
        );
        for stop in &figure.stops {
            assert_eq!(open(&stop.link).view, View::Try);
            let meters = stop.panels.iter().flat_map(|panel| &panel.meters);
            let mut stripes = meters.flat_map(|meter| figure.stripes(meter));
            assert!(stripes.all(|stripe| (0.0..=1.0).contains(&stripe.to)), "{name}");
        }
    }
}

/// One bar's length at each stop.
fn lengths(figure: &Figure, panel: usize, name: &str) -> Vec<f64> {
    let length = |meters: &[guide::Meter]| {
        meters.iter().find(|meter| meter.bar.name.contains(name)).expect(name).bar.length()
    };
    figure.stops.iter().map(|stop| length(&stop.panels[panel].meters)).collect()
}

#[test]
fn each_figure_moves_the_way_that_its_prose_says() {
    let of = |section, name| lengths(&guide::figure(section).unwrap(), 0, name);
    let rises = |lengths: Vec<f64>| lengths.is_sorted_by(|a, b| a < b);
    let falls = |lengths: Vec<f64>| lengths.is_sorted_by(|a, b| a > b);
    assert!(rises(of("writing", "fetches")) && falls(of("writing", "Writing")));
    assert!(falls(of("quantization", "Weights")) && rises(of("quantization", "Writing")));
    let (least, most) = of("quantization", "Reading").into_iter().minmax().into_option().unwrap();
    assert!(most < 1.5 * least, "reading gains little");
    let routed = lengths(&guide::figure("moe").unwrap(), 1, "Writing");
    assert!(
        of("moe", "Writing").into_iter().zip(routed).all(|(dense, routed)| routed > 2.0 * dense)
    );
    assert!(rises(of("kv-cache", "KV cache")) && falls(of("kv-cache", "Writing")));
    assert!(rises(of("many-users", "together")) && falls(of("many-users", "Each")));
    assert!(
        of("many-users", "Each")[2] > 0.85 * of("many-users", "Each")[0],
        "nearly free at first"
    );
    assert!(rises(of("speculation", "With them")));
    assert!(falls(of("prompt-caching", "First word")));
    let [offload, two, four, two_at_once, four_at_once] = of("several-chips", "Writing")[..] else {
        panic!()
    };
    assert!(3.0 * offload < two && four <= two && two < two_at_once && two_at_once < four_at_once);
    assert!(rises(of("sram", "fetches")) && of("sram", "needed")[2] > 200.0);
}

#[test]
fn reading_and_writing_trade_places_on_one_chip() {
    let figure = guide::figure("reading").unwrap();
    let last = |panel, name| *lengths(&figure, panel, name).last().unwrap();
    assert!(last(0, "Math") > 5.0 * last(0, "Memory") && last(1, "Memory") > 5.0 * last(1, "Math"));
    assert!(last(1, "fetch") > 5.0 * last(0, "fetch"));
}

#[test]
fn every_mac_in_the_table_has_a_speed() {
    let table = prose::plain(&guide::macs::table());
    assert_eq!(
        table
            .lines()
            .filter(|line| line.starts_with('M'))
            .map(|line| line.matches(" / ").count())
            .sum::<usize>(),
        19
    );
}

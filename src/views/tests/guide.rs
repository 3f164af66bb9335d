//! The guide's numbers, figures and addresses against the calculation and the data.

use crate::catalog::{Chip, Format, KvFormat, Model};
use crate::report::prose;
use crate::scenario::{Anchor, View};
use crate::testing::{number, open, table};
use crate::text::figure::rounded;
use crate::views::compare::EstimateDocument;
use crate::views::guide::{self, GLOSSARY, PROSE, terms};
use itertools::Itertools;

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
    assert!(claims.len() > 25);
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
    assert_eq!(sections.len(), 18);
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

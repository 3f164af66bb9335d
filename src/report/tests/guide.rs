//! The prose against the calculation and the data.

use crate::catalog::{Chip, Format};
use crate::report::{Drawing, guide, json::EstimateDocument};
use crate::scenario::Scenario;
use crate::testing::{estimate, number, open, table, timing};
use crate::text::figure::rounded;

const PROSE: [&str; 4] = [
    include_str!("../../../assets/prose/basics.html"),
    include_str!("../../../assets/prose/cases.html"),
    include_str!("../../../assets/prose/modifiers.html"),
    include_str!("../../../assets/prose/buying.html"),
];

/// Each value of an attribute, and the text that follows its tag.
fn attributes(start: &str) -> Vec<(String, &'static str)> {
    let read = |rest: &'static str| {
        let (value, rest) = rest.split_once('"').unwrap();
        (value.replace("&amp;", "&"), rest.split(['>', '<']).nth(1).unwrap())
    };
    PROSE.iter().flat_map(|page| page.split(start).skip(1)).map(read).collect()
}

/// What a `<data value="…">` says that its number is.
fn worked_out(claim: &str) -> f64 {
    let cell = |file: &str, wanted: &str, column| {
        let table = table(&format!("assets/data/{file}"), "notes");
        let pairs = || wanted.split('&').map(|pair| pair.split_once('=').unwrap());
        let rows: Vec<_> =
            table.iter().filter(|row| pairs().all(|(key, value)| row.text(key) == value)).collect();
        assert_eq!(rows.len(), 1, "{claim}");
        number(rows[0], column).unwrap()
    };
    match claim.split(' ').collect::<Vec<_>>()[..] {
        ["estimate", link, pointer, unit] => {
            let document = serde_json::to_value(EstimateDocument::new(&open(link), &[])).unwrap();
            document.pointer(pointer).unwrap().as_f64().unwrap() / unit.parse::<f64>().unwrap()
        }
        ["spec", id, column] => cell("chips.csv", &format!("id={id}"), column),
        ["measured", wanted] => cell("measurements.csv", wanted, "tokens_per_s"),
        ["ratio", id] => Chip::find(id, &[]).unwrap().flops_per_byte(),
        ["bytes", format] => Format::find(format).unwrap().layer_bits.0 / 8.0,
        ["need", format] => 2.0 / (Format::find(format).unwrap().layer_bits.0 / 8.0),
        _ => panic!("{claim}"),
    }
}

#[test]
fn every_number_is_the_calculations_rounded() {
    let claims = attributes("<data value=\"");
    assert!(claims.len() > 20);
    for (claim, shown) in claims {
        let digits = shown.replace('.', "").trim_start_matches('0').len() as i32;
        let matches = |digits| Ok(rounded(worked_out(&claim), digits)) == shown.parse();
        let is_padded = shown.ends_with('0') && digits > 2 && matches(digits - 1);
        assert!(matches(digits) || is_padded, "{claim}: {}", worked_out(&claim));
    }
}

#[test]
fn every_example_opens_cleanly_and_every_figure_exists() {
    for (link, _) in attributes("href=\"?") {
        assert_ne!(open(&link), Scenario::default(), "{link}");
    }
    for (name, _) in
        attributes("data-slot=\"").iter().filter(|slot| !["animation", "print"].contains(&&*slot.0))
    {
        assert_ne!(guide::figure(name, &Scenario::default()).unwrap_or_default(), [], "{name}");
    }
}

#[test]
fn the_claims_in_words_hold() {
    let decode =
        |model: &str, chip: &str| timing(&format!("model={model}&chips={chip}")).decode_rate();
    for older in ["m1-pro-16c", "m2-pro-19c"] {
        assert!(decode("llama-3.1-8b", older) > decode("llama-3.1-8b", "m3-pro-18c"));
    }
    let desktops = ["m4-pro-20c", "m3-ultra-80c", "m5-ultra-80c", "ryzen-ai-max-395", "dgx-spark"];
    assert!(
        desktops.iter().all(|chip| decode("qwen3-32b", chip) < decode("qwen3-32b", "rtx-5090"))
    );
    let crowd = "model=llama-3.1-8b&prompt=512&users=64&chips=m3-ultra-80c";
    assert_eq!(timing(crowd).writing_limit(), crate::estimate::Limit::Compute);
    let full = estimate("prompt=130560&chips=m3-ultra-80c").memory;
    assert!(full.caches > full.weights);
}

#[test]
fn each_before_and_after_goes_the_way_that_its_prose_says() {
    let quicker_after =
        ["quantization", "experts", "speculation", "linking", "software", "caching"];
    for name in quicker_after.into_iter().chain(["kv", "batching"]) {
        let blocks = guide::figure(&format!("modifier:{name}"), &Scenario::default()).unwrap();
        let Drawing::Bars(bars) = &blocks[0].as_chart().unwrap().drawing else { panic!() };
        let (before, after) = (bars.bars[0].length(), bars.bars[1].length());
        assert!(before > 0.0 && after > 0.0, "{name}");
        assert_eq!(after < before, quicker_after.contains(&name), "{name}");
    }
}

#[test]
fn the_animations_gauges_trade_places() {
    let [prefill, decode] =
        [0, 1].map(|index| guide::animation::frame(&Scenario::default(), index));
    assert!(prefill.math > 5.0 * prefill.bus && decode.bus > 5.0 * decode.math);
}

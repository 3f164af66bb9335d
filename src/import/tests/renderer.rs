use crate::import::renderer::{NoGuess, chips_named};
use crate::testing::table;
use itertools::Itertools;

#[test]
fn every_real_renderer_gives_its_chips_or_no_guess() {
    for row in table("tests/data/renderers.csv", "renderer").iter() {
        let chips = chips_named(row.text("renderer")).unwrap_or_default();
        let found = chips.iter().map(|chip| chip.id.as_str()).sorted().collect_vec();
        let expected = row.text("chips").split_terminator(';').sorted().collect_vec();
        assert_eq!(found, expected, "{}", row.text("renderer"));
    }
}

#[test]
fn a_listed_name_is_no_guess_where_the_browser_only_says_similar() {
    let masked = "ANGLE (NVIDIA, NVIDIA GeForce RTX 3060 Direct3D11 vs_5_0 ps_5_0), or similar";
    assert_eq!([masked, ""].map(chips_named), [Err(NoGuess::Masked), Err(NoGuess::Masked)]);
}

/// The percent of a list of owners' GPUs that are found by their names.
fn coverage(list: &str) -> f64 {
    let owners = table("tests/data/owners.csv", "name");
    let found = owners
        .iter()
        .filter(|row| row.text("list") == list && chips_named(row.text("name")).is_ok());
    found.map(|row| row.text("share_percent").parse::<f64>().unwrap()).sum()
}

#[test]
fn the_catalog_has_most_owners_gpus() {
    assert!(coverage("steam") > 80.0, "{}", coverage("steam"));
    assert!(coverage("renderers") > 75.0, "{}", coverage("renderers"));
}

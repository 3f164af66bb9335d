use super::{FOLDS, INPUTS, calibrate, input_digests};
use crate::catalog::{RunRow, Source, data};
use itertools::Itertools;

#[test]
fn the_shipped_fit_was_made_from_these_inputs() {
    let read = |file| {
        std::fs::read_to_string(format!("{}/assets/data/{file}", env!("CARGO_MANIFEST_DIR")))
            .unwrap()
    };
    assert_eq!(
        input_digests(&INPUTS.map(read)),
        read("fitted/inputs.csv").replace('\r', ""),
        "Run tokenpace calibrate."
    );
}

#[test]
fn a_folds_own_speeds_move_neither_its_predictions_nor_its_ranges() {
    let sources: Vec<Source> =
        data::read("sources.csv", include_str!("../../assets/data/sources.csv")).unwrap();
    let rows: Vec<RunRow> =
        data::read("measurements.csv", include_str!("../../assets/data/measurements.csv")).unwrap();
    let fold_of = |row: &RunRow| sources.iter().find(|it| it.id == row.source).unwrap().fold;
    let is_plain = |row: &&RunRow| {
        row.phase == "decode"
            && row.users == "1"
            && row.to_run(&[], &[]).is_ok_and(|run| run.is_plain())
    };
    let by_fold = rows.iter().filter(is_plain).cloned().into_group_map_by(fold_of);
    let mut rows =
        (1..=FOLDS).flat_map(|fold| by_fold[&fold].iter().take(3)).cloned().collect_vec();
    let ranges = |rows: &[RunRow]| {
        let (_, left_out) = calibrate(rows, &sources).unwrap();
        left_out.iter().map(|run| [run.low, run.predicted, run.high]).collect_vec()
    };
    let before = ranges(&rows);
    for row in rows.iter_mut().filter(|row| fold_of(row) == 1) {
        row.tokens_per_s = (row.tokens_per_s.parse::<f64>().unwrap() / 2.0).to_string();
    }
    let after = ranges(&rows);
    assert_eq!(before[..3], after[..3]);
    assert_ne!(before[3..], after[3..]);
}

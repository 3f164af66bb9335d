//! What is typed, not read from a file.

use super::assert_refused;
use crate::catalog::KvFormat;
use crate::import::by_hand;
use crate::testing::assert_near;

#[test]
fn a_model_by_hand_has_the_sizes_typed() {
    for (total, active, sizes) in
        [("120B", "5.1 b", [120e9, 5.1e9]), ("8", "", [8e9, 8e9]), ("1T", "900B", [1e12, 9e11])]
    {
        let shape = by_hand::model("Mine", total, active, "36 KiB").unwrap().model.shape;
        assert_near(shape.total_parameters(), sizes[0], 1e-5, total);
        assert_near(shape.active_parameters(), sizes[1], 1e-5, active);
        assert_near(shape.cache_per_token(KvFormat::F16).0, 36.0 * 1024.0, 1e-5, "cache");
    }
    assert_refused(by_hand::model("", "8B", "9B", ""), "Active");
    assert_refused(by_hand::model("", "big", "", ""), "“big”");
}

#[test]
fn a_chip_by_hand_takes_units_and_its_familys_int8_speed() {
    let chip = by_hand::chip("Mine", "48 GB", "1.2 TB/s", "100 TFLOPS", "geforce").unwrap();
    assert_eq!((chip.default_memory, chip.bandwidth.gb_per_s()), (48.0, 1200.0));
    assert_near(chip.int8.unwrap().tflops(), 400.0, 1e-9, "INT8");
    assert_refused(by_hand::chip("Mine", "48", "0", "1", "geforce"), "Bandwidth");
}

#[test]
fn the_fp16_figure_of_a_card_that_computes_in_fp32_is_refused() {
    let typed =
        |tflops| by_hand::chip("Mine", "11", "484", tflops, "pascal").and_then(by_hand::believable);
    assert!(typed("0.18").unwrap_err().to_string().contains("FP32"));
    assert_eq!(typed("11.3").unwrap().family.id, "pascal");
}

use super::{INPUTS, input_digests};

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

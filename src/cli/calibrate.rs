//! `tokenpace calibrate`: refits, and writes or checks the files that follow from the fit.

use super::{Output, disk};
use crate::calibrate::calibrate;
use crate::report::runs::Published;
use crate::report::{Block, accuracy, prose};
use std::path::Path;

const DATA: &str = "assets/data";
const DOC: &str = "docs/accuracy.md";
/// The doc's table stands between two of these lines.
const MARK: &str = "<!-- tokenpace calibrate -->\n";
/// Math libraries differ in their last digits, and a fit carries that a little further.
const TOLERANCE: f64 = 0.01;

pub fn run(check: bool) -> Result<Output, String> {
    let data = Path::new(DATA);
    if !data.is_dir() {
        return Err(format!("there is no {DATA} here. Run calibrate from the root of a checkout."));
    }
    let [measurements, sources] = ["measurements.csv", "sources.csv"]
        .map(|it| disk::read_text(&data.join(it)).map_err(|error| error.to_string()));
    let (measurements, sources) = (measurements?, sources?);
    let fitted =
        calibrate(&measurements).map_err(|cause| format!("{DATA}/measurements.csv: {cause}"))?;
    let table =
        accuracy::error_table(&Published::read([&measurements, &sources, &fitted.left_out])?);
    let mut files = vec![
        (data.join("fitted/calibration.csv"), fitted.calibration),
        (data.join("fitted/left-out.csv"), fitted.left_out),
    ];
    let doc = std::fs::read_to_string(DOC).unwrap_or_default();
    if let [before, _, after] = doc.split(MARK).collect::<Vec<_>>()[..] {
        files.push((DOC.into(), [before, &prose::markdown_table(&table), after].join(MARK)));
    }
    let mut output = Output { text: prose::plain(&[Block::table(table)]), ..Output::default() };
    for (path, text) in files {
        if !check {
            std::fs::write(&path, text).map_err(|error| format!("{}: {error}", path.display()))?;
            output.notices.push(format!("Wrote {}", path.display()));
        } else if !agree(&std::fs::read_to_string(&path).unwrap_or_default(), &text) {
            output.notices.push(format!("{} is stale. Run tokenpace calibrate.", path.display()));
            output.exit_code = 1;
        }
    }
    Ok(output)
}

/// The same words, and the same numbers within the tolerance.
fn agree(a: &str, b: &str) -> bool {
    let words = |text| str::split(text, [',', ' ', '\n', '%']).collect::<Vec<_>>();
    let same = |(a, b): (&&str, &&str)| match (a.parse::<f64>(), b.parse::<f64>()) {
        (Ok(a), Ok(b)) => (a - b).abs() <= TOLERANCE * a.abs().max(0.1),
        _ => a == b,
    };
    let (a, b) = (words(a), words(b));
    a.len() == b.len() && a.iter().zip(&b).all(same)
}

#[cfg(test)]
mod tests {
    use super::agree;

    #[test]
    fn a_changed_number_or_row_is_stale_but_a_last_digit_is_not() {
        assert!(agree("factor,a,all,0.8551\n", "factor,a,all,0.8552\n"));
        assert!(!agree("factor,a,all,0.8551\n", "factor,a,all,0.88\n"));
        assert!(!agree("factor,a,all,1\n", "factor,b,all,1\n"));
        assert!(!agree("level,a,,1.1\n", "level,a,,1.1 0.9\n"));
    }
}

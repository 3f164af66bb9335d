//! `tokenpace calibrate`: refits, and writes or checks the files that follow from the fit.

use super::{Output, disk};
use crate::calibrate::{INPUTS, calibrate, input_digests};
use crate::catalog::data;
use crate::report::{Block, prose};
use crate::views::accuracy;
use crate::views::accuracy::published::Published;
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};

const DATA: &str = "assets/data";
const DOC: &str = "docs/accuracy.md";
/// The doc's tables stand between two of these lines.
const MARK: &str = "<!-- tokenpace calibrate -->\n";
/// Math libraries differ in their last digits, and a fit carries that a little further.
const TOLERANCE: f64 = 0.01;

pub fn run(check: bool) -> Result<Output> {
    let folder = Path::new(DATA);
    ensure!(folder.is_dir(), "there is no {DATA} here. Run calibrate from the root of a checkout.");
    // These are the project's own files, so the limit on imported text does not apply.
    let read = |path: PathBuf| std::fs::read_to_string(&path).map_err(disk::about(&path));
    let inputs = INPUTS.iter().map(|file| read(folder.join(file))).collect::<Result<Vec<_>>>()?;
    let (measurements, sources) = (&inputs[0], &inputs[1]);
    let (fit, left_out) = calibrate(
        &data::read("measurements.csv", measurements)?,
        &data::read("sources.csv", sources)?,
    )?;
    let left_out = to_csv(&left_out)?;
    let published = Published::read([measurements, sources, &left_out])?;
    let tables = [accuracy::error_table(&published), accuracy::maker_table(&published)];
    let mut files = vec![
        (folder.join("fitted/inputs.csv"), input_digests(&inputs)),
        (folder.join("fitted/factors.csv"), to_csv(&fit.factors)?),
        (folder.join("fitted/ratios.csv"), to_csv(&fit.ratios)?),
        (folder.join("fitted/widths.csv"), to_csv(&fit.widths)?),
        (folder.join("fitted/covered.csv"), to_csv(&fit.covered)?),
        (folder.join("fitted/tested.csv"), to_csv(&fit.tested)?),
        (folder.join("fitted/ways.csv"), to_csv(&fit.ways)?),
        (folder.join("fitted/left-out.csv"), left_out),
    ];
    let doc = std::fs::read_to_string(DOC).unwrap_or_default();
    if let [before, _, after] = doc.split(MARK).collect::<Vec<_>>()[..] {
        let tables = tables.each_ref().map(prose::markdown_table).join("\n");
        files.push((DOC.into(), [before, &tables, after].join(MARK)));
    }
    let mut output = Output::from(prose::plain(&tables.map(Block::table)));
    for (path, text) in files {
        if !check {
            std::fs::write(&path, text).map_err(disk::about(&path))?;
            output.notices.push(format!("Wrote {}", path.display()));
        } else if !agree(&std::fs::read_to_string(&path).unwrap_or_default(), &text) {
            output.notices.push(format!("{} is stale. Run tokenpace calibrate.", path.display()));
            output.exit_code = 1;
        }
    }
    Ok(output)
}

fn to_csv(rows: &[impl serde::Serialize]) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.iter().try_for_each(|row| writer.serialize(row))?;
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// The same words, and the same numbers within the tolerance.
fn agree(a: &str, b: &str) -> bool {
    let words = |text| str::split(text, [',', ' ', '\n', '%']).collect::<Vec<_>>();
    let same = |(a, b): (&&str, &&str)| match (a.parse::<f64>(), b.parse::<f64>()) {
        // A run's id, such as 12e45678, may read as an infinite number.
        (Ok(a), Ok(b)) if a.is_finite() => (a - b).abs() <= TOLERANCE * a.abs().max(0.1),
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
        assert!(agree("a,all,0.8551\n", "a,all,0.8552\n"));
        assert!(!agree("a,all,0.8551\n", "a,all,0.88\n"));
        assert!(agree("12e45678,1\n", "12e45678,1\n"));
        assert!(!agree("a,all,1\n", "b,all,1\n"));
        assert!(!agree("a,1.1\n", "a,1.1\na,0.9\n"));
    }
}

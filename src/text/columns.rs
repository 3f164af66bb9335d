//! Drops a data file's last columns while compiling. They hold its sources and notes, which the
//! page would otherwise have to fetch before its first bars.

/// The text of a file in `assets/data/`, cut off before a column.
macro_rules! data_before {
    ($file:literal, $column:literal) => {{
        use $crate::text::columns::{cut, text};
        const WHOLE: &[u8] =
            include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/data/", $file));
        const LENGTH: usize = cut::<0>(WHOLE, $column).1;
        const KEPT: [u8; LENGTH] = cut(WHOLE, $column).0;
        const { text(&KEPT) }
    }};
}
pub(crate) use data_before;

/// The first `N` bytes of what `csv` has before `column`, and how many there are in all.
pub const fn cut<const N: usize>(csv: &[u8], column: &str) -> ([u8; N], usize) {
    let columns = place(csv, column.as_bytes());
    let (mut kept, mut length) = ([0; N], 0);
    let (mut rest, mut commas, mut in_quotes) = (csv, 0, false);
    while let [byte, after @ ..] = rest {
        match byte {
            b'"' => in_quotes = !in_quotes,
            b',' if !in_quotes => commas += 1,
            b'\n' if !in_quotes => commas = 0,
            _ => {}
        }
        if commas < columns {
            if length < N {
                kept[length] = *byte;
            }
            length += 1;
        }
        rest = after;
    }
    (kept, length)
}

/// How many columns come before the first whose name starts with `name`.
const fn place(mut csv: &[u8], name: &[u8]) -> usize {
    let mut commas = 0;
    while let [byte, after @ ..] = csv {
        assert!(*byte != b'\n', "the header has no such column");
        if *byte == b',' {
            commas += 1;
            if starts_with(after, name) {
                break;
            }
        }
        csv = after;
    }
    commas
}

const fn starts_with(text: &[u8], start: &[u8]) -> bool {
    match (text, start) {
        (_, []) => true,
        ([a, text @ ..], [b, start @ ..]) => *a == *b && starts_with(text, start),
        ([], _) => false,
    }
}

pub const fn text(bytes: &[u8]) -> &str {
    let text = str::from_utf8(bytes);
    assert!(text.is_ok(), "a data file is not UTF-8");
    if let Ok(text) = text { text } else { "" }
}

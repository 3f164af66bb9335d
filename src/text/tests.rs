use super::records::{self, Records};
use super::{figure, number};
use crate::units::Seconds;

#[test]
fn counts_read_as_people_type_them() {
    let same =
        ["32k", "32K", "32 k", "32,768", "32.768", "32 768", "32\u{202f}768", "32'768", "３２ｋ"];
    for text in same {
        assert_eq!(number::count(text), Some(32_768.0), "{text}");
    }
    let cases =
        [("1.5k", 1536.0), ("1,5k", 1536.0), ("1m", 1_048_576.0), ("1.048.576", 1_048_576.0)];
    for (text, value) in cases.into_iter().chain([("4096.0", 4096.0), ("8k tokens", 8192.0)]) {
        assert_eq!(number::count(text), Some(value), "{text}");
    }
    for text in ["", "k", "-5", "1.5", "12,34", "1,2,3", "NaN", "inf", "1e999", "0x10", "."] {
        assert_eq!(number::count(text), None, "{text}");
    }
}

#[test]
fn decimals_prices_and_sizes_read_in_either_convention() {
    let decimals =
        [("0,7", 0.7), ("0,150", 0.15), ("1.792", 1.792), ("1,792", 1792.0), ("1.234,5", 1234.5)];
    for (text, value) in decimals {
        assert_eq!(number::decimal(text), Some(value), "{text}");
    }
    assert_eq!(number::share("80 %"), Some(0.8));
    for text in ["$4,000", "4.000", "4k", "4000 USD"] {
        assert_eq!(number::dollars(text), Some(4000.0), "{text}");
    }
    for text in ["70B", "70", "70 billion", "0.07T", "70,000,000,000"] {
        assert_eq!(number::parameters(text), Some(70e9), "{text}");
    }
}

#[test]
fn times_are_spoken_and_never_show_sixty() {
    let cases = [
        (0.042, "42 ms"),
        (0.4, "0.4 s"),
        (0.999, "1.0 s"),
        (12.3, "12 s"),
        (59.7, "1 min"),
        (130.0, "2 min 10 s"),
        (3590.0, "1 h"),
        (11_100.0, "3 h 5 min"),
        (362_880.0, "4.2 days"),
    ];
    for (seconds, spoken) in cases {
        assert_eq!(figure::time(Seconds(seconds)), spoken);
    }
    assert_eq!([2987.0, 57.4, 3.0, 0.054].map(figure::rough), ["2,990", "57", "3.0", "0.054"]);
}

#[test]
fn a_table_is_found_under_titles_with_its_line_numbers() {
    let text = "My runs\n\nChip; Tokens per s\n\n\"a;b\";1,5\n;\nc;2\n```\n";
    for line_end in ["\n", "\r\n", "\r"] {
        let table = Records::read(&text.replace('\n', line_end), "chip").unwrap();
        let rows = table.iter().map(|row| (row.line, row.text("chip"), row.text("tokens_per_s")));
        assert_eq!(rows.collect::<Vec<_>>(), [(5, "a;b", "1,5"), (7, "c", "2")]);
    }
}

#[test]
fn a_written_cell_is_never_a_formula() {
    let cells = ["=1+1", "@x", "-3.5", "a,\"b\""];
    assert_eq!(records::line(cells), "'=1+1,'@x,-3.5,\"a,\"\"b\"\"\"\n");
}

#[test]
fn rounding_keeps_the_smallest_numbers() {
    assert_eq!([1e-308, 5e-324].map(|value| figure::rounded(value, 9)), [1e-308, 5e-324]);
}

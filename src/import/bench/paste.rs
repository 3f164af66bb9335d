//! What terminals, log collectors and forums put around a tool's output.

use itertools::Itertools;
use regex_lite::Regex;
use std::sync::LazyLock;

/// The marks that may stand before a line, in any number and order.
const PREFIXES: [&str; 5] = [
    // A quotation.
    r">|&gt;",
    // A time, perhaps with its date and a level.
    r"\[?(\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d[\d.,:+Z-]*\]?( \[?(INFO|DEBUG|WARN)\]?:?)?\s",
    // The system's journal.
    r"[A-Z][a-z]{2} +\d+ \d\d:\d\d:\d\d \S+ \S+:\s",
    // Docker Compose.
    r"[a-z][\w.-]*[-_]\d+ +\|(\s|$)",
    // A process.
    r"\[\d+\]\s|\(\w+ pid=\d+\)\s",
];
const MARKUP: &str =
    r"(?i)</?(details|summary|pre|code|blockquote)>|\[/?(code|quote)(=[^\]]{0,80})?\]";

pub(super) fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns are constants, and the tests compile each")
}

/// The text as the tool wrote it, with each line still in its place.
pub fn unwrapped(text: &str) -> String {
    static PREFIX: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!(r"^(\s*({}))+", PREFIXES.join("|"))));
    static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(MARKUP));
    let text = anstream::adapter::strip_str(text).to_string().replace("\r\n", "\n");
    let text = text.replace(['\u{a0}', '\u{feff}'], " ").replace("**", "").replace('`', "");
    let unwrap = |line: &str| {
        let line = PREFIX.replace(line, "");
        let line =
            if line.contains(['<', '[']) { TAG.replace_all(&line, "") } else { line.clone() };
        // Tabs part the cells of a table that was copied from a page or a spreadsheet.
        line.trim_matches(' ').to_owned()
    };
    text.split(['\n', '\r']).map(unwrap).join("\n")
}

/// The number of the line that each of a rising series of places in a text is on.
pub(super) fn line_numbers(text: &str) -> impl FnMut(usize) -> usize {
    let (mut counted, mut line) = (0, 1);
    move |place| {
        line += text.get(counted..place).unwrap_or_default().matches('\n').count();
        counted = place;
        line
    }
}

//! JSON as people paste it and as Python writes it.

use crate::text::encoding;
use serde_json::Value;

/// Says what a text is, where it is a common wrong thing to bring.
pub fn recognise_wrong_file(text: &str) -> Result<(), String> {
    encoding::check_size(text.len() as u64)?;
    let start: String = text.trim_start().chars().take(64).collect();
    let problem = if start.is_empty() {
        "There is nothing to read: it is empty."
    } else if start.starts_with("version https://git-lfs") {
        "This is a Git LFS pointer, not the file itself. Download the real file, or run git lfs pull."
    } else if start.starts_with('<') {
        "This is an HTML page, not the file itself. Use the page's “raw” or “download” link."
    } else {
        return Ok(());
    };
    Err(problem.into())
}

/// The JSON values in `text`, from the first of the `openers` that leads one. A markdown fence,
/// words around the JSON, comments, trailing commas and Python's spellings are passed over.
pub fn values(text: &str, openers: &[char]) -> Result<Vec<Value>, String> {
    let text = if text.contains('"') { text.to_owned() } else { straighten(text) };
    let leads = |&(at, _): &(usize, &str)| {
        text[at + 1..].trim_start().starts_with(['"', '{', '}', ']', '/'])
    };
    let first = text.match_indices(openers).find(leads).map(|(at, _)| at);
    let start = first.or(text.find('{')).ok_or("This is not JSON: it has no “{”.")?;
    // Keeping the line breaks keeps the line numbers in messages true.
    let tidied = "\n".repeat(text[..start].matches('\n').count()) + &tidy(&text[start..]);
    let stream = serde_json::Deserializer::from_str(&tidied).into_iter();
    stream.collect::<Result<_, _>>().map_err(|error| {
        if error.is_eof() {
            "The JSON is cut off: its closing bracket is missing.".into()
        } else {
            format!("The JSON cannot be read: {error}.")
        }
    })
}

/// Word processors curl quotes, and Python prints single ones.
fn straighten(text: &str) -> String {
    text.replace(['“', '”', '\''], "\"")
}

fn tidy(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    let (mut rest, mut depth) = (text, 0usize);
    while let Some(first) = rest.chars().next() {
        let until = |end: &str| rest.find(end).map_or(rest.len(), |at| at + end.len());
        let length = match first {
            '"' if depth > 0 => string_length(rest),
            '/' if rest.starts_with("//") => until("\n"),
            '/' if rest.starts_with("/*") => until("*/"),
            '-' | 'A'..='Z' if depth > 0 => {
                1 + rest[1..].find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len() - 1)
            }
            '{' if depth == 0 => 1,
            _ if depth == 0 && rest.len() < text.len() && !first.is_whitespace() => until("\n"),
            _ => first.len_utf8(),
        };
        let (token, after) = rest.split_at(length);
        rest = after;
        match token {
            "{" | "[" => {
                depth += 1;
                clean.push(first);
            }
            "}" | "]" if depth > 0 => {
                depth -= 1;
                let end = clean.trim_end().len();
                if clean[..end].ends_with(',') {
                    clean.remove(end - 1);
                }
                clean.push(first);
            }
            _ if depth == 0 || (first == '/' && length > 1) => clean.extend(token.matches('\n')),
            "Infinity" | "-Infinity" | "NaN" | "None" => clean.push_str("null"),
            "True" | "False" => clean.push_str(&token.to_ascii_lowercase()),
            "\u{a0}" | "\u{202f}" | "\u{200b}" | "\u{feff}" => clean.push(' '),
            _ => clean.push_str(token),
        }
    }
    clean
}

fn string_length(text: &str) -> usize {
    let mut escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        if byte == b'"' && !escaped {
            return at + 1;
        }
        escaped = byte == b'\\' && !escaped;
    }
    text.len()
}

//! JSON objects as people paste them: inside a Markdown fence, or among words and log lines.

use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde_json::Value;

#[derive(Debug, thiserror::Error)]
pub enum JsonError {
    #[error("This is not JSON: it has no “{{”.")]
    NoObject,
    #[error("The JSON is cut off: its closing bracket is missing.")]
    CutOff,
    #[error("The JSON cannot be read: {} at line {line}.", .cause.kind().to_string().to_lowercase())]
    Syntax { cause: ParseError, line: usize },
}

/// The first object in `text`, and the later ones that share a key with it. Others belong to the
/// words or logs around it.
pub fn objects(text: &str) -> Result<Vec<Value>, JsonError> {
    // Prose and logs have braces too, but theirs are not followed by a key or a comment.
    let quote = if text.contains('"') { '"' } else { '\'' };
    let opens_object = |&at: &usize| text[at + 1..].trim_start().starts_with([quote, '/']);
    let next = |from| text[from..].match_indices('{').map(|(at, _)| from + at).find(opens_object);
    let mut start = next(0).or(text.find('{')).ok_or(JsonError::NoObject)?;
    let mut objects: Vec<Value> = Vec::new();
    loop {
        let (object, length) = leading(&text[start..]).map_err(|why| locate(why, text, start))?;
        let mut keys = object.as_object().into_iter().flatten().map(|(key, _)| key);
        if objects.first().is_none_or(|first| keys.any(|key| first.get(key).is_some())) {
            objects.push(object);
        }
        let Some(later) = next(start + length) else { return Ok(objects) };
        start = later;
    }
}

/// The object that `text` begins with, and its length. The parser takes anything after an object
/// for an error, so it is then given the text up to the last `}` before that error.
fn leading(text: &str) -> Result<(Value, usize), ParseError> {
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    let parse = |text| {
        let value = parse_to_ast(text, &CollectOptions::default(), &options)?.value;
        Ok((value.map_or(Value::Null, Value::from), text.len()))
    };
    parse(text).or_else(|error: ParseError| {
        let end = text.get(..error.range().start).and_then(|before| before.rfind('}'));
        end.and_then(|end| parse(&text[..=end]).ok()).ok_or(error)
    })
}

/// Places an error in the object at `start` within the whole text.
fn locate(cause: ParseError, text: &str, start: usize) -> JsonError {
    let closes_later = text.as_bytes()[start + cause.range().start..].contains(&b'}');
    let line = text[..start].matches('\n').count() + cause.line_display();
    match cause.kind() {
        ParseErrorKind::NestingDepthExceeded => JsonError::Syntax { cause, line },
        ParseErrorKind::UnterminatedObject => JsonError::CutOff,
        _ if closes_later => JsonError::Syntax { cause, line },
        _ => JsonError::CutOff,
    }
}

/// A value as text, without a string's quotes. `Infinity` and `NaN` are parsed as strings.
pub fn shown(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

//! Numbers as people type them.

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{} is not a number", super::quoted(.0))]
pub struct NotANumber(String);

/// A number as programs write it: `-12.5` or `1e-5`.
pub fn plain(text: &str) -> Result<f64, NotANumber> {
    text.parse().ok().filter(|value: &f64| value.is_finite()).ok_or_else(|| NotANumber(text.into()))
}

/// How to read one separator before exactly three digits, as in `32.768`.
#[derive(Clone, Copy, PartialEq)]
enum LonePoint {
    Groups,
    Decimal,
}

/// A whole count: `32k`, `1.5k`, `1,5k`, `32,768`, `32.768`, `32 768`. `k` is 1,024.
pub fn count(text: &str) -> Option<f64> {
    let text = compact(text);
    let text = text.trim_end_matches("tokens").trim_end_matches("token");
    match scale(text, 1024.0) {
        Some((digits, factor)) => Some((read(digits, LonePoint::Decimal)? * factor).round()),
        None => read(text, LonePoint::Groups).filter(|value| value.fract() == 0.0),
    }
}

/// A measurement that may have decimals: `0.7`, `0,7`, `1,792`, `1 792.5`.
pub fn decimal(text: &str) -> Option<f64> {
    read(&compact(text), LonePoint::Decimal)
}

/// A decimal that may be followed by one of `units`, given in lower case.
pub fn measure(text: &str, units: &[&str]) -> Option<f64> {
    let text = compact(text);
    let bare = units.iter().find_map(|unit| text.strip_suffix(unit));
    read(bare.unwrap_or(&text), LonePoint::Decimal)
}

/// A share of one: `0.8` or `80%`.
pub fn share(text: &str) -> Option<f64> {
    match text.trim().strip_suffix('%') {
        Some(percent) => Some(decimal(percent)? / 100.0),
        None => decimal(text),
    }
}

/// A price: `$4,000`, `4.000`, `4k`. Here `k` is 1,000.
pub fn dollars(text: &str) -> Option<f64> {
    let text = compact(text).replace('$', "").replace("usd", "");
    match scale(&text, 1000.0) {
        Some((digits, factor)) => Some(read(digits, LonePoint::Decimal)? * factor),
        None => read(&text, LonePoint::Groups),
    }
}

/// A parameter count: `70B`, `600M`, `1T`. A bare number under 100,000 is in billions.
pub fn parameters(text: &str) -> Option<f64> {
    let text = compact(text).replace("illion", "").replace("tr", "t");
    for (suffix, factor) in [('m', 1e6), ('b', 1e9), ('t', 1e12)] {
        if let Some(digits) = text.strip_suffix(suffix) {
            return Some((read(digits, LonePoint::Decimal)? * factor).round());
        }
    }
    let value = read(&text, LonePoint::Decimal)?;
    Some(if value < 1e5 { value * 1e9 } else { value }.round())
}

fn scale(text: &str, thousand: f64) -> Option<(&str, f64)> {
    let thousands = text.strip_suffix('k').map(|digits| (digits, thousand));
    thousands.or(text.strip_suffix('m').map(|digits| (digits, thousand * thousand)))
}

/// Lower case, ASCII digits, and no spaces or marks that only group digits.
fn compact(text: &str) -> String {
    let narrow = |c: char| match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(c as u32 - 0xfee0).unwrap_or(c),
        _ => c,
    };
    text.chars()
        .filter(|c| !c.is_whitespace() && !matches!(c, '_' | '\'' | '’' | '\u{200b}' | '\u{feff}'))
        .map(|c| narrow(c).to_ascii_lowercase())
        .collect()
}

fn read(text: &str, lone_point: LonePoint) -> Option<f64> {
    let text = text.strip_prefix('+').unwrap_or(text);
    let (digits, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let is_separator = |c: char| c == '.' || c == ',';
    if text.len() > 40 || !digits.chars().all(|c| c.is_ascii_digit() || is_separator(c)) {
        return None;
    }
    let (whole, fraction) = match digits.rfind(is_separator) {
        None => (digits, ""),
        Some(at) => {
            let (head, tail) = (&digits[..at], &digits[at + 1..]);
            let mark = if digits[at..].starts_with('.') { '.' } else { ',' };
            let repeated = head.contains(mark);
            let may_group = mark == ',' || lone_point == LonePoint::Groups;
            let alone = !head.contains(is_separator) && may_group && !text.contains('e');
            if (repeated || alone) && is_grouped(digits) {
                (digits, "")
            } else if repeated {
                return None;
            } else {
                (head, tail)
            }
        }
    };
    if whole.contains(is_separator) && !is_grouped(whole) {
        return None;
    }
    plain(&format!("{}.{fraction}e{exponent}", whole.replace(is_separator, ""))).ok()
}

fn is_grouped(digits: &str) -> bool {
    let mut groups = digits.split(['.', ',']);
    let leads = |first: &str| (1..=3).contains(&first.len()) && !first.starts_with('0');
    groups.next().is_some_and(leads) && groups.all(|group| group.len() == 3)
}

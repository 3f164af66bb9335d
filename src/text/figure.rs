//! Numbers as the page says them: two or three significant figures, and spoken times.

use crate::units::{Bandwidth, Bytes, Compute, Seconds};
use thousands::Separable;

/// `value` rounded to `digits` significant figures.
pub fn rounded(value: f64, digits: i32) -> f64 {
    if value == 0.0 || !value.is_finite() {
        return value;
    }
    let places = digits - 1 - value.abs().log10().floor() as i32;
    let factor = 10f64.powi(places.abs());
    if factor.is_infinite() {
        return value;
    }
    if places >= 0 { (value * factor).round() / factor } else { (value / factor).round() * factor }
}

/// A whole number with commas between thousands.
pub fn whole(value: impl Into<f64>) -> String {
    (value.into().round() as u64).separate_with_commas()
}

/// Three significant figures: for facts and sizes.
pub fn precise(value: f64) -> String {
    exact(rounded(value, 3))
}

/// Every digit, with commas between thousands where the number is whole.
pub fn exact(value: f64) -> String {
    if value >= 1000.0 && value.fract() == 0.0 { whole(value) } else { value.to_string() }
}

/// Two significant figures under 100 and three from there: for estimates.
pub fn rough(value: f64) -> String {
    let short = rounded(value, 2);
    if (1.0..10.0).contains(&short) && short.fract() == 0.0 {
        format!("{short}.0")
    } else if value < 100.0 {
        short.to_string()
    } else {
        precise(value)
    }
}

/// The number that [`rough`] shows, for a sentence that must agree with it.
pub fn as_shown(value: f64) -> f64 {
    rounded(value, if value < 100.0 { 2 } else { 3 })
}

pub fn speed(tokens_per_s: f64) -> String {
    format!("{} tokens/s", rough(tokens_per_s))
}

/// `42 ms`, `0.4 s`, `12 s`, `2 min 10 s`, `3 h 5 min`, `4.2 days`.
pub fn time(Seconds(seconds): Seconds) -> String {
    let pair = |count: f64, large: &str, small: &str| {
        let (first, second) = ((count / 60.0).floor(), count % 60.0);
        if second == 0.0 {
            format!("{first} {large}")
        } else {
            format!("{first} {large} {second} {small}")
        }
    };
    match seconds {
        s if s < 0.0995 => format!("{} ms", rounded(s * 1e3, 2)),
        s if s < 0.995 => format!("{} s", rounded(s, 2)),
        s if s < 59.5 => format!("{} s", rough(s)),
        s if s < 600.0 => pair(s.round(), "min", "s"),
        s if s < 3570.0 => format!("{} min", (s / 60.0).round()),
        s if s < 36_000.0 => pair((s / 60.0).round(), "h", "min"),
        s if s < 172_800.0 => format!("{} h", (s / 3600.0).round()),
        s => format!("{} days", rough(s / 86_400.0)),
    }
}

/// Whatever is set against a machine's memory, in the binary units that it is sold in.
pub fn memory(bytes: Bytes) -> String {
    match bytes.gib() {
        gib if gib >= 0.1 || gib == 0.0 => format!("{} GiB", precise(gib)),
        gib if gib >= 0.001 => format!("{} MiB", precise(gib * 1024.0)),
        _ => format!("{} KiB", precise(bytes.0 / 1024.0)),
    }
}

/// A file's size, in the decimal units of download pages.
pub fn file_size(bytes: Bytes) -> String {
    format!("{} GB", precise(bytes.gb()))
}

pub fn bandwidth(rate: Bandwidth) -> String {
    format!("{} GB/s", exact(rounded(rate.gb_per_s(), 4)))
}

pub fn compute(rate: Compute) -> String {
    format!("{} TFLOPS", precise(rate.tflops()))
}

/// `596M`, `70.6B`, `1.03T`.
pub fn parameters(count: f64) -> String {
    match rounded(count, 3) {
        n if n >= 1e12 => format!("{}T", precise(n / 1e12)),
        n if n >= 1e9 => format!("{}B", precise(n / 1e9)),
        n => format!("{}M", precise(n / 1e6)),
    }
}

pub fn percent(share: f64) -> String {
    format!("{}%", exact(rounded(share * 100.0, if share < 1.0 { 2 } else { 3 })))
}

pub fn dollars(amount: f64) -> String {
    match amount {
        a if a >= 100.0 => format!("${}", whole(a)),
        a if a >= 0.1 => {
            let cents = (a * 100.0).round() as u64;
            format!("${}.{:02}", cents / 100, cents % 100)
        }
        a => format!("${}", rounded(a, 2)),
    }
}

/// "1 run", "1,200 runs".
pub fn counted(count: impl Into<f64>, noun: &str) -> String {
    let count = count.into();
    format!("{} {noun}{}", whole(count), if count == 1.0 { "" } else { "s" })
}

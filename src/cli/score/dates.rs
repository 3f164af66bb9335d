//! Dates as people and spreadsheets write them.

use crate::text::name::pieces;
use chrono::{Datelike, Days, NaiveDate, Weekday};
use itertools::Itertools;
use regex_lite::Regex;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

/// The years in which a run can have been made, which is what tells a year of two digits from a day.
pub const YEARS: RangeInclusive<i32> = 2020..=2040;
/// Spreadsheets count their days from this one.
const SPREADSHEET_EPOCH: Option<NaiveDate> = NaiveDate::from_ymd_opt(1899, 12, 30);
/// The ways to write a day that leave no doubt.
const PLAIN: [&str; 7] =
    ["%Y-%m-%d", "%Y%m%d", "%Y-%B-%d", "%d-%B-%Y", "%d-%B-%y", "%B-%d-%Y", "%B-%d-%y"];
const MONTHS: [&str; 4] = ["%Y-%m", "%m-%Y", "%Y-%B", "%B-%Y"];

/// The order in a date such as `05/02/26`, which only the rest of its column can tell.
#[derive(Clone, Copy, PartialEq, strum::VariantArray)]
pub enum Order {
    DayMonthYear,
    MonthDayYear,
    YearMonthDay,
}

impl Order {
    fn formats(self) -> &'static [&'static str] {
        match self {
            Self::DayMonthYear => &["%d-%m-%Y", "%d-%m-%y"],
            Self::MonthDayYear => &["%m-%d-%Y", "%m-%d-%y"],
            Self::YearMonthDay => &["%y-%m-%d"],
        }
    }

    pub fn suits(self, text: &str) -> bool {
        // Nobody puts the month first between points.
        let has_points = without_time(text).contains('.');
        !(self == Self::MonthDayYear && has_points) && day(&parts(text), self.formats()).is_some()
    }
}

/// What the text can mean in any of `orders`, each as `2026-02-05`, `2026-02` or `2026`.
pub fn readings(text: &str, orders: &[Order]) -> Vec<String> {
    let parts = parts(text);
    let month = || {
        let formats = MONTHS.map(|format| format!("{format}-%d"));
        let first = day(&format!("{parts}-1"), &formats)?;
        Some(format!("{}-{:02}", first.year(), first.month()))
    };
    let number = || match parts.parse().ok()? {
        year if YEARS.contains(&i32::from(year)) => Some(parts.clone()),
        days => {
            let date = SPREADSHEET_EPOCH?.checked_add_days(Days::new(u16::into(days)))?;
            YEARS.contains(&date.year()).then(|| date.to_string())
        }
    };
    let plain = number().or(day(&parts, &PLAIN).map(|day| day.to_string())).or_else(month);
    let orders = orders.iter().filter(|order| order.suits(text));
    let ordered = orders.filter_map(|order| day(&parts, order.formats()));
    plain.map_or_else(|| ordered.map(|day| day.to_string()).unique().collect(), |date| vec![date])
}

fn day(parts: &str, formats: &[impl AsRef<str>]) -> Option<NaiveDate> {
    let mut read =
        formats.iter().filter_map(|it| NaiveDate::parse_from_str(parts, it.as_ref()).ok());
    read.find(|date| YEARS.contains(&date.year()))
}

fn without_time(text: &str) -> &str {
    static TIME: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"[T ]\d\d?:\d\d").ok());
    TIME.as_ref().and_then(|time| time.split(text).next()).unwrap_or(text)
}

/// The numbers and the month's name, with hyphens between them.
fn parts(text: &str) -> String {
    let is_padding = |piece: &String| {
        ["st", "nd", "rd", "th", "of", "at", "年", "月", "日"].contains(&piece.as_str())
            || piece.parse::<Weekday>().is_ok()
    };
    let pieces = pieces(&without_time(text).replace('.', " "));
    let kept = pieces.iter().filter(|piece| !is_padding(piece));
    kept.map(|piece| if piece == "sept" { "sep" } else { piece }).join("-")
}

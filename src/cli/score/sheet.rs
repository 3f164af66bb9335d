//! From a row as someone wrote it to the spellings of `measurements.csv`. A [`RunRow`] makes the
//! best of any cell, since a saved run has to open. Here, a cell that it would pass over is refused.

use super::dates::{self, Order};
use super::numbers::{self, FILE_SIZE, MEMORY, SPEED, TIME, Unit};
use crate::catalog::{Interconnect, RunError, RunRow};
use crate::text::records::{self, Record, RecordError, Records};
use crate::text::{figure, listed, number, quoted, squeezed};
use itertools::Itertools;
use strum::VariantArray;

const FLAGS: &str = "old-build lengths-unknown long-ttft kv-assumed weight-only unlisted-model";
const BACKENDS: &str = "cuda rocm hip metal vulkan sycl opencl musa cann webgpu openvino blas cpu";
/// These say no more than the chip's own link does.
const PLAIN_LINKS: [&str; 6] =
    ["nvlink", "fabric", "pcie", "200gbe", "rpc-unstated", "multi-node: pcie and ethernet"];

#[derive(Debug, thiserror::Error)]
pub enum RowError {
    #[error("{column} is {}, which {fault}", quoted(text))]
    Cell { column: &'static str, text: String, fault: Fault },
    #[error("a cell holds the next row; is a quotation mark not closed?")]
    OpenQuote,
    #[error(transparent)]
    Run(#[from] RunError),
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("is not a number")]
    NotANumber,
    #[error("has a unit other than {}", listed(.0.iter().map(|unit| unit.0), "or"))]
    Unit(&'static [Unit]),
    #[error("is not a date from {} to {}, such as 2026-02-05", dates::YEARS.start(), dates::YEARS.end())]
    NotADate,
    #[error("could be {}; write it as one of those", listed(.0, "or"))]
    Ambiguous(Vec<String>),
    #[error("is not {}", listed(.0, "or"))]
    NotAChoice(Vec<String>),
    #[error("has no usable value for {0}")]
    Note(String),
    #[error("says nothing without {0}")]
    Lacks(&'static str),
    #[error("is not the number of cards in chip")]
    OtherCount,
    #[error("is no time; leave the cell empty if there is none")]
    NoTime,
}

enum Kind {
    Count,
    Amount(&'static [Unit]),
    Date,
    /// One of these words.
    Choice(&'static str),
    Flags,
    Link,
    Layout,
    Notes,
    /// Free text, or a name that [`RunRow`] refuses if it is not known.
    Text,
}

impl Kind {
    fn of(column: &str) -> Self {
        match column {
            "chips" | "prompt" | "answer" | "depth" | "users" | "draft" | "offload_layers"
            | "micro_batch" | "max_seqs" | "requests" => Self::Count,
            "weights_gb" => Self::Amount(FILE_SIZE),
            "tokens_per_s" | "baseline_tokens_per_s" => Self::Amount(SPEED),
            "ttft_ms" | "median_ttft_ms" => Self::Amount(TIME),
            "accept" => Self::Amount(&[("%", 0.01)]),
            "ram_gb" => Self::Amount(MEMORY),
            "ram_gbs" => Self::Amount(&[("gb/s", 1.0)]),
            "power_cap_w" => Self::Amount(&[("w", 1.0)]),
            "date" => Self::Date,
            "backend" => Self::Choice(BACKENDS),
            "drafter" => Self::Choice("model head ngram"),
            "accept_kind" => Self::Choice("drafted length"),
            "offload_kind" => Self::Choice("experts layers"),
            "flags" => Self::Flags,
            "link" => Self::Link,
            "parallel" => Self::Layout,
            "notes" => Self::Notes,
            _ => Self::Text,
        }
    }
}

/// How a file writes its numbers and dates, as far as its cells show that.
pub struct Sheet {
    decimal_mark: Option<char>,
    separator: char,
    date_orders: Vec<Order>,
    /// The cells of its shortest row.
    least_cells: usize,
    /// Whether it lacks a column that earlier releases read from the notes.
    has_settings_in_notes: bool,
}

impl Sheet {
    pub fn of(table: &Records) -> Self {
        let cells = |column| table.iter().map(move |row| row.text(column));
        let amounts = RunRow::COLUMNS.iter().filter(|it| matches!(Kind::of(it), Kind::Amount(_)));
        let marks = amounts
            .flat_map(|column| cells(column))
            .filter_map(|text| numbers::decimal_mark(numbers::figure_and_unit(text).0));
        let in_some_order = |text: &&str| Order::VARIANTS.iter().any(|order| order.suits(text));
        let suits_all =
            |order: &&Order| cells("date").filter(in_some_order).all(|text| order.suits(text));
        let orders = Order::VARIANTS.iter().filter(suits_all).copied().collect_vec();
        Self {
            decimal_mark: marks.dedup().exactly_one().ok(),
            separator: table.separator,
            date_orders: if orders.is_empty() { Order::VARIANTS.into() } else { orders },
            least_cells: table.iter().map(|row| row.cells.len()).min().unwrap_or(0),
            has_settings_in_notes: !RunRow::ONCE_IN_NOTES.iter().all(|column| table.has(column)),
        }
    }

    pub fn read(&self, record: Record) -> Result<RunRow, RowError> {
        let is_a_row = |line: &str| line.split(self.separator).count() >= record.names.len();
        if record.cells.iter().any(|cell| cell.lines().skip(1).any(is_a_row)) {
            return Err(RowError::OpenQuote);
        }
        if self.has_a_split_number(record) {
            return Err(RunError::from(RecordError::ExtraCells).into());
        }
        let mut row: RunRow = record.deserialize().map_err(RunError::from)?;
        let refusal =
            |column, fault| RowError::Cell { column, text: record.text(column).into(), fault };
        for (&column, cell) in RunRow::COLUMNS.iter().zip(row.cells_mut()) {
            let tidied = records::unless_blank(cell).map(|text| self.tidied(column, text));
            *cell = tidied.transpose().map_err(|fault| refusal(column, fault))?.unwrap_or_default();
        }
        if self.has_settings_in_notes {
            row.migrate();
        }
        match unused_cell(&row) {
            Some((column, fault)) => Err(refusal(column, fault)),
            None => Ok(row),
        }
    }

    /// `12,1` without quotes moves every later cell, which goes unseen where the last is empty.
    /// Counts stand side by side in any row, so they tell only in a row that is longer than others.
    fn has_a_split_number(&self, record: Record) -> bool {
        let is_digits = |cell: &String| cell.parse::<u64>().is_ok();
        let is_split = |(column, pair): (&str, &[String])| match Kind::of(column) {
            Kind::Count if record.cells.len() == self.least_cells => false,
            Kind::Count | Kind::Amount(_) => pair.iter().all(is_digits),
            _ => false,
        };
        self.separator == ','
            && record.cells.len() > record.names.len()
            && record.names.iter().zip(record.cells.windows(2)).any(is_split)
    }

    fn tidied(&self, column: &str, text: &str) -> Result<String, Fault> {
        match Kind::of(column) {
            Kind::Count => self.count(text),
            Kind::Amount(units) => self.amount(text, units),
            Kind::Date => match dates::readings(text, &self.date_orders).as_slice() {
                [] => Err(Fault::NotADate),
                [date] => Ok(date.clone()),
                several => Err(Fault::Ambiguous(several.into())),
            },
            Kind::Choice(words) => choice(text, words.split(' ')),
            Kind::Flags => {
                let flags = text.split([' ', ';', ',', '|']).filter(|flag| !flag.is_empty());
                let flags = flags.map(|flag| choice(flag, FLAGS.split(' ')));
                flags.process_results(|mut flags| flags.join(" "))
            }
            Kind::Link => {
                let plain = |name: &str| name.to_lowercase().replace(".0", "").replace("gen", "");
                let ids = Interconnect::all().iter().map(|link| squeezed(&plain(&link.id)));
                choice(&plain(text), ids.chain(PLAIN_LINKS.map(String::from)))
            }
            Kind::Layout => Ok(text.to_uppercase()),
            Kind::Notes if self.has_settings_in_notes => notes(text),
            Kind::Notes | Kind::Text => Ok(text.into()),
        }
    }

    /// Only one that ends on `000` is in doubt, since any other would not be whole.
    fn count(&self, text: &str) -> Result<String, Fault> {
        let (figure, _) = numbers::figure_and_unit(text);
        match numbers::doubtful_mark(text).filter(|_| text.ends_with("000")) {
            Some(_) if self.decimal_mark.is_none() && self.separator == ',' => Ok(text.into()),
            Some(_) => self.amount(text, &[]),
            None if numbers::has_a_gap(figure) => Err(Fault::NotANumber),
            None => Ok(text.into()),
        }
    }

    fn amount(&self, text: &str, units: &'static [Unit]) -> Result<String, Fault> {
        let (figure, unit) = numbers::figure_and_unit(text);
        let (as_decimals, as_thousands) =
            (figure.replace(',', "."), figure.replace(['.', ','], ""));
        let figure = match (numbers::doubtful_mark(figure), self.decimal_mark) {
            (None, _) => figure,
            (Some('.'), None) if self.separator == ',' => figure,
            (Some(mark), Some(decimal)) if mark == decimal => &as_decimals,
            (Some(_), Some(_)) => &as_thousands,
            (Some(_), None) => return Err(Fault::Ambiguous(vec![as_thousands, as_decimals + "0"])),
        };
        let value = number::decimal(figure).filter(|_| !numbers::has_a_gap(figure));
        match (value, units.iter().find(|(name, _)| unit.eq_ignore_ascii_case(name))) {
            (None, _) => Err(Fault::NotANumber),
            (Some(value), _) if unit.is_empty() => Ok(value.to_string()),
            (Some(value), Some((_, factor))) => Ok(figure::rounded(value * factor, 12).to_string()),
            (Some(_), None) => Err(Fault::Unit(units)),
        }
    }
}

fn choice(text: &str, choices: impl Iterator<Item: Into<String>>) -> Result<String, Fault> {
    let choices = choices.map_into::<String>().collect_vec();
    let found = choices.iter().find(|choice| squeezed(choice) == squeezed(text)).cloned();
    found.ok_or(Fault::NotAChoice(choices))
}

/// The notes in lower case, with the settings among them spelt as [`RunRow::migrate`] looks for them.
fn notes(text: &str) -> Result<String, Fault> {
    let text = text.to_lowercase().replace(" =", "=").replace("= ", "=");
    let words = text.split([';', ' ']).map(|word| word.trim_matches([',', '.', '(', ')']));
    let pairs = words.flat_map(|word| word.split_once('='));
    let mut settings = String::new();
    for (name, value) in pairs {
        let value = match (name, value) {
            ("fa", "0" | "off" | "false" | "no") => Some(0.0),
            ("fa", "1" | "on" | "true" | "yes" | "auto") => Some(1.0),
            ("fa", _) => None,
            ("ubatch" | "requests", _) => number::count(value).filter(|n| (1.0..1e9).contains(n)),
            _ => continue,
        };
        settings += &format!("{name}={};", value.ok_or_else(|| Fault::Note(name.into()))?);
    }
    Ok(settings + &text)
}

/// A cell that could be read, but that the rest of its row leaves without effect.
fn unused_cell(row: &RunRow) -> Option<(&'static str, Fault)> {
    let cards = row.chip.split('+').count() as f64;
    let is_other_count = cards > 1.0 && number::count(&row.chips).is_some_and(|it| it != cards);
    let lacks_draft = !row.accept.is_empty() && row.draft.is_empty() && row.drafter.is_empty();
    let lacks_layers = !row.offload_kind.is_empty() && row.offload_layers.is_empty();
    let rules = [
        (is_other_count, "chips", Fault::OtherCount),
        (lacks_draft, "accept", Fault::Lacks("draft")),
        (lacks_layers, "offload_kind", Fault::Lacks("offload_layers")),
        (row.ttft_ms == "0", "ttft_ms", Fault::NoTime),
        (row.median_ttft_ms == "0", "median_ttft_ms", Fault::NoTime),
    ];
    rules.into_iter().find(|(applies, ..)| *applies).map(|(_, column, fault)| (column, fault))
}

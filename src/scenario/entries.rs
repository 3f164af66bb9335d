//! Settings whose text names chips or parts: entries such as `2x-m3-ultra-80c:256` or
//! `rtx-3090+rtx-3060`, and lists of them.

use super::notation::{Reading, Typed, spellings};
use super::{Change, MAX_SETUPS, Scenario, ValueError};
use crate::catalog::{Chip, MAX_CARDS, MAX_CHIPS, Part, Product, Setup, nearest_chips};
use crate::search::{Asked, Cost, Overrides};
use crate::text::{listed, number, quoted, squeezed};
use itertools::Itertools;
use std::fmt;

/// A message names this many wrong entries of a list, and counts the rest.
const MAX_NAMED: usize = 5;
const SIZE_UNITS: [&str; 3] = ["gib", "gb", "g"];

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
enum EntryError {
    #[error("there is no chip {}{}", quoted(.0), nearest_chips(&unlisted_ids(.0)))]
    UnknownChip(String),
    #[error("{} must link 1 to 4,096 chips", quoted(.0))]
    BadCount(String),
    #[error("{} is not a size that is sold ({} GB)", quoted(entry), listed(sold, "or"))]
    BadSize { entry: String, sold: Vec<f64> },
    #[error("{} may join only graphics cards, and at most {MAX_CARDS}", quoted(.0))]
    NotOneComputer(String),
    #[error("{} is not one of the chips being compared", quoted(.0))]
    NotCompared(String),
    #[error("{} has no figure", quoted(.0))]
    NoFigure(String),
    #[error("only the first {MAX_SETUPS} entries are kept")]
    TooMany,
    #[error("it names no chip")]
    Empty,
}

#[derive(Clone, Debug, Default, PartialEq, thiserror::Error)]
pub struct EntryErrors {
    errors: Vec<EntryError>,
    /// What can be used in spite of them.
    pub usable: Option<Box<Change>>,
}

impl EntryErrors {
    pub(super) fn are_about_a_name(&self) -> bool {
        self.errors.iter().any(|it| !matches!(it, EntryError::NoFigure(_) | EntryError::TooMany))
    }
}

impl fmt::Display for EntryErrors {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.errors.split_at_checked(MAX_NAMED) {
            Some((named, rest @ [_, _, ..])) => {
                write!(out, "{}; {} more entries are wrong", named.iter().join("; "), rest.len())
            }
            _ => self.errors.iter().join("; ").fmt(out),
        }
    }
}

fn refusal(errors: Vec<EntryError>, usable: Option<Change>) -> ValueError {
    EntryErrors { errors, usable: usable.map(Box::new) }.into()
}

spellings! {
    Vec<Setup>, Option<Setup> => |setups| setups.iter().map(Setup::entry).join(",");
    Option<Asked> => |asked| asked.iter().map(Asked::entry).join("");
    Vec<(Part, f64)> => |prices| prices.iter().map(|(part, usd)| format!("{part}:{usd}")).join(",");
    Overrides => |overrides| {
        let entry = |(one, figure): &(Setup, f64)| format!("{}:{}:{figure}", one.chip.id, one.memory_gib);
        overrides.0.iter().map(entry).join(",")
    };
}

impl Asked {
    /// `rtx-3060`, or with a model or a product: `rtx-3060@qwen3-8b`, `m4-10c@macmini`.
    pub fn entry(&self) -> String {
        let more = [
            self.model.as_ref().map(|it| it.id.clone()),
            self.product.map(|it| squeezed(&it.name)),
        ];
        [self.setup.entry()].into_iter().chain(more.into_iter().flatten()).join("@")
    }
}

impl Typed<'_> {
    pub fn asked(self) -> Reading<Option<Asked>> {
        let mut parts = self.text.split('@').map(|text| Typed { text: text.trim(), ..self });
        let setup =
            parts.next().unwrap_or(self).one_setup(|setup| Change::Why(setup.map(Asked::from)))?;
        let Some(mut asked) = setup.map(Asked::from) else { return Ok(None) };
        for part in parts {
            match Product::with_chip(&asked.setup.chip)
                .find(|it| squeezed(&it.name) == squeezed(part.text))
            {
                Some(product) => asked.product = Some(product),
                None => asked.model = Some(part.model()?),
            }
        }
        Ok(Some(asked))
    }

    pub fn setups(self) -> Reading<Vec<Setup>> {
        let (mut setups, mut errors) = (Vec::new(), Vec::new());
        for entry in self.text.split([',', ';']).filter(|entry| !entry.trim().is_empty()) {
            setups.extend(self.setup(entry, &mut errors).filter(|setup| !setups.contains(setup)));
        }
        if setups.len() > MAX_SETUPS {
            errors.insert(0, EntryError::TooMany);
            setups.truncate(MAX_SETUPS);
        }
        match (errors.is_empty(), setups.is_empty()) {
            (true, false) => Ok(setups),
            (true, true) => Err(refusal(vec![EntryError::Empty], None)),
            (false, none) => Err(refusal(errors, (!none).then_some(Change::Chips(setups)))),
        }
    }

    /// `change` is the setting that takes it.
    pub fn one_setup(self, change: fn(Option<Setup>) -> Change) -> Reading<Option<Setup>> {
        let mut errors = Vec::new();
        let setup = if self.text.is_empty() { None } else { self.setup(self.text, &mut errors) };
        if errors.is_empty() {
            Ok(setup)
        } else {
            Err(refusal(errors, setup.map(|setup| change(Some(setup)))))
        }
    }

    pub fn compared_setup(self) -> Reading<Option<Setup>> {
        let mut errors = Vec::new();
        let mut setup =
            if self.text.is_empty() { None } else { self.setup(self.text, &mut errors) };
        if setup.take_if(|setup| !self.scenario.compare.setups.contains(setup)).is_some() {
            errors.push(EntryError::NotCompared(self.text.into()));
        }
        if errors.is_empty() {
            Ok(setup)
        } else {
            Err(refusal(errors, setup.map(|setup| Change::Chip(Some(setup)))))
        }
    }

    /// `id:GB:figure` entries. A later one replaces an earlier, and an empty figure removes it.
    pub fn overrides(self, cost: Cost) -> Reading<Overrides> {
        let (mut overrides, mut errors) = (Overrides::default(), Vec::new());
        for entry in self.entries_with_figures() {
            let (chip, figure) = name_and_figure(&entry)?;
            let Some(setup) = self.setup(chip, &mut errors).filter(|_| errors.is_empty()) else {
                return Err(refusal(errors, None));
            };
            overrides.set(&setup, cost.parse(figure, self.scenario)?);
        }
        Ok(overrides)
    }

    /// `part:dollars` entries. A later one replaces an earlier.
    pub fn part_prices(self) -> Reading<Vec<(Part, f64)>> {
        let mut prices: Vec<(Part, f64)> = Vec::new();
        for entry in self.entries_with_figures() {
            let (name, figure) = name_and_figure(&entry)?;
            let part = Typed { text: name, ..self }.variant()?;
            prices.retain(|(known, _)| *known != part);
            prices.push((part, Typed { text: figure, ..self }.part_price()?));
        }
        Ok(prices)
    }

    fn entries_with_figures(self) -> Vec<String> {
        let pieces = self.text.split(',').filter(|piece| !piece.is_empty()).map(String::from);
        // A piece without a colon is the rest of a figure such as 4,000.
        let entries = pieces.coalesce(|entry, next| match next.contains(':') {
            true => Err((entry, next)),
            false => Ok(format!("{entry},{next}")),
        });
        entries.collect()
    }

    /// A bad size or count falls back alone, with a word in `errors`.
    fn setup(self, entry: &str, errors: &mut Vec<EntryError>) -> Option<Setup> {
        let mut setup: Option<Setup> = None;
        for part in parts(entry) {
            let group = self.group(&part, entry, errors)?;
            setup = setup.map_or(Some(group.clone()), |setup| setup.joined(&group));
            if setup.is_none() {
                errors.push(EntryError::NotOneComputer(entry.into()));
                break;
            }
        }
        setup
    }

    /// One `part` of an entry: like chips, with their count and size.
    fn group(self, part: &str, entry: &str, errors: &mut Vec<EntryError>) -> Option<Setup> {
        let (count, id, size) = count_id_and_size(part);
        let Some(chip) = Chip::find(id, &self.scenario.own.chips) else {
            errors.push(EntryError::UnknownChip(entry.into()));
            return None;
        };
        let mut setup = Setup::single(chip);
        match (1.0..=MAX_CHIPS.into()).contains(&count) {
            true => setup.count = count as u32,
            false => errors.push(EntryError::BadCount(entry.into())),
        }
        let sold = &setup.chip.memory_options;
        match number::measure(size, &SIZE_UNITS).filter(|size| sold.contains(size)) {
            Some(size) => setup.memory_gib = size,
            None if size.is_empty() => {}
            None => errors.push(EntryError::BadSize { entry: entry.into(), sold: sold.clone() }),
        }
        Some(setup)
    }
}

fn count_id_and_size(part: &str) -> (f64, &str, &str) {
    let (head, size) = part.split_once(':').unwrap_or((part, ""));
    let counted = head.split_once('x').and_then(|(count, id)| Some((number::count(count)?, id)));
    let (count, id) = counted.unwrap_or((1.0, head));
    (count, id.trim_matches([' ', '-']), size)
}

/// Together, since they may be the words of one name: `RTX 4090`.
fn unlisted_ids(entry: &str) -> String {
    let parts = parts(entry);
    let ids = parts.iter().map(|part| count_id_and_size(part).1);
    ids.filter(|id| Chip::find(id, &[]).is_none()).collect()
}

fn name_and_figure(entry: &str) -> Reading<(&str, &str)> {
    entry.rsplit_once(':').ok_or_else(|| refusal(vec![EntryError::NoFigure(entry.into())], None))
}

/// An entry's kinds of chip. A `+` reaches a link as a space, so a word begins a new part unless it
/// goes on with the last, as in `2 x rtx-5090` and `m4-10c: 16 gb`. Never empty.
fn parts(entry: &str) -> Vec<String> {
    let entry = entry.to_ascii_lowercase().replace('×', "x");
    let (mut parts, mut part) = (Vec::new(), String::new());
    for word in entry.split(|c: char| c == '+' || c.is_whitespace()).filter(|word| !word.is_empty())
    {
        let has_id = part.contains(|c: char| c.is_alphabetic() && !matches!(c, 'x' | 'k'));
        let is_size = part.ends_with(':') || word.starts_with(':') || SIZE_UNITS.contains(&word);
        if has_id && !is_size {
            parts.push(std::mem::take(&mut part));
        }
        part += word;
    }
    parts.push(part);
    parts
}

impl Cost {
    /// Reads one chip's figure as it is typed. Empty text clears it.
    pub fn parse(self, text: &str, scenario: &Scenario) -> Reading<Option<f64>> {
        Typed { text: text.trim(), scenario }.optional(|typed| match self {
            Self::Price => typed.price(),
            Self::Power => typed.amount(&["watts", "w"], 1.0, 100_000.0),
        })
    }
}

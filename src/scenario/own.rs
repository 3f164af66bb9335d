//! The user's own models, chips and runs, and the text that holds them in a link's fragment and
//! in local storage.

use super::link::{encode, pairs};
use crate::catalog::{Chip, Model, OWN_PREFIX, Run};
use crate::import::bench::MAX_RUNS;
use crate::import::{MAX_NAME_CHARS, by_hand};
use crate::text::records::Records;
use crate::text::{label, quoted};
use std::sync::Arc;

/// The version of the text. Every later release must go on reading every earlier version.
const VERSION: &str = "1";

/// A run of the user's, kept as its row of `measurements.csv`.
#[derive(Clone, Debug, PartialEq)]
pub struct OwnRun {
    pub row: String,
    pub run: Run,
}

impl OwnRun {
    pub fn read(row: &str, own: &Library) -> Result<Self, String> {
        let table = Records::shipped(&format!("{}\n{row}", Run::COLUMNS));
        let run = Run::read(table.iter().next().ok_or("it is empty")?, &own.chips, &own.models)?;
        run.tokens_per_s.ok_or("it has no speed")?;
        Ok(Self { row: row.trim().into(), run })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Model(Arc<Model>),
    Chip(Arc<Chip>),
    Run(Box<OwnRun>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Library {
    pub models: Vec<Arc<Model>>,
    pub chips: Vec<Arc<Chip>>,
    pub runs: Vec<OwnRun>,
}

impl Library {
    pub fn of(item: Item) -> Self {
        let mut library = Self::default();
        library.add(item);
        library
    }

    /// Adds an item, in the place of one with its id.
    pub fn add(&mut self, item: Item) {
        fn put<T>(items: &mut Vec<T>, item: T, same: fn(&T, &T) -> bool) {
            match items.iter_mut().find(|known| same(known, &item)) {
                Some(known) => *known = item,
                None => items.push(item),
            }
        }
        match item {
            Item::Model(model) => put(&mut self.models, model, |a, b| a.id == b.id),
            Item::Chip(chip) => put(&mut self.chips, chip, |a, b| a.id == b.id),
            Item::Run(run) => put(&mut self.runs, *run, |a, b| a.row == b.row),
        }
    }

    /// Adds runs, and the user's own chips and models that they name.
    pub fn add_runs(&mut self, runs: &[OwnRun]) -> Result<(), String> {
        let new = runs.iter().filter(|run| !self.runs.contains(run)).count();
        if self.runs.len() + new > MAX_RUNS {
            return Err(format!("At most {MAX_RUNS} of your runs can be in force at once."));
        }
        for own in runs {
            self.add_own(Some(&own.run.model), Some(&own.run.setup.chip));
            self.add(Item::Run(Box::new(own.clone())));
        }
        Ok(())
    }

    /// Adds those of `models` and `chips` that are the user's.
    pub fn add_own<'a>(
        &mut self,
        models: impl IntoIterator<Item = &'a Arc<Model>>,
        chips: impl IntoIterator<Item = &'a Arc<Chip>>,
    ) {
        let models = models.into_iter().filter(|it| it.is_own()).cloned().map(Item::Model);
        let chips = chips.into_iter().filter(|it| it.is_own()).cloned().map(Item::Chip);
        models.chain(chips).for_each(|item| self.add(item));
    }

    /// Empty where there is nothing to write.
    pub fn to_text(&self) -> String {
        let model = |it: &Arc<Model>| {
            ("own-model", format!("{},{},{}", it.id, it.shape.to_text(), it.name))
        };
        let chip = |it: &Arc<Chip>| {
            let round = |value| crate::text::figure::rounded(value, 12);
            let (bandwidth, compute) = (round(it.bandwidth.gb_per_s()), round(it.compute.tflops()));
            let Chip { id, family, default_memory, name, .. } = &**it;
            (
                "own-chip",
                format!("{id},{},{default_memory},{bandwidth},{compute},{name}", family.id),
            )
        };
        let runs = self.runs.iter().map(|it| ("own-run", it.row.clone()));
        let items = self.models.iter().map(model).chain(self.chips.iter().map(chip)).chain(runs);
        let text: String = items.map(|(key, value)| format!("{key}={}&", encode(&value))).collect();
        // The version comes last, so that a link cut short is known to be.
        if text.is_empty() { text } else { format!("{text}v={VERSION}") }
    }

    /// Reads what it can, and says what it could not.
    pub fn from_text(text: &str) -> (Self, Vec<String>) {
        let (mut library, mut problems) = (Self::default(), Vec::new());
        let pairs = pairs(text);
        if !pairs.iter().any(|(key, _)| key.starts_with("own-")) {
            return (library, problems);
        }
        match pairs.iter().find(|(key, _)| key == "v") {
            Some((_, version)) if version == VERSION => {}
            Some(_) => return (library, vec!["they were written by a newer Tokenpace".into()]),
            None => return (library, vec!["their text is cut short".into()]),
        }
        for (key, value) in pairs {
            let item = match key.as_str() {
                "own-model" => read_model(&value),
                "own-chip" => read_chip(&value),
                "own-run" if library.runs.len() == MAX_RUNS => Err("there are too many".into()),
                "own-run" => OwnRun::read(&value, &library).map(|run| Item::Run(Box::new(run))),
                _ => continue,
            };
            match item {
                Ok(item) => library.add(item),
                Err(problem) => problems.push(format!("{key}: {}", problem.trim_end_matches('.'))),
            }
        }
        problems.dedup();
        (library, problems)
    }
}

fn read_id(text: &str) -> Result<String, String> {
    let id = text.to_ascii_lowercase();
    let plain = id.len() <= 64 && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    let own = plain && id.starts_with(OWN_PREFIX);
    if own { Ok(id) } else { Err(format!("{} is not an id such as my-name", quoted(text))) }
}

fn read_model(text: &str) -> Result<Item, String> {
    let [id, shape, name] = text.splitn(3, ',').collect::<Vec<_>>()[..] else {
        return Err("it needs an id, a shape and a name".into());
    };
    Ok(Item::Model(Arc::new(Model::own_with_id(
        read_id(id)?,
        &label(name, MAX_NAME_CHARS),
        shape,
    )?)))
}

fn read_chip(text: &str) -> Result<Item, String> {
    let [id, family, memory, bandwidth, compute, name] =
        text.splitn(6, ',').collect::<Vec<_>>()[..]
    else {
        return Err("it needs an id, a family, three figures and a name".into());
    };
    let chip = by_hand::chip(name, memory, bandwidth, compute, family)
        .map_err(|error| error.to_string())?;
    Ok(Item::Chip(Arc::new(Chip { id: read_id(id)?, ..chip })))
}

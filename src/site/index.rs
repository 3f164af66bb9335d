//! The lists of the machines' pages and the models'.

use super::page::{Section, StaticPage};
use crate::catalog::{Chip, ChipKind, Model, Platform};
use crate::report::{Span, sentence};
use itertools::Itertools;

/// The models' sections, each with the number of parameters that it ends at.
const SIZES: [(&str, f64); 4] = [
    ("Under 10B", 10e9),
    ("10B to 40B", 40e9),
    ("40B to 150B", 150e9),
    ("Over 150B", f64::INFINITY),
];

type Sort = fn(&Chip) -> bool;

/// The machines' sections, each with the test for its chips.
const SORTS: [(&str, Sort); 8] = [
    ("Macs", |chip| chip.family.platform == Platform::Metal),
    ("NVIDIA graphics cards", |chip| {
        chip.kind == ChipKind::Card && chip.family.platform == Platform::Cuda
    }),
    ("AMD and Intel graphics cards", |chip| {
        chip.kind == ChipKind::Card && chip.family.platform != Platform::Cuda
    }),
    ("Laptop GPUs", |chip| chip.kind == ChipKind::LaptopCard),
    ("Other machines with unified memory", |chip| {
        chip.kind == ChipKind::Machine
            && !chip.is_integrated()
            && chip.family.platform != Platform::Metal
    }),
    ("Integrated GPUs", Chip::is_integrated),
    ("No GPU", |chip| chip.kind == ChipKind::Cpu),
    ("Datacenter chips", |chip| matches!(chip.kind, ChipKind::Datacenter | ChipKind::Sram)),
];

pub fn machines() -> StaticPage {
    let section = |&(title, holds): &(&str, Sort)| {
        let chips =
            Chip::all().iter().filter(|chip| holds(chip)).sorted_by_key(|chip| &chip.short_name);
        let index =
            chips.map(|chip| Span::link(&chip.short_name, format!("{}/", chip.id))).collect();
        Section { title: title.into(), index, ..Section::default() }
    };
    StaticPage {
        path: "machine/".into(),
        question: "What can your machine run?".into(),
        answer: format!("{} Macs, GPUs and PCs", Chip::all().len()),
        description: "The language model to start with on each machine, for chat and for a coding agent, with its speed.".into(),
        lead: sentence!("Each page gives the model to start with, and its speed. There is also {}.", Span::link("a page for each model", "../model/")),
        sections: SORTS.iter().map(section).collect(),
    }
}

pub fn models() -> StaticPage {
    let size_of =
        |model: &Model| SIZES.iter().position(|(_, end)| model.shape.total_parameters() < *end);
    let section = |(place, (title, _)): (usize, &(&str, f64))| {
        let models = Model::all().iter().filter(|model| size_of(model) == Some(place));
        let models = models.sorted_by_key(|model| model.name.to_lowercase());
        let index = models.map(|model| Span::link(&model.name, format!("{}/", model.id))).collect();
        Section { title: format!("{title} parameters"), index, ..Section::default() }
    };
    StaticPage {
        path: "model/".into(),
        question: "What runs your model?".into(),
        answer: format!("{} language models", Model::all().len()),
        description: "The sizes of each language model, its speed on common machines, and the cheapest machine that runs it well.".into(),
        lead: sentence!("Each page gives its sizes, its speeds and the cheapest machine for it. There is also {}.", Span::link("a page for each machine", "../machine/")),
        sections: SIZES.iter().enumerate().map(section).collect(),
    }
}

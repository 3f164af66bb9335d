//! The lists of the machines' pages and the models'.

use super::page::{Section, StaticPage};
use crate::catalog::{Chip, Model, Setup};
use crate::report::{Span, sentence};
use itertools::Itertools;

/// The models' sections, each with the number of parameters that it ends at.
const SIZES: [(&str, f64); 4] = [
    ("Under 10B", 10e9),
    ("10B to 40B", 40e9),
    ("40B to 150B", 150e9),
    ("Over 150B", f64::INFINITY),
];

pub fn machines() -> StaticPage {
    let families = Chip::all().iter().into_group_map_by(|chip| chip.family.name.as_str());
    let section = |(family, chips): (&str, Vec<_>)| {
        let link = |chip: &std::sync::Arc<Chip>| {
            Span::link(Setup::single(chip.clone()).name(), format!("{}/", chip.id))
        };
        let index =
            chips.into_iter().map(link).sorted_by_key(|link| link.text().to_owned()).collect();
        Section { title: family.into(), index, ..Section::default() }
    };
    StaticPage {
        path: "machine/".into(),
        question: "What can your machine run?".into(),
        answer: format!("{} Macs, GPUs and PCs", Chip::all().len()),
        description: "The language model to start with on each machine, for chat and for a coding agent, with its speed.".into(),
        lead: sentence!("Each page gives the model to start with, and its speed. There is also {}.", Span::link("a page for each model", "../model/")),
        sections: families.into_iter().sorted_by_key(|(family, _)| *family).map(section).collect(),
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

//! What the user has chosen in the two views that are read: the guide and Accuracy.

use super::Typed;
use super::notation::{Reading, spellings};
use crate::estimate::Class;
use crate::text::{label, squeezed};
use itertools::Itertools;

/// The guide's controls that have been moved: each figure's id, and the place of its control.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FigurePlaces(Vec<(String, usize)>);

/// Which measured runs Accuracy's chart shows. An empty name lets all through.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RunFilter {
    /// `None` is all speeds.
    pub kind: Option<Class>,
    pub chip: String,
    pub engine: String,
    pub source: String,
    /// The index of the run that is picked.
    pub picked: Option<u32>,
}

impl FigurePlaces {
    pub fn get(&self, figure: &str) -> Option<usize> {
        self.0.iter().find(|(id, _)| id == figure).map(|&(_, place)| place)
    }

    pub fn with(mut self, figure: &str, place: usize) -> Self {
        self.0.retain(|(id, _)| id != figure);
        self.0.push((figure.into(), place));
        self
    }
}

impl Typed<'_> {
    /// `id:place` entries.
    pub fn figure_places(self) -> Reading<FigurePlaces> {
        self.text.split_terminator(',').try_fold(FigurePlaces::default(), |places, entry| {
            let (id, place) = entry.split_once(':').unwrap_or((entry, ""));
            Ok(places.with(
                &label(id, 40).to_lowercase(),
                Typed { text: place, ..self }.count(0, 1000)? as usize,
            ))
        })
    }

    /// The letters and digits of a name, which are enough to tell it from others.
    pub fn name(self) -> Reading<String> {
        Ok(squeezed(self.text).chars().take(80).collect())
    }
}

spellings! {
    FigurePlaces => |places| places.0.iter().map(|(id, place)| format!("{id}:{place}")).join(",");
}

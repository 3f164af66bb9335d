//! A model's matrices under their usual names in a checkpoint, and the width of each.

use crate::catalog::Parts;
use crate::text::figure;

pub type Part = fn(&mut Parts) -> &mut f64;
/// A module's matrices: the spellings of each one's name, and its weights.
pub type Named = Vec<(&'static str, f64)>;

pub struct Matrix {
    /// `None` for the vocabulary tables.
    pub layer: Option<usize>,
    /// Its module and its own name, each as spellings with spaces between them.
    pub spellings: (&'static str, &'static str),
    pub bits: f64,
    part: Part,
    weights: f64,
}

impl Matrix {
    /// The names that it would have in `layer`.
    pub fn names(&self, layer: usize) -> impl Iterator<Item = String> {
        let (modules, own) = self.spellings;
        modules.split(' ').flat_map(move |module| {
            own.split(' ').map(move |own| match self.layer {
                Some(_) => format!("model.layers.{layer}.{module}.{own}"),
                None => own.into(),
            })
        })
    }
}

/// In the order of their layers.
#[derive(Default)]
pub struct Matrices {
    pub all: Vec<Matrix>,
    /// The layer that `add` puts matrices in; `None` before the first.
    layer: Option<usize>,
}

impl Matrices {
    pub fn start_layer(&mut self, index: usize) {
        self.layer = Some(index);
    }

    /// Adds a module's matrices, at 16 bits, and gives their weights.
    pub fn add(&mut self, part: Part, module: &'static str, own: &[(&'static str, f64)]) -> f64 {
        for &(own, weights) in own {
            let (layer, spellings) = (self.layer, (module, own));
            self.all.push(Matrix { layer, spellings, bits: 16.0, part, weights });
        }
        own.iter().map(|(_, weights)| weights).sum()
    }

    pub fn set_layers(&mut self, bits: f64) {
        let in_layers = self.all.iter_mut().filter(|matrix| matrix.layer.is_some());
        in_layers.for_each(|matrix| matrix.bits = bits);
    }

    pub fn set_all(&mut self, bits: f64) {
        self.all.iter_mut().for_each(|matrix| matrix.bits = bits);
    }

    /// The mean width of each part.
    pub fn bits(&self) -> Parts {
        let (mut bits, mut weights) = (Parts::default(), Parts::default());
        for matrix in &self.all {
            *(matrix.part)(&mut bits) += matrix.bits * matrix.weights;
            *(matrix.part)(&mut weights) += matrix.weights;
        }
        bits.zip(weights, |bits, n| if n > 0.0 { figure::rounded(bits / n, 5) } else { 16.0 })
    }
}

//! A model's matrices under their usual names in a checkpoint, and the width of each.

use crate::catalog::Parts;
use crate::text::figure;
use crate::units::Bits;

/// The width of a matrix that no quantizer has touched.
pub const UNQUANTIZED: Bits = Bits(16.0);

pub type Part = fn(&mut Parts<f64>) -> &mut f64;
/// A module's matrices: the spellings of each one's name, and its weights.
pub type Named = Vec<(&'static str, f64)>;

pub struct Matrix {
    /// `None` for the vocabulary tables.
    pub layer: Option<usize>,
    /// Its module and its own name, each as spellings with spaces between them.
    pub spellings: (&'static str, &'static str),
    pub bits: Bits,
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
            self.all.push(Matrix { layer, spellings, bits: UNQUANTIZED, part, weights });
        }
        own.iter().map(|(_, weights)| weights).sum()
    }

    pub fn set_layers(&mut self, bits: Bits) {
        let in_layers = self.all.iter_mut().filter(|matrix| matrix.layer.is_some());
        in_layers.for_each(|matrix| matrix.bits = bits);
    }

    pub fn set_all(&mut self, bits: Bits) {
        self.all.iter_mut().for_each(|matrix| matrix.bits = bits);
    }

    /// The mean width of each part.
    pub fn bits(&self) -> Parts<Bits> {
        let (mut weighted, mut weights) = (Parts::default(), Parts::default());
        for matrix in &self.all {
            *(matrix.part)(&mut weighted) += matrix.bits.0 * matrix.weights;
            *(matrix.part)(&mut weights) += matrix.weights;
        }
        let mean = |sum: f64, count: f64| Bits(figure::rounded(sum / count, 5));
        weighted.zip(weights, |sum, count| if count > 0.0 { mean(sum, count) } else { UNQUANTIZED })
    }
}

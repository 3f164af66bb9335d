//! Modifier: unlike cards in one computer.

use super::deployment::Deployment;
use super::kernel::Kernel;
use crate::catalog::{Runtime, Setup, Split};
use std::ops::{Add, Mul};

impl<'a> Deployment<'a> {
    /// The share of the model on each card of `group`. llama.cpp goes by their memory, and the
    /// server engines give every card the same.
    pub fn card_share(&self, group: &Setup) -> f64 {
        match self.runtime {
            Runtime::Ggml => group.chip_capacity() / self.setup.capacity(),
            Runtime::Mlx | Runtime::Server => f64::from(self.setup.chips()).recip(),
        }
    }

    /// A time, from what it would be if all the cards were of one kind. In a layer split each card
    /// adds its share. In a tensor split all wait for the card that has most to read for its
    /// bandwidth.
    pub fn over_cards<T>(&self, time: impl Fn(&Self) -> T) -> T
    where
        T: Add<Output = T> + Mul<f64, Output = T>,
    {
        if !self.setup.is_mixed() {
            return time(self);
        }
        let on = |group: &'a Setup, cards: u32| {
            let kernel = Kernel::choose(self.config.format, self.shape, self.runtime, &group.chip);
            time(&Self { chip: &group.chip, kernel, ..*self })
                * (self.card_share(group) * f64::from(cards))
        };
        let others = self.setup.beside.iter();
        match self.linking.split {
            Split::Layer => others
                .fold(on(self.setup, self.setup.count), |sum, group| sum + on(group, group.count)),
            Split::Tensor => {
                let load = |group: &Setup| self.card_share(group) / group.chip.bandwidth.0;
                let slowest = others.fold(self.setup, |a, b| if load(b) > load(a) { b } else { a });
                on(slowest, self.setup.chips())
            }
        }
    }
}

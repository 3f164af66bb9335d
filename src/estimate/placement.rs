//! Which layers go on which chip, and which stay in system RAM. Layers are never cut in two.

use super::deployment::Deployment;
use super::{Spill, largest};
use crate::catalog::{Runtime, Setup};
use crate::units::Bytes;

/// One chip of a layer split, or the chips that share a layer in a tensor split.
#[derive(Clone, Copy, Debug)]
pub struct Stage<'a> {
    pub group: &'a Setup,
    /// What is left for weights and caches.
    pub room: Bytes,
    pub layers: u32,
    pub weights: Bytes,
    pub caches: Bytes,
}

/// What has to be found room for.
#[derive(Clone, Copy, Debug)]
pub struct Load {
    /// Of all the layers and users.
    pub caches: Bytes,
    /// On each chip.
    pub buffers: Bytes,
    pub spill: Spill,
    pub is_raised: bool,
}

impl Stage<'_> {
    fn excess(&self) -> Bytes {
        self.weights + self.caches - self.room
    }
}

impl<'a> Deployment<'a> {
    /// The input embedding, which llama.cpp leaves in the RAM of a card's host.
    pub fn host_embedding(&self) -> Bytes {
        let stays = self.runtime == Runtime::Ggml && self.chip.is_card();
        if stays { self.stored.input } else { Bytes(0.0) }
    }

    /// By how much the fullest chip overflows at best, which is not above zero if all fits.
    pub fn overflow(&self, load: Load) -> Bytes {
        Self::worst(&self.fill(load, false))
    }

    /// The stages with their layers: as evenly full as whole layers allow.
    pub fn stages(&self, load: Load) -> Vec<Stage<'a>> {
        let even = self.fill(load, true);
        let is_usable = Self::worst(&even).0 <= 0.0 || self.overflow(load).0 > 0.0;
        if is_usable { even } else { self.fill(load, false) }
    }

    /// The fewest layers in RAM with which the rest fits, or else all of them. Experts go first,
    /// because a token reads few of them.
    pub fn least_spill(&self, load: Load) -> Spill {
        // A server engine's caches stay on the card, so it needs a layer there to count them in.
        let kept = if self.runtime == Runtime::Ggml { 0.0 } else { 1.0 };
        let steps = (self.shape.experts.layers + self.shape.blocks - kept) as u32;
        let overflows = |step| self.overflow(Load { spill: self.spill_at(step), ..load }).0 > 0.0;
        self.spill_at((largest(steps, overflows) + 1).min(steps))
    }

    fn worst(stages: &[Stage]) -> Bytes {
        stages.iter().map(Stage::excess).fold(Bytes(f64::MIN), Bytes::max)
    }

    /// Gives each stage in turn its layers, and the last whatever is left.
    fn fill(&self, load: Load, evenly: bool) -> Vec<Stage<'a>> {
        let mut stages = self.empty_stages(load);
        let (blocks, last) = (self.shape.blocks as u32, stages.len() - 1);
        let on_chips = load.caches * (1.0 - self.cache_share_in_ram(load.spill));
        let cache = on_chips / f64::from(blocks - load.spill.layers).max(1.0);
        let (projector, image_buffers) = self.for_images();
        stages[0].weights += self.stored.input - self.host_embedding() + projector;
        stages[0].room = stages[0].room - image_buffers;
        stages[last].weights += self.stored.output + self.drafter_weights();
        let mut next = load.spill.layers;
        let from =
            |layer: u32| self.weights_from(layer, load.spill) + cache * f64::from(blocks - layer);
        let mut free: Bytes = stages.iter().map(|stage| stage.room - stage.weights).sum();
        for (index, stage) in stages.iter_mut().enumerate() {
            let room = stage.room - stage.weights;
            let fair = if evenly { from(next) * (room / free) } else { Bytes(f64::MAX) };
            let taken = |layers: u32| from(next) - from(next + layers);
            let suits = |layers: u32| {
                taken(layers) <= room && (taken(layers) + taken(layers - 1)) / 2.0 <= fair
            };
            stage.layers =
                if index == last { blocks - next } else { largest(blocks - next, suits) };
            stage.caches = cache * f64::from(stage.layers);
            stage.weights += taken(stage.layers) - stage.caches;
            (next, free) = (next + stage.layers, free - room);
        }
        stages
    }

    /// Stages past one for each layer and one for the output table would hold nothing.
    fn empty_stages(&self, load: Load) -> Vec<Stage<'a>> {
        let limit = |group: &Setup| self.chip_limit(group, load.is_raised);
        let smallest = self.setup.groups().map(limit).fold(Bytes(f64::MAX), Bytes::min);
        // The server engines give every card the same, so the smallest decides.
        let room = |group| if self.runtime == Runtime::Ggml { limit(group) } else { smallest } - load.buffers;
        let stage =
            |group, room| Stage { group, room, layers: 0, weights: Bytes(0.0), caches: Bytes(0.0) };
        if self.linking.stages == 1.0 || self.chip.is_sram() {
            let all = self.setup.groups().map(|group| room(group) * f64::from(group.count)).sum();
            return vec![stage(self.setup, all)];
        }
        let of_group = |group: &'a Setup| {
            let stages = (f64::from(group.count) / self.linking.width).round() as usize;
            std::iter::repeat_n(stage(group, room(group) * self.linking.width), stages)
        };
        self.setup.groups().flat_map(of_group).take(self.shape.blocks as usize + 1).collect()
    }

    /// The weights on the chips, from layer `first` to the last. The first layers are those whose
    /// experts stay in RAM.
    fn weights_from(&self, first: u32, spill: Spill) -> Bytes {
        let rest = 1.0 - f64::from(first) / self.shape.blocks;
        (self.stored.mixers + self.stored.dense) * rest
            + self.stored.experts * rest.min(1.0 - self.expert_share(spill))
    }
}

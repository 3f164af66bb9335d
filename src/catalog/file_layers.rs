//! A model's layers as llama.cpp's flags count them, both ways.

use super::Shape;

impl Shape {
    /// The value of `-ngl` that leaves `in_ram` whole layers in system RAM. It counts the output
    /// table as a layer, and puts that on the card first.
    pub fn gpu_layers_flag(&self, in_ram: u32) -> u32 {
        (self.file_layers() * (self.blocks - f64::from(in_ram)) / self.blocks) as u32 + 1
    }

    pub fn layers_left_by(&self, gpu_layers_flag: u32) -> u32 {
        let all = self.file_layers();
        let on_cards = f64::from(gpu_layers_flag.saturating_sub(1)).min(all);
        (self.blocks * (all - on_cards) / all).ceil() as u32
    }

    /// The value of `--n-cpu-moe` that leaves the experts of `in_ram` layers in system RAM. It counts
    /// from the first layer, whether that has experts or not.
    pub fn cpu_moe_flag(&self, in_ram: u32) -> u32 {
        let (all, skipped) = (self.file_layers(), self.leading_dense_layers());
        (skipped + ((all - skipped) * f64::from(in_ram) / self.experts.layers).ceil()) as u32
    }

    /// How many layers' experts are in system RAM, from the share that is there of each layer.
    pub fn expert_layers_in(&self, shares: &[f64]) -> u32 {
        let (all, skipped) = (self.file_layers(), self.leading_dense_layers());
        let moved: f64 = shares.iter().take(all as usize).skip(skipped as usize).sum();
        (moved * self.experts.layers / (all - skipped)).round() as u32
    }

    /// Where a model's blocks do not each have a feed-forward part, those parts are layers of their
    /// own.
    fn file_layers(&self) -> f64 {
        let feed_forward = self.dense.layers + self.experts.layers;
        if feed_forward < self.blocks { self.blocks + feed_forward } else { self.blocks }
    }

    /// A few layers without experts come first. Many take turns with the others.
    fn leading_dense_layers(&self) -> f64 {
        let (all, experts) = (self.file_layers(), self.experts.layers);
        if experts > 0.75 * all { (all - experts).max(0.0) } else { 0.0 }
    }
}

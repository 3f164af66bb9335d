//! The cost of looking back over the context, in closed form so that length costs nothing.

use super::constants::Constant::*;
use super::deployment::Deployment;
use super::pass::Work;
use crate::catalog::{Attention, Runtime};
use crate::units::{Bytes, Flops, Seconds};

/// The mean number of cache entries that tokens at positions `from` to `to` attend to.
fn mean_entries(group: &Attention, sparse: bool, from: f64, to: f64) -> f64 {
    let per_token = group.entries_per_token();
    let limits = [group.window, if sparse { group.top / per_token } else { 0.0 }];
    let reach = limits.into_iter().filter(|&limit| limit > 0.0).fold(to, f64::min).max(0.0);
    let bend = reach.max(from);
    let growing = (bend - from) * (from + bend) / 2.0;
    (growing + (to - bend) * reach) / (to - from) * per_token
}

impl Deployment<'_> {
    /// Attention and recurrence for the prompt tokens at positions `from` to `to`.
    pub fn prefill_attention(&self, from: f64, to: f64) -> Seconds {
        self.over_cards(|cards| cards.prefill_attention_on_like_cards(from, to))
    }

    fn prefill_attention_on_like_cards(&self, from: f64, to: f64) -> Seconds {
        let runtime = self.runtime;
        let operations = |group: Attention| {
            // llama.cpp attends in the latent space; the others expand it first, which is less work.
            let expands = group.expanded > 0.0 && runtime != Runtime::Ggml;
            let size = if expands { group.expanded } else { group.key + group.value };
            // Desktop engines mask the entries that sparse attention drops, but still score them.
            let entries = mean_entries(&group, runtime == Runtime::Server, from, to);
            2.0 * group.layers * group.heads * size * entries
        };
        let per_token = Flops(self.attention().map(operations).sum());
        let efficiency = self.constants[PrefillAttentionEfficiency] * self.compute_left();
        let attending = per_token / (self.chip.compute * (efficiency * self.linking.width));
        (attending + self.recurrence() + self.stored_scores(from, to)) * (to - from)
    }

    /// Without flash attention, every score makes trips to memory.
    fn stored_scores(&self, from: f64, to: f64) -> Seconds {
        if self.config.settings.flash_attention || self.runtime != Runtime::Ggml {
            return Seconds(0.0);
        }
        let scores =
            |group: Attention| group.layers * group.heads * mean_entries(&group, false, from, to);
        let scores: f64 = self.attention().map(scores).sum();
        Bytes(scores * self.constants[ScoreBytes]) / self.bandwidth()
    }

    /// One step's attention for `users` who each try `tokens` tokens, averaged over positions
    /// `from` to `to`.
    pub fn decode_attention(&self, from: f64, to: f64, users: f64, tokens: f64) -> Work {
        self.over_cards(|cards| cards.decode_attention_on_like_cards(from, to, users, tokens))
    }

    fn decode_attention_on_like_cards(&self, from: f64, to: f64, users: f64, tokens: f64) -> Work {
        // The caches of layers in RAM are read by the CPU.
        let on_chip = self.chip_bandwidth() * self.constants[CacheEfficiency];
        let slowdown = (on_chip / self.host_rate() - 1.0).max(0.0);
        let bandwidth = on_chip / (1.0 + slowdown * self.cache_share_in_ram(self.spill));
        // Only the server engines put a single token's attention on the matrix units.
        let peak = match self.runtime {
            Runtime::Server => self.chip.compute * self.linking.width,
            Runtime::Ggml | Runtime::Mlx => self.vector_compute(),
        };
        let is_in_blocks = self.config.kv.is_in_blocks();
        let unpacking = if is_in_blocks { self.constants[QuantizedCacheCost] } else { 1.0 };
        let compute = peak * (self.constants[DecodeAttentionEfficiency] / unpacking);
        let attend = |group: Attention| {
            let entries = users * group.layers * mean_entries(&group, true, from, to);
            let bytes = entries * group.entry_elements() * self.config.kv.bytes_per_element();
            let operations = 2.0 * entries * tokens * group.heads * (group.key + group.value);
            let reading = Bytes(bytes / self.linking.cache_ways(&group)) / bandwidth;
            let cost = if group.latent { self.constants[LatentAttentionCost] } else { 1.0 };
            self.blend(reading, Flops(operations * cost) / compute)
        };
        // A recurrent state is read and written back.
        let state = self.shape.recurrent.state_bytes() * (2.0 * users / self.linking.width);
        let recurring = self.blend(state / bandwidth, self.recurrence() * (users * tokens));
        self.attention().map(attend).fold(recurring, |sum, work| sum + work)
    }

    fn recurrence(&self) -> Seconds {
        let layers = self.shape.recurrent;
        Flops(layers.layers * layers.state * self.constants[RecurrentWork]) / self.vector_compute()
    }
}

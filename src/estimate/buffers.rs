//! What each engine takes of a chip besides weights and caches, and how much of the chip it uses.
//! `docs/engines.md` gives the source and status of each figure.

use super::Request;
use super::deployment::Deployment;
use crate::catalog::{Attention, Engine, KvFormat, LinkKind, Os, Platform, Runtime, Setup};
use crate::units::Bytes;

const NOTHING: Bytes = Bytes(0.0);
const GIB: Bytes = Bytes::from_gib(1.0);

/// What the driver and the kernels take on each chip.
const GGML_RUNTIME: Bytes = Bytes::from_gib(0.25);
const MLX_RUNTIME: Bytes = GIB;
const SERVER_RUNTIME: Bytes = Bytes::from_gib(0.5);
/// The share of the weights that MLX and SRAM chips are taken to need on top.
const SLACK: f64 = 0.02;

/// Bytes of intermediate results, for each token of a pass and each number of the hidden vector.
const GGML_ACTIVATIONS: f64 = 48.0;
const SERVER_ACTIVATIONS: f64 = 32.0;
/// Bytes that vLLM's sampler takes for each running request and each token of the vocabulary.
const SAMPLER: f64 = 38.0;

/// What llama.cpp leaves free on each card when it chooses the context or the layers itself.
pub const GGML_MARGIN: Bytes = GIB;
/// That margin is paid for with context, so a short context gives up only this share of its cache.
const GGML_MARGIN_SHARE: f64 = 1.0 / 6.0;

/// The sizes of head for which MLX has a kernel that stores no attention scores.
const MLX_FUSED_HEADS: [f64; 3] = [64.0, 80.0, 128.0];

/// What Windows keeps of a card, beyond Linux.
const WINDOWS_RESERVE: Bytes = Bytes::from_gib(0.75);
/// What Ollama keeps free beside a projector, for the work on an image.
const IMAGE_BUFFERS: Bytes = GIB;
/// A server's own processes, where they share the GPU's memory.
const SERVER_PROCESSES: Bytes = Bytes::from_gib(4.0);
/// The most of such memory that a server takes unless it is told to.
const UNIFIED_SHARE: f64 = 0.9;

impl Deployment<'_> {
    /// On each chip, for `users` at once whose attention caches take `caches` in all.
    pub fn buffers(&self, request: Request, users: f64, caches: Bytes) -> Bytes {
        let chips = f64::from(self.setup.chips());
        let slack = (self.stored.sum() + self.drafter_weights()) * (SLACK / chips);
        match self.runtime {
            _ if self.chip.is_sram() => slack,
            Runtime::Ggml => self.ggml_buffers(request, users) + self.ggml_margin(caches / chips),
            Runtime::Mlx => MLX_RUNTIME + slack + self.mlx_scores(request),
            Runtime::Server => self.server_buffers(),
        }
    }

    /// The projector's weights and its buffers, which are both on the first chip.
    pub fn for_images(&self) -> (Bytes, Bytes) {
        self.projector.map_or((NOTHING, NOTHING), |weights| (weights, IMAGE_BUFFERS))
    }

    /// Ollama cannot be told to use the margin.
    pub fn ggml_margin(&self, caches_on_a_chip: Bytes) -> Bytes {
        match self.engine {
            Engine::Ollama => GGML_MARGIN,
            _ => GGML_MARGIN.min(caches_on_a_chip * GGML_MARGIN_SHARE),
        }
    }

    /// A pass's results and its 16-bit mask, again for a drafter, and a 16-bit copy of one layer's
    /// cache where that is quantized.
    fn ggml_buffers(&self, request: Request, users: f64) -> Bytes {
        let (tokens, context) = (f64::from(self.micro_batch()), self.allocated(request));
        let pass = Bytes(
            tokens.min(context * users) * (self.shape.hidden * GGML_ACTIVATIONS + context * 2.0),
        );
        let passes = if self.config.speculation.is_on() { 2.0 } else { 1.0 };
        let widest =
            self.attention().map(|group| group.one_layer(context)).fold(NOTHING, Bytes::max);
        let copy = if self.config.kv == KvFormat::F16 {
            NOTHING
        } else {
            widest * (users / self.linking.width)
        };
        GGML_RUNTIME + pass * passes + copy
    }

    /// Without a fused kernel, one layer's scores for a whole pass are in memory at once.
    fn mlx_scores(&self, request: Request) -> Bytes {
        let longest_prompt = request.prompt.max(self.config.context.unwrap_or(0));
        let tokens = f64::from(self.micro_batch().min(longest_prompt));
        let is_fused = |group: &Attention| {
            !group.latent && MLX_FUSED_HEADS.contains(&group.key) && self.config.kv == KvFormat::F16
        };
        let scores = |group: Attention| {
            let reach = if group.window > 0.0 { group.window + tokens } else { f64::INFINITY };
            let entries = reach.min(self.allocated(request)) * group.entries_per_token();
            Bytes(group.heads / self.linking.width * tokens * entries * 2.0)
        };
        self.attention().filter(|group| !is_fused(group)).map(scores).fold(NOTHING, Bytes::max)
    }

    /// What comes out of a server's share. SGLang's activations lie outside it.
    fn server_buffers(&self) -> Bytes {
        let exchanges = match self.link().kind {
            _ if self.setup.chips() == 1 => 0.0,
            LinkKind::Pcie => 0.4,
            LinkKind::Fabric => 2.0,
            LinkKind::Ethernet | LinkKind::Thunderbolt => 8.0,
        };
        let processes = if self.chip.is_card() { NOTHING } else { SERVER_PROCESSES };
        let activations = if self.engine == Engine::Sglang { NOTHING } else { self.server_peak() };
        SERVER_RUNTIME + Bytes::from_gib(exchanges) + processes + activations
    }

    /// The larger of a full pass and of sampling for a full batch, which vLLM tries at its start.
    fn server_peak(&self) -> Bytes {
        let pass = f64::from(self.micro_batch()) * self.shape.hidden * SERVER_ACTIVATIONS;
        let vocabulary = self.shape.output / self.shape.hidden;
        let sampling = f64::from(self.launch.max_running) * vocabulary * SAMPLER;
        Bytes(if self.engine == Engine::Vllm { pass.max(sampling) } else { pass })
    }

    /// What the GPU may use of one chip of `group`: as it comes, or with its limit raised.
    pub fn chip_limit(&self, group: &Setup, is_raised: bool) -> Bytes {
        let (policy, gib) = (group.chip.memory_policy, group.chip_capacity().gib());
        let all = Bytes::from_gib(if is_raised {
            policy.raised_gib(gib)
        } else {
            policy.usable_gib(gib)
        });
        let all = match self.os() {
            Os::Windows if group.chip.is_card() => (all - WINDOWS_RESERVE).max(all / 2.0),
            Os::Windows => all.min(self.spare_ram(gib)),
            Os::Linux | Os::Macos => all,
        };
        self.share_in_use().map_or(all, |share| all * share)
    }

    /// The share of each chip that a server engine takes. Of unlike cards, the smallest decides.
    pub fn share_in_use(&self) -> Option<f64> {
        let usable = |group: &Setup| group.chip.memory_policy.usable_gib(group.memory_gib);
        let smallest = self.setup.groups().map(usable).fold(f64::MAX, f64::min);
        self.gpu_share(Bytes::from_gib(smallest))
    }

    /// The share that a server engine takes of a chip on which the GPU may use `all`.
    fn gpu_share(&self, all: Bytes) -> Option<f64> {
        if self.runtime != Runtime::Server || self.chip.is_sram() {
            return None;
        }
        let leaving = |free: Bytes| ((1.0 - free / all) * 100.0).floor().max(10.0) / 100.0;
        let (peak, platform) = (self.server_peak(), self.chip.family.platform);
        let (most, usual) = if self.engine == Engine::Sglang {
            let by_pass =
                Bytes::from_gib(1.5 * f64::from(self.micro_batch().max(2048)) / 1024.0) + GIB;
            let least = Bytes::from_gib(if all.gib() > 60.0 { 10.0 } else { 0.0 });
            (leaving(peak + SERVER_RUNTIME), leaving(by_pass.max(least)))
        } else {
            let least = Bytes::from_gib(if platform == Platform::Rocm { 3.0 } else { 1.0 });
            let usual =
                if matches!(platform, Platform::Cuda | Platform::Rocm) { 1.0 } else { 0.92 };
            (leaving(least.max(peak * 0.75)), usual)
        };
        let usual = if self.chip.is_card() { usual } else { usual.min(UNIFIED_SHARE) };
        Some(self.config.gpu_share.unwrap_or(usual).min(most))
    }
}

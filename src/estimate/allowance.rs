//! What a server is started with beyond the job: a longer context, and room for earlier prompts.
//! Both come out of spare memory alone, so neither changes a figure of the estimate.

use super::memory::TIGHT;
use super::{Deployment, Fit, Memory, Request, largest};
use crate::catalog::Runtime;
use crate::units::Bytes;
use std::mem::discriminant;

/// A context grows in steps of this many tokens, up to the longest that agents' makers advise.
const CONTEXT_STEP: u32 = 1024;
const ROOMY_CONTEXT: u32 = 131_072;

/// A server refuses a context that its pool cannot hold, and a real pool has been 13% under ours.
const POOL_SHARE: f64 = 0.8;
/// The RAM that llama.cpp gets for earlier prompts, unless its fewest checkpoints need more.
const PROMPT_RAM: Bytes = Bytes::from_gib(4.0);

/// The engines' own limits: checkpoints for each user in llama.cpp, and caches in all in MLX.
const GGML_CHECKPOINTS: f64 = 32.0;
const MLX_CACHES: f64 = 10.0;
/// llama.cpp's own limit on idle conversations.
const GGML_PROMPT_RAM: Bytes = Bytes::from_gib(8.0);

#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// The tokens that each user may have, prompt and answer together.
    pub context: u32,
    /// With that context.
    pub memory: Memory,
    /// Saved states to resume a conversation from: llama.cpp's checkpoints for each user, or MLX's
    /// caches. `None` where the engine saves none outside its caches.
    pub saved_states: Option<u32>,
    /// The RAM in which llama.cpp keeps idle conversations.
    pub prompt_ram: Bytes,
    /// Whether llama.cpp's own limits on those two could take more RAM than is spare.
    pub is_short_of_ram: bool,
}

/// How much of a conversation an engine can take up again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PromptCache {
    /// Whether it can go on from the end of the last answer.
    pub keeps_last: bool,
    /// How many turns it can go back, when the history has changed since.
    pub turns_back: u32,
}

impl PromptCache {
    pub const WHOLE: Self = Self { keeps_last: true, turns_back: u32::MAX };
}

impl Deployment<'_> {
    /// The longest round context that moves no layer, needs no higher limit and sends nobody to the
    /// queue. It is never less than `job`.
    pub fn allowance(&self, job: Request) -> Allowance {
        let needed = self.memory(job);
        let with = |tokens: f64| self.memory(Request { prompt: tokens as u32, answer: 0, ..job });
        let costs_nothing = |steps: u32| {
            let tokens = f64::from(steps * CONTEXT_STEP);
            let memory = with(if needed.pool.is_some() { tokens / POOL_SHARE } else { tokens });
            discriminant(&memory.fit) == discriminant(&needed.fit)
                && (memory.load.spill, memory.running) == (needed.load.spill, needed.running)
                && self.leaves_room(&memory)
        };
        let built_for = Some(self.shape.context as u32).filter(|&tokens| tokens > 0);
        let most = built_for.map_or(ROOMY_CONTEXT, |tokens| tokens.min(ROOMY_CONTEXT));
        let grown = largest(most / CONTEXT_STEP, costs_nothing) * CONTEXT_STEP;
        let (context, memory) = match self.allocated(job) as u32 {
            least if least >= grown => (least, needed),
            _ => (grown, with(grown.into())),
        };

        let (saved_states, prompt_ram) = self.room_for_prompts(&memory);
        let by_default = GGML_PROMPT_RAM
            + self.saved_state(&memory) * (GGML_CHECKPOINTS * f64::from(memory.running));
        let is_short_of_ram = self.spare_for_prompts(&memory) < by_default;
        Allowance { context, memory, saved_states, prompt_ram, is_short_of_ram }
    }

    /// A plain cache can be cut back to any token. Windows and recurrent layers go back only to a saved
    /// state, of which a turn makes two; the servers keep the latest.
    pub fn prompt_cache(&self, memory: &Memory) -> PromptCache {
        let saved = self.room_for_prompts(memory).0;
        let each =
            saved.map(
                |states| {
                    if self.runtime == Runtime::Mlx { states / memory.running } else { states }
                },
            );
        match each {
            Some(0) if self.runtime == Runtime::Mlx => {
                PromptCache { keeps_last: false, turns_back: 0 }
            }
            _ if self.rewinds() => PromptCache::WHOLE,
            each => {
                PromptCache { keeps_last: true, turns_back: each.map_or(1, |states| states / 2) }
            }
        }
    }

    fn rewinds(&self) -> bool {
        self.shape.recurrent.layers == 0.0 && self.attention().all(|group| group.window == 0.0)
    }

    /// The saved states and the RAM of an [`Allowance`].
    fn room_for_prompts(&self, memory: &Memory) -> (Option<u32>, Bytes) {
        let (state, users) = (self.saved_state(memory), f64::from(memory.running));
        let (spare, least) = (self.spare_for_prompts(memory), self.least_saved(memory));
        let (saved_states, prompt_ram) = match self.runtime {
            Runtime::Ggml if state.0 > 0.0 => {
                let room = (PROMPT_RAM.min(spare) / 2.0).max(least).min(spare);
                let each = (room / (state * users) + 1e-9).floor().min(GGML_CHECKPOINTS);
                (Some(each), PROMPT_RAM.min(spare) - state * (each * users))
            }
            Runtime::Ggml => (None, PROMPT_RAM.min(spare)),
            Runtime::Mlx => (Some((spare / state).min(MLX_CACHES.max(least / state))), Bytes(0.0)),
            Runtime::Server => (None, Bytes(0.0)),
        };
        (saved_states.map(|count| count as u32), prompt_ram.max(Bytes(0.0)))
    }

    fn leaves_room(&self, memory: &Memory) -> bool {
        let chips = f64::from(self.setup.chips());
        let margin = match self.runtime {
            Runtime::Ggml => self.ggml_margin(memory.caches / chips),
            Runtime::Mlx | Runtime::Server => Bytes(0.0),
        };
        // With offload, each card keeps its whole margin already.
        let is_offloaded = matches!(memory.fit, Fit::Offload { .. });
        (is_offloaded || (memory.room() - memory.needed()) / chips + margin >= TIGHT)
            && self.spare_for_prompts(memory) >= self.least_saved(memory)
            && (self.runtime == Runtime::Server || self.ram_to_spare(memory).0 >= 0.0)
    }

    /// The size of one saved state. llama.cpp saves only the layers that it cannot rewind.
    fn saved_state(&self, memory: &Memory) -> Bytes {
        match self.runtime {
            Runtime::Ggml => {
                let windows = self.attention().filter(|group| group.window > 0.0);
                let sizes = windows.map(|group| self.cache_of(group, f64::MAX));
                sizes.sum::<Bytes>() + self.shape.recurrent.state_bytes()
            }
            Runtime::Mlx => memory.one_cache,
            Runtime::Server => Bytes(0.0),
        }
    }

    /// With less than this saved, each turn of a conversation reads all of it again. A model that
    /// cannot be rewound needs a state from before the last answer too.
    fn least_saved(&self, memory: &Memory) -> Bytes {
        self.saved_state(memory)
            * (f64::from(memory.running) * if self.rewinds() { 1.0 } else { 2.0 })
    }

    /// MLX keeps earlier prompts in the GPU's memory, and llama.cpp in the first computer's RAM.
    fn spare_for_prompts(&self, memory: &Memory) -> Bytes {
        let spare = match self.runtime {
            Runtime::Ggml => self.ram_to_spare(memory),
            Runtime::Mlx | Runtime::Server => memory.room() - memory.needed(),
        };
        spare.max(Bytes(0.0))
    }
}

//! Whether the model fits, and in how much of the memory on the box.

use super::buffers::GGML_MARGIN;
use super::deployment::Deployment;
use super::placement::Load;
use super::{Request, Spill};
use crate::catalog::{Attention, ChipKind, MemoryPolicy, Os, Runtime};
use crate::units::Bytes;

/// llama.cpp allocates its caches in steps of this many tokens.
const GGML_PADDING: f64 = 256.0;
/// With less than this free on each GPU, a desktop or a slightly larger file can tip it over.
pub(super) const TIGHT: Bytes = Bytes::from_gib(0.5);

/// Assumed for a card's host whose RAM is not given.
const HOST_RAM_GIB: f64 = 32.0;
/// Assumed: weights that the CPU reads are mapped from their file and not locked, so the system can
/// take back this much of them when it needs to.
const UNWIRED: Bytes = Bytes::from_gib(1.0);

/// Converts into its name in the JSON document.
#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Fit {
    Yes,
    /// Only once the operating system's limit on GPU memory is raised.
    RaiseLimit,
    Offload {
        /// The weights that leave the card for system RAM.
        spilled: Bytes,
        /// Those, with the input embedding and the caches of whole layers.
        in_ram: Bytes,
    },
    No {
        shortfall: Bytes,
    },
}

impl Fit {
    pub fn fits(self) -> bool {
        !matches!(self, Self::No { .. })
    }

    pub fn shortfall(self) -> Bytes {
        if let Self::No { shortfall } = self { shortfall } else { Bytes(0.0) }
    }

    pub fn spilled(self) -> Bytes {
        if let Self::Offload { spilled, .. } = self { spilled } else { Bytes(0.0) }
    }
}

/// Summed over the chips of a set-up.
#[derive(Clone, Copy, Debug)]
pub struct Memory {
    /// The model's own weights, as they are downloaded.
    pub file: Bytes,
    /// A drafter's and a projector's included.
    pub weights: Bytes,
    /// The part of them that stays in the host's RAM however much room the card has.
    pub host_embedding: Bytes,
    /// One user's KV cache and recurrent state, counted once.
    pub one_cache: Bytes,
    /// Those of all running users, with a drafter's and the copies that a tensor split makes.
    pub caches: Bytes,
    pub buffers: Bytes,
    pub capacity: Bytes,
    /// What the engine may use as the machine comes.
    pub usable: Bytes,
    /// What it may use once the limit is raised.
    pub raised: Bytes,
    /// The users whose requests run at once. Any others queue.
    pub running: u32,
    /// What a server engine has left for caches. The others allocate only what they are told to.
    pub pool: Option<Bytes>,
    pub load: Load,
    pub fit: Fit,
    /// Whether it fits on the GPU with almost nothing to spare.
    pub is_tight: bool,
}

impl Memory {
    /// What the chips would have to hold with nothing offloaded.
    pub fn needed(&self) -> Bytes {
        self.weights - self.host_embedding + self.caches + self.buffers
    }

    /// What the engine may use, with the limit as this fit has it.
    pub fn room(&self) -> Bytes {
        if self.load.is_raised { self.raised } else { self.usable }
    }
}

impl Deployment<'_> {
    /// Whether the engine starts and the request fits, perhaps with offload or a raised limit.
    pub fn runs(&self, request: Request) -> bool {
        self.is_allowed() && self.holds(request)
    }

    /// Whether the request fits, whatever the engine's rules say.
    pub fn holds(&self, request: Request) -> bool {
        self.memory(request).fit.fits()
    }

    /// The tokens that are set aside for one user.
    pub fn allocated(&self, request: Request) -> f64 {
        self.padded(request.context().max(self.config.context.unwrap_or(0).into()))
    }

    pub fn memory(&self, request: Request) -> Memory {
        let (tokens, state) = (self.allocated(request), self.shape.recurrent.state_bytes());
        let one_cache =
            self.attention().map(|group| self.cache_of(group, tokens)).sum::<Bytes>() + state;
        let copies =
            self.attention().map(|group| self.cache_of(group, tokens) * self.extra_copies(&group));
        let attention = one_cache - state + copies.sum();
        let per_user = attention + state + self.drafter_cache(attention + state, tokens);

        // A server starts once one request fits, and keeps the users beyond its pool waiting.
        let has_pool = self.runtime == Runtime::Server && !self.chip.is_sram();
        let wanted = f64::from(request.users.min(self.launch.max_running));
        let users = if has_pool { 1.0 } else { wanted };
        let buffers = self.buffers(request, users, attention * users);
        let plain =
            Load { caches: per_user * users, buffers, spill: Spill::default(), is_raised: false };
        let (fit, load) = self.fit(plain, attention * users);

        let pool = has_pool.then(|| (per_user + self.spare(load)).max(Bytes(0.0)));
        let running = pool.map_or(wanted, |pool| (pool / per_user).floor().min(wanted).max(1.0));
        let limit = |is_raised| {
            let groups = self.setup.groups();
            groups.map(|group| self.chip_limit(group, is_raised) * f64::from(group.count)).sum()
        };
        let (projector, image_buffers) = self.for_images();
        let memory = Memory {
            file: self.stored.sum(),
            weights: self.stored.sum() + self.drafter_weights() + projector,
            host_embedding: self.host_embedding(),
            one_cache,
            caches: per_user * running,
            buffers: buffers * f64::from(self.setup.chips()) + image_buffers,
            capacity: self.setup.capacity(),
            usable: limit(false),
            raised: limit(true),
            running: running as u32,
            pool,
            load: Load { caches: per_user * running, ..load },
            fit,
            is_tight: false,
        };
        Memory { is_tight: self.is_tight(&memory), ..memory }
    }

    /// A server fills its share whatever the model, and a CPU has no limit but the RAM.
    fn is_tight(&self, memory: &Memory) -> bool {
        let can_be = self.runtime != Runtime::Server
            && !matches!(self.chip.kind, ChipKind::Cpu | ChipKind::Sram);
        can_be
            && matches!(memory.fit, Fit::Yes | Fit::RaiseLimit)
            && memory.room() - memory.needed() < TIGHT * f64::from(self.setup.chips())
    }

    /// The first way that `plain` fits: as it is, with the limit raised, or with layers in RAM.
    fn fit(&self, plain: Load, attention: Bytes) -> (Fit, Load) {
        let raised = Load { is_raised: true, ..plain };
        let shortfall = match self.overflow(plain) {
            Bytes(..=0.0) => return (Fit::Yes, plain),
            _ => self.overflow(raised),
        };
        if shortfall.0 <= 0.0 {
            return (Fit::RaiseLimit, raised);
        }
        if !self.can_offload() {
            return (Fit::No { shortfall }, raised);
        }
        let roomy = Load { buffers: plain.buffers + self.offload_buffers(attention), ..raised };
        let spill = self.least_spill(roomy);
        let (load, spilled) = (Load { spill, ..roomy }, self.spilled(self.stored, spill).sum());
        let in_ram =
            spilled + self.host_embedding() + plain.caches * self.cache_share_in_ram(spill);
        let on_the_chip = self.overflow(load);
        let beyond_ram = match self.chip.is_card() {
            true => in_ram - self.spare_ram(self.config.offload.ram_gib),
            false => {
                let in_all = in_ram + self.chip_limit(self.setup, true) + on_the_chip;
                in_all - self.spare_ram(self.setup.memory_gib) - spilled.min(UNWIRED)
            }
        };
        let lacking = beyond_ram.max(Bytes(0.0)) + on_the_chip.max(Bytes(0.0));
        match lacking {
            Bytes(..=0.0) => (Fit::Offload { spilled, in_ram }, load),
            _ => (Fit::No { shortfall: lacking.min(shortfall) }, raised),
        }
    }

    /// What the system leaves of `gib` of RAM. Windows is never without its desktop.
    pub(super) fn spare_ram(&self, gib: f64) -> Bytes {
        Bytes::from_gib(match self.os() {
            Os::Windows => MemoryPolicy::spare_desktop_gib(gib),
            Os::Linux | Os::Macos => MemoryPolicy::spare_system_gib(gib),
        })
    }

    /// The RAM that `memory` leaves a computer beyond what its desktop needs. It is below zero where
    /// other programs would be crowded out. Linked machines are taken to have no other use.
    pub fn ram_to_spare(&self, memory: &Memory) -> Bytes {
        let desktop = |gib| Bytes::from_gib(MemoryPolicy::spare_desktop_gib(gib));
        let (ram, chips) = (self.config.offload, f64::from(self.setup.chips()));
        match memory.fit {
            _ if chips > 1.0 && !self.chip.is_card() => {
                self.spare_ram(self.setup.memory_gib) - memory.needed() / chips
            }
            _ if !self.chip.is_card() => desktop(self.setup.memory_gib) - memory.needed(),
            Fit::Offload { in_ram, .. } => desktop(ram.ram_gib) - in_ram,
            _ => {
                desktop(if ram.is_on() { ram.ram_gib } else { HOST_RAM_GIB })
                    - memory.host_embedding
            }
        }
    }

    /// With RAM to spill into, llama.cpp keeps its whole margin. It also needs room for the matrix
    /// that it is copying to the card, which is about a third of a layer.
    fn offload_buffers(&self, attention: Bytes) -> Bytes {
        if self.runtime != Runtime::Ggml || !self.chip.is_card() {
            return Bytes(0.0);
        }
        let kept = self.ggml_margin(attention / f64::from(self.setup.chips()));
        GGML_MARGIN - kept + self.stored.in_layers() / self.shape.blocks / 3.0
    }

    /// What is left for more caches once `load` is placed, going by the fullest stage.
    fn spare(&self, load: Load) -> Bytes {
        let stages = self.stages(load);
        let with_layers = stages.iter().filter(|stage| stage.caches.0 > 0.0);
        let spare = with_layers.map(|stage| {
            (stage.room - stage.weights - stage.caches) * (load.caches / stage.caches)
        });
        spare.reduce(Bytes::min).unwrap_or_default()
    }

    /// One user's cache in a group of layers. llama.cpp keeps one pass beyond a window.
    pub(super) fn cache_of(&self, group: Attention, tokens: f64) -> Bytes {
        let pass = if self.runtime == Runtime::Ggml { self.micro_batch().into() } else { 0.0 };
        group.cache(tokens, self.config.kv, self.padded(group.window + pass) - group.window)
    }

    fn extra_copies(&self, group: &Attention) -> f64 {
        // SRAM chips are so many that they share caches out by layer.
        let holders = if self.chip.is_sram() { 1.0 } else { self.linking.width };
        (holders / self.linking.cache_ways(group) - 1.0).max(0.0)
    }

    fn padded(&self, tokens: f64) -> f64 {
        if self.runtime == Runtime::Ggml {
            (tokens / GGML_PADDING).ceil() * GGML_PADDING
        } else {
            tokens
        }
    }
}

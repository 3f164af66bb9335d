//! The sets of chips and software that a fitted factor applies to.

use crate::catalog::{Chip, Engine, Family, Market, Platform, RunSettings, Runtime, data};
use std::str::FromStr;
use strum::{Display, EnumDiscriminants, EnumString, ParseError};

/// The id of the family whose design a chip has.
pub type Design = &'static str;

#[derive(Clone, Copy, Debug, PartialEq, Display, EnumDiscriminants)]
#[strum_discriminants(name(ScopeKind), derive(EnumString), strum(serialize_all = "kebab-case"))]
pub enum Scope {
    /// Holds a constant's global value, which the other scopes' factors multiply.
    #[strum(to_string = "all")]
    All,
    #[strum(to_string = "platform:{0}")]
    Platform(Platform),
    #[strum(to_string = "runtime:{0}")]
    Runtime(Runtime),
    #[strum(to_string = "stack:{0}/{1}")]
    Stack(Platform, Runtime),
    #[strum(to_string = "engine:{0}")]
    Engine(Engine),
    #[strum(to_string = "family:{0}")]
    Family(Design),
    /// llama.cpp through Vulkan, and not the maker's own backend.
    #[strum(to_string = "vulkan:{0}")]
    Vulkan(Platform),
    #[strum(to_string = "dies:{0}")]
    Dies(u8),
    /// Ollama's own runner and scheduler, on top of llama.cpp's kernels.
    #[strum(to_string = "ollama:{0}")]
    Ollama(Design),
    /// NVIDIA's Ampere cards, whose clocks and caches are well under those of the rest of their design.
    #[strum(to_string = "before-ada")]
    BeforeAda,
    /// Graphics chips without matrix units, other than Apple's.
    #[strum(to_string = "vector")]
    Vector,
    /// GPUs that share their power with a laptop's CPU.
    #[strum(to_string = "integrated")]
    Integrated,
    /// Software of 2023 and 2024.
    #[strum(to_string = "old")]
    Old,
    #[strum(to_string = "old-stack:{0}/{1}")]
    OldStack(Platform, Runtime),
    #[strum(to_string = "old-pair:{0}/{1}")]
    OldPair(Design, Runtime),
}

data::serde_as_text!(Scope);

impl FromStr for Scope {
    type Err = ParseError;
    fn from_str(text: &str) -> Result<Self, ParseError> {
        let unknown = ParseError::VariantNotFound;
        let design = |id| Family::with_id(id).map(|family| family.design.as_str()).ok_or(unknown);
        let (kind, names) = text.split_once(':').unwrap_or((text, ""));
        let (first, second) = names.split_once('/').unwrap_or((names, ""));
        Ok(match kind.parse()? {
            ScopeKind::All => Self::All,
            ScopeKind::Platform => Self::Platform(first.parse()?),
            ScopeKind::Runtime => Self::Runtime(first.parse()?),
            ScopeKind::Stack => Self::Stack(first.parse()?, second.parse()?),
            ScopeKind::Engine => Self::Engine(first.parse()?),
            ScopeKind::Family => Self::Family(design(first)?),
            ScopeKind::Vulkan => Self::Vulkan(first.parse()?),
            ScopeKind::Dies => Self::Dies(first.parse().map_err(|_| unknown)?),
            ScopeKind::Ollama => Self::Ollama(design(first)?),
            ScopeKind::BeforeAda => Self::BeforeAda,
            ScopeKind::Vector => Self::Vector,
            ScopeKind::Integrated => Self::Integrated,
            ScopeKind::Old => Self::Old,
            ScopeKind::OldStack => Self::OldStack(first.parse()?, second.parse()?),
            ScopeKind::OldPair => Self::OldPair(design(first)?, second.parse()?),
        })
    }
}

/// All that the constants depend on.
#[derive(Clone, Copy, PartialEq)]
pub struct Target {
    pub family: &'static Family,
    pub engine: Engine,
    pub vulkan: bool,
    pub old_build: bool,
    has_fp8: bool,
    is_integrated: bool,
}

impl Target {
    /// Unless a run says otherwise, llama.cpp uses Vulkan on AMD's desktop chips and integrated GPUs.
    pub fn of(chip: &Chip, engine: Engine, settings: RunSettings) -> Self {
        let (family, engine) = (chip.family, engine.backend(chip));
        let is_usual = chip.is_integrated()
            || (family.platform, family.market) == (Platform::Rocm, Market::Desktop);
        let vulkan = engine.runtime() == Runtime::Ggml && settings.vulkan.unwrap_or(is_usual);
        Self {
            family,
            engine,
            vulkan,
            old_build: settings.old_build,
            has_fp8: chip.fp8.is_some(),
            is_integrated: chip.is_integrated(),
        }
    }

    /// The scopes that it lies in, the global one first.
    pub fn scopes(self) -> Vec<Scope> {
        let engine = self.engine.kernels();
        let (family, runtime) = (self.family, engine.runtime());
        let mut scopes = vec![
            Scope::All,
            Scope::Platform(family.platform),
            Scope::Runtime(runtime),
            Scope::Stack(family.platform, runtime),
            Scope::Engine(engine),
            Scope::Family(&family.design),
        ];
        let is_a_pc_gpu =
            matches!(family.platform, Platform::Cuda | Platform::Rocm | Platform::Xpu);
        let further = [
            (self.vulkan, Scope::Vulkan(family.platform)),
            (family.dies > 1, Scope::Dies(family.dies)),
            (self.engine == Engine::Ollama, Scope::Ollama(&family.design)),
            (family.design == "geforce" && !self.has_fp8, Scope::BeforeAda),
            (is_a_pc_gpu && family.vector_share == 1.0, Scope::Vector),
            (self.is_integrated, Scope::Integrated),
        ];
        scopes.extend(further.into_iter().filter_map(|(applies, scope)| applies.then_some(scope)));
        if self.old_build {
            let stack = Scope::OldStack(family.platform, runtime);
            scopes.extend([Scope::Old, stack, Scope::OldPair(&family.design, runtime)]);
        }
        scopes
    }
}

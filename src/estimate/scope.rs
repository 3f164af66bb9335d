//! The sets of chips and software that a fitted factor applies to.

use crate::catalog::{Engine, Family, Market, Platform, Runtime, data};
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
    /// Each kind of engine is tuned for the chips that its users have.
    #[strum(to_string = "market:{0}/{1}")]
    Market(Market, Runtime),
    #[strum(to_string = "engine:{0}")]
    Engine(Engine),
    #[strum(to_string = "family:{0}")]
    Family(Design),
    #[strum(to_string = "pair:{0}/{1}")]
    Pair(Design, Engine),
    #[strum(to_string = "dies:{0}")]
    Dies(u8),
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
            ScopeKind::Market => Self::Market(first.parse()?, second.parse()?),
            ScopeKind::Engine => Self::Engine(first.parse()?),
            ScopeKind::Family => Self::Family(design(first)?),
            ScopeKind::Pair => Self::Pair(design(first)?, second.parse()?),
            ScopeKind::Dies => Self::Dies(first.parse().map_err(|_| unknown)?),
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
    pub old_build: bool,
}

impl Target {
    /// The scopes that it lies in, the global one first.
    pub fn scopes(self) -> Vec<Scope> {
        // Ollama runs llama.cpp's kernels, and has no runs of known length of its own.
        let engine = if self.engine == Engine::Ollama { Engine::LlamaCpp } else { self.engine };
        let (family, runtime) = (self.family, engine.runtime());
        let mut scopes = vec![
            Scope::All,
            Scope::Platform(family.platform),
            Scope::Runtime(runtime),
            Scope::Stack(family.platform, runtime),
            Scope::Market(family.market, runtime),
            Scope::Engine(engine),
            Scope::Family(&family.design),
            Scope::Pair(&family.design, engine),
        ];
        if family.dies > 1 {
            scopes.push(Scope::Dies(family.dies));
        }
        if self.old_build {
            let stack = Scope::OldStack(family.platform, runtime);
            scopes.extend([Scope::Old, stack, Scope::OldPair(&family.design, runtime)]);
        }
        scopes
    }
}

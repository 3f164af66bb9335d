//! The fitted constants. `assets/data/constants.csv` gives each one's unit, range and meaning.

use super::scope::{Scope, ScopeKind};
use crate::catalog::data::{self, shipped};
use crate::text::number;
use enum_map::{Enum, EnumMap};
use serde::{Deserialize, Serialize};
use std::str::FromStr;
use std::sync::LazyLock;
use strum::ParseError;

#[derive(Clone, Copy, Debug, PartialEq, Enum, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Constant {
    BandwidthEfficiency,
    CacheEfficiency,
    LayerCost,
    ExpertLayerCost,
    RecurrentLayerCost,
    LatentLayerCost,
    TailCost,
    UnpackWork,
    NestedUnpackWork,
    RepeatedUnpacking,
    ComputeEfficiency,
    WeightOnlyMath,
    NarrowMath,
    ExpertMath,
    TileTokens,
    ActivationBytes,
    PrefillAttentionEfficiency,
    ScoreBytes,
    DecodeAttentionEfficiency,
    RecurrentWork,
    RoutingSkew,
    RoutingEvenness,
    UnsharedTokens,
    Overlap,
    FabricExchange,
    PcieExchange,
    ThunderboltExchange,
    EthernetExchange,
    LinkEfficiency,
    HostSharing,
    PipelineOverlap,
    RequestOverhead,
    QueueShare,
    InStepShare,
    InStepGrouping,
    RamEfficiency,
    CoreBandwidth,
    CopyEfficiency,
    QuantizedCacheCost,
    DraftCost,
    UsualAcceptance,
    PowerCompute,
    PowerBandwidth,
    MathAgeing,
    HostCompute,
    HandoverCost,
    LatentAttentionCost,
    StagingEfficiency,
}

/// The values for one family and engine.
pub type Constants = EnumMap<Constant, f64>;

/// A row of `constants.csv`.
#[derive(Deserialize)]
pub struct Definition {
    name: Constant,
    /// The value before any run is seen.
    pub start: f64,
    low: f64,
    high: f64,
    /// How far the logarithm of the global value is expected to stray.
    spread: f64,
    #[serde(deserialize_with = "data::list")]
    varies_by: Vec<Spread>,
}

/// `family:0.15`: a kind of scope that has factors, and how far their logarithms should stray.
struct Spread(ScopeKind, f64);

impl FromStr for Spread {
    type Err = ParseError;
    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (kind, spread) = text.split_once(':').ok_or(ParseError::VariantNotFound)?;
        Ok(Self(kind.parse()?, number::plain(spread).map_err(|_| ParseError::VariantNotFound)?))
    }
}

impl Constant {
    #[expect(clippy::panic, reason = "any estimate reads every row, so the tests find a lost one")]
    pub fn definition(self) -> &'static Definition {
        static BY_NAME: LazyLock<EnumMap<Constant, &Definition>> = LazyLock::new(|| {
            EnumMap::from_fn(|name| {
                let row = shipped!(Definition, "constants.csv").iter().find(|row| row.name == name);
                row.unwrap_or_else(|| panic!("constants.csv has no row for {name:?}"))
            })
        });
        BY_NAME[self]
    }
}

impl Definition {
    /// Brings a product of factors into the physical range, by a bend that a fit can follow.
    pub fn bounded(&self, value: f64) -> f64 {
        const SHARPNESS: f64 = 30.0;
        let bend = |ratio: f64| (1.0 + ratio.min(1e6).powf(SHARPNESS)).powf(1.0 / SHARPNESS);
        (value * bend(self.low / value) / bend(value / self.high)).max(self.low).min(self.high)
    }

    /// `None` where the constant has no factor for that kind of scope.
    pub fn spread_in(&self, scope: Scope) -> Option<f64> {
        let listed = self.varies_by.iter().find(|Spread(kind, _)| *kind == scope.into());
        listed.map(|Spread(_, spread)| *spread).or((scope == Scope::All).then_some(self.spread))
    }
}

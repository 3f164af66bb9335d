//! The fitted constants. `assets/data/constants.csv` gives each one's unit, range and meaning.

use crate::catalog::{Engine, Family};
use crate::text::columns::data_before;
use crate::text::number;
use crate::text::records::{Record, Records};
use std::ops::Index;
use std::sync::LazyLock;

/// In the order of the data file.
#[derive(Clone, Copy, Debug)]
pub enum Constant {
    BandwidthEfficiency,
    CacheEfficiency,
    LayerCost,
    ExpertLayerCost,
    RecurrentLayerCost,
    LatentLayerCost,
    TailCost,
    UserCost,
    UnpackWork,
    NestedUnpackWork,
    RepeatedUnpacking,
    ScalingWork,
    ComputeEfficiency,
    WeightOnlyMath,
    NarrowMath,
    ExpertMath,
    TileTokens,
    ActivationBytes,
    PassTokens,
    PrefillAttentionEfficiency,
    ScoreBytes,
    DecodeAttentionEfficiency,
    RecurrentWork,
    RoutingSkew,
    UnsharedTokens,
    Overlap,
    FabricExchange,
    PcieExchange,
    ThunderboltExchange,
    EthernetExchange,
    LinkEfficiency,
    PipelineOverlap,
    RequestOverhead,
    QueueShare,
}

pub const COUNT: usize = Constant::QueueShare as usize + 1;

/// The scope of a constant's global value.
pub const GLOBAL: &str = "all";

pub struct Definition {
    pub name: String,
    /// The value before any run is seen.
    pub start: f64,
    low: f64,
    high: f64,
    /// The kinds of scope that have a factor, and how far its logarithm is expected to stray.
    pub spreads: Vec<(String, f64)>,
}

impl Definition {
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Definition>> = LazyLock::new(|| {
            let table = Records::shipped(data_before!("constants.csv", "meaning"));
            table.iter().filter_map(Definition::read).collect()
        });
        &ALL
    }

    /// Brings a product of factors into the physical range, by a bend that a fit can follow.
    pub fn bounded(&self, value: f64) -> f64 {
        const SHARPNESS: f64 = 30.0;
        let bend = |ratio: f64| (1.0 + ratio.min(1e6).powf(SHARPNESS)).powf(1.0 / SHARPNESS);
        (value * bend(self.low / value) / bend(value / self.high)).max(self.low).min(self.high)
    }

    fn read(row: Record) -> Option<Self> {
        let spread = |pair: &str| {
            let (kind, spread) = pair.split_once(':')?;
            Some((kind.to_owned(), number::plain(spread)?))
        };
        let mut spreads = vec![(GLOBAL.to_owned(), row.number("spread")?)];
        spreads.extend(row.text("varies_by").split(' ').filter_map(spread));
        Some(Self {
            name: row.text("name").into(),
            start: row.number("start")?,
            low: row.number("low")?,
            high: row.number("high")?,
            spreads,
        })
    }
}

/// The scopes whose factors apply to a family and an engine, each as `kind:name`.
pub fn scopes(family: &Family, engine: Engine, old_build: bool) -> Vec<String> {
    // Ollama runs llama.cpp's kernels, and has no runs of known length of its own.
    let engine = if engine == Engine::Ollama { Engine::LlamaCpp } else { engine };
    let (platform, runtime) = (family.platform.id(), engine.runtime().id());
    // Each kind of engine is tuned for the chips that its users have.
    let market = if family.datacenter { "datacenter" } else { "desktop" };
    let mut scopes = vec![
        GLOBAL.to_owned(),
        format!("platform:{platform}"),
        format!("runtime:{runtime}"),
        format!("stack:{platform}/{runtime}"),
        format!("market:{market}/{runtime}"),
        format!("engine:{}", engine.id()),
        format!("family:{}", family.design),
        format!("pair:{}/{}", family.design, engine.id()),
    ];
    if family.design != family.id {
        scopes.push("dies:two".to_owned());
    }
    if old_build {
        scopes.extend([
            "old:build".to_owned(),
            format!("old-stack:{platform}/{runtime}"),
            format!("old-pair:{}/{runtime}", family.design),
        ]);
    }
    scopes
}

/// The values for one family and engine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Constants(pub [f64; COUNT]);

impl Index<Constant> for Constants {
    type Output = f64;
    fn index(&self, constant: Constant) -> &f64 {
        &self.0[constant as usize]
    }
}

/// One constant's global value, or its factor in a narrower scope.
#[derive(Clone, Debug)]
pub struct Factor {
    pub constant: usize,
    pub scope: String,
    pub value: f64,
}

impl Constants {
    pub fn resolve(factors: &[Factor], scopes: &[String]) -> Self {
        let mut values = [1.0; COUNT];
        for factor in factors.iter().filter(|factor| scopes.contains(&factor.scope)) {
            values[factor.constant] *= factor.value;
        }
        for (value, definition) in values.iter_mut().zip(Definition::all()) {
            *value = definition.bounded(*value);
        }
        Self(values)
    }
}

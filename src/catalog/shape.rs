//! A model described by its layers. Counts are `f64` because every use is arithmetic.

use super::{KnownFile, KvFormat, Parts};
use crate::units::{Bits, Bytes};

#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Shape {
    /// The `model_type` of transformers, by which engines' rules know it; empty if unknown.
    pub architecture: String,
    /// Transformer blocks: each mixes tokens, then feeds forward.
    pub blocks: f64,
    pub hidden: f64,
    /// The longest context that the model was built for; zero if unknown.
    pub context: f64,
    /// Weights that are looked up, not streamed: the input embedding, unless it is tied.
    pub input: f64,
    /// Weights of the output table.
    pub output: f64,
    /// How many times a token goes through the mean layer; zero unless some layers are looped.
    pub loops: f64,
    /// The percent by which its sizes may be off, where its design could not be followed.
    pub unsure: f64,
    /// A looped layer is here once for each pass, with that share of its weights.
    pub attention: Vec<Attention>,
    pub recurrent: Recurrent,
    pub dense: Dense,
    pub experts: Experts,
    /// The width at which the experts were released, which no format exceeds; zero if none.
    pub native_expert_bits: Bits,
    pub files: Vec<KnownFile>,
}

/// A group of identical attention layers. A zero switches an optional trait off.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Attention {
    /// One cached vector a token serves all heads as both key and value: MLA, and indexers.
    pub latent: bool,
    pub layers: f64,
    /// Weights in one layer.
    pub weights: f64,
    pub heads: f64,
    pub kv_heads: f64,
    pub key: f64,
    pub value: f64,
    /// Key plus value size of a head once a latent is expanded, as servers do for prefill.
    pub expanded: f64,
    /// A sliding or chunked window, in tokens.
    pub window: f64,
    /// Sparse attention reads only this many cached entries.
    pub top: f64,
    /// Compressed attention keeps one entry for this many tokens.
    pub ratio: f64,
    /// How many of the layers read another layer's cache and keep none.
    pub borrowed: f64,
}

impl Attention {
    /// Elements in one layer's cache entry.
    pub fn entry_elements(&self) -> f64 {
        if self.latent { self.key } else { self.kv_heads * (self.key + self.value) }
    }

    pub fn entries_per_token(&self) -> f64 {
        1.0 / self.ratio.max(1.0)
    }

    /// The cache of all these layers at `tokens`, where a window keeps `slack` tokens more.
    pub fn cache(&self, tokens: f64, format: KvFormat, slack: f64) -> Bytes {
        let kept = if self.window > 0.0 { tokens.min(self.window + slack) } else { tokens };
        let entries = kept * self.entries_per_token() * (self.layers - self.borrowed);
        Bytes(entries * self.entry_elements() * format.bytes_per_element())
    }

    /// The 16-bit cache of one of these layers at `tokens`.
    pub fn one_layer(&self, tokens: f64) -> Bytes {
        Self { layers: 1.0, borrowed: 0.0, ..*self }.cache(tokens, KvFormat::F16, 0.0)
    }
}

/// Layers with a fixed state in place of a growing cache: Gated DeltaNet, Mamba, convolutions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Recurrent {
    pub layers: f64,
    /// Weights in one layer.
    pub weights: f64,
    /// Elements of one user's state in one layer.
    pub state: f64,
}

impl Recurrent {
    /// Engines keep the state in 32-bit floats.
    pub fn state_bytes(&self) -> Bytes {
        Bytes(self.layers * self.state * 4.0)
    }
}

/// Plain feed-forward layers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Dense {
    pub layers: f64,
    /// Weights in one layer.
    pub weights: f64,
}

/// Feed-forward layers that route each token to a few experts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Experts {
    pub layers: f64,
    pub count: f64,
    pub active: f64,
    /// Weights in one expert.
    pub weights: f64,
    /// Weights in one layer that every token uses: the router and shared experts.
    pub shared: f64,
}

impl Experts {
    /// The share of the experts that one token uses.
    pub fn active_share(&self) -> f64 {
        if self.layers > 0.0 { self.active / self.count } else { 1.0 }
    }
}

impl Shape {
    /// [`Self::unsure`] for sizes that nothing confirms, and for those that were typed from a model's card.
    pub const GUESSED: f64 = 50.0;
    pub const FROM_ITS_CARD: f64 = 20.0;

    pub fn is_guessed(&self) -> bool {
        self.unsure >= Self::GUESSED
    }

    pub fn passes(&self) -> f64 {
        self.loops.max(1.0)
    }

    /// Its parameters, with those of a looped layer counted for each pass.
    pub fn parameters_passed(&self) -> Parts<f64> {
        let stored = self.parameters();
        Parts { input: stored.input, output: stored.output, ..stored.map(|it| it * self.passes()) }
    }

    pub fn has_experts(&self) -> bool {
        self.experts.layers > 0.0
    }

    pub fn parameters(&self) -> Parts<f64> {
        let attention: f64 = self.attention.iter().map(|group| group.layers * group.weights).sum();
        let Self { recurrent, dense, experts, .. } = self;
        Parts {
            input: self.input,
            output: self.output,
            mixers: attention + recurrent.layers * recurrent.weights,
            dense: dense.layers * dense.weights + experts.layers * experts.shared,
            experts: experts.layers * experts.count * experts.weights,
        }
    }

    /// Whether `tokens` are more than it was built for, where that is known.
    pub fn is_exceeded_by(&self, tokens: f64) -> bool {
        self.context > 0.0 && tokens > self.context
    }

    pub fn total_parameters(&self) -> f64 {
        self.parameters().sum()
    }

    /// All of a dense model; of an expert model, the weights that one token is multiplied by.
    pub fn active_parameters(&self) -> f64 {
        if self.has_experts() {
            self.parameters_passed().streamed(self.experts.active_share())
        } else {
            self.parameters_passed().sum()
        }
    }

    /// One user's KV cache and recurrent state at `tokens`.
    pub fn cache(&self, tokens: f64, format: KvFormat, window_slack: f64) -> Bytes {
        let groups = self.attention.iter().map(|group| group.cache(tokens, format, window_slack));
        groups.sum::<Bytes>() + self.recurrent.state_bytes()
    }

    /// What each further token adds to the cache once every window is full.
    pub fn cache_per_token(&self, format: KvFormat) -> Bytes {
        let growing = self.attention.iter().filter(|group| group.window == 0.0);
        growing.map(|group| group.cache(1.0, format, 0.0)).sum()
    }

    /// Adds one layer of attention, to the group of identical ones if there is one.
    pub fn add_attention(&mut self, layer: Attention) {
        let like = |group: &Attention| Attention { layers: 0.0, borrowed: 0.0, ..*group };
        match self.attention.iter_mut().find(|group| like(group) == like(&layer)) {
            Some(group) => {
                group.layers += 1.0;
                group.borrowed += layer.borrowed;
            }
            None => self.attention.push(Attention { layers: 1.0, ..layer }),
        }
    }
}

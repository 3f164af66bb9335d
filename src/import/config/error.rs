//! Why a `config.json` is refused.

use crate::import::json::JsonError;
use crate::text::quoted;

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error(transparent)]
    Json(#[from] JsonError),
    #[error("This holds several JSON documents; a config.json is one.")]
    SeveralDocuments,
    #[error("This is an encoder-decoder model (is_encoder_decoder), which is not modelled.")]
    EncoderDecoder,
    #[error("model_type {} is an encoder, which writes no tokens.", quoted(.0))]
    Encoder(String),
    #[error("This is {0}. Use the model's own config.json.")]
    OtherFile(&'static str),
    #[error("{0}, and {key} cannot be worked out. Give the total and active sizes from its card instead.", key = quoted(.1))]
    ForeignLayers(UnknownArchitecture, String),
    #[error("This config cannot be used: {0}.")]
    Key(#[from] KeyError),
}

/// A `model_type` that `architectures.csv` does not list.
#[derive(Debug, thiserror::Error)]
pub enum UnknownArchitecture {
    #[error("model_type is missing, so the architecture is not known")]
    Unnamed,
    #[error("model_type {} is not a known architecture", quoted(.0))]
    Named(String),
}

/// What is wrong with one key.
#[derive(Clone, Debug, thiserror::Error)]
pub enum KeyError {
    #[error("{0} is missing or zero")]
    Missing(&'static str),
    #[error("{key} is {}, which is not {expected}", quoted(.value))]
    Invalid { key: &'static str, value: String, expected: &'static str },
    #[error("{key} is more than {bound}")]
    Exceeds { key: &'static str, bound: &'static str },
    #[error("num_hidden_layers is {0}; the limit is 4,096")]
    TooManyLayers(f64),
    #[error("its layers are looped {0} times, which is more than 4,096 runs of a layer")]
    TooManyPasses(f64),
    #[error("{key} lists {listed} layers, but num_hidden_layers is {count}")]
    TooFewListed { key: &'static str, listed: usize, count: usize },
    #[error("{key} has {}, a kind of layer that is not known", quoted(.kind))]
    UnknownLayer { key: &'static str, kind: String },
    #[error("{key} lists only {listed} layers")]
    ShortList { key: &'static str, listed: usize },
    #[error("{0} differs from layer to layer, which is not modelled")]
    Uneven(&'static str),
}

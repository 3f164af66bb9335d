//! Why a GGUF file is refused.

use crate::import::ReadError;
use crate::text::{figure, quoted};

#[derive(Debug, thiserror::Error)]
pub enum GgufError {
    #[error("That is more than 256 shards, which is the limit.")]
    TooManyShards,
    #[error("These are several models. Choose one, or all the shards of one.")]
    SeveralModels,
    #[error("This is shard {number} of {expected}, {SHARDS_MISSING}")]
    LoneShard { number: f64, expected: f64 },
    #[error("These are {given} shards of {expected}, {SHARDS_MISSING}")]
    MissingShards { given: usize, expected: f64 },
    #[error(transparent)]
    Read(ReadError),
    #[error("This GGUF file cannot be read: {0}.")]
    Header(HeaderError),
    #[error("This GGUF file cannot be used: {0}.")]
    Model(#[from] ModelError),
}

impl From<HeaderError> for GgufError {
    /// A file that could not be had is not a damaged one.
    fn from(cause: HeaderError) -> Self {
        if let HeaderError::Read(cause) = cause { Self::Read(cause) } else { Self::Header(cause) }
    }
}

const SHARDS_MISSING: &str = "so some tensors are missing. Give all the shards together.";

/// The bytes are not a header that can be parsed.
#[derive(Debug, thiserror::Error)]
pub enum HeaderError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("it is big-endian")]
    BigEndian,
    #[error("its version is {0}, not 2 or 3")]
    Version(u64),
    #[error("it claims {count} {what}; the limit is {}", figure::whole(*.max as f64))]
    OverLimit { count: u64, max: u64, what: &'static str },
    #[error("it has a value of type {0}, which is not known")]
    ValueType(u64),
    #[error("tensor {} has type {kind}, which is not known", quoted(.name))]
    TensorType { name: String, kind: u64 },
    #[error("it ends inside its header; the download may be cut short")]
    Truncated,
    #[error("it changed while it was read")]
    Changed,
}

/// The header is sound, but does not describe a model that can be estimated.
#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("it is a LoRA adapter, not a model")]
    Adapter,
    #[error("it is a vision projector (mmproj), not the language model")]
    Projector,
    #[error("general.architecture is missing")]
    NoArchitecture,
    #[error("general.architecture {} is not modelled", quoted(.0))]
    NotModelled(String),
    #[error("attention.compress_ratios is not read here; use its config.json")]
    CompressedAttention,
    #[error("{} is missing", quoted(.0))]
    MissingKey(String),
    #[error("block_count is {0}; it must be from 1 to 4,096")]
    BlockCount(f64),
    #[error("it has no tensors; is it only a vocabulary?")]
    NoTensors,
    #[error("it has expert tensors but no expert_count")]
    NoExpertCount,
}

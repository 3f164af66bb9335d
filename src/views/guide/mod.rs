//! The live parts of "How it works". The prose names each figure in a `data-slot` attribute.

mod case;
mod figure;
mod ideas;
pub mod macs;
mod phases;
pub mod terms;
#[cfg(feature = "web")]
pub mod ui;

pub use figure::{Figure, Meter, Panel};

use crate::estimate::Limit;
use crate::report::{Line, sentence};

/// The guide in one sentence, as its prose opens.
pub fn answer() -> Line {
    sentence!(
        "Three numbers decide it: {} says whether a model fits, {} how fast it writes the answer, and {} how fast it reads your prompt.",
        Limit::Capacity,
        Limit::Bandwidth,
        Limit::Compute
    )
}

/// The figure of the section with this id.
pub fn figure(section: &str) -> Option<Figure> {
    match section {
        "three-numbers" => phases::three_numbers(),
        "writing" => phases::writing(),
        "reading" => phases::reading(),
        "flops-per-byte" => phases::flops_per_byte(),
        "napkin" => phases::napkin(),
        "quantization" => ideas::quantization(),
        "moe" => ideas::experts(),
        "kv-cache" => ideas::kv_cache(),
        "many-users" => ideas::many_users(),
        "speculation" => ideas::speculation(),
        "several-chips" => ideas::several_chips(),
        "prompt-caching" => ideas::prompt_caching(),
        "sram" => ideas::sram(),
        _ => None,
    }
}

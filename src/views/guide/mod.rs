//! The live parts of "How it works". The prose names each figure in a `data-slot` attribute.

mod case;
pub mod diagram;
pub mod disappointments;
mod figure;
pub mod ideas;
pub mod macs;
pub mod phases;
pub mod pictures;
pub mod terms;
#[cfg(feature = "web")]
pub mod ui;

#[cfg(test)]
pub use figure::Stop;
pub use figure::{Control, Figure, Meter, Panel};

use crate::estimate::Limit;
use crate::report::{Line, sentence};

/// HTML, which the front page holds so that it reads without the wasm.
pub const PROSE: [&str; 4] = [
    include_str!("../../../assets/prose/opening.html"),
    include_str!("../../../assets/prose/phases.html"),
    include_str!("../../../assets/prose/ideas.html"),
    include_str!("../../../assets/prose/buying.html"),
];
pub const GLOSSARY: &str = include_str!("../../../assets/prose/glossary.html");

/// The guide in one sentence, as its prose opens.
pub fn answer() -> Line {
    sentence!(
        "Three numbers decide it: {} says whether a model fits, {} how fast it writes the answer, and {} how fast it reads your prompt.",
        Limit::Capacity,
        Limit::Bandwidth,
        Limit::Compute
    )
}

/// The figure of the section with this id. `chip` is the reader's choice, by its place among the four.
pub fn figure(section: &str, chip: usize) -> Option<Figure> {
    let (_, chip) = phases::CHIPS.get(chip)?;
    match section {
        "three-numbers" => phases::three_numbers(chip),
        "reading" => phases::two_phases(chip),
        "flops-per-byte" => phases::sharing_a_pass(chip),
        "quantization" => ideas::quantization(),
        "moe" => ideas::experts(),
        "kv-cache" => ideas::kv_cache(),
        "many-users" => ideas::many_users(),
        "speculation" => ideas::speculation(),
        "several-chips" => ideas::several_chips(),
        "prompt-caching" => ideas::prompt_caching(),
        "sram" => ideas::sram(),
        "software" => ideas::software(),
        _ => None,
    }
}

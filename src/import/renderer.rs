//! From the name that a browser gives its graphics chip to the catalog's chips. A name has to
//! agree word for word, so a laptop's card or an unlisted variant is never taken for a listed one.

use crate::catalog::{Chip, ChipKind};
use crate::text::{label, quoted};
use std::sync::Arc;

/// Words that drivers add or leave out at will.
const FILLER: [&str; 15] = [
    "nvidia",
    "geforce",
    "amd",
    "radeon",
    "instinct",
    "intel",
    "arc",
    "mesa",
    "graphics",
    "gpu",
    "blackwell",
    "workstation",
    "edition",
    "generation",
    "ai",
];
/// The name ends where the graphics interface is given.
const INTERFACES: [&str; 2] = ["direct3d", "opengl"];
/// What Safari, Firefox and hardened browsers say in the place of the chip.
const MASKS: [&str; 4] = ["apple gpu", "or similar", "webkit webgl", "mozilla"];
const SOFTWARE: [&str; 4] = ["swiftshader", "llvmpipe", "basic render", "paravirtual"];

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum NoGuess {
    #[error("This browser hides which graphics chip you have. Type your machine's name instead.")]
    Masked,
    #[error("This browser is not drawing with a graphics chip. Type your machine's name instead.")]
    Software,
    #[error(
        "The browser draws with “{}”, which is not listed. If you also have a graphics card, type \
         its name; if you have none, type {}.",
        label(.0, 120),
        quoted("no GPU")
    )]
    NotListed(String),
}

/// The chips that go by that name. Apple's differ in their GPU cores, which the name leaves out.
pub fn chips_named(renderer: &str) -> Result<Vec<Arc<Chip>>, NoGuess> {
    let text = renderer.to_ascii_lowercase().replace("(tm)", "").replace("(r)", "");
    let has_any = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
    if text.trim().is_empty() || has_any(&MASKS) {
        return Err(NoGuess::Masked);
    }
    if has_any(&SOFTWARE) {
        return Err(NoGuess::Software);
    }
    // Several of AMD's chips share each name such as gfx1151.
    let pieces = text.split(['(', ')', ',', '/', ':']).filter(|it| !it.trim().starts_with("gfx"));
    let pieces: Vec<_> = pieces.map(telling_words).filter(|words| !words.is_empty()).collect();
    let is_named = |chip: &&Arc<Chip>| {
        let full_name = chip.name.split('(').next().unwrap_or_default();
        let mut names = chip.device_names.iter().map(String::as_str).chain([full_name]);
        chip.kind != ChipKind::Cpu && names.any(|name| pieces.contains(&telling_words(name)))
    };
    let chips: Vec<_> = Chip::all().iter().filter(is_named).cloned().collect();
    if chips.is_empty() { Err(NoGuess::NotListed(renderer.into())) } else { Ok(chips) }
}

fn telling_words(name: &str) -> Vec<String> {
    let words = name.split_whitespace().map(str::to_ascii_lowercase);
    words
        .take_while(|word| !INTERFACES.iter().any(|interface| word.starts_with(interface)))
        .filter(|word| !FILLER.contains(&word.as_str()) && !word.ends_with("-core"))
        .collect()
}

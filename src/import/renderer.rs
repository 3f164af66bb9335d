//! From the name that a browser gives its graphics chip to the catalog's chips. Its PCI id counts
//! first. A name has to agree word for word, so an unlisted variant is never taken for a listed one.

use crate::catalog::Chip;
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
const PCI_ID: &str = "0x0000";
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
    let has_its_id = |chip: &&Arc<Chip>| {
        let mut ids = chip.device_names.iter().filter(|name| name.starts_with(PCI_ID));
        ids.any(|id| text.contains(&id.to_ascii_lowercase()))
    };
    let is_named = |chip: &&Arc<Chip>| {
        let full_name = chip.name.split('(').next().unwrap_or_default();
        let names = chip.device_names.iter().filter(|name| !name.starts_with(PCI_ID));
        let mut names = names.map(String::as_str).chain([full_name]);
        names.any(|name| pieces.contains(&telling_words(name)))
    };
    // An id tells a laptop's card from its namesake, and a name tells apart two chips with one id.
    let all = || Chip::all().iter();
    let by_both = all().filter(has_its_id).filter(|chip| is_named(chip));
    let ways: [Vec<_>; 3] =
        [by_both.collect(), all().filter(has_its_id).collect(), all().filter(is_named).collect()];
    let chips = ways.into_iter().find(|chips| !chips.is_empty());
    Ok(chips.ok_or(NoGuess::NotListed(renderer.into()))?.into_iter().cloned().collect())
}

fn telling_words(name: &str) -> Vec<String> {
    let words = name.split_whitespace().map(str::to_ascii_lowercase);
    words
        .take_while(|word| !INTERFACES.iter().any(|interface| word.starts_with(interface)))
        .filter(|word| !FILLER.contains(&word.as_str()) && !word.ends_with("-core"))
        .collect()
}

//! What was understood of a user's model.

use crate::catalog::{KnownFile, KvFormat, Shape};
use crate::import::Imported;
use crate::report::{Block, Hue, sentence};
use crate::text::{figure, listed};

pub fn understood(imported: &Imported) -> Vec<Block> {
    let (model, shape) = (&imported.model, &imported.model.shape);
    let mut facts = vec![
        format!("{} parameters", figure::parameters(shape.total_parameters())),
        format!("{} active", figure::parameters(shape.active_parameters())),
        cache(shape),
    ];
    let windows = shape.attention.iter().filter(|group| group.window > 0.0);
    let windowed: f64 = windows.map(|group| group.layers).sum();
    if windowed > 0.0 {
        facts.push(format!("a window in {}", figure::counted(windowed, "layer")));
    }
    if shape.loops > 0.0 {
        let runs = figure::whole(shape.blocks * shape.loops);
        facts.push(format!("{runs} runs of {}", figure::counted(shape.blocks, "layer")));
    }
    if shape.recurrent.layers > 0.0 {
        facts.push(format!("{} of fixed state", figure::memory(shape.recurrent.state_bytes())));
    }
    let file = |file: &KnownFile| {
        format!("{} of weights in {}", figure::file_size(shape.size(file.bits)), file.format.name)
    };
    facts.extend(shape.files.first().map(file));
    let read = sentence!("Read {}: {}.", Hue::Ink.on(&model.name), listed(&facts, "and"));
    let warning = |text: &String| {
        Block::Paragraph(sentence!("{}{}", Hue::Ink.on("Warning: "), text.as_str()))
    };
    let mut blocks = vec![Block::Paragraph(read)];
    blocks.extend(imported.warnings.iter().map(warning));
    if shape.is_guessed() {
        let ask = "What are the total and active parameters on its card?";
        blocks.push(Block::Paragraph(sentence!(
            "These sizes are a guess. {} Without them, its figures may be off by half.",
            Hue::Ink.on(ask)
        )));
    }
    blocks.extend(assumed(imported).map(Block::note));
    blocks
}

fn cache(shape: &Shape) -> String {
    let growing = shape.cache_per_token(KvFormat::F16).0;
    let first: f64 =
        shape.attention.iter().map(|group| group.cache(1.0, KvFormat::F16, 0.0).0).sum();
    match (growing, first) {
        (_, 0.0) => "no KV cache".into(),
        (0.0, _) => {
            format!("{} bytes of KV cache a token (none past its window)", figure::whole(first))
        }
        _ => format!("{} bytes of KV cache a token", figure::whole(growing)),
    }
}

pub fn assumed(imported: &Imported) -> Option<String> {
    (!imported.assumed.is_empty()).then(|| format!("Assumed: {}.", imported.assumed.join("; ")))
}

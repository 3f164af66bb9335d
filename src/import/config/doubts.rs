//! Whether a reading can be trusted: by its type, by the keys that were not followed, and by the
//! size of the repository's own files.

use super::error::{ConfigError, UnknownArchitecture};
use super::fields::Fields;
use super::{TIED, unread};
use crate::catalog::Shape;
use crate::import::resize;
use crate::text::{figure, quoted};
use crate::units::{Bits, Bytes};
use itertools::Itertools;

/// How many keys a warning names.
const MAX_NAMED: usize = 5;
/// The files may be this many times the size that was read. They also hold what is not counted: draft
/// heads, a second copy of a tied table, and in a multimodal model its towers.
const LEAST: f64 = 0.92;
const MOST: f64 = 1.3;
const MOST_WITH_TOWERS: f64 = 1.7;
/// Files that are further off than this are not the whole model's.
const BELIEVABLE: std::ops::Range<f64> = 0.1..10.0;

/// Gives the warnings, and marks a shape whose sizes are a guess. An unknown type is refused if its
/// keys show a kind of layer that was missed. `files` is the size of the weights beside the config.
pub fn weigh(
    fields: &Fields,
    unread: &[&str],
    shape: &mut Shape,
    files: Option<Bytes>,
) -> Result<Vec<String>, ConfigError> {
    let mut doubts = Vec::new();
    let ratio = files
        .and_then(|files| size_ratio(fields, shape, files))
        .filter(|it| BELIEVABLE.contains(it));
    let has_towers =
        ["vision_config", "audio_config"].iter().any(|key| fields.outside(key).is_object());
    let agrees =
        ratio.map(|it| (LEAST..if has_towers { MOST_WITH_TOWERS } else { MOST }).contains(&it));
    if !fields.is_known() {
        let unknown = match fields.model_type() {
            name if name.is_empty() => UnknownArchitecture::Unnamed,
            name => UnknownArchitecture::Named(name),
        };
        if let Some(&key) = unread.iter().find(|key| unread::is_foreign(key, shape)) {
            return Err(ConfigError::ForeignLayers(unknown, key.into()));
        }
        let confirmed =
            if agrees == Some(true) { ", and its size agrees with its files" } else { "" };
        doubts.push(format!("{unknown}. It was read by the usual key names{confirmed}."));
    }
    if !unread.is_empty() {
        let named = unread.iter().take(MAX_NAMED).map(|key| quoted(key)).join(", ");
        let more = if unread.len() > MAX_NAMED { " and more" } else { "" };
        doubts.push(format!(
            "The config has {named}{more}, which may change its size but could not be followed."
        ));
    }
    if let Some(ratio) = ratio.filter(|_| agrees == Some(false)) {
        let (read, active) = (shape.total_parameters(), shape.active_parameters());
        let total = read * ratio;
        let active = if shape.has_experts() { active.min(total) } else { total };
        if let Ok(resized) = resize::parameters(shape, total, active) {
            *shape = resized;
        }
        let [read, total] = [read, total].map(figure::parameters);
        doubts.push(format!(
            "The config reads as {read} parameters, but the repository's files hold about {total}."
        ));
    }
    if !unread.is_empty() || !agrees.unwrap_or(fields.is_known()) {
        shape.unsure = Shape::GUESSED;
    }
    let is_contested =
        fields.outside("tie_word_embeddings") == true && fields.flag(TIED) == Some(false);
    if is_contested && !fields.is_on("overrules_outer_tie") {
        doubts.push(
            "tie_word_embeddings is true for the whole model but false for its text model. Both \
             vocabulary tables were counted."
                .into(),
        );
    }
    Ok(doubts)
}

/// The files' size over what the weights should take. `None` where their width is not known.
fn size_ratio(fields: &Fields, shape: &Shape, files: Bytes) -> Option<f64> {
    let at = |bits| files / Bits(bits).for_weights(shape.total_parameters());
    let is_half = fields.written("dtype torch_dtype").is_some_and(|(_, name)| name != "float32");
    match shape.files.first() {
        Some(file) => Some(files / shape.size(file.bits)),
        None if fields.has("quantization_config quantization") => None,
        // A config that names no width, or 32 bits, often lies beside files of 16.
        None if !is_half && at(32.0) >= LEAST => Some(at(32.0)),
        None => Some(at(16.0)),
    }
}

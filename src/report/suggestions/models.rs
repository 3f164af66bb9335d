//! Models, by their names and by those of their downloads.

use super::{Suggestion, best_first};
use crate::catalog::{Format, FormatKind, Model};
use crate::estimate::EngineConfig;
use crate::report::words;
use crate::text::name::pieces;
use crate::text::query::Query;
use crate::text::{figure, squeezed};
use std::sync::Arc;

/// Words in the names of downloads that say nothing about a model's shape.
const NOT_SHAPE: [&str; 8] = ["instruct", "it", "chat", "gguf", "latest", "qat", "meta", "mlx"];
/// Words that make a model another one: DeepSeek V2 Lite is not what "DeepSeek V2" asks for.
const TIERS: [&str; 5] = ["mini", "lite", "air", "flash", "pro"];

#[derive(Clone, Debug, PartialEq)]
pub struct NamedModel {
    pub model: Arc<Model>,
    /// The format that the name ends on, as in `qwen3:8b-q8_0`.
    pub format: Option<&'static Format>,
}

/// Among the user's `own` models and the catalog's. Sizes are in the format of `config`, unless
/// the text names another.
pub fn models(
    text: &str,
    own: &[Arc<Model>],
    config: &EngineConfig,
) -> Vec<Suggestion<NamedModel>> {
    // Of a repository's id, such as `Qwen/Qwen3-8B`, the owner is passed over.
    let file = text.trim().trim_end_matches('/').rsplit('/').next().unwrap_or(text);
    let (name, format) = without_format(file.trim_end_matches(".gguf"));
    let mut query = Query::new(name);
    let is_quant =
        |word: &str| matches!(word.as_bytes(), [b'q', b'0'..=b'9', ..] | b"fp8" | b"bf16");
    query.pass_over(|word| NOT_SHAPE.contains(&word) || is_quant(word));
    let typed = query.pieces();
    let suggest = |model: &Arc<Model>| {
        let format = format.or(model.own_format());
        let kind = if model.shape.has_experts() { "MoE" } else { "dense" };
        let closeness = query.closeness(&[&model.name, kind])?;
        let download = EngineConfig {
            model: model.clone(),
            format: format.unwrap_or(config.format),
            ..config.clone()
        };
        let mut hint =
            format!("{} · {}", words::model_size(model), figure::memory(download.weights()));
        hint.extend(format.map(|format| format!(" in {}", format.name)));
        // "Llama 70B" more likely means Meta's than a distillation of it.
        let is_other_make =
            query.words().next().is_some_and(|word| !squeezed(&model.name).starts_with(word));
        let is_left_out = |word: &String| TIERS.contains(&word.as_str()) && !typed.contains(word);
        let is_exact = query.is_spelt_out_in(&[&model.name, kind])
            && !pieces(&model.name).iter().any(is_left_out);
        let (label, value) = (model.name.clone(), NamedModel { model: model.clone(), format });
        Some(((is_other_make, !is_exact, closeness), Suggestion { label, hint, is_exact, value }))
    };
    best_first(own.iter().chain(Model::all()).filter_map(suggest))
}

/// A bare width is no format here, since "Gemma 4" ends on one.
fn without_format(text: &str) -> (&str, Option<&'static Format>) {
    let ending = |(at, _)| {
        let (name, rest) = text.split_at(at);
        let format = Format::find(rest)?;
        (format.kind != FormatKind::Width || rest.ends_with("bit")).then_some((name, Some(format)))
    };
    text.match_indices([' ', '-', ':', '.']).find_map(ending).unwrap_or((text, None))
}

/// What to buy's choice of no model, unless `text` asks for another.
pub fn any_model(text: &str) -> Option<Suggestion<NamedModel>> {
    let model = Model::any();
    Query::new(text).closeness(&[&model.name]).map(|_| Suggestion {
        label: model.name.clone(),
        hint: "The best that the money runs".into(),
        is_exact: true,
        value: NamedModel { model: model.clone(), format: None },
    })
}

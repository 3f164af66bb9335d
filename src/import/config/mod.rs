//! A model from a Hugging Face `config.json`. Norms and biases, under 0.1% of a model, are not
//! counted; nor are vision towers and multi-token-prediction layers.

mod attention;
mod feed_forward;
mod fields;
mod layers;
mod matrices;
mod quantization;
mod recurrent;
mod selectors;

use super::{Imported, json};
use crate::catalog::Shape;
use crate::text::{figure, quoted};
use fields::Fields;
use layers::Layer;
use matrices::Matrices;

const LAYERS: &str = "num_hidden_layers n_layer n_layers num_layers";
const HIDDEN: &str = "hidden_size n_embd d_model n_embed";
const CONTEXT: &str = "max_position_embeddings n_positions max_seq_len seq_length n_ctx";
const MOST_LAYERS: f64 = 4096.0;

/// Keys that only other files of a model's repository have, and what those files are.
const OTHER_FILES: [(&str, &str); 6] = [
    ("tokenizer_class added_tokens_decoder chat_template", "a tokenizer config"),
    ("pre_tokenizer added_tokens", "a tokenizer"),
    ("peft_type", "a LoRA adapter's config"),
    ("weight_map", "a safetensors index"),
    ("image_processor_type feature_extractor_type processor_class", "a preprocessor config"),
    ("do_sample top_p temperature _from_model_config", "a generation config"),
];

/// Words in keys that describe layers which this reader cannot work out.
const FOREIGN_LAYERS: [&str; 9] =
    ["mamba", "ssm", "expert", "moe", "rwkv", "state_size", "attn_layer", "block_configs", "lru_"];

pub fn read(text: &str, name: Option<&str>) -> Result<Imported, String> {
    json::recognise_wrong_file(text)?;
    let values = json::values(text, &['{'])?;
    let [root] = values.as_slice() else {
        return Err("This holds several JSON documents; a config.json is one.".into());
    };
    let fields = Fields::new(root);
    check_kind(&fields)?;
    let mut matrices = Matrices::default();
    let mut shape = read_shape(&fields, &mut matrices)?;
    let mut warnings = check_architecture(&fields, &shape)?;
    quantization::read(&fields, &mut shape, matrices, &mut warnings);
    let assumed = fields.outcome()?;
    let named = fields.text("_name_or_path model_name").rsplit('/').find(|part| !part.is_empty());
    let described =
        format!("{} {}", fields.model_type(), figure::parameters(shape.total_parameters()));
    let imported = Imported::new(name.or(named).unwrap_or(&described), &shape)?;
    Ok(Imported { assumed, warnings, ..imported })
}

fn check_kind(fields: &Fields) -> Result<(), String> {
    if fields.is_on("is_encoder_decoder") {
        return Err("This is an encoder-decoder model (is_encoder_decoder), which is not \
                    modelled."
            .into());
    }
    let model_type = fields.model_type();
    if model_type.contains("bert") {
        let model_type = quoted(&model_type);
        return Err(format!("model_type {model_type} is an encoder, which writes no tokens."));
    }
    let other = OTHER_FILES.iter().find(|(keys, _)| fields.has(keys));
    match other.filter(|_| !fields.has(LAYERS) && !fields.has(HIDDEN)) {
        Some((_, what)) => Err(format!("This is {what}. Use the model's own config.json.")),
        None => Ok(()),
    }
}

fn read_shape(fields: &Fields, matrices: &mut Matrices) -> Result<Shape, String> {
    let (count, hidden) = (fields.need(LAYERS), fields.need(HIDDEN));
    if count > MOST_LAYERS {
        fields.refuse(format!("num_hidden_layers is {count}; the limit is 4,096"));
    }
    fields.outcome()?;
    let table = fields.need("vocab_size padded_vocab_size") * hidden;
    let tied = fields.flag("tie_word_embeddings tie_embedding").unwrap_or_else(|| {
        fields.assume("tie_word_embeddings is false".into());
        false
    });
    let learned_positions = matches!(fields.model_type().as_str(), "gpt2" | "gpt_bigcode" | "opt");
    let context = fields.size(CONTEXT).unwrap_or(0.0);
    let per_layer_input = fields.size("hidden_size_per_layer_input").unwrap_or(0.0)
        * fields.size("vocab_size_per_layer_input").unwrap_or(0.0);
    let mut shape = Shape {
        hidden,
        context,
        input: if tied { 0.0 } else { table }
            + if learned_positions { context * hidden } else { 0.0 }
            + per_layer_input * count,
        output: table,
        ..Shape::default()
    };
    let output = if tied { "lm_head embed_tokens" } else { "lm_head" };
    matrices.add(|it| &mut it.input, "", &[("embed_tokens", shape.input)]);
    matrices.add(|it| &mut it.output, "", &[(output, shape.output)]);
    let plan = layers::plan(fields, count as usize);
    for (index, &Layer { mixer, feeds }) in plan.iter().enumerate() {
        let from_end = (plan.len() - index) as f64;
        let borrows = fields.size("num_kv_shared_layers").is_some_and(|last| from_end <= last);
        matrices.layer = Some(index);
        attention::add(fields, &mut shape, matrices, mixer, borrows);
        recurrent::add(fields, &mut shape, matrices, mixer);
        feed_forward::add(fields, &mut shape, matrices, feeds, borrows);
        shape.blocks += f64::from(mixer != layers::Mixer::None);
        fields.outcome()?;
    }
    feed_forward::average(&mut shape);
    Ok(shape)
}

/// An unknown architecture is read as a plain transformer with a warning, or refused if a key
/// shows that it is not one.
fn check_architecture(fields: &Fields, shape: &Shape) -> Result<Vec<String>, String> {
    if fields.is_known() {
        return Ok(Vec::new());
    }
    let understood = |word: &str| match word {
        "expert" | "moe" => shape.has_experts(),
        "mamba" | "ssm" | "state_size" => shape.recurrent.layers > 0.0,
        _ => false,
    };
    let foreign = |key: &&str| FOREIGN_LAYERS.iter().any(|it| key.contains(it) && !understood(it));
    let model_type = match fields.model_type().as_str() {
        "" => "model_type is missing, so the architecture is not known".into(),
        name => format!("model_type {} is not a known architecture", quoted(name)),
    };
    match fields.keys().find(foreign) {
        Some(key) => Err(format!("{model_type}, and {} cannot be worked out.", quoted(key))),
        None => Ok(vec![format!(
            "{model_type}. It was read by the usual key names; check its size against the \
             model's card."
        )]),
    }
}

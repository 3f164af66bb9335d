//! A model from a Hugging Face `config.json`. Norms and biases, under 0.1% of a model, are not
//! counted; nor are vision towers and multi-token-prediction layers.

mod architectures;
mod attention;
mod error;
mod feed_forward;
mod fields;
mod layers;
mod matrices;
mod quantization;
mod recurrent;
mod selectors;

use super::{ImportError, Imported, file, json};
use crate::catalog::Shape;
use crate::text::figure;
pub(super) use architectures::Architecture;
pub use error::ConfigError;
use error::{KeyError, UnknownArchitecture};
use fields::Fields;
use matrices::Matrices;

const LAYERS: &str = "num_hidden_layers n_layer n_layers num_layers";
const HIDDEN: &str = "hidden_size n_embd d_model n_embed";
const CONTEXT: &str = "max_position_embeddings n_positions max_seq_len seq_length n_ctx";
const MAX_LAYERS: f64 = 4096.0;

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

/// The model is called `name`, or else what the config calls it.
pub fn read(text: &str, name: Option<&str>) -> Result<Imported, ImportError> {
    file::check_text(text)?;
    let objects = json::objects(text).map_err(ConfigError::Json)?;
    let [root] = objects.as_slice() else { return Err(ConfigError::SeveralDocuments.into()) };
    let fields = Fields::new(root);
    check_kind(&fields)?;
    let mut matrices = Matrices::default();
    let mut shape = read_shape(&fields, &mut matrices)?;
    let mut warnings = check_architecture(&fields, &shape)?;
    quantization::read(&fields, &mut shape, matrices, &mut warnings);
    fields.check()?;
    let named = fields.text("_name_or_path model_name").rsplit('/').find(|part| !part.is_empty());
    let described =
        format!("{} {}", fields.model_type(), figure::parameters(shape.total_parameters()));
    let imported = Imported::new(name.or(named).unwrap_or(&described), &shape)?;
    Ok(Imported { assumed: fields.assumed.take(), warnings, ..imported })
}

fn check_kind(fields: &Fields) -> Result<(), ConfigError> {
    if fields.is_on("is_encoder_decoder") {
        return Err(ConfigError::EncoderDecoder);
    }
    if fields.model_type().contains("bert") {
        return Err(ConfigError::Encoder(fields.model_type()));
    }
    let other = OTHER_FILES.iter().find(|(keys, _)| fields.has(keys));
    match other.filter(|_| !fields.has(LAYERS) && !fields.has(HIDDEN)) {
        Some((_, what)) => Err(ConfigError::OtherFile(what)),
        None => Ok(()),
    }
}

fn read_shape(fields: &Fields, matrices: &mut Matrices) -> Result<Shape, ConfigError> {
    let (count, hidden) = (fields.need(LAYERS), fields.need(HIDDEN));
    if count > MAX_LAYERS {
        fields.refuse(KeyError::TooManyLayers(count));
    }
    fields.check()?;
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
        architecture: Some(fields.model_type())
            .filter(|name| Shape::is_architecture(name))
            .unwrap_or_default(),
        hidden,
        context,
        input: if tied { 0.0 } else { table }
            + if learned_positions { context * hidden } else { 0.0 }
            + per_layer_input * count,
        output: table,
        ..Shape::default()
    };
    let output = if tied { "lm_head embed_tokens" } else { "lm_head" };
    matrices.add(|parts| &mut parts.input, "", &[("embed_tokens", shape.input)]);
    matrices.add(|parts| &mut parts.output, "", &[(output, shape.output)]);
    for layer in layers::plan(fields, count as usize) {
        matrices.start_layer(layer.index);
        attention::add(fields, &mut shape, matrices, layer);
        recurrent::add(fields, &mut shape, matrices, layer.mixer);
        feed_forward::add(fields, &mut shape, matrices, layer);
        shape.blocks += f64::from(layer.mixer != layers::Mixer::None);
        fields.check()?;
    }
    feed_forward::average(&mut shape);
    Ok(shape)
}

/// An unknown architecture is read as a plain transformer with a warning, or refused if a key
/// shows that it is not one.
fn check_architecture(fields: &Fields, shape: &Shape) -> Result<Vec<String>, ConfigError> {
    if fields.is_known() {
        return Ok(Vec::new());
    }
    let understood = |word: &str| match word {
        "expert" | "moe" => shape.has_experts(),
        "mamba" | "ssm" | "state_size" => shape.recurrent.layers > 0.0,
        _ => false,
    };
    let is_foreign = |key: &str, word: &str| key.contains(word) && !understood(word);
    let unknown = match fields.model_type() {
        name if name.is_empty() => UnknownArchitecture::Unnamed,
        name => UnknownArchitecture::Named(name),
    };
    match fields.keys().find(|key| FOREIGN_LAYERS.iter().any(|word| is_foreign(key, word))) {
        Some(key) => Err(ConfigError::ForeignLayers(unknown, key.into())),
        None => Ok(vec![format!(
            "{unknown}. It was read by the usual key names; check its size against the \
             model's card."
        )]),
    }
}

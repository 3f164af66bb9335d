//! A model from a Hugging Face `config.json`. Norms and biases, under 0.1% of a model, are not
//! counted; nor are vision towers and multi-token-prediction layers.

mod architectures;
mod attention;
mod doubts;
mod error;
mod extras;
mod feed_forward;
mod fields;
mod layers;
mod loops;
mod matrices;
mod mixers;
mod quantization;
mod recurrent;
mod selectors;
mod sparse;
mod unread;

use super::{ImportError, Imported, file, json};
use crate::catalog::Shape;
use crate::text::figure;
use crate::units::Bytes;
pub(super) use architectures::Architecture;
use error::KeyError;
pub use error::{ConfigError, UnknownArchitecture};
use fields::Fields;

use matrices::Matrices;

const HIDDEN: &str = "hidden_size n_embd d_model n_embed model_dim dim";
const CONTEXT: &str = "max_position_embeddings n_positions max_seq_len seq_length n_ctx \
    model_max_length max_sequence_length max_seq_length";
const TIED: &str = "tie_word_embeddings tie_embedding tie_embeddings tied_embeddings weight_tying";

/// Keys that only other files of a model's repository have, and what those files are.
const OTHER_FILES: [(&str, &str); 6] = [
    ("tokenizer_class added_tokens_decoder chat_template", "a tokenizer config"),
    ("pre_tokenizer added_tokens", "a tokenizer"),
    ("peft_type", "a LoRA adapter's config"),
    ("weight_map", "a safetensors index"),
    ("image_processor_type feature_extractor_type processor_class", "a preprocessor config"),
    ("do_sample top_p temperature _from_model_config", "a generation config"),
];

/// The model is called `name`, or else what the config calls it.
pub fn read(text: &str, name: Option<&str>) -> Result<Imported, ImportError> {
    read_beside(text, name, None)
}

/// The same, checked against the size of the `files` of weights that it describes.
pub fn read_beside(
    text: &str,
    name: Option<&str>,
    files: Option<Bytes>,
) -> Result<Imported, ImportError> {
    file::check_text(text)?;
    let objects = json::objects(text).map_err(ConfigError::Json)?;
    let [root] = objects.as_slice() else { return Err(ConfigError::SeveralDocuments.into()) };
    let fields = Fields::new(root);
    check_kind(&fields)?;
    let mut matrices = Matrices::default();
    let mut shape = read_shape(&fields, &mut matrices)?;
    let (unread, mut of_widths) = (unread::keys(&fields, &shape), Vec::new());
    quantization::read(&fields, &mut shape, matrices, &mut of_widths);
    let warnings = [doubts::weigh(&fields, &unread, &mut shape, files)?, of_widths].concat();
    fields.check()?;
    let named = fields.text("_name_or_path model_name").rsplit('/').find(|part| !part.is_empty());
    let size = if shape.is_guessed() {
        "model".into()
    } else {
        figure::parameters(shape.total_parameters())
    };
    let described = format!("{} {size}", fields.model_type());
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
    match other.filter(|_| !layers::are_counted(fields) && !fields.has(HIDDEN)) {
        Some((_, what)) => Err(ConfigError::OtherFile(what)),
        None => Ok(()),
    }
}

fn read_shape(fields: &Fields, matrices: &mut Matrices) -> Result<Shape, ConfigError> {
    let (count, hidden) = (layers::count(fields), fields.need(HIDDEN));
    fields.check()?;
    let embedded = fields.size("word_embed_proj_dim").unwrap_or(hidden);
    let table = fields.need("vocab_size padded_vocab_size n_vocab") * embedded;
    let tied = fields.flag(TIED).unwrap_or_else(|| {
        fields.assume("tie_word_embeddings is false".into());
        false
    });
    let context = fields.size(CONTEXT).unwrap_or(0.0);
    let architecture = Some(fields.type_in_rules()).filter(|name| Shape::is_architecture(name));
    let mut shape = Shape {
        architecture: architecture.unwrap_or_default(),
        hidden,
        context,
        input: if tied { 0.0 } else { table } + extras::tables(fields, hidden, context, count),
        output: table,
        ..Shape::default()
    };
    let output = if tied { "lm_head embed_tokens" } else { "lm_head" };
    matrices.add(|parts| &mut parts.input, "", &[("embed_tokens", shape.input)]);
    matrices.add(|parts| &mut parts.output, "", &[(output, shape.output)]);
    let layers = layers::plan(fields, count);
    let runs: u32 = layers.iter().map(|layer| layer.passes).sum();
    if runs as usize > count {
        shape.loops = figure::rounded(f64::from(runs) / count as f64, 5);
    }
    for layer in layers {
        fields.enter_layer(layer.index);
        if fields.need(HIDDEN) != hidden {
            fields.refuse(KeyError::Uneven("hidden_size"));
        }
        matrices.start_layer(layer.index);
        attention::add(fields, &mut shape, matrices, layer);
        recurrent::add(fields, &mut shape, matrices, layer.mixer);
        feed_forward::add(fields, &mut shape, matrices, layer);
        shape.blocks += f64::from(layer.is_block);
        fields.check()?;
    }
    recurrent::average(&mut shape);
    feed_forward::average(&mut shape);
    // Phi-3 has a window on every layer, but longer than its context.
    if context > 0.0 && shape.attention.iter().all(|group| group.window >= context) {
        shape.attention.iter_mut().for_each(|group| group.window = 0.0);
    }
    Ok(shape)
}

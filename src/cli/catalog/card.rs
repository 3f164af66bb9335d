//! What the Hub says of a repository.

use crate::catalog::{Address, HUB, Month, Use};
use crate::cli::hub::Hub;
use crate::import::ReadError;
use crate::import::hub::{self, HubError};
use anyhow::bail;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;

/// The words that a conversion adds to its model's name.
const OF_FORMATS: &str = "gguf mlx awq gptq fp8 nvfp4 mxfp4 bf16 fp16 int4 int8 w4a16 dynamic block quantized \
    3bit 4bit 5bit 6bit 8bit";
/// The words that the catalog leaves out of a name.
const OF_CHAT: [&str; 3] = ["instruct", "it", "chat"];
const LICENCES: [(&str, &str); 2] = [("apache-2.0", "Apache 2.0"), ("mit", "MIT")];

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct Card {
    pub id: String,
    pub downloads: u64,
    tags: Vec<String>,
    #[serde(rename = "pipeline_tag")]
    task: Option<String>,
    created_at: String,
    gated: Value,
    card_data: Value,
    config: Value,
}

impl Card {
    pub async fn fetch(hub: &Hub, address: &Address) -> Result<Self, ReadError> {
        let (text, _) =
            hub::text(hub, address, &format!("{HUB}/api/models/{}", address.repository())).await?;
        Ok(serde_json::from_str(&text).map_err(|_| HubError::BadListing(address.clone()))?)
    }

    /// The most downloaded of those that `filter` admits, a hundred a page. An id that no
    /// repository may have is left out.
    pub async fn search(hub: &Hub, filter: &str, pages: usize) -> anyhow::Result<Vec<Self>> {
        let url = format!("{HUB}/api/models?{filter}&sort=downloads&direction=-1&limit=100");
        let (mut cards, _): (Vec<Self>, _) =
            match hub::pages(hub, &"models".parse()?, url, pages).await {
                Err(ReadError::Hub(HubError::BadListing(_))) => {
                    bail!("Hugging Face's answer to a search could not be read.")
                }
                Err(ReadError::Hub(HubError::NotFound(_))) => {
                    bail!("Hugging Face refused a search. Check that HF_TOKEN is valid.")
                }
                found => found?,
            };
        cards.retain(|card| Address::new(&card.id, "main", "").is_some() && card.id.contains('/'));
        Ok(cards)
    }

    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().chain(&self.task).any(|own| own == tag)
    }

    /// The kind of download that its safetensors files are.
    pub fn kind(&self) -> &'static str {
        if self.has_tag("mlx") { "mlx" } else { "hub" }
    }

    pub fn is_gated(&self) -> bool {
        self.gated.is_string() || self.gated == true
    }

    /// That of its creation, as `2026-11`.
    pub fn month(&self) -> Option<&str> {
        let is_one = |text: &&str| text.starts_with("20") && text.parse::<Month>().is_ok();
        self.created_at.get(..7).filter(is_one)
    }

    /// Only a plain name is taken, so that a spreadsheet sees no formula in it.
    pub fn licence(&self) -> Option<&str> {
        let tagged = self.tags.iter().find_map(|tag| tag.strip_prefix("license:"))?;
        let name =
            if tagged == "other" { self.card_data["license_name"].as_str()? } else { tagged };
        let is_plain = name.len() <= 60
            && name.starts_with(|c: char| c.is_ascii_alphanumeric())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || " .-_".contains(c));
        LICENCES
            .iter()
            .find(|(id, _)| *id == name)
            .map(|(_, known)| *known)
            .or(is_plain.then_some(name))
    }

    /// By its tags and its chat template.
    pub fn uses(&self) -> Vec<Use> {
        let template = format!(
            "{}{}",
            self.config["tokenizer_config"]["chat_template"], self.config["chat_template_jinja"]
        );
        let uses = [
            (Use::Chat, self.has_tag("conversational")),
            (
                Use::Reasoning,
                ["<think>", "enable_thinking", "reasoning_effort"]
                    .iter()
                    .any(|word| template.contains(word)),
            ),
            (Use::Tools, template.contains("tool_call")),
            (Use::Vision, self.has_tag("image-text-to-text")),
        ];
        uses.into_iter().filter_map(|(made_for, has_it)| has_it.then_some(made_for)).collect()
    }
}

fn is_of_a_format(word: &str) -> bool {
    OF_FORMATS.split_whitespace().any(|own| own.eq_ignore_ascii_case(word))
}

fn words(repository: &str) -> impl Iterator<Item = &str> {
    repository.rsplit('/').next().unwrap_or(repository).split('-')
}

/// Whether its name says that it is another repository's model in some format.
pub fn is_a_conversion(repository: &str) -> bool {
    words(repository).any(|word| is_of_a_format(word) && !word.eq_ignore_ascii_case("bf16"))
}

/// Whether `conversion` adds nothing to the name of `original` but a format, and perhaps its owner.
pub fn converts(conversion: &str, original: &str) -> bool {
    let bare = |repository| {
        words(repository).filter(|word| !is_of_a_format(word)).join("-").to_ascii_lowercase()
    };
    let owner = original.split('/').next().unwrap_or_default().to_ascii_lowercase();
    [bare(original), format!("{owner}_{}", bare(original))].contains(&bare(conversion))
}

/// "SmolLM2-135M" for `HuggingFaceTB/SmolLM2-135M-Instruct`.
pub fn model_name(repository: &str) -> String {
    words(repository)
        .filter(|word| {
            !is_of_a_format(word) && !OF_CHAT.contains(&word.to_ascii_lowercase().as_str())
        })
        .join("-")
}

/// A name in the letters that a link and a command can hold.
pub fn model_id(name: &str) -> String {
    name.to_ascii_lowercase()
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '.')
        .filter(|word| !word.is_empty())
        .join("-")
}

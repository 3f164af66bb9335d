//! The models that a repository holds: a GGUF file for each format, or one config.

use super::{CONFIG, Client, HubError, Wanted, is_gguf, text};
use crate::catalog::{Address, HUB};
use crate::import::{ReadError, gguf};
use crate::text::label;
use crate::units::Bytes;
use itertools::Itertools;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;

/// The Hub lists a thousand files on a page.
const MAX_PAGES: usize = 5;
/// What Ollama and llama.cpp fetch where no format is named.
const USUAL_TAG: &str = "q4_k_m";

#[derive(Deserialize)]
struct File {
    path: String,
    #[serde(default)]
    size: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// Its format, or its name where that does not tell it from the others.
    pub label: String,
    /// Of all its shards.
    pub size: Bytes,
    pub shards: u32,
    /// Of its first shard.
    pub address: Address,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    pub repository: String,
    /// From the smallest. Never empty.
    pub choices: Vec<Choice>,
    /// The format that was asked for, if no file has it.
    pub missing_tag: Option<String>,
}

impl Listing {
    pub async fn fetch(client: &impl Client, wanted: &Wanted) -> Result<Self, ReadError> {
        let address = &wanted.address;
        match pages(client, address, address.listing_url(), MAX_PAGES).await? {
            (files, None) => Ok(Self::of(&files, wanted)?),
            (_, Some(_)) => Err(HubError::LongListing(address.clone()).into()),
        }
    }

    fn of(files: &[File], Wanted { address, tag, folder }: &Wanted) -> Result<Self, HubError> {
        let mut choices = gguf_choices(files, address);
        // Folders, and files under other names, often hold a second copy.
        let all = files
            .iter()
            .filter(|file| file.path.ends_with(".safetensors") && !file.path.contains('/'));
        let has_usual_names = all.clone().any(|file| file.path.starts_with("model"));
        let weights = all.filter(|file| !has_usual_names || file.path.starts_with("model"));
        let (shards, size) =
            (weights.clone().count() as u32, weights.map(|it| it.size as f64).sum());
        // Many repositories of GGUF files have a config too, with no weights of its own.
        if files.iter().any(|file| file.path == CONFIG) && (choices.is_empty() || shards > 0) {
            let (label, size) = ("Safetensors".into(), Bytes(size));
            choices.push(Choice { label, size, shards, address: address.clone() });
        }
        if choices.is_empty() {
            return Err(HubError::NoModel(address.clone()));
        }
        choices.sort_by(|a, b| a.size.0.total_cmp(&b.size.0));
        let in_folder = |path: &str| path.starts_with(&format!("{folder}/"));
        narrow(&mut choices, |choice| choice.address.file().is_some_and(in_folder));
        let missing_tag = tag.clone().filter(|tag| {
            let tag = tag.to_ascii_lowercase().replace("latest", USUAL_TAG);
            let name = |choice: &Choice| {
                stem(choice.address.file().unwrap_or_default()).to_ascii_lowercase()
            };
            let tag = tag.trim_end_matches(".gguf");
            let is_found = narrow(&mut choices, |choice| choice.label.eq_ignore_ascii_case(tag))
                || narrow(&mut choices, |choice| {
                    let before = name(choice).strip_suffix(tag).map(String::from);
                    before.is_some_and(|before| !before.ends_with(char::is_alphanumeric))
                });
            !is_found
        });
        Ok(Self { repository: address.repository().into(), choices, missing_tag })
    }

    /// The model to read, where there is nothing to ask.
    pub(super) fn only_choice(&self) -> Option<&Choice> {
        self.choices.iter().exactly_one().ok().filter(|_| self.missing_tag.is_none())
    }
}

/// The items on the `most` first pages of a list, and the address of any further page. `address` is
/// what the messages name.
pub async fn pages<Item: DeserializeOwned>(
    client: &impl Client,
    address: &Address,
    url: String,
    most: usize,
) -> Result<(Vec<Item>, Option<String>), ReadError> {
    let (mut items, mut next) = (Vec::new(), Some(url));
    for _ in 0..most {
        let Some(url) = next else { break };
        let (page, link) = text(client, address, &url).await?;
        let page = serde_json::from_str::<Vec<Item>>(&page);
        items.extend(page.map_err(|_| HubError::BadListing(address.clone()))?);
        next = next_page(&link).map(String::from);
    }
    Ok((items, next))
}

/// Keeps only the wanted ones, if there are any, and gives whether there were.
fn narrow(choices: &mut Vec<Choice>, is_wanted: impl Fn(&Choice) -> bool) -> bool {
    let has_any = choices.iter().any(&is_wanted);
    choices.retain(|choice| !has_any || is_wanted(choice));
    has_any
}

fn gguf_choices(files: &[File], repository: &Address) -> Vec<Choice> {
    let is_model = |file: &&File| {
        let path = file.path.to_ascii_lowercase();
        let name = stem(&path);
        // A vision projector or an importance matrix. Many models mention the latter too.
        let is_other =
            name.contains("mmproj") || (name.contains("imatrix") && format_in(&path).is_none());
        is_gguf(&path) && !is_other && !is_drafter(name)
    };
    let mut models: BTreeMap<String, (u32, f64)> = BTreeMap::new();
    for file in files.iter().filter(is_model) {
        let first = gguf::shard_names(&file.path).and_then(|names| names.into_iter().next());
        let (shards, bytes) = models.entry(first.unwrap_or(file.path.clone())).or_default();
        (*shards, *bytes) = (*shards + 1, *bytes + file.size as f64);
    }
    let formats = models.keys().map(|path| format_in(path)).counts();
    let choice = |(path, &(shards, bytes)): (&String, &(u32, f64))| {
        let format = format_in(path).filter(|_| formats[&format_in(path)] == 1);
        let label = label(format.unwrap_or(stem(path)), 100);
        Some(Choice { label, size: Bytes(bytes), shards, address: repository.with_file(path)? })
    };
    models.iter().filter_map(choice).collect()
}

/// Whether a lower-case file name is that of a drafter, which sits beside the model's own files. A
/// whole model that includes its head often has `-mtp-` further on in its name.
fn is_drafter(name: &str) -> bool {
    let has_word = |mark: &&str| name.split(['-', '.', '_']).any(|word| word == *mark);
    name.starts_with("mtp-") || ["eagle3", "dflash", "dspark"].iter().any(has_word)
}

/// The format that a file's name ends on, such as `UD-Q4_K_XL`. It need not be in the catalog.
fn format_in(path: &str) -> Option<&str> {
    let (name, is_mark) = (stem(path), |c: char| c == '-' || c == '.');
    let (before, last) = name.rsplit_once(is_mark).unwrap_or(("", name));
    let letters = last.split(|c: char| c.is_ascii_digit()).next()?.to_ascii_lowercase();
    let is_format = ["q", "iq", "tq", "f", "bf", "fp", "mxfp", "nvfp"].contains(&letters.as_str());
    let length = last.len() + if before.ends_with("-UD") { "UD-".len() } else { 0 };
    (is_format && letters.len() < last.len()).then(|| &name[name.len() - length..])
}

/// A GGUF file's name without its folder, its shard's number and its ending.
pub(super) fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let shard_free = gguf::shard_names(name).and_then(|_| stem.rsplitn(4, '-').nth(3));
    shard_free.unwrap_or(stem)
}

/// From a `Link` header. It is followed only on the Hub.
fn next_page(link: &str) -> Option<&str> {
    let next = link.split(',').find(|part| part.contains("rel=\"next\""))?;
    let url = next.split_once('<')?.1.split_once('>')?.0;
    let rest = url.strip_prefix(HUB)?.strip_prefix("/api/models")?;
    rest.starts_with(['/', '?']).then_some(url)
}

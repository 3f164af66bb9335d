//! A model's address in any of the forms that people copy.

use super::{CONFIG, HubError, is_gguf};
use crate::catalog::{Address, NotAnAddress};
use crate::text::label;
use percent_encoding::percent_decode_str;

const HOSTS: [&str; 2] = ["huggingface.co", "hf.co"];
/// The Hub's own pages, which look like a repository's owner.
const NOT_MODELS: [&str; 6] = ["datasets", "spaces", "collections", "docs", "blog", "papers"];
/// The pages whose address goes on with a revision and a path.
const VIEWS: [&str; 5] = ["tree", "blob", "resolve", "raw", "commit"];
/// The words of a command that stand before an address.
const LEADS: [&str; 7] = ["-hf", "-hfr", "--hf-repo", "--model", "run", "pull", "serve"];
const MAX_BYTES: usize = 2048;

#[derive(Clone, Debug, PartialEq)]
pub struct Wanted {
    /// It has a file only if that is a GGUF file or the config.
    pub address: Address,
    /// What follows the colon in `owner/name:Q4_K_M`.
    pub tag: Option<String>,
    /// The folder whose page it is, or nothing.
    pub folder: String,
}

impl Wanted {
    /// Whether a text looks like an address, or like a command with one, though it may be neither.
    pub fn is_meant_by(text: &str) -> bool {
        text.len() <= MAX_BYTES && word_in(text).contains('/') && text.trim().lines().count() == 1
    }

    /// Reads an id such as `Qwen/Qwen3-8B`, or the address of any of its pages or files.
    pub fn read(text: &str) -> Result<Self, HubError> {
        Ok(Self::parse(word_in(text)).ok_or_else(|| NotAnAddress(word_in(text).into()))?)
    }

    /// The address without a config's name, which only says where to look.
    pub fn model_address(self) -> Address {
        let is_config = self.address.file() == Some(CONFIG);
        self.address.with_file("").filter(|_| is_config).unwrap_or(self.address)
    }

    fn parse(word: &str) -> Option<Self> {
        let (location, query) = word.split('#').next()?.split_once('?').unwrap_or((word, ""));
        let location = location.split('#').next()?;
        let (scheme, path) = location.split_once("://").unwrap_or(("", location));
        let mut parts: Vec<&str> = path.split('/').filter(|part| !part.is_empty()).collect();
        let host = parts.first()?.to_ascii_lowercase();
        if HOSTS.contains(&host.trim_start_matches("www.")) {
            parts.remove(0);
        } else if !matches!(scheme, "" | "hf")
            || (parts.len() > 2 && host.contains('.'))
            || path.starts_with('/')
        {
            return None;
        }
        if parts.starts_with(&["api", "models"]) {
            parts.drain(..2);
        }
        let length = parts.iter().take(2).take_while(|part| !VIEWS.contains(part)).count();
        let (names, rest) = parts.split_at(length);
        if NOT_MODELS.contains(names.first()?) {
            return None;
        }
        let id = names.join("/");
        let (repository, tag) = id.split_once(':').unwrap_or((&id, ""));
        let (revision, path) = match rest {
            [view, revision, path @ ..] if VIEWS.contains(view) => (*revision, path.join("/")),
            path => ("main", path.join("/")),
        };
        // A repository's page shows one file's header under this key.
        let shown = query.split('&').find_map(|pair| pair.strip_prefix("show_file_info="));
        let decode = |text| percent_decode_str(text).decode_utf8_lossy();
        let path = decode(shown.unwrap_or(&path));
        let file = if is_gguf(&path) || path == CONFIG { &path } else { "" };
        Some(Self {
            address: Address::new(repository, &decode(revision), file)?,
            tag: (!tag.is_empty()).then(|| label(tag, 200)),
            folder: if rest.first() == Some(&"tree") { path.to_string() } else { String::new() },
        })
    }
}

pub fn names_the_hub(text: &str) -> bool {
    HOSTS.iter().any(|host| text.contains(&format!("{host}/")))
}

/// The address in a command such as `llama-server -hf owner/name`, or else the whole text.
fn word_in(text: &str) -> &str {
    let words: Vec<&str> = text.split_whitespace().take(64).collect();

    let led = words.windows(2).find(|pair| LEADS.contains(&pair[0])).map(|pair| pair[1]);
    let word =
        words.iter().find(|word| names_the_hub(word)).copied().or(led).unwrap_or(text.trim());
    // A link in Markdown ends with its address in brackets.
    let word = word.rsplit_once("](").map_or(word, |(_, address)| address);
    let word = word.trim_end_matches(['>', '"', '\'', '`', ')', ',', '.']);
    word.trim_start_matches(['<', '"', '\'', '`', '('])
}

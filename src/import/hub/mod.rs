//! A model from Hugging Face: its `config.json`, or the header of one of its GGUF files.

mod error;
mod listing;
mod remote_file;
mod wanted;

pub use error::HubError;
pub use listing::{Choice, Listing, pages};
pub use wanted::Wanted;
#[cfg(not(target_arch = "wasm32"))]
pub use wanted::names_the_hub;

use super::{ImportError, Imported, MAX_TEXT_BYTES, ReadError, config, gguf, read_model};
use crate::catalog::{Address, Origin};
use crate::units::Bytes;
use remote_file::RemoteFile;
use std::ops::Range;

const CONFIG: &str = "config.json";

/// The means of asking the Hub, which follows its redirects.
pub trait Client {
    type Reply: Reply;
    /// Gives the reply once its headers are here. `None` if none came.
    async fn get(&self, url: &str, bytes: Option<Range<u64>>) -> Option<Self::Reply>;
}

/// A body that is not asked for must not go on downloading, since it may be a whole model.
pub trait Reply {
    fn status(&self) -> u16;
    /// By its name in lower case. Empty if it is not there.
    fn header(&self, name: &str) -> String;
    async fn body(self) -> Option<Vec<u8>>;
}

pub enum Found {
    Model(Box<Imported>),
    /// A repository of several GGUF files, of which the user has to choose one.
    Files(Listing),
}

pub async fn find(client: &impl Client, wanted: &Wanted) -> Result<Found, ImportError> {
    if wanted.address.file().is_some() {
        return Ok(Found::Model(Box::new(read(client, &wanted.address, None).await?)));
    }
    let listing = Listing::fetch(client, wanted).await?;
    Ok(match listing.only_choice() {
        Some(choice) => Found::Model(Box::new(choice.read(client).await?)),
        None => Found::Files(listing),
    })
}

impl Choice {
    pub async fn read(&self, client: &impl Client) -> Result<Imported, ImportError> {
        read(client, &self.address, Some(self.size)).await
    }
}

/// Reads the GGUF file at `address` with its other shards, or else the repository's config, which is
/// checked against the size of its `weights`.
async fn read(
    client: &impl Client,
    address: &Address,
    weights: Option<Bytes>,
) -> Result<Imported, ImportError> {
    let sibling = |path: &str| address.with_file(path).ok_or(HubError::NoFile(address.clone()));
    let Some(path) = address.file().filter(|path| is_gguf(path)) else {
        let text = text(client, &sibling(CONFIG)?, &sibling(CONFIG)?.download_url()).await?.0;
        let name = address.repository().rsplit('/').next();
        let origin = Origin { engine: None, address: Some(sibling("")?) };
        return Ok(config::read_beside(&text, name, weights)?.renamed("", origin));
    };
    let paths = gguf::shard_names(path).unwrap_or(vec![path.into()]);
    let mut shards = Vec::new();
    for path in &paths {
        shards.push(RemoteFile::open(client, sibling(path)?).await?);
    }
    let imported = read_model(&shards).await?;
    let origin = Origin { address: Some(sibling(&paths[0])?), ..imported.model.origin() };
    Ok(imported.renamed(listing::stem(path), origin))
}

fn is_gguf(path: &str) -> bool {
    path.to_ascii_lowercase().ends_with(".gguf")
}

/// A reply that is no refusal. `address` is what the messages name.
async fn ask<C: Client>(
    client: &C,
    address: &Address,
    url: &str,
    bytes: Option<Range<u64>>,
) -> Result<C::Reply, HubError> {
    let reply = client.get(url, bytes).await.ok_or(HubError::Unreachable)?;
    match reply.status() {
        200..300 => Ok(reply),
        status => Err(HubError::of_refusal(address, status, &reply.header("x-error-code"))),
    }
}

/// A whole text, and its `Link` header.
pub async fn text(
    client: &impl Client,
    address: &Address,
    url: &str,
) -> Result<(String, String), ReadError> {
    let reply = ask(client, address, url, None).await?;
    let (link, declared) = (reply.header("link"), reply.header("content-length").parse());
    if declared.is_ok_and(|bytes: u64| bytes > MAX_TEXT_BYTES) {
        return Err(ReadError::TooLarge);
    }
    let body = reply.body().await.ok_or(HubError::Unreachable)?;
    super::check_size(body.len() as u64)?;
    Ok((String::from_utf8_lossy(&body).into_owned(), link))
}

impl From<HubError> for ImportError {
    fn from(cause: HubError) -> Self {
        Self::Read(cause.into())
    }
}

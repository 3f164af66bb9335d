//! A file on the Hub that is read in slices, by `Range` requests.

use super::{Client, HubError, Reply, ask};
use crate::catalog::Address;
use crate::import::{ReadError, START_BYTES, Source};

pub struct RemoteFile<'a, C> {
    client: &'a C,
    address: Address,
    size: u64,
    /// Its first bytes, which came with its size.
    start: Vec<u8>,
}

impl<'a, C: Client> RemoteFile<'a, C> {
    pub async fn open(client: &'a C, address: Address) -> Result<Self, HubError> {
        let (start, size) = fetch(client, &address, 0, START_BYTES).await?;
        Ok(Self { client, address, size, start })
    }
}

/// `length` bytes, or those up to the file's end, and the size of the whole file.
async fn fetch(
    client: &impl Client,
    address: &Address,
    start: u64,
    length: u64,
) -> Result<(Vec<u8>, u64), HubError> {
    let reply = ask(client, address, &address.download_url(), Some(start..start + length)).await?;
    if reply.status() != 206 {
        return Err(HubError::IgnoresRange);
    }
    let range = reply.header("content-range");
    let size: u64 = range.rsplit('/').next().and_then(|size| size.parse().ok()).unwrap_or(0);
    let end = (start + length).min(size);
    if end <= start || range != format!("bytes {start}-{}/{size}", end - 1) {
        return Err(HubError::WrongRange);
    }
    let bytes = reply.body().await.ok_or(HubError::Unreachable)?;
    if bytes.len() as u64 == end - start { Ok((bytes, size)) } else { Err(HubError::WrongRange) }
}

impl<C: Client> Source for RemoteFile<'_, C> {
    fn name(&self) -> String {
        self.address.file().unwrap_or_default().into()
    }

    fn size(&self) -> u64 {
        self.size
    }

    async fn slice(&self, start: u64, length: usize) -> Result<Vec<u8>, ReadError> {
        if start == 0 && length == self.start.len() {
            return Ok(self.start.clone());
        }
        Ok(fetch(self.client, &self.address, start, length as u64).await?.0)
    }

    /// Only a file that is too small for a model, and has no GGUF header, is asked for its text.
    async fn decode(&self) -> Result<String, ReadError> {
        Ok(String::from_utf8_lossy(&self.slice(0, self.size as usize).await?).into_owned())
    }
}

//! Files on disk, and standard input, as the readers take them.

use crate::import::{self, Imported, MAX_TEXT_BYTES, ReadError, Source, gguf};
use anyhow::{Result, anyhow};
use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

trait ReadSeek: Read + Seek {}
impl<T: Read + Seek> ReadSeek for T {}

struct DiskFile {
    name: String,
    size: u64,
    content: RefCell<Box<dyn ReadSeek>>,
}

impl DiskFile {
    fn open(path: &Path) -> Result<Self, ReadError> {
        if path == Path::new("-") {
            return Self::buffered("config".into(), io::stdin());
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        let (file, metadata) = (File::open(path)?, path.metadata()?);
        if !metadata.is_file() {
            return Self::buffered(name, file);
        }
        Ok(Self { name, size: metadata.len(), content: RefCell::new(Box::new(file)) })
    }

    /// A pipe cannot seek, so it is read into memory, up to just past the limit on text.
    fn buffered(name: String, pipe: impl Read) -> Result<Self, ReadError> {
        let mut bytes = Vec::new();
        let size = pipe.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes)? as u64;
        Ok(Self { name, size, content: RefCell::new(Box::new(io::Cursor::new(bytes))) })
    }
}

impl Source for DiskFile {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn size(&self) -> u64 {
        self.size
    }

    async fn slice(&self, start: u64, length: usize) -> Result<Vec<u8>, ReadError> {
        let (mut content, mut bytes) = (self.content.borrow_mut(), vec![0; length]);
        content.seek(SeekFrom::Start(start))?;
        content.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    async fn decode(&self) -> Result<String, ReadError> {
        Ok(encoding_rs::UTF_8.decode(&self.slice(0, self.size as usize).await?).0.into())
    }
}

pub fn read_text(path: &Path) -> Result<String> {
    let text = DiskFile::open(path).and_then(|file| pollster::block_on(import::read_text(&file)));
    text.map_err(about(path))
}

/// Given one shard of a GGUF model, also reads those beside it.
pub fn read_model(path: &Path) -> Result<Imported> {
    let file = DiskFile::open(path).map_err(about(path))?;
    let open = |name: String| DiskFile::open(&path.with_file_name(name)).ok();
    let shards =
        gguf::shard_names(&file.name).and_then(|names| names.into_iter().map(open).collect());
    let read = pollster::block_on(import::read_model(&shards.unwrap_or(vec![file])));
    read.map_err(|cause| {
        let message = format!("{}: {cause}", path.display());
        anyhow::Error::new(cause).context(message)
    })
}

/// Puts a file's name before what went wrong with it.
pub fn about<E: std::error::Error>(path: &Path) -> impl Fn(E) -> anyhow::Error {
    move |cause| anyhow!("{}: {cause}", path.display())
}

//! Files on disk, and standard input, as the readers take them.

use crate::import::{self, Imported, Slices, gguf};
use crate::text::encoding::TEXT_LIMIT;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

enum Content {
    Seekable(File, u64),
    /// A pipe, read up to just past the limit on text.
    Buffered(Vec<u8>),
}

struct DiskFile {
    name: String,
    content: Content,
}

impl DiskFile {
    fn open(path: &Path) -> std::io::Result<Self> {
        let buffered = |source: &mut dyn Read| {
            let mut bytes = Vec::new();
            source
                .take(TEXT_LIMIT as u64 + 1)
                .read_to_end(&mut bytes)
                .map(|_| Content::Buffered(bytes))
        };
        if path == Path::new("-") {
            return Ok(Self { name: "config".into(), content: buffered(&mut std::io::stdin())? });
        }
        let mut file = File::open(path)?;
        let metadata = file.metadata()?;
        let content = if metadata.is_file() {
            Content::Seekable(file, metadata.len())
        } else {
            buffered(&mut file)?
        };
        Ok(Self { name: path.file_name().unwrap_or_default().to_string_lossy().into(), content })
    }
}

impl Slices for DiskFile {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn size(&self) -> u64 {
        match &self.content {
            Content::Seekable(_, size) => *size,
            Content::Buffered(bytes) => bytes.len() as u64,
        }
    }

    async fn slice(&self, start: u64, length: usize) -> Result<Vec<u8>, String> {
        match &self.content {
            Content::Buffered(bytes) => {
                Ok(bytes.iter().skip(start as usize).take(length).copied().collect())
            }
            Content::Seekable(file, _) => {
                let (mut file, mut bytes) = (file, vec![0; length]);
                let read =
                    file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut bytes));
                read.map(|()| bytes).map_err(|error| error.to_string())
            }
        }
    }
}

fn about<T>(path: &Path, outcome: Result<T, impl std::fmt::Display>) -> Result<T, String> {
    outcome.map_err(|cause| format!("{}: {cause}", path.display()))
}

pub fn read_text(path: &Path) -> Result<String, String> {
    let file = about(path, DiskFile::open(path))?;
    about(path, import::finish(import::read_text(&file)))
}

/// Given one shard of a GGUF model, also reads those beside it.
pub fn read_model(path: &Path) -> Result<Imported, String> {
    let file = about(path, DiskFile::open(path))?;
    let open = |name: String| DiskFile::open(&path.with_file_name(name)).ok();
    let shards =
        gguf::shard_names(&file.name).and_then(|names| names.into_iter().map(open).collect());
    about(path, import::finish(import::read_model(&shards.unwrap_or(vec![file]))))
}

mod bench;
mod bench_damage;
mod bench_forms;
mod config;
mod designs;
mod gguf;
mod hub;
mod layers;
mod mutations;
mod quantization;
mod recognise;
mod renderer;
mod typed;

use super::{ImportError, Imported, ReadError, Source, read_model};
use std::cell::Cell;
use std::fmt::Debug;

/// A file in memory, which can claim to be longer, with zeros, and counts what is read of it.
struct Memory {
    bytes: Vec<u8>,
    size: u64,
    read: Cell<usize>,
}

impl Memory {
    fn new(bytes: &[u8]) -> Self {
        Self { bytes: bytes.to_vec(), size: bytes.len() as u64, read: Cell::new(0) }
    }
}

impl Source for Memory {
    fn name(&self) -> String {
        "config.json".into()
    }

    fn size(&self) -> u64 {
        self.size
    }

    async fn slice(&self, start: u64, length: usize) -> Result<Vec<u8>, ReadError> {
        self.read.set(self.read.get() + length);
        let rest = self.bytes.iter().copied().skip(start as usize);
        Ok(rest.chain(std::iter::repeat(0)).take(length).collect())
    }

    async fn decode(&self) -> Result<String, ReadError> {
        Ok(encoding_rs::UTF_8.decode(&self.slice(0, self.size as usize).await?).0.into())
    }
}

fn import_files(files: &[Memory]) -> Result<Imported, ImportError> {
    pollster::block_on(read_model(files))
}

fn import(bytes: impl AsRef<[u8]>) -> Result<Imported, ImportError> {
    import_files(&[Memory::new(bytes.as_ref())])
}

#[track_caller]
fn assert_refused<T: Debug>(outcome: Result<T, impl ToString>, cause: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(cause), "{message} should name {cause}");
}

/// The made-up config with more keys, which replace those that it has.
fn with(keys: &str) -> String {
    CONFIG.replace("50000", &format!("50000, {keys}"))
}

const CONFIG: &str = include_str!("../../../tests/data/config.json");
const BENCH: &str = include_str!("../../../tests/data/benchmarks/llama-bench.txt");
const GGUF: &[u8] = include_bytes!("../../../tests/data/tiny-experts.gguf");

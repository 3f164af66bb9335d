mod bench;
mod config;
mod gguf;
mod mutations;
mod quantization;
mod typed;

use super::{Imported, Slices, read_model};
use crate::import::finish;
use std::cell::Cell;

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

impl Slices for Memory {
    fn name(&self) -> String {
        "config.json".into()
    }

    fn size(&self) -> u64 {
        self.size
    }

    async fn slice(&self, start: u64, length: usize) -> Result<Vec<u8>, String> {
        self.read.set(self.read.get() + length);
        let mut slice: Vec<u8> =
            self.bytes.iter().skip(start as usize).take(length).copied().collect();
        slice.resize(length, 0);
        Ok(slice)
    }
}

fn import(bytes: impl AsRef<[u8]>) -> Result<Imported, String> {
    finish(read_model(&[Memory::new(bytes.as_ref())]))
}

/// The made-up config with more keys, which replace those that it has.
fn with(keys: &str) -> String {
    CONFIG.replace("50000", &format!("50000, {keys}"))
}

const CONFIG: &str = include_str!("../../../tests/data/config.json");
const BENCH: &str = include_str!("../../../tests/data/bench.txt");
const GGUF: &[u8] = include_bytes!("../../../tests/data/tiny-experts.gguf");

//! The header of a GGUF file (versions 2 and 3), read in slices and within stated limits.

use super::error::HeaderError;
use crate::import::Source;
use crate::units::Bytes;
use std::collections::BTreeMap;

const SLICE_BYTES: usize = 1 << 20;
const MAX_HEADER_BYTES: u64 = 128 << 20;
const MAX_KEYS: u64 = 65_536;
const MAX_TENSORS: u64 = 262_144;
const MAX_NAME_BYTES: u64 = 1024;
const MAX_STRING_BYTES: u64 = 32 << 20;
const MAX_ITEMS: u64 = 4 << 20;
const MAX_NESTING: usize = 8;
/// Longer arrays and strings are vocabularies, which are skipped.
const MAX_KEPT_LENGTH: u64 = 4096;
/// What may be kept of all metadata together.
const MAX_KEPT_BYTES: u64 = 8 << 20;

const STRING: u64 = 8;
const ARRAY: u64 = 9;

/// ggml's tensor types: the id, weights in a block, and bytes in a block.
#[rustfmt::skip]
const BLOCKS: [(u8, u16, u16); 36] = [
    (0, 1, 4), (1, 1, 2), (2, 32, 18), (3, 32, 20), (6, 32, 22), (7, 32, 24), (8, 32, 34),
    (9, 32, 40), (10, 256, 84), (11, 256, 110), (12, 256, 144), (13, 256, 176), (14, 256, 210),
    (15, 256, 292), (16, 256, 66), (17, 256, 74), (18, 256, 98), (19, 256, 50), (20, 32, 18),
    (21, 256, 110), (22, 256, 82), (23, 256, 136), (24, 1, 1), (25, 1, 2), (26, 1, 4), (27, 1, 8),
    (28, 1, 8), (29, 256, 56), (30, 1, 2), (34, 256, 54), (35, 256, 66), (39, 32, 17),
    (40, 64, 36), (41, 128, 18), (42, 64, 18), (43, 1, 1),
];

pub enum Value {
    Text(String),
    /// One number, or an array of them.
    Numbers(Vec<f64>),
}

pub struct Tensor {
    pub name: String,
    pub weights: f64,
    pub bytes: Bytes,
}

impl Tensor {
    /// The layer and the rest of a name such as `blk.7.ffn_up.weight`.
    pub fn in_layer(&self) -> Option<(usize, &str)> {
        let (layer, role) = self.name.strip_prefix("blk.")?.split_once('.')?;
        Some((layer.parse().ok()?, role))
    }
}

#[derive(Default)]
pub struct Header {
    pub metadata: BTreeMap<String, Value>,
    pub tensors: Vec<Tensor>,
}

impl Header {
    pub async fn read(file: &impl Source) -> Result<Self, HeaderError> {
        let mut cursor = Cursor { file, buffer: Vec::new(), buffer_start: 0, position: 4 };
        match cursor.integer(4).await? {
            2 | 3 => {}
            0x0200_0000 | 0x0300_0000 => return Err(HeaderError::BigEndian),
            version => return Err(HeaderError::Version(version)),
        }
        let tensors = cursor.count(MAX_TENSORS, "tensors").await?;
        let keys = cursor.count(MAX_KEYS, "metadata keys").await?;
        let (mut header, mut kept) = (Self::default(), 0);
        for _ in 0..keys {
            let key = cursor.name().await?;
            let Some(value) = cursor.value().await? else { continue };
            kept += match &value {
                Value::Text(text) => key.len() + text.len(),
                Value::Numbers(numbers) => key.len() + numbers.len() * 8,
            };
            within(kept as u64, MAX_KEPT_BYTES, "bytes of settings")?;
            header.metadata.entry(key).or_insert(value);
        }
        for _ in 0..tensors {
            header.tensors.push(cursor.tensor().await?);
        }
        Ok(header)
    }

    pub fn text(&self, key: &str) -> &str {
        if let Some(Value::Text(text)) = self.metadata.get(key) { text } else { "" }
    }

    pub fn numbers(&self, key: &str) -> &[f64] {
        if let Some(Value::Numbers(numbers)) = self.metadata.get(key) { numbers } else { &[] }
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.numbers(key).first().copied()
    }
}

fn within(count: u64, max: u64, what: &'static str) -> Result<u64, HeaderError> {
    if count > max { Err(HeaderError::OverLimit { count, max, what }) } else { Ok(count) }
}

fn scalar_size(kind: u64) -> Result<usize, HeaderError> {
    match kind {
        0 | 1 | 7 => Ok(1),
        2 | 3 => Ok(2),
        4..=6 => Ok(4),
        10..=12 => Ok(8),
        _ => Err(HeaderError::ValueType(kind)),
    }
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

fn scalar(kind: u64, bytes: &[u8]) -> f64 {
    let (bits, unused) = (little_endian(bytes), 64 - 8 * bytes.len());
    match kind {
        6 => f32::from_bits(bits as u32).into(),
        12 => f64::from_bits(bits),
        1 | 3 | 5 | 11 => ((bits << unused) as i64 >> unused) as f64,
        _ => bits as f64,
    }
}

struct Cursor<'a, File> {
    file: &'a File,
    buffer: Vec<u8>,
    buffer_start: u64,
    position: u64,
}

impl<File: Source> Cursor<'_, File> {
    fn skip(&mut self, length: u64) -> Result<(), HeaderError> {
        self.position += length;
        if self.position > self.file.size() {
            return Err(HeaderError::Truncated);
        }
        within(self.position, MAX_HEADER_BYTES, "bytes of header").map(drop)
    }

    async fn take(&mut self, length: usize) -> Result<&[u8], HeaderError> {
        let start = self.position;
        self.skip(length as u64)?;
        if self.position > self.buffer_start + self.buffer.len() as u64 {
            let wanted = (self.file.size() - start).min(SLICE_BYTES as u64);
            self.buffer = self.file.slice(start, wanted as usize).await?;
            self.buffer_start = start;
        }
        let offset = (start - self.buffer_start) as usize;
        self.buffer.get(offset..offset + length).ok_or(HeaderError::Changed)
    }

    async fn integer(&mut self, size: usize) -> Result<u64, HeaderError> {
        self.take(size).await.map(little_endian)
    }

    /// A 64-bit count of `what`, which may be at most `max`.
    async fn count(&mut self, max: u64, what: &'static str) -> Result<u64, HeaderError> {
        within(self.integer(8).await?, max, what)
    }

    async fn text(&mut self, length: u64) -> Result<String, HeaderError> {
        Ok(String::from_utf8_lossy(self.take(length as usize).await?).into_owned())
    }

    async fn name(&mut self) -> Result<String, HeaderError> {
        let length = self.count(MAX_NAME_BYTES, "bytes in a name").await?;
        self.text(length).await
    }

    async fn array_start(&mut self) -> Result<(u64, u64), HeaderError> {
        Ok((self.integer(4).await?, self.count(MAX_ITEMS, "items in an array").await?))
    }

    /// The next value, or `None` if it was of no use and was skipped.
    async fn value(&mut self) -> Result<Option<Value>, HeaderError> {
        let (kind, count) = match self.integer(4).await? {
            STRING => {
                let length = self.count(MAX_STRING_BYTES, "bytes in a string").await?;
                if length > MAX_KEPT_LENGTH {
                    return self.skip(length).map(|()| None);
                }
                return Ok(Some(Value::Text(self.text(length).await?)));
            }
            ARRAY => self.array_start().await?,
            kind => (kind, 1),
        };
        if kind == STRING || kind == ARRAY || count > MAX_KEPT_LENGTH {
            return self.skip_array(kind, count).await.map(|()| None);
        }
        let size = scalar_size(kind)?;
        let items = self.take(size * count as usize).await?.chunks(size);
        Ok(Some(Value::Numbers(items.map(|item| scalar(kind, item)).collect())))
    }

    async fn skip_array(&mut self, kind: u64, count: u64) -> Result<(), HeaderError> {
        let mut open = vec![(kind, count)];
        while let Some((kind, count)) = open.pop() {
            match kind {
                ARRAY if count > 0 => {
                    open.extend([(ARRAY, count - 1), self.array_start().await?]);
                    within(open.len() as u64, MAX_NESTING as u64, "levels of nested arrays")?;
                }
                ARRAY => {}
                STRING => {
                    for _ in 0..count {
                        let length = self.count(MAX_STRING_BYTES, "bytes in a string").await?;
                        self.skip(length)?;
                    }
                }
                _ => self.skip(scalar_size(kind)? as u64 * count)?,
            }
        }
        Ok(())
    }

    async fn tensor(&mut self) -> Result<Tensor, HeaderError> {
        let name = self.name().await?;
        within(name.len() as u64, 128, "bytes in a tensor's name")?;
        let dimensions = within(self.integer(4).await?, 4, "dimensions in a tensor")?;
        let sizes = self.take(8 * dimensions as usize).await?.chunks(8);
        let weights: f64 = sizes.map(|size| little_endian(size) as f64).product();
        let kind = self.integer(4).await?;
        self.skip(8)?;
        let layout = BLOCKS.iter().find(|&&(id, ..)| u64::from(id) == kind);
        let Some(&(_, block, bytes)) = layout else {
            return Err(HeaderError::TensorType { name, kind });
        };
        Ok(Tensor { name, weights, bytes: Bytes(weights / f64::from(block) * f64::from(bytes)) })
    }
}

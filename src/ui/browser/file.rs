//! Files that the user picks or drops. They are read in slices and never leave the browser.

use crate::import::Slices;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, FileList};

pub struct Picked {
    pub name: String,
    pub blob: Blob,
}

pub fn picked(list: Option<FileList>) -> Vec<Picked> {
    let files = list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index)));
    files.map(|file| Picked { name: file.name(), blob: file.into() }).collect()
}

impl Slices for Picked {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn size(&self) -> u64 {
        self.blob.size() as u64
    }

    async fn slice(&self, start: u64, length: usize) -> Result<Vec<u8>, String> {
        let unreadable =
            |_: JsValue| "The browser could not read the file. Is it a folder?".to_owned();
        let start = start as f64;
        let part =
            self.blob.slice_with_f64_and_f64(start, start + length as f64).map_err(unreadable)?;
        let buffer = JsFuture::from(part.array_buffer()).await.map_err(unreadable)?;
        Ok(js_sys::Uint8Array::new(&buffer).to_vec())
    }
}

//! Files that the user picks or drops. They are read in slices and never leave the browser.

use crate::import::{ReadError, Source};
pub use gloo_file::File as Picked;
use gloo_file::futures::{read_as_bytes, read_as_text};
use gloo_file::{Blob, FileList};

pub fn picked(list: Option<web_sys::FileList>) -> Vec<Picked> {
    list.map(|list| FileList::from(list).to_vec()).unwrap_or_default()
}

impl Source for Picked {
    fn name(&self) -> String {
        Picked::name(self)
    }

    fn size(&self) -> u64 {
        Blob::size(self)
    }

    async fn slice(&self, start: u64, length: usize) -> Result<Vec<u8>, ReadError> {
        let part = Blob::slice(self, start, start + length as u64);
        read_as_bytes(&part).await.map_err(|_| ReadError::Browser)
    }

    async fn decode(&self) -> Result<String, ReadError> {
        read_as_text(self).await.map_err(|_| ReadError::Browser)
    }
}

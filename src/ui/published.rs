//! The published runs, which are fetched when a view first needs them.

use super::browser::{address, network};
use crate::views::accuracy::published::{FILES, Published};
use leptos::prelude::*;
use std::sync::{Arc, OnceLock};

static FETCHED: OnceLock<Arc<Published>> = OnceLock::new();

/// Resolves to `None` if they could not be fetched.
pub fn use_published() -> LocalResource<Option<Arc<Published>>> {
    LocalResource::new(|| async {
        if FETCHED.get().is_none() {
            let published = fetch().await?;
            FETCHED.get_or_init(|| Arc::new(published));
        }
        FETCHED.get().cloned()
    })
}

/// The runs, if a view has fetched them.
pub fn if_fetched() -> Option<&'static Published> {
    FETCHED.get().map(Arc::as_ref)
}

async fn fetch() -> Option<Published> {
    let mut texts: [String; 3] = Default::default();
    for (text, file) in texts.iter_mut().zip(FILES) {
        // The host ignores this query. The service worker answers it with this release's own copy.
        let release = address::release().map(|name| ("release", name));
        *text = network::fetch_text(&format!("data/{file}"), release).await?;
    }
    Published::read(texts.each_ref().map(String::as_str)).ok()
}

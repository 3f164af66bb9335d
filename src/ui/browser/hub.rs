//! Requests to Hugging Face, which are made only when the user gives an address.

use crate::import::hub::{Client, Reply};
use gloo_net::http::{Request, Response};
use js_sys::Array;
use leptos::prelude::*;
use std::ops::Range;
use web_sys::{AbortController, AbortSignal};

/// For one request, which is of a megabyte at most.
const TIMEOUT_MS: u32 = 60_000;

/// The requests of one task. Dropping it stops them, and any body that was not read.
pub struct Requests(Option<AbortController>);

pub struct Hub {
    stop: Option<AbortSignal>,
    received: RwSignal<usize>,
}

pub struct HubReply {
    response: Response,
    received: RwSignal<usize>,
}

impl Requests {
    pub fn new() -> Self {
        Self(AbortController::new().ok())
    }

    /// `received` counts the bytes that have come.
    pub fn client(&self, received: RwSignal<usize>) -> Hub {
        Hub { stop: self.0.as_ref().map(AbortController::signal), received }
    }
}

impl Drop for Requests {
    fn drop(&mut self) {
        self.0.iter().for_each(AbortController::abort);
    }
}

impl Hub {
    pub fn is_stopped(&self) -> bool {
        self.stop.as_ref().is_some_and(AbortSignal::aborted)
    }
}

impl Client for Hub {
    type Reply = HubReply;

    async fn get(&self, url: &str, bytes: Option<Range<u64>>) -> Option<HubReply> {
        let timeout = AbortSignal::timeout_with_u32(TIMEOUT_MS);
        let stop = AbortSignal::any(&self.stop.iter().chain([&timeout]).collect::<Array>());
        let mut request = Request::get(url).abort_signal(Some(&stop));
        if let Some(Range { start, end }) = bytes {
            request = request.header("Range", &format!("bytes={start}-{}", end - 1));
        }
        Some(HubReply { response: request.send().await.ok()?, received: self.received })
    }
}

impl Reply for HubReply {
    fn status(&self) -> u16 {
        self.response.status()
    }

    fn header(&self, name: &str) -> String {
        self.response.headers().get(name).unwrap_or_default()
    }

    async fn body(self) -> Option<Vec<u8>> {
        let body = self.response.binary().await.ok()?;
        self.received.try_update(|received| *received += body.len());
        Some(body)
    }
}

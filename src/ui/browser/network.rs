//! Fetching text: the app's own data, and a config from Hugging Face when the user asks.

use super::file::Picked;
use crate::import::read_text;
use crate::text::encoding;
use leptos::prelude::window;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, RequestInit, Response};

const PATIENCE_MS: u32 = 20_000;

pub enum Failure {
    /// `status` is `None` where no answer came.
    Refused {
        status: Option<u16>,
        error_code: String,
    },
    Unreadable(String),
}

pub async fn fetch_text(address: &str) -> Result<String, Failure> {
    let silent = |_| Failure::Refused { status: None, error_code: String::new() };
    let options = RequestInit::new();
    options.set_signal(Some(&AbortSignal::timeout_with_u32(PATIENCE_MS)));
    let answer = JsFuture::from(window().fetch_with_str_and_init(address, &options)).await;
    let response: Response = answer.map_err(silent)?.unchecked_into();
    let header = |name| response.headers().get(name).ok().flatten().unwrap_or_default();
    if !response.ok() {
        return Err(Failure::Refused {
            status: Some(response.status()),
            error_code: header("x-error-code"),
        });
    }
    encoding::check_size(header("content-length").parse().unwrap_or(0))
        .map_err(Failure::Unreadable)?;
    let blob =
        JsFuture::from(response.blob().map_err(silent)?).await.map_err(silent)?.unchecked_into();
    read_text(&Picked { name: String::new(), blob }).await.map_err(Failure::Unreadable)
}

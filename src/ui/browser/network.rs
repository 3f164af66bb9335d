//! Fetching text: the app's own data, and a config from Hugging Face when the user asks.

use crate::import::{ReadError, check_size};
use gloo_net::http::Request;
use web_sys::AbortSignal;

const TIMEOUT_MS: u32 = 20_000;

#[derive(Debug, thiserror::Error)]
pub enum FetchError {
    #[error("The server could not be reached.")]
    Unreachable(#[from] gloo_net::Error),
    #[error("The server answered with error {status}.")]
    Refused { status: u16, error_code: String },
    #[error(transparent)]
    Read(#[from] ReadError),
}

pub async fn fetch_text(
    address: &str,
    query: Option<(&str, String)>,
) -> Result<String, FetchError> {
    let timeout = AbortSignal::timeout_with_u32(TIMEOUT_MS);
    let response = Request::get(address).query(query).abort_signal(Some(&timeout)).send().await?;
    let header = |name| response.headers().get(name).unwrap_or_default();
    if !response.ok() {
        let (status, error_code) = (response.status(), header("x-error-code"));
        return Err(FetchError::Refused { status, error_code });
    }
    // A compressed or chunked answer does not declare its real length, so it is checked again.
    check_size(header("content-length").parse().unwrap_or(0))?;
    let text = response.text().await?;
    check_size(text.len() as u64)?;
    Ok(text)
}

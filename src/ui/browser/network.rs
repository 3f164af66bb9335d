//! Fetching the app's own data.

use gloo_net::http::Request;
use web_sys::AbortSignal;

const TIMEOUT_MS: u32 = 20_000;

pub async fn fetch_text(address: &str, query: Option<(&str, String)>) -> Option<String> {
    let timeout = AbortSignal::timeout_with_u32(TIMEOUT_MS);
    let response = Request::get(address).query(query).abort_signal(Some(&timeout)).send().await;
    response.ok().filter(|response| response.ok())?.text().await.ok()
}

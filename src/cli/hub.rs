//! Hugging Face, as the command line asks it: with a token, and with patience.

use crate::catalog::HUB;
use crate::import::MAX_TEXT_BYTES;
use crate::import::hub::{Client, Reply};
use std::ops::Range;
use std::time::Duration;
use ureq::config::RedirectAuthHeaders;
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

const TRIES: u32 = 4;
const WORTH_A_RETRY: [u16; 5] = [429, 500, 502, 503, 504];
/// In seconds. The Hub counts requests in windows of five minutes.
const LONGEST_WAIT: u64 = 301;
const TIMEOUT: Duration = Duration::from_secs(60);

pub struct Hub {
    agent: Agent,
    endpoint: String,
    token: Option<String>,
}

impl Hub {
    /// By `HF_ENDPOINT` and `HF_TOKEN`, as in the Hub's own clients.
    pub fn from_the_environment() -> Self {
        let variable =
            |name| Some(std::env::var(name).ok()?.trim().to_owned()).filter(|it| !it.is_empty());
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            .redirect_auth_headers(RedirectAuthHeaders::SameHost)
            .timeout_global(Some(TIMEOUT))
            .user_agent(concat!("tokenpace/", env!("CARGO_PKG_VERSION")));
        Self {
            agent: config.build().into(),
            endpoint: variable("HF_ENDPOINT")
                .as_deref()
                .unwrap_or(HUB)
                .trim_end_matches('/')
                .into(),
            token: variable("HF_TOKEN"),
        }
    }

    fn ask_once(&self, url: &str, bytes: Option<&Range<u64>>) -> Option<Answer> {
        let mut request = self.agent.get(url.replacen(HUB, &self.endpoint, 1));
        if let Some(token) = &self.token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        if let Some(bytes) = bytes {
            request = request.header("range", format!("bytes={}-{}", bytes.start, bytes.end - 1));
        }
        let limit = bytes.map_or(MAX_TEXT_BYTES, |bytes| bytes.end - bytes.start) + 1;
        Some(Answer { response: request.call().ok()?, endpoint: self.endpoint.clone(), limit })
    }
}

impl Client for Hub {
    type Reply = Answer;

    async fn get(&self, url: &str, bytes: Option<Range<u64>>) -> Option<Answer> {
        for tried in 0..TRIES - 1 {
            let answer = self.ask_once(url, bytes.as_ref());
            if answer.as_ref().is_some_and(|it| !WORTH_A_RETRY.contains(&it.status())) {
                return answer;
            }
            let is_spent = answer.as_ref().is_some_and(|it| it.status() == 429);
            let cause = if is_spent { "'s limit of requests is spent" } else { " did not answer" };
            let seconds = answer.and_then(|it| it.wait()).unwrap_or(1 << tried).min(LONGEST_WAIT);
            eprintln!("Hugging Face{cause}. Trying again in {seconds} s.");
            std::thread::sleep(Duration::from_secs(seconds));
        }
        self.ask_once(url, bytes.as_ref())
    }
}

pub struct Answer {
    response: Response<Body>,
    endpoint: String,
    /// The most bytes that are read of its body.
    limit: u64,
}

impl Answer {
    /// The seconds that it asks for. A spent limit is told as `RateLimit: "api";r=0;t=55`.
    fn wait(&self) -> Option<u64> {
        let limit =
            Some(self.header("ratelimit")).filter(|_| self.status() == 429).unwrap_or_default();
        let reset =
            limit.split([';', ',']).find_map(|part| part.trim().strip_prefix("t=")?.parse().ok());
        reset.or_else(|| self.header("retry-after").parse().ok())
    }
}

impl Reply for Answer {
    fn status(&self) -> u16 {
        self.response.status().as_u16()
    }

    /// An address at the endpoint is given as the Hub's, which is the only kind that is followed.
    fn header(&self, name: &str) -> String {
        let value = self.response.headers().get(name).and_then(|value| value.to_str().ok());
        value.unwrap_or_default().replace(&self.endpoint, HUB)
    }

    async fn body(mut self) -> Option<Vec<u8>> {
        self.response.body_mut().with_config().limit(self.limit).read_to_vec().ok()
    }
}

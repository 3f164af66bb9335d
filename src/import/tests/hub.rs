use super::gguf::{gemma, header, number};
use super::{CONFIG, GGUF, assert_refused};
use crate::catalog::{Engine, HUB};
use crate::import::hub::{self, Client, Found, Reply, Wanted};
use crate::import::{ImportError, Imported};
use std::cell::Cell;
use std::ops::Range;

const FILE_BYTES: u64 = 5_000_000_000;

/// One repository, `a/b`, whose files go on with zeros to [`FILE_BYTES`] if they are GGUF.
#[derive(Default)]
struct Hub {
    files: Vec<(&'static str, Vec<u8>)>,
    /// The status and the error code that every request gets.
    refusal: Option<(u16, &'static str)>,
    ignores_range: bool,
    sent: Cell<usize>,
}

struct Answer<'a> {
    status: u16,
    header: (&'static str, String),
    body: Vec<u8>,
    sent: &'a Cell<usize>,
}

impl Reply for Answer<'_> {
    fn status(&self) -> u16 {
        self.status
    }

    fn header(&self, name: &str) -> String {
        if name == self.header.0 { self.header.1.clone() } else { String::new() }
    }

    async fn body(self) -> Option<Vec<u8>> {
        self.sent.set(self.sent.get() + self.body.len());
        Some(self.body)
    }
}

impl<'a> Client for &'a Hub {
    type Reply = Answer<'a>;

    async fn get(&self, url: &str, range: Option<Range<u64>>) -> Option<Answer<'a>> {
        let answer = |status, name, value: String, body| {
            Some(Answer { status, header: (name, value), body, sent: &self.sent })
        };
        let refuse = |status, code: &str| answer(status, "x-error-code", code.into(), Vec::new());
        let path = url.strip_prefix(HUB).unwrap();
        if let Some((status, code)) = self.refusal {
            return refuse(status, code).filter(|_| status > 0);
        }
        // The list comes three files to a page.
        if let Some(query) = path.strip_prefix("/api/models/a/b/tree/main?recursive=true") {
            let page: usize = query.trim_start_matches("&cursor=").parse().unwrap_or(0);
            let entry = |(path, _): &(&str, _)| serde_json::json!({"type": "file", "path": path, "size": FILE_BYTES});
            let listed: Vec<_> = self.files.iter().skip(page * 3).take(3).map(entry).collect();
            let next = format!(
                "<{HUB}/api/models/a/b/tree/main?recursive=true&cursor={}>; rel=\"next\"",
                page + 1
            );
            let link = if (page + 1) * 3 < self.files.len() { next } else { String::new() };
            return answer(200, "link", link, serde_json::to_vec(&listed).unwrap());
        }
        let name = percent_encoding::percent_decode_str(path.strip_prefix("/a/b/resolve/main/")?);
        let name = name.decode_utf8_lossy();
        let Some((_, bytes)) = self.files.iter().find(|(path, _)| *path == name) else {
            return refuse(404, "EntryNotFound");
        };
        let Some(Range { start, end }) = range.filter(|_| !self.ignores_range) else {
            return answer(200, "", String::new(), bytes.clone());
        };
        let padded = bytes.iter().copied().chain(std::iter::repeat(0));
        let body = padded.skip(start as usize).take((end - start) as usize).collect();
        answer(206, "content-range", format!("bytes {start}-{}/{FILE_BYTES}", end - 1), body)
    }
}

impl Hub {
    fn with_formats() -> Self {
        let shard = |index, entries: fn(Vec<Vec<u8>>) -> Vec<Vec<u8>>, tensor| {
            header(
                &entries(vec![number("split.no", index), number("split.count", 2)]),
                &[(tensor, 1200)],
            )
        };
        let files = vec![
            ("config.json", CONFIG.into()),
            ("b-Q4_K_M.gguf", GGUF.into()),
            ("b-UD-Q4_K_XL.gguf", GGUF.into()),
            ("mmproj-F16.gguf", Vec::new()),
            ("imatrix_b.gguf", Vec::new()),
            ("MTP/mtp-b-Q8_0.gguf", Vec::new()),
            ("eagle3-b-Q8_0.gguf", Vec::new()),
            ("dflash-b-BF16.gguf", Vec::new()),
            ("b-DSpark-Q4_K_M.gguf", Vec::new()),
            ("it's $(odd).gguf", GGUF.into()),
            ("Q8_0/b-Q8_0-00001-of-00002.gguf", shard(0, gemma, "blk.0.ffn_up.weight")),
            ("Q8_0/b-Q8_0-00002-of-00002.gguf", shard(1, |entries| entries, "blk.1.ffn_up.weight")),
        ];
        Self { files, ..Self::default() }
    }

    fn find(&self, text: &str) -> Result<Result<Imported, Vec<String>>, ImportError> {
        Ok(match pollster::block_on(hub::find(&self, &Wanted::read(text)?))? {
            Found::Model(imported) => Ok(*imported),
            Found::Files(listing) => {
                let describe =
                    |it: &hub::Choice| format!("{} {} {}", it.label, it.size.gb(), it.shards);
                Err(listing.choices.iter().map(describe).chain(listing.missing_tag).collect())
            }
        })
    }

    fn address_of(&self, text: &str) -> String {
        self.find(text).unwrap().unwrap().model.origin().address.unwrap().to_string()
    }
}

#[test]
fn every_form_of_an_address_is_read() {
    let cases = [
        (" Qwen/Qwen3-8B ", "Qwen/Qwen3-8B"),
        ("huggingface.co/Qwen/Qwen3-8B/", "Qwen/Qwen3-8B"),
        ("https://huggingface.co/Qwen/Qwen3-8B?library=transformers#usage", "Qwen/Qwen3-8B"),
        ("https://huggingface.co/Qwen/Qwen3-8B/discussions/3", "Qwen/Qwen3-8B"),
        ("https://huggingface.co/Qwen/Qwen3-8B/blob/main/README.md", "Qwen/Qwen3-8B"),
        ("see [it](https://hf.co/Qwen/Qwen3-8B).", "Qwen/Qwen3-8B"),
        ("hf.co/gpt2/tree/v1", "gpt2@v1"),
        ("hf.co/a/b/tree/refs%2Fpr%2F2", "a/b@refs/pr/2"),
        ("https://huggingface.co/a/b/resolve/main/Q4/c%20d.gguf?download=true", "a/b:Q4/c d.gguf"),
        ("https://huggingface.co/a/b?show_file_info=Q4%2Fc.gguf", "a/b:Q4/c.gguf"),
        ("a/b/c.gguf", "a/b:c.gguf"),
        ("llama-server -hf a/b:Q4_K_M -c 4096", "a/b"),
    ];
    for (text, address) in cases {
        assert_eq!(Wanted::read(text).unwrap().address.to_string(), address);
    }
    for text in [
        "",
        "https://example.com/a/b",
        "a/../b",
        "hf.co/datasets/a/b",
        "two words",
        "-x/y",
        "/home/me/a.gguf",
    ] {
        assert_refused(Wanted::read(text), "is not a Hugging Face model");
    }
}

#[test]
fn a_repository_of_gguf_files_lists_its_formats_with_their_sizes() {
    let listed = Hub::with_formats().find("a/b").unwrap().unwrap_err();
    assert_eq!(listed, ["Q4_K_M 5 1", "UD-Q4_K_XL 5 1", "it's $(odd) 5 1", "Q8_0 10 2"]);
    assert_eq!(Hub::with_formats().find("a/b:Q2_K").unwrap().unwrap_err()[4], "Q2_K");
}

#[test]
fn a_format_a_folder_or_any_shard_leads_to_its_first_file() {
    let (hub, sharded) = (Hub::with_formats(), "a/b:Q8_0/b-Q8_0-00001-of-00002.gguf");
    let cases = [
        ("a/b:q4_k_m", "a/b:b-Q4_K_M.gguf"),
        ("hf.co/a/b:latest", "a/b:b-Q4_K_M.gguf"),
        ("a/b:Q4_K_XL", "a/b:b-UD-Q4_K_XL.gguf"),
        ("a/b:b-Q4_K_M.gguf", "a/b:b-Q4_K_M.gguf"),
        ("a/b:Q8_0", sharded),
        ("hf.co/a/b/tree/main/Q8_0", sharded),
        ("hf.co/a/b/blob/main/Q8_0/b-Q8_0-00002-of-00002.gguf", sharded),
        ("hf.co/a/b/blob/main/config.json", "a/b"),
    ];
    for (text, address) in cases {
        assert_eq!(hub.address_of(text), address, "{text}");
    }
}

#[test]
fn only_the_headers_of_all_the_shards_are_fetched() {
    let hub = Hub::with_formats();
    let model = hub.find("a/b:Q8_0").unwrap().unwrap().model;
    assert_eq!(
        (model.name.as_str(), model.shape.total_parameters()),
        ("b-Q8_0", 2.0 * 1200.0 * 8192.0)
    );
    assert!(hub.sent.get() < 2_200_000, "{}", hub.sent.get());
}

#[test]
fn a_config_is_read_where_there_is_no_gguf_and_a_16_bit_gguf_keeps_its_engine() {
    let hub = Hub { files: vec![("config.json", CONFIG.into())], ..Hub::default() };
    assert_eq!(hub.address_of("a/b"), "a/b");
    let wide =
        header(&gemma(vec![number("general.file_type", 1)]), &[("blk.0.ffn_up.weight", 1200)]);
    let hub = Hub { files: vec![("b.gguf", wide)], ..Hub::default() };
    assert_eq!(hub.find("a/b").unwrap().unwrap().model.origin().engine, Some(Engine::LlamaCpp));
}

#[test]
fn each_refusal_has_its_own_message() {
    let refusals = [
        (401, "GatedRepo", "a/b is gated"),
        (403, "GatedRepo", "a/b is gated"),
        (401, "", "a/b was not found"),
        (404, "RevisionNotFound", "has no revision"),
        (429, "", "too many requests"),
        (503, "", "error 503"),
        (0, "", "could not be reached"),
    ];
    for (status, code, message) in refusals {
        let hub = Hub { refusal: Some((status, code)), ..Hub::default() };
        assert_refused(hub.find("a/b"), message);
        assert_refused(hub.find("a/b/c.gguf"), message);
    }
    assert_refused(Hub::default().find("a/b"), "neither a config.json nor a GGUF");
    let mut hub = Hub::with_formats();
    hub.files.pop();
    assert_refused(hub.find("a/b:Q8_0"), "has no file “Q8_0/b-Q8_0-00002-of-00002.gguf”");
}

#[test]
fn a_host_that_ignores_range_is_not_read() {
    let hub = Hub { ignores_range: true, ..Hub::with_formats() };
    assert_refused(hub.find("a/b/b-Q4_K_M.gguf"), "ignored the request for only the start");
    assert_eq!(hub.sent.get(), 0);
}

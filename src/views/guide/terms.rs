//! The words that the glossary explains, wherever a sentence has them.

/// Each spelling, and the id of its entry in `assets/prose/glossary.html`.
pub const TERMS: [(&str, &str); 14] = [
    ("80% range", "range"),
    ("GPU limit", "gpu-limit"),
    ("active parameters", "active"),
    ("bandwidth", "bandwidth"),
    ("compute", "compute"),
    ("context", "context"),
    ("decode", "decode"),
    ("KV cache", "kv-cache"),
    ("MoE", "moe"),
    ("offload", "offload"),
    ("prefill", "prefill"),
    ("quantized", "quantization"),
    ("TFLOPS", "flops"),
    ("VRAM", "vram"),
];

/// A term in a text, with what stands before and after it.
pub struct Found<'a> {
    pub before: &'a str,
    pub term: &'static str,
    pub entry: &'static str,
    pub after: &'a str,
}

/// The first whole word of `text` that has an entry, unless that entry is `explained` already.
pub fn first<'a>(text: &'a str, explained: &[&str]) -> Option<Found<'a>> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '-';
    let find = |(term, entry): (&'static str, &'static str)| {
        let places =
            text.match_indices(term).map(|(at, _)| (&text[..at], &text[at + term.len()..]));
        let mut whole = places.filter(|(before, after)| {
            !before.ends_with(is_in_word) && !after.starts_with(is_in_word)
        });
        whole.next().map(|(before, after)| Found { before, term, entry, after })
    };
    let wanted = TERMS.into_iter().filter(|(_, entry)| !explained.contains(entry));
    wanted.filter_map(find).min_by_key(|found| found.before.len())
}

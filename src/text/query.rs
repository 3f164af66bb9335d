//! What is typed into a search, and how well a thing's names answer it.

use super::squeezed;
use itertools::Itertools;

const SEPARATORS: [char; 7] = [' ', '-', '_', ':', ',', '(', ')'];

/// Less is closer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Closeness {
    /// The words that are only part of a word of the names: `7b` in `27B`.
    partial_words: usize,
    phrase: Phrase,
}

/// How the whole query stands to the first name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phrase {
    Equal,
    Inside,
    Scattered,
}

pub struct Query {
    words: Vec<String>,
}

impl Query {
    pub fn new(text: &str) -> Self {
        Self { words: words(text).collect() }
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(String::as_str)
    }

    /// Drops some words, but never all of them.
    pub fn pass_over(&mut self, is_noise: impl Fn(&str) -> bool) {
        if !self.words().all(&is_noise) {
            self.words.retain(|word| !is_noise(word));
        }
    }

    /// `None` unless every word is somewhere in `names`, of which the first is the one shown.
    pub fn closeness(&self, names: &[&str]) -> Option<Closeness> {
        let joined = names.iter().map(|name| words(name).join("")).collect_vec();
        if !self.words().all(|word| joined.iter().any(|name| name.contains(word))) {
            return None;
        }
        let phrase = match (joined.first()?, self.words.concat()) {
            (shown, typed) if *shown == typed => Phrase::Equal,
            (shown, typed) if shown.contains(&typed) => Phrase::Inside,
            _ => Phrase::Scattered,
        };
        // Each word of the names answers one of the query's, so "pro m4 pro" needs two.
        let mut unused = names.iter().flat_map(|name| words(name)).collect_vec();
        let mut answer = |word: &str| {
            unused.iter().position(|own| is_whole(word, own)).map(|at| unused.swap_remove(at))
        };
        let partial_words = self.words().filter(|word| answer(word).is_none()).count();
        Some(Closeness {
            partial_words: if phrase == Phrase::Equal { 0 } else { partial_words },
            phrase,
        })
    }
}

/// Whether `typed` is all of a word, or all of it but a version: `qwen` for `Qwen3.5`.
fn is_whole(typed: &str, word: &str) -> bool {
    typed == word || typed == word.trim_end_matches(|c: char| c.is_ascii_digit())
}

/// In lower case, without punctuation. A word with no ASCII letter or digit stays as it is.
fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(SEPARATORS).filter(|word| !word.is_empty()).map(|word| match squeezed(word) {
        plain if plain.is_empty() => word.to_lowercase(),
        plain => plain,
    })
}

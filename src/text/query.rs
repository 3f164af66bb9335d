//! What is typed into a search, and how well a thing's names answer it.

use super::squeezed;
use itertools::Itertools;

const SEPARATORS: [char; 7] = [' ', '-', '_', ':', ',', '(', ')'];

/// Less is closer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Closeness {
    /// The words that are only part of a word of the names: `40` in `4090`.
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

    /// The same with only some of its words.
    pub fn only(&self, is_kept: impl Fn(&str) -> bool) -> Self {
        Self { words: self.words.iter().filter(|word| is_kept(word)).cloned().collect() }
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
        // A figure is not found inside a longer one, or `8b` would find `0.8B`.
        let is_found = |word: &str| match word.contains(|c: char| c.is_ascii_digit()) {
            true => names.iter().any(|name| starts_a_part(word, name)),
            false => joined.iter().any(|name| name.contains(word)),
        };
        if !self.words().all(is_found) {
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

/// Whether `typed` begins where a word of `name` does, or where letters give way to digits.
fn starts_a_part(typed: &str, name: &str) -> bool {
    let words = words(name).collect_vec();
    (0..words.len()).any(|first| {
        let rest = words[first..].concat();
        let after_letters = rest.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        rest.starts_with(typed) || after_letters.starts_with(typed)
    })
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

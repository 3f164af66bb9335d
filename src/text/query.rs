//! What is typed into a search, and how well a thing's names answer it.

use super::name::pieces;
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
    /// Each word as [`words`] has it, and as it was typed.
    words: Vec<(String, String)>,
}

impl Query {
    pub fn new(text: &str) -> Self {
        Self { words: words(text).zip(spaced(text).map(String::from)).collect() }
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(|(word, _)| word.as_str())
    }

    pub fn pieces(&self) -> Vec<String> {
        self.words.iter().flat_map(|(_, typed)| pieces(typed)).collect()
    }

    /// The same with only some of its words.
    pub fn only(&self, is_kept: impl Fn(&str) -> bool) -> Self {
        Self { words: self.words.iter().filter(|(word, _)| is_kept(word)).cloned().collect() }
    }

    /// Drops some words, but never all of them.
    pub fn pass_over(&mut self, is_noise: impl Fn(&str) -> bool) {
        if !self.words().all(&is_noise) {
            self.words.retain(|(word, _)| !is_noise(word));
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
        let phrase = match (joined.first()?, self.words().join("")) {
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

    /// Whether `names` have every word in full, alone or joined to the one before it: `qwen 3 32`
    /// is in `Qwen3 32B`, but not in `Qwen3.5 32B`.
    pub fn is_spelt_out_in(&self, names: &[&str]) -> bool {
        let typed = self.words.iter().map(|(_, typed)| pieces(typed).concat()).collect_vec();
        let is_in = |text: &str| names.iter().any(|name| has_in_full(name, text));
        let is_spelt_out = |at: usize| {
            typed[at].is_empty()
                || (at.saturating_sub(1)..=at).any(|first| is_in(&typed[first..=at].concat()))
        };
        !typed.is_empty() && (0..typed.len()).all(is_spelt_out)
    }
}

/// Whether `typed` runs from the start of a word of `name` to the end of a piece. One character has
/// to be a whole word, since the 4 of "Gemma 4" is not that of `4B`.
fn has_in_full(name: &str, typed: &str) -> bool {
    let words = spaced(name).map(pieces).collect_vec();
    if typed.len() == 1 {
        return words.iter().any(|word| *word == [typed]);
    }
    (0..words.len()).any(|first| {
        let mut run = String::new();
        words[first..].iter().flatten().any(|piece| {
            run += piece;
            run == typed
        })
    })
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
    spaced(text).map(|word| match squeezed(word) {
        plain if plain.is_empty() => word.to_lowercase(),
        plain => plain,
    })
}

fn spaced(text: &str) -> impl Iterator<Item = &str> {
    text.split(SEPARATORS).filter(|word| !word.is_empty())
}

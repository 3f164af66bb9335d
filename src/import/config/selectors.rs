//! Which matrices an entry of a `quantization_config` means. An entry is a module's name, a glob,
//! or a regular expression after `re:`.

use super::matrices::Matrices;
use crate::units::Bits;
use itertools::Itertools;
use regex_lite::{Regex, RegexBuilder};
use std::collections::BTreeMap;

/// Words that mark the parts of a checkpoint that are not counted.
const UNCOUNTED: [&str; 6] = ["vision", "visual", "audio", "mtp", "projector", "draft"];
/// Words in the names of projections that are too small to matter.
const SLIGHT: [&str; 4] = ["bias", "index", "per_layer", "res_proj"];

/// Other families' words, as patterns for the usual ones.
const SYNONYMS: [(&str, &str); 11] = [
    ("attn attention", r"\w*attn"),
    ("feed_forward block_sparse_moe ffn", "mlp"),
    ("mixer", r"\w+"),
    ("switch_mlp", "experts"),
    ("shared_experts shared_mlp", "shared_expert"),
    ("gate_up_proj", "(gate|up)_proj"),
    ("qkv_proj", "[qkv]_proj"),
    ("in_proj_qkvz", "in_proj_(qkv|z)"),
    ("in_proj_ba", "in_proj_[ab]"),
    ("fused_qkvbfg_a_proj", "([qkvb]|[fg]_a)_proj"),
    ("fused_wqa_wkv", "(wq_a|wkv)"),
];

/// Bounds the time that a list can take, to about 30,000 matches.
const MAX_WORK: usize = 3_000_000;
const MAX_ENTRY_BYTES: usize = 1000;
const WORK_TO_MATCH: usize = 100;
const WORK_TO_COMPILE: usize = 2000;
const MAX_PATTERN_BYTES: usize = 16_384;

struct Pattern {
    regex: Regex,
    /// By a matrix's spellings and the layer in its name.
    answers: BTreeMap<((&'static str, &'static str), usize), bool>,
}

pub struct Selectors {
    patterns: BTreeMap<String, Option<Pattern>>,
    work: usize,
    /// Whether a name means that module alone, and not those inside it.
    exact: bool,
    /// The first entry that could not be followed.
    pub not_understood: Option<String>,
}

impl Selectors {
    pub fn new(exact: bool) -> Self {
        Self { patterns: BTreeMap::new(), work: 0, exact, not_understood: None }
    }

    /// Gives `bits` to every matrix that `entry` means.
    pub fn set(&mut self, matrices: &mut Matrices, entry: &str, bits: Bits) {
        if self.try_set(matrices, entry.trim(), bits).is_none() {
            self.not_understood.get_or_insert_with(|| entry.into());
        }
    }

    fn try_set(&mut self, matrices: &mut Matrices, entry: &str, bits: Bits) -> Option<()> {
        if entry.len() > MAX_ENTRY_BYTES || self.work > MAX_WORK {
            return None;
        }
        let has = |words: &[&str]| words.iter().any(|word| entry.contains(word));
        let (layer, text) = match entry.strip_prefix("re:") {
            Some(pattern) => patterned(pattern),
            None if has(&UNCOUNTED) || is_a_later_expert(entry) => return Some(()),
            None => named(entry, self.exact && !entry.ends_with('*'))?,
        };
        let all = &mut matrices.all;
        let from = all.partition_point(|matrix| matrix.layer < layer);
        let to = all.partition_point(|matrix| layer.is_none() || matrix.layer <= layer);
        if from == to {
            // A prediction layer, after the last that is counted.
            return Some(());
        }
        let (work, by_layer) = (&mut self.work, text.contains(|c: char| c.is_ascii_digit()));
        spend(work, if self.patterns.contains_key(&text) { 1 } else { WORK_TO_COMPILE })?;
        let Pattern { regex, answers } =
            self.patterns.entry(text).or_insert_with_key(|text| compile(text)).as_mut()?;
        let mut found = false;
        for matrix in &mut all[from..to] {
            let key = (matrix.spellings, matrix.layer.filter(|_| by_layer).unwrap_or(0));
            spend(work, if answers.contains_key(&key) { 1 } else { WORK_TO_MATCH })?;
            let is_meant = || matrix.names(key.1).any(|name| regex.is_match(&name));
            if *answers.entry(key).or_insert_with(is_meant) {
                (matrix.bits, found) = (bits, true);
            }
        }
        // General entries are copied from model to model, but one with a layer names a real module.
        let is_a_matrix = layer.is_some() && has(&["proj"]) && !has(&SLIGHT);
        (found || !is_a_matrix).then_some(())
    }
}

fn spend(work: &mut usize, more: usize) -> Option<()> {
    *work += more;
    (*work <= MAX_WORK).then_some(())
}

fn compile(text: &str) -> Option<Pattern> {
    let regex = RegexBuilder::new(text).size_limit(MAX_PATTERN_BYTES).build().ok()?;
    Some(Pattern { regex, answers: BTreeMap::new() })
}

/// The first expert of a layer stands for all of them.
fn is_a_later_expert(name: &str) -> bool {
    let number = name.split_once("experts.").and_then(|(_, rest)| rest.split('.').next());
    number.is_some_and(|number| number.parse().is_ok_and(|index: usize| index > 0))
}

/// The layer that a pattern is plainly about, if any, and the pattern. Families differ in what
/// comes before `layers`, so a plain beginning is dropped.
fn patterned(pattern: &str) -> (Option<usize>, String) {
    let plain = |start: &str| {
        !start.contains(['(', '|']) && !UNCOUNTED.iter().any(|word| start.contains(word))
    };
    let start = pattern.find("layers").filter(|&at| plain(&pattern[..at]));
    let pattern = &pattern[start.unwrap_or(0)..];
    let after = pattern.strip_prefix(r"layers\.").and_then(|rest| rest.split_once(r"\."));
    let layer =
        after.and_then(|(number, rest)| number.parse().ok().filter(|_| !rest.contains("layers")));
    (layer, in_usual_words(pattern))
}

/// The layer that a name or glob gives, if any, and a pattern for whole words of the rest.
fn named(entry: &str, exact: bool) -> Option<(Option<usize>, String)> {
    let (mut layer, mut rest) = (None, entry.trim_matches('.'));
    if let Some((_, after)) = rest.split_once("layers.") {
        let (number, after) =
            after.split_once('.').unwrap_or((after, if exact { "" } else { "*" }));
        layer = number.trim_end_matches('*').parse().ok();
        if layer.is_none() && number != "*" {
            return None;
        }
        rest = after;
    } else if rest.contains("lm_head") || rest.contains("embed_tokens") {
        rest = rest.rsplit('.').find(|word| *word != "weight").unwrap_or(rest);
    }
    let words = in_usual_words(&regex_lite::escape(rest.trim_end_matches(".weight")));
    let end = if exact { "$" } else { r"($|\.)" };
    Some((layer, format!(r"(^|\.){}{end}", words.replace(r"\*", ".*"))))
}

fn in_usual_words(pattern: &str) -> String {
    let is_gap = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
    let mut usual = String::new();
    for piece in pattern.split_inclusive(is_gap) {
        let word = piece.trim_end_matches(is_gap);
        let synonym = SYNONYMS.iter().find(|(others, _)| others.split(' ').contains(&word));
        usual.extend([synonym.map_or(word, |(_, usual)| usual), &piece[word.len()..]]);
    }
    usual
}

//! Finding a model or a machine by typing any name that people know it by.

use super::words;
use crate::catalog::{Chip, ChipKind, MAX_CARDS, MAX_CHIPS, Model, Product, Setup};
use crate::estimate::Workload;
use crate::text::query::{Closeness, Query};
use crate::text::{figure, squeezed};
use itertools::Itertools;
use std::cmp::Reverse;
use std::sync::Arc;

/// Words in the names of downloads that say nothing about a model's shape.
const NOT_SHAPE: [&str; 10] =
    ["instruct", "it", "chat", "gguf", "latest", "fp8", "fp16", "bf16", "k", "m"];

/// What people type who have no graphics card. The catalog's CPUs go by their RAM, not their make.
const CPU_NAMES: &str = "no GPU, CPU only, PC, laptop, RAM, Intel Core i5 i7 i9 Ultra, AMD Ryzen 5 7 9, Xeon, EPYC, Threadripper";

#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion<T> {
    pub label: String,
    pub hint: String,
    pub value: T,
}

/// Among the user's `own` models and the catalog's. Sizes are in the format of `workload`.
pub fn models(text: &str, own: &[Arc<Model>], workload: &Workload) -> Vec<Suggestion<Arc<Model>>> {
    // Of a repository's id, such as `Qwen/Qwen3-8B`, the owner is passed over.
    let mut query = Query::new(text.trim_end_matches('/').rsplit('/').next().unwrap_or(text));
    let is_quant = |word: &str| matches!(word.as_bytes(), [b'q', b'0'..=b'9', ..]);
    query.pass_over(|word| NOT_SHAPE.contains(&word) || is_quant(word));
    let suggest = |model: &Arc<Model>| {
        let kind = if model.shape.has_experts() { "MoE" } else { "dense" };
        let closeness = query.closeness(&[&model.name, kind])?;
        let download = Workload { model: model.clone(), ..workload.clone() }.weights();
        let hint = format!("{} · {}", words::model_size(model), figure::file_size(download));
        // "Llama 70B" more likely means Meta's than a distillation of it.
        let is_other_make =
            query.words().next().is_some_and(|word| !squeezed(&model.name).starts_with(word));
        Some((
            (is_other_make, closeness),
            Suggestion { label: model.name.clone(), hint, value: model.clone() },
        ))
    };
    best_first(own.iter().chain(Model::all()).filter_map(suggest))
}

/// Among the user's `own` chips and the catalog's. A count such as `2x` links that many, and `+`
/// joins unlike cards.
pub fn machines(text: &str, own: &[Arc<Chip>]) -> Vec<Suggestion<Setup>> {
    let joined = |(first, last): (&str, &str)| {
        let first =
            machines(first, own).into_iter().next().filter(|found| found.value.chip.is_card())?;
        Some(cards_to_join(&first.value, last, own))
    };
    // "Ryzen AI Max+ 395" has a plus sign too.
    let is_short = text.matches('+').count() < MAX_CARDS as usize;
    text.rsplit_once('+')
        .filter(|_| is_short)
        .and_then(joined)
        .unwrap_or_else(|| like_chips(text, own))
}

/// `setup` with each card that `text` finds.
pub fn cards_to_join(setup: &Setup, text: &str, own: &[Arc<Chip>]) -> Vec<Suggestion<Setup>> {
    let join = |card: Suggestion<Setup>| {
        let value = setup.clone().joined(&card.value)?;
        Some(Suggestion {
            label: value.name(),
            hint: format!("{} GB in all", value.capacity().gib()),
            value,
        })
    };
    like_chips(text, own).into_iter().filter_map(join).collect()
}

fn like_chips(text: &str, own: &[Arc<Chip>]) -> Vec<Suggestion<Setup>> {
    let count_in = |word: &str| {
        word.strip_suffix('x')?.parse().ok().filter(|count| (1..=MAX_CHIPS).contains(count))
    };
    let mut query = Query::new(&text.replace('×', "x "));
    let count = query.words().find_map(count_in).unwrap_or(1);
    query.pass_over(|word| word == "gb" || count_in(word).is_some());
    let suggest = |(place, chip): (usize, &Arc<Chip>)| {
        let products = [None].into_iter().chain(Product::with_chip(chip).map(Some));
        let found = products.filter_map(|product| Some((find(&query, chip, product)?, product)));
        let ((closeness, memory_gib), product) =
            found.min_by_key(|((closeness, _), _)| *closeness)?;
        let setup = Setup { memory_gib, count, ..Setup::single(chip.clone()) };
        let sort = match product {
            // "Strix Halo" is every maker's box, so it is not answered with one of them.
            Some(product) if query.closeness(&[&chip.name, &product.known_as]).is_none() => {
                product.name.clone()
            }
            Some(product) => product.known_as.clone(),
            None => words::known_as(&setup),
        };
        // The catalog lists older chips first, but "MacBook" most likely means a recent one.
        let rank = (closeness, product.map(|_| Reverse(place)));
        Some((
            rank,
            Suggestion {
                label: setup.name(),
                hint: format!("{sort} · {memory_gib} GB"),
                value: setup,
            },
        ))
    };
    best_first(own.iter().chain(Chip::all()).enumerate().filter_map(suggest))
}

/// How well a query names a chip, or a product that has it, and in which memory size. Unless the
/// query gives one, that is the largest.
fn find(query: &Query, chip: &Chip, product: Option<&Product>) -> Option<(Closeness, f64)> {
    let mut names = vec![chip.short_name.as_str(), &chip.name];
    names.extend((chip.kind == ChipKind::Cpu).then_some(CPU_NAMES));
    if let Some(Product { name, known_as, aliases, .. }) = product {
        names.extend([name, known_as].into_iter().dedup().chain(aliases).map(String::as_str));
    }
    let sizes = product.map_or(&chip.memory_options, |product| &product.memory_gb);
    let in_size = |&size: &f64| {
        let (bare, with_unit) = (size.to_string(), format!("{size}gb"));
        Some((query.closeness(&[&names[..], &[&bare, &with_unit]].concat())?, size))
    };
    sizes.iter().rev().filter_map(in_size).min_by_key(|(closeness, _)| *closeness)
}

fn best_first<Rank: Ord + Copy, T>(found: impl Iterator<Item = (Rank, T)>) -> Vec<T> {
    found.sorted_by_key(|(rank, _)| *rank).map(|(_, suggestion)| suggestion).collect()
}

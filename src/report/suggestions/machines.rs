//! Machines, by their chips, their products and their nicknames.

use super::{Suggestion, best_first};
use crate::catalog::{Chip, Form, MAX_CARDS, MAX_CHIPS, Platform, Product, Setup};
use crate::report::words;
use crate::search::Asked;
use crate::text::name::{self, pieces};
use crate::text::query::{Closeness, Query};
use itertools::Itertools;
use std::cmp::Reverse;
use std::sync::Arc;

/// What people type who have no graphics card.
const CPU_NAMES: &str = "no GPU, CPU only, PC, laptop, RAM";
/// The catalog's CPUs go by their RAM, so any of these words finds them, whatever follows it.
const DESKTOP_CPUS: [&str; 9] =
    ["core", "i3", "i5", "i7", "i9", "ryzen", "n100", "n150", "celeron"];
const SERVER_CPUS: [&str; 3] = ["xeon", "epyc", "threadripper"];
/// A desktop's RAM has at most this bandwidth.
const DESKTOP_GB_PER_S: f64 = 150.0;
/// What people leave out of a chip's name, and still mean that chip.
const UNSAID: [&str; 6] = ["core", "sxm", "pcie", "gb", "with", "laptop"];
/// The relatives that are offered for a card that is not listed.
const RELATIVES: usize = 3;

/// The memory that a machine is found with, where the text gives none.
#[derive(Clone, Copy, Default)]
pub enum UnstatedSize {
    /// For a buyer, who wants to know what it can do.
    #[default]
    Largest,
    /// For an owner, so that the advice can be followed whichever size they have.
    Smallest,
}

/// Among the user's `own` chips and the catalog's. A count such as `2x` links that many, and `+`
/// joins unlike cards.
pub fn machines(text: &str, own: &[Arc<Chip>], size: UnstatedSize) -> Vec<Suggestion<Setup>> {
    let joined = |(first, last): (&str, &str)| {
        let first = machines(first, own, size)
            .into_iter()
            .next()
            .filter(|found| found.value.chip.is_card())?;
        let mut found = cards_to_join(&first.value, last, own);
        found.iter_mut().for_each(|pair| pair.is_exact &= first.is_exact);
        Some(found)
    };
    // "Ryzen AI Max+ 395" has a plus sign too.
    let is_short = text.matches('+').count() < MAX_CARDS as usize;
    text.rsplit_once('+')
        .filter(|_| is_short)
        .and_then(joined)
        .unwrap_or_else(|| like_chips(text, own, size))
}

/// The same, each with the product that `text` names, such as the Mac mini among those with an M4.
pub fn computers(text: &str, own: &[Arc<Chip>]) -> Vec<Suggestion<Asked>> {
    let with_product = |Suggestion { label, hint, is_exact, value }: Suggestion<Setup>| {
        let is_named = |product: &&Product| hint.starts_with(&format!("{} · ", product.name));
        let product = Product::with_chip(&value.chip).find(is_named);
        Suggestion { value: Asked { product, ..value.into() }, label, hint, is_exact }
    };
    machines(text, own, UnstatedSize::Largest).into_iter().map(with_product).collect()
}

/// `setup` with each card that `text` finds.
pub fn cards_to_join(setup: &Setup, text: &str, own: &[Arc<Chip>]) -> Vec<Suggestion<Setup>> {
    let join = |card: Suggestion<Setup>| {
        let value = setup.clone().joined(&card.value)?;
        Some(Suggestion {
            label: value.name(),
            hint: format!("{} GB in all", value.capacity().gib()),
            is_exact: card.is_exact,
            value,
        })
    };
    like_chips(text, own, UnstatedSize::Largest).into_iter().filter_map(join).collect()
}

/// What the words name. If they name nothing, a CPU, or else what their model number names.
fn like_chips(text: &str, own: &[Arc<Chip>], size: UnstatedSize) -> Vec<Suggestion<Setup>> {
    let (count, query) = counted(text);
    // The "X2" of an EVO-X2 is no count.
    let mut named = named_by(&Query::new(text), 1, own, size);
    if named.is_empty() {
        named = named_by(&query, count, own, size);
    }
    if !named.is_empty() {
        return named;
    }
    let has_any = |names: &[&str]| query.words().any(|word| names.contains(&word));
    let is_server = has_any(&SERVER_CPUS);
    let is_number = |word: &str| {
        word.matches(|c: char| c.is_ascii_digit()).count() >= 3 && !word.ends_with("gb")
    };
    let mut found = if is_server || has_any(&DESKTOP_CPUS) {
        let mut cpus = named_by(&Query::new("cpu only"), count, &[], size);
        cpus.retain(|cpu| (cpu.value.chip.bandwidth.gb_per_s() > DESKTOP_GB_PER_S) == is_server);
        cpus.iter_mut().for_each(|cpu| cpu.hint.insert_str(0, "CPUs go by their RAM · "));
        cpus
    } else if query.words().any(is_number) {
        let mut same_number = named_by(&query.only(is_number), count, own, size);
        same_number.splice(0..0, unlisted_cards(text, &query, count));
        same_number
    } else {
        return named;
    };
    found.iter_mut().for_each(|nearest| nearest.is_exact = false);
    found
}

/// A card that is not listed, as each of its nearest relatives with the VRAM that was typed. Without
/// that, it is offered only where no card has its number.
fn unlisted_cards(text: &str, query: &Query, count: u32) -> Vec<Suggestion<Setup>> {
    let number_in = |name: &str| {
        pieces(name).iter().filter(|piece| piece.len() >= 3).find_map(|it| it.parse::<u32>().ok())
    };
    let typed = pieces(text);
    let vram = typed.iter().tuple_windows().find(|(_, unit)| *unit == "gb");
    let vram = vram.and_then(|(gib, _)| gib.parse::<u8>().ok()).filter(|&gib| gib >= 2);
    let series = query.only(|word| word.chars().all(char::is_alphabetic));
    let distance = |chip: &'static Arc<Chip>| {
        let has_words = series.closeness(&[&chip.name]).is_some();
        let apart = number_in(&chip.short_name)?.abs_diff(number_in(text)?);
        (chip.is_card() && (has_words || apart == 0))
            .then_some(((apart, !has_words, chip.short_name.len()), chip))
    };
    let nearest = Chip::all().iter().filter_map(distance).sorted_by_key(|(rank, _)| *rank);
    let nearest = nearest.take(RELATIVES).collect_vec();
    let least = nearest.first().map(|((apart, ..), _)| *apart);
    let as_relative = |((apart, ..), relative): ((u32, bool, usize), &'static Arc<Chip>)| {
        let gib = vram.map_or(relative.default_memory, f64::from);
        let is_listed = apart == 0 && (vram.is_none() || relative.memory_options.contains(&gib));
        let name = format!("Like {}, {gib} GB", relative.short_name);
        let chip = relative.as_own(&name, gib, relative.bandwidth, relative.compute);
        (!is_listed && (least != Some(0) || apart == 0)).then(|| Suggestion {
            label: name,
            hint: "Not listed, so its ranges are wider".into(),
            is_exact: false,
            value: Setup { count, ..Setup::single(chip.into()) },
        })
    };
    nearest.into_iter().filter_map(as_relative).collect()
}

/// The count in "2x 3090", "8xh100", "3090 x2" or "dual 3090", and the other words.
fn counted(text: &str) -> (u32, Query) {
    let count_in = |word: &str| match word {
        "dual" => Some(2),
        "triple" => Some(3),
        "quad" => Some(4),
        _ => word
            .strip_suffix('x')
            .or(word.strip_prefix('x'))?
            .parse()
            .ok()
            .filter(|count| (1..=MAX_CHIPS).contains(count)),
    };
    let text = text.trim().replace('×', "x ");
    let parted = text
        .split_once(['x', 'X'])
        .filter(|(count, _)| count.len() < 3 && count.parse::<u32>().is_ok());
    let mut query =
        Query::new(&parted.map_or(text.clone(), |(count, rest)| format!("{count}x {rest}")));
    let count = query.words().find_map(count_in).unwrap_or(1);
    query.pass_over(|word| ["gb", "gpu", "tm", "r"].contains(&word) || count_in(word).is_some());
    (count, query)
}

fn named_by(
    query: &Query,
    count: u32,
    own: &[Arc<Chip>],
    size: UnstatedSize,
) -> Vec<Suggestion<Setup>> {
    let suggest = |(place, chip): (usize, &Arc<Chip>)| {
        if count > 1 && !chip.is_linkable() {
            return None;
        }
        let products = [None].into_iter().chain(Product::with_chip(chip).map(Some));
        let found =
            products.filter_map(|product| Some((find(query, chip, product, size)?, product)));
        let (((is_partial, closeness), memory_gib), product) =
            found.min_by_key(|((fit, _), _)| *fit)?;
        let is_other_tier = is_other_tier(query, chip);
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
        let rank = (
            is_other_tier,
            is_partial,
            closeness,
            product.map(|_| Reverse(place)),
            Reverse((chip.owners_percent * 100.0) as u32),
        );
        Some((
            rank,
            Suggestion {
                label: setup.name(),
                hint: format!("{sort} · {memory_gib} GB"),
                is_exact: !is_other_tier && !is_partial,
                value: setup,
            },
        ))
    };
    let found = best_first(own.iter().chain(Chip::all()).enumerate().filter_map(suggest));
    let mut found = found.into_iter().flat_map(|it| in_each_size(query, it)).collect_vec();
    if let [first, others @ ..] = &mut found[..] {
        let is_a_namesake = |other: &Suggestion<Setup>| {
            let (chip, its) = (&first.value.chip, &other.value.chip);
            let is_vague = !chip.is_linkable()
                && chip.family.platform != Platform::Metal
                && !chip.is_any_cpu()
                && !query.words().any(|word| word.contains(|c: char| c.is_ascii_digit()));
            other.is_exact
                && if chip.is_card() { shared_name(its) == shared_name(chip) } else { is_vague }
        };
        if others.iter().any(is_a_namesake) {
            first.is_exact = false;
        }
    }
    found
}

/// Each size of a card that the query leaves open, since the VRAM decides what runs.
fn in_each_size(query: &Query, found: Suggestion<Setup>) -> Vec<Suggestion<Setup>> {
    let chip = &found.value.chip;
    let is_typed = query.pieces().contains(&found.value.memory_gib.to_string());
    if !chip.is_card() || is_typed || query.words().next().is_none() {
        return vec![found];
    }
    let sort = words::known_as(&found.value);
    let in_size = |&memory_gib: &f64| Suggestion {
        hint: format!("{sort} · {memory_gib} GB"),
        value: Setup { memory_gib, ..found.value.clone() },
        ..found.clone()
    };
    chip.memory_options.iter().rev().map(in_size).collect()
}

/// The words of a chip's name that its namesakes share: "RTX 3050" of the RTX 3050 6GB Laptop.
fn shared_name(chip: &Chip) -> Vec<&str> {
    chip.short_name.split(' ').filter(|word| *word != "Laptop" && !word.ends_with("GB")).collect()
}

/// Whether a query has the number of a chip, but not the words that go with it: an M4 Pro is not
/// what "M4" or "MacBook Pro M4" asks for. Those before the first that was typed can be left out.
fn is_other_tier(query: &Query, chip: &Chip) -> bool {
    let (typed, own) = (query.pieces(), pieces(&chip.short_name));
    let is_number = |piece: &String| piece.starts_with(|c: char| c.is_ascii_digit());
    let Some(series) = own.iter().find(|piece| is_number(piece)) else { return false };
    let is_telling = |piece: &&String| {
        *piece == series || !(is_number(piece) || UNSAID.contains(&piece.as_str()))
    };
    let telling = |pieces: &[String]| pieces.iter().filter(is_telling).cloned().collect_vec();
    let first = own.iter().position(|piece| typed.contains(piece)).unwrap_or(0);
    typed.contains(series) && name::after(&telling(&typed), &telling(&own[first..])).is_none()
}

/// How well a query names a chip, or a product that has it, and in which memory size. The flag says
/// that some word is only part of one of theirs.
fn find(
    query: &Query,
    chip: &Chip,
    product: Option<&Product>,
    unstated: UnstatedSize,
) -> Option<((bool, Closeness), f64)> {
    let mut names = vec![chip.short_name.as_str(), &chip.name];
    names.extend(chip.is_any_cpu().then_some(CPU_NAMES));
    names.extend((chip.form == Form::Card).then_some("desktop"));
    names.extend(chip.is_integrated().then_some("integrated graphics"));
    if let Some(Product { name, known_as, aliases, .. }) = product {
        names.extend([name, known_as].into_iter().dedup().chain(aliases).map(String::as_str));
    }
    let sizes = product.map_or(&chip.memory_options, |product| &product.memory_gb);
    let in_size = |&size: &f64| {
        let (bare, with_unit) = (size.to_string(), format!("{size}gb"));
        let names = [&names[..], &[&bare, &with_unit]].concat();
        let closeness = query.closeness(&names)?;
        Some(((!query.is_spelt_out_in(&names), closeness), size))
    };
    let found = sizes.iter().filter_map(in_size);
    match unstated {
        UnstatedSize::Largest => found.rev().min_by_key(|(fit, _)| *fit),
        UnstatedSize::Smallest => found.min_by_key(|(fit, _)| *fit),
    }
}

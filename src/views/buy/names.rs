//! What a buyer calls a machine, its parts and their prices.

use crate::catalog::{ChipKind, Part, Platform, Price, PriceKind, Product, Setup, Split, Status};
use crate::estimate::Fit;
use crate::report::words;
use crate::search::{Bill, Item, Offer, Quote};
use crate::text::{figure, listed};

/// "Mac Studio M5 Max 40-core, 128 GB", "GMKtec EVO-X2, 128 GB" or "PC with 2 × RTX 3090".
pub fn machine(setup: &Setup, bill: &Bill) -> String {
    match (bill.host, setup.machines()) {
        (Some(Part::Server), 1) => format!("Server with {}", setup.full_name()),
        (Some(Part::Server), servers) => format!("{servers} servers with {}", setup.full_name()),
        (Some(_), _) => format!("PC with {}", setup.full_name()),
        (None, _) if setup.count > 1 && !setup.is_mixed() => {
            format!("{} × {}", setup.count, product(&setup.alone()))
        }
        (None, _) => product(setup),
    }
}

pub fn of(offer: &Offer) -> String {
    machine(offer.setup(), &offer.bill)
}

/// The same within a sentence, with the name of its sort where its own does not give that away.
pub fn in_a_sentence(offer: &Offer) -> String {
    let (setup, bill) = (offer.setup(), &offer.bill);
    let (mut name, sort) = (machine(setup, bill), sort_of(setup));
    if bill.host == Some(Part::Server) {
        name = name.replacen("Server", "server", 1);
    }
    let is_told = setup.chip.kind != ChipKind::Machine
        || setup.chip.family.platform == Platform::Metal
        || name.contains(&sort)
        || Price::of(setup).all(|price| price.product.is_empty());
    let article = match bill.host {
        _ if name.starts_with(|c: char| c.is_ascii_digit()) => "",
        Some(_) => "a ",
        None => "the ",
    };
    if is_told { format!("{article}{name}") } else { format!("{article}{name} ({sort})") }
}

/// "Strix Halo"; or "DGX Spark", where the chip goes by the name of its best-known product.
fn sort_of(setup: &Setup) -> String {
    let name = &setup.chip.short_name;
    let is_a_product = Product::with_chip(&setup.chip).any(|product| product.name.ends_with(name));
    if is_a_product { name.clone() } else { words::known_as(setup) }
}

/// Short enough for a chart: "2 × RTX 3090", "M5 Max 40-core" or "Strix Halo".
pub fn label(setup: &Setup) -> String {
    let is_smaller = setup.memory_gib != setup.chip.default_memory;
    let size = if is_smaller { format!(", {} GB", setup.memory_gib) } else { String::new() };
    match (stands_in(&Item::Chip(setup.alone())), setup.count) {
        (false, _) => setup.name(),
        (true, 1) => sort_of(setup) + &size,
        (true, count) => format!("{count} × {}{size}", sort_of(setup)),
    }
}

/// Whether an item is priced as one maker's product, among several with its chip.
pub fn stands_in(item: &Item) -> bool {
    let Item::Chip(setup) = item else { return false };
    setup.chip.family.platform != Platform::Metal
        && Price::of(setup).any(|price| !price.product.is_empty())
}

/// The product that a chip's price is of. A Mac goes by its chip as well.
fn product(setup: &Setup) -> String {
    match Price::of(setup).map(|price| &price.product).find(|name| !name.is_empty()) {
        Some(name) if setup.chip.family.platform == Platform::Metal => {
            let chip = &setup.chip.short_name;
            // One chip's name has its memory already.
            if chip.ends_with("GB)") {
                format!("{name} {chip}")
            } else {
                format!("{name} {chip}, {} GB", setup.memory_gib)
            }
        }
        Some(name) => format!("{name}, {} GB", setup.memory_gib),
        None => setup.full_name(),
    }
}

pub fn item(item: &Item) -> String {
    match item {
        Item::Chip(chip) => product(chip),
        Item::Part(part) => part.facts().name.clone(),
    }
}

/// The line under a row's name: "48 GB of VRAM · llama.cpp", or "Strix Halo · llama.cpp".
pub fn about(offer: &Offer) -> String {
    let (setup, vram) = (offer.setup(), offer.setup().capacity().gib());
    let hardware = match offer.bill.host {
        Some(_) if offer.is_offloaded() => {
            format!("{vram} GB VRAM + {} GB RAM · ", offer.offload_gib())
        }
        Some(_) => format!("{vram} GB VRAM · "),
        None if setup.chip.family.platform == Platform::Metal => String::new(),
        None => format!("{} · ", sort_of(setup)),
    };
    hardware + offer.engine.name()
}

/// Completes "It runs…": "the Q4_K_M file in llama.cpp, with 49 GiB of the model in RAM".
pub fn way(offer: &Offer) -> String {
    let (engine, format) = (offer.engine, &offer.format().name);
    let split = offer.split.map(|split| match split {
        Split::Layer => "the layers shared out (a layer split)".to_owned(),
        Split::Tensor => "each layer shared (a tensor split)".to_owned(),
    });
    let place = match offer.fit() {
        Fit::RaiseLimit => Some("the GPU's memory limit raised".into()),
        Fit::Offload { in_ram, .. } => {
            Some(format!("{} of the model in RAM", figure::memory(in_ram)))
        }
        Fit::Yes | Fit::No { .. } => None,
    };
    match listed(split.into_iter().chain(place), "and") {
        conditions if conditions.is_empty() => format!("the {format} file in {}", engine.name()),
        conditions => format!("the {format} file in {}, with {conditions}", engine.name()),
    }
}

/// "used, October 2026, unverified".
pub fn quote(quote: Option<Quote>) -> String {
    let Some(Quote { kind, date, status, .. }) = quote else { return "no price known".into() };
    let name = match kind {
        PriceKind::Yours => return "your price".into(),
        PriceKind::New => "new",
        PriceKind::Used => "used",
        PriceKind::Launch => "launch price",
        PriceKind::Estimate => "rough list price",
    };
    let doubt = if status == Status::Unverified { ", unverified" } else { "" };
    format!("{name}, {}{doubt}", date.map_or("undated".into(), |month| month.to_string()))
}

/// Whole dollars, so that a bill's figures line up.
pub fn usd(amount: f64) -> String {
    format!("${}", figure::whole(amount))
}

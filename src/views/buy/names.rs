//! What a buyer calls a machine, its parts and their prices.

use crate::catalog::{ChipKind, Part, Platform, Price, PriceKind, Product, Setup, Split, Status};
use crate::estimate::Fit;
use crate::report::words;
use crate::search::{Asked, Bill, BillLine, BuySearch, Item, Offer, Quote, Step};
use crate::text::{figure, listed, with_article};

/// "Mac Studio M5 Max 40-core, 128 GB", "PC with 2 × RTX 3090" or "Add an RTX 3060".
pub fn machine(setup: &Setup, bill: &Bill) -> String {
    let bought = || listed(bill.lines.iter().filter_map(cards), "and");
    match (bill.step, bill.host, setup.machines()) {
        (Step::Keep, ..) => format!("Keep your {}", setup.name()),
        (Step::MoreRam, ..) => format!("Give your {} more RAM", setup.name()),
        (Step::AddCard, ..) => format!("Add {}", bought()),
        (Step::Swap, ..) => format!("Swap to {}", setup.full_name()),
        (_, Some(Part::Server), 1) => format!("Server with {}", setup.full_name()),
        (_, Some(Part::Server), servers) => format!("{servers} servers with {}", setup.full_name()),
        (_, Some(_), _) => format!("PC with {}", setup.full_name()),
        _ if setup.count > 1 && !setup.is_mixed() => {
            format!("{} × {}", setup.count, product(&setup.alone(), bill.product))
        }
        _ => product(setup, bill.product),
    }
}

/// "an RTX 3060", or "2 × RTX 3060". `None` for another part.
fn cards(line: &BillLine) -> Option<String> {
    let Item::Chip(card) = &line.item else { return None };
    let name = Setup { count: line.count, ..card.clone() }.full_name();
    Some(if line.count > 1 { name } else { with_article(&name) })
}

pub fn of(offer: &Offer) -> String {
    machine(offer.setup(), &offer.bill)
}

pub fn asked(search: &BuySearch, Asked { setup, product, .. }: &Asked) -> String {
    let bill = search.buyer.plain_bill(setup);
    machine(setup, &product.map_or(bill.clone(), |product| bill.of_product(product, setup)))
}

/// " and 64 GB of RAM", where that has to be bought for the model's sake.
pub fn with_its_ram(offer: &Offer) -> String {
    let is_a_kit =
        |line: &BillLine| matches!(line.item, Item::Part(part) if Part::RAM_KITS.contains(&part));
    match (offer.is_offloaded() && offer.bill.lines.iter().any(is_a_kit), offer.bill.step) {
        (false, _) => String::new(),
        (true, Step::MoreRam) => format!(", {} GB in all", offer.offload_gib()),
        (true, _) => format!(" and {} GB of RAM", offer.offload_gib()),
    }
}

/// The same within a sentence, with the name of its sort where its own does not give that away.
pub fn in_a_sentence(offer: &Offer) -> String {
    let (setup, bill) = (offer.setup(), &offer.bill);
    let (name, sort) = (machine(setup, bill).replacen("Server", "server", 1), sort_of(setup));
    let is_told = setup.chip.kind != ChipKind::Machine
        || setup.chip.family.platform == Platform::Metal
        || name.contains(&sort)
        || Price::of(setup).all(|price| price.product.is_empty());
    let article = match (bill.step, bill.host) {
        (Step::Keep, _) => return format!("your {}", setup.name()),
        (Step::MoreRam, _) => return format!("your {} with more RAM", setup.name()),
        (Step::AddCard | Step::Swap, _) => return format!("your PC with {}", setup.full_name()),
        _ if name.starts_with(|c: char| c.is_ascii_digit()) => "",
        (_, Some(_)) => "a ",
        (_, None) => "the ",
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

/// The product that was asked about, or that a chip's price is of. A Mac goes by its chip as well, and
/// without a price by a Mac mini or Studio in that size, if there is one.
fn product(setup: &Setup, asked: Option<&Product>) -> String {
    let priced = Price::of(setup).map(|price| &price.product).find(|name| !name.is_empty());
    let sold =
        Product::with_chip(&setup.chip).filter(|it| it.memory_gb.contains(&setup.memory_gib));
    let usual = sold
        .min_by_key(|it| !it.name.starts_with("Mac "))
        .filter(|_| setup.chip.family.platform == Platform::Metal);
    match asked.map(|it| &it.name).or(priced).or(usual.map(|it| &it.name)) {
        Some(name) if setup.chip.family.platform == Platform::Metal => {
            // One chip's name has its memory in brackets.
            let chip = setup.chip.short_name.split(" (").next().unwrap_or_default();
            format!("{name} {chip}, {} GB", setup.memory_gib)
        }
        Some(name) => format!("{name}, {} GB", setup.memory_gib),
        None => setup.full_name(),
    }
}

pub fn item(item: &Item, bill: &Bill) -> String {
    match item {
        Item::Chip(chip) => product(chip, bill.product),
        Item::Part(part) => part.facts().name.clone(),
    }
}

/// "48 GB VRAM" or "Strix Halo". A Mac's name says it all.
pub fn hardware(offer: &Offer) -> Option<String> {
    let (setup, vram) = (offer.setup(), offer.setup().capacity().gib());
    match setup.chip.is_card() {
        true if offer.is_offloaded() => {
            Some(format!("{vram} GB VRAM + {} GB RAM", offer.offload_gib()))
        }
        true => Some(format!("{vram} GB VRAM")),
        false => (setup.chip.family.platform != Platform::Metal).then(|| sort_of(setup)),
    }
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
    let Some(Quote { usd, kind, date, status }) = quote else { return "no price known".into() };
    let name = match kind {
        PriceKind::Yours => return "your price".into(),
        _ if usd == 0.0 => return "included in the chips' price".into(),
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

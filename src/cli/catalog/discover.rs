//! `tokenpace catalog discover`.

use super::card::{self, Card};
use super::sheets::Sheets;
use crate::cli::Output;
use crate::cli::hub::Hub;
use anyhow::Result;
use itertools::Itertools;
use std::cmp::Reverse;

const TASKS: [&str; 2] = ["text-generation", "image-text-to-text"];
const PAGES: usize = 3;

/// A line for each, with tabs between its repository, its downloads in 30 days, its month, and whether its
/// publisher is `known` or `unknown`.
pub async fn run(hub: &Hub, sheets: &Sheets, most: usize) -> Result<Output> {
    let mut cards = Vec::new();
    for task in TASKS {
        cards.extend(Card::search(hub, &format!("pipeline_tag={task}"), PAGES).await?);
    }
    let is_lacking = |card: &&Card| {
        let name = card.id.rsplit('/').next().unwrap_or_default();
        let is_listed = [name, &card::model_name(name)]
            .iter()
            .any(|name| sheets.has_model(&card::model_id(name)));
        let is_original =
            !card::is_a_conversion(&card.id) && !card.has_tag("gguf") && !card.has_tag("mlx");
        card.has_tag("conversational")
            && is_original
            && !is_listed
            && sheets.downloads.find(&[("id", &card.id)]).is_none()
    };
    let line = |card: &Card| {
        let publisher = if sheets.knows_the_publisher_of(&card.id) { "known" } else { "unknown" };
        format!("{}\t{}\t{}\t{publisher}\n", card.id, card.downloads, card.month().unwrap_or("-"))
    };
    let lacking = cards
        .iter()
        .filter(is_lacking)
        .unique_by(|card| &card.id)
        .sorted_by_key(|card| Reverse(card.downloads));
    Ok(lacking.take(most).map(line).join("").into())
}

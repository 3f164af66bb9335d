//! The machines that stand beside the answer: gambles, near misses, well-known ones and those with
//! no price.

use super::{BuySearch, Offer, Order, best_of_each_chip};
use crate::catalog::{Chip, ChipKind, Setup};
use crate::search::merit::{MOST_NEWCOMERS, newcomers_beside};
use crate::search::{Need, sort_by_partial_key};
use itertools::Itertools;
use std::sync::Arc;

const MOST_GAMBLES: usize = 5;
const NEAREST_MISSES: usize = 3;
/// A gamble costs or takes at most this share of what the pick does.
const TEMPTING: f64 = 0.9;

impl BuySearch {
    pub(super) async fn find_gambles_and_misses(
        &self,
        priced: &[(Setup, f64)],
    ) -> (Vec<Offer>, Vec<Offer>) {
        let (pick, needs) = (self.pick(), self.buyer.needs);
        let to_beat = pick
            .filter(|_| needs.order != Order::Fastest)
            .or(self.sound.first().filter(|_| pick.is_none()));
        let limit = to_beat.and_then(Offer::price).or(needs.budget.filter(|_| pick.is_some()));
        let mut others = Vec::new();
        for (setup, _) in
            priced.iter().take_while(|(_, usd)| limit.is_none_or(|limit| *usd <= limit))
        {
            if self.sound.iter().all(|it| it.setup() != setup) {
                others.extend(self.buyer.usual(setup).await.filter(|it| it.price().is_some()));
            }
        }
        let is_tempting = |it: &&Offer| {
            let beats = |pick: &Offer| {
                it.rough_time() < pick.rough_time() * TEMPTING
                    || (needs.order != Order::Fastest
                        && it.bill.known_part() < pick.bill.known_part() * TEMPTING)
            };
            it.qualifies() && !it.is_sound() && pick.is_none_or(beats)
        };
        let mut gambles = others.iter().filter(is_tempting).collect_vec();
        sort_by_partial_key(&mut gambles, |it| it.rank());
        let mut misses = others.iter().chain(&self.sound).filter(|_| pick.is_none()).collect_vec();
        sort_by_partial_key(&mut misses, |it| {
            let over = it.share_used(Need::Budget).max(1.0);
            (over > 1.0, it.slowness().max(over), it.doubts.len(), it.bill.known_part())
        });
        let few = |offers: Vec<&Offer>, most| {
            offers.into_iter().unique_by(|it| &it.setup().chip.id).take(most).cloned().collect()
        };
        (few(gambles, MOST_GAMBLES), few(misses, NEAREST_MISSES))
    }

    /// With a budget, a server of unknown price is no answer to what a priced machine can do.
    pub(super) async fn find_unpriced(&self) -> Vec<Offer> {
        let (buyer, mut found) = (&self.buyer, Vec::new());
        let is_modest = buyer.needs.budget.is_some() && !self.sound.is_empty();
        let is_wanted = |chip: &Chip| {
            self.qualified.iter().all(|it| *it.setup().chip != *chip)
                && !(is_modest && chip.kind == ChipKind::Datacenter)
        };
        for ladder in
            buyer.chips().filter(|chip| is_wanted(chip)).flat_map(|chip| buyer.ladders(chip))
        {
            for setup in ladder {
                let bill = buyer.plain_bill(&setup);
                let is_within = buyer.needs.budget.is_none_or(|budget| bill.known_part() <= budget);
                if bill.total().is_none()
                    && is_within
                    && let Some(offer) = buyer.sound(&setup).await
                {
                    found.push(offer);
                    break;
                }
            }
        }
        best_of_each_chip(&found, 1.0)
    }

    pub(super) async fn find_newcomers(&self) -> Vec<Offer> {
        let (Some(pick), mut found) = (self.pick().filter(|_| self.picks_model), Vec::new()) else {
            return Vec::new();
        };
        for model in newcomers_beside(pick.model()) {
            let offer = self.buyer.of_model(model).usual(pick.setup()).await;
            found.extend(offer.filter(|it| {
                it.runs_well() && it.deployment().is_supported() && it.price() <= pick.price()
            }));
        }
        found.sort_by_key(|it: &Offer| !it.has_download());
        found.truncate(MOST_NEWCOMERS);
        found
    }

    /// Each in the least size that is sound, or else in its largest.
    pub(super) async fn find_boxes(&self) -> Vec<(Setup, Option<Offer>)> {
        let is_a_box = |chip: &&Arc<Chip>| chip.is_well_known && chip.kind == ChipKind::Machine;
        let mut boxes = Vec::new();
        for chip in Chip::all().iter().filter(is_a_box) {
            let largest = Setup::single(chip.clone());
            let mut offer = self
                .sound
                .iter()
                .find(|it| it.setup().chip == *chip && it.setup().count == 1)
                .cloned();
            for &memory_gib in &chip.memory_options {
                let setup = Setup { memory_gib, ..largest.clone() };
                if offer.is_none() && self.buyer.plain_bill(&setup).total().is_some() {
                    offer = self.buyer.sound(&setup).await;
                }
            }
            if offer.is_none() {
                offer = self.buyer.usual(&largest).await;
            }
            boxes.push((offer.as_ref().map_or(largest, |it| it.setup().clone()), offer));
        }
        boxes
    }
}

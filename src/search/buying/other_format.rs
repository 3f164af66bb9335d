//! Whether another format would need less hardware. It is only ever mentioned, never swapped in.

use super::{BuySearch, Offer};
use crate::catalog::Format;
use crate::search::{LEAST_FOR_3_BITS, Order};

/// A narrower format is mentioned if its machine costs at most this share of the pick.
const WORTH_THE_LOSS: f64 = 0.85;

pub enum OtherFormat {
    /// Fewer bits would do on this cheaper machine.
    Narrower(&'static Format, Offer),
    /// Eight bits do on a machine on which four do not.
    WiderNeedsLess {
        wide: Offer,
        /// The four bits on that machine, where they start at all.
        narrow: Option<Box<Offer>>,
    },
}

impl BuySearch {
    pub(super) async fn find_other_format(&self) -> Option<OtherFormat> {
        let config = &self.buyer.space.fixed;
        let (four, eight) = (Format::usual(4), Format::usual(8));
        let is_large = config.model.shape.total_parameters() >= LEAST_FOR_3_BITS;
        let formats = match config.format.layer_bits.0 {
            _ if self.picks_model => vec![],
            10.0.. => vec![eight, four],
            5.5.. => vec![four],
            4.0.. => {
                [eight].into_iter().chain(four.narrower().next().filter(|_| is_large)).collect()
            }
            _ => vec![],
        };
        for format in formats {
            let is_narrower = format.layer_bits < config.format.layer_bits;
            let share = if is_narrower { WORTH_THE_LOSS } else { 1.0 };
            match self.lesser_machine(format, share).await {
                Some(offer) if is_narrower => return Some(OtherFormat::Narrower(format, offer)),
                Some(wide) => return self.where_four_bits_fail(wide),
                None => {}
            }
        }
        let is_at_eight =
            (config.format == eight || config.format.is_about(eight)) && !self.picks_model;
        self.where_four_bits_fail(self.best().filter(|_| is_at_eight)?.clone())
    }

    fn where_four_bits_fail(&self, wide: Offer) -> Option<OtherFormat> {
        let narrow = self.buyer.in_format(Format::usual(4)).assess(wide.setup()).map(Box::new);
        let is_fine = narrow.as_ref().is_some_and(|narrow| narrow.is_sound());
        (!is_fine).then_some(OtherFormat::WiderNeedsLess { wide, narrow })
    }

    /// The pick, or else the first that would do but has no current price.
    fn best(&self) -> Option<&Offer> {
        self.pick().or_else(|| self.unpriced.first())
    }

    /// The cheapest machine that qualifies in `format`, for under `share` of the pick's price.
    async fn lesser_machine(&self, format: &'static Format, share: f64) -> Option<Offer> {
        let needs = self.buyer.needs;
        if self.pick().is_some() && needs.order != Order::Cheapest {
            return None;
        }
        let under_the_pick = self.pick().and_then(Offer::price).map(|usd| usd * share);
        let limit = under_the_pick.or(needs.budget).unwrap_or(f64::MAX);
        self.buyer.in_format(format).cheapest_under(limit, &self.buyer.priced()).await
    }
}

//! Whether another format would need less hardware. It is only ever mentioned, never swapped in.

use super::{BuySearch, Offer};
use crate::catalog::{Format, Setup};
use crate::search::{LEAST_FOR_3_BITS, Order, lowest};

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
    pub fn other_format(&self) -> Option<OtherFormat> {
        let config = &self.buyer.space.fixed;
        let (four, eight) = (Format::usual(4), Format::usual(8));
        let surprise = |wide: Offer| {
            let narrow = self.buyer.in_format(four).assess(wide.setup()).map(Box::new);
            let is_fine = narrow.as_ref().is_some_and(|narrow| narrow.runs_well());
            (!is_fine).then_some(OtherFormat::WiderNeedsLess { wide, narrow })
        };
        let narrower = |format| {
            self.lesser_machine(format, WORTH_THE_LOSS)
                .map(|offer| OtherFormat::Narrower(format, offer))
        };
        match config.format.layer_bits.0 {
            10.0.. => narrower(eight).or_else(|| narrower(four)),
            8.0.. => narrower(four).or_else(|| surprise(self.best()?.clone())),
            5.5.. => narrower(four),
            4.0.. => self.lesser_machine(eight, 1.0).and_then(surprise).or_else(|| {
                let is_large = config.model.shape.total_parameters() >= LEAST_FOR_3_BITS;
                narrower(four.narrower().next().filter(|_| is_large)?)
            }),
            _ => None,
        }
    }

    /// The pick, or else the first that would do but has no current price.
    fn best(&self) -> Option<&Offer> {
        self.pick().or_else(|| self.unpriced().first())
    }

    /// The cheapest machine that qualifies in `format`, for under `share` of the pick's price. Where
    /// the best has no price, fewer of its chip count too.
    fn lesser_machine(&self, format: &'static Format, share: f64) -> Option<Offer> {
        if self.pick().is_some() && self.buyer.needs.order != Order::Cheapest {
            return None;
        }
        let (buyer, best) = (self.buyer.in_format(format), self.best());
        let limit = self.pick().and_then(Offer::price).map_or(f64::MAX, |usd| usd * share);
        let is_lesser = |setup: &Setup, price: Option<f64>| match (price, best) {
            (Some(usd), _) => usd < limit,
            (None, Some(best)) if best.price().is_none() => {
                setup.alone() == best.setup().alone() && setup.count < best.setup().count
            }
            (None, _) => false,
        };
        let lesser =
            buyer.machines().filter(|setup| is_lesser(setup, buyer.plain_bill(setup).total()));
        let assessed = lesser.filter_map(|setup| buyer.assess_if_fast_enough(&setup));
        let qualified = assessed.filter(|it| it.qualifies() && is_lesser(it.setup(), it.price()));
        lowest(qualified, |it| [it.price().unwrap_or(f64::MAX), it.setup().count.into()])
    }
}

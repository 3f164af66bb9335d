//! Modifier: speculative decoding.

use super::constants::Constant::{DraftCost, UsualAcceptance};
use super::deployment::Deployment;
use super::{Request, largest};
use crate::units::{Bytes, Seconds};

#[derive(
    Clone, Copy, Debug, PartialEq, strum::Display, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Drafter {
    /// A small model of its own.
    Model,
    /// One extra block that shares the model's output table.
    Head,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speculation {
    /// Draft tokens a pass; zero is off.
    pub draft: u32,
    /// The chance that each is accepted.
    pub accept: f64,
    pub drafter: Drafter,
    /// A draft model's size, in percent of the active size.
    pub percent: f64,
}

impl Speculation {
    pub const OFF: Self = Self { draft: 0, accept: 0.7, drafter: Drafter::Model, percent: 5.0 };

    pub fn is_on(self) -> bool {
        self.draft > 0
    }

    /// `(1 − a^(k+1)) ÷ (1 − a)`, as a sum so that `a` may be 1.
    pub fn tokens_per_pass(self) -> f64 {
        (0..=self.draft).map(|kept| self.accept.powi(kept as i32)).sum()
    }

    /// Accepted over drafted tokens, which is what most engines log.
    pub fn accepted_share(self) -> f64 {
        (self.tokens_per_pass() - 1.0) / f64::from(self.draft.max(1))
    }

    /// The same drafts, with the chance, in steps of a thousandth, that gives `tokens` a pass.
    pub fn gaining(self, tokens: f64) -> Self {
        let with = |thousandths: u32| Self { accept: f64::from(thousandths) / 1000.0, ..self };
        let halfway =
            |step: u32| (with(step - 1).tokens_per_pass() + with(step).tokens_per_pass()) / 2.0;
        with(largest(1000, |step| halfway(step) <= tokens))
    }
}

impl Deployment<'_> {
    /// The drafter's share of the model's streamed weights, and of its layers.
    fn drafter_shares(&self) -> (f64, f64) {
        match self.config.speculation.drafter {
            _ if !self.config.speculation.is_on() => (0.0, 0.0),
            Drafter::Model => {
                // Depth grows with the cube root of size.
                let size = self.config.speculation.percent / 100.0;
                (size, size.cbrt())
            }
            Drafter::Head => {
                let block = self.shape.blocks.recip();
                let output = self.bytes.output / self.streamed_bytes();
                (block + output, block)
            }
        }
    }

    pub fn tokens_per_pass(&self) -> f64 {
        let mut speculation = self.config.speculation;
        if self.config.settings.acceptance_unknown && speculation.drafter == Drafter::Head {
            speculation.accept = self.constants[UsualAcceptance];
        }
        speculation.tokens_per_pass()
    }

    /// The time to write one pass's drafts.
    pub fn drafting(&self, request: Request, users: f64) -> Seconds {
        if !self.config.speculation.is_on() {
            return Seconds(0.0);
        }
        let (size, depth) = self.drafter_shares();
        let pass = Self { spill: Default::default(), ..*self }.pass(users, users);
        let attention = self.decode_attention(request.prompt.into(), request.context(), users, 1.0);
        let work = (pass.weights.time + attention.time) * size + pass.fixed * depth;
        let one = work + Seconds::from_micros(self.constants[DraftCost]);
        one * f64::from(self.config.speculation.draft)
    }

    /// The drafter has to read the prompt too.
    pub fn draft_prefill_factor(&self) -> f64 {
        1.0 + self.drafter_cache_share()
    }

    /// What a drafter adds to one user's `cache` at `tokens`. A head caches one more layer at 16
    /// bits, and has the recurrent state kept after each draft so that it can be taken back.
    pub fn drafter_cache(&self, cache: Bytes, tokens: f64) -> Bytes {
        let speculation = self.config.speculation;
        if !speculation.is_on() || speculation.drafter == Drafter::Model {
            return cache * self.drafter_cache_share();
        }
        let layers = self.attention().map(|group| group.one_layer(tokens));
        layers.fold(Bytes(0.0), Bytes::max)
            + self.shape.recurrent.state_bytes() * f64::from(speculation.draft)
    }

    fn drafter_cache_share(&self) -> f64 {
        let (size, depth) = self.drafter_shares();
        size.min(depth)
    }

    pub fn drafter_weights(&self) -> Bytes {
        let (size, depth) = self.drafter_shares();
        match self.config.speculation.drafter {
            Drafter::Model => self.streamed_bytes() * size,
            Drafter::Head => self.bytes.in_layers() * depth,
        }
    }
}

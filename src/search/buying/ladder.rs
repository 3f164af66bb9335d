//! With any model: the best one that each sum of money runs.

use super::{Buyer, Offer, Order};
use crate::catalog::{DownloadKind, Engine, Format, KvFormat, Model, Rating, Setup, Use};
use crate::estimate::EngineConfig;
use crate::search::{Filters, Merit, lowest, sort_by_partial_key};
use std::cmp::Reverse;
use std::sync::Arc;

/// Without a budget, a better model is worth twice the price if it is rated higher by this much.
const WORTH_TWICE: f64 = Rating::TIE;
/// Assumed: the dollars that are counted beside a price for that, for each person and for a machine that
/// is owned. Doubling a small price is little to a company, and nothing is twice nothing.
const A_SEAT: f64 = 100.0;
const AN_OWN_MACHINE: f64 = 1000.0;

impl Buyer {
    /// The catalog's models that can do the work, from the best.
    pub(crate) fn suited_models(&self) -> Vec<&'static Arc<Model>> {
        let filters = Filters {
            made_for: self.space.fixed.images.then_some(Use::Vision),
            ..Filters::default()
        };
        let is_suited = |model: &&Arc<Model>| {
            let is_current = matches!(Merit::of(model), Merit::Rated(_) | Merit::Recent(_));
            is_current && filters.admits(model) && self.job().unsuited(model).is_none()
        };
        let mut models: Vec<_> = Model::all().iter().filter(is_suited).collect();
        sort_by_partial_key(&mut models, |model| Reverse(Merit::of(model)));
        models
    }

    /// What a model asks of a machine for this work: weights, weights for each token, cache, and tokens
    /// to write.
    fn weight_of(&self, model: &Model) -> [f64; 4] {
        let (shape, tokens) = (&model.shape, self.job().workload.peak_tokens(model).into());
        let caches = shape.attention.iter().map(|group| group.cache(tokens, KvFormat::F16, 0.0).0);
        // Long answers make a queue, but cost one person only time.
        let answer = if self.job().people > 1 { self.shortest_answer(model) } else { 0.0 };
        [shape.total_parameters(), shape.active_parameters(), caches.sum(), answer]
    }

    /// The cheapest sound machine for each model that is clearly better than any that less money
    /// runs, from the cheapest. A model is passed over if a better one that asks no more was tried.
    pub(super) async fn ladder(&self, priced: &[(Setup, f64)]) -> Vec<Offer> {
        let (mut rungs, mut tried): (Vec<Offer>, Vec<[f64; 4]>) = Default::default();
        for model in self.suited_models() {
            let weight = self.weight_of(model);
            if tried
                .iter()
                .any(|better| better.iter().zip(weight).all(|(better, own)| *better <= own))
            {
                continue;
            }
            let limit = rungs.last().map_or(f64::MAX, |rung| rung.bill.known_part());
            let rung = self.of_model(model).cheapest_under(limit, priced).await;
            // One that fails for want of a file says nothing of the others.
            tried.extend((rung.is_some() || self.has_usual_files(model)).then_some(weight));
            rungs.extend(rung);
        }
        let mut ladder: Vec<Offer> = Vec::new();
        for rung in rungs.into_iter().rev() {
            if ladder.last().is_none_or(|below| rung.merit().is_clearly_above(below.merit())) {
                ladder.push(rung);
            }
        }
        ladder
    }

    /// Whether it has a file of the wanted width, both for a desktop and for a server.
    fn has_usual_files(&self, model: &Arc<Model>) -> bool {
        let fetches = |engine: Engine| {
            let config = EngineConfig { model: model.clone(), ..self.space.fixed.clone() };
            let mut formats =
                Format::ladder(engine.runtime()).filter(|it| it.is_about(config.format));
            formats.any(|format| {
                config.fetch(format, engine, DownloadKind::loaded_by(engine)).is_some()
            })
        };
        fetches(Engine::LlamaCpp) && (self.job().people == 1 || fetches(Engine::Vllm))
    }

    pub(super) async fn cheapest_under(
        &self,
        limit: f64,
        priced: &[(Setup, f64)],
    ) -> Option<Offer> {
        let mut best: Option<Offer> = None;
        for (setup, least) in priced {
            let limit = best.as_ref().map_or(limit, |best| best.bill.known_part());
            if *least >= limit {
                break;
            }
            best = self
                .sound(setup)
                .await
                .filter(|it| it.price().is_some_and(|usd| usd < limit))
                .or(best);
        }
        best
    }

    /// The rung whose model the money goes to: the highest within the budget, or else the lowest.
    /// Where money counts but has no limit, it is the one from which a better model costs more than it
    /// is worth.
    pub(super) fn chosen_rung<'a>(&self, ladder: &'a [Offer]) -> Option<&'a Offer> {
        if self.needs.budget.is_some() || self.needs.order == Order::Fastest {
            return ladder.iter().rfind(|rung| rung.is_affordable()).or(ladder.first());
        }
        let already = A_SEAT * f64::from(self.job().people)
            + if self.have.is_some() { AN_OWN_MACHINE } else { 0.0 };
        let worth = |rung: &Offer| {
            let doublings = (rung.bill.known_part() + already).log2();
            rung.merit().score().map(|score| score - WORTH_TWICE * doublings)
        };
        lowest(ladder.iter().rev(), |rung| Reverse(worth(rung)))
    }
}

impl Offer {
    pub fn merit(&self) -> Merit {
        Merit::of(self.model())
    }
}

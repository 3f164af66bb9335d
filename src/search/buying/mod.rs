//! What to buy: whole machines at current prices, held against the buyer's needs.

mod beside;
mod bill;
mod buyer;
mod ladder;
mod machines;
mod monthly;
mod needs;
mod offer;
mod other_format;
mod shortlist;
mod stepping;

pub use bill::{Bill, BillLine, HOST_WATTS, Quote, SOCKET_WATTS, Step, chip_watts, watts_of};
pub use buyer::Buyer;
pub use monthly::{ApiBill, Buying, Monthly, Payoff, Renting};
pub use needs::{Asked, Cost, Costs, Item, Needs, Order, Overrides};
pub use offer::Offer;
pub use other_format::OtherFormat;
pub use shortlist::Role;
pub use stepping::Searching;

use super::{Need, lowest, sort_by_partial_key};
use crate::catalog::Setup;
use crate::units::Seconds;
use itertools::Itertools;

/// A machine is worth a word if it costs at most this many budgets, and takes at most this share of
/// the best time within the budget.
const JUST_OVER: f64 = 1.2;
const CLEARLY_FASTER: f64 = 0.9;
/// The cheapest gives way to the fastest that costs at most this many times as much, and takes at most
/// this share of its time. Someone who leaves the model to us has not asked for the very cheapest.
const HARDLY_DEARER: f64 = 1.1;
const A_LITTLE_DEARER: f64 = 1.2;
const MUCH_FASTER: f64 = 0.75;
/// Once a chip is sound, it is tried in this many larger counts. Further ones only cost more.
const LARGER_COUNTS: usize = 1;

pub struct BuySearch {
    /// With the model that was named or picked.
    pub buyer: Buyer,
    /// Whether the search picked the model.
    pub picks_model: bool,
    /// If it did: the cheapest sound machine for each model that is worth its price.
    pub ladder: Vec<Offer>,
    /// The machines with a current price that run the model beyond doubt, from the cheapest.
    pub sound: Vec<Offer>,
    /// The best of each chip among those within the budget, with the pick first.
    pub qualified: Vec<Offer>,
    /// Cheaper or faster machines that meet the needs, but leave a doubt.
    pub gambles: Vec<Offer>,
    /// Where nothing qualifies: the machines that miss by the least, with those in the budget first.
    pub nearest_misses: Vec<Offer>,
    /// Each well-known computer, with its way if it has one.
    pub boxes: Vec<(Setup, Option<Offer>)>,
    /// For each chip that is not among `qualified`, the least of it that would do, with no current price.
    pub unpriced: Vec<Offer>,
    /// Where the model is open: strong ones, too new for a rating, that run well on the pick's machine.
    pub newcomers: Vec<Offer>,
    pub other_format: Option<OtherFormat>,
    pub monthly: Option<Monthly>,
}

impl BuySearch {
    async fn run(asked: Buyer) -> Self {
        let (priced, picks_model) = (asked.priced(), asked.model().is_any());
        let ladder = if picks_model { asked.ladder(&priced).await } else { Vec::new() };
        // Where no model is sound on anything, the smallest shows by how much that is missed.
        let smallest = || lowest(asked.suited_models(), |model| model.shape.active_parameters());
        let model = asked.chosen_rung(&ladder).map(|rung| rung.model());
        let buyer = asked.of_model(
            model.or_else(|| smallest().filter(|_| picks_model)).unwrap_or(asked.model()),
        );
        let sound = buyer.all_sound(&priced).await;
        let (gambles, nearest_misses, boxes, unpriced, newcomers, other_format, monthly) =
            Default::default();
        let mut search = Self {
            qualified: best_of_each_chip(
                &sound,
                if picks_model { A_LITTLE_DEARER } else { HARDLY_DEARER },
            ),
            buyer,
            picks_model,
            ladder,
            sound,
            gambles,
            nearest_misses,
            boxes,
            unpriced,
            newcomers,
            other_format,
            monthly,
        };
        (search.gambles, search.nearest_misses) = search.find_gambles_and_misses(&priced).await;
        search.unpriced = search.find_unpriced().await;
        search.boxes = search.find_boxes().await;
        search.newcomers = search.find_newcomers().await;
        search.other_format = search.find_other_format().await;
        search.monthly = search.find_monthly().await;
        search
    }

    /// The machine to buy.
    pub fn pick(&self) -> Option<&Offer> {
        self.qualified.first()
    }

    pub fn is_the_pick(&self, offer: &Offer) -> bool {
        self.pick().is_some_and(|pick| self.asking_about(pick) == self.asking_about(offer))
    }

    /// What opens its row.
    pub fn asking_about(&self, offer: &Offer) -> Asked {
        let model = self.picks_model.then(|| offer.model().clone());
        Asked { setup: offer.setup().clone(), product: offer.bill.product, model }
    }

    /// The cheapest machine that costs a little more than the budget, and is clearly faster than any
    /// within it; and the best time within it.
    pub fn just_over_budget(&self) -> Option<(&Offer, Seconds)> {
        let budget = self.buyer.needs.budget?;
        let within = self.sound.iter().filter(|it| it.is_affordable());
        let fastest = lowest(within, |it| it.rough_time())?;
        let is_worth_it = |it: &&Offer| {
            it.bill.known_part() <= budget * JUST_OVER
                && it.rough_time() < fastest.rough_time() * CLEARLY_FASTER
        };
        self.sound.iter().find(is_worth_it).map(|machine| (machine, fastest.time()))
    }

    /// The buyer, with the model that they ask about on that machine.
    pub fn buyer_for(&self, asked: &Asked) -> Buyer {
        let model = asked.model.as_ref().filter(|_| self.picks_model);
        self.buyer.of_model(model.unwrap_or(self.buyer.model()))
    }

    /// Any machine, whether or not it was tried. `None` if the job does not start on it.
    pub fn assessed(&self, asked: &Asked) -> Option<Offer> {
        let buyer = self.buyer_for(asked);
        let lists =
            [&self.sound, &self.ladder, &self.gambles, &self.nearest_misses, &self.unpriced];
        let mut known = lists.into_iter().flatten().chain(self.boxes.iter().flat_map(|it| &it.1));
        let known = known.find(|it| *it.setup() == asked.setup && it.model() == buyer.model());
        let mut offer = known.cloned().or_else(|| buyer.assess(&asked.setup))?;
        if let Some(product) = asked.product.filter(|_| offer.bill.step == Step::New) {
            offer.bill = offer.bill.of_product(product, &asked.setup);
        }
        Some(offer)
    }
}

impl Buyer {
    async fn all_sound(&self, priced: &[(Setup, f64)]) -> Vec<Offer> {
        let mut sound: Vec<Offer> = Vec::new();
        for (setup, usd) in priced {
            let is_far_over = self.needs.budget.is_some_and(|budget| *usd > budget * JUST_OVER);
            if is_far_over && sound.iter().any(|it| it.bill.known_part() <= *usd) {
                break;
            }
            let fewer = sound
                .iter()
                .filter(|it| !it.setup().is_mixed() && it.setup().alone() == setup.alone());
            if fewer.count() <= LARGER_COUNTS
                || setup.is_mixed()
                || self.needs.order == Order::Fastest
            {
                sound.extend(self.sound(setup).await.filter(|it| it.price().is_some()));
            }
        }
        sort_by_partial_key(&mut sound, |it| it.bill.known_part());
        sound
    }
}

/// Of those within the budget, by rank.
fn best_of_each_chip(offers: &[Offer], dearer: f64) -> Vec<Offer> {
    let mut ranked = offers.iter().filter(|it| !it.misses(Need::Budget)).collect_vec();
    sort_by_partial_key(&mut ranked, |it| it.rank());
    if let Some(&first) =
        ranked.first().filter(|it| it.needs.order == Order::Cheapest && it.price().is_some())
    {
        let is_a_bargain = |it: &&Offer| {
            it.weighted_price() <= first.weighted_price() * dearer
                && it.rough_time() <= first.rough_time() * MUCH_FASTER
        };
        let bargain = lowest(ranked.iter().positions(is_a_bargain), |&at| ranked[at].rough_time())
            .unwrap_or(0);
        ranked[..=bargain].rotate_right(1);
    }
    let chips = |it: &&Offer| it.setup().each_group(|group| group.chip.id.clone(), "+");
    ranked.into_iter().unique_by(chips).cloned().collect()
}

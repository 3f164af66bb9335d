//! The machines as rows: the shortlist, the one that was asked about, and those that stand apart.

use super::{BuySearch, Order, names, reasons};
use crate::catalog::Model;
use crate::report::bars::{self, Keys};
use crate::report::{Extra, Figure, Row, RowResult, Times};
use crate::scenario::Change;
use crate::search::{Asked, Buyer, Costs, Doubt, Need, Offer, Role, Step};
use crate::views::machine::rated;
use enum_map::{Enum, EnumMap};
use itertools::Itertools;

#[derive(Clone, Copy, Debug, PartialEq, Enum)]
pub enum Section {
    Shortlist,
    /// The machine that was asked about, unless it is on the shortlist or was opened elsewhere.
    Named,
    Gambles,
    Boxes,
    Unpriced,
}

impl Section {
    pub fn title(self) -> &'static str {
        match self {
            Self::Shortlist => "Shortlist",
            Self::Named => "The machine that you named",
            Self::Gambles => "Cheaper or faster, but unproven",
            Self::Boxes => "Mac mini and Studio, Strix Halo, DGX Spark",
            Self::Unpriced => "Others that would do, with no price",
        }
    }
}

#[derive(PartialEq)]
pub struct Listing {
    pub rows: EnumMap<Section, Vec<Row>>,
    pub keys: Keys,
    /// The buyer, without their prices or a model that follows from those.
    job: Buyer,
}

impl Listing {
    /// While only prices change, the `open` row keeps its place in the listing `before`, so that it
    /// cannot move or vanish while it is edited.
    pub fn of(search: &BuySearch, open: Option<&Asked>, before: Option<&Self>) -> Self {
        let mut job = Buyer { costs: Costs::default(), ..search.buyer.clone() };
        if search.picks_model {
            job.space.fixed.model = Model::any();
        }
        let shortlist = search.shortlist();
        let mut listed: EnumMap<Section, Vec<Asked>> = EnumMap::default();
        let asking = |offer: &Offer| search.asking_about(offer);
        listed[Section::Shortlist].extend(shortlist.iter().map(|(_, it)| asking(it)));
        let apart = |offers: &[Offer], shown: &[Asked]| {
            offers
                .iter()
                .map(|it| search.asking_about(it))
                .filter(|it| !shown.contains(it))
                .collect()
        };
        listed[Section::Gambles] = apart(&search.gambles, &listed[Section::Shortlist]);
        listed[Section::Unpriced] = apart(&search.unpriced, &listed[Section::Shortlist]);
        let model = search.picks_model.then(|| search.buyer.model().clone());
        let boxes = search
            .boxes
            .iter()
            .map(|(setup, _)| Asked { model: model.clone(), ..setup.clone().into() });
        listed[Section::Boxes] =
            boxes.filter(|it| listed.values().all(|shown| !shown.contains(it))).collect();
        if let Some(open) = open {
            // A machine that is named without a model is the row that has the pick's.
            let is_open = |it: &Asked| {
                it == open
                    || *it == Asked { model: model.clone(), ..open.clone() } && open.model.is_none()
            };
            let held = before.filter(|before| before.job == job).and_then(|it| it.place_of(open));
            let on_the_shortlist = listed[Section::Shortlist].iter().position(is_open);
            let usual =
                on_the_shortlist.map_or((Section::Named, 0), |place| (Section::Shortlist, place));
            let (section, place) = held.unwrap_or(usual);
            listed.values_mut().for_each(|shown| shown.retain(|it| !is_open(it)));
            let place = place.min(listed[section].len());
            listed[section].insert(place, open.clone());
        }
        let machines = listed.map(|_, listed| {
            Vec::from_iter(listed.into_iter().map(|asked| (search.assessed(&asked), asked)))
        });
        let offers = |section: Section| {
            machines[section].iter().filter_map(|(offer, _)| Some(&offer.as_ref()?.way))
        };
        let extent =
            bars::extent(offers(Section::Shortlist).chain(offers(Section::Named)).map(bars::shape));
        let rows = EnumMap::from_fn(|section| {
            let row = |(offer, asked): &(Option<Offer>, Asked)| {
                let role =
                    shortlist.iter().find(|(_, it)| offer.as_ref().map(asking) == Some(asking(it)));
                let tag = role.map_or("", |&(role, _)| role_name(role, search)).into();
                let row = Row { tag, ..row(search, asked, offer.as_ref(), extent) };
                if open == Some(asked) {
                    Row { is_selected: true, press: Change::Why(None), ..row }
                } else {
                    row
                }
            };
            machines[section].iter().map(row).collect()
        });
        Self { keys: Keys::of(offers(Section::Shortlist)), rows, job }
    }

    fn place_of(&self, asked: &Asked) -> Option<(Section, usize)> {
        let place = |rows: &[Row]| rows.iter().position(|row| row.id == asked.entry());
        self.rows.iter().find_map(|(section, rows)| Some((section, place(rows)?)))
    }
}

pub fn role_name(role: Role, search: &BuySearch) -> &'static str {
    match (role, search.buyer.needs.order) {
        (Role::Pick, _) if search.picks_model => "Our pick",
        (Role::Pick, Order::Cheapest) => "Cheapest",
        (Role::Pick, Order::Smallest) => "Fewest chips",
        (Role::Pick, Order::Fastest) => "Fastest",
        (Role::Own(Step::New), _) => "New machine",
        (Role::Own(_) | Role::LesserModel, _) => "",
        (Role::BetterModel, _) => "Better model",
        (Role::ReadyMade, _) => "Ready-made",
        (Role::Pc, _) => "Self-built",
        (Role::AllNew, _) => "All new",
        (Role::Faster, _) => "Faster",
        (Role::Cheaper, _) => "Cheaper",
        (Role::OverBudget, _) => "Good enough",
        (Role::WithinBudget, _) => "Within budget",
        (Role::Unpriced, _) => "Fast enough",
        (Role::Nearest, _) => "Near miss",
    }
}

/// The line under its name: its model where that is open, its hardware, else its engine, and what is unproven.
pub fn about(search: &BuySearch, offer: &Offer) -> String {
    let model =
        search.picks_model.then(|| format!("{}, {}", offer.model().name, rated(offer.model())));
    let doubts = offer.doubts.iter().filter(|&&it| offer.runs_well() && it != Doubt::OnlyJust);
    let doubts = doubts.map(|&it| reasons::doubt_name(it).into());
    let engine = (!search.picks_model).then(|| offer.engine.name().into());
    [model, names::hardware(offer), engine].into_iter().flatten().chain(doubts).join(" · ")
}

fn times(offer: &Offer, extent: f64) -> Times {
    let mut times = Times::of_task(offer, &offer.speed, extent);
    for (need, miss) in
        [(Need::Wait, "too long"), (Need::ColdWait, "slow to start"), (Need::Speed, "too slow")]
    {
        let figure = if need == Need::Speed { &mut times.rate } else { &mut times.first_word };
        if offer.misses(need) {
            figure.caveat = miss.into();
        } else if offer.only_just_meets(need)
            && offer.runs_well()
            && (need != Need::Speed || !offer.is_untested())
        {
            figure.caveat = "only just".into();
        }
    }
    times
}

/// `offer` is `None` where the job does not start on the machine.
fn row(search: &BuySearch, asked: &Asked, offer: Option<&Offer>, extent: f64) -> Row {
    let size = || format!("{} GB", asked.setup.capacity().gib().round());
    Row {
        id: asked.entry(),
        name: offer.map_or_else(|| names::asked(search, asked), names::of),
        tag: String::new(),
        about: offer.map_or_else(size, |offer| about(search, offer)),
        result: match offer {
            Some(offer) => RowResult::Timed(times(offer, extent)),
            None => RowResult::stopped(reasons::obstacle(search, asked).0),
        },
        extras: Vec::from_iter(offer.map(|offer| (Extra::Price, price(offer)))),
        is_selected: false,
        press: Change::Why(Some(asked.clone())),
    }
}

pub fn price(offer: &Offer) -> Figure {
    let Some(usd) = offer.price() else {
        return Figure { value: "–".into(), caveat: "no price".into() };
    };
    let caveat = match offer.bill.has_used_parts() {
        _ if offer.bill.step == Step::Keep => "yours",
        _ if offer.misses(Need::Budget) => "over budget",
        _ if offer.bill.has_own_prices() => "your prices",
        true => "used",
        false => "new",
    };
    Figure { value: names::usd(usd), caveat: caveat.into() }
}

//! The machines as rows: the shortlist, the one that was asked about, and those with no price.

use super::{BuySearch, Order, names, reasons};
use crate::catalog::Setup;
use crate::report::bars::{self, Keys};
use crate::report::{Extra, Figure, Row, RowResult, Times};
use crate::scenario::Change;
use crate::search::{Buyer, Costs, Need, Offer, Role};
use enum_map::{Enum, EnumMap};

#[derive(Clone, Copy, Debug, PartialEq, Enum)]
pub enum Section {
    Shortlist,
    /// The machine that was asked about, if no other section has it.
    Named,
    Unpriced,
}

#[derive(PartialEq)]
pub struct Listing {
    pub rows: EnumMap<Section, Vec<Row>>,
    pub keys: Keys,
    /// The buyer, without their prices.
    job: Buyer,
}

impl Listing {
    /// While only prices change, the `open` row keeps its place in the listing `before`, so that it
    /// cannot move or vanish while it is edited.
    pub fn of(
        search: &BuySearch,
        open: Option<&Setup>,
        shows_unpriced: bool,
        before: Option<&Self>,
    ) -> Self {
        let job = Buyer { costs: Costs::default(), ..search.buyer.clone() };
        let shortlist = search.shortlist();
        let mut setups: EnumMap<Section, Vec<&Setup>> = EnumMap::default();
        setups[Section::Shortlist].extend(shortlist.iter().map(|(_, it)| it.setup()));
        if shows_unpriced {
            setups[Section::Unpriced].extend(unpriced(search).map(|it| it.setup()));
        }
        if let Some(open) = open {
            let held = before.filter(|before| before.job == job).and_then(|it| it.place_of(open));
            let is_listed = setups.values().any(|listed| listed.contains(&open));
            if let Some((section, place)) = held.or((!is_listed).then_some((Section::Named, 0))) {
                setups.values_mut().for_each(|listed| listed.retain(|setup| *setup != open));
                let place = place.min(setups[section].len());
                setups[section].insert(place, open);
            }
        }
        let machines = setups.map(|_, listed| {
            Vec::from_iter(listed.into_iter().map(|setup| (setup, search.assessed(setup))))
        });
        let offers = |section: Section| {
            machines[section].iter().filter_map(|(_, offer)| Some(&offer.as_ref()?.way))
        };
        let rows = EnumMap::from_fn(|section| {
            // Every section's bars share the shortlist's scale, unless they are longer.
            let extent =
                bars::extent(offers(Section::Shortlist).chain(offers(section)).map(bars::shape));
            let row = |&(setup, ref offer): &(&Setup, Option<Offer>)| {
                let role = shortlist.iter().find(|(_, listed)| listed.setup() == setup);
                let tag =
                    role.map_or("", |&(role, _)| role_name(role, search.buyer.needs.order)).into();
                let row = Row { tag, ..row(search, setup, offer.as_ref(), extent) };
                if open == Some(setup) {
                    Row { is_selected: true, press: Change::Why(None), ..row }
                } else {
                    row
                }
            };
            machines[section].iter().map(row).collect()
        });
        Self { keys: Keys::of(offers(Section::Shortlist)), rows, job }
    }

    fn place_of(&self, setup: &Setup) -> Option<(Section, usize)> {
        let place = |rows: &[Row]| rows.iter().position(|row| row.id == setup.entry());
        self.rows.iter().find_map(|(section, rows)| Some((section, place(rows)?)))
    }
}

/// The machines without a current price that the shortlist leaves out.
pub fn unpriced(search: &BuySearch) -> impl Iterator<Item = &Offer> {
    let shortlist = search.shortlist();
    search
        .unpriced()
        .iter()
        .filter(move |it| shortlist.iter().all(|(_, listed)| listed.setup() != it.setup()))
}

pub fn role_name(role: Role, order: Order) -> &'static str {
    match (role, order) {
        (Role::Pick, Order::Cheapest) => "Cheapest",
        (Role::Pick, Order::Smallest) => "Fewest chips",
        (Role::Pick, Order::Fastest) => "Fastest",
        (Role::Safer, _) => "Safer",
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
fn row(search: &BuySearch, setup: &Setup, offer: Option<&Offer>, extent: f64) -> Row {
    let plain = || search.buyer.plain_bill(setup);
    Row {
        id: setup.entry(),
        name: offer.map_or_else(|| names::machine(setup, &plain()), names::of),
        tag: String::new(),
        about: offer.map_or_else(|| format!("{} GB", setup.capacity().gib().round()), names::about),
        result: match offer {
            Some(offer) => RowResult::Timed(times(offer, extent)),
            None => RowResult::stopped(reasons::obstacle(search, setup).0),
        },
        extras: Vec::from_iter(offer.map(|offer| (Extra::Price, price(offer)))),
        is_selected: false,
        press: Change::Why(Some(setup.clone())),
    }
}

pub fn price(offer: &Offer) -> Figure {
    let Some(usd) = offer.price() else {
        return Figure { value: "–".into(), caveat: "no price".into() };
    };
    let caveat = match offer.bill.has_used_parts() {
        _ if offer.misses(Need::Budget) => "over budget",
        _ if offer.bill.has_own_prices() => "your prices",
        true => "used",
        false => "new",
    };
    Figure { value: names::usd(usd), caveat: caveat.into() }
}

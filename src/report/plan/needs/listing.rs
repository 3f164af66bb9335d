//! The machines as rows: the shortlist, the one that was asked about, and those with no price.

use super::{names, standing};
use crate::catalog::Setup;
use crate::estimate::Fit;
use crate::plan::buying::{Candidate, Need, Role, Search};
use crate::report::comparison::{Figure, Standing, times};
use crate::report::plan::PlanRow;
use crate::report::{Bar, Bars, Stripe, explorer};
use crate::scenario::{Costs, Order, Scenario};
use crate::text::figure;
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
    pub rows: EnumMap<Section, Vec<PlanRow>>,
    /// The search's scenario, without its prices.
    job: Scenario,
}

impl Listing {
    /// While only prices change, the `open` row keeps its place in the listing `before`, so that it
    /// cannot move or vanish while it is edited.
    pub fn of(
        search: &Search,
        open: Option<&Setup>,
        shows_unpriced: bool,
        before: Option<&Self>,
    ) -> Self {
        let job = Scenario { costs: Costs::default(), ..search.scenario().clone() };
        let shortlist = search.shortlist();
        let mut setups: EnumMap<Section, Vec<&Setup>> = EnumMap::default();
        setups[Section::Shortlist].extend(shortlist.iter().map(|(_, it)| &it.setup));
        if shows_unpriced {
            setups[Section::Unpriced].extend(unpriced(search).map(|it| &it.setup));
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
        let assessed = |setup| {
            let candidate = search.assessed(setup);
            (setup, candidate.map(|candidate| (bar(search, &candidate), candidate)))
        };
        let machines = setups.map(|_, listed| Vec::from_iter(listed.into_iter().map(assessed)));
        let rows = EnumMap::from_fn(|section| {
            // Every section's bars share the shortlist's scale, unless they are longer.
            let shown = machines[Section::Shortlist].iter().chain(&machines[section]);
            let bars = shown.filter_map(|(_, timed)| Some(timed.as_ref()?.0.clone())).collect();
            let extent = Bars { bars, legend: Vec::new() }.extent();
            let row = |(setup, timed): &(&Setup, Option<(Bar, Candidate)>)| match timed {
                Some((bar, candidate)) => {
                    let role = shortlist.iter().find(|(_, listed)| listed.setup == **setup);
                    row(candidate, role.map(|&(role, _)| role), bar.stripes(extent))
                }
                None => stopped_row(search, setup),
            };
            machines[section].iter().map(row).collect()
        });
        Self { rows, job }
    }

    fn place_of(&self, setup: &Setup) -> Option<(Section, usize)> {
        let place = |rows: &[PlanRow]| rows.iter().position(|row| row.setup == *setup);
        self.rows.iter().find_map(|(section, rows)| Some((section, place(rows)?)))
    }
}

/// The machines without a current price that the shortlist leaves out.
pub fn unpriced(search: &Search) -> impl Iterator<Item = &Candidate> {
    let shortlist = search.shortlist();
    search
        .unpriced()
        .iter()
        .filter(move |it| shortlist.iter().all(|(_, listed)| listed.setup != it.setup))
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

/// The shape of the time that machines are compared by.
pub fn bar(search: &Search, candidate: &Candidate) -> Bar {
    let scenario = search.scenario();
    let (reading, writing, total) = match candidate.needs.order {
        Order::Fastest => {
            let turns = candidate.turns(scenario);
            (turns.reading, turns.writing, turns.total())
        }
        Order::Cheapest | Order::Smallest => {
            let timing = candidate.speed.timing;
            (timing.ttft(), timing.writing(), Some(candidate.speed.total()))
        }
    };
    let range = total.map(|total| (total.low.0, total.high.0));
    Bar { segments: explorer::time_segments(reading, writing), range, ..Bar::default() }
}

fn row(candidate: &Candidate, role: Option<Role>, bar: Vec<Stripe>) -> PlanRow {
    let mut times = times(&candidate.speed, Fit::Yes, bar);
    times.total.value = figure::time(candidate.time);
    for (need, figure, miss) in [
        (Need::Wait, &mut times.first_word, "too long"),
        (Need::Speed, &mut times.rate, "too slow"),
    ] {
        if candidate.misses(need) {
            figure.caveat = miss.into();
        } else if candidate.only_just_meets(need)
            && (need == Need::Wait || !candidate.is_untested())
        {
            figure.caveat = "only just".into();
        }
    }
    PlanRow {
        setup: candidate.setup.clone(),
        name: names::of(candidate),
        tag: role.map_or("", |role| role_name(role, candidate.needs.order)).into(),
        about: names::about(candidate),
        standing: Standing::Timed(times),
        price: Some(price(candidate)),
    }
}

pub fn price(candidate: &Candidate) -> Figure {
    let Some(usd) = candidate.price() else {
        return Figure { value: "–".into(), caveat: "no price".into() };
    };
    let caveat = match candidate.bill.has_used_parts() {
        _ if candidate.misses(Need::Budget) => "over budget",
        _ if candidate.bill.has_own_prices() => "your prices",
        true => "used",
        false => "new",
    };
    Figure { value: names::usd(usd), caveat: caveat.into() }
}

fn stopped_row(search: &Search, setup: &Setup) -> PlanRow {
    let (label, _) = standing::obstacle(search, setup);
    PlanRow {
        setup: setup.clone(),
        name: names::machine(setup, &search.buyer.plain_bill(setup)),
        tag: String::new(),
        about: format!("{} GB", setup.capacity().gib().round()),
        standing: Standing::Stopped { label, reason: String::new() },
        price: None,
    }
}

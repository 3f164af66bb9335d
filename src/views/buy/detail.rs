//! An open row: why this machine or why not, its bill, and how to start it.

use super::{BuySearch, names, open_in_my_machine, reasons};
use crate::catalog::{Form, Part, Price, PriceKind, Setup};
use crate::command::Command;
use crate::report::{Action, Block, Cell, Line, Table, cells};
use crate::scenario::Scenario;
use crate::search::{Asked, Bill, BillLine, Buyer, HOST_WATTS, Item, Offer, Step, chip_watts};
use crate::text::figure;
use crate::views::compare::open_in_try_it;

#[derive(Clone, PartialEq)]
pub struct Detail {
    pub reason: Line,
    /// The rest is empty where the job does not start.
    pub notes: String,
    pub bill: Vec<BillRow>,
    pub total: String,
    pub power: Option<Power>,
    pub start: Option<Command>,
    /// The ways to see it in the other views.
    pub hand_overs: Vec<Action>,
}

#[derive(Clone, PartialEq)]
pub struct BillRow {
    pub item: Item,
    pub name: String,
    pub count: u32,
    /// For one, as a field shows it. Empty unless the price is current.
    pub each: String,
    /// "used, October 2026".
    pub basis: String,
    pub sum: String,
}

#[derive(Clone, PartialEq)]
pub struct Power {
    /// One of the machine's first chips.
    pub chip: Setup,
    /// Its watts, as a field shows them.
    pub each: String,
    pub basis: String,
    /// The whole machine's.
    pub sum: String,
}

impl Detail {
    pub fn of(search: &BuySearch, scenario: &Scenario, asked: &Asked) -> Self {
        let Some(offer) = search.assessed(asked) else {
            let (reason, (notes, bill, total, power, start, hand_overs)) =
                (reasons::obstacle(search, asked).1, Default::default());
            return Self { reason, notes, bill, total, power, start, hand_overs };
        };
        let bill = &offer.bill;
        Self {
            reason: reasons::against_the_pick(search, &offer),
            notes: notes(search, &offer).join(" "),
            bill: bill.lines.iter().map(|line| bill_row(line, bill)).collect(),
            total: bill.total().map_or("unknown".into(), names::usd),
            power: Some(power(&offer, &search.buyer)),
            start: offer.command(),
            hand_overs: vec![
                Action::new("Open in Try it", open_in_try_it(&offer)),
                Action::new("Open in My machine", open_in_my_machine(scenario, &offer)),
            ],
        }
    }
}

/// The verdict has the pick's way and doubts already.
fn notes(search: &BuySearch, offer: &Offer) -> Vec<String> {
    let (setup, bill) = (offer.setup(), &offer.bill);
    let mut notes = Vec::new();
    if !search.is_the_pick(offer) {
        notes.push(format!("It runs {}.", names::way(offer)));
        notes.push(reasons::room(offer));
        notes.extend(reasons::caveats(offer));
    }
    if bill.host == Some(Part::TwoCardDesktop) && setup.chips() == 2 {
        notes.push("Check that the board and the case have room for both cards.".into());
    }
    if let Some(server) = Price::of_server(setup) {
        notes.push(format!(
            "The listed price is that of a whole {}, shared among its chips.",
            server.product
        ));
    }
    if bill.step == Step::Swap {
        notes.push("What your old card sells for is not taken off.".into());
    }
    if bill.step != Step::New && !names::with_its_ram(offer).is_empty() {
        notes.push("The RAM's price is for DDR5. Buy the kind that your board takes.".into());
    }
    if setup.machines() > 1 {
        notes.push("The cables between the machines are not in the price.".into());
    }
    if setup.groups().any(|group| group.chip.form == Form::Fanless) {
        notes.push(
            "Such a card has no fan of its own, so it needs a server, or a PC with fans fitted."
                .into(),
        );
    }
    notes
}

fn bill_row(line: &BillLine, bill: &Bill) -> BillRow {
    let current = line.quote.filter(|quote| quote.kind.is_current());
    let old = line.quote.filter(|_| current.is_none());
    let old = old.map_or(String::new(), |quote| names::usd(quote.usd) + " is a ");
    let stands_in =
        names::stands_in(&line.item) && current.is_some_and(|quote| quote.kind == PriceKind::New);
    BillRow {
        item: line.item.clone(),
        name: names::item(&line.item, bill),
        count: line.count,
        each: current
            .map_or(String::new(), |quote| figure::exact((quote.usd * 100.0).round() / 100.0)),
        basis: old
            + &names::quote(line.quote)
            + if stands_in { "; the cheapest with this chip" } else { "" },
        sum: current.and(line.usd()).map_or("–".into(), names::usd),
    }
}

fn power(offer: &Offer, buyer: &Buyer) -> Power {
    let (setup, bill) = (offer.setup(), &offer.bill);
    let each = chip_watts(setup, buyer);
    let status = match buyer.costs.watts.get(setup) {
        Some(_) => "your figure".into(),
        None => each.map_or("unknown".into(), |_| setup.chip.power_status.to_string()),
    };
    let host = if setup.chip.is_card() {
        format!(", and an assumed {HOST_WATTS} W for a host")
    } else {
        String::new()
    };
    Power {
        chip: setup.alone(),
        each: each.map_or(String::new(), figure::exact),
        basis: status + &host,
        sum: bill.watts.map_or("unknown".into(), |watts| format!("{} W", figure::whole(watts))),
    }
}

/// A bill as a table, for the CLI and for forum posts.
pub fn bill_table(bill: &Bill) -> Block {
    let row = |line: &BillLine| {
        cells![
            names::item(&line.item, bill),
            line.count,
            Cell::maybe(line.usd(), names::usd),
            names::quote(line.quote)
        ]
    };
    let watts =
        bill.watts.map_or(String::new(), |watts| format!("draws up to {} W", figure::whole(watts)));
    let total = cells!["Total", "", Cell::maybe(bill.total(), names::usd), watts];
    let rows = bill.lines.iter().map(row).chain([total]);
    Block::table(Table::new("Parts", "Part|Count []|Price [USD]|Basis", rows))
}

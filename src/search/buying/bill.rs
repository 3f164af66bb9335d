//! A whole machine, part by part: what it costs and what it draws.

use crate::catalog::{ChipKind, Form, LinkKind, Month, Part, Price, PriceKind, Setup, Status};
use crate::estimate::Offload;
use crate::search::{Buyer, Item};

/// Assumed: what a host draws beside its cards.
pub const HOST_WATTS: f64 = 150.0;
/// A 15 A circuit at 120 V, at the 80% that it may carry for hours.
pub const SOCKET_WATTS: f64 = 1440.0;

impl Item {
    /// The user's price, or else the lowest current one that counts, or else an old one.
    fn quote(&self, Buyer { costs, needs, .. }: &Buyer) -> Option<Quote> {
        let yours = |usd| Quote { usd, kind: PriceKind::Yours, date: None, status: Status::Yours };
        match self {
            Self::Chip(chip) => costs.prices.get(chip).map(yours).or_else(|| {
                let counts = |price: &&Price| price.kind != PriceKind::Used || needs.used;
                let rank = |price: &Price| (!price.kind.is_current(), price.usd as u64);
                let &Price { usd, kind, date, status, .. } =
                    Price::of(chip).filter(counts).min_by_key(|price| rank(price))?;
                Some(Quote { usd, kind, date, status })
            }),
            Self::Part(part) => {
                let typed = costs.parts.iter().find(|(other, _)| other == part);
                let facts = part.facts();
                let (kind, date, status) = (PriceKind::New, facts.date, facts.status);
                let listed = facts.usd.map(|usd| Quote { usd, kind, date, status });
                typed.map(|&(_, usd)| yours(usd)).or(listed)
            }
        }
    }
}

/// The price of one item.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quote {
    pub usd: f64,
    pub kind: PriceKind,
    pub date: Option<Month>,
    pub status: Status,
}

#[derive(Clone, Debug)]
pub struct BillLine {
    pub item: Item,
    pub count: u32,
    pub quote: Option<Quote>,
}

impl BillLine {
    pub fn usd(&self) -> Option<f64> {
        self.quote.map(|quote| quote.usd * f64::from(self.count))
    }
}

#[derive(Clone, Debug)]
pub struct Bill {
    /// The chips first, and then any host and its RAM.
    pub lines: Vec<BillLine>,
    /// `None` where the chip comes as a whole machine.
    pub host: Option<Part>,
    /// Under full load, with the hosts. `None` where a chip's is unknown.
    pub watts: Option<f64>,
}

impl Bill {
    /// `ram` is that of a card's host.
    pub fn of(setup: &Setup, ram: Offload, buyer: &Buyer) -> Self {
        let line = |item: Item, count| BillLine { quote: item.quote(buyer), item, count };
        let chips = setup.groups().map(|group| line(Item::Chip(group.alone()), group.count));
        let of_group = |group: &Setup| Some(chip_watts(group, buyer)? * f64::from(group.count));
        let (watts, machines) = (setup.groups().map(of_group).sum(), setup.machines());
        let host = host(setup, watts);
        let parts = host.into_iter().chain(host.and_then(|host| ram_kit(host, ram)));
        let host_watts = if host.is_some() { HOST_WATTS * f64::from(machines) } else { 0.0 };
        Self {
            lines: chips.chain(parts.map(|part| line(Item::Part(part), machines))).collect(),
            host,
            watts: watts.map(|watts: f64| watts + host_watts),
        }
    }

    /// `None` unless every line has a current price.
    pub fn total(&self) -> Option<f64> {
        let is_current = |line: &BillLine| line.quote.is_some_and(|quote| quote.kind.is_current());
        self.lines.iter().all(is_current).then(|| self.known_part())
    }

    /// The sum of the prices that are known, however old.
    pub fn known_part(&self) -> f64 {
        self.lines.iter().filter_map(BillLine::usd).fold(0.0, |sum, usd| sum + usd)
    }

    /// The price of the chips alone, however old.
    pub fn chips_usd(&self) -> Option<f64> {
        let chips = self.lines.iter().filter(|line| matches!(line.item, Item::Chip(_)));
        chips.map(BillLine::usd).sum()
    }

    pub fn has_used_parts(&self) -> bool {
        self.has(PriceKind::Used)
    }

    pub fn has_own_prices(&self) -> bool {
        self.has(PriceKind::Yours)
    }

    fn has(&self, kind: PriceKind) -> bool {
        self.lines.iter().filter_map(|line| line.quote).any(|quote| quote.kind == kind)
    }

    pub fn passes_a_socket(&self) -> bool {
        self.watts.is_some_and(|watts| watts > SOCKET_WATTS)
    }
}

/// What one of the set-up's first chips draws.
pub fn chip_watts(setup: &Setup, buyer: &Buyer) -> Option<f64> {
    buyer.costs.watts.get(setup).or(setup.chip.power_w)
}

/// The smallest host with the slots and the power. Prices have no say, so that a part stays on the
/// bill while its price is edited.
fn host(setup: &Setup, watts: Option<f64>) -> Option<Part> {
    if !matches!(setup.chip.kind, ChipKind::Card | ChipKind::Datacenter) {
        return None;
    }
    let suits_a_pc =
        |group: &Setup| group.chip.link.kind == LinkKind::Pcie && group.chip.form != Form::Fanless;
    let draw = watts.map(|watts| watts + HOST_WATTS);
    let suits = |pc: &Part| pc.facts().cards >= setup.chips() && pc.facts().supply_w >= draw;
    Some(
        Part::PCS
            .into_iter()
            .find(suits)
            .filter(|_| setup.groups().all(suits_a_pc))
            .unwrap_or(Part::Server),
    )
}

/// `None` where the host comes with enough.
fn ram_kit(host: Part, wanted: Offload) -> Option<Part> {
    let is_fast_enough = !wanted.is_on() || wanted.ram_gb_per_s <= Some(Part::RAM_GB_PER_S);
    let will_do = |part: &Part| is_fast_enough && part.facts().ram_gb >= Some(wanted.ram_gib);
    match host {
        Part::Server => None,
        Part::Frame => (!will_do(&host)).then_some(Part::OtherRam),
        _ => Some(Part::RAM_KITS.into_iter().find(will_do).unwrap_or(Part::OtherRam)),
    }
}

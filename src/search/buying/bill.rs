//! A whole machine, part by part: what it costs and what it draws.

use crate::catalog::{
    ChipKind, Form, LinkKind, Month, Part, Price, PriceKind, Product, Setup, Status,
};
use crate::estimate::Offload;
use crate::search::{Buyer, Item};

/// Assumed: what a host draws beside its cards.
pub const HOST_WATTS: f64 = 150.0;
/// A 15 A circuit at 120 V, at the 80% that it may carry for hours.
pub const SOCKET_WATTS: f64 = 1440.0;

/// Assumed: an owner's PC can draw what it does now, or this much, which is 85% of a 650 W supply.
const OWN_SUPPLY_WATTS: f64 = 550.0;
/// The most cards in the server whose price is listed.
const CARDS_IN_THE_SERVER: u32 = 4;

impl Item {
    /// The user's price, or else the lowest current one that counts, or else an old one. In a server
    /// that is sold whole, the chips bear all of its price.
    fn quote(&self, machine: &Setup, Buyer { costs, needs, .. }: &Buyer) -> Option<Quote> {
        let yours = |usd| Quote { usd, kind: PriceKind::Yours, date: None, status: Status::Yours };
        let each = |&Price { usd, count, kind, date, status, .. }: &Price| Quote {
            usd: usd / f64::from(count),
            kind,
            date,
            status,
        };
        let server =
            Price::of_server(machine).filter(|_| costs.parts.iter().all(|it| it.0 != Part::Server));
        match self {
            Self::Chip(chip) => {
                costs.prices.get(chip).map(yours).or(server.map(each)).or_else(|| {
                    let counts = |price: &&Price| price.kind != PriceKind::Used || needs.used;
                    let rank = |price: &&Price| (!price.kind.is_current(), price.usd as u64);
                    Price::of(chip).filter(counts).min_by_key(rank).map(each)
                })
            }
            Self::Part(Part::Server) if server.is_some() => {
                server.map(|price| Quote { usd: 0.0, ..each(price) })
            }
            Self::Part(part) => {
                let (typed, facts) = (costs.parts.iter().find(|it| it.0 == *part), part.facts());
                let is_too_small = *part == Part::Server
                    && (machine.chips() > CARDS_IN_THE_SERVER || machine.chip.form == Form::Module);
                let (kind, date, status) = (PriceKind::New, facts.date, facts.status);
                let listed = facts.usd.filter(|_| !is_too_small).map(|usd| Quote {
                    usd,
                    kind,
                    date,
                    status,
                });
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

/// What the buyer does with the computer that they own.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    Keep,
    MoreRam,
    AddCard,
    Swap,
    /// They have none, or it has no part in this machine.
    New,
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
    pub step: Step,
    /// The computer that the buyer asked about.
    pub product: Option<&'static Product>,
    /// The chips first, and then any host and its RAM.
    pub lines: Vec<BillLine>,
    /// `None` where the chip comes as a whole machine, or goes into the buyer's own.
    pub host: Option<Part>,
    /// Under full load, with the hosts. `None` where a chip's is unknown.
    pub watts: Option<f64>,
}

impl Bill {
    /// `ram` is that of a card's host.
    pub fn of(setup: &Setup, ram: Offload, buyer: &Buyer) -> Self {
        let line = |item: Item, count| BillLine { quote: item.quote(setup, buyer), item, count };
        let own_ram = buyer.own_ram_beside(setup);
        let own = buyer.have.as_ref().map(|own| &own.setup).filter(|_| own_ram.is_some());
        let kept = |group: &Setup| {
            let same =
                own.iter().flat_map(|own| own.groups()).find(|it| it.alone() == group.alone());
            same.map_or(0, |same| same.count.min(group.count))
        };
        let chips = setup.groups().filter(|group| group.count > kept(group));
        let chips = chips.map(|group| line(Item::Chip(group.alone()), group.count - kept(group)));
        let (watts, machines) = (watts_of(setup, buyer), setup.machines());
        let host = host(setup, watts).filter(|_| own.is_none());
        let parts = match own.zip(own_ram) {
            Some((own, own_ram)) => {
                let supply =
                    (watts_of(own, buyer).unwrap_or(0.0) + HOST_WATTS).max(OWN_SUPPLY_WATTS);
                let is_weak = watts.is_some_and(|watts| watts + HOST_WATTS > supply);
                let kit = Offload { ram_gb_per_s: None, ..ram };
                let more_ram =
                    ram_kit(Part::Desktop, kit).filter(|_| ram.ram_gib > own_ram.ram_gib);
                [more_ram, is_weak.then_some(Part::Supply)]
            }
            None => [host, host.and_then(|host| ram_kit(host, ram))],
        };
        let step = match own {
            None => Step::New,
            Some(own) if own == setup => {
                if parts[0].is_some() {
                    Step::MoreRam
                } else {
                    Step::Keep
                }
            }
            Some(own)
                if own.chip.is_card() && setup.groups().map(kept).sum::<u32>() < own.chips() =>
            {
                Step::Swap
            }
            Some(_) => Step::AddCard,
        };
        let parts = parts.into_iter().flatten().map(|part| line(Item::Part(part), machines));
        let host_watts = if setup.chip.is_card() { HOST_WATTS * f64::from(machines) } else { 0.0 };
        Self {
            lines: chips.chain(parts).collect(),
            watts: watts.map(|watts| watts + host_watts),
            product: None,
            step,
            host,
        }
    }

    /// The same for one computer with its chip. The price of another computer is not its price.
    pub fn of_product(mut self, product: &'static Product, setup: &Setup) -> Self {
        let is_priced =
            Price::of(setup).all(|price| price.product.is_empty() || price.product == product.name);
        self.product = Some(product);
        for line in &mut self.lines {
            line.quote.take_if(|quote| !is_priced && quote.kind != PriceKind::Yours);
        }
        self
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
        self.host != Some(Part::Server) && self.watts.is_some_and(|watts| watts > SOCKET_WATTS)
    }
}

/// What one of the set-up's first chips draws.
pub fn chip_watts(setup: &Setup, buyer: &Buyer) -> Option<f64> {
    buyer.costs.watts.get(setup).or(setup.chip.power_w)
}

/// What all of its chips draw.
pub fn watts_of(setup: &Setup, buyer: &Buyer) -> Option<f64> {
    setup.groups().map(|group| Some(chip_watts(group, buyer)? * f64::from(group.count))).sum()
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

//! The machines that can be built, chip by chip.

use super::{Bill, Buyer, HOST_WATTS, watts_of};
use crate::catalog::{Chip, ChipKind, Form, LinkKind, MAX_CARDS, Part, Price, Setup};
use crate::estimate::Offload;
use crate::search::{MAX_SUGGESTED, Machine, sort_by_partial_key};
use itertools::Itertools;
use std::sync::Arc;

const CARDS_IN_A_PC: u32 = 4;
const LINKED_MACHINES: u32 = 2;
/// Assumed: the cards that an owner's PC has room for.
const SLOTS: u32 = 2;
/// The families that CUDA 13 and ROCm have dropped, which may share no driver with a new card.
const OLD_DRIVERS: [&str; 5] = ["maxwell", "pascal", "volta", "polaris", "vega"];

impl Buyer {
    /// The chips that are sold for this: those with a price of any age or of the user's, and the datacenter's.
    pub fn chips(&self) -> impl Iterator<Item = &Arc<Chip>> {
        let is_sold = |chip: &&Arc<Chip>| {
            chip.kind == ChipKind::Datacenter
                || Price::all().iter().any(|price| price.chip == chip.id)
                || self.costs.prices.0.iter().any(|(setup, _)| setup.chip == **chip)
        };
        Chip::all().iter().chain(&self.own_chips).filter(|chip| !chip.is_sram()).filter(is_sold)
    }

    /// The most of its chip that a recommendation may have.
    pub fn max_chips(&self, setup: &Setup) -> u32 {
        match setup.chip.kind {
            _ if !setup.chip.is_linkable() => 1,
            ChipKind::Card => self.needs.max_chips.unwrap_or(CARDS_IN_A_PC),
            ChipKind::Datacenter => self.needs.max_chips.unwrap_or(MAX_SUGGESTED),
            _ => self.needs.max_chips.unwrap_or(LINKED_MACHINES),
        }
    }

    /// For each memory size of a chip, the machines with one of it, two, and so on. On a board
    /// with NVLink or the like, and beyond one server, the count doubles.
    pub fn ladders(&self, chip: &Arc<Chip>) -> impl Iterator<Item = Vec<Setup>> {
        chip.memory_options.iter().map(move |&memory_gib| {
            let one = Setup { memory_gib, ..Setup::single(chip.clone()) };
            let most = self.max_chips(&one);
            let in_slots = if chip.link.kind == LinkKind::Fabric { 1 } else { MAX_CARDS };
            let next = |&count: &u32| Some(if count < in_slots { count + 1 } else { count * 2 });
            let counts = std::iter::successors(Some(1), next).take_while(|&it| it <= most);
            counts.map(|count| Setup { count, ..one.clone() }).collect()
        })
    }

    /// Those of every chip, the buyer's own, and that with one more card of its maker's.
    pub fn machines(&self) -> impl Iterator<Item = Setup> {
        let own = self.have.iter().map(|own| &own.setup);
        let grown = own.clone().flat_map(|own| {
            let is_alike =
                |chip: &&Arc<Chip>| match OLD_DRIVERS.contains(&own.chip.family.id.as_str()) {
                    true => chip.family == own.chip.family,
                    false => chip.family.platform == own.chip.family.platform,
                };
            let cards = self.chips().filter(is_alike).flat_map(|chip| self.ladders(chip));
            let cards = cards.filter_map(|ladder| ladder.into_iter().next());
            let grown = cards.filter_map(|card| own.clone().joined(&card));
            grown.filter(|it| it.chips() <= self.max_chips(it) && self.own_ram_beside(it).is_some())
        });
        let sold = self.chips().flat_map(|chip| self.ladders(chip).flatten());
        own.cloned().chain(grown).chain(sold).unique_by(Setup::entry)
    }

    /// The machines that have a current price with the least RAM, and that price. The cheapest is first.
    pub fn priced(&self) -> Vec<(Setup, f64)> {
        let with_price = |setup| self.plain_bill(&setup).total().map(|usd| (setup, usd));
        let mut priced = self.machines().filter_map(with_price).collect_vec();
        sort_by_partial_key(&mut priced, |(_, usd)| *usd);
        priced
    }

    /// The RAM of the buyer's own computer, if `setup` is that computer or its cards would go into it.
    pub(super) fn own_ram_beside(&self, setup: &Setup) -> Option<Offload> {
        let Machine { setup: own, ram, .. } = self.have.as_ref()?;
        let most_watts = Part::Supply.facts().supply_w;
        let goes_in = setup.groups().all(|group| group.chip.form == Form::Card)
            && setup.chips() <= SLOTS.max(own.chips())
            && watts_of(setup, self).map(|watts| watts + HOST_WATTS) <= most_watts;
        match own.chip.form {
            _ if own == setup => Some(*ram),
            Form::Card if goes_in => Some(*ram),
            _ if goes_in && own.chip.is_any_cpu() => Some(Offload {
                ram_gib: own.memory_gib,
                ram_gb_per_s: Some(own.chip.bandwidth.gb_per_s()),
            }),
            _ => None,
        }
    }

    /// A machine's bill with the least RAM.
    pub fn plain_bill(&self, setup: &Setup) -> Bill {
        Bill::of(setup, Offload::OFF, self)
    }
}

//! The machines that can be built, chip by chip.

use super::{Bill, Buyer};
use crate::catalog::{Chip, ChipKind, LinkKind, MAX_CARDS, Setup};
use crate::estimate::Offload;
use crate::search::MAX_SUGGESTED;
use std::sync::Arc;

const CARDS_IN_A_PC: u32 = 4;
const LINKED_MACHINES: u32 = 2;

impl Buyer {
    /// The catalog's chips that have estimates, and the user's.
    pub fn chips(&self) -> impl Iterator<Item = &Arc<Chip>> {
        Chip::all().iter().chain(&self.own_chips).filter(|chip| !chip.is_sram())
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

    pub fn machines(&self) -> impl Iterator<Item = Setup> {
        self.chips().flat_map(|chip| self.ladders(chip).flatten())
    }

    /// The machines that have a current price, at least with the least RAM.
    pub fn priced(&self) -> impl Iterator<Item = Setup> {
        self.machines().filter(|setup| self.plain_bill(setup).total().is_some())
    }

    /// A machine's bill with the least RAM.
    pub fn plain_bill(&self, setup: &Setup) -> Bill {
        Bill::of(setup, Offload::OFF, self)
    }
}

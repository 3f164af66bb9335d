//! What a row of `measurements.csv` says about how its run was set up.

use super::data::shipped;
use super::run::{Drafts, InRam};
use super::run_row::{Cell, count, optional, required, within};
use super::{
    Arrival, Chip, ChipKind, Engine, Exclusion, Interconnect, MAX_CHIPS, RunError, RunRow,
    RunSettings, Setup,
};
use crate::text::{number, squeezed};
use crate::units::Bandwidth;
use std::sync::Arc;

pub(super) const MAX_MICRO_BATCH: u32 = 1 << 20;
/// The most years of age that count. A run with no date is taken to be of today.
const OLDEST: f64 = 2.0;

/// The row of `today.csv`. Ages are counted from the end of this month.
#[derive(serde::Deserialize)]
struct Today {
    year: f64,
    month: f64,
}

fn yes_or_no(column: &'static str, text: &str) -> Cell<bool> {
    optional(column, text, |word| match squeezed(word).as_str() {
        "yes" | "on" | "true" | "1" => Some(true),
        "no" | "off" | "false" | "0" => Some(false),
        _ => None,
    })
}

/// The nearest of our engines to one that only runs have.
pub(super) fn stand_in(name: &str) -> Option<Engine> {
    match squeezed(name).as_str() {
        "ds4" | "ikllamacpp" | "ktransformers" => Some(Engine::LlamaCpp),
        "atom" => Some(Engine::Vllm),
        _ => None,
    }
}

/// `pcie3x16`. Other words, such as `nvlink`, say no more than the chip's own link does.
fn named_link(text: &str) -> Option<&'static Interconnect> {
    let is_named = |link: &&Interconnect| squeezed(&link.id.replace(".0", "")) == squeezed(text);
    Interconnect::all().iter().find(is_named)
}

impl RunRow {
    /// The chips, with the run's own link and a CPU's own RAM.
    pub(super) fn setup(&self, own: &[Arc<Chip>]) -> Result<Setup, RunError> {
        let (link, ram) = (named_link(&self.link), self.ram_speed()?);
        let one = |entry: &str| {
            let (id, size) = entry.split_once(':').unwrap_or((entry, ""));
            let only_in_runs = shipped!(Arc<Chip>, "run-chips.csv")
                .iter()
                .find(|chip| chip.id.eq_ignore_ascii_case(id));
            let mut setup = Setup::single(Chip::find(id, own).or(only_in_runs.cloned())?);
            if !size.is_empty() {
                let is_sold = |gib: &f64| setup.chip.memory_options.contains(gib);
                setup.memory_gib = number::decimal(size).filter(is_sold)?;
            }
            if let Some(link) = link {
                Arc::make_mut(&mut setup.chip).link = link;
            }
            if let Some(ram) = ram.filter(|_| setup.chip.kind == ChipKind::Cpu) {
                Arc::make_mut(&mut setup.chip).bandwidth = Bandwidth::from_gb_per_s(ram);
            }
            Some(setup)
        };
        let setup = required("chip", &self.chip, |text| {
            let mut cards = text.split('+').map(|id| one(id.trim()));
            let first = cards.next()??;
            cards.try_fold(first, |setup, card| setup.joined(&card?))
        })?;
        let linked = count("chips", &self.chips, 1, MAX_CHIPS)?;
        Ok(match linked {
            Some(count) if setup.chips() == 1 => Setup { count, ..setup },
            _ => setup,
        })
    }

    /// The same row on another machine.
    pub fn on(self, machine: &Setup) -> Self {
        let card = |group: &Setup| vec![group.alone().entry(); group.count as usize];
        let chip = match machine.is_mixed() {
            true => machine.groups().flat_map(card).collect::<Vec<_>>().join("+"),
            false => machine.alone().entry(),
        };
        Self { chip, chips: machine.chips().to_string(), ..self }
    }

    pub(super) fn drafts(&self) -> Cell<Drafts> {
        let Some(drafts) = count("draft", &self.draft, 0, 64)?.filter(|&drafts| drafts > 0) else {
            return Ok(None);
        };
        let is_share =
            optional("accept_kind", &self.accept_kind, |kind| match squeezed(kind).as_str() {
                "drafted" => Some(true),
                "length" => Some(false),
                _ => None,
            })?;
        let (most, accept) =
            (f64::from(drafts), |min, max| within("accept", &self.accept, min, max));
        let tokens_per_pass = match is_share {
            Some(true) => accept(0.0, 1.0)?.map(|share| 1.0 + most * share),
            Some(false) => accept(1.0, 1.0 + most)?,
            None if accept(0.0, 1.0 + most)?.is_some() => {
                return Err(RunError::Empty("accept_kind"));
            }
            None => None,
        };
        Ok(Some(Drafts {
            count: drafts,
            by_head: self.drafter.eq_ignore_ascii_case("head"),
            tokens_per_pass,
        }))
    }

    pub(super) fn in_ram(&self) -> Cell<InRam> {
        let Some(layers) =
            count("offload_layers", &self.offload_layers, 0, 4096)?.filter(|&layers| layers > 0)
        else {
            return Ok(None);
        };
        let experts_only =
            required("offload_kind", &self.offload_kind, |kind| match squeezed(kind).as_str() {
                "experts" => Some(true),
                "layers" => Some(false),
                _ => None,
            })?;
        Ok(Some(InRam { layers, experts_only }))
    }

    pub(super) fn settings(
        &self,
        chip: &Chip,
        drafts: Option<Drafts>,
    ) -> Result<RunSettings, RunError> {
        let cap = within("power_cap_w", &self.power_cap_w, 10.0, 100_000.0)?;
        let is_burst = optional("arrival", &self.arrival, |name| match squeezed(name).as_str() {
            "burst" => Some(true),
            "closed" => Some(false),
            _ => None,
        })?;
        let lengths_vary = yes_or_no("lengths_vary", &self.lengths_vary)?.unwrap_or(false);
        let flash_attention = yes_or_no("flash_attention", &self.flash_attention)?.unwrap_or(true);
        let old_build = self.has_flag("old-build");
        Ok(RunSettings {
            vulkan: (!self.backend.is_empty()).then(|| self.backend.eq_ignore_ascii_case("vulkan")),
            flash_attention: !old_build && flash_attention,
            age: if old_build { OLDEST } else { self.age().unwrap_or(0.0).clamp(0.0, OLDEST) },
            old_build,
            weight_only: self.has_flag("weight-only"),
            power_share: cap.zip(chip.power_w).map(|(cap, own)| (cap / own).min(1.0)),
            arrival: match is_burst {
                Some(true) => Arrival::Burst,
                _ if lengths_vary => Arrival::Spread,
                // Benchmarks send equal lengths unless they say otherwise.
                _ => Arrival::InStep,
            },
            acceptance_unknown: drafts.is_some_and(|drafts| drafts.tokens_per_pass.is_none()),
        })
    }

    pub(super) fn exclusion(&self, drafts: Option<Drafts>) -> Option<Exclusion> {
        let is_ngram = self.drafter.eq_ignore_ascii_case("ngram");

        let rules = [
            (Exclusion::OtherEngine, Engine::find(&self.engine).is_none()),
            (Exclusion::DataParallel, self.parallel.contains("DP")),
            (Exclusion::LengthsUnknown, self.has_flag("lengths-unknown")),
            (
                Exclusion::DraftsUnknown,
                is_ngram || (!self.drafter.is_empty() && drafts.is_none() && self.draft != "0"),
            ),
        ];
        rules.into_iter().find(|(_, applies)| *applies).map(|(rule, _)| rule)
    }

    pub(super) fn ram_speed(&self) -> Cell<f64> {
        within("ram_gbs", &self.ram_gbs, 1.0, 100_000.0)
    }

    /// From `2026-08-14`, `2026-08` or `2026`.
    fn age(&self) -> Option<f64> {
        let mut parts = self.date.split('-').map(|part| part.parse::<u32>().ok());
        let year = parts.next()?.filter(|&year| year > 2000)?;
        let month = parts.next().flatten().map_or(6.5, f64::from);
        let today = shipped!(Today, "today.csv").first()?;
        Some(today.year + today.month / 12.0 - f64::from(year) - (month - 0.5) / 12.0)
    }
}

//! What the owner should know of their machine before they follow the pick.

use super::verdict::pace;
use super::{Assessment, Ranking};
use crate::catalog::{Chip, RamKind};
use crate::report::{Hue, Line, Span, sentence};
use crate::scenario::Change;
use crate::search::{Candidate, quick_on_the_cpu};
use crate::text::figure;

/// The slowest and the fastest RAM that are usual in a PC, in GB/s.
const USUAL_RAM: [f64; 2] = [51.2, 96.0];
/// The kind of RAM is asked for where it moves the speed by this many times.
const TELLING: f64 = 1.15;

pub(super) fn remarks(ranking: &Ranking) -> Vec<Line> {
    let Some(way) = ranking.pick().or(ranking.nearest()).map(|it| &it.way) else {
        return Vec::new();
    };
    [borrowed_figures(way), which_ram(way), cpu_alone(way)].into_iter().flatten().collect()
}

/// For a card that is not listed, and has nothing of its own but its VRAM.
fn borrowed_figures(way: &Assessment) -> Option<Line> {
    let chip = &way.setup().chip;
    let relative =
        Chip::relative_named(chip.relative?).filter(|it| it.bandwidth == chip.bandwidth)?;
    Some(sentence!(
        "{} these are the speeds of the {}. If yours has less bandwidth, {}.",
        Hue::Ink.on("Your card is not listed:"),
        relative.short_name.as_str(),
        Span::link("type its own figures", "#own")
    ))
}

/// Asks for the kind of RAM, where the advice rests on one that was assumed.
fn which_ram(way: &Assessment) -> Option<Line> {
    let (config, chip) = (way.config(), &*way.setup().chip);
    let mut deployment = way.deployment();
    deployment.spill = way.estimate.memory.load.spill;
    if !chip.uses_system_ram() || !deployment.assumes_its_ram() {
        return None;
    }
    let assumed = deployment.ram_bandwidth().gb_per_s();
    let other = match chip.is_linkable() {
        // One module, where there could be two, is the commonest reason for slower RAM.
        false => assumed / 2.0,
        true => USUAL_RAM[usize::from(assumed <= USUAL_RAM[0])],
    };
    let mut config = config.clone();
    config.offload.ram_gb_per_s = Some(other);
    let with_other = way.job.assess(&Candidate { config, ..way.candidate.clone() });
    let (now, then) = (way.timing()?.writing_rate(), with_other.timing()?.writing_rate());
    let kind = match chip.is_linkable() {
        false => "RAM half as fast, as one module is,".into(),
        true => format!("{},", RamKind::name_of(other, None)),
    };
    (now.max(then) / now.min(then) >= TELLING).then(|| {
        sentence!(
            "{} This assumes {}. With {kind} it writes {}, not {}. Choose yours under Kind of RAM.",
            Hue::Ink.on("Which RAM do you have?"),
            RamKind::name_of(assumed, Some(chip)),
            figure::speed(then),
            figure::rough(now)
        )
    })
}

fn cpu_alone(way: &Assessment) -> Option<Line> {
    let (listed, alone) = quick_on_the_cpu(way)?;
    Some(sentence!(
        "{} on a typical one, the same file {}. {}.",
        Hue::Ink.on("The CPU alone would be as fast:"),
        pace(alone.timing()?),
        Span::action("See what it runs", [Change::Machine(Some(listed))])
    ))
}

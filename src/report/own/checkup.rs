//! "Is my machine slow?"

use super::causes;
use crate::catalog::Phase;
use crate::plan::checkup::{Checkup, Doubt, Standing};
use crate::report::runs::test_words;
use crate::report::{Block, Cell, Hue, Line, Table, cells, sentence, words};
use crate::text::figure;
use itertools::Itertools;

/// From this many cached tokens on, a speed is quoted with its depth.
const DEEP: u32 = 8192;
const PHASES: [Phase; 2] = [Phase::Decode, Phase::Prefill];

pub fn is_it_slow(checkups: &[Checkup]) -> Vec<Block> {
    let typical =
        PHASES.iter().filter_map(|&phase| Checkup::typical(checkups, phase)).collect_vec();
    if typical.is_empty() {
        return Vec::new();
    }
    let mut blocks = vec![Block::Heading("Is my machine slow?".into())];
    if typical.iter().any(|checkup| checkup.doubt.is_some_and(|doubt| doubt != Doubt::FarBelow)) {
        let mut answer = Line::from(Hue::Ink.on("We cannot tell."));
        answer.push(" These runs do not match that machine and model.");
        blocks.push(Block::Paragraph(answer));
    } else {
        let mends = causes::mends(checkups);
        let mut answer = Line::from(Hue::Ink.on(verdict(&typical, !mends.is_empty())));
        let slow_first = typical.iter().sorted_by_key(|it| it.standing() != Standing::Below);
        slow_first.for_each(|checkup| answer.add_sentence(comparison(checkup)));
        let lines = [answer].into_iter().chain(mends).chain(causes::unseen(&typical));
        blocks.extend(lines.map(Block::Paragraph));
    }
    blocks.push(Block::table(table(checkups)));
    blocks
}

fn verdict(typical: &[&Checkup], has_mends: bool) -> &'static str {
    let is_slow =
        |phase| typical.iter().any(|it| it.run.phase == phase && it.standing() == Standing::Below);
    match PHASES.map(is_slow) {
        [true, true] => "Yes.",
        [true, false] => "Yes, at writing.",
        [false, true] => "Yes, at reading prompts.",
        _ if has_mends => "No, but other settings would be faster.",
        _ => "No.",
    }
}

fn comparison(checkup: &Checkup) -> Line {
    let (verb, hue) = match checkup.run.phase {
        Phase::Decode => ("writes", Hue::Bandwidth),
        Phase::Prefill => ("reads", Hue::Compute),
    };
    let users = match checkup.run.users {
        1 => String::new(),
        users => format!(" for {users} users together"),
    };
    let depth = match checkup.run.depth {
        ..DEEP => String::new(),
        tokens => format!(" after {} tokens", figure::whole(tokens)),
    };
    let place = match checkup.standing() {
        Standing::Below => "below",
        Standing::Within => "within",
        Standing::Above => "above",
    };
    sentence!(
        "it {verb} {}{users}{depth}, {place} the {} that we expect with its settings",
        hue.on(format!("{} tokens/s", figure::precise(checkup.measured))),
        words::rate_range(checkup.estimate)
    )
}

fn table(checkups: &[Checkup]) -> Table {
    let row = |checkup: &Checkup| {
        let others = checkup.others.map(|others| {
            let speeds = [others.low, others.high].map(figure::rough).iter().dedup().join("–");
            let kind = if others.are_of_same_model { "" } else { ", other models" };
            format!("{speeds} ({}{kind})", figure::counted(others.runs, "run"))
        });
        cells![
            test_name(checkup, checkups),
            Cell::maybe(Some(checkup.measured), figure::precise),
            words::rate_range(checkup.estimate),
            others.unwrap_or("none published".into())
        ]
    };
    let mut table = Table::new(
        "Your runs against the estimate",
        "Test|Yours [tokens/s]|Expected|Others",
        checkups.iter().map(row),
    );
    table.footnote = Some(
        "Speeds are in tokens a second. Eight runs in ten fall in the expected range. Others' \
         published runs on the same chips are scaled to your test.",
    );
    if checkups.iter().all(|checkup| checkup.others.is_none()) {
        table.columns.pop();
        table.rows.iter_mut().for_each(|row| drop(row.pop()));
        table.footnote = Some(
            "Speeds are in tokens a second. Eight runs in ten fall in the expected range. We know \
             of no published run that is set up like yours.",
        );
    }
    table
}

/// A test's lengths, and the settings in which it differs from the others.
pub(super) fn test_name(checkup: &Checkup, all: &[Checkup]) -> String {
    let settings = |Checkup { run, backend, .. }: &Checkup| {
        [
            format!("{backend} backend"),
            format!("{} KV cache", run.kv),
            format!("{} split", run.split),
            format!("micro-batch {}", run.micro_batch.unwrap_or(run.engine.facts().micro_batch)),
            format!("flash attention {}", if run.settings.flash_attention { "on" } else { "off" }),
        ]
    };
    let others = all.iter().map(settings).collect_vec();
    let differing = settings(checkup).into_iter().enumerate();
    let differing = differing.filter(|(index, own)| others.iter().any(|it| it[*index] != *own));
    [test_words(&checkup.run)].into_iter().chain(differing.map(|(_, words)| words)).join(", ")
}

/// Why a [group](Checkup::questioned) of runs is not taken on trust.
pub fn question(runs: &[&Checkup]) -> String {
    let Some(first) = runs.first() else { return String::new() };
    let (run, machine) = (&first.run, first.run.setup.name());
    let doing = if run.phase == Phase::Prefill { "Reading" } else { "Writing" };
    let more = match runs.len() {
        1 => String::new(),
        count => format!(" (one of {count} such runs)"),
    };
    let speed = format!("{doing} at {} tokens/s{more}", figure::precise(first.measured));
    let estimate = figure::rough(first.estimate.value);
    match first.doubt {
        Some(Doubt::DoesNotFit) => format!(
            "{speed} cannot have been on {machine} alone, which has too little memory for {} in {}. \
             Is the machine right, and the format?",
            run.model.name, run.format.name
        ),
        Some(Doubt::AboveCeiling) => format!(
            "{speed} is above the {} that the specification of {machine} allows. Is the model right, \
             and its format? Were drafts on?",
            figure::rough(first.ceiling)
        ),
        Some(Doubt::FarAbove) => format!(
            "{speed} is {} times our estimate of {estimate}. Are the machine, the model and its format right?",
            figure::rounded(first.share(), 2)
        ),
        _ if run.drafts.is_some() => {
            format!(
                "{speed} is only {} of our estimate of {estimate}.",
                figure::percent(first.share())
            )
        }
        Some(Doubt::FarBelow) | None => format!(
            "{speed} is only {} of our estimate of {estimate}. Used as it is, it would slow {}.",
            figure::percent(first.share()),
            if run.in_ram.is_some() {
                "this model's estimates with offload"
            } else {
                "every estimate for this machine"
            }
        ),
    }
}

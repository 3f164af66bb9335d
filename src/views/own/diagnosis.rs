//! "Is my machine slow?"

use super::checkup::{Checkup, Doubt, Finding, pastes};
use super::{causes, saved};
use crate::catalog::Phase;
use crate::report::{Block, Cell, Hue, Line, Table, cells, sentence, words};
use crate::scenario::OwnRun;
use crate::text::figure;
use crate::views::accuracy::published::test_words;
use itertools::Itertools;

/// From this many cached tokens on, a speed is quoted with its depth.
const DEEP: u32 = 8192;
const PHASES: [Phase; 2] = [Phase::Decode, Phase::Prefill];

/// The answer for each paste among the runs in force, which is the answer that its preview gave.
pub fn diagnosis(runs: &[OwnRun]) -> Vec<Block> {
    let of_paste = |runs: Vec<OwnRun>| {
        let mut blocks = is_it_slow(&runs.iter().filter_map(Checkup::of).collect_vec());
        let subject = format!("From {}, in {}.", saved::runs(&runs), runs[0].run.engine.name());
        blocks.push(Block::note(subject));
        blocks.extend(still_questioned(&runs).map(Block::note));
        blocks
    };
    pastes(runs).into_iter().flat_map(of_paste).collect()
}

fn still_questioned(runs: &[OwnRun]) -> Option<String> {
    let questioned = runs.iter().filter(|own| own.is_questioned());
    let tests = questioned.map(|own| test_words(&own.run)).unique().join("; ");
    (!tests.is_empty()).then(|| format!("Questioned, and so correcting no estimate: {tests}."))
}

pub fn is_it_slow(checkups: &[Checkup]) -> Vec<Block> {
    if checkups.is_empty() {
        return Vec::new();
    }
    let typical =
        PHASES.iter().filter_map(|&phase| Checkup::typical(checkups, phase)).collect_vec();
    let mut lines = Vec::new();
    if typical.iter().any(|checkup| checkup.doubt.is_some_and(|doubt| doubt != Doubt::FarBelow)) {
        let answer = Hue::Ink.on("We cannot tell.");
        let ram = if typical.iter().any(|it| it.run.uses_system_ram()) {
            ", or that kind of RAM"
        } else {
            ""
        };
        lines.push(sentence!("{} These runs do not match that machine and model{ram}.", answer));
    } else if !typical.is_empty() {
        let fixes = causes::fixes(checkups);
        let mut answer = Line::from(Hue::Ink.on(verdict(&typical, !fixes.is_empty())));
        let slow_first = typical.iter().sorted_by_key(|it| it.standing() != Finding::Below);
        slow_first.for_each(|checkup| answer.add_sentence(comparison(checkup)));
        if typical.iter().any(|it| it.run.uses_system_ram() && it.run.ram_gb_per_s.is_none()) {
            answer.push(" That depends on your RAM, so choose its kind for a firm answer.");
        }
        lines.extend([answer].into_iter().chain(fixes).chain(causes::unseen(&typical)));
    }
    // Writing is what people ask about, so such a run stands for those that do not fit.
    let too_large = checkups.iter().filter(|checkup| !checkup.fits());
    if let Some(checkup) = too_large.max_by_key(|checkup| checkup.run.phase) {
        let which = if typical.is_empty() { "These" } else { "Some of these" };
        let mut line = sentence!("{} ", Hue::Ink.on(format!("{which} settings do not fit.")));
        line.append(causes::overflow(checkup));
        lines.push(line);
    }
    let heading = Block::Heading("Is my machine slow?".into());
    let paragraphs = lines.into_iter().map(Block::Paragraph);
    [heading].into_iter().chain(paragraphs).chain([Block::table(table(checkups))]).collect()
}

fn verdict(typical: &[&Checkup], has_fixes: bool) -> &'static str {
    let is_slow =
        |phase| typical.iter().any(|it| it.run.phase == phase && it.standing() == Finding::Below);
    match PHASES.map(is_slow) {
        [true, true] => "Yes.",
        [true, false] => "Yes, at writing.",
        [false, true] => "Yes, at reading prompts.",
        _ if has_fixes => "No, but other settings would be faster.",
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
        Finding::Below => "below",
        Finding::Within => "within",
        Finding::Above => "above",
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
            if checkup.fits() {
                words::rate_range(checkup.estimate)
            } else {
                "does not fit".into()
            },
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
        Some(Doubt::AboveCeiling) => format!(
            "{speed} is above the {} that the specification of {machine} allows. Is the model right, \
             and its format? Were drafts on?",
            figure::rough(first.ceiling)
        ),
        Some(Doubt::FarAbove) => format!(
            "{speed} is {} times our estimate of {estimate}. Are the machine, {}the model and its format right?",
            figure::rounded(first.share(), 2),
            if run.uses_system_ram() { "its RAM, " } else { "" }
        ),
        _ if run.drafts.is_some() => {
            format!(
                "{speed} is only {} of our estimate of {estimate}.",
                figure::percent(first.share())
            )
        }
        _ => format!(
            "{speed} is only {} of our estimate of {estimate}. Taken as right, it would slow {}.",
            figure::percent(first.share()),
            if run.in_ram.is_some() {
                "this model's estimates with offload"
            } else {
                "every estimate for this machine"
            }
        ),
    }
}

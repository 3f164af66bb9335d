//! Where the winner changes.

pub mod sweep;

use super::Compared;
use super::rows::Comparison;
use super::verdict::with_sram;
use crate::catalog::Setup;
use crate::estimate::Limit;
use crate::report::{
    Action, Axis, Block, Cell, Hue, Line, Mark, Plot, Row, Series, Table, Zone, cells, sentence,
    words,
};
use crate::scenario::{Change, Scenario};
use crate::text::{figure, listed};
use crate::units::Seconds;
use sweep::{Crossover, Lead, Sweep};

/// The sentence tells of this many changes of lead.
const MAX_LEADS: usize = 4;

fn tokens(prompt: u32) -> String {
    figure::whole(figure::rounded(prompt.into(), 2))
}

/// The sweep, and under it the machines at the scenario's own prompt.
pub fn answer(scenario: &Scenario) -> Compared {
    let sweep = sweep::sweep(scenario);
    let Comparison { rows, keys, .. } = Comparison::of(scenario);
    let row = |(index, row)| {
        let tag = if sweep.leads.iter().any(|lead| lead.setup == index) {
            stretches(&sweep, index)
        } else {
            String::new()
        };
        Row { tag, ..row }
    };
    let open = scenario
        .compare
        .setups
        .iter()
        .position(|setup| Some(setup) == scenario.compare.open.as_ref());
    let try_it = || Action::new("Open this request", [Change::Plan(None)]);
    Compared {
        above: overview(scenario, &sweep),
        keys,
        rows: rows.into_iter().enumerate().map(row).collect(),
        numbers: None,
        detail: open.map(|index| (detail(scenario, &sweep, index), try_it())),
        below: Vec::new(),
    }
}

/// "Fastest from 128 to 20,000 tokens", for a machine that leads somewhere.
fn stretches(sweep: &Sweep, index: usize) -> String {
    let ends = sweep.leads.iter().skip(1).map(|next| Some(next.from)).chain([None]);
    let stretch = |(place, (lead, end)): (usize, (&Lead, Option<u32>))| {
        let end = end.or(sweep.ends[index].map(|(prompt, _)| prompt));
        (lead.setup == index).then(|| match (place, end) {
            (0, None) => "throughout".into(),
            (0, Some(end)) => format!("up to {}", tokens(end)),
            (_, None) => format!("from {}", tokens(lead.from)),
            (_, Some(end)) => format!("from {} to {}", tokens(lead.from), tokens(end)),
        })
    };
    format!(
        "Fastest {}",
        listed(sweep.leads.iter().zip(ends).enumerate().filter_map(stretch), "and")
    )
}

/// Whom one machine overtakes, who overtakes it, and where its memory ends.
fn detail(scenario: &Scenario, sweep: &Sweep, index: usize) -> Line {
    let name =
        |other: usize| words::name_among(&scenario.compare.setups[other], &scenario.compare.setups);
    let mut line = Line::default();
    for &Crossover { prompt, before, after, .. } in &sweep.crossovers {
        let at = tokens(prompt);
        if after == index {
            line.add_sentence(sentence!(
                "it overtakes {} at a prompt of about {at} tokens",
                name(before)
            ));
        } else if before == index {
            line.add_sentence(sentence!(
                "it falls behind {} at a prompt of about {at} tokens",
                name(after)
            ));
        }
    }
    line.add_sentence(match sweep.ends[index] {
        Some((prompt, _)) => {
            sentence!("its memory ends at a prompt of about {} tokens", tokens(prompt))
        }
        None if sweep.points(index).next().is_none() => sentence!("it has no time for any prompt"),
        None => sentence!("it holds every prompt on the chart"),
    });
    line
}

fn overview(scenario: &Scenario, sweep: &Sweep) -> Vec<Block> {
    let assumptions = super::assumptions(scenario);
    let ranked = (!sweep.leads.is_empty()).then(|| sentence(scenario, sweep));
    let answer = Block::Answer(with_sram(ranked, sweep.has_untimed).unwrap_or_else(|| {
        if scenario.estimators().iter().all(|estimator| !estimator.deployment.is_allowed()) {
            return sentence!(
                "None of these machines starts with these settings. One request says why."
            );
        }
        sentence!(
            "None of these machines holds even a short prompt: {} is the limit.",
            Limit::Capacity
        )
    }));
    if sweep.leads.is_empty() {
        return vec![answer];
    }
    let mut blocks = vec![
        answer,
        Block::chart(plot(scenario, sweep), times(scenario, sweep)).assuming(assumptions),
        Block::Note(sentence!(
            "{} mark where one chip overtakes another, and {} where memory does. Lower is faster. All times are estimates.",
            Hue::Compute.on("Dots"),
            Hue::Capacity.on("a line ends")
        )),
    ];
    if !sweep.crossovers.is_empty() {
        blocks.push(Block::fold("Every crossover", Block::table(crossovers(scenario, sweep))));
    }
    blocks
}

fn sentence(scenario: &Scenario, sweep: &Sweep) -> Line {
    let name = |index: usize| {
        Hue::Ink.on(words::name_among(&scenario.compare.setups[index], &scenario.compare.setups))
    };
    let mut line = Line::default();
    for (index, lead) in sweep.leads.iter().take(MAX_LEADS).enumerate() {
        let from = tokens(lead.from);
        line.append(match (index, lead.by_memory) {
            (0, _) if sweep.leads.len() > 1 => {
                sentence!("{} is fastest for short prompts", name(lead.setup))
            }
            (0, _) if sweep.ends[lead.setup].is_some() => {
                sentence!("{} is fastest wherever it fits", name(lead.setup))
            }
            (0, _) => sentence!("{} leads at every prompt length", name(lead.setup)),
            (_, true) => sentence!(
                "; its memory ends at about {from} tokens, and {} takes over",
                name(lead.setup)
            ),
            (_, false) => {
                sentence!("; {} overtakes it at about {from} tokens", name(lead.setup))
            }
        });
    }
    line.push(".");
    for (stretches, claim) in
        [(&sweep.too_close, "the top two are close"), (&sweep.uncertain, "the lead is uncertain")]
    {
        if let Some(extent) = extent(stretches, &sweep.prompts) {
            line.add_sentence(sentence!("{claim} {extent}"));
        }
    }
    if let ([_], Some(&Crossover { prompt, before, after, .. })) =
        (&sweep.leads[..], sweep.crossovers.first())
    {
        let at = format!(" at about {} tokens.", tokens(prompt));
        line.append(sentence!(" Further back, {} overtakes {}{}", name(after), name(before), at));
    }
    line
}

/// Where along `prompts` some stretches lie, in words.
fn extent(stretches: &[(u32, u32)], prompts: &[u32]) -> Option<String> {
    let (&(from, _), &(_, to)) = (stretches.first()?, stretches.last()?);
    let is_whole = (Some(&from), Some(&to)) == (prompts.first(), prompts.last());
    Some(match (stretches.len(), tokens(from), tokens(to)) {
        (1, ..) if is_whole => "throughout".into(),
        (1, from, to) if from == to => format!("at about {from} tokens"),
        (1, from, to) => format!("from {from} to {to} tokens"),
        (_, from, to) => format!("at some lengths between {from} and {to} tokens"),
    })
}

fn plot(scenario: &Scenario, sweep: &Sweep) -> Plot {
    let place = |(prompt, total): (u32, Seconds)| (f64::from(prompt), total.0);
    let line = |(index, setup): (usize, &Setup)| {
        let leads = sweep.leads.iter().any(|lead| lead.setup == index);
        Series {
            label: words::name_among(setup, &scenario.compare.setups),
            hue: if leads || scenario.compare.open.as_ref() == Some(setup) {
                Hue::Ink
            } else {
                Hue::Muted
            },
            dashed: index % 2 == 1,
            points: sweep.points(index).map(place).collect(),
        }
    };
    let mut series: Vec<Series> = scenario.compare.setups.iter().enumerate().map(line).collect();
    series.retain(|line| !line.points.is_empty());
    let crossing = |&Crossover { prompt, total, .. }| {
        let leads = sweep.leads.iter().any(|lead| lead.from == prompt + 1);
        let label = if leads { tokens(prompt) } else { String::new() };
        Mark::dot(place((prompt, total)), Hue::Compute, label)
    };
    let ends =
        sweep.ends.iter().flatten().map(|&end| Mark::dot(place(end), Hue::Capacity, String::new()));
    let zone = |&(from, to): &(u32, u32)| Zone {
        from: from.into(),
        to: to.into(),
        hue: Hue::Muted,
        label: "within 25%",
        short: "close",
    };
    let x = Axis::around("Prompt, tokens", sweep.prompts.iter().map(|&prompt| prompt.into()), 1.0);
    let totals = series.iter().flat_map(|line| &line.points).map(|point| point.1);
    let y = Axis { is_time: true, ..Axis::around("Total time", totals, 1.5) };
    Plot {
        marks: sweep.crossovers.iter().map(crossing).chain(ends).collect(),
        zones: sweep.too_close.iter().filter(|(from, to)| from < to).map(zone).collect(),
        series,
        ..Plot::new(x, y, 440)
    }
}

fn times(scenario: &Scenario, sweep: &Sweep) -> Table {
    let mut rows = Vec::new();
    for (index, setup) in scenario.compare.setups.iter().enumerate() {
        let last = sweep.points(index).count();
        let listed =
            sweep.points(index).enumerate().filter(|(at, _)| at % 6 == 0 || at + 1 == last);
        rows.extend(listed.map(|(_, (prompt, total))| cells![setup.full_name(), prompt, total]));
    }
    Table::new("Total time against prompt length", "Chip|Prompt [tokens]|Total [s]", rows)
}

fn crossovers(scenario: &Scenario, sweep: &Sweep) -> Table {
    let name = |index: usize| Cell::from(scenario.compare.setups[index].full_name());
    let row = |&Crossover { prompt, total, before, after }| {
        cells![name(before), name(after), prompt, total]
    };
    let columns = "Quicker before|Quicker after|Prompt [tokens]|Total [s]";
    Table::new("Crossovers", columns, sweep.crossovers.iter().map(row))
}

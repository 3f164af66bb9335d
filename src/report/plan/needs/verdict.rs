//! The headline and its reason: the machine to buy, or why there is none.

use super::{names, standing};
use crate::catalog::Math;
use crate::plan::buying::{Candidate, Load, OtherFormat, Role, Search};
use crate::report::{Block, Hue, Line, Span, sentence};
use crate::scenario::{Change, Order, Scenario};
use crate::text::figure;
use crate::units::Seconds;

/// As a share of the pick's price.
const LITTLE_MORE: f64 = 0.3;

/// The headline, then its reason, the load, and any other format that is worth a word.
pub fn verdict(search: &Search) -> Vec<Block> {
    let shortlist = search.shortlist();
    let lead = shortlist.first().map(|&(_, lead)| lead).filter(|lead| lead.is_fast_enough());
    let paragraphs = [
        lead.map(|lead| reason(search, lead)),
        safer(&shortlist),
        search.just_over_budget().map(just_over_budget),
        lead.and_then(|lead| load(search.scenario(), lead)),
        search.other_format().map(|other| other_format(search.scenario(), &other)),
    ];
    let paragraphs = paragraphs.into_iter().flatten().map(Block::Paragraph);
    [Block::Answer(headline(search, &shortlist))].into_iter().chain(paragraphs).collect()
}

fn headline(search: &Search, shortlist: &[(Role, &Candidate)]) -> Line {
    let (name, needs) = (|it| Hue::Ink.on(names::in_a_sentence(it)), search.scenario().needs);
    let price = |it: &Candidate| Hue::Ink.on(names::usd(it.bill.known_part()));
    match shortlist.first() {
        Some(&(Role::Pick, pick)) => {
            let kind = match (needs.order, needs.budget) {
                (Order::Cheapest, _) => "cheapest machine that meets your needs",
                (Order::Smallest, _) => {
                    "machine that meets your needs with the fewest chips and the least memory"
                }
                (Order::Fastest, Some(_)) => "fastest machine within your budget",
                (Order::Fastest, None) => "fastest machine with a current price",
            };
            let mut used = match (pick.bill.has_used_parts(), pick.setup.count) {
                (false, _) => String::new(),
                (true, 1) => " with a used card".into(),
                (true, _) => " with used cards".into(),
            };
            if let Some(usd) = search.price_when_new(pick).filter(|_| !used.is_empty()) {
                used += &format!(", or {} all new", names::usd(usd));
            }
            let doubt =
                match pick.engine.has_command() || search.buyer.with_a_command(pick).is_some() {
                    false => " It needs an engine that we have not checked.",
                    true if pick.is_untested() => " Its speed is untested.",
                    true => "",
                };
            let ram = match pick.config.offload {
                ram if ram.is_on() => format!(" and {} GB of RAM", ram.ram_gib),
                _ => String::new(),
            };
            sentence!("The {kind} is {}{ram}, at {}{used}.{doubt}", name(pick), price(pick))
        }
        Some(&(Role::OverBudget, over)) => sentence!(
            "Nothing within {} meets your needs. The cheapest machine that does is {}, at {}.",
            names::usd(needs.budget.unwrap_or(0.0)),
            name(over),
            price(over)
        ),
        Some(&(Role::Unpriced, unpriced)) => sentence!(
            "No machine with a current price meets your needs. The smallest that would is {}, for which you would need a quote.",
            name(unpriced)
        ),
        Some(&(_, nearest)) => sentence!(
            "Nothing meets your needs. The nearest is {}, which {}. {}",
            name(nearest),
            standing::misses(nearest),
            standing::relax(nearest)
        ),
        None if search.buyer.outgrows_the_model() => sentence!(
            "{} Shorten the work, or choose a model with a longer context.",
            standing::outgrown(search.scenario())
        ),
        None => sentence!(
            "No machine that the search allows can start this: they lack the memory, or no engine takes these \
             settings. Try fewer bits, fewer people, a shorter prompt or more chips."
        ),
    }
}

fn reason(search: &Search, lead: &Candidate) -> Line {
    let (scenario, way, pace) = (search.scenario(), names::way(lead), standing::pace(lead));
    let is_timed = lead.needs.order == Order::Fastest;
    let first_wait = is_timed.then(|| lead.turns(scenario).waits.first().copied()).flatten();
    let timed = first_wait.map_or(format!("It {pace}."), |wait| {
        let turns = figure::counted(scenario.conversation.turns, "turn");
        let [total, wait] = [lead.time, wait].map(figure::time);
        format!(
            "A conversation of {turns} takes {total}, with a wait of {wait} at its start. For a \
             single {}-token prompt, it {pace}.",
            figure::whole(scenario.request.prompt)
        )
    });
    let text = format!("It runs {way}. {timed} {}", standing::room(search, lead));
    let doubts =
        standing::without_a_command(search, lead).into_iter().chain(standing::doubts(lead));
    doubts.fold(text, |text, doubt| text + " " + &doubt).into()
}

/// Where little more money takes a doubt away, or the doubt is large.
fn safer(shortlist: &[(Role, &Candidate)]) -> Option<Line> {
    let &[(_, pick), (Role::Safer, safer), ..] = shortlist else { return None };
    let more = safer.price()? - pick.price()?;
    let name = Span::action(names::in_a_sentence(safer), [Change::Why(Some(safer.setup.clone()))]);
    let is_doubtful = pick.is_untested() || !pick.engine.has_command();
    match pick.needs.order {
        Order::Cheapest if is_doubtful || more <= pick.price()? * LITTLE_MORE => {
            Some(sentence!("For {} more, {} is the safer buy.", names::usd(more), name))
        }
        Order::Fastest | Order::Smallest if is_doubtful => {
            let (usd, time) = (names::usd(safer.price()?), figure::time(safer.time));
            Some(sentence!("The safer buy is {}, which costs {usd} and takes {time}.", name))
        }
        _ => None,
    }
}

fn just_over_budget((machine, best_within): (&Candidate, Seconds)) -> Line {
    let why = Change::Why(Some(machine.setup.clone()));
    let task = if machine.needs.order == Order::Fastest { "the conversation" } else { "a request" };
    sentence!(
        "Just over your budget, {} costs {} and is faster than any within it: {task} takes {}, against {}.",
        Span::action(names::in_a_sentence(machine), [why]),
        names::usd(machine.bill.known_part()),
        Hue::Ink.on(figure::time(machine.time)),
        figure::time(best_within)
    )
}

fn load(Scenario { request, needs, .. }: &Scenario, lead: &Candidate) -> Option<Line> {
    let (people, Load { mean, peak }) = (figure::whole(request.users), lead.load);
    (request.users > 1).then(|| match needs.pause.0 {
        0.0 => sentence!("This takes all {people} people to be asking at once, without a break. With a pause, a smaller machine may do."),
        _ => sentence!(
            "With a pause of {}, {people} people make {} on this machine, and {} at their peaks. The speeds are those of a peak.",
            figure::time(needs.pause),
            Hue::Ink.on(format!("about {} at once", figure::counted(mean.round(), "request"))),
            Hue::Ink.on(figure::whole(peak))
        ),
    })
}

fn other_format(scenario: &Scenario, other: &OtherFormat) -> Line {
    let (OtherFormat::Narrower(machine) | OtherFormat::WiderNeedsLess { wide: machine, .. }) =
        other;
    let (format, name) = (machine.config.format, names::in_a_sentence(machine));
    let switch = Span::action(&format.name, [Change::Precision(format)]);
    let price = machine.price().map_or(String::new(), |usd| format!(" for {}", names::usd(usd)));
    let OtherFormat::WiderNeedsLess { wide, narrow } = other else {
        let loss = match format.layer_bits.0 {
            8.0.. => "hardly",
            4.0.. => "a little",
            _ => "clearly",
        };
        return sentence!("At {}, whose answers are {loss} worse, {name} would do{price}.", switch);
    };
    let mut line = match scenario.config.format == format {
        true => sentence!("At 4-bit, this machine would not do."),
        false => sentence!("At {}, less hardware would do: {name}{price}.", switch),
    };
    line.append(match narrow {
        None => sentence!(" No engine starts the 4-bit file on it."),
        Some(narrow) if wide.math == Math::Fp8 && narrow.math == Math::Half => sentence!(
            " This job is limited by {}, and such a chip multiplies 8-bit weights as they are, at twice the \
             rate of the 16-bit numbers that 4-bit weights are first unpacked to.",
            Hue::Compute.on("compute")
        ),
        Some(narrow) => sentence!(" With its 4-bit kernels, it {}.", standing::misses(narrow)),
    });
    line
}

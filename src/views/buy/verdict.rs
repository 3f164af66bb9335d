//! The headline and its reason: the machine to buy, or why there is none.

use super::{BuySearch, Order, names, reasons};
use crate::catalog::{Format, Math};
use crate::report::{Block, Hue, Line, Span, sentence, words};
use crate::scenario::Change;
use crate::search::{Buyer, Offer, OtherFormat, Role};
use crate::text::figure;
use crate::units::Seconds;
use crate::workload::Load;

/// As a share of the pick's price.
const LITTLE_MORE: f64 = 0.3;

/// The headline, then its reason, the load, and any other format that is worth a word.
pub fn verdict(search: &BuySearch) -> Vec<Block> {
    let shortlist = search.shortlist();
    let lead = shortlist.first().map(|&(_, lead)| lead).filter(|lead| lead.runs_well());
    let paragraphs = [
        lead.map(reason),
        safer(&shortlist),
        search.just_over_budget().map(just_over_budget),
        lead.and_then(load),
        search.other_format().map(|other| other_format(&search.buyer, &other)),
    ];
    let paragraphs = paragraphs.into_iter().flatten().map(Block::Paragraph);
    [Block::Answer(headline(search, &shortlist))].into_iter().chain(paragraphs).collect()
}

fn headline(search: &BuySearch, shortlist: &[(Role, &Offer)]) -> Line {
    let (name, needs) = (|it| Hue::Ink.on(names::in_a_sentence(it)), search.buyer.needs);
    let price = |it: &Offer| Hue::Ink.on(names::usd(it.bill.known_part()));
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
            let mut used = match (pick.bill.has_used_parts(), pick.setup().count) {
                (false, _) => String::new(),
                (true, 1) => " with a used card".into(),
                (true, _) => " with used cards".into(),
            };
            if let Some(usd) = search.price_when_new(pick).filter(|_| !used.is_empty()) {
                used += &format!(", or {} all new", names::usd(usd));
            }
            let doubt = match pick.engine.has_command() {
                false => " It needs an engine that we have not checked.",
                true if pick.is_untested() => " Its speed is untested.",
                true => "",
            };
            let ram = if pick.is_offloaded() {
                format!(" and {} GB of RAM", pick.offload_gib())
            } else {
                String::new()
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
            reasons::misses(nearest),
            reasons::relax(nearest)
        ),
        None if search.buyer.job().unsuited(search.buyer.model()).is_some() => {
            sentence!("{} Choose another model, or other work.", reasons::unsuited(&search.buyer))
        }
        None => sentence!(
            "No machine that the search allows can start this: they lack the memory, or no engine takes these \
             settings. Try fewer bits, fewer people, a shorter prompt or more chips."
        ),
    }
}

fn reason(lead: &Offer) -> Line {
    let (way, pace, workload) = (names::way(lead), reasons::pace(lead), &lead.job.workload);
    let timed = match lead.timeline().turns[..] {
        [first, _, ..] => {
            let [total, start] = [lead.time(), first.wait].map(figure::time);
            let (turns, task) =
                (figure::counted(workload.task().turns, "turn"), words::task(workload));
            let turn = if workload.is_one_request() {
                "For your one request"
            } else {
                "In a typical turn"
            };
            format!(
                "{turn} it {pace}. All {turns} of {task} take {total}, with a wait of {start} at the start."
            )
        }
        _ => format!("It {pace}."),
    };
    let text = format!("It runs {way}. {timed} {}", reasons::room(lead));
    let caveats = reasons::without_a_command(lead).into_iter().chain(reasons::caveats(lead));
    caveats.fold(text, |text, caveat| text + " " + &caveat).into()
}

/// Where little more money takes a doubt away, or the doubt is large.
fn safer(shortlist: &[(Role, &Offer)]) -> Option<Line> {
    let &[(_, pick), (Role::Safer, safer), ..] = shortlist else { return None };
    let more = safer.price()? - pick.price()?;
    let name =
        Span::action(names::in_a_sentence(safer), [Change::Why(Some(safer.setup().clone()))]);
    let is_doubtful = pick.is_untested() || !pick.engine.has_command();
    match pick.needs.order {
        Order::Cheapest if is_doubtful || more <= pick.price()? * LITTLE_MORE => {
            Some(sentence!("For {} more, {} is the safer buy.", names::usd(more), name))
        }
        Order::Fastest | Order::Smallest if is_doubtful => {
            let (usd, time) = (names::usd(safer.price()?), figure::time(safer.time()));
            Some(sentence!("The safer buy is {}, which costs {usd} and takes {time}.", name))
        }
        _ => None,
    }
}

fn just_over_budget((machine, best_within): (&Offer, Seconds)) -> Line {
    let why = Change::Why(Some(machine.setup().clone()));
    let task = words::task(&machine.job.workload);
    sentence!(
        "Just over your budget, {} costs {} and is faster than any within it: {task} takes {}, against {}.",
        Span::action(names::in_a_sentence(machine), [why]),
        names::usd(machine.bill.known_part()),
        Hue::Ink.on(figure::time(machine.time())),
        figure::time(best_within)
    )
}

fn load(lead: &Offer) -> Option<Line> {
    let (job, Load { mean, peak }) = (&lead.job, lead.load);
    let people = figure::whole(job.people);
    (job.people > 1).then(|| match job.pause.0 {
        0.0 => sentence!("This takes all {people} people to be asking at once, without a break. With a pause, a smaller machine may do."),
        _ => sentence!(
            "With a pause of {}, {people} people make {} on this machine, and {} at their peaks. The speeds are those of a peak.",
            figure::time(job.pause),
            Hue::Ink.on(format!("about {} at once", figure::counted(mean.round(), "request"))),
            Hue::Ink.on(figure::whole(peak))
        ),
    })
}

fn other_format(buyer: &Buyer, other: &OtherFormat) -> Line {
    let (OtherFormat::Narrower(_, machine) | OtherFormat::WiderNeedsLess { wide: machine, .. }) =
        other;
    let format = match other {
        OtherFormat::Narrower(format, _) => *format,
        OtherFormat::WiderNeedsLess { .. } => Format::usual(8),
    };
    let name = names::in_a_sentence(machine);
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
    let mut line = match buyer.space.fixed.format == format {
        true => sentence!("At 4-bit, this machine would not do."),
        false => sentence!("At {}, less hardware would do: {name}{price}.", switch),
    };
    line.append(match narrow {
        None => sentence!(" No engine starts the 4-bit file on it."),
        Some(narrow) if wide.deployment().kernel.math == Math::Fp8 && narrow.deployment().kernel.math == Math::Half => sentence!(
            " This job is limited by {}, and such a chip multiplies 8-bit weights as they are, at twice the \
             rate of the 16-bit numbers that 4-bit weights are first unpacked to.",
            Hue::Compute.on("compute")
        ),
        Some(narrow) => sentence!(" With its 4-bit kernels, it {}.", reasons::misses(narrow)),
    });
    line
}

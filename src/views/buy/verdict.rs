//! The headline and its reason: the machine to buy, or why there is none.

use super::{BuySearch, Order, monthly, names, reasons, team};
use crate::catalog::{Format, Math};
use crate::report::{Block, Hue, Line, Span, sentence, words};
use crate::scenario::{Change, Setting};
use crate::search::{Buyer, Doubt, Offer, OtherFormat, Role, Step};
use crate::text::figure;
use crate::units::Seconds;
use crate::views::machine::{newcomers, rated};

/// An owner's machine is worth a word if it misses a need by at most this factor.
const NEARLY: f64 = 2.0;
/// So is an unproven machine that costs at most this share of the pick.
const FAR_CHEAPER: f64 = 0.5;
const MOST_DOUBTS: usize = 2;

/// The headline, then its reason, what other sums would buy, the load, and any other format that is
/// worth a word.
pub fn verdict(search: &BuySearch) -> Vec<Block> {
    let lead = search.lead().map(|(_, lead)| lead).filter(|lead| lead.runs_well());
    let paragraphs = [
        lead.map(|lead| {
            reason(
                lead,
                search.is_the_pick(lead) && (search.picks_model || lead.bill.step != Step::New),
            )
        }),
        what_would_do(search),
        far_cheaper(search).map(|it| {
            sentence!(
                "For far less, {} might do, {}, but {}.",
                opener(search, it),
                at_its_price(search, it),
                reasons::doubts(it)
            )
        }),
        monthly::against_the_api(search),
        more_money(search),
        newcomers(search.newcomers.iter().map(|it| {
            Span::action(&it.model().name, [Change::Why(Some(search.asking_about(it)))])
        })),
        search.just_over_budget().map(|over| just_over_budget(search, over)),
        lead.and_then(|lead| team::load(lead, search.buyer.demand)),
        search.other_format.as_ref().map(|other| other_format(&search.buyer, other)),
    ];
    let paragraphs = paragraphs.into_iter().flatten().map(Block::Paragraph);
    [Block::Answer(headline(search))].into_iter().chain(paragraphs).collect()
}

/// The headline in a few words, for a title.
pub fn in_brief(search: &BuySearch) -> String {
    let priced = |offer: &Offer| {
        let (name, ram) = (names::machine(offer.setup(), &offer.bill), names::with_its_ram(offer));
        let used = if offer.bill.has_used_parts() { " with used parts" } else { "" };
        format!("{name}{ram}, at {}{used}", names::usd(offer.bill.known_part()))
    };
    match (search.lead(), far_cheaper(search)) {
        (Some((Role::Pick, pick)), None) => priced(pick),
        (Some((Role::Pick, pick)), Some(other)) => {
            format!("Surely: {}. Perhaps: {}", priced(pick), priced(other))
        }
        (Some((_, lead)), _) if lacks_only_a_download(lead) => {
            format!("{}, if you can find its file", priced(lead))
        }
        (Some((_, lead)), _) if lead.runs_well() && lead.price().is_some() => {
            format!("Unproven, but on paper: {}", priced(lead))
        }
        _ => "No machine with a current price is fast enough".into(),
    }
}

/// The least doubtful of the machines that meet the needs on paper for a fraction of the pick's price.
fn far_cheaper(search: &BuySearch) -> Option<&Offer> {
    let most =
        search.pick().filter(|pick| pick.needs.order == Order::Cheapest)?.price()? * FAR_CHEAPER;
    let others = search.gambles.iter().chain(search.boxes.iter().flat_map(|(_, offer)| offer));
    let is_tempting = |it: &&Offer| {
        it.qualifies()
            && it.price().is_some_and(|usd| usd <= most)
            && (1..=MOST_DOUBTS).contains(&it.doubts.len())
    };
    others.filter(is_tempting).min_by_key(|it| it.doubts.len())
}

fn headline(search: &BuySearch) -> Line {
    let (name, needs) = (|it| Hue::Ink.on(names::in_a_sentence(it)), search.buyer.needs);
    let within = needs.budget.map_or(String::new(), |usd| format!(" within {}", names::usd(usd)));
    let with_model = |it: &Offer| {
        if search.picks_model { format!(", running {}", it.model().name) } else { String::new() }
    };
    match search.lead() {
        Some((Role::Pick, pick)) => the_pick(search, pick),
        Some((Role::OverBudget, over)) => sentence!(
            "Nothing{within} meets your needs. The cheapest that does is {}, {}{}.",
            name(over),
            at_its_price(search, over),
            with_model(over)
        ),
        Some((Role::Unpriced, unpriced)) => sentence!(
            "No machine with a current price surely meets your needs. The smallest that would is {}, for which you would need a quote.",
            name(unpriced)
        ),
        Some((_, nearest)) if lacks_only_a_download(nearest) => sentence!(
            "{} should run well on {}, {}. We know no download of its {} file, so find one before you buy.",
            nearest.model().name.as_str(),
            name(nearest),
            at_its_price(search, nearest),
            nearest.format().name.as_str()
        ),
        Some((role, nearest)) => {
            let best =
                if role == Role::WithinBudget { "The best that it buys" } else { "The nearest" };
            let mut line = match nearest.runs_well() {
                true => sentence!("Nothing{within} is a safe buy for this."),
                false => sentence!("Nothing{within} meets your needs."),
            };
            line.append(sentence!(
                " {best} is {}{}, {}",
                name(nearest),
                with_model(nearest),
                at_its_price(search, nearest)
            ));
            line.append(match reasons::misses(nearest) {
                misses if misses.is_empty() => sentence!(", but {}.", reasons::doubts(nearest)),
                misses => sentence!(", which {misses}."),
            });
            line.append(
                reasons::relax(nearest).map(|offer| sentence!(" {}", offer)).unwrap_or_default(),
            );
            line
        }
        None if search.buyer.job().unsuited(search.buyer.model()).is_some() => {
            sentence!("{} Choose another model, or other work.", reasons::unsuited(&search.buyer))
        }
        None => sentence!(
            "No machine that the search allows can start this: they lack the memory, or no engine takes these \
             settings. Try fewer bits, fewer people, a shorter prompt or more chips."
        ),
    }
}

fn lacks_only_a_download(offer: &Offer) -> bool {
    let has_steps = offer.engine.has_command() && offer.setup().machines() == 1;
    offer.qualifies() && has_steps && offer.doubts == [Doubt::NoRecipe]
}

fn the_pick(search: &BuySearch, pick: &Offer) -> Line {
    let (price, ram) = (at_its_price(search, pick), names::with_its_ram(pick));
    let name = Hue::Ink.on(names::in_a_sentence(pick));
    let (meets, untested) = match pick.is_untested() {
        true => ("should meet", " That way of running it is untested."),
        false => ("surely meets", ""),
    };
    if !search.picks_model && pick.bill.step == Step::New {
        let kind = match (pick.needs.order, pick.needs.budget) {
            (Order::Cheapest, _) => format!("cheapest machine that {meets} your needs"),
            (Order::Smallest, _) => format!(
                "machine that {meets} your needs with the fewest chips and the least memory"
            ),
            (Order::Fastest, Some(_)) => "fastest machine within your budget".into(),
            (Order::Fastest, None) => "fastest machine with a current price".into(),
        };
        return sentence!("The {kind} is {}{ram}, {price}.{untested}", name);
    }
    let mut line = match pick.bill.step {
        Step::Keep => sentence!("{}.", Hue::Ink.on(names::of(pick))),
        Step::New => sentence!("Buy {}{ram}, {price}.", name),
        _ => sentence!("{}{ram}, {price}.", Hue::Ink.on(names::of(pick))),
    };
    let (task, time) = (words::task(&pick.job.workload), Hue::Ink.on(figure::time(pick.time())));
    line.append(sentence!(
        " It runs {}, and {task} takes {}.{untested}",
        Hue::Ink.on(&pick.model().name),
        time
    ));
    let kept = search.ladder.iter().chain(&search.sound).find(|it| it.bill.step == Step::Keep);
    if let Some(now) = kept.filter(|_| pick.bill.step != Step::Keep) {
        line.push(match now.model() == pick.model() {
            true => format!(" Today it takes {}.", figure::time(now.time())),
            false => format!(
                " That model is {}. Today you can run {}, which is {} and takes {}.",
                rated(pick.model()),
                now.model().name,
                rated(now.model()),
                figure::time(now.time())
            ),
        });
    }
    let own = search.buyer.have.as_ref().and_then(|own| search.assessed(&own.setup.clone().into()));
    if let Some(own) = own.filter(|own| !own.runs_well() && own.slowness() <= NEARLY) {
        line.push(format!(" Yours runs {} too, but {}.", own.model().name, reasons::misses(&own)));
    }
    line
}

/// "at $1,985 with used cards, or $2,145 all new".
fn at_its_price(search: &BuySearch, offer: &Offer) -> String {
    let price = names::usd(offer.bill.known_part());
    let bought = offer.bill.lines.first().map_or(0, |line| line.count);
    let cards = match (offer.bill.step, bought) {
        (Step::New, 1) => "with a used card",
        (Step::New, _) => "with used cards",
        _ => "used",
    };
    match (offer.bill.has_used_parts(), search.price_when_new(offer)) {
        (false, _) => format!("at {price}"),
        (true, None) => format!("at {price} {cards}"),
        (true, Some(usd)) => format!("at {price} {cards}, or {} all new", names::usd(usd)),
    }
}

/// Where nothing qualifies: the ways out.
fn what_would_do(search: &BuySearch) -> Option<Line> {
    let (role, _) = search
        .lead()
        .filter(|(_, lead)| search.pick().is_none() && !lacks_only_a_download(lead))?;
    let mut line = Line::default();
    let over = search.shortlist().into_iter().find(|(role, _)| *role == Role::OverBudget);
    if let Some((_, over)) = over.filter(|_| role != Role::OverBudget) {
        let price = at_its_price(search, over);
        line.append(sentence!(
            "The cheapest that surely does is {}, {price}. ",
            opener(search, over)
        ));
    }
    if !search.picks_model {
        let any = Span::action("let the money pick the model", [Setting::Model.reset()]);
        line.append(sentence!("For a model that needs less, {}. ", any));
    }
    if search.buyer.have.is_none()
        && search.picks_model
        && search.buyer.needs.budget.is_some()
        && search.buyer.job().people == 1
    {
        line.push("If you have a desktop PC, name its card or “no GPU” under I own: a card alone costs far less.");
    }
    (!line.0.is_empty()).then_some(line)
}

/// Where the model is open: where more money stops helping.
fn more_money(search: &BuySearch) -> Option<Line> {
    let pick = search.pick().filter(|_| search.picks_model)?;
    let shortlist = search.shortlist();
    let buys = match shortlist.iter().find(|(role, _)| *role == Role::Faster) {
        Some((_, faster)) => {
            format!("More money buys speed, from {}, but", names::usd(faster.bill.known_part()))
        }
        None => "More money buys".into(),
    };
    let is_listed = |better| shortlist.iter().any(|(_, it)| std::ptr::eq(*it, better));
    Some(match search.better_model() {
        Some(better) if is_listed(better) => sentence!(
            "{buys} no clearly better model under {}, where {} is {} against {}.",
            names::usd(better.bill.known_part()),
            better.model().name.as_str(),
            rated(better.model()),
            pick.merit().score().map_or("no rating".into(), |score| format!("{score:.0}"))
        ),
        Some(better) => sentence!(
            "{buys} no clearly better model under {}.",
            names::usd(better.bill.known_part())
        ),
        None => sentence!("{buys} no clearly better model at any price."),
    })
}

fn opener(search: &BuySearch, offer: &Offer) -> Span {
    Span::action(names::in_a_sentence(offer), [Change::Why(Some(search.asking_about(offer)))])
}

/// `has_time` says that the headline gives the time of the task.
fn reason(lead: &Offer, has_time: bool) -> Line {
    let (way, pace, workload) = (names::way(lead), reasons::pace(lead), &lead.job.workload);
    let timed = match lead.timeline().turns[..] {
        [first, _, ..] if has_time => format!(
            "In a typical turn it {pace}, and the first turn waits {}.",
            figure::time(first.wait)
        ),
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
    let thought = lead.speed.timing.per_token * f64::from(lead.thinking_tokens());
    let thinks = format!(" It thinks for about {} before each answer.", figure::time(thought));
    let thinks = if thought.0 > 0.0 { thinks.as_str() } else { "" };
    let text = format!(
        "It {} {way}. {timed}{thinks} {}",
        if has_time { "uses" } else { "runs" },
        reasons::room(lead)
    );
    let caveats = reasons::caveats(lead).into_iter();
    caveats.fold(text, |text, caveat| text + " " + &caveat).into()
}

fn just_over_budget(search: &BuySearch, (machine, best_within): (&Offer, Seconds)) -> Line {
    let task = words::task(&machine.job.workload);
    sentence!(
        "Just over your budget, {} costs {} and is faster than any within it: {task} takes {}, against {} at best.",
        opener(search, machine),
        names::usd(machine.bill.known_part()),
        Hue::Ink.on(figure::time(machine.time())),
        figure::time(best_within)
    )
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
        false => sentence!("At {}, {name} would do{price}.", switch),
    };
    line.append(match narrow {
        None => sentence!(" No engine starts the 4-bit file on it."),
                Some(narrow) if narrow.runs_well() && !narrow.is_borderline() => {
            sentence!(" With the 4-bit file, {}.", reasons::doubts(narrow))
        }
        Some(narrow) if wide.deployment().kernel.math == Math::Fp8 && narrow.deployment().kernel.math == Math::Half => sentence!(
            " This job is limited by {}, and such a chip multiplies 8-bit weights as they are, at twice the \
             rate of the 16-bit numbers that 4-bit weights are first unpacked to.",
            Hue::Compute.on("compute")
        ),
        Some(narrow) if narrow.runs_well() => sentence!(" With the 4-bit file, {}.", reasons::doubts(narrow)),
        Some(narrow) => sentence!(" With its 4-bit kernels, it {}.", reasons::misses(narrow)),
    });
    line
}

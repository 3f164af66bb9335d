//! How one machine stands against the needs: what it misses and by how much, or what to doubt.

use super::{BuySearch, Buyer, Order, names};
use crate::catalog::Setup;
use crate::estimate::Basis;
use crate::report::{Line, Span, problems, sentence, words};
use crate::scenario::Change;
use crate::search::{Need, Offer, SOCKET_WATTS, Unsuited};
use crate::text::{figure, listed};
use crate::units::Seconds;
use itertools::Itertools;

/// Completes "It…": "gives its first word in 4.2 s and writes 24 tokens/s".
pub fn pace(offer: &Offer) -> String {
    let timing = offer.speed.timing;
    let each = if timing.users() > 1 { " for each person" } else { "" };
    let (wait, speed) = (figure::time(timing.ttft()), figure::speed(timing.writing_rate()));
    format!("gives its first word in {wait} and writes {speed}{each}")
}

/// "It has room for a context of 19,200 tokens."
pub fn room(offer: &Offer) -> String {
    let tokens = figure::whole(offer.context());
    let each = if offer.load.peak > 1 { " for each person" } else { "" };
    format!("It has room for a context of {tokens} tokens{each}.")
}

/// Completes "It…" with each need that it misses. Empty where it misses none.
pub fn misses(offer: &Offer) -> String {
    let (needs, rule, timing) = (offer.needs, offer.job.rule, offer.speed.timing);
    let miss = |need| match need {
        Need::Wait => {
            let (wait, allowed) = (figure::time(timing.ttft()), figure::time(rule.wait));
            let late = figure::time(timing.ttft() - rule.wait);
            format!("takes {wait} to its first word, {late} more than your {allowed}")
        }
        Need::ColdWait => {
            let [wait, allowed] = [offer.cold_wait.map(|wait| wait.value), rule.cold_wait]
                .map(|time| figure::time(time.unwrap_or_default()));
            format!("takes {wait} to start, where you allow {allowed}")
        }
        Need::Speed => {
            let short = figure::percent(1.0 - timing.writing_rate() / rule.speed);
            let (speed, asked) = (figure::speed(timing.writing_rate()), figure::exact(rule.speed));
            format!("writes {speed}, {short} short of your {asked}")
        }
        Need::Budget | Need::Memory => {
            let over = offer.bill.known_part() - needs.budget.unwrap_or(0.0);
            let basis = if offer.price().is_some() { "" } else { " on its known prices alone" };
            format!("is {} over your budget{basis}", names::usd(over.ceil()))
        }
    };
    missed(offer).map(miss).join(", and ")
}

fn missed(offer: &Offer) -> impl Iterator<Item = Need> {
    Need::OF_PACE.into_iter().chain([Need::Budget]).filter(|&need| offer.misses(need))
}

/// A button that loosens the missed needs. Each is rounded away from the estimate, so that it is met.
pub fn relax(offer: &Offer) -> Span {
    let timing = offer.speed.timing;
    let relax = |need| match need {
        Need::Wait => {
            let wait = Seconds(figure::rounded(timing.ttft().0 * 1.06, 2).min(86_400.0));
            (format!("a wait of {}", figure::time(wait)), Change::Wait(Some(wait)))
        }
        Need::ColdWait => {
            let wait = Seconds(
                figure::rounded(offer.cold_wait.map_or(0.0, |wait| wait.value.0) * 1.06, 2)
                    .min(86_400.0),
            );
            (format!("a start of {}", figure::time(wait)), Change::ColdWait(Some(wait)))
        }
        Need::Speed => {
            let speed = figure::rounded(timing.writing_rate() * 0.94, 2).max(0.1);
            (figure::speed(speed), Change::Speed(speed))
        }
        Need::Budget | Need::Memory => {
            let budget = offer.bill.known_part().ceil();
            (format!("a budget of {}", names::usd(budget)), Change::Budget(Some(budget)))
        }
    };
    let (texts, changes): (Vec<_>, Vec<_>) = missed(offer).map(relax).unzip();
    Span::action(format!("Accept {}", listed(texts, "and")), changes)
}

/// What could keep a machine from delivering, as sentences.
pub fn caveats(offer: &Offer) -> Vec<String> {
    let speed = &offer.speed;
    let [longest, allowed] = [speed.ttft().high, offer.job.rule.wait].map(figure::time);
    let wait = if longest == allowed { format!("pass {allowed}") } else { format!("be {longest}") };
    let slow_ends = [
        (Need::Wait, format!("the wait could {wait}")),
        (
            Need::ColdWait,
            format!(
                "the first turn could pass {}",
                figure::time(offer.job.rule.cold_wait.unwrap_or_default())
            ),
        ),
        (
            Need::Speed,
            format!("it could write under {} tokens/s", figure::exact(offer.job.rule.speed)),
        ),
    ];
    let at_risk = slow_ends.into_iter().filter(|(need, _)| offer.only_just_meets(*need));
    let at_risk = listed(at_risk.map(|(_, text)| text), "and");
    let margin = (offer.runs_well() && offer.is_borderline()).then(|| {
        format!("It only just meets your needs: at the slow end of the estimate, {at_risk}.")
    });
    let untested = listed(speed.untested.iter().copied().map(words::effect), "or");
    let evidence = match speed.decode.basis {
        _ if offer.is_untested() => Some(format!("No measured run backs {untested}.")),
        Basis::Estimated => {
            Some("We have no measured run of this set-up, so the speeds are estimates.".into())
        }
        _ => None,
    };
    let power = offer.bill.watts.filter(|_| offer.bill.passes_a_socket()).map(|watts| {
        let [watts, socket] = [watts, SOCKET_WATTS].map(figure::whole);
        format!("It draws up to {watts} W, more than the {socket} W that a US household socket carries for hours.")
    });
    [margin, evidence, power].into_iter().flatten().collect()
}

/// For an engine that the buyer chose, and that we cannot say how to start.
pub fn without_a_command(offer: &Offer) -> Option<String> {
    let engine = Some(offer.engine).filter(|engine| !engine.has_command())?.name();
    Some(format!("We have no command for {engine}, and have not checked what it can start."))
}

pub fn why_or_why_not(search: &BuySearch, setup: &Setup) -> Line {
    search
        .assessed(setup)
        .map_or_else(|| obstacle(search, setup).1, |offer| against_the_pick(search, &offer))
}

/// Why a machine that starts is the pick, or why it is not.
pub fn against_the_pick(search: &BuySearch, offer: &Offer) -> Line {
    let (setup, most) = (offer.setup(), search.buyer.max_chips(offer.setup()));
    if !offer.qualifies() {
        let mut line = sentence!("It {}.", misses(offer));
        line.append(would_do(search, setup));
        // No budget lets a machine without a price win.
        if offer.price().is_some() || !offer.misses(Need::Budget) {
            line.append(sentence!(" {}", relax(offer)));
        }
        return line;
    }
    let reason = match (offer.price(), search.pick()) {
        _ if setup.chips() > most && !setup.is_mixed() => {
            format!("It is fast enough, but has more chips than the {most} that the search allows.")
        }
        (None, _) => "It is fast enough, but has no current price. Type one in, and it competes.".into(),
        (Some(_), Some(pick)) if pick.setup() == setup => "It meets all your needs.".into(),
        (Some(usd), Some(pick)) if offer.rank() >= pick.rank() => {
            let (more, name) = (usd - pick.bill.known_part(), names::in_a_sentence(pick));
            let (time, picks) = (figure::time(offer.time()), figure::time(pick.time()));
            match offer.needs.order {
                Order::Smallest => format!("It meets your needs, but takes more chips or memory than {name}."),
                Order::Fastest => format!("It meets your needs, but takes {time} where {name} takes {picks}."),
                Order::Cheapest => format!("It meets your needs, but costs {} more than {name}.", names::usd(more)),
            }
        }
        _ => "It meets all your needs. The search leaves out machines like it, such as those with unlike cards.".into(),
    };
    reason.into()
}

/// Why no way of running the job starts on a machine: a few words, and the whole reason.
pub fn obstacle(search: &BuySearch, setup: &Setup) -> (String, Line) {
    let buyer = &search.buyer;
    let has_engine = buyer.space.fixed.engine.is_none_or(|engine| engine.runs_on_all_of(setup));
    let way = buyer
        .with_each_ram(setup)
        .last()
        .and_then(|machine| buyer.space.best(&machine, buyer.model()));
    let (label, reason) = match way {
        _ if setup.chip.is_sram() => {
            ("No estimate", "SRAM chips have ceilings, but no estimates.".into())
        }
        _ if buyer.job().unsuited(buyer.model()).is_some() => {
            ("Not for this work", unsuited(buyer))
        }
        Some(way) if has_engine && way.refusal.is_some() => {
            ("Won't start", problems::refusal_of(&way))
        }
        Some(way) if has_engine => {
            let ram = way.config().offload;
            let helped = if ram.is_on() {
                format!(", even with {} GB of RAM", ram.ram_gib)
            } else {
                String::new()
            };
            let (short, tokens) = (
                figure::memory(way.fit().shortfall()),
                figure::whole(way.deployment().allocated(way.request)),
            );
            let each = if way.load.peak > 1 { " each" } else { "" };
            (
                "Doesn't fit",
                format!(
                    "Its memory is {short} short for a context of {tokens} tokens{each}{helped}."
                ),
            )
        }
        _ => ("Won't start", "The engine that you chose has no build for it.".into()),
    };
    let mut line = Line::from(reason);
    line.append(would_do(search, setup));
    (label.into(), line)
}

/// Why no machine can do work that is longer than the model's context.
pub fn unsuited(buyer: &Buyer) -> String {
    let model = buyer.model();
    let [needed, held] =
        [buyer.job().workload.peak_tokens(model).into(), model.shape.context].map(figure::whole);
    match buyer.job().unsuited(model) {
        Some(Unsuited::NoTools) => {
            format!("An agent needs a model that calls tools, and {} is not known to.", model.name)
        }
        Some(Unsuited::TooSmall) => {
            format!("{} is too small to carry an agent's task through.", model.name)
        }
        _ => format!(
            "This work grows to {needed} tokens, and {} holds only {held}, on any machine.",
            model.name
        ),
    }
}

/// The machine of the same chip that does qualify, if there is one.
fn would_do(search: &BuySearch, setup: &Setup) -> Line {
    let other = search.qualified.iter().find(|found| found.setup().chip == setup.chip);
    let line = |other: &Offer| {
        let open = Span::action(names::of(other), [Change::Why(Some(other.setup().clone()))]);
        sentence!(" {} would do it.", open)
    };
    other.map(line).unwrap_or_default()
}

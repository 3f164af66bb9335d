//! How one machine stands against the needs: what it misses and by how much, or what to doubt.

use super::{BuySearch, Buyer, Order, names};
use crate::catalog::Setup;

use crate::report::{Line, Span, problems, sentence, words};
use crate::scenario::Change;
use crate::search::{Asked, Doubt, Need, Offer, SOCKET_WATTS, Step, Unsuited};
use crate::text::{figure, listed};
use crate::units::Seconds;
use crate::views::machine::rated;
use itertools::Itertools;
use strum::VariantArray;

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
            let held = rule.wait * offer.share_used(need);
            let [wait, allowed, late] = [held, rule.wait, held - rule.wait].map(figure::time);
            format!("takes {wait} to its first word, {late} more than your {allowed}")
        }
        Need::ColdWait => {
            let allowed = rule.cold_wait.unwrap_or_default();
            let [wait, allowed] = [allowed * offer.share_used(need), allowed].map(figure::time);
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

/// A button that loosens each need that it misses, or may miss. Each goes past the slow end of the
/// range, so that it is then surely met. `None` where there is none.
pub fn relax(offer: &Offer) -> Option<Span> {
    let rule = offer.job.rule;
    let relax = |need| {
        let usage = offer.usage(need).map_or(offer.share_used(need), |usage| usage.high);
        let longer =
            |wait: Seconds| Seconds(figure::rounded(wait.0 * usage * 1.06, 2).min(86_400.0));
        let change = match need {
            Need::Wait => (
                format!("a wait of {}", figure::time(longer(rule.wait))),
                Change::Wait(Some(longer(rule.wait))),
            ),
            Need::ColdWait => {
                let wait = longer(rule.cold_wait?);
                (format!("a start of {}", figure::time(wait)), Change::ColdWait(Some(wait)))
            }
            Need::Speed => {
                let speed = figure::rounded(rule.speed / usage * 0.94, 2).max(0.1);
                (figure::speed(speed), Change::Speed(speed))
            }
            // No budget lets a machine without a price win.
            Need::Budget | Need::Memory => {
                let budget = offer.price()?.ceil();
                (format!("a budget of {}", names::usd(budget)), Change::Budget(Some(budget)))
            }
        };
        (usage > 1.0).then_some(change)
    };
    let (texts, changes): (Vec<_>, Vec<_>) =
        Need::OF_PACE.into_iter().chain([Need::Budget]).filter_map(relax).unzip();
    let is_of_pace = changes.iter().any(|change| !matches!(change, Change::Budget(_)));
    let margin = if is_of_pace { ", to allow for the slow end of its range" } else { "" };
    (!changes.is_empty())
        .then(|| Span::action(format!("Accept {}{margin}", listed(texts, "and")), changes))
}

/// What is unproven about it, as clauses. Empty where nothing is.
pub fn doubts(offer: &Offer) -> String {
    listed(offer.doubts.iter().map(|&it| doubt(offer, it)), "and")
}

fn doubt(offer: &Offer, doubt: Doubt) -> String {
    let (engine, rule) = (offer.engine.name(), offer.job.rule);
    match doubt {
        Doubt::Untested => {
            let untested = listed(offer.speed.untested.iter().copied().map(words::effect), "or");
            format!("too few measured runs back {untested}")
        }
        Doubt::Experimental => "llama.cpp calls its tensor split experimental".into(),
        Doubt::NoRecipe if !offer.engine.has_command() => {
            format!("we have no command for {engine}, and have not checked what it can start")
        }
        Doubt::NoRecipe if offer.setup().machines() > 1 => {
            "linking the machines takes steps of your own".into()
        }
        Doubt::NoRecipe => "we know no download of that file".into(),
        Doubt::NoServer => format!("{engine} is not made for {} requests at once", offer.load.peak),
        Doubt::OnlyJust => {
            let slow_ends = [
                (Need::Wait, format!("the wait could pass {}", figure::time(rule.wait))),
                (
                    Need::ColdWait,
                    format!(
                        "the first turn could pass {}",
                        figure::time(rule.cold_wait.unwrap_or_default())
                    ),
                ),
                (
                    Need::Speed,
                    format!("it could write under {} tokens/s", figure::exact(rule.speed)),
                ),
            ];
            let at_risk = slow_ends.into_iter().filter(|(need, _)| offer.only_just_meets(*need));
            format!(
                "at the slow end of the estimate {}",
                listed(at_risk.map(|(_, text)| text), "and")
            )
        }
        Doubt::Tight => "it has no memory to spare".into(),
    }
}

/// A word or two for a row.
pub fn doubt_name(doubt: Doubt) -> &'static str {
    match doubt {
        Doubt::Untested => "untested",
        Doubt::Experimental => "experimental",
        Doubt::NoRecipe => "no full recipe",
        Doubt::NoServer => "no server engine",
        Doubt::OnlyJust => "only just fast enough",
        Doubt::Tight => "no memory to spare",
    }
}

/// What else could keep a machine from delivering, as sentences. That includes the doubts that the
/// buyer has waived, by naming an engine or by owning the machine.
pub fn caveats(offer: &Offer) -> Vec<String> {
    let is_waived =
        |it: &&Doubt| offer.runs_well() && !offer.doubts.contains(it) && offer.has(**it);
    let waived =
        listed(Doubt::VARIANTS.iter().filter(is_waived).map(|&it| doubt(offer, it)), "and");
    let waived = (!waived.is_empty()).then(|| format!("Note that {waived}."));
    let power = offer.bill.watts.filter(|_| offer.bill.passes_a_socket()).map(|watts| {
        let [watts, socket] = [watts, SOCKET_WATTS].map(figure::whole);
        format!("It draws up to {watts} W, more than the {socket} W that a US household socket carries for hours.")
    });
    let slots = (offer.bill.step == Step::AddCard && offer.setup().chips() > 1)
        .then(|| "Check that your board and case have room for another card.".into());
    [waived, power, slots].into_iter().flatten().collect()
}

pub fn why_or_why_not(search: &BuySearch, asked: &Asked) -> Line {
    search
        .assessed(asked)
        .map_or_else(|| obstacle(search, asked).1, |offer| against_the_pick(search, &offer))
}

/// Why a machine that starts is the pick, or why it is not.
pub fn against_the_pick(search: &BuySearch, offer: &Offer) -> Line {
    let (setup, most) = (offer.setup(), search.buyer.max_chips(offer.setup()));
    let it =
        if search.picks_model { format!("With {}, it", offer.model().name) } else { "It".into() };
    if offer.qualifies() && setup.chips() > most && !setup.is_mixed() {
        return sentence!(
            "{it} is fast enough, but has more chips than the {most} that the search allows."
        );
    }
    if !offer.qualifies() || !offer.is_sound() {
        let mut line = match offer.qualifies() {
            true => sentence!("{it} meets your needs on paper, but {}.", doubts(offer)),
            false => sentence!("{it} {}.", misses(offer)),
        };
        line.append(would_do(search, setup));
        line.append(relax(offer).map(|accept| sentence!(" {}", accept)).unwrap_or_default());
        return line;
    }
    let reason = match (offer.price(), search.pick()) {
        (None, _) => {
            format!("{it} is fast enough, but has no current price. Type one in, and it competes.")
        }
        _ if search.is_the_pick(offer) => format!("{it} meets all your needs."),
        (_, Some(pick)) if offer.model() != pick.model() => {
            let [own, picks] = [offer, pick].map(|it| rated(it.model()));
            format!(
                "{it} meets your needs. That model is {own}, and {} is {picks}.",
                pick.model().name
            )
        }
        (Some(usd), Some(pick))
            if search.sound.iter().any(|it| it.setup() == setup) || offer.rank() >= pick.rank() =>
        {
            let (more, name) = (usd - pick.bill.known_part(), names::in_a_sentence(pick));
            let (time, picks) = (figure::time(offer.time()), figure::time(pick.time()));
            let loses = match offer.needs.order {
                Order::Smallest => format!("takes more chips or memory than {name}"),
                Order::Fastest if offer.time() > pick.time() => {
                    format!("takes {time} where {name} takes {picks}")
                }
                Order::Cheapest if more > 0.0 => {
                    format!("costs {} more than {name}", names::usd(more))
                }
                _ => format!("is a near tie with {name}, which is simpler or much faster"),
            };
            format!("{it} meets your needs, but {loses}.")
        }
        _ => format!(
            "{it} meets all your needs. The search leaves out machines like it, such as those with unlike cards."
        ),
    };
    reason.into()
}

/// Why no way of running the job starts on a machine: a few words, and the whole reason.
pub fn obstacle(search: &BuySearch, asked: &Asked) -> (String, Line) {
    let (buyer, setup) = (&search.buyer_for(asked), &asked.setup);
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
                    "Its memory is {short} short for {} with a context of {tokens} tokens{each}{helped}.",
                    way.model().name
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
    let other =
        search.qualified.iter().find(|it| it.setup().chip == setup.chip && it.setup() != setup);
    let line = |other: &Offer| {
        let open = Span::action(names::of(other), [Change::Why(Some(search.asking_about(other)))]);
        sentence!(" This would do it: {}.", open)
    };
    other.map(line).unwrap_or_default()
}

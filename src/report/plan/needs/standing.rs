//! How one machine stands against the needs: what it misses and by how much, or what to doubt.

use super::names;
use crate::catalog::Setup;
use crate::estimate::{Basis, EngineConfig, Estimator, Fit, Offload};
use crate::plan::buying::{Buyer, Candidate, Need, SOCKET_WATTS, Search};
use crate::report::{Line, Span, problems, sentence, words};
use crate::scenario::{Change, Order, Scenario};
use crate::text::{figure, listed};
use crate::units::Seconds;
use itertools::Itertools;

/// Completes "It…": "gives its first word in 4.2 s and writes 24 tokens/s".
pub fn pace(candidate: &Candidate) -> String {
    let timing = candidate.speed.timing;
    let each = if timing.users() > 1 { " for each person" } else { "" };
    let (wait, speed) = (figure::time(timing.ttft()), figure::speed(timing.writing_rate()));
    format!("gives its first word in {wait} and writes {speed}{each}")
}

/// "It has room for a context of 19,200 tokens."
pub fn room(search: &Search, candidate: &Candidate) -> String {
    let tokens = figure::whole(candidate.context(search.scenario()));
    let each = if candidate.load.peak > 1 { " for each person" } else { "" };
    format!("It has room for a context of {tokens} tokens{each}.")
}

/// Completes "It…" with each need that it misses. Empty where it misses none.
pub fn misses(candidate: &Candidate) -> String {
    let (needs, timing) = (candidate.needs, candidate.speed.timing);
    let miss = |need| match need {
        Need::Wait => {
            let (wait, allowed) = (figure::time(timing.ttft()), figure::time(needs.longest_wait()));
            let late = figure::time(timing.ttft() - needs.longest_wait());
            format!("takes {wait} to its first word, {late} more than your {allowed}")
        }
        Need::Speed => {
            let short = figure::percent(1.0 - timing.writing_rate() / needs.speed);
            let (speed, asked) = (figure::speed(timing.writing_rate()), figure::exact(needs.speed));
            format!("writes {speed}, {short} short of your {asked}")
        }
        Need::Budget | Need::Memory => {
            let over = candidate.bill.known_part() - needs.budget.unwrap_or(0.0);
            let basis = if candidate.price().is_some() { "" } else { " on its known prices alone" };
            format!("is {} over your budget{basis}", names::usd(over.ceil()))
        }
    };
    missed(candidate).map(miss).join(", and ")
}

fn missed(candidate: &Candidate) -> impl Iterator<Item = Need> {
    [Need::Wait, Need::Speed, Need::Budget].into_iter().filter(|&need| candidate.misses(need))
}

/// A button that loosens the missed needs. Each is rounded away from the estimate, so that it is met.
pub fn relax(candidate: &Candidate) -> Span {
    let timing = candidate.speed.timing;
    let relax = |need| match need {
        Need::Wait => {
            let wait = Seconds(figure::rounded(timing.ttft().0 * 1.06, 2).min(86_400.0));
            (format!("a wait of {}", figure::time(wait)), Change::Wait(Some(wait)))
        }
        Need::Speed => {
            let speed = figure::rounded(timing.writing_rate() * 0.94, 2).max(0.1);
            (figure::speed(speed), Change::Speed(speed))
        }
        Need::Budget | Need::Memory => {
            let budget = candidate.bill.known_part().ceil();
            (format!("a budget of {}", names::usd(budget)), Change::Budget(Some(budget)))
        }
    };
    let (texts, changes): (Vec<_>, Vec<_>) = missed(candidate).map(relax).unzip();
    Span::action(format!("Accept {}", listed(texts, "and")), changes)
}

/// What could keep a machine from delivering, as sentences.
pub fn doubts(candidate: &Candidate) -> Vec<String> {
    let speed = &candidate.speed;
    let [longest, allowed] = [speed.ttft().high, candidate.needs.longest_wait()].map(figure::time);
    let wait = if longest == allowed { format!("pass {allowed}") } else { format!("be {longest}") };
    let slow_ends = [
        (Need::Wait, format!("the wait could {wait}")),
        (
            Need::Speed,
            format!("it could write under {} tokens/s", figure::exact(candidate.needs.speed)),
        ),
    ];
    let at_risk = slow_ends.into_iter().filter(|(need, _)| candidate.only_just_meets(*need));
    let at_risk = listed(at_risk.map(|(_, text)| text), "and");
    let margin = (candidate.is_fast_enough() && candidate.is_borderline()).then(|| {
        format!("It only just meets your needs: at the slow end of the estimate, {at_risk}.")
    });
    let untested = listed(speed.untested.iter().copied().map(words::effect), "or");
    let evidence = match speed.decode.basis {
        _ if candidate.is_untested() => Some(format!("No measured run backs {untested}.")),
        Basis::Estimated => {
            Some("We have no measured run of this set-up, so the speeds are estimates.".into())
        }
        _ => None,
    };
    let power = candidate.bill.watts.filter(|_| candidate.bill.passes_a_socket()).map(|watts| {
        let [watts, socket] = [watts, SOCKET_WATTS].map(figure::whole);
        format!("It draws up to {watts} W, more than the {socket} W that a US household socket carries for hours.")
    });
    [margin, evidence, power].into_iter().flatten().collect()
}

/// What to do where the best engine is one that we cannot say how to start.
pub fn without_a_command(search: &Search, candidate: &Candidate) -> Option<String> {
    let engine = Some(candidate.engine).filter(|engine| !engine.has_command())?.name();
    Some(match search.buyer.with_a_command(candidate) {
        Some(other) => {
            let (name, time) = (other.engine.name(), figure::time(other.time));
            format!("We have no command for {engine}, but do for {name}, which takes {time}.")
        }
        None => format!("We have no command for {engine}, and have not checked what it can start."),
    })
}

/// Why a machine that starts is the pick, or why it is not.
pub fn against_the_pick(search: &Search, candidate: &Candidate) -> Line {
    let (setup, most) = (&candidate.setup, search.buyer.max_chips(&candidate.setup));
    if !candidate.qualifies() {
        let mut line = sentence!("It {}.", misses(candidate));
        line.append(would_do(search, setup));
        // No budget lets a machine without a price win.
        if candidate.price().is_some() || !candidate.misses(Need::Budget) {
            line.append(sentence!(" {}", relax(candidate)));
        }
        return line;
    }
    let reason = match (candidate.price(), search.pick()) {
        _ if setup.chips() > most && !setup.is_mixed() => {
            format!("It is fast enough, but has more chips than the {most} that the search allows.")
        }
        (None, _) => "It is fast enough, but has no current price. Type one in, and it competes.".into(),
        (Some(_), Some(pick)) if pick.setup == *setup => "It meets all your needs.".into(),
        (Some(usd), Some(pick)) if candidate.rank() >= pick.rank() => {
            let (more, name) = (usd - pick.bill.known_part(), names::in_a_sentence(pick));
            let (time, picks) = (figure::time(candidate.time), figure::time(pick.time));
            match candidate.needs.order {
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
pub fn obstacle(search: &Search, setup: &Setup) -> (String, Line) {
    let buyer @ Buyer { scenario, .. } = &search.buyer;
    let (engines, ram_gib) = (buyer.engines(setup), buyer.most_ram(setup));
    let offload = Offload { ram_gib, ..scenario.config.offload };
    let config = EngineConfig { offload, ..scenario.config.clone() };
    let request = scenario.longest_request(buyer.fewest_users());
    let deployment = Estimator::new(&config, setup, request, &[]).deployment;
    let (label, reason) = match (deployment.launch.refusal, deployment.memory(request).fit) {
        _ if setup.chip.is_sram() => {
            ("No estimate", "SRAM chips have ceilings, but no estimates.".into())
        }
        _ if scenario.config.model.shape.is_exceeded_by(request.context()) => {
            ("Too long", outgrown(scenario))
        }
        _ if engines.is_empty() => {
            ("Won't start", "The engine that you chose has no build for it.".into())
        }
        (Some(rule), _) => ("Won't start", problems::refusal(&deployment, rule)),
        (None, Fit::No { shortfall }) => {
            let helped = if ram_gib > 0.0 {
                format!(", even with {ram_gib} GB of RAM")
            } else {
                String::new()
            };
            let (short, tokens) = (figure::memory(shortfall), figure::whole(request.context()));
            (
                "Doesn't fit",
                format!("Its memory is {short} short for a context of {tokens} tokens{helped}."),
            )
        }
        (None, _) => {
            ("Doesn't fit", "It has no room for all the requests that would run at once.".into())
        }
    };
    let mut line = Line::from(reason);
    line.append(would_do(search, setup));
    (label.into(), line)
}

/// Why no machine can do work that is longer than the model's context.
pub fn outgrown(scenario: &Scenario) -> String {
    let model = &scenario.config.model;
    let [needed, held] =
        [scenario.longest_request(1).context(), model.shape.context].map(figure::whole);
    format!(
        "This work grows to {needed} tokens, and {} holds only {held}, on any machine.",
        model.name
    )
}

/// The machine of the same chip that does qualify, if there is one.
fn would_do(search: &Search, setup: &Setup) -> Line {
    let other = search.found.iter().find(|found| found.setup.chip == setup.chip);
    let line = |other: &Candidate| {
        let open = Span::action(names::of(other), [Change::Why(Some(other.setup.clone()))]);
        sentence!(" {} would do it.", open)
    };
    other.map(line).unwrap_or_default()
}

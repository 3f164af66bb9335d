//! What to buy.

mod charts;
mod detail;
mod hand_over;
mod json;
mod listing;
mod monthly;
mod names;
mod reasons;
#[cfg(feature = "web")]
pub mod ui;
mod verdict;

pub use charts::frontier;
pub use detail::{BillRow, Detail, Power};
pub use hand_over::open_in_my_machine;
pub use json::document;
pub use listing::{Listing, Section, unpriced};
pub use monthly::monthly;
pub use verdict::verdict;

use super::compare::about_the_model;
use crate::command::Command;
use crate::estimate::Request;
use crate::report::{Action, Block, words};
use crate::scenario::{Buy, Scenario, Setting};
use crate::search::{BuySearch, Buyer, Job, Order, Space};
use crate::text::figure;
use crate::units::Seconds;
use itertools::Itertools;

/// The machines without a current price in an answer that is printed or passed on.
const SHARED_UNPRICED: usize = 5;
/// For one request, where the buyer has set no wait.
const REQUEST_WAIT: Seconds = Seconds(10.0);

/// All that the search depends on, so that opening a row searches nothing again.
pub fn buyer(scenario: &Scenario) -> Buyer {
    let Scenario { buy, workload, .. } = scenario;
    let job = Job {
        pause: buy.pause,
        ..Job::new(*workload, buy.people, workload.rule(REQUEST_WAIT), scenario.own_ratios())
    };
    let priced =
        buy.costs.prices.0.iter().map(|(setup, _)| &setup.chip).filter(|chip| chip.is_own());
    Buyer {
        space: Space {
            job: job.into(),
            fixed: buy.config.clone(),
            format: Some(buy.config.format),
            wants_fastest: buy.needs.order == Order::Fastest,
        },
        needs: buy.needs,
        costs: buy.costs.clone(),
        own_chips: priced.cloned().collect(),
    }
}

pub fn assumptions(scenario: &Scenario) -> String {
    let (Buy { pause, needs, .. }, rule) = (&scenario.buy, scenario.workload.rule(REQUEST_WAIT));
    let (wait, speed) = (figure::time(rule.wait), figure::exact(rule.speed));
    let parts = [
        Some(words::config_assumptions(scenario)),
        Some(words::work(&scenario.workload)),
        Some(format!("a wait of at most {wait} and at least {speed} tokens/s")),
        (pause.0 > 0.0).then(|| format!("a pause of {}", figure::time(*pause))),
        needs.budget.map(|budget| format!("at most {}", names::usd(budget))),
    ];
    parts.into_iter().flatten().chain(limits(scenario).into_iter().map(|tag| tag.text)).join("; ")
}

/// The search picks its own files and holds the work to the model's context, so only a format that
/// the buyer names can need a word.
pub fn warnings(scenario: &Scenario) -> Vec<String> {
    about_the_model(&scenario.buy.config, Request::single(1, 1))
}

/// The settings in force that have no control on show, each with the change that takes it off.
pub fn modifiers(scenario: &Scenario) -> Vec<Action> {
    [words::modifiers(&scenario.with([Setting::Users.reset()])), limits(scenario)].concat()
}

fn limits(scenario: &Scenario) -> Vec<Action> {
    let if_set = |setting, text: &str| (!scenario.is_default(setting)).then(|| text.to_owned());
    let limits = [
        (
            Setting::MaxChips,
            scenario
                .buy
                .needs
                .max_chips
                .map(|chips| format!("at most {}", figure::counted(chips, "chip"))),
        ),
        (Setting::Used, if_set(Setting::Used, "new parts only")),
        (Setting::Prices, if_set(Setting::Prices, "your prices")),
        (Setting::Parts, if_set(Setting::Parts, "your PC's prices")),
    ];
    limits
        .into_iter()
        .filter_map(|(setting, text)| Some(Action::new(text?, [setting.reset()])))
        .collect()
}

/// The whole answer, for the CLI and for passing on.
pub fn report(scenario: &Scenario) -> Vec<Block> {
    let (search, why) = (&BuySearch::of(buyer(scenario)), scenario.buy.why.as_ref());
    let mut blocks = verdict(search);
    blocks.extend(charts::shortlist(search).map(|chart| chart.assuming(assumptions(scenario))));
    if let Some(pick) = search.pick() {
        blocks.extend([Block::Heading(names::of(pick)), detail::bill_table(&pick.bill)]);
        blocks.extend(pick.command().into_iter().flat_map(Command::blocks));
    }
    if let Some(setup) = why.filter(|&setup| !search.is_the_pick(setup)) {
        let name = names::machine(setup, &search.buyer.plain_bill(setup));
        blocks.push(Block::Heading(format!("Why not this one: {name}")));
        blocks.push(Block::Paragraph(reasons::why_or_why_not(search, setup)));
    }
    let monthly = monthly(search);
    blocks.extend((!monthly.is_empty()).then(|| Block::Heading("Buy, rent or API".into())));
    blocks.extend(monthly);
    if unpriced(search).next().is_some() {
        let table = charts::table(
            "Fast enough, but with no current price",
            unpriced(search).take(SHARED_UNPRICED),
        );
        blocks.extend([Block::Heading(table.title.clone()), Block::table(table)]);
    }
    blocks
}

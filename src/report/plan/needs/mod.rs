//! What to buy.

mod charts;
mod detail;
mod listing;
mod monthly;
mod names;
mod standing;
mod verdict;

pub use charts::frontier;
pub use detail::{BillRow, Detail, Power};
pub use listing::{Listing, Section, unpriced};
pub use monthly::monthly;
pub use names::{chip_price, item as item_name, of as machine_name};
pub use verdict::verdict;

use crate::catalog::Setup;
use crate::command::Command;
use crate::plan::buying::Search;
use crate::report::{Action, Block, words};
use crate::scenario::{Order, Scenario, Setting};
use crate::text::figure;

/// The machines without a current price in an answer that is printed or passed on.
const SHARED_UNPRICED: usize = 5;

pub fn assumptions(scenario: &Scenario) -> String {
    let needs = scenario.needs;
    let (wait, speed) = (figure::time(needs.longest_wait()), figure::exact(needs.speed));
    let others = [
        (needs.pause.0 > 0.0).then(|| format!("a pause of {}", figure::time(needs.pause))),
        needs.budget.map(|budget| format!("at most {}", names::usd(budget))),
        (needs.order == Order::Fastest).then(|| super::conversation::description(scenario)),
    ];
    let start = format!(
        "{}; a wait of at most {wait} and at least {speed} tokens/s",
        words::assumptions(scenario)
    );
    others
        .into_iter()
        .flatten()
        .chain(limits(scenario).into_iter().map(|tag| tag.text))
        .fold(start, |text, other| text + "; " + &other)
}

/// The settings in force that have no control on show, each with the change that takes it off.
pub fn modifiers(scenario: &Scenario) -> Vec<Action> {
    [words::modifiers(&scenario.with([Setting::Users.reset()])), limits(scenario)].concat()
}

fn limits(scenario @ Scenario { needs, .. }: &Scenario) -> Vec<Action> {
    let if_set = |setting, text: &str| (!scenario.is_default(setting)).then(|| text.to_owned());
    let limits = [
        (
            Setting::MaxChips,
            needs.max_chips.map(|chips| format!("at most {}", figure::counted(chips, "chip"))),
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
pub fn report(search: &Search, why: Option<&Setup>) -> Vec<Block> {
    let mut blocks = verdict(search);
    blocks.extend(charts::shortlist(search));
    if let Some(pick) = search.pick() {
        blocks.extend([Block::Heading(names::of(pick)), detail::bill_table(&pick.bill)]);
        blocks.extend(detail::start(search, pick).into_iter().flat_map(Command::blocks));
    }
    if let Some(setup) = why.filter(|&setup| !search.is_the_pick(setup)) {
        let name = names::machine(setup, &search.buyer.plain_bill(setup));
        blocks.push(Block::Heading(format!("Why not this one: {name}")));
        blocks.push(Block::Paragraph(Detail::of(search, setup).standing));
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

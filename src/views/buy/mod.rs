//! What to buy.

mod charts;
mod detail;
mod hand_over;
mod json;
mod listing;
mod monthly;
mod names;
mod reasons;
mod team;
#[cfg(feature = "web")]
pub mod ui;
mod verdict;

pub use charts::frontier;
pub use detail::{BillRow, Detail, Power};
pub use hand_over::open_in_my_machine;
pub use json::document;
pub use listing::{Listing, Section};
pub use monthly::monthly;
pub use verdict::{in_brief, verdict};

use super::compare::about_the_model;
use super::machine::machine_name;
use crate::command::Command;
use crate::estimate::Request;
use crate::report::{Action, Block, Hue, sentence, words};
use crate::scenario::{Scenario, Setting};
use crate::search::{BuySearch, Buyer, Job, Offer, Order, Space};
use crate::text::figure;
use crate::units::Seconds;
use itertools::Itertools;

/// The machines without a current price in an answer that is printed or passed on.
const SHARED_UNPRICED: usize = 5;
/// For one request, where the buyer has set no wait.
const REQUEST_WAIT: Seconds = Seconds(10.0);

/// All that the search depends on, so that opening a row searches nothing again.
pub fn buyer(scenario: &Scenario) -> Buyer {
    let (Scenario { buy, workload, .. }, demand) = (scenario, scenario.demand());
    let job = Job {
        pause: demand.pause(),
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
        demand,
        have: buy.machine(),
        own_chips: priced.cloned().collect(),
    }
}

pub fn assumptions(scenario: &Scenario) -> String {
    let (buy, rule) = (&scenario.buy, scenario.workload.rule(REQUEST_WAIT));
    let (wait, speed) = (figure::time(rule.wait), figure::exact(rule.speed));
    let cold =
        rule.cold_wait.map_or(String::new(), |wait| format!(" ({} from cold)", figure::time(wait)));
    let parts = [
        Some(words::config_assumptions(&without_own_controls(scenario))),
        Some(words::work(&scenario.workload)),
        Some(format!("a wait of at most {wait}{cold} and at least {speed} tokens/s")),
        (buy.people > 1).then(|| team::asking(buy.people, scenario.demand())),
        buy.machine().map(|own| format!("owning {}", machine_name(&own))),
        buy.needs.budget.map(|budget| format!("at most {}", names::usd(budget))),
    ];
    parts.into_iter().flatten().chain(limits(scenario).into_iter().map(|tag| tag.text)).join("; ")
}

/// The search picks its own files and holds the work to the model's context, so only a format that
/// the buyer names can need a word.
pub fn warnings(scenario: &Scenario) -> Vec<String> {
    let config = Some(&scenario.buy.config).filter(|config| !config.model.is_any());
    config.map(|config| about_the_model(config, Request::single(1, 1))).unwrap_or_default()
}

/// The settings in force that have no control on show, each with the change that takes it off.
pub fn modifiers(scenario: &Scenario) -> Vec<Action> {
    let pause = scenario.buy.pause.map(|pause| format!("a pause of {}", figure::time(pause)));
    let pause = pause.map(|text| Action::new(text, [Setting::Pause.reset()]));
    [words::modifiers(&without_own_controls(scenario)), limits(scenario), Vec::from_iter(pause)]
        .concat()
}

/// The people, and an owner's RAM, have controls and words of their own.
fn without_own_controls(scenario: &Scenario) -> Scenario {
    let ram =
        [Setting::Offload, Setting::RamSpeed].into_iter().filter(|_| scenario.buy.have.is_some());
    scenario.with(ram.chain([Setting::Users]).map(Setting::reset))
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
    let search = &*BuySearch::of(buyer(scenario));
    let mut blocks = verdict(search);
    blocks.extend(charts::shortlist(search).map(|chart| chart.assuming(assumptions(scenario))));
    if let Some(pick) = search.pick() {
        blocks.push(Block::Heading(names::of(pick)));
        blocks.extend((!pick.bill.lines.is_empty()).then(|| detail::bill_table(&pick.bill)));
        blocks.extend(pick.command().into_iter().flat_map(Command::blocks));
    }
    let pick = search.pick().map(|pick| search.asking_about(pick));
    if let Some(asked) = scenario.buy.why.as_ref().filter(|&asked| Some(asked) != pick.as_ref()) {
        blocks.push(Block::Heading(format!("Why not this one: {}", names::asked(search, asked))));
        blocks.push(Block::Paragraph(reasons::why_or_why_not(search, asked)));
    }
    let monthly = monthly(search);
    blocks.extend((!monthly.is_empty()).then(|| Block::Heading("Buy, rent or API".into())));
    blocks.extend(monthly);
    let mut add_table = |section: Section, offers: &[Offer]| {
        let table =
            (!offers.is_empty()).then(|| charts::table(section.title(), search, offers.iter()));
        blocks.extend(
            table.into_iter().flat_map(|it| [Block::Heading(it.title.clone()), Block::table(it)]),
        );
    };
    add_table(Section::Gambles, &search.gambles);
    add_table(Section::Unpriced, &search.unpriced[..search.unpriced.len().min(SHARED_UNPRICED)]);
    blocks.push(Block::Heading(Section::Boxes.title().into()));
    blocks.extend(search.boxes.iter().map(|(setup, _)| {
        let asked = setup.clone().into();
        let mut line = sentence!("{}: ", Hue::Ink.on(names::asked(search, &asked)));
        line.append(reasons::why_or_why_not(search, &asked));
        Block::Paragraph(line)
    }));
    blocks
}

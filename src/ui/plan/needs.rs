//! The buyer's question: the model, the job, the people, and what the machine has to do.

use super::compared::ConversationFields;
use crate::catalog::Part;
use crate::report::Action;
use crate::report::plan::needs::modifiers;
use crate::scenario::{Change, Job, Order, Setting};
use crate::ui::controls::{Choice, Fold, Select, SettingField};
use crate::ui::page::use_page;
use crate::ui::settings::{SettingSelect, Settings};
use crate::units::Seconds;
use leptos::prelude::*;

/// A wait that suits each of [`Job::ALL`].
const WAITS: [Option<Seconds>; 3] = [None, Some(Seconds(60.0)), Some(Seconds(300.0))];

/// The lengths have no sliders here, since each step would search the whole catalog.
#[component]
pub fn NeedsControls() -> impl IntoView {
    let is_fastest = use_page().memo(|scenario| scenario.needs.order == Order::Fastest);
    let preset = |(job, wait): (Job, _)| {
        let changes = [&job.request()[..], &[Change::Wait(wait)], &job.conversation.changes()];
        Action::new(job.name, changes.concat())
    };
    let presets = Job::ALL.into_iter().zip(WAITS).map(preset).collect();
    let orders = [
        (Order::Cheapest, "cheapest"),
        (Order::Fastest, "fastest"),
        (Order::Smallest, "fewest chips"),
    ];
    view! {
        <Settings presets tags=modifiers>
            <div class="fields needs">
                <SettingSelect
                    label="Find the"
                    choices=Choice::list(orders)
                    value=|scenario| scenario.needs.order
                    change=Change::Order
                />
                <SettingField label="Budget, $" placeholder="any" setting=Setting::Budget />
                <SettingField label="Longest wait, s" placeholder="10" setting=Setting::Wait />
                <SettingField label="Slowest tokens/s" setting=Setting::Speed />
                <SettingField label="Prompt tokens" setting=Setting::Prompt />
                <SettingField label="Answer tokens" setting=Setting::Answer />
                <SettingField label="People" setting=Setting::Users />
                <SettingField label="Their pause, s" setting=Setting::Pause />
            </div>
            <Fold title="Used parts, your own PC, and how many chips" class="further">
                <div class="fields">
                    <SettingSelect
                        label="Used parts"
                        choices=Choice::list([(true, "allowed"), (false, "new only")])
                        value=|scenario| scenario.needs.used
                        change=Change::Used
                    />
                    <OwnPc />
                    <SettingField label="Most chips" placeholder="4 cards, 2 boxes" setting=Setting::MaxChips />
                </div>
            </Fold>
            <Show when=move || is_fastest.get()>
                <Fold title="The conversation that is timed" class="further">
                    <ConversationFields />
                </Fold>
            </Show>
        </Settings>
    }
}

/// Someone who has a PC pays nothing for the one-card desktop and its RAM.
#[component]
fn OwnPc() -> impl IntoView {
    const OWNED: [(Part, f64); 2] = [(Part::Desktop, 0.0), (Part::Ram32, 0.0)];
    let page = use_page();
    let choose = move |has_one: bool| {
        let mut parts = page.scenario.read_untracked().costs.parts.clone();
        parts.retain(|(part, _)| OWNED.iter().all(|(owned, _)| owned != part));
        parts.extend(OWNED.into_iter().filter(|_| has_one));
        page.apply([Change::Parts(parts)]);
    };
    view! {
        <Select
            label="A PC for one card"
            choices=Choice::list([(false, "to be bought"), (true, "I have one")])
            value=page.memo(|scenario| scenario.costs.parts.contains(&OWNED[0]))
            on_change=choose
        />
    }
}

#[component]
pub fn RunningCosts() -> impl IntoView {
    view! {
        <Fold title="Change the hours and the prices">
            <div class="fields">
                <SettingField label="Hours of use a day" setting=Setting::Hours />
                <SettingField label="Lifetime, years" setting=Setting::Years />
                <SettingField label="Electricity, $ a kWh" setting=Setting::Electricity />
                <SettingField label="Rent, $ an hour" placeholder="as listed" setting=Setting::Rent />
                <SettingField label="API, $ a million in" placeholder="as listed" setting=Setting::ApiInput />
                <SettingField label="API, $ a million out" placeholder="as listed" setting=Setting::Api />
            </div>
        </Fold>
    }
}

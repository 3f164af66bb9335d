//! The buyer's question: the model, the job, the people, and what the machine has to do.

use crate::catalog::Part;
use crate::scenario::{Change, Setting};
use crate::ui::controls::{Choice, Fold, Select, SettingField};
use crate::ui::page::use_page;
use crate::ui::settings::{SettingSelect, Settings};
use crate::ui::work::{WorkChoice, WorkFigures};
use crate::views::buy::Order;
use leptos::prelude::*;

/// The lengths have no sliders here, since each step would search the whole catalog.
#[component]
pub fn NeedsControls() -> impl IntoView {
    let is_a_team = use_page().memo(|scenario| scenario.buy.people > 1);
    let orders = [
        (Order::Cheapest, "cheapest"),
        (Order::Fastest, "fastest"),
        (Order::Smallest, "fewest chips"),
    ];
    view! {
        <Settings tags=crate::views::buy::modifiers>
            <div class="job">
                <WorkChoice />
            </div>
            <div class="fields needs">
                <SettingSelect
                    label="Find the"
                    choices=Choice::list(orders)
                    value=|scenario| scenario.buy.needs.order
                    change=Change::Order
                />
                <SettingField label="Budget, $" placeholder="any" setting=Setting::Budget />
                <SettingField label="People" setting=Setting::Users />
                <Show when=move || is_a_team.get()>
                    <SettingField label="Their pause, s" setting=Setting::Pause />
                </Show>
            </div>
            <Fold title="Speed, used parts and the work's figures" class="further">
                <div class="fields">
                    <SettingSelect
                        label="Used parts"
                        choices=Choice::list([(true, "allowed"), (false, "new only")])
                        value=|scenario| scenario.buy.needs.used
                        change=Change::Used
                    />
                    <OwnPc />
                    <SettingField label="Most chips" placeholder="4 cards, 2 boxes" setting=Setting::MaxChips />
                    <WorkFigures />
                </div>
            </Fold>
        </Settings>
    }
}

/// Someone who has a PC pays nothing for the one-card desktop and its RAM.
#[component]
fn OwnPc() -> impl IntoView {
    const OWNED: [(Part, f64); 2] = [(Part::Desktop, 0.0), (Part::Ram32, 0.0)];
    let page = use_page();
    let choose = move |has_one: bool| {
        let mut parts = page.scenario.read_untracked().buy.costs.parts.clone();
        parts.retain(|(part, _)| OWNED.iter().all(|(owned, _)| owned != part));
        parts.extend(OWNED.into_iter().filter(|_| has_one));
        page.apply([Change::Parts(parts)]);
    };
    view! {
        <Select
            label="A PC for one card"
            choices=Choice::list([(false, "to be bought"), (true, "I have one")])
            value=page.memo(|scenario| scenario.buy.costs.parts.contains(&OWNED[0]))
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
                <SettingField label="Pause after an answer, s" setting=Setting::Pause />
                <SettingField label="Lifetime, years" setting=Setting::Years />
                <SettingField label="Electricity, $ a kWh" setting=Setting::Electricity />
                <SettingField label="Rent, $ an hour" placeholder="as listed" setting=Setting::Rent />
                <SettingField label="API, $ a million in" placeholder="as listed" setting=Setting::ApiInput />
                <SettingField label="API, $ a million out" placeholder="as listed" setting=Setting::Api />
            </div>
        </Fold>
    }
}

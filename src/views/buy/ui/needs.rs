//! The buyer's question: the model, the job, the people, and what the machine has to do.

use crate::catalog::Setup;
use crate::estimate::Offload;
use crate::report::Action;
use crate::report::suggestions::UnstatedSize;
use crate::scenario::{Change, Setting};
use crate::search::Machine;
use crate::ui::controls::{ActionButton, Choice, Fold, Select, SettingField};
use crate::ui::page::use_page;
use crate::ui::settings::{MachineSearch, RamSize, RamSpeed, SettingSelect, Settings};
use crate::ui::work::{WorkChoice, WorkFigures};
use crate::views::buy::Order;
use crate::views::machine::ui::remembered;
use crate::workload::Usage;
use leptos::prelude::*;
use strum::VariantArray;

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
                <SettingField label="Budget, $" placeholder="any" setting=Setting::Budget />
                <SettingField label="People" setting=Setting::Users />
                <Show when=move || is_a_team.get()>
                    <UsageChoice />
                </Show>
                <Owned />
            </div>
            <Fold title="Speed, used parts and the work's figures" class="further">
                <div class="fields">
                    <SettingSelect
                        label="Find the"
                        choices=Choice::list(orders)
                        value=|scenario| scenario.buy.needs.order
                        change=Change::Order
                    />
                    <SettingSelect
                        label="Used parts"
                        choices=Choice::list([(true, "allowed"), (false, "new only")])
                        value=|scenario| scenario.buy.needs.used
                        change=Change::Used
                    />

                    <SettingField label="Most chips" placeholder="4 cards, 2 boxes" setting=Setting::MaxChips />
                    <WorkFigures />
                </div>
            </Fold>
        </Settings>
    }
}

#[component]
fn UsageChoice() -> impl IntoView {
    let page = use_page();
    let choices = page.memo(|scenario| {
        let choice = |&usage: &Usage| Choice::new(Some(usage), usage.to_string());
        let typed = scenario.has_typed_demand().then(|| Choice::new(None, "as typed"));
        Usage::VARIANTS.iter().map(choice).chain(typed).collect::<Vec<_>>()
    });
    let value = page.memo(|scenario| (!scenario.has_typed_demand()).then(|| scenario.usage()));
    let choose = move |usage| {
        page.apply([Change::Usage(usage), Setting::Requests.reset(), Setting::Pause.reset()])
    };
    view! { <Select label="Use" choices value on_change=choose /> }
}

/// The machine that the buyer owns, with a card's RAM. That of My machine is one press away.
#[component]
fn Owned() -> impl IntoView {
    let page = use_page();
    let have = page.memo(|scenario| scenario.buy.have.clone());
    let own = move |setup: Setup| {
        let now = page.scenario.read_untracked().buy.config.os;
        page.apply(
            Machine::new(setup, Offload { ram_gib: Machine::USUAL_RAM, ..Offload::OFF }, now)
                .as_owned(),
        );
    };
    let shortcut = move || {
        let action = match have.get() {
            Some(_) => Action::new(
                "I own none",
                [Setting::Have, Setting::Offload, Setting::RamSpeed].map(Setting::reset),
            ),
            None => {
                let mine =
                    page.scenario.read_untracked().machine.named().or_else(remembered::recall)?;
                Action::new(format!("Count my {}", mine.setup.name()), mine.as_owned())
            }
        };
        Some(view! { <ActionButton class="link owned" action /> })
    };
    view! {
        <MachineSearch
            label="I own"
            placeholder="nothing yet"
            chosen=Signal::derive(move || have.get().map(|it| it.full_name()).unwrap_or_default())
            size=UnstatedSize::Smallest
            on_pick=own
        />
        <Show when=move || have.get().is_some_and(|setup| setup.chip.is_card())>
            <RamSize label="Its RAM" none="Not sure" />
            <RamSpeed chip=Signal::derive(move || have.get().map(|setup| setup.chip)) />
        </Show>
        {shortcut}
    }
}

#[component]
pub fn RunningCosts() -> impl IntoView {
    view! {
        <Fold title="Change the use and the prices">
            <div class="fields">
                <UsageChoice />
                <SettingField label="Or requests a day, each" placeholder="as chosen" setting=Setting::Requests />
                <SettingField label="Hours of work a day" setting=Setting::Hours />
                <SettingField label="Lifetime, years" setting=Setting::Years />
                <SettingField label="Electricity, $ a kWh" setting=Setting::Electricity />
                <SettingField label="Rent, $ an hour" placeholder="as listed" setting=Setting::Rent />
                <SettingField label="API, $ a million in" placeholder="as listed" setting=Setting::ApiInput />
                <SettingField label="API, $ a million out" placeholder="as listed" setting=Setting::Api />
            </div>
        </Fold>
    }
}

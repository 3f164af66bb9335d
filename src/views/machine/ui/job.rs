//! What the model is for, the rule that it has to meet, and the filters.

use super::remembered;
use crate::catalog::{Traits, Use};
use crate::scenario::{Change, Setting};
use crate::ui::browser::scroll;
use crate::ui::controls::Choice;
use crate::ui::page::use_page;
use crate::ui::settings::{EngineSelect, KvSelect, SettingSelect, Tags};
use crate::ui::work::{WorkChoice, WorkFigures};
use crate::views::machine::{self, Licence};
use itertools::Itertools;
use leptos::ev::MouseEvent;
use leptos::prelude::*;
use strum::VariantArray;

#[component]
pub fn Job() -> impl IntoView {
    let (shows_rule, set_shows_rule) = signal(false);
    view! {
        <div class="job" tabindex="-1">
            <WorkChoice />
            <button
                class="quiet opens"
                aria-expanded=move || shows_rule.get().to_string()
                on:click=move |_| set_shows_rule.update(|shows| *shows = !*shows)
            >
                "Rule, filters and figures"
            </button>
            <div class="tags">
                <Tags of=machine::modifiers />
            </div>
        </div>
        <Show when=move || shows_rule.get()>
            <RuleAndFilters />
        </Show>
    }
}

#[component]
fn RuleAndFilters() -> impl IntoView {
    let page = use_page();
    let uses = Use::VARIANTS.iter().map(|&wanted| (wanted, wanted.to_string()));
    let years = Traits::all().iter().filter_map(|traits| Some(traits.released?.year));
    let years = years.sorted().rev().dedup().map(|year| (year, year.to_string()));
    let licences = [(Licence::Any, "any"), (Licence::Permissive, "Apache 2.0 or MIT")];
    let forget = move |event: MouseEvent| {
        scroll::hand_on_focus(&event_target(&event));
        remembered::forget();
        page.apply(
            [Setting::Machine, Setting::Offload, Setting::RamSpeed, Setting::Os]
                .map(Setting::reset),
        );
        remembered::fill_in(page);
    };
    view! {
        <div class="rule" tabindex="-1">

            <SettingSelect
                label="Made for"
                choices=or_any(uses)
                value=|scenario| scenario.machine.filters.made_for
                change=Change::Use
            />
            <SettingSelect
                label="Licence"
                choices=Choice::list(licences)
                value=|scenario| scenario.machine.filters.licence
                change=Change::Licence
            />
            <SettingSelect
                label="Released since"
                choices=or_any(years)
                value=|scenario| scenario.machine.filters.since
                change=Change::Since
            />
            <EngineSelect />
            <KvSelect />
            <WorkFigures />
            <Show when=move || page.scenario.read().machine.named().is_some()>
                <button class="link forget" on:click=forget>
                    "Forget my machine"
                </button>
            </Show>
        </div>
    }
}

fn or_any<T>(named: impl Iterator<Item = (T, String)>) -> Vec<Choice<Option<T>>> {
    let choices = named.map(|(value, label)| Choice::new(Some(value), label));
    [Choice::new(None, "any")].into_iter().chain(choices).collect()
}

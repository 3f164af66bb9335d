//! The controls of the work, which My machine and What to buy share.

use super::controls::{Choice, Presets, SettingField};
use super::page::use_page;
use super::settings::SettingSelect;
use crate::report::Action;
use crate::scenario::{Change, Setting};
use crate::workload::{Reread, Work};
use leptos::prelude::*;
use strum::VariantArray;

/// The kinds of work, and the one or two lengths that nobody can guess for the user.
#[component]
pub fn WorkChoice() -> impl IntoView {
    let work = use_page().memo(|scenario| scenario.workload.conversation.work);
    let preset = |&work: &Work| {
        let limits =
            [Setting::Wait, Setting::ColdWait, Setting::TimeConversation].map(Setting::reset);
        Action::new(&work.preset().name, [&[Change::Work(work)], &limits[..]].concat())
    };
    view! {
        <Presets label="For" presets=Work::VARIANTS.iter().map(preset).collect() />
        <Show when=move || work.get() == Work::Documents>
            <SettingField label="Document tokens" setting=Setting::Start />
        </Show>
        <Show when=move || work.get() == Work::Request>
            <SettingField label="Prompt tokens" setting=Setting::Prompt />
            <SettingField label="Answer tokens" setting=Setting::Answer />
        </Show>
    }
}

/// The rule, and every figure of the work.
#[component]
pub fn WorkFigures() -> impl IntoView {
    let page = use_page();
    let work = page.memo(|scenario| scenario.workload.conversation.work);
    let has_turns = page.memo(|scenario| {
        scenario.workload.times_conversation || !scenario.workload.is_one_request()
    });
    view! {
        <SettingField label="Slowest tokens/s" setting=Setting::Speed />
        <SettingField label="Longest wait, s" placeholder="by the work" setting=Setting::Wait />
        <Show when=move || work.get() != Work::Request>
            <SettingField label="Longest start, s" placeholder="by the work" setting=Setting::ColdWait />
        </Show>
        <Show when=move || has_turns.get()>
            <ConversationFields />
            <p class="note provenance">{move || work.get().provenance()}</p>
        </Show>
    }
}

#[component]
pub fn ConversationFields() -> impl IntoView {
    let rereads = [(Reread::All, "everything"), (Reread::AfterStart, "after the start")];
    view! {
        <SettingField label="Starting tokens" setting=Setting::Start />
        <SettingField label="Turns" setting=Setting::Turns />
        <SettingField label="Tokens sent a turn" setting=Setting::Added />
        <SettingField label="Tokens written a turn" setting=Setting::Written />
        <SettingField label="Thinking a turn" placeholder="by the work" setting=Setting::Thinking />
        <SettingField label="Cache miss chance" setting=Setting::Miss />
        <SettingSelect
            label="A miss rereads"
            choices=Choice::list(rereads)
            value=|scenario| scenario.conversation().reread
            change=Change::Reread
        />
    }
}

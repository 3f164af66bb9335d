//! What the user has: the chip, its memory, and a PC's other cards and RAM.

use super::detect::{DetectButton, Detected, use_detection};
use crate::catalog::{ChipKind, MAX_CARDS, Setup};
use crate::report::Action;
use crate::report::suggestions::UnstatedSize;
use crate::scenario::Change;
use crate::ui::controls::{ActionButton, Choice, Select};
use crate::ui::page::use_page;
use crate::ui::settings::{CardSearch, MachineSearch, RamSize, RamSpeed};
use leptos::prelude::*;

#[component]
pub fn Hardware() -> impl IntoView {
    let (page, detection) = (use_page(), use_detection());
    let machine = page.memo(|scenario| scenario.machine.named().map(|machine| machine.setup));
    let choose = move |setup: Setup| {
        let machine = page.scenario.read_untracked().machine.with_chips(setup);
        page.apply([Change::Hardware(machine)]);
    };
    let is = move |test: fn(&Setup) -> bool| move || machine.read().as_ref().is_some_and(test);
    let has_room =
        is(|setup| setup.chip.is_card() && setup.chip.is_linkable() && setup.chips() < MAX_CARDS);
    let is_integrated = is(|setup| setup.chip.is_integrated() && setup.chip.uses_system_ram());
    let uses_ram = move || {
        is_integrated()
            || page.scenario.read().machine.config.offload.is_on() && machine.read().is_some()
    };
    let keep_one = move || {
        let one = machine.get().filter(|setup| setup.chips() > 1)?.alone();
        let action = Action::new(format!("Keep one {}", one.name()), [Change::Machine(Some(one))]);
        Some(view! { <ActionButton class="plain" action /> })
    };

    view! {
        <div class="hardware" tabindex="-1">
            <div class="chip">
                <MachineSearch
                    label="Your machine"
                    placeholder="4070, Mac, no GPU…"
                    chosen=Signal::derive(move || machine.get().map(|it| it.name()).unwrap_or_default())
                    size=UnstatedSize::Smallest
                    on_pick=choose
                />
                <DetectButton detection />
            </div>
            <MemorySize machine />
            <Show when=is(|setup| setup.chip.is_card())>
                <RamSize label="System RAM" none="Not used" />
                </Show>
            <Show when=uses_ram>
                <RamSpeed chip=Signal::derive(move || machine.get().map(|setup| setup.chip)) />
            </Show>
            <Show when=has_room>
                <CardSearch beside=machine on_pick=choose />
            </Show>
            {keep_one}
            <Detected detection />
        </div>
    }
}

#[component]
fn MemorySize(machine: Memo<Option<Setup>>) -> impl IntoView {
    let page = use_page();
    let label = Memo::new(move |_| {
        let setup = machine.get().filter(|setup| !setup.is_mixed())?;
        Some(match setup.chip.kind {
            _ if setup.chip.is_card() => "VRAM",
            _ if setup.chip.is_integrated() => "RAM",
            ChipKind::Cpu => "RAM",
            _ => "Memory",
        })
    });
    let choices = Signal::derive(move || {
        let sizes = machine.get().map(|setup| setup.chip.memory_options.clone());
        sizes.into_iter().flatten().map(|size| Choice::new(size, format!("{size} GB"))).collect()
    });
    let value = Signal::derive(move || machine.get().map_or(0.0, |setup| setup.memory_gib));
    let resize = move |memory_gib| {
        let resized = machine.get_untracked().map(|setup| Setup { memory_gib, ..setup });
        page.apply([Change::Machine(resized)]);
    };
    move || label.get().map(|label| view! { <Select label choices value on_change=resize /> })
}

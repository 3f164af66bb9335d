//! More settings: everything else that moves the numbers.

use super::acceptance::LoggedAcceptance;
use super::ram::{RamSize, RamSpeed};
use crate::catalog::{Engine, Format, FormatKind, KvFormat, Split};
use crate::estimate::Drafter;
use crate::scenario::{Change, Scenario, Setting};
use crate::ui::browser::{media, scroll};
use crate::ui::controls::{Choice, Select, SettingField};
use crate::ui::page::use_page;
use itertools::Itertools;
use leptos::prelude::*;

#[component]
pub fn MoreSettings(on_close: Callback<()>) -> impl IntoView {
    let page = use_page();
    let is_set = move |setting| move || !page.scenario.read().is_default(setting);
    // On a phone this is a sheet over the bottom of the screen, so the answer goes to the top.
    if media::is_phone() {
        scroll::scroll_to("main .answer");
    }

    let splits = Choice::list([
        (None, "Automatic"),
        (Some(Split::Layer), "By layers"),
        (Some(Split::Tensor), "By tensors"),
    ]);
    let drafters =
        || Choice::list([(Drafter::Model, "A draft model"), (Drafter::Head, "A built-in head")]);

    view! {
        <div
            class="more-settings"
            on:keydown=move |event| {
                if event.key() == "Escape" {
                    on_close.run(());
                }
            }
        >
            <button class="plain done" on:click=move |_| on_close.run(())>
                "Done"
            </button>
            <Group legend="Software">
                <SettingSelect
                    label="Weight format"
                    choices=formats()
                    value=|scenario| scenario.config().format
                    change=Change::Precision
                />
                <KvSelect />
                <EngineSelect />
            </Group>
            <Group legend="Load">
                <SettingField label="Users at once" setting=Setting::Users />
                <SettingField label="Cached tokens" setting=Setting::Cached />
                <SettingSelect
                    label="Requests hold"
                    choices=Choice::list([(false, "Text"), (true, "Text and images")])
                    value=|scenario| scenario.config().images
                    change=Change::Images
                />
            </Group>
            <Group legend="More memory">
                <SettingSelect
                    label="Split of linked chips"
                    choices=splits
                    value=|scenario| scenario.config().split
                    change=Change::Split
                />
                <RamSize label="Offload to RAM" />
                <Show when=is_set(Setting::Offload)>
                    <RamSpeed />
                    <SettingField label="RAM bandwidth, GB/s" setting=Setting::RamSpeed />
                </Show>
            </Group>
            <Group legend="Tuning">
                <SettingField
                    label="Micro-batch, tokens"
                    setting=Setting::MicroBatch
                    placeholder="Engine's own"
                />
                <SettingField
                    label="Server's share of a GPU"
                    setting=Setting::GpuShare
                    placeholder="Engine's own"
                />
            </Group>
            <Group legend="Speculative decoding">
                <SettingField label="Draft tokens (0 is off)" setting=Setting::Draft />
                <Show when=is_set(Setting::Draft)>
                    <SettingField label="Chance of acceptance" setting=Setting::Accept />
                    <LoggedAcceptance />
                    <SettingSelect
                        label="Drafted by"
                        choices=drafters()
                        value=|scenario| scenario.config().speculation.drafter
                        change=Change::Drafter
                    />
                    <Show when=move || page.scenario.read().is_default(Setting::Drafter)>
                        <SettingField label="Draft size, % of active" setting=Setting::DraftSize />
                    </Show>
                </Show>
            </Group>
        </div>
    }
}

pub fn kv_formats() -> Vec<Choice<KvFormat>> {
    Choice::list([
        (KvFormat::F16, "16-bit"),
        (KvFormat::Fp8, "FP8"),
        (KvFormat::Q8, "Q8_0"),
        (KvFormat::Q5Offset, "Q5_1"),
        (KvFormat::Q5, "Q5_0"),
        (KvFormat::Q4Offset, "Q4_1"),
        (KvFormat::Q4, "Q4_0"),
        (KvFormat::Q4NonLinear, "IQ4_NL"),
        (KvFormat::F32, "32-bit"),
    ])
}

#[component]
pub fn KvSelect() -> impl IntoView {
    view! {
        <SettingSelect
            label="KV cache format"
            choices=kv_formats()
            value=|scenario| scenario.config().kv
            change=Change::Kv
        />
    }
}

#[component]
pub fn EngineSelect() -> impl IntoView {
    let engines = Engine::CHOICES.map(|engine| (Some(engine), engine.name()));
    view! {
        <SettingSelect
            label="Engine"
            choices=Choice::list([(None, "Automatic")].into_iter().chain(engines))
            value=|scenario| scenario.config().engine
            change=Change::Engine
        />
    }
}

#[component]
fn Group(legend: &'static str, children: Children) -> impl IntoView {
    view! {
        <fieldset>
            <legend>{legend}</legend>
            <div class="fields">{children()}</div>
        </fieldset>
    }
}

#[component]
pub fn SettingSelect<T>(
    label: &'static str,
    choices: Vec<Choice<T>>,
    value: fn(&Scenario) -> T,
    change: fn(T) -> Change,
) -> impl IntoView
where
    T: Clone + PartialEq + Send + Sync + 'static,
{
    let page = use_page();
    view! {
        <Select
            label
            choices
            value=page.memo(value)
            on_change=move |new| page.apply([change(new)])
        />
    }
}

pub fn formats() -> Vec<Choice<&'static Format>> {
    let place = |format: &Format| match format.kind {
        FormatKind::Width => (0, "Each engine's usual"),
        FormatKind::Float | FormatKind::Mxfp4 => (1, "Any engine"),
        FormatKind::Gguf => (2, "llama.cpp and Ollama"),
        FormatKind::Mlx => (3, "MLX"),
        FormatKind::Server => (4, "Server engines"),
    };
    let choice = |format: &'static Format| Choice {
        group: place(format).1,
        ..Choice::new(format, &format.name)
    };
    Format::all().iter().sorted_by_key(|format| place(format)).map(choice).collect()
}

//! The list of what is saved in this browser.

use super::editor::Editor;
use super::revising;
use super::unsaved::Unsaved;
use crate::scenario::saved::Saved;
use crate::text::figure;
use crate::ui::browser::{download, scroll};
use crate::ui::controls::is_repeat;
use crate::ui::page::use_page;
use crate::ui::problem::Problem;
use crate::ui::saved;
use crate::views::own;
use itertools::Itertools;
use leptos::ev::MouseEvent;
use leptos::prelude::*;

#[component]
pub fn SavedList() -> impl IntoView {
    let page = use_page();
    // The one entry whose form is open, and its key. It stays listed whatever another tab does.
    let editing = RwSignal::new(None::<(String, Saved)>);
    let entries = move || {
        let readable = saved::library().entries.into_iter();
        let readable = readable.filter_map(|entry| Some((entry.key, entry.saved?)));
        let listed = readable.chain(editing.get()).unique_by(|(key, _)| key.clone());
        listed.sorted_by_cached_key(|(key, thing)| (own::describe(thing), key.clone()))
    };
    let has_none = || saved::library().entries.is_empty();
    let is_empty = move || has_none() && editing.read().is_none();
    let unreadable = || {
        let count = Some(saved::library().unreadable() as u32).filter(|&count| count > 0)?;
        let items = figure::counted(count, "saved item");
        Some(format!("{items} could not be read here, and will be left untouched."))
    };
    let problem = RwSignal::new(None::<Problem>);
    let undo = move |event: MouseEvent| {
        scroll::hand_on_focus(&event_target(&event));
        problem.set(revising::undo(page).err());
    };
    let export_all = move |_| {
        let backup = saved::load().to_backup();
        page.notify_of(download::text("tokenpace-saved.json", download::JSON, &backup));
    };
    let export_runs = move |_| {
        let rows = own::measurements(&page.scenario.read().own.runs);
        page.notify_of(download::text("tokenpace-measurements.csv", download::CSV, &rows));
    };
    view! {
        <div id="saved" tabindex="-1">
            <h3 hidden=is_empty>"Saved in this browser"</h3>
            <ul class="saved" hidden=is_empty>
                <For each=entries key=|(key, _)| key.clone() let((key, thing))>
                    <SavedItem key thing editing problem />
                </For>
            </ul>
            <Unsaved problem />
            <div role="status">
                <Show when=|| revising::last_step().is_some()>
                    <p class="note">
                        {revising::last_step} " " <button class="link" on:click=undo>"Undo"</button>
                    </p>
                </Show>
            </div>
            <p class="problem" role="alert">
                {move || problem.get().map(|Problem(text)| text)}
            </p>
            {move || unreadable().map(|text| view! { <p class="note">{text}</p> })}
            <div class="exports">
                <button class="link" hidden=has_none on:click=export_all>
                    "Export all to a file"
                </button>
                <button
                    class="link"
                    hidden=move || page.scenario.read().own.runs.is_empty()
                    on:click=export_runs
                >
                    "Export the runs in use as CSV"
                </button>
            </div>
        </div>
    }
}

#[component]
fn SavedItem(
    key: String,
    thing: Saved,
    editing: RwSignal<Option<(String, Saved)>>,
    problem: RwSignal<Option<Problem>>,
) -> impl IntoView {
    let page = use_page();
    let (name, details) = (own::describe(&thing), own::details(&thing));
    let (key, thing) = (StoredValue::new(key), StoredValue::new(thing));
    let is_open =
        move || editing.read().as_ref().map(|(key, _)| key.clone()) == key.try_get_value();
    let is_gone = move || {
        let key = key.try_get_value();
        key.is_some_and(|key| saved::library().entries.iter().all(|entry| entry.key != key))
    };
    let is_in_use = page.memo(move |scenario| scenario.uses(&thing.read_value()));
    let put_in_use = move |_| {
        let used = page.edit(|scenario| scenario.use_saved(&thing.read_value()));
        problem.set(used.err().map(Problem::from));
    };
    let delete = move |event: MouseEvent| {
        if !is_repeat(&event) {
            scroll::hand_on_focus(&event_target(&event));
            problem.set(revising::replace(page, thing.get_value(), None).err());
            if is_open() {
                editing.set(None);
            }
        }
    };
    let toggle = move |_| editing.set((!is_open()).then(|| (key.get_value(), thing.get_value())));
    let on_close = Callback::new(move |()| editing.set(None));
    view! {
        <li>
            <span>
                {name.clone()}
                <small>{details} {move || is_in_use.get().then_some(" · in use")}</small>
            </span>
            <div class="buttons">
                <button class="link" aria-label=format!("Use {name}") on:click=put_in_use>
                    "Use"
                </button>
                <button
                    class="link"
                    aria-label=format!("Edit {name}")
                    aria-expanded=move || is_open().to_string()
                    on:click=toggle
                >
                    "Edit"
                </button>
                <button class="link" aria-label=format!("Delete {name}") on:click=delete>
                    "Delete"
                </button>
            </div>
            <Show when=is_open>
                <Editor thing=thing.get_value() is_gone=Signal::derive(is_gone) on_close />
            </Show>
        </li>
    }
}

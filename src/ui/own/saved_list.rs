//! The list of what is saved in this browser, and of the runs in force.

use crate::report::own;
use crate::scenario::OwnItems;
use crate::text::figure;
use crate::ui::browser::{download, scroll};
use crate::ui::controls::is_repeat;
use crate::ui::page::use_page;
use crate::ui::saved::SavedItems;
use itertools::Itertools;
use leptos::ev::MouseEvent;
use leptos::prelude::*;

#[component]
pub fn SavedList(saved: RwSignal<SavedItems>) -> impl IntoView {
    let page = use_page();
    let items =
        move || saved.get().items.into_iter().sorted_by_key(|(_, item)| own::describe(item));
    let unreadable = move || {
        let count = Some(saved.read().unreadable.len() as u32).filter(|&count| count > 0)?;
        let items = figure::counted(count, "saved item");
        Some(
            view! { <p class="note">{items} " could not be read, and will be left untouched."</p> },
        )
    };
    let export = move |_| {
        let rows = own::measurements(&page.scenario.read().own.runs);
        page.notify_of(download::text("tokenpace-measurements.csv", download::CSV, &rows));
    };
    view! {
        <div tabindex="-1">
            <Show when=move || !page.scenario.read().own.runs.is_empty()>
                <button class="link" on:click=export>
                    "Export your runs as rows for measurements.csv"
                </button>
            </Show>
            <Show when=move || !saved.read().items.is_empty()>
                <p class="subhead">"Saved in this browser"</p>
                <ul class="saved">
                    <For each=items key=|(key, _)| key.clone() let((key, item))>
                        <SavedItem key item saved />
                    </For>
                </ul>
            </Show>
            {unreadable}
        </div>
    }
}

#[component]
fn SavedItem(key: String, item: OwnItems, saved: RwSignal<SavedItems>) -> impl IntoView {
    let page = use_page();
    let name = own::describe(&item);
    let item = StoredValue::new(item);
    let put_in_use =
        move |_| page.notify_of(page.edit(|scenario| scenario.use_own(&item.read_value())));
    let delete = move |event: MouseEvent| {
        if is_repeat(&event) {
            return;
        }
        scroll::hand_on_focus(&event_target(&event));
        SavedItems::delete(&key);
        saved.set(SavedItems::load());
        page.notify_of(page.edit(|scenario| {
            scenario.forget(&item.read_value());
            Ok(())
        }));
    };
    view! {
        <li>
            <span>{name.clone()}</span>
            <button class="link" aria-label=format!("Use {name}") on:click=put_in_use>
                "Use"
            </button>
            <button class="link" aria-label=format!("Delete {name}") on:click=delete>
                "Delete"
            </button>
        </li>
    }
}

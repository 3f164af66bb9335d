//! The list of what is saved in this browser, and of the runs in force.

use crate::report::own;
use crate::scenario::OwnItems;
use crate::text::figure;
use crate::ui::app::App;
use crate::ui::browser::download;
use crate::ui::saved::SavedItems;
use crate::ui::view::control::{button, named_button, row, when};
use leptos::prelude::*;

pub fn saved_list(app: App) -> AnyView {
    let list = move || {
        let mut saved = app.saved.get();
        saved.items.sort_by_key(|(_, own_items)| own::describe(own_items));
        let items = Some(saved.items).filter(|items| !items.is_empty()).map(|items| {
            let items =
                items.into_iter().map(|(key, own_items)| item(app, key, own_items)).collect_view();
            view! { <p class="subhead">"Saved in this browser"</p><ul class="saved">{items}</ul> }
        });
        let unreadable = Some(saved.unreadable.len() as u32).filter(|&count| count > 0).map(|count| {
            let items = figure::counted(count, "saved item");
            view! { <p class="note">{format!("{items} could not be read, and will be left untouched.")}</p> }
        });
        (items, unreadable)
    };
    let has_runs = Memo::new(move |_| !app.settings().own.runs.is_empty());
    let export = move || {
        let rows = own::measurements(&app.scenario.read_untracked().own.runs);
        app.notify_of(download::text("tokenpace-measurements.csv", download::CSV, &rows));
    };
    let in_force = move || {
        row(
            "in-force",
            vec![button("Export your runs as rows for measurements.csv", "link", export)],
        )
    };
    vec![when(has_runs, Box::new(in_force)), list.into_any()].into_any()
}

fn item(app: App, key: String, own_items: OwnItems) -> impl IntoView {
    let name = own::describe(&own_items);
    let (used, deleted) = (own_items.clone(), own_items);
    let put_in_use = move || app.notify_of(app.change(&|scenario| scenario.use_own(&used)));
    let delete = move || {
        SavedItems::delete(&key);
        app.update(|scenario| scenario.forget(&deleted));
        app.load_saved();
    };
    view! {
        <li>
            <span>{name.clone()}</span>
            {named_button("Use".into(), Some(format!("Use {name}")), "link", Box::new(put_in_use))}
            {named_button("Delete".into(), Some(format!("Delete {name}")), "link", Box::new(delete))}
        </li>
    }
}

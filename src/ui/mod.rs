//! The page: Leptos components mounted into the slots of `index.html`. They only wire things up.

mod accuracy;
mod address;
mod animation;
mod app;
mod browser;
mod chips;
mod clicks;
mod explorer;
mod own;
mod plan;
mod saved;
mod view;

use crate::report::guide;
use app::App;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

/// Starts the page. The document must hold the slots of `index.html`.
pub fn start() {
    let app = App::new();
    let slots = document().query_selector_all("[data-slot]").ok();
    let slots =
        slots.iter().flat_map(|slots| (0..slots.length()).filter_map(|index| slots.get(index)));
    let mut slots = slots.map(JsCast::unchecked_into).collect::<Vec<HtmlElement>>().into_iter();
    slots.next().into_iter().for_each(|explorer| mount(app, explorer));
    clicks::listen(app);
    // The rest take a task each, after the first bars, so that input is never kept waiting.
    spawn_local(async move {
        for slot in slots {
            browser::timer::sleep(8).await;
            mount(app, slot);
        }
        let fragment = browser::history::fragment();
        if let Some(section) = fragment.strip_prefix('#').filter(|it| !it.contains('=')) {
            browser::scroll::reveal(section);
        }
        document().body().map(|body| body.set_attribute("data-ready", ""));
    });
}

/// Replaces a slot's placeholder with what it names.
fn mount(app: App, slot: HtmlElement) {
    let name = slot.get_attribute("data-slot").unwrap_or_default();
    slot.set_text_content(None);
    let section = move || match name.as_str() {
        "explorer" => {
            address::follow(app);
            explorer::explorer(app)
        }
        "chips" => chips::chips(app),
        "plan" => plan::plan(app),
        "animation" => animation::animation(app),
        "accuracy" => accuracy::accuracy(app),
        _ => view::live(app, move |scenario| guide::figure(&name, scenario).unwrap_or_default()),
    };
    leptos::mount::mount_to(slot, section).forget();
}

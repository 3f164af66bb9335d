//! The page: Leptos components mounted into the slots of `index.html`. They only wire things up.

mod accuracy;
mod address;
mod animation;
mod app;
mod browser;
mod chips;
mod clicks;
mod explorer;
mod fetched;
mod later;
mod own;
mod plan;
mod printing;
mod problem;
mod saved;
mod typing;
mod view;

use crate::catalog::Model;
use crate::estimate::Calibration;
use app::App;
use browser::{history, scroll};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

/// Long enough for the first bars to be painted before anything else is fetched.
const FIRST_PAINT_MS: u32 = 120;

/// Starts the page. The document must hold the slots of `index.html`, the explorer's first.
pub fn start() {
    let untouched = scroll::Untouched::watch();
    wasm_bindgen_futures::spawn_local(async move {
        // The data is read in short tasks, so that a slow phone is never held up for long.
        Model::all();
        TimeoutFuture::new(0).await;
        Calibration::shipped();
        TimeoutFuture::new(0).await;
        let app = App::new();
        address::read(app);
        TimeoutFuture::new(0).await;
        address::tidy(app);
        TimeoutFuture::new(0).await;
        let all = document().query_selector_all("[data-slot]").ok();
        let nodes = all.iter().flat_map(|all| (0..all.length()).filter_map(|index| all.get(index)));
        let mut slots = nodes.map(JsCast::unchecked_into::<HtmlElement>);
        let Some(first) = slots.next() else { return };
        let summary = explorer::summary(app);
        summary.with_untracked(|_| ());
        TimeoutFuture::new(0).await;
        // Built unseen, in two tasks, and shown whole, so that nothing shifts.
        let (unseen, complete) = (first.clone_node(), RwSignal::new(false));
        let Ok(unseen) = unseen.map(JsCast::unchecked_into::<HtmlElement>) else { return };
        mount(unseen.clone(), Box::new(move || explorer::explorer(app, summary, complete)));
        TimeoutFuture::new(0).await;
        complete.set(true);
        first.replace_with_with_node_1(&unseen).ok();
        clicks::listen(app);
        printing::listen(app);
        typing::listen();
        address::follow(app, summary);
        start_the_rest(app, slots.collect(), untouched).await;
    });
}

async fn start_the_rest(app: App, slots: Vec<HtmlElement>, untouched: scroll::Untouched) {
    TimeoutFuture::new(FIRST_PAINT_MS).await;
    let Some(later) = later::load().await else {
        let problem = "The rest of the page could not load. Check your connection, and reload.";
        return app.notices.update(|notices| notices.push(problem.into()));
    };
    (later.load_saved)(app);
    app.later.set(Some(later));
    for slot in slots {
        // One task each, so that input is never kept waiting.
        TimeoutFuture::new(0).await;
        let name = slot.get_attribute("data-slot").unwrap_or_default();
        mount(slot, Box::new(move || (later.section)(app, name)));
    }
    // The sections have grown since the browser went to the one that the address names.
    let wanted = |section: &&str| !section.contains('=') && untouched.holds();
    if let Some(section) = history::fragment().strip_prefix('#').filter(wanted) {
        scroll::reveal(section);
    }
    document().body().map(|body| body.set_attribute("data-ready", ""));
}

fn mount(slot: HtmlElement, content: Box<dyn FnOnce() -> AnyView>) {
    slot.set_text_content(None);
    leptos::mount::mount_to(slot, content).forget();
}

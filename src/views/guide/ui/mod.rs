//! How it works. Its prose is plain HTML, which reads without WebAssembly; live figures are put
//! into the elements that have a `data-slot`.

mod diagram;
mod figure;

use crate::ui::lazy::{Lazy, Part};
use crate::ui::page::use_page;
use crate::ui::report::Report;
use crate::views::guide;
use figure::{DisappointmentCard, FigureView};
use leptos::portal::Portal;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::Element;

/// The style sheet prints only the cheat sheet while the body has this attribute.
const SHEET_ONLY: &str = "data-printing";

#[component]
pub fn Guide(prose: String) -> impl IntoView {
    view! {
        <section id="how" tabindex="-1">
            <div class="prose" inner_html=prose></div>
            <Lazy part=Part::Figures />
        </section>
    }
}

#[component]
pub fn Figures() -> impl IntoView {
    // The slots can be found only once the prose is in the document.
    let slots = RwSignal::new_local(Vec::<Element>::new());
    Effect::new(move || {
        let found = document().query_selector_all("[data-slot]").into_iter();
        let nodes =
            found.flat_map(|list| (0..list.length()).filter_map(move |index| list.get(index)));
        slots.set(nodes.map(JsCast::unchecked_into).collect());
    });
    let fill = |slot: Element| {
        let name = slot.get_attribute("data-slot").unwrap_or_default();
        view! {
            <Portal mount=slot>
                <Slot name=name.clone() />
            </Portal>
        }
    };
    move || slots.get().into_iter().map(fill).collect_view()
}

#[component]
fn Slot(name: String) -> impl IntoView {
    match name.as_str() {
        "print" => view! { <PrintButton /> }.into_any(),
        "macs" => view! { <Report blocks=guide::macs::table() /> }.into_any(),
        "characters" => view! { <Report blocks=use_page().memo(|scenario| guide::phases::characters(&scenario.guide)) /> }.into_any(),
        "disappointments" => {
            let cards = guide::disappointments::disappointments().into_iter().flatten();
            view! { <ul class="disappointments">{cards.map(|card| view! { <DisappointmentCard card /> }).collect_view()}</ul> }.into_any()
        }
        section => guide::figure(section, 0)
            .map(|first| view! { <FigureView id=section.into() first /> })
            .into_any(),
    }
}

#[component]
fn PrintButton() -> impl IntoView {
    let mark =
        |is_on| document().body().map(|body| body.toggle_attribute_with_force(SHEET_ONLY, is_on));
    let listener = window_event_listener_untyped("afterprint", move |_| drop(mark(false)));
    on_cleanup(move || listener.remove());
    let print = move |_| {
        mark(true);
        window().print().ok();
    };
    view! {
        <button class="plain" on:click=print>
            "Print this sheet"
        </button>
    }
}

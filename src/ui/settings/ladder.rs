//! A slider over a few well-known models, from small to large. Search reaches the rest.

use crate::catalog::Model;
use crate::scenario::Change;
use crate::ui::page::use_page;
use leptos::prelude::*;

#[component]
pub fn ModelSlider() -> impl IntoView {
    let page = use_page();
    let model = page.memo(|scenario| scenario.config().model.clone());
    let slide = move |event| {
        let rung =
            event_target_value(&event).parse().ok().and_then(|rung| Model::ladder().nth(rung));
        if let Some(model) = rung {
            page.slide(Change::Model(model));
        }
    };
    view! {
        <input
            type="range"
            min="0"
            max=(Model::ladder().count() - 1).to_string()
            aria-label="Size slider"
            aria-valuetext=move || model.read().name.clone()
            prop:value=move || nearest_rung(&model.read()).to_string()
            on:input=slide
            on:keyup=move |_| page.history.save_slide()
            on:pointerup=move |_| page.history.end_slide()
            on:blur=move |_| page.history.end_slide()
        />
    }
}

fn nearest_rung(model: &Model) -> usize {
    let size = model.shape.total_parameters();
    let distances = Model::ladder().map(|rung| (rung.shape.total_parameters() / size).ln().abs());
    distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(rung, _)| rung)
}

//! A slider over a few well-known models, from small to large. Search reaches the rest.

use crate::catalog::Model;
use crate::scenario::Change;
use crate::ui::controls::Slider;
use crate::ui::page::use_page;
use leptos::prelude::*;

#[component]
pub fn ModelSlider() -> impl IntoView {
    let model = use_page().memo(|scenario| scenario.config().model.clone());
    view! {
        <Show when=move || !model.read().is_any()>
            <Slider
                label="Size slider"
                range=0..=Model::ladder().count() - 1
                position=Signal::derive(move || nearest_rung(&model.read()))
                spoken=Signal::derive(move || model.read().name.clone())
                change=|rung| Model::ladder().nth(rung).map(Change::Model)
            />
        </Show>
    }
}

fn nearest_rung(model: &Model) -> usize {
    let size = model.shape.total_parameters();
    let distances = Model::ladder().map(|rung| (rung.shape.total_parameters() / size).ln().abs());
    distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(rung, _)| rung)
}

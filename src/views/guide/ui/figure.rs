//! A figure of the guide. Its slider moves the figure alone, and its place is in the link.

use crate::scenario::Change;
use crate::ui::page::use_page;
use crate::ui::report::{Spans, Track};
use crate::views::guide::{Figure, Meter, Panel};
use leptos::prelude::*;

#[component]
pub fn FigureView(id: String, figure: Figure) -> impl IntoView {
    let (page, id, start, last) =
        (use_page(), StoredValue::new(id), figure.start, figure.stops.len() - 1);
    let place = page.memo(move |scenario| scenario.guide.get(&id.read_value()).unwrap_or(start));
    let (title, knob, figure) = (figure.title.clone(), figure.knob, StoredValue::new(figure));
    let stop = Memo::new(move |_| figure.read_value().stops[place.get().min(last)].clone());
    let slide = move |event| {
        let places = page.scenario.read_untracked().guide.clone();
        page.slide(Change::Figures(
            places.with(&id.read_value(), event_target_value(&event).parse().unwrap_or_default()),
        ));
    };
    let meter = move |meter: Meter| {
        let stripes = figure.read_value().stripes(&meter);
        view! {
            <li>
                <span>{meter.bar.name}</span>
                <Track stripes />
                <b>{meter.bar.figure}</b>
            </li>
        }
    };
    let panel = move |Panel { title, meters }| {
        view! {
            <div>
                {(!title.is_empty()).then(|| view! { <p>{title}</p> })}
                <ul class="meters">{meters.into_iter().map(meter).collect_view()}</ul>
            </div>
        }
    };
    view! {
        <figure>
            <figcaption>{title}</figcaption>
            <label class="knob">
                <span>{knob} ": " <b>{move || stop.get().label}</b></span>
                <input
                    type="range"
                    min="0"
                    max=last.to_string()
                    aria-label=knob
                    aria-valuetext=move || stop.get().label
                    prop:value=move || place.get().to_string()
                    on:input=slide
                />
            </label>
            <div class="panels">{move || stop.get().panels.into_iter().map(panel).collect_view()}</div>
            <p class="reading-out" aria-live="polite">
                {move || view! { <Spans line=stop.get().caption /> }} " "
                <a href=move || stop.get().link>"Open in Try it"</a>
            </p>
        </figure>
    }
}

//! A figure of the guide. Its control moves the guide alone, and its place is in the link.

use super::diagram::{DiagramView, Playback};
use crate::report::Hue;
use crate::scenario::Change;
use crate::ui::controls::Slider;
use crate::ui::page::{Page, use_page};
use crate::ui::report::{Spans, Track};
use crate::views::guide::disappointments::{Disappointment, Number};
use crate::views::guide::phases::{CHIP_CHOICE, CHIPS, chosen_chip};
use crate::views::guide::{self, Control, Figure, Meter, Panel};
use leptos::prelude::*;

fn moved(page: Page, id: &str, place: usize) -> Change {
    Change::Figures(page.scenario.read_untracked().guide.clone().with(id, place))
}

/// `first` is the figure on any chip.
#[component]
pub fn FigureView(id: String, first: Figure) -> impl IntoView {
    let (page, id, node, time) =
        (use_page(), StoredValue::new(id), NodeRef::new(), RwSignal::new(0.0));
    let Figure { control, start, has_chip, is_animated, .. } = first;
    let labels: Vec<_> = first.stops.iter().map(|stop| stop.label.clone()).collect();
    let last = labels.len() - 1;
    let chip = page.memo(move |scenario| if has_chip { chosen_chip(&scenario.guide) } else { 0 });
    let place =
        page.memo(move |scenario| scenario.guide.get(&id.read_value()).unwrap_or(start).min(last));
    let on_chip = move |_: Option<&Figure>| {
        guide::figure(&id.read_value(), chip.get()).unwrap_or_else(|| first.clone())
    };
    let figure = Memo::new_with_compare(on_chip, |_, _| true);
    let stop = move || figure.read().stops[place.get()].clone();

    let control = match control {
        Control::None => ().into_any(),
        Control::Buttons(name) => {
            view! { <Buttons name labels id=id.get_value() place /> }.into_any()
        }
        Control::Slider(name) => view! {
            <label class="knob">
                <span>{name} ": " <b>{move || stop().label}</b></span>
                <Slider
                    label=name
                    range=0..=last
                    position=place.into()
                    spoken=Signal::derive(move || stop().label)
                    change=move |place| Some(moved(page, &id.read_value(), place))
                />
            </label>
        }
        .into_any(),
    };
    let chips = move || {
        let labels = CHIPS.map(|(name, _)| name.to_owned()).into();
        view! { <Buttons name="Chip" labels id=CHIP_CHOICE.into() place=chip /> }
    };
    let meter = move |meter: Meter| {
        view! {
            <li>
                <span>{meter.name}</span>
                <Track stripes=figure.read_untracked().stripes(place.get_untracked(), &meter) />
                <b>{meter.figure}</b>
            </li>
        }
    };
    let panel = move |Panel { title, picture, meters }| {
        view! {
            <div>
                {(!title.0.is_empty()).then(|| view! { <p><Spans line=title /></p> })}
                <DiagramView diagram=Signal::derive(move || picture(time.get())) />
                {(!meters.is_empty()).then(|| view! { <ul class="meters">{meters.into_iter().map(meter).collect_view()}</ul> })}
            </div>
        }
    };
    view! {
        <figure node_ref=node>
            <figcaption>{move || figure.read().title.clone()}</figcaption>
            <div class="controls">
                {has_chip.then(chips)} {control}
                {is_animated.then(|| view! { <Playback time figure=node /> })}
            </div>
            <div class="panels">{move || stop().panels.into_iter().map(panel).collect_view()}</div>
            <p class="reading-out" aria-live="polite">
                {move || view! { <Spans line=stop().caption /> }} " "
                <a href=move || stop().link>"Open in Try it"</a>
            </p>
        </figure>
    }
}

#[component]
fn Buttons(
    name: &'static str,
    labels: Vec<String>,
    id: String,
    place: Memo<usize>,
) -> impl IntoView {
    let (page, id) = (use_page(), StoredValue::new(id));
    let button = move |(index, label): (usize, String)| {
        view! {
            <button
                class="pill"
                aria-pressed=move || (place.get() == index).to_string()
                on:click=move |_| page.apply([moved(page, &id.read_value(), index)])
            >
                {label}
            </button>
        }
    };
    view! {
        <div class="presets" role="group" aria-label=name>
            {labels.into_iter().enumerate().map(button).collect_view()}
        </div>
    }
}

#[component]
pub fn DisappointmentCard(card: Disappointment) -> impl IntoView {
    let number = |Number { limit, is_weak, stripes, figure }| {
        let name = Hue::from(limit).name();
        view! {
            <li class:weak=is_weak>
                <span class=name>{name} </span>
                <Track stripes />
                <b>{figure}</b>
            </li>
        }
    };
    view! {
        <li>
            <h3>{card.title}</h3>
            <p class="note">{card.machine}</p>
            <ul class="meters">{card.numbers.map(number)}</ul>
            <p>
                <Spans line=card.case /> " " <a href=card.link>"Open in Try it"</a>
            </p>
        </li>
    }
}

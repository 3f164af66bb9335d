//! Stacked bars among HTML, so that their text wraps.

use super::Spans;
use crate::report::{Bar, Bars, Segment, Stripe, StripeKind};
use leptos::prelude::*;

#[component]
pub fn BarList(bars: Bars) -> impl IntoView {
    let (extent, has_range) = (bars.extent(), bars.bars.iter().any(|bar| bar.range.is_some()));
    let row = move |bar: Bar| {
        let stripes = bar.stripes(extent);
        view! {
            <li class:empty=bar.segments.is_empty()>
                <b class="name">{bar.name}</b>
                <span class="about">{bar.aside}</span>
                <Track stripes />
                <b class="value">{bar.figure}</b>
                <span class="caption">
                    <Spans line=bar.caption />
                </span>
            </li>
        }
    };
    view! {
        <Legend keys=bars.legend has_range />
        <ul class="bars">{bars.bars.into_iter().map(row).collect_view()}</ul>
    }
}

/// One bar. It is a picture of figures that stand beside it, so screen readers pass over it. It is
/// SVG because the security policy forbids the `style` attributes that written HTML would need.
#[component]
pub fn Track(stripes: Vec<Stripe>) -> impl IntoView {
    let percent = |share: f64| format!("{}%", (share * 1e5).round() / 1e3);
    let stripe = move |Stripe { kind, from, to }| {
        let (y, width, height) = match kind {
            StripeKind::Solid(_) | StripeKind::Pale(_) => ("0", percent(to - from), "100%"),
            StripeKind::Range => ("100%", percent(to - from), "2"),
            StripeKind::Tick => ("0", "2".into(), "100%"),
        };
        view! { <rect class=class(kind) x=percent(from) y=y width=width height=height /> }
    };
    view! {
        <svg class="track" aria-hidden="true">
            {stripes.into_iter().map(stripe).collect_view()}
        </svg>
    }
}

#[component]
pub fn Legend(keys: Vec<(Segment, String)>, has_range: bool) -> impl IntoView {
    let keys = keys.into_iter().map(|(segment, name)| (segment.kind(), name));
    let range = has_range.then(|| (StripeKind::Range, "80% range".to_owned()));
    let key = |(kind, name)| {
        view! {
            <span>
                <i class=class(kind)></i>
                {name}
            </span>
        }
    };
    view! { <p class="legend">{keys.chain(range).map(key).collect_view()}</p> }
}

fn class(kind: StripeKind) -> String {
    match kind {
        StripeKind::Solid(hue) => format!("solid {}", hue.name()),
        StripeKind::Pale(hue) => format!("pale {}", hue.name()),
        StripeKind::Range => "range".into(),
        StripeKind::Tick => "tick".into(),
    }
}

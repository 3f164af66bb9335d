//! Stacked bars as HTML, so that their text wraps and their rows are buttons.

use super::line::{is_brief, line};
use crate::report::{Bar, Bars, Segment};
use crate::ui::app::App;
use crate::ui::clicks::changing;
use leptos::prelude::*;

/// What surely fits on one line of a wide page.
const BRIEF_CAPTION: usize = 96;
const BRIEF_ASIDE: usize = 25;

pub fn bars(app: App, bars: &Bars) -> AnyView {
    let extent = bars.extent();
    let row = |row| view! { <li>{bar(app, row, extent)}</li> };
    view! {
        {legend(&bars.legend, bars.bars.iter().any(|bar| bar.range.is_some()))}
        <ul class="bars">{bars.bars.iter().map(row).collect_view()}</ul>
    }
    .into_any()
}

pub fn legend(keys: &[(Segment, String)], ranged: bool) -> AnyView {
    let key = |(segment, name): &(Segment, String)| {
        view! { <span><i class=paint(*segment)></i>{name.clone()}</span> }
    };
    view! {
        <p class="legend" hidden=keys.is_empty()>
            {keys.iter().map(key).collect_view()}
            <span hidden=!ranged><i class="range"></i>"80% range"</span>
        </p>
    }
    .into_any()
}

fn paint(segment: Segment) -> String {
    [segment.hue.name(), if segment.pale { " pale" } else { " solid" }].concat()
}

/// The content of an item of a `bars` list.
pub fn bar(app: App, bar: &Bar, extent: f64) -> AnyView {
    // In thousandths, which are under a pixel: a mark that would move less is left alone, and whole
    // numbers are much quicker to write.
    let share = |length: f64| ((length / extent).min(1.0) * 1e3).round() as u32;
    let shifted = |to: f64| format!("translate({}e-1%)", share(to));
    let spanning = |from: f64, to: f64| {
        let (from, to) = (share(from), share(to));
        format!("translate({from}e-1%) scaleX({}e-3)", to.saturating_sub(from))
    };
    // Each mark is as wide as the track and is moved and scaled into place, which needs no layout.
    let mark = |class: String, place: String| view! { <i class=class style:transform=place></i> };
    let mut end = 0.0;
    let segments = bar.segments.iter().map(|segment| {
        end += segment.length;
        mark(paint(*segment), spanning(end - segment.length, end))
    });
    let range = bar.range.map(|(low, high)| mark("range".into(), spanning(low, high)));
    let ticks = bar.ticks.iter().map(|&at| mark("tick".into(), shifted(at)));
    let marks: Vec<_> = segments.chain(range).chain(ticks).collect();
    let name = match bar.change.clone() {
        Some(change) => {
            let click = changing(app, vec![change], !bar.selected);
            let expanded = if bar.selected { "true" } else { "false" };
            view! {
                <button type="button" data-changes aria-expanded=expanded on:click=click>
                    {bar.name.clone()}
                </button>
            }
            .into_any()
        }
        None => bar.name.clone().into_any(),
    };
    let brief = bar.aside.len() <= BRIEF_ASIDE && is_brief(&bar.caption, BRIEF_CAPTION);
    let classes = [
        (true, "bar"),
        (bar.selected, " selected"),
        (bar.segments.is_empty(), " empty"),
        (brief, " brief"),
    ];
    let class: String = classes.iter().filter(|(on, _)| *on).map(|(_, name)| *name).collect();
    view! {
        <div class=class>
            <span class="name">{name}</span>
            <span class="aside">{bar.aside.clone()}</span>
            <span class="track" aria-hidden="true">{marks}</span>
            <span class="figure"><span style:transform=shifted(bar.end())>{bar.figure.clone()}</span></span>
            <span class="caption"><span>{line(app, &bar.caption)}</span></span>
        </div>
    }
    .into_any()
}

//! A line of a report.

use crate::report::{Line, Span};
use crate::scenario::Change;
use crate::ui::app::App;
use crate::ui::clicks::changing;
use crate::ui::problem::Problem;
use leptos::prelude::*;

/// A name or figure this short fits on a line of any screen, and is kept on one.
const UNBROKEN: usize = 24;

/// Whether a line has no break and at most `bytes`. The style sheet gives such a line a box of
/// fixed size where it is sure to fit, so that redrawing it lays out nothing else.
pub fn is_brief(line: &Line, bytes: usize) -> bool {
    let texts = || line.0.iter().map(Span::text);
    texts().map(str::len).sum::<usize>() <= bytes && !texts().any(|text| text.contains('\n'))
}

pub fn line(app: App, line: &Line) -> Vec<AnyView> {
    line.0.iter().map(|part| span(app, part.clone())).collect()
}

fn span(app: App, span: Span) -> AnyView {
    match span {
        Span::Text(text) => text.into_any(),
        Span::Hued(hue, text) => {
            let whole = if text.len() <= UNBROKEN { " whole" } else { "" };
            view! { <b class=[hue.name(), whole].concat()>{text}</b> }.into_any()
        }
        Span::Code(text) => view! { <code>{text}</code> }.into_any(),
        Span::Link { text, address } => {
            view! { <a href=address rel="noreferrer">{text}</a> }.into_any()
        }
        Span::Action { text, changes, reveal } => view! {
            <button type="button" class="link" data-changes on:click=changing(app, changes, reveal)>
                {text}
            </button>
        }
        .into_any(),
        Span::Input { cost, chip, value } => {
            let (label, in_use) = (format!("{cost} of one {}", chip.full_name()), value.clone());
            let set = move |text: String| -> Result<(), Problem> {
                let figure = cost.parse(&text, &app.scenario.read_untracked())?;
                Ok(app.apply(&[Change::Override(cost, chip.clone(), figure)])?)
            };
            let typed = move |event: web_sys::Event| {
                let input = event_target::<web_sys::HtmlInputElement>(&event);
                let outcome = set(input.value());
                if outcome.is_err() {
                    input.set_value(&in_use);
                }
                input.set_custom_validity(
                    &outcome.err().map_or(String::new(), |Problem(text)| text),
                );
                input.report_validity();
            };
            view! { <input class="entry" aria-label=label inputmode="decimal" prop:value=value on:change=typed /> }
                .into_any()
        }
    }
}

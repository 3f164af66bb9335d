//! A line of a report.

use crate::catalog::Setup;
use crate::report::{Line, Span};
use crate::scenario::{Change, Cost};
use crate::ui::controls::ActionButton;
use crate::ui::page::use_page;
use crate::ui::problem::Problem;
use leptos::prelude::*;
use web_sys::HtmlInputElement;

/// A name or figure this short fits on a line of any screen, and is kept on one.
const UNBROKEN: usize = 24;

#[component]
pub fn Spans(line: Line) -> impl IntoView {
    let span = |span| match span {
        Span::Text(text) => text.into_any(),
        Span::Hued(hue, text) => {
            let whole = if text.len() <= UNBROKEN { " whole" } else { "" };
            view! { <b class=[hue.name(), whole].concat()>{text}</b> }.into_any()
        }
        Span::Code(text) => view! { <code>{text}</code> }.into_any(),
        Span::Link { text, address } => view! {
            <a href=address rel="noreferrer">
                {text}
            </a>
        }
        .into_any(),
        Span::Action(action) => view! { <ActionButton class="link" action /> }.into_any(),
        Span::Input { cost, chip, value } => view! { <CostInput cost chip value /> }.into_any(),
    };
    line.0.into_iter().map(span).collect_view()
}

/// A price or a power in a table's cell. Refused text gives way to the figure in use.
#[component]
fn CostInput(cost: Cost, chip: Setup, value: String) -> impl IntoView {
    let page = use_page();
    let (label, in_use) = (format!("{cost} of one {}", chip.full_name()), value.clone());
    let set = move |text: String| -> Result<(), Problem> {
        let figure = cost.parse(&text, &page.scenario.read_untracked())?;
        Ok(page.try_apply(vec![Change::Override(cost, chip.clone(), figure)])?)
    };
    let commit = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        let Problem(problem) = set(input.value()).err().unwrap_or(Problem(String::new()));
        if !problem.is_empty() {
            input.set_value(&in_use);
        }
        input.set_custom_validity(&problem);
        input.report_validity();
    };
    view! {
        <input type="text" inputmode="decimal" aria-label=label prop:value=value on:change=commit />
    }
}

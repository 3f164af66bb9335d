//! How many drafts are accepted, in the two ways that engines log it. Both set the same chance.

use crate::estimate::Speculation;
use crate::scenario::{Change, Typed, ValueError};
use crate::text::figure;
use crate::ui::controls::Field;
use crate::ui::page::use_page;
use crate::ui::problem::Problem;
use leptos::prelude::*;

#[component]
pub fn LoggedAcceptance() -> impl IntoView {
    view! {
        <Logged
            label="Or accepted ÷ drafted"
            figure=Speculation::accepted_share
            read=|typed, drafts| Ok(1.0 + drafts * typed.fraction()?)
        />
        <Logged
            label="Or tokens a pass"
            figure=Speculation::tokens_per_pass
            read=|typed, drafts| typed.amount(&[], 1.0, 1.0 + drafts)
        />
    }
}

#[component]
fn Logged(
    label: &'static str,
    figure: fn(Speculation) -> f64,
    /// The tokens a pass that the text stands for, with this many drafts.
    read: fn(Typed, f64) -> Result<f64, ValueError>,
) -> impl IntoView {
    let page = use_page();
    let value =
        Signal::derive(move || figure::precise(figure(page.scenario.read().config().speculation)));
    let on_commit = move |text: String| -> Result<(), Problem> {
        let scenario = page.scenario.get_untracked();
        let speculation = scenario.config().speculation;
        let tokens =
            read(Typed { text: text.trim(), scenario: &scenario }, speculation.draft.into())?;
        Ok(page.try_apply(vec![Change::Accept(speculation.gaining(tokens).accept)])?)
    };
    view! { <Field label value on_commit /> }
}

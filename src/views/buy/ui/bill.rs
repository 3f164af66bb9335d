//! An open row of What to buy: how the machine stands, its parts with their prices, and its command.

use super::saved_prices;

use crate::scenario::{Change, Scenario, ValueError};
use crate::search::{Asked, Cost};
use crate::ui::browser::scroll;
use crate::ui::controls::ActionButton;
use crate::ui::keyed::follow;
use crate::ui::page::use_page;
use crate::ui::problem::Problem;
use crate::ui::report::Spans;
use crate::views::buy::{BillRow, BuySearch, Detail, Power};
use crate::views::recipe::ui::Recipe;
use leptos::prelude::*;
use std::sync::Arc;
use web_sys::HtmlInputElement;

#[component]
pub fn MachineDetail(search: Memo<Arc<BuySearch>>, asked: Asked) -> impl IntoView {
    let page = use_page();
    let detail =
        Memo::new(move |_| Detail::of(&search.read(), &page.scenario.read_untracked(), &asked));
    let part = move |first: BillRow| {
        let item = first.item.clone();
        let find = move || detail.read().bill.iter().find(|row| row.item == item).cloned();
        view! { <PartRow row=follow(first, find) /> }
    };
    let power = move |first: Power| {
        view! { <PowerRow power=follow(first, move || detail.read().power.clone()) /> }
    };
    let button = |action| view! { <ActionButton class="plain" action /> };
    view! {
        <div class="detail" tabindex="-1">
            <p>{move || view! { <Spans line=detail.read().reason.clone() /> }}</p>
            <p hidden=move || detail.read().notes.is_empty()>{move || detail.read().notes.clone()}</p>
            <ul class="bill" aria-label="Parts" hidden=move || detail.read().bill.is_empty()>
                <For each=move || detail.get().bill key=|row| row.name.clone() children=part />
                <li class="whole">
                    <span>"The whole machine"</span>
                    <b class="sum">{move || detail.read().total.clone()}</b>
                </li>
                <For each=move || detail.get().power key=|_| () children=power />
            </ul>
            <Recipe command=Memo::new(move |_| detail.read().start.clone()) />
            <div class="buttons">{move || detail.get().hand_overs.into_iter().map(button).collect_view()}</div>
        </div>
    }
}

#[component]
fn PartRow(row: Memo<BillRow>) -> impl IntoView {
    let BillRow { item, name, count, .. } = row.get_untracked();
    let (page, priced) = (use_page(), item.clone());
    let on_change =
        Callback::new(move |()| saved_prices::keep(&priced, &page.scenario.read_untracked()));
    view! {
        <li>
            <span>
                {if count > 1 { format!("{count} × {name}") } else { name.clone() }}
                <small>{move || row.read().basis.clone()}</small>
            </span>
            <FigureInput
                label=format!("Price of one {name}")
                unit="$ each"
                value=Memo::new(move |_| row.read().each.clone())
                read=Arc::new(move |text, scenario| item.reprice(text, scenario))
                on_change
            />
            <span class="sum">{move || row.read().sum.clone()}</span>
        </li>
    }
}

#[component]
fn PowerRow(power: Memo<Power>) -> impl IntoView {
    let chip = power.get_untracked().chip;
    view! {
        <li>
            <span>"Power under load" <small>{move || power.read().basis.clone()}</small></span>
            <FigureInput
                label=format!("Power of one {}", chip.full_name())
                unit="W each"
                value=Memo::new(move |_| power.read().each.clone())
                read=Arc::new(move |text, scenario| {
                    Ok(Change::Override(Cost::Power, chip.clone(), Cost::Power.parse(text, scenario)?))
                })
            />
            <span class="sum">{move || power.read().sum.clone()}</span>
        </li>
    }
}

type Reader = Arc<dyn Fn(&str, &Scenario) -> Result<Change, ValueError> + Send + Sync>;

/// It belongs to one item for all its life, so what is typed cannot be saved on another. Refused
/// text stays beside its reason.
#[component]
fn FigureInput(
    label: String,
    unit: &'static str,
    value: Memo<String>,
    read: Reader,
    /// Called once the figure is in use. It may have something to say.
    #[prop(optional)]
    on_change: Option<Callback<(), Option<String>>>,
) -> impl IntoView {
    let page = use_page();
    let (problem, set_problem) = signal(String::new());
    let save = move |text: String| -> Result<(), Problem> {
        let change = read(&text, &page.scenario.read_untracked())?;
        Ok(page.try_apply(vec![change])?)
    };
    let commit = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        // The answer above the row may change its height.
        scroll::hold_still(event_target(&event));
        let refusal = save(input.value()).err().map(|Problem(reason)| reason + ".");
        // Chromium also reports a change as a field is removed, by when its signals are gone.
        if let (None, Some(in_use)) = (&refusal, value.try_get_untracked()) {
            input.set_value(&in_use);
        }
        let remark = || on_change?.try_run(())?;
        set_problem.try_set(refusal.or_else(remark).unwrap_or_default());
    };
    view! {
        <span class="figure">
            <input
                type="text"
                inputmode="decimal"
                autocomplete="off"
                aria-label=label
                aria-invalid=move || (!problem.read().is_empty()).to_string()
                prop:value=value
                on:change=commit
            />
            <small aria-hidden="true">{unit}</small>
        </span>
        <span class="problem" role="alert">
            {problem}
        </span>
    }
}

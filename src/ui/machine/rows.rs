//! One group of models, as rows. A row opens in place on the model's formats.

use super::formats::FormatsDetail;
use crate::plan::models::{Group, Ranking};
use crate::report::explorer::request_legend;
use crate::report::machine::{ModelRow, Section, group_name};
use crate::scenario::{Change, OpenRow};
use crate::ui::browser::scroll;
use crate::ui::controls::is_repeat;
use crate::ui::keyed::follow;
use crate::ui::page::use_page;
use crate::ui::report::Legend;
use crate::ui::row::{Column, ColumnHeading, Results};
use leptos::ev::MouseEvent;
use leptos::prelude::*;

#[component]
pub fn GroupRows(ranking: Memo<Ranking>, group: Group) -> impl IntoView {
    let open = use_page().memo(|scenario| scenario.choosing.open_model());
    let (shows_all, set_shows_all) = signal(false);
    let section = Memo::new(move |_| {
        Section::of(&ranking.read(), group, shows_all.get(), open.read().as_deref())
    });
    let row = move |first: ModelRow| {
        let id = first.id.clone();
        let find = move || section.read().rows.iter().find(|row| row.id == id).cloned();
        view! { <OpeningRow ranking row=follow(first, find) /> }
    };
    let has_times = matches!(group, Group::RunsWell | Group::RunsSlowly);
    let legend = move || {
        let Section { is_first, has_queue, .. } = *section.read();
        match is_first || has_queue {
            true => view! { <Legend keys=request_legend(has_queue) has_range=true /> }.into_any(),
            false => {
                view! { <p class="legend">"These bars have a scale of their own."</p> }.into_any()
            }
        }
    };
    let has_more = move || shows_all.get() || section.with(|it| it.rows.len() < it.count);
    let toggle = move |event: MouseEvent| {
        if shows_all.get() {
            scroll::hold_still(event_target(&event));
        }
        set_shows_all.set(!shows_all.get());
    };
    let more = move || match shows_all.get() {
        true => "Show fewer".to_owned(),
        false if section.read().rows.is_empty() => {
            format!("Show {} that cannot do this job", section.read().count)
        }
        false => format!("Show all {}", section.read().count),
    };

    view! {
        <section class="models" hidden=move || section.read().count == 0>
            <div class="columns" hidden=move || section.read().rows.is_empty()>
                <h2>{group_name(group)}</h2>
                {has_times.then(|| view! { {legend} <TimeHeadings /> })}
                <ColumnHeading class="quality" name="Rating" />
            </div>
            <ul class="rows" aria-label=group_name(group) tabindex="-1">
                <For each=move || section.get().rows key=|row| row.id.clone() children=row />
            </ul>
            <Show when=has_more>
                <button
                    class="quiet opens"
                    aria-expanded=move || shows_all.get().to_string()
                    on:click=toggle
                >
                    {more}
                    <span class="unseen">": " {group_name(group)}</span>
                </button>
            </Show>
        </section>
    }
}

#[component]
pub fn TimeHeadings() -> impl IntoView {
    view! {
        <ColumnHeading class="first-word" name="First word" />
        <ColumnHeading class="rate" name="Tokens/s" />
        <ColumnHeading class="total" name="Total" />
        <ColumnHeading class="context" name="Context" />
    }
}

#[component]
fn OpeningRow(ranking: Memo<Ranking>, row: Memo<ModelRow>) -> impl IntoView {
    let (page, model) = (use_page(), StoredValue::new(row.read_untracked().model.clone()));
    let id = row.read_untracked().id.clone();
    let is_open = page.memo(move |scenario| {
        scenario.choosing.open.as_ref().is_some_and(|open| open.model.id == id)
    });
    let toggle = move |event: MouseEvent| {
        if !is_repeat(&event) {
            scroll::hold_still(event_target(&event));
            page.apply([Change::Open((!is_open.get()).then(|| model.with_value(OpenRow::of)))]);
        }
    };
    view! {
        <li class="row" class:open=is_open tabindex="-1">
            <RowButton
                row
                quality="Rating"
                attr:aria-expanded=move || is_open.get().to_string()
                on:click=toggle
            />
            <Show when=move || is_open.get()>
                <FormatsDetail ranking model=model.get_value() />
            </Show>
        </li>
    }
}

/// A model's row or a format's. Its user says what a press does.
#[component]
pub fn RowButton(
    row: Memo<ModelRow>,
    /// The name of the last column.
    quality: &'static str,
) -> impl IntoView {
    let name = move || row.read().name.clone();
    let description_id = || format!("row-{}", row.read_untracked().id);
    let columns = move || {
        let ModelRow { standing, context, quality: figure, .. } = row.get();
        view! {
            <Results standing />
            {context.map(|figure| view! { <Column class="context" name="Context" figure /> })}
            {figure.map(|figure| view! { <Column class="quality" name=quality figure /> })}
        }
    };
    view! {
        <button aria-label=name aria-describedby=description_id()>
            <b class="name">{name}</b>
            <span class="description" id=description_id()>
                <span class="about">{move || row.read().about.clone()}</span>
                {columns}
            </span>
        </button>
    }
}

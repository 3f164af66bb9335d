//! One group of models, as rows. A row opens in place on the model's formats.

use super::formats::FormatsDetail;
use crate::search::Group;
use crate::ui::browser::scroll;
use crate::ui::page::use_page;
use crate::ui::rows::{ColumnHeading, Rows, TimeHeadings, TotalHeading};
use crate::views::machine::{Ranking, Section, group_name};
use leptos::ev::MouseEvent;
use leptos::prelude::*;

#[component]
pub fn GroupRows(ranking: Memo<Ranking>, group: Group) -> impl IntoView {
    let open = use_page().memo(|scenario| scenario.machine.open_model());
    let (shows_all, set_shows_all) = signal(false);
    let section = Memo::new(move |_| {
        Section::of(&ranking.read(), group, shows_all.get(), open.read().as_deref())
    });
    let detail = Callback::new(move |_| {
        open.get().map(|model| view! { <FormatsDetail ranking model /> }).into_any()
    });
    let has_times = matches!(group, Group::RunsWell | Group::RunsSlowly);
    let times = move || {
        view! {
            <TimeHeadings keys=Signal::derive(move || section.read().keys) />
            <TotalHeading />
            <ColumnHeading class="context" name="Context" />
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
            format!("Show {} that cannot do this work", section.read().count)
        }
        false => format!("Show all {}", section.read().count),
    };

    view! {
        <section class="models" hidden=move || section.read().count == 0>
            <div class="columns" hidden=move || section.read().rows.is_empty()>
                <h2>{group_name(group)}</h2>
                {has_times.then(times)}
                <ColumnHeading class="quality" name="Rating" />
            </div>
            <Rows label=group_name(group) rows=Signal::derive(move || section.get().rows) detail />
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

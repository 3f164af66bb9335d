//! A long list that is searched by typing: the ARIA combobox pattern. Nothing is chosen until Enter
//! or a tap, and Enter takes a near match only once the arrow keys have moved to it.

use crate::report::suggestions::Suggestion;
use crate::text::squeezed;
use crate::ui::browser::scroll;
use leptos::ev::KeyboardEvent;
use leptos::html::Input;
use leptos::prelude::*;

const ONLY_NEAR: &str = "Which one do you mean? Choose it, or keep typing.";

#[component]
pub fn Combobox<T>(
    label: &'static str,
    #[prop(optional)] placeholder: &'static str,
    /// The label of what is chosen now, which the field shows until something is typed.
    #[prop(optional, into)]
    chosen: Signal<String>,
    #[prop(into)] search: Callback<String, Vec<Suggestion<T>>>,
    #[prop(into)] on_pick: Callback<T>,
    /// What to say when the search finds nothing.
    nothing_found: &'static str,
) -> impl IntoView
where
    T: Clone + Send + Sync + 'static,
{
    let id = move |suffix: &str| format!("{}-{suffix}", squeezed(label));
    let option_id = move |index: usize| id(&index.to_string());
    let input = NodeRef::<Input>::new();
    let typed = RwSignal::new(None::<String>);
    // `None` while the list is closed.
    let suggestions = RwSignal::new(None::<Vec<Suggestion<T>>>);
    let active = RwSignal::new(None::<usize>);

    let count = move || suggestions.read().as_ref().map(Vec::len);
    let is_listing = move || count().is_some_and(|count| count > 0);
    let activate = move |index: usize| {
        active.set(Some(index));
        scroll::keep_in_view(format!("#{}", option_id(index)));
    };
    let open = move || {
        let found = search.run(typed.get().unwrap_or_default());
        let current = found.iter().position(|suggestion| suggestion.label == *chosen.read());
        if typed.read().is_none() {
            activate(current.unwrap_or(0));
        } else {
            activate(0);
            active.set(found.first().filter(|first| first.is_exact).map(|_| 0));
        }
        suggestions.set(Some(found));
    };
    let status = move || {
        let has_text = typed.read().as_ref().is_some_and(|text| !text.trim().is_empty());
        match suggestions.read().as_ref()?.first() {
            None => Some(nothing_found),
            Some(first) => (has_text && !first.is_exact).then_some(ONLY_NEAR),
        }
    };
    let close = move || {
        typed.set(None);
        suggestions.set(None);
    };
    let select_text = move || {
        input
            .get_untracked()
            .filter(|_| typed.read_untracked().is_none())
            .inspect(|input| input.select());
    };
    let pick = move |index: usize| {
        let picked = suggestions.read().iter().flatten().nth(index).cloned();
        if let Some(suggestion) = picked {
            close();
            on_pick.run(suggestion.value);
            request_animation_frame(move || {
                input.try_get_untracked().flatten().inspect(|input| input.select());
            });
        }
    };
    let press = move |event: KeyboardEvent| {
        match (event.key().as_str(), count()) {
            ("ArrowDown" | "ArrowUp", None) => open(),
            ("ArrowDown", Some(count @ 1..)) => {
                activate(active.get().map_or(0, |at| (at + 1) % count))
            }
            ("ArrowUp", Some(count @ 1..)) => {
                activate((active.get().unwrap_or(0) + count - 1) % count)
            }
            ("Enter", Some(_)) if !event.is_composing() => active.get().into_iter().for_each(pick),
            ("Escape", Some(_)) => close(),
            _ => return,
        }
        event.prevent_default();
    };

    let option = move |(index, Suggestion { label, hint, .. }): (usize, Suggestion<T>)| {
        let is_active = move || (active.get() == Some(index)).to_string();
        view! {
            <li
                id=option_id(index)
                role="option"
                aria-selected=is_active
                on:click=move |_| pick(index)
            >
                <b>{label}</b>
                " "
                <span>{hint}</span>
            </li>
        }
    };
    let options =
        move || suggestions.get().into_iter().flatten().enumerate().map(option).collect_view();

    view! {
        <div class="field combobox">
            <label for=id("input")>{label}</label>
            <input
                id=id("input")
                type="text"
                role="combobox"
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                placeholder=placeholder
                aria-autocomplete="list"
                aria-controls=id("list")
                aria-expanded=move || is_listing().to_string()
                aria-activedescendant=move || active.get().filter(|_| is_listing()).map(option_id)
                prop:value=move || typed.get().unwrap_or_else(|| chosen.get())
                node_ref=input
                on:click=move |_| {
                    select_text();
                    open();
                }
                on:input=move |event| {
                    typed.set(Some(event_target_value(&event)));
                    open();
                }
                on:keydown=press
                on:blur=move |_| close()
            />
            // A press on the list must not take the focus, which would close it before the click.
            <div
                class="found"
                class:open=move || count().is_some()
                on:mousedown=|event| event.prevent_default()
            >
                <p role="status">{status}</p>
                <ul
                    id=id("list")
                    role="listbox"
                    tabindex="-1"
                    aria-label=label
                    hidden=move || !is_listing()
                >
                    {options}
                </ul>
            </div>
        </div>
    }
}

//! A disclosure whose content exists only while it is open.

use leptos::prelude::*;
use web_sys::Element;

#[component]
pub fn Fold(
    #[prop(into)] title: Signal<String>,
    #[prop(optional)] class: &'static str,
    /// It opens whenever this becomes true.
    #[prop(optional, into)]
    opens: Signal<bool>,
    children: ChildrenFn,
) -> impl IntoView {
    let (is_open, set_is_open) = signal(opens.get_untracked());
    Effect::new(move || {
        if opens.get() {
            set_is_open.set(true);
        }
    });
    let toggled =
        move |event| set_is_open.set(event_target::<Element>(&event).has_attribute("open"));
    view! {
        <details class=class open=is_open on:toggle=toggled>
            <summary>{title}</summary>
            <div class="folded">
                <Show when=move || is_open.get()>{children()}</Show>
            </div>
        </details>
    }
}

//! Fields that are read together.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;

/// Fields and a button. Enter submits too.
#[component]
pub fn Form(
    #[prop(into)] button: Signal<&'static str>,
    on_submit: impl Fn() + 'static,
    /// Stands beside the button.
    #[prop(optional, into)]
    aside: ViewFn,
    children: Children,
) -> impl IntoView {
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        on_submit();
    };
    view! {
        <form class="fields" on:submit=submit>
            {children()}
            <div class="buttons">
                <button class="solid">{button}</button>
                {aside.run()}
            </div>
        </form>
    }
}

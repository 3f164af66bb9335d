//! Detect: the chip that the browser draws with, as a proposal to confirm.

use crate::ui::browser::graphics;
use crate::ui::controls::ActionButton;
use crate::ui::page::use_page;
use crate::views::machine::Proposal;
use leptos::prelude::*;

/// The renderer's name, from when it is asked for until a machine is chosen.
#[derive(Clone, Copy)]
pub struct Detection(RwSignal<Option<String>>);

pub fn use_detection() -> Detection {
    let (scenario, renderer) = (use_page().scenario, RwSignal::new(None));
    Effect::watch(move || scenario.track(), move |(), _, _| renderer.set(None), false);
    Detection(renderer)
}

#[component]
pub fn DetectButton(detection: Detection) -> impl IntoView {
    let detect = move |_| detection.0.set(Some(graphics::renderer().unwrap_or_default()));
    view! {
        <button class="plain detect" on:click=detect>
            "Detect"
        </button>
    }
}

#[component]
pub fn Detected(detection: Detection) -> impl IntoView {
    let scenario = use_page().scenario;
    let proposal = move |renderer: String| {
        let Proposal { question, answers } = Proposal::of(&renderer, &scenario.read_untracked());
        let answer = |action| view! { <ActionButton class="pill" action /> };
        view! {
            <p>{question}</p>
            <div class="tags">{answers.into_iter().map(answer).collect_view()}</div>
        }
    };
    view! {
        <div class="detected" role="status">
            {move || detection.0.get().map(proposal)}
        </div>
    }
}

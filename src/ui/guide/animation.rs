//! The prefill and decode animation. It starts paused; the style sheet does the moving, and
//! leaves it out for those who ask for reduced motion.

use crate::report::guide::animation::{self, FRAMES, Role};
use crate::text::figure;
use crate::ui::page::use_page;
use gloo::timers::callback::Interval;
use leptos::prelude::*;

const FRAME_MS: u32 = 2400;

#[component]
pub fn Animation() -> impl IntoView {
    let (index, is_playing) = (RwSignal::new(0), RwSignal::new(false));
    let frame = use_page().memo(move |scenario| animation::frame(scenario, index.get()));
    let advance = move || index.update(|index| *index = (*index + 1) % FRAMES);
    Effect::new(move |_: Option<Option<Interval>>| {
        is_playing.get().then(|| Interval::new(FRAME_MS, advance))
    });
    let step = move |_| {
        is_playing.set(false);
        advance();
    };
    let is_prefill = move || frame.read().is_prefill;
    let token = |(word, role)| view! { <span class=class(role)>{word}</span> };

    view! {
        <div class="animation" class:running=is_playing class:prefill=is_prefill>
            <p class="tokens">{move || frame.get().tokens.into_iter().map(token).collect_view()}</p>
            <div class="machine" aria-hidden="true">
                <span class="store">"Weights in memory"</span>
                <span class="bus"></span>
                <span class="units">
                    {move || if is_prefill() { "6 tokens share them" } else { "1 token uses them" }}
                </span>
            </div>
            <Gauge
                name="Memory bus"
                hue="bandwidth"
                share=Signal::derive(move || frame.read().bus)
            />
            <Gauge
                name="Math units"
                hue="compute"
                share=Signal::derive(move || frame.read().math)
            />
            <p class="caption" aria-live=move || if is_playing.get() { "off" } else { "polite" }>
                {move || frame.get().caption}
            </p>
            <p class="note">{move || frame.get().basis}</p>
            <div class="buttons">
                <button
                    class="solid"
                    on:click=move |_| is_playing.update(|is_playing| *is_playing = !*is_playing)
                >
                    {move || if is_playing.get() { "Pause" } else { "Play" }}
                </button>
                <button class="plain" on:click=step>
                    "Step"
                </button>
            </div>
        </div>
    }
}

#[component]
fn Gauge(name: &'static str, hue: &'static str, share: Signal<f64>) -> impl IntoView {
    view! {
        <div class="gauge">
            <b class=hue>{name}</b>
            <span class="meter">
                <i class=hue style:width=move || format!("{}%", share.get() * 100.0)></i>
            </span>
            <span>{move || format!("{} busy", figure::percent(share.get()))}</span>
        </div>
    }
}

fn class(role: Role) -> &'static str {
    match role {
        Role::Cached => "cached",
        Role::Sharing => "sharing",
        Role::New => "new",
        Role::Unwritten => "unwritten",
    }
}

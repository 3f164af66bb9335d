//! The prefill and decode animation. It starts paused; the style sheet does the moving, and
//! leaves it out for those who ask for reduced motion.

use super::app::App;
use super::browser::observe;
use super::view::control::button;
use crate::report::guide::animation::{self, FRAMES, Frame, Role};
use crate::text::figure;
use gloo::timers::callback::Interval;
use leptos::prelude::*;

const FRAME_MS: u32 = 2400;

pub fn animation(app: App) -> AnyView {
    let node = NodeRef::new();
    let visible = observe::on_screen(node);
    let (index, playing) = (RwSignal::new(0), RwSignal::new(false));
    let advance = move || index.update(|index| *index = (*index + 1) % FRAMES);
    let running = move || playing.get() && visible.get();
    Effect::new(move |_: Option<Option<Interval>>| {
        running().then(|| Interval::new(FRAME_MS, advance))
    });
    let picture = move || {
        let seen = app.shows(visible);
        let scenario = if seen { app.scenario.get() } else { app.scenario.get_untracked() };
        picture(animation::frame(&scenario, index.get()), playing.get())
    };
    let step = move || {
        playing.set(false);
        advance();
    };
    view! {
        <div class=move || if running() { "animation running" } else { "animation" } node_ref=node>
            {picture}
            <div class="transport">
                <button type="button" class="solid" on:click=move |_| playing.update(|on| *on = !*on)>
                    {move || if playing.get() { "Pause" } else { "Play" }}
                </button>
                {button("Step", "plain", step)}
            </div>
        </div>
    }
    .into_any()
}

fn picture(frame: Frame, playing: bool) -> AnyView {
    let token = |&(word, role): &(&'static str, Role)| {
        let class = match role {
            Role::Cached => "cached",
            Role::Sharing => "sharing",
            Role::New => "new",
            Role::Unwritten => "unwritten",
        };
        view! { <span class=class>{word}</span> }
    };
    let gauge = |name: &'static str, hue: &'static str, share: f64| {
        view! {
            <div class="gauge">
                <b class=hue>{name}</b>
                <span class="meter"><i class=hue style:width=format!("{}%", share * 100.0)></i></span>
                <span>{format!("{} busy", figure::percent(share))}</span>
            </div>
        }
    };
    view! {
        <div class=if frame.is_prefill { "pass prefill" } else { "pass decode" }>
            <p class="tokens">{frame.tokens.iter().map(token).collect_view()}</p>
            <div class="machine" aria-hidden="true">
                <span class="store">"Weights in memory"</span>
                <span class="bus"></span>
                <span class="units">{if frame.is_prefill { "6 tokens share them" } else { "1 token uses them" }}</span>
            </div>
            {gauge("Memory bus", "bandwidth", frame.bus)}
            {gauge("Math units", "compute", frame.math)}
            <p class="told" aria-live=if playing { "off" } else { "polite" }>{frame.caption}</p>
            <p class="note">{frame.basis}</p>
        </div>
    }
    .into_any()
}

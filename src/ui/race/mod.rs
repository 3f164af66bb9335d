//! Watch it: machines or models answer the same request side by side, in real time.

mod clock;

use crate::report::race::{Lane, Race, Stage, stopwatch};
use crate::ui::browser::scroll;
use crate::ui::controls::{Choice, Segmented};
use crate::ui::keyed::follow;
use crate::ui::messages::Announcement;
use crate::ui::report::Track;
use clock::Clock;
use leptos::prelude::*;

#[component]
pub fn RaceTrack(race: Memo<Race>, on_close: Callback<()>) -> impl IntoView {
    let clock = Clock::start(Signal::derive(move || race.read().length()));
    // Other times make another race.
    Effect::watch(move || race.track(), move |(), _, _| clock.replay(), false);
    scroll::keep_in_view(".race".into());

    let pace = move || match clock.speed() {
        1 => "in real time".to_owned(),
        speed => format!("sped up {speed}×"),
    };
    let lane = move |first: Lane| {
        let id = first.id.clone();
        let find = move || race.read().lanes.iter().find(|lane| lane.id == id).cloned();
        view! { <LaneView lane=follow(first, find) clock /> }
    };

    view! {
        <section class="race" aria-labelledby="race-title">
            <h2 id="race-title" class="unseen">
                "The race"
            </h2>
            <div class="transport">
                <p class="clock" class:sped-up=move || clock.speed() != 1>
                    <b role="timer">{move || stopwatch(clock.elapsed())}</b>
                    " "
                    <span>{pace}</span>
                </p>
                <Segmented
                    label="Playback speed"
                    choices=Choice::list([(1, "1×"), (10, "10×"), (100, "100×")])
                    value=Signal::derive(move || clock.speed())
                    on_change=move |speed| clock.set_speed(speed)
                />
                <div class="buttons">
                    <button
                        class="plain"
                        on:click=move |_| {
                            if clock.is_over() { clock.replay() } else { clock.pause_or_play() }
                        }
                    >
                        {move || if clock.is_playing() { "Pause" } else { "Play" }}
                    </button>
                    <button class="plain" on:click=move |_| clock.replay()>
                        "Replay"
                    </button>
                    <button class="plain" on:click=move |_| on_close.run(())>
                        "Close"
                    </button>
                </div>
            </div>
            <ul class="lanes">
                <For each=move || race.get().lanes key=|lane| lane.id.clone() children=lane />
            </ul>
            <p class="note">
                "Sample text at each estimated pace; no model is running. "
                {move || race.get().absent}
            </p>
            <Announcement text=Memo::new(move |_| race.read().news(clock.elapsed())) />
        </section>
    }
}

#[component]
fn LaneView(lane: Memo<Lane>, clock: Clock) -> impl IntoView {
    let progress = Memo::new(move |_| lane.read().at(clock.elapsed()));
    let class = move || match progress.read().stage {
        Stage::Reading => "reading",
        Stage::Writing => "writing",
        Stage::Done => "done",
    };
    view! {
        <li class=class>
            <b class="name">{move || lane.get().name}</b>
            <span class="status">{move || progress.read().status.clone()}</span>
            {move || view! { <Track stripes=progress.read().bar.clone() /> }}
            // The same words stream in every lane, and would drown a screen reader.
            <div class="stream" aria-hidden="true">
                <p>{move || progress.read().text.clone()}</p>
            </div>
        </li>
    }
}

//! A diagram as SVG, and the clock of one that moves.

use crate::chart::Align;
use crate::report::Hue;
use crate::ui::browser::media;
use crate::views::guide::diagram::{Diagram, Shape, WIDTH};
use crate::views::guide::pictures::SLICES;
use gloo_timers::callback::Interval;
use leptos::ev;
use leptos::html::Figure;
use leptos::prelude::*;

const FRAME_MS: u32 = 60;
const FRAMES_A_PASS: f64 = 28.0;

#[component]
pub fn DiagramView(diagram: Signal<Diagram>) -> impl IntoView {
    let diagram = Memo::new(move |_| diagram.get());
    view! {
        <svg
            class="diagram"
            role="img"
            aria-label=move || diagram.read().description.clone()
            viewBox=move || format!("0 0 {WIDTH} {}", diagram.read().height)
        >
            {move || diagram.get().shapes.into_iter().map(shape).collect_view()}
        </svg>
    }
}

fn shape(shape: Shape) -> AnyView {
    match shape {
        Shape::Block { at: (x, y), size: (width, height), hue, fill } => {
            let (class, radius) =
                (format!("{} {}", hue.name(), <&str>::from(fill)), (height / 5.0).min(4.0));
            view! { <rect class=class x=x y=y width=width height=height rx=radius /> }.into_any()
        }
        Shape::Line { from, to, hue } => {
            view! { <line class=hue.name() x1=from.0 y1=from.1 x2=to.0 y2=to.1 /> }.into_any()
        }
        Shape::Label { at: (x, y), align, hue, text } => {
            let anchor = match align {
                Align::Left => "start",
                Align::Centre => "middle",
                Align::Right => "end",
            };
            view! { <text class=hue.map_or("on-lit", Hue::name) x=x y=y text-anchor=anchor>{text}</text> }.into_any()
        }
    }
}

/// Pause and Step, for a `time` in passes. It runs only while `figure` is on screen, and starts
/// paused for those who ask for reduced motion.
#[component]
pub fn Playback(time: RwSignal<f64>, figure: NodeRef<Figure>) -> impl IntoView {
    let (is_playing, is_on_screen) =
        (RwSignal::new(!media::prefers_reduced_motion()), RwSignal::new(false));
    let look = move || {
        let frame = figure.get_untracked().map(|figure| figure.get_bounding_client_rect());
        let height = window().inner_height().ok().and_then(|it| it.as_f64()).unwrap_or(0.0);
        is_on_screen.set(frame.is_some_and(|frame| frame.bottom() > 0.0 && frame.top() < height));
    };
    let listeners = [
        window_event_listener(ev::scroll, move |_| look()),
        window_event_listener(ev::resize, move |_| look()),
    ];
    on_cleanup(move || listeners.into_iter().for_each(|listener| listener.remove()));
    Effect::watch(move || figure.track(), move |(), _, _| look(), true);

    let runs = Memo::new(move |_| is_playing.get() && is_on_screen.get());
    let advance = move || time.update(|time| *time += 1.0 / FRAMES_A_PASS);
    // The effect holds the interval, and drops it when it runs again or is disposed.
    Effect::new(move |_: Option<Option<Interval>>| {
        runs.get().then(|| Interval::new(FRAME_MS, advance))
    });
    // A step goes to the next token, and to another slice of the weights.
    let step = move |_| {
        is_playing.set(false);
        time.update(|time| {
            *time = time.floor() + 1.0 + (time.fract() + 1.0 / f64::from(SLICES)).fract()
        });
    };
    view! {
        <div class="playback">
            <button class="pill" on:click=move |_| is_playing.update(|it| *it = !*it)>
                {move || if is_playing.get() { "Pause" } else { "Play" }}
            </button>
            <button class="pill" on:click=step>"Step"</button>
        </div>
    }
}

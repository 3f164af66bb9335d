//! The race's clock. Its time is read from the browser's, so a slow or hidden tab loses none.

use crate::ui::browser::media;
use crate::units::Seconds;
use gloo_timers::callback::Interval;
use leptos::prelude::*;

/// How often the race is redrawn, and how often for those who ask for reduced motion.
const TICK_MS: u32 = 40;
const CALM_TICK_MS: u32 = 1000;

#[derive(Clone, Copy)]
pub struct Clock {
    elapsed: RwSignal<Seconds>,
    is_playing: RwSignal<bool>,
    /// Seconds of the race for each real one.
    speed: RwSignal<u32>,
    /// The browser's time when `elapsed` was last brought up to date.
    read_at: StoredValue<Seconds>,
    length: Signal<Seconds>,
}

impl Clock {
    /// It plays from zero, and stops at `length`.
    pub fn start(length: Signal<Seconds>) -> Self {
        let clock = Self {
            elapsed: RwSignal::default(),
            is_playing: RwSignal::new(true),
            speed: RwSignal::new(1),
            read_at: StoredValue::new(now()),
            length,
        };
        let tick = if media::prefers_reduced_motion() { CALM_TICK_MS } else { TICK_MS };
        // The effect holds the interval, and drops it when it runs again or is disposed.
        Effect::new(move |_: Option<Option<Interval>>| {
            clock.is_playing.get().then(|| Interval::new(tick, move || clock.catch_up()))
        });
        clock
    }

    pub fn elapsed(self) -> Seconds {
        self.elapsed.get()
    }

    pub fn is_playing(self) -> bool {
        self.is_playing.get()
    }

    pub fn is_over(self) -> bool {
        self.elapsed.get() >= self.length.get()
    }

    pub fn speed(self) -> u32 {
        self.speed.get()
    }

    pub fn set_speed(self, speed: u32) {
        self.catch_up();
        self.speed.set(speed);
    }

    pub fn pause_or_play(self) {
        self.catch_up();
        self.is_playing.update(|is_playing| *is_playing = !*is_playing);
    }

    pub fn replay(self) {
        self.read_at.set_value(now());
        self.elapsed.set(Seconds(0.0));
        self.is_playing.set(true);
    }

    fn catch_up(self) {
        let Some(read_at) = self.read_at.try_get_value() else { return };
        let now = now();
        self.read_at.set_value(now);
        if self.is_playing.get_untracked() {
            let length = self.length.get_untracked();
            let passed = (now - read_at) * f64::from(self.speed.get_untracked());
            let elapsed = (self.elapsed.get_untracked() + passed).min(length);
            self.elapsed.set(elapsed);
            if elapsed >= length {
                self.is_playing.set(false);
            }
        }
    }
}

fn now() -> Seconds {
    Seconds::from_millis(window().performance().map_or(0.0, |performance| performance.now()))
}

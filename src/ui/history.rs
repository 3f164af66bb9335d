//! The browser's history. A change enters it at once, so Back always undoes the last one.

use super::browser::address;
use leptos::prelude::*;
use std::time::Duration;

/// A slide ends after this long without a move. Safari allows 100 writes in 30 seconds, and a
/// slide makes two.
const REST: Duration = Duration::from_millis(700);

#[derive(Clone, Copy, Default)]
pub struct History {
    slide: StoredValue<Option<Slide>>,
}

/// A slider on the move. Its first move made an entry, which is brought up to date at its end.
struct Slide {
    link: String,
    timer: Option<TimeoutHandle>,
}

impl Drop for Slide {
    fn drop(&mut self) {
        self.timer.inspect(TimeoutHandle::clear);
    }
}

impl History {
    pub fn add(self, link: &str) {
        self.end_slide();
        if link != address::link() {
            address::push(link);
        }
    }

    pub fn slide_to(self, link: String) {
        if self.slide.read_value().is_none() {
            self.add(&link);
        }
        let timer = set_timeout_with_handle(move || self.end_slide(), REST).ok();
        self.slide.set_value(Some(Slide { link, timer }));
    }

    /// Brings the slide's entry up to date, and lets the slide go on.
    pub fn save_slide(self) {
        if let Some(slide) = &*self.slide.read_value() {
            address::replace(&slide.link);
        }
    }

    pub fn end_slide(self) {
        self.save_slide();
        self.abandon_slide();
    }

    /// For when Back or Forward has left the slide's entry.
    pub fn abandon_slide(self) {
        self.slide.set_value(None);
    }
}

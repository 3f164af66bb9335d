//! The browser's history. A change enters it at once, so Back always undoes the last one. The address
//! holds the view on screen, and the entry's state holds every view, so a reload loses none.

use super::browser::address::{self, Entry};
use crate::scenario::Anchor;
use leptos::prelude::*;
use std::time::Duration;

/// After this long without a move, a slide is written to the address, and ends unless a pointer
/// holds it. Safari allows 100 writes in 30 seconds, and a slide makes two.
const REST: Duration = Duration::from_millis(700);

#[derive(Clone, Copy)]
pub struct History {
    /// Gives the entry for the scenario as it is.
    entry: Callback<(), Entry>,
    slide: StoredValue<Option<Slide>>,
    is_held: StoredValue<bool>,
}

/// A slider on the move. Its first move made an entry, which is brought up to date at its end.
struct Slide(Option<TimeoutHandle>);

impl Drop for Slide {
    fn drop(&mut self) {
        self.0.inspect(TimeoutHandle::clear);
    }
}

impl History {
    pub fn new(entry: Callback<(), Entry>) -> Self {
        Self { entry, slide: StoredValue::default(), is_held: StoredValue::default() }
    }

    /// Call [`Self::end_slide`] before the change, and this after it.
    pub fn add(self) {
        let entry = self.entry.run(());
        if entry.link == address::link() { address::replace(&entry) } else { address::push(&entry) }
    }

    /// Brings the current entry up to date, with `anchor` in its address if that can be kept.
    pub fn amend(self, anchor: Option<Anchor>) {
        let Entry { link, state } = self.entry.run(());
        address::replace(&Entry {
            link: anchor.map_or(link.clone(), |anchor| anchor.added_to(link)),
            state,
        });
    }

    pub fn slide(self) {
        if self.slide.read_value().is_none() {
            self.add();
        }
        self.slide
            .set_value(Some(Slide(set_timeout_with_handle(move || self.rest_slide(), REST).ok())));
    }

    /// A pointer has taken hold of a slider. Its drag is one step, however long it pauses.
    pub fn hold_slide(self) {
        self.end_slide();
        self.is_held.set_value(true);
    }

    pub fn release_slide(self) {
        self.is_held.set_value(false);
        self.end_slide();
    }

    /// Ends a slide by keyboard. A drag goes on, also as the slider before it loses the focus.
    pub fn rest_slide(self) {
        if self.is_held.get_value() { self.save_slide() } else { self.end_slide() }
    }

    /// Brings the slide's entry up to date, and lets the slide go on.
    pub fn save_slide(self) {
        if self.slide.read_value().is_some() {
            self.amend(None);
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

//! Searches in slices, so that the page is never held up for long.

use crate::search::{BuySearch, Buyer, Searching};
use crate::ui::browser::scroll;
use leptos::prelude::*;
use std::sync::Arc;
use std::time::Duration;

/// In milliseconds. A quick search is done within one slice, and so before the page is drawn.
const SLICE: f64 = 40.0;

#[derive(Clone, Copy)]
pub struct Search {
    /// The last that was finished.
    pub found: RwSignal<Option<Arc<BuySearch>>>,
    pub is_busy: RwSignal<bool>,
    /// The one under way.
    searching: StoredValue<Option<Searching>, LocalStorage>,
}

pub fn use_search(buyer: Memo<Buyer>) -> Search {
    let search = Search {
        found: RwSignal::new(None),
        is_busy: RwSignal::new(false),
        searching: StoredValue::new_local(None),
    };
    Effect::new(move || {
        let was_idle = search.searching.write_value().replace(Searching::of(buyer.get())).is_none();
        if was_idle {
            search.go_on();
        }
    });
    search
}

impl Search {
    fn go_on(self) {
        // The view may have been left since the last slice.
        let Some(mut searching) = self.searching.try_update_value(Option::take).flatten() else {
            return;
        };
        let until = js_sys::Date::now() + SLICE;
        let mut steps =
            std::iter::from_fn(|| (js_sys::Date::now() < until).then(|| searching.step()));
        let found = steps.find_map(|found| found);
        self.is_busy.set(found.is_none());
        if found.is_some() {
            document().active_element().into_iter().for_each(scroll::hold_still);
            self.found.set(found);
        } else {
            self.searching.set_value(Some(searching));
            set_timeout(move || self.go_on(), Duration::ZERO);
        }
    }
}

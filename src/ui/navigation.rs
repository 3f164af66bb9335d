//! Opening links without loading the page again: the address, Back and Forward, and the examples
//! in the guide.

use super::browser::{address, scroll};
use super::page::{Page, use_page};
use crate::scenario::link::{Entrance, Notice, Opened};
use crate::scenario::{Anchor, Change, Scenario};
use leptos::ev::{self, MouseEvent};
use leptos::prelude::*;

use web_sys::Element;

/// Opens the address, and follows it from then on. Gives the place that it names, if it names one.
pub fn use_navigation() -> Option<Anchor> {
    let page = use_page();
    scroll::take_over_restoration();
    window_event_listener(ev::popstate, move |_| open_address(page).into_iter().for_each(reveal));
    window_event_listener(ev::click, move |event| follow_link(page, &event));
    open_address(page)
}

/// Whether a click on a link asks for this tab, and not for a new one.
pub fn is_plain_click(event: &MouseEvent) -> bool {
    !(event.ctrl_key() || event.meta_key() || event.shift_key() || event.alt_key())
}

fn open(link: &str, over: &Scenario) -> Opened {
    over.open_over(link, Entrance::AsNamed).unwrap_or_else(|refusal| Opened {
        scenario: over.clone(),
        notices: vec![Notice::from(refusal)],
        ..Opened::default()
    })
}

fn open_address(page: Page) -> Option<Anchor> {
    page.history.abandon_slide();
    let remembered = address::state().and_then(|state| Scenario::from_links(state.lines()).ok());
    let opened =
        open(&address::link(), &remembered.unwrap_or_else(|| page.scenario.get_untracked()));
    let (anchor, is_whole) = (opened.anchor, opened.notices.is_empty());
    page.open(opened);
    // A link that was not read whole stays in the address bar, to be mended.
    if is_whole {
        page.history.amend(anchor);
    }
    anchor
}

pub fn reveal(anchor: Anchor) {
    scroll::reveal(format!("#{}", anchor.id));
}

fn follow_link(page: Page, event: &MouseEvent) {
    let link = event_target::<Element>(event).closest("a[href^='?'], a[href^='#']").ok().flatten();
    let Some(href) = link.and_then(|link| link.get_attribute("href")) else { return };
    if event.default_prevented() || !is_plain_click(event) {
        return;
    }
    event.prevent_default();
    if let Some(anchor) = href.strip_prefix('#').and_then(Anchor::find) {
        page.apply([Change::View(anchor.view)]);
        page.history.amend(Some(anchor));
        reveal(anchor);
    } else {
        let before = page.scenario.get_untracked();
        page.history.end_slide();
        // Back then returns to this very place, and not to the section that the address named.
        page.history.amend(None);
        page.open(open(&href, &before));
        page.history.add();
        page.offer_undo(before);
        page.reveal_result();
    }
}

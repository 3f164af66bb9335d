//! Opening links without loading the page again: the address, Back and Forward, and the examples
//! in the guide.

use super::browser::{address, scroll};
use super::lazy::{LazyCode, use_loader};
use super::page::{Page, use_page};
use crate::scenario::link::{self, ImportReader, Notice, Opened};
use crate::scenario::{Anchor, Change, Scenario};
use leptos::ev::{self, MouseEvent};
use leptos::prelude::*;
use web_sys::Element;

/// What an address needs the lazy code for.
#[derive(Clone, Copy, PartialEq)]
enum Unfinished {
    Imports,
    Anchor(Anchor),
}

/// Gives whether the address has been read. One with imports has to wait for the lazy code.
pub fn use_navigation() -> Memo<bool> {
    let (page, code) = (use_page(), use_loader().code);
    let unfinished = RwSignal::new(open_address(page, None));
    Effect::new(move || match (code.get(), unfinished.get()) {
        (code @ Some(_), Some(Unfinished::Imports)) => unfinished.set(open_address(page, code)),
        // Someone who has begun to scroll or type is left alone.
        (Some(_), Some(Unfinished::Anchor(anchor))) if scroll::is_untouched() => reveal(anchor),
        _ => {}
    });
    scroll::take_over_restoration();
    window_event_listener(ev::popstate, move |_| {
        let left = open_address(page, code.get_untracked());
        match left {
            Some(Unfinished::Anchor(anchor)) => reveal(anchor),
            _ => unfinished.set(left),
        }
    });
    window_event_listener(ev::click, move |event| follow_link(page, code.get_untracked(), &event));
    Memo::new(move |_| unfinished.get() != Some(Unfinished::Imports))
}

/// Whether a click on a link asks for this tab, and not for a new one.
pub fn is_plain_click(event: &MouseEvent) -> bool {
    !(event.ctrl_key() || event.meta_key() || event.shift_key() || event.alt_key())
}

fn open(link: &str, code: Option<LazyCode>) -> Opened {
    let read_imports =
        code.map_or::<ImportReader, _>(|_| Default::default(), |code| code.read_imports);
    Scenario::open_with(link, read_imports).unwrap_or_else(|refusal| Opened {
        notices: vec![Notice::from(refusal)],
        ..Opened::default()
    })
}

fn open_address(page: Page, code: Option<LazyCode>) -> Option<Unfinished> {
    page.history.abandon_slide();
    let link = address::link();
    if code.is_none() && link::has_imports(&link) {
        return Some(Unfinished::Imports);
    }
    let opened = open(&link, code);
    // A link that was not read whole stays in the address bar, to be mended.
    if opened.notices.is_empty() {
        address::replace(&opened.scenario.link());
    }
    let anchor = opened.anchor;
    page.open(opened);
    anchor.map(Unfinished::Anchor)
}

fn reveal(anchor: Anchor) {
    scroll::reveal(format!("#{}", anchor.id));
}

fn follow_link(page: Page, code: Option<LazyCode>, event: &MouseEvent) {
    let link = event_target::<Element>(event).closest("a[href^='?'], a[href^='#']").ok().flatten();
    let Some(href) = link.and_then(|link| link.get_attribute("href")) else { return };
    if event.default_prevented() || !is_plain_click(event) {
        return;
    }
    event.prevent_default();
    if let Some(anchor) = href.strip_prefix('#').and_then(Anchor::find) {
        page.apply([Change::View(anchor.view)]);
        reveal(anchor);
    } else {
        let opened = open(&href, code);
        page.history.add(&opened.scenario.link());
        page.open(opened);
        page.reveal_result();
    }
}

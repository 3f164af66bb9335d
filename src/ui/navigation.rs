//! Opening links without loading the page again: the address, Back and Forward, and the examples
//! in the guide.

use super::browser::{address, scroll};
use super::lazy::{Loader, use_loader};
use super::page::{Page, use_page};
use crate::scenario::link::{self, Notice, Opened};
use crate::scenario::{Anchor, Change, Scenario};
use leptos::ev::{self, MouseEvent};
use leptos::prelude::*;
use link::Entrance;
use web_sys::Element;

/// What an address has to wait for a later file for.
#[derive(Clone, Copy, PartialEq)]
enum Unfinished {
    /// It names something that the first rows lack.
    Lists,
    Imports,
    Anchor(Anchor),
}

/// Gives whether the address has been read.
pub fn use_navigation() -> Memo<bool> {
    let (page, loader) = (use_page(), use_loader());
    let unfinished = RwSignal::new(open_address(page, loader));
    Effect::new(move || match (loader.has_lists.get(), loader.code.get(), unfinished.get()) {
        (true, _, Some(Unfinished::Lists)) | (_, Some(_), Some(Unfinished::Imports)) => {
            unfinished.set(open_address(page, loader));
        }
        // Someone who has begun to scroll or type is left alone.
        (_, Some(_), Some(Unfinished::Anchor(anchor))) if scroll::is_untouched() => reveal(anchor),
        _ => {}
    });
    scroll::take_over_restoration();
    window_event_listener(ev::popstate, move |_| match open_address(page, loader) {
        Some(Unfinished::Anchor(anchor)) => reveal(anchor),
        left => unfinished.set(left),
    });
    window_event_listener(ev::click, move |event| follow_link(page, loader, &event));
    Memo::new(move |_| !matches!(unfinished.get(), Some(Unfinished::Lists | Unfinished::Imports)))
}

/// Whether a click on a link asks for this tab, and not for a new one.
pub fn is_plain_click(event: &MouseEvent) -> bool {
    !(event.ctrl_key() || event.meta_key() || event.shift_key() || event.alt_key())
}

fn open(link: &str, over: &Scenario, loader: Loader) -> Opened {
    over.open_over(link, Entrance::AsNamed, loader.import_reader()).unwrap_or_else(|refusal| {
        Opened { scenario: over.clone(), notices: vec![Notice::from(refusal)], ..Opened::default() }
    })
}

fn open_address(page: Page, loader: Loader) -> Option<Unfinished> {
    page.history.abandon_slide();
    let (link, state) = (address::link(), address::state().unwrap_or_default());
    if loader.code.get_untracked().is_none() && state.lines().chain([&*link]).any(link::has_imports)
    {
        return Some(Unfinished::Imports);
    }
    let others = match Scenario::from_links(state.lines(), loader.import_reader()) {
        Ok(scenario) if !state.is_empty() => scenario,
        _ => page.scenario.get_untracked(),
    };
    let opened = open(&link, &others, loader);
    let may_name_more = !opened.notices.is_empty() || !state.is_empty();
    if may_name_more && !loader.has_lists.get_untracked() {
        loader.hurry_lists();
        return Some(Unfinished::Lists);
    }
    let (anchor, is_whole) = (opened.anchor, opened.notices.is_empty());
    page.open(opened);
    // A link that was not read whole stays in the address bar, to be mended.
    if is_whole {
        page.history.amend(anchor);
    }
    anchor.map(Unfinished::Anchor)
}

fn reveal(anchor: Anchor) {
    scroll::reveal(format!("#{}", anchor.id));
}

fn follow_link(page: Page, loader: Loader, event: &MouseEvent) {
    let link = event_target::<Element>(event).closest("a[href^='?'], a[href^='#']").ok().flatten();
    let Some(href) = link.and_then(|link| link.get_attribute("href")) else { return };
    if event.default_prevented() || !is_plain_click(event) {
        return;
    }
    // Until the lists are here, the browser follows an example's link as it would any other.
    if href.starts_with('?') && !loader.has_lists.get_untracked() {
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
        page.open(open(&href, &before, loader));
        page.history.add();
        page.offer_undo(before);
        page.reveal_result();
    }
}

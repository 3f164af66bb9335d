//! The styles of the parts that load later. They travel in the same file as those parts' code, so
//! neither is ever on screen without the other.

use leptos::prelude::document;
use leptos::web_sys::CssStyleSheet;
use leptos::web_sys::js_sys::Array;

const LATER: &str = concat!(
    include_str!("../../../style/later/guide.css"),
    include_str!("../../../style/later/own.css"),
    include_str!("../../../style/later/buy.css"),
    include_str!("../../../style/later/race.css"),
    include_str!("../../../style/later/share.css"),
    include_str!("../../../style/later/tables.css"),
    include_str!("../../../style/later/try-it-detail.css"),
    include_str!("../../../style/later/wide-rows.css"),
    include_str!("../../../style/later/my-machine.css"),
);

pub fn adopt_later_styles() {
    if let Ok(sheet) = CssStyleSheet::new()
        && sheet.replace_sync(LATER).is_ok()
    {
        document().set_adopted_style_sheets(&Array::of1(&sheet));
    }
}

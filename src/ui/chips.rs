//! Chips: the FLOPs-per-byte chart and its table.

use super::app::App;
use super::view::control::{Binding, radios};
use super::view::live;
use crate::report::chips;
use leptos::prelude::*;

const SCOPES: [(&str, &str); 2] = [("chosen", "Your chips"), ("all", "Whole catalog")];

pub fn chips(app: App) -> AnyView {
    let scope = Binding::local("chosen");
    let report = live(app, move |scenario| chips::report(scenario, *scope.value.read() == "all"));
    vec![radios("Show", &SCOPES, scope), report].into_any()
}

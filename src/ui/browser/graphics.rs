//! The name that the browser gives its graphics chip.

use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::{
    HtmlCanvasElement, WebGlContextAttributes, WebGlPowerPreference, WebGlRenderingContext,
    WebglDebugRendererInfo,
};

/// `None` where WebGL is off, or keeps the name to itself.
pub fn renderer() -> Option<String> {
    // A laptop with two chips may otherwise answer with the weaker.
    let options = WebGlContextAttributes::new();
    options.set_power_preference(WebGlPowerPreference::HighPerformance);
    let canvas: HtmlCanvasElement = document().create_element("canvas").ok()?.unchecked_into();
    let context = canvas.get_context_with_context_options("webgl", &options).ok()??;
    let context: WebGlRenderingContext = context.unchecked_into();
    context.get_extension("WEBGL_debug_renderer_info").ok()??;
    context.get_parameter(WebglDebugRendererInfo::UNMASKED_RENDERER_WEBGL).ok()?.as_string()
}

//! Saving text and pictures as files.

use gloo::timers::callback::Timeout;
use leptos::prelude::document;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, BlobPropertyBag, CanvasRenderingContext2d, HtmlAnchorElement, HtmlCanvasElement,
    HtmlImageElement, Url,
};

pub const SVG: &str = "image/svg+xml";
pub const CSV: &str = "text/csv;charset=utf-8";
pub const JSON: &str = "application/json";

/// Pixels in a PNG for each pixel of its chart.
const SHARPNESS: u32 = 2;
const KEEP_ADDRESS_MS: u32 = 30_000;

fn address_of(text: &str, media_type: &str) -> Result<String, JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    let blob =
        Blob::new_with_str_sequence_and_options(&js_sys::Array::of1(&text.into()), &options)?;
    let address = Url::create_object_url_with_blob(&blob)?;
    let held = address.clone();
    Timeout::new(KEEP_ADDRESS_MS, move || drop(Url::revoke_object_url(&held))).forget();
    Ok(address)
}

fn save(name: &str, address: &str) -> Result<(), JsValue> {
    let anchor: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    anchor.set_href(address);
    anchor.set_download(name);
    anchor.click();
    Ok(())
}

fn refused(_: JsValue) -> String {
    "The browser would not make that file.".into()
}

pub fn text(name: &str, media_type: &str, text: &str) -> Result<(), String> {
    address_of(text, media_type).and_then(|address| save(name, &address)).map_err(refused)
}

pub async fn png(name: &str, svg: &str) -> Result<(), String> {
    rasterize(svg).await.and_then(|address| save(name, &address)).map_err(refused)
}

async fn rasterize(svg: &str) -> Result<String, JsValue> {
    let image = HtmlImageElement::new()?;
    image.set_src(&address_of(svg, SVG)?);
    JsFuture::from(image.decode()).await?;
    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    let (width, height) = (image.natural_width() * SHARPNESS, image.natural_height() * SHARPNESS);
    canvas.set_width(width);
    canvas.set_height(height);
    let context: CanvasRenderingContext2d =
        canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    context.draw_image_with_html_image_element_and_dw_and_dh(
        &image,
        0.0,
        0.0,
        width.into(),
        height.into(),
    )?;
    canvas.to_data_url()
}

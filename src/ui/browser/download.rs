//! Saving text and pictures as files.

use gloo_file::{Blob, ObjectUrl};
use gloo_timers::callback::Timeout;
use leptos::prelude::document;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{CanvasRenderingContext2d, HtmlAnchorElement, HtmlCanvasElement, HtmlImageElement};

pub const SVG: &str = "image/svg+xml";
pub const CSV: &str = "text/csv;charset=utf-8";
pub const JSON: &str = "application/json";

/// Pixels in a PNG for each pixel of its chart.
const PNG_SCALE: u32 = 2;
/// How long the browser has to start a download before its object URL is revoked.
const URL_LIFETIME_MS: u32 = 30_000;

#[derive(Debug, thiserror::Error)]
#[error("The browser would not make that file.")]
pub struct DownloadError;

fn object_url(text: &str, media_type: &str) -> ObjectUrl {
    Blob::new_with_options(text, Some(media_type)).into()
}

fn save(name: &str, address: &str) -> Result<(), JsValue> {
    let anchor: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    anchor.set_href(address);
    anchor.set_download(name);
    anchor.click();
    Ok(())
}

pub fn text(name: &str, media_type: &str, text: &str) -> Result<(), DownloadError> {
    let url = object_url(text, media_type);
    save(name, &url).map_err(|_| DownloadError)?;
    Timeout::new(URL_LIFETIME_MS, move || drop(url)).forget();
    Ok(())
}

pub async fn png(name: &str, svg: &str) -> Result<(), DownloadError> {
    rasterize(svg).await.and_then(|address| save(name, &address)).map_err(|_| DownloadError)
}

async fn rasterize(svg: &str) -> Result<String, JsValue> {
    let (image, url) = (HtmlImageElement::new()?, object_url(svg, SVG));
    image.set_src(&url);
    JsFuture::from(image.decode()).await?;
    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    canvas.set_width(image.natural_width() * PNG_SCALE);
    canvas.set_height(image.natural_height() * PNG_SCALE);
    let context: CanvasRenderingContext2d =
        canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    context.scale(PNG_SCALE.into(), PNG_SCALE.into())?;
    context.draw_image_with_html_image_element(&image, 0.0, 0.0)?;
    canvas.to_data_url()
}

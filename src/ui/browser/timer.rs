//! Waiting, in asynchronous code.

use gloo::timers::callback::Timeout;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;

pub async fn sleep(milliseconds: u32) {
    let timer = js_sys::Promise::new(&mut |resolve, _| {
        Timeout::new(milliseconds, move || drop(resolve.call0(&JsValue::NULL))).forget();
    });
    JsFuture::from(timer).await.ok();
}

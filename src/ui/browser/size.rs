//! An element's width, as a signal.

use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::ResizeObserver;

/// An observer and its callback, which last as long as the effect that holds them.
struct Observation {
    observer: ResizeObserver,
    _callback: Closure<dyn Fn()>,
}

impl Drop for Observation {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

/// Zero until the element is laid out.
pub fn use_width(node: NodeRef<Div>) -> Memo<i32> {
    let (width, set_width) = signal(0);
    Effect::new(move |_: Option<Option<Observation>>| {
        let element = node.get()?;
        set_width.set(element.client_width());
        let measured = element.clone();
        let callback = Closure::<dyn Fn()>::new(move || {
            // Redrawing within the callback would change the height that is being observed.
            let now = measured.client_width();
            request_animation_frame(move || {
                set_width.try_set(now);
            });
        });
        let observer = ResizeObserver::new(callback.as_ref().unchecked_ref()).ok()?;
        observer.observe(&element);
        Some(Observation { observer, _callback: callback })
    });
    Memo::new(move |_| width.get())
}

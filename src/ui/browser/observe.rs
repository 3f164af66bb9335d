//! Whether an element is on screen, and how wide it is, as signals.

use leptos::html::{Div, ElementType};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Element, IntersectionObserver, IntersectionObserverEntry, ResizeObserver};

/// An observer and its callback, which last as long as the owner that stores them.
struct Watch {
    disconnect: Box<dyn Fn()>,
    _callback: Closure<dyn Fn(js_sys::Array)>,
}

impl Drop for Watch {
    fn drop(&mut self) {
        (self.disconnect)();
    }
}

pub fn on_screen<E>(node: NodeRef<E>) -> ReadSignal<bool>
where
    E: ElementType<Output: JsCast + Clone> + 'static,
{
    element_on_screen(Box::new(move || node.get().map(JsCast::unchecked_into)))
}

fn element_on_screen(element: Box<dyn Fn() -> Option<Element>>) -> ReadSignal<bool> {
    let (visible, set_visible) = signal(false);
    Effect::new(move |_: Option<Option<Watch>>| {
        let element = element()?;
        let callback = Closure::<dyn Fn(js_sys::Array)>::new(move |entries: js_sys::Array| {
            let latest: IntersectionObserverEntry = entries.at(-1).unchecked_into();
            set_visible.try_set(latest.is_intersecting());
        });
        let Ok(observer) = IntersectionObserver::new(callback.as_ref().unchecked_ref()) else {
            set_visible.set(true);
            return None;
        };
        observer.observe(&element);
        Some(Watch { disconnect: Box::new(move || observer.disconnect()), _callback: callback })
    });
    visible
}

/// Zero until the element is laid out.
pub fn width(node: NodeRef<Div>) -> Memo<i32> {
    let (width, set_width) = signal(0);
    Effect::new(move |_: Option<Option<Watch>>| {
        let element = node.get()?;
        set_width.set(element.client_width());
        let measured = element.clone();
        let callback = Closure::<dyn Fn(js_sys::Array)>::new(move |_| {
            // Redrawing within the callback would change the height that is being observed.
            let now = measured.client_width();
            request_animation_frame(move || {
                set_width.try_set(now);
            });
        });
        let observer = ResizeObserver::new(callback.as_ref().unchecked_ref()).ok()?;
        observer.observe(&element);
        Some(Watch { disconnect: Box::new(move || observer.disconnect()), _callback: callback })
    });
    Memo::new(move |_| width.get())
}

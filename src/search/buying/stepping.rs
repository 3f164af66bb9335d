//! A search that is made a step at a time, so that a page can draw between the steps.

use super::{BuySearch, Buyer};
use std::cell::RefCell;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

thread_local! {
    /// Share asks for the search that is on screen, which need not be made again.
    static LAST: RefCell<Option<(Buyer, Arc<BuySearch>)>> = const { RefCell::new(None) };
}

/// Ends a step.
pub(super) async fn pause() {
    let mut has_paused = false;
    poll_fn(
        |_| if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending },
    )
    .await;
}

pub struct Searching(Pin<Box<dyn Future<Output = Arc<BuySearch>>>>);

impl Searching {
    pub fn of(buyer: Buyer) -> Self {
        Self(Box::pin(async move {
            let last = LAST.with_borrow(|last| last.clone().filter(|(known, _)| *known == buyer));
            if let Some((_, search)) = last {
                return search;
            }
            let search = Arc::new(BuySearch::run(buyer.clone()).await);
            LAST.set(Some((buyer, search.clone())));
            search
        }))
    }

    /// Tries one model on one machine. It gives the search once that is done.
    pub fn step(&mut self) -> Option<Arc<BuySearch>> {
        match self.0.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(search) => Some(search),
            Poll::Pending => None,
        }
    }
}

impl BuySearch {
    /// All the steps at once.
    pub fn of(buyer: Buyer) -> Arc<Self> {
        let mut searching = Searching::of(buyer);
        loop {
            if let Some(search) = searching.step() {
                return search;
            }
        }
    }
}

//! Something that is fetched only once it is needed.

use leptos::prelude::*;
use leptos::task::spawn_local;

#[derive(Clone)]
pub enum Fetched<T> {
    NotAsked,
    Coming,
    Here(T),
    Failed,
}

/// Starts `fetch`, unless its result is here or on its way.
pub fn once<T: Send + Sync + 'static>(
    state: RwSignal<Fetched<T>>,
    fetch: impl Future<Output = Option<T>> + 'static,
) {
    if matches!(*state.read_untracked(), Fetched::NotAsked | Fetched::Failed) {
        state.set(Fetched::Coming);
        spawn_local(async move { state.set(fetch.await.map_or(Fetched::Failed, Fetched::Here)) });
    }
}

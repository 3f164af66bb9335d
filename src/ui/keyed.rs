//! What a `<For>` needs when its items change under their keys.

use leptos::prelude::*;

/// Follows one item of a list. `<For>` keeps a child for as long as its key is there, and the
/// child may be read once more after that, so the item's last value stays.
pub fn follow<T>(first: T, find: impl Fn() -> Option<T> + Send + Sync + 'static) -> Memo<T>
where
    T: Clone + PartialEq + Send + Sync + 'static,
{
    Memo::new(move |last: Option<&T>| find().unwrap_or_else(|| last.unwrap_or(&first).clone()))
}

/// Gives each item a key that no other has: its name, and how many before it had that name.
pub fn with_keys<T, Name: PartialEq>(
    items: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> Name,
) -> Vec<((Name, usize), T)> {
    let mut keyed: Vec<((Name, usize), T)> = Vec::new();
    for item in items {
        let name = name(&item);
        let repeats = keyed.iter().filter(|((earlier, _), _)| *earlier == name).count();
        keyed.push(((name, repeats), item));
    }
    keyed
}
